"""The training half of the recipe, from start to end, on a toy input."""

from functools import partial
from itertools import product

from nosolink import Concept, Linker, resources
from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Annotation, Document
from nosolink.encoder import load_encoder
from nosolink.encoder.examples import Examples
from nosolink.encoder.ngram_tower import untrained
from nosolink.indexer import build_index
from nosolink.search.lexicon import Lexicon
from nosolink.search.model import Model
from recipe import confidence, training, trials
from recipe.networks import fit_network
from recipe.trials import Material
from recipe.usage import Usage

SITES = {"liver": "hepatic", "kidney": "renal", "lung": "pulmonary", "heart": "cardiac"}
KINDS = {"cancer": "tumor", "failure": "insufficiency", "injury": "trauma", "cyst": "cavity"}
VOCABULARY = Vocabulary([
    *(Concept(f"K:{kind}", (kind, other)) for kind, other in KINDS.items()),
    Concept("C:1", ("cyst injury",), parents=("K:cyst", "K:injury")),
    *(
        Concept(
            f"D:{site}-{kind}",
            (f"{site} {kind}", f"{SITES[site]} {KINDS[kind]}"),
            parents=(f"K:{kind}",),
        )
        for site, kind in product(SITES, KINDS)
    ),
])  # fmt: skip
CONDITIONS = {f"early {site} {kind}": 2 for site, kind in product(SITES, KINDS)}
OTHERS = {
    kind: [f"{word}{ending}" for word in ("aspir", "zebr", "actin") for ending in "aeiou"]
    for kind in ("drugs", "species", "anatomy", "general", "words", "gene symbols")
}


def article(number):
    text, annotations = "", []
    for site, kind in product(SITES, KINDS):
        mention = [f"{site} {kind}", f"{SITES[site]} {kind}", f"{site} {KINDS[kind]}"][number % 3]
        ids = (f"D:{site}-{kind}",)
        annotations.append(Annotation(len(text), len(text) + len(mention), mention, "Disease", ids))
        text += f"{mention}. "
    return Document(str(number), text, tuple(annotations))


def test_usage_finds_frames_names_and_definitions():
    usage = Usage.of(VOCABULARY, ["We saw kidney failure (KF)."], CONDITIONS | {"cyst surgery": 9})
    assert usage.frames == {"early {}": 16}
    assert (usage.names["kidney failure"], usage.definitions) == (3, [("KF", "kidney failure")])


def test_the_recipe_makes_a_linker(tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "_CASES", 60)
    monkeypatch.setattr(confidence, "fit_network", partial(fit_network, members=1, epochs=1))
    usage = Usage.of(VOCABULARY, ["These people have kidney failure (KF)."] * 3, CONDITIONS)
    material = Material(VOCABULARY, VOCABULARY, VOCABULARY, OTHERS, usage)
    articles = [list(map(article, range(4)))], [list(map(article, range(4, 6)))]
    folders = tmp_path / "development", tmp_path / "shipped"
    training.train(
        material, [VOCABULARY], untrained(Examples([VOCABULARY]).keys), articles, folders
    )

    encoder = load_encoder(folders[1] / resources.ENCODER.name)
    model = Model.load(folders[1] / resources.RANKER.name)
    lexicon = Lexicon.load(folders[1] / resources.LEXICON.name)
    linker = Linker(build_index(VOCABULARY, (), encoder), model=model, lexicon=lexicon)
    links = linker.link_many(["renal trauma", "early hepatic cyst", "zebra"])
    assert [link.ids for link in links] == [["D:kidney-injury"], ["D:liver-cyst"], []]
