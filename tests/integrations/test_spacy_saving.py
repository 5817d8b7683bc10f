"""Every way that spaCy saves a component brings the user's index, finder and corrections."""

import pickle
import shutil

import pytest
import spacy

import nosolink.integrations.spacy  # noqa: F401
from nosolink import Concept, Linker, NosolinkError

TEXT = "gout and the king's evil"
OWN = ["A:1", "A:2"]


def index_of(folder, prefix):
    concepts = [Concept(f"{prefix}:1", ("gout",)), Concept(f"{prefix}:2", ("scrofula",))]
    Linker.build(concepts).save(folder)
    return str(folder)


def pipeline(factory="nosolink", **config):
    nlp = spacy.blank("en")
    # As tokens, since spaCy's ruler forgets phrase patterns in `from_bytes`.
    names = [[{"ORTH": token.text} for token in nlp(text)] for text in ("gout", "king's evil")]
    patterns = [{"label": "DISEASE", "pattern": name} for name in names]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe(factory, "linker", config=config)
    return nlp


def ids(nlp):
    return [ent.kb_id_ for ent in nlp(TEXT).ents]


@pytest.fixture(params=["nosolink", "nosolink_annotate"])
def factory(request):
    return request.param


@pytest.fixture
def nlp(factory, tmp_path, write):
    """A pipeline that has been used, and whose files are gone."""
    corrections = write("corrections.csv", "mention,concept_id\nking's evil,A:2\n")
    nlp = pipeline(factory, index=index_of(tmp_path / "a", "A"), corrections=str(corrections))
    assert ids(nlp) == OWN
    corrections.unlink()
    shutil.rmtree(tmp_path / "a", ignore_errors=True)
    return nlp


def test_a_pipeline_as_a_folder(nlp, tmp_path):
    nlp.to_disk(tmp_path / "saved")
    spacy.load(tmp_path / "saved").to_disk(tmp_path / "saved")
    assert ids(spacy.load(tmp_path / "saved")) == OWN


def test_a_pipeline_as_bytes(nlp):
    for _ in range(2):
        nlp = type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())
        assert ids(nlp) == ids(pickle.loads(pickle.dumps(nlp))) == OWN


def test_a_component_alone(nlp, factory, tmp_path):
    component, path = nlp.get_pipe("linker"), str(tmp_path / "component")
    component.to_disk(path)
    from_disk, from_bytes = pipeline(factory), pipeline(factory)
    from_disk.get_pipe("linker").from_disk(path)
    from_bytes.get_pipe("linker").from_bytes(component.to_bytes())
    assert ids(from_disk) == ids(from_bytes) == OWN


def test_a_finder_goes_into_bytes(odd_finder, tiny_folder):
    nlp = pipeline("nosolink_annotate", index=str(tiny_folder), finder=str(odd_finder))
    copy = pipeline("nosolink_annotate").from_bytes(nlp.to_bytes())
    weights = copy.get_pipe("linker").linker.finder.weights
    assert not any(array.any() for array in weights.values())


def test_settings_given_on_loading_win_over_the_copies(nlp, tmp_path, write):
    nlp.to_disk(tmp_path / "saved")

    def loaded(**settings):
        return spacy.load(tmp_path / "saved", config={"components": {"linker": settings}})

    other = str(write("other.csv", "mention,concept_id\ngout,A:2\n"))
    assert ids(loaded(corrections=other))[0] == "A:2"
    assert ids(loaded(index=None, corrections=None))[0] == "MESH:D006073"
    changed = loaded(index=index_of(tmp_path / "b", "B"), corrections=None)
    assert ids(changed)[0] == "B:1"
    changed.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "b", ignore_errors=True)
    assert ids(loaded())[0] == "B:1"


def test_the_built_in_index_is_not_copied_and_leaves_no_earlier_copy(tiny_folder, tmp_path):
    pipeline(index=str(tiny_folder)).get_pipe("linker").to_disk(tmp_path / "component")
    component = pipeline().get_pipe("linker")
    component.to_disk(tmp_path / "component")
    assert not any(tmp_path.iterdir())
    assert len(component.to_bytes()) < 100


def test_saving_replaces_no_other_files(tmp_path, write):
    notes = write("notes.txt", "mine")
    with pytest.raises(NosolinkError, match="not an index"):
        pipeline().get_pipe("linker").to_disk(tmp_path)
    assert notes.exists()


def test_saving_spares_a_finder_of_the_same_name(odd_finder, tmp_path):
    mine = shutil.copytree(odd_finder, tmp_path / "my.finder")
    pipeline("nosolink_annotate", finder=str(mine)).get_pipe("linker").to_disk(tmp_path / "my")
    pipeline("nosolink_annotate").get_pipe("linker").to_disk(tmp_path / "my")
    assert mine.is_dir()
