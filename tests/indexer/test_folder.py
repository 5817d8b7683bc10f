"""Building an index, and the folder that holds it."""

import hashlib
import json
import shutil

import faiss
import numpy as np
import pytest

from nosolink import Concept, Linker, NosolinkError, add_to_index
from nosolink.data.vocabularies import read_vocabulary
from nosolink.indexer import build_index, load_index

TABLE = "id,name,xrefs\n000123,Gout,MONDO:0005393\n277900,Acne,\n"
CORPUS = "1|t|Podagra.\n1|a|\n1\t0\t7\tPodagra\tDisease\t000123\n"


def test_a_built_folder_stands_alone_and_can_be_moved(command, folder, write, tmp_path):
    [encoder] = folder.glob("*/encoder")
    files = write("codes.csv", TABLE), write("corpus.txt", CORPUS)
    status, out, err = command(
        "build", files[0], "--corpus", files[1], "--encoder", encoder, "-o", tmp_path / "a" / "b"
    )
    assert (status, out) == (0, "")
    assert "2 concepts and 2 names" in err
    shutil.rmtree(folder)
    for file in files:
        file.unlink()
    moved = (tmp_path / "a" / "b").rename(tmp_path / "même [1]")
    podagra, acne = Linker.load(moved).link_many(["podagra", "acne"])
    assert (podagra.ids, acne.ids) == (["000123"], ["277900"])
    assert podagra.to_dict()["candidates"][0]["xrefs"] == ["MONDO:0005393"]
    assert load_index(moved).origin.encoder == "encoder"
    assert str(tmp_path) not in (moved / "index.json").read_text()


def test_faiss_opens_the_unit_vectors(tiny_folder):
    [path] = tiny_folder.rglob("*.faiss")
    store = faiss.read_index(str(path))
    assert store.metric_type == faiss.METRIC_INNER_PRODUCT
    np.testing.assert_allclose(np.linalg.norm(store.reconstruct_n(), axis=1), 1, atol=1e-5)


def test_info_says_what_it_holds_and_came_from(command, write, tmp_path):
    codes, output = write("codes.csv", TABLE), tmp_path / "index"
    command("build", codes, "--corpus", write("corpus.txt", CORPUS), "-o", output)
    [encoder] = output.glob("*/encoder")
    listing = "".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"
        for path in sorted(encoder.iterdir())
    )
    expected = {
        "format": 2,
        "concepts": 2,
        "names": 2,
        "corpus_mentions": 1,
        "vocabulary": "codes.csv",
        "vocabulary_checksum": build_index(read_vocabulary(codes)).origin.vocabulary_checksum,
        "corpora": ["corpus.txt"],
        "encoder": "builtin",
        "encoder_checksum": hashlib.sha256(listing.encode()).hexdigest(),
    }
    add_to_index(output, corrections={"spots": "277900"})
    assert json.loads(command("info", output, "--format", "json")[1]).items() >= expected.items()
    assert expected["encoder_checksum"] in (output / "index.json").read_text()
    lines = [line.split() for line in command("info", output)[1].splitlines()]
    assert ["corrections", "1"] in lines
    assert ["corpora", "corpus.txt"] in lines


def test_an_index_is_replaced_only_when_asked(command, folder, write, snapshot):
    codes, before = write("codes.csv", TABLE), snapshot(folder)
    assert "--force" in command("build", codes, "-o", folder)[0]
    assert "no id" in command("build", write("b.csv", "id,name\n,a"), "-o", folder, "--force")[0]
    assert snapshot(folder) == before
    (folder / "notes.txt").write_text("mine")
    assert command("build", codes, "-o", folder, "--force")[0] == 0
    assert load_index(folder).ids == ["000123", "277900"]
    assert (folder / "notes.txt").read_text() == "mine"
    assert len(list(folder.glob("data-*"))) == 1


def test_anything_else_is_never_replaced(command, write, snapshot, tmp_path):
    codes = write("codes.csv", TABLE)
    write("index.json", '{"format": 1, "data": "mine"}')
    before = snapshot(tmp_path)
    for output in (tmp_path, codes):
        assert "is not an index" in command("build", codes, "-o", output, "--force")[0]
    assert snapshot(tmp_path) == before


def test_an_empty_folder_is_filled_where_it_stands(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny.save(".")
    assert load_index(".").ids == tiny.index.ids


def test_names_without_letters_make_no_index():
    with pytest.raises(NosolinkError, match="no names to index"):
        Linker.build([Concept("1", ["?"])])


@pytest.mark.parametrize("damage", ["flip", "cut", "delete"])
def test_damage_to_any_file_is_found(folder, snapshot, damage):
    add_to_index(folder, [Concept("A:1", ["gout"])])
    for name, content in snapshot(folder).items():
        path = folder / name
        if damage == "delete":
            path.unlink()
        else:
            end = bytes([content[-1] ^ 1]) if damage == "flip" else b""
            path.write_bytes(content[:-1] + end)
        with pytest.raises(
            NosolinkError, match=f"(damaged|not an index).*{name.name}|{name.name}.*damaged"
        ):
            Linker.load(folder)
        path.write_bytes(content)


@pytest.mark.parametrize(
    "change",
    [{"format": "1"}, {"data": None}, {"checksums": []}, {"origin": {}}, {"scale": [[0, 1]]}],
)
def test_a_mangled_manifest_is_one_line(command, folder, change):
    manifest = folder / "index.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    assert "the index is damaged" in command("info", folder)[0]


def test_a_damaged_index_can_be_built_again(tiny, folder):
    shutil.rmtree(next(folder.glob("data-*")))
    tiny.save(folder, replace=True)
    (folder / "index.json").write_text("")
    tiny.save(folder, replace=True)
    assert load_index(folder).ids == tiny.index.ids


def test_a_newer_format_is_neither_read_nor_changed(command, folder, write, snapshot):
    (folder / "index.json").write_text('{"format": 3}')
    before = snapshot(folder)
    for arguments in (["info", folder], ["add", folder, write("codes.csv", TABLE)]):
        assert "format 3 is newer than this release reads" in command(*arguments)[0]
    assert snapshot(folder) == before


def test_what_is_no_index_is_named(command, write, tmp_path):
    assert "no such folder" in command("info", tmp_path / "absent")[0]
    assert "it is a file" in command("info", write("codes.csv", TABLE))[0]
    assert "No such file" in command("build", tmp_path / "absent.obo", "-o", tmp_path / "a")[0]
