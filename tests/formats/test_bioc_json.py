"""BioC JSON, in the shapes that PubTator's service and the corpora give it."""

import json
from copy import deepcopy

import pytest

from nosolink import NosolinkError
from nosolink.data import bioc_json
from nosolink.data.corpora import read_corpus


def concept(type_, id_, name):
    said = {"normalized": [id_], "normalized_id": id_, "name": name, "valid": True}
    return {"identifier": f"MESH:{id_}", "type": type_, "accession": f"@{name}", **said}


ZINC, WRONG = concept("Chemical", "D015032", "Zinc"), concept("Disease", "D000001", "Other")
RIGHT = concept("Disease", "D011014", "Pneumonia")
LINKED = {"identifier": "MESH:D006527", "type": "Disease"}
TEXT = "Zinc für Wilson disease and pneumonia."


def document(disease):
    spans = [("Zinc", ZINC), ("Wilson disease", disease), ("pneumonia", RIGHT)]
    annotations = [
        {
            "id": str(n),
            "infons": infons,
            "text": text,
            "locations": [{"offset": TEXT.index(text), "length": len(text)}],
        }
        for n, (text, infons) in enumerate(spans)
    ]
    relations = [
        {
            "id": f"R{n}",
            "infons": {"score": 0.9, "role1": ZINC, "role2": end},
            "nodes": [{"refid": str(n), "role": f"0,{n}"}],
        }
        for n, end in enumerate([disease, RIGHT], 1)
    ]
    shown = [{"name": f"treat|@Zinc|{d['accession']}"} for d in (disease, RIGHT) if "name" in d]
    passage = {"infons": {"type": "title"}, "offset": 0, "text": TEXT, "annotations": annotations}
    more = {"relations": relations, "pmid": 7, "pmcid": None, "relations_display": shown}
    return deepcopy({"_id": "7|None", "id": "7", "infons": {}, "passages": [passage], **more})


SHAPES = {
    "service": lambda doc: [{"PubTator3": [doc, doc]}],
    "collection": lambda doc: [{"source": "", "documents": [doc, doc], "infons": {"a": 1}}],
    "collections": lambda doc: [[{"documents": [doc]}, {"documents": []}, {"documents": [doc]}]],
    "lines": lambda doc: [doc, doc],
}


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize(("name", "indent"), [("a.json", 2), ("a.jsonl", None), ("a", None)])
def test_ids_are_filled_in_and_what_described_the_old_ones_goes(link, save, shape, name, indent):
    text = "\r\n".join(json.dumps(value, indent=indent) for value in shape(document(WRONG)))
    path = save(name, f"\ufeff{text}")
    assert list(map(json.loads, link("-i", path).splitlines())) == shape(document(LINKED))
    [read] = read_corpus(path)
    assert [m.ids for m in read.mentions] == [("MESH:D000001",), ("MESH:D011014",)]


def test_annotate_keeps_the_shape_and_the_relations(annotate, save, tmp_path):
    annotate("-i", save("in.json", json.dumps({"PubTator3": [document(WRONG)]})), "-o", "out.json")
    [written] = json.loads((tmp_path / "out.json").read_bytes())["PubTator3"]
    ids = [a["infons"]["identifier"] for a in written["passages"][0]["annotations"]]
    assert ids == ["MESH:D015032", "MESH:D006527", "MESH:D011014"]
    assert [r["infons"]["role2"]["identifier"] for r in written["relations"]] == ids[1:]
    assert written["pmid"] == 7


@pytest.mark.parametrize("count", [0, 2])
def test_any_text_can_become_a_collection(annotate, save, count):
    path = save("in.txt", "She has pneumonia.\n" * count)
    documents = json.loads(annotate("-i", path, "--lines", "--format", "biocjson"))["documents"]
    spans = [d["passages"][0]["annotations"][0]["locations"] for d in documents]
    assert spans == [[{"offset": 8, "length": 9}]] * count


def test_values_are_read_one_at_a_time_up_to_a_limit(link, save, monkeypatch):
    line = json.dumps(document(WRONG))
    monkeypatch.setattr(bioc_json, "VALUE_LIMIT", len(line) + 9)
    assert len(link("-i", save("in.json", f"{line}\n" * 5)).splitlines()) == 5
    with pytest.raises(NosolinkError, match="line 2: a JSON value is over the limit"):
        link("-i", save("in.json", f"{line}\n[{line}, {line}]"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"PubTator3": []}', "holds no BioC documents"),
        ('{"PubTator3":\n[{"id": ', "line 2: not JSON"),
        ('{"PubTator3": [3]}', "not BioC JSON"),
        ('{"detail": "Could not retrieve publications"}', "neither passages nor documents"),
        ("[" * 100_000, "not BioC JSON"),
    ],
    ids=range(5),
)
def test_a_malformed_file_is_refused_in_words(link, save, content, message):
    with pytest.raises(NosolinkError, match=message):
        link("-i", save("in.biocjson", content))
