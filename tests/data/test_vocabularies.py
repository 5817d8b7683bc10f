"""The vocabulary readers."""

import csv
import gzip
import io
import os
from dataclasses import asdict

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from nosolink import Concept, NosolinkError
from nosolink.data.additions import read_additions
from nosolink.data.concepts import Vocabulary
from nosolink.data.vocabularies import read_vocabulary

OBO = r"""format-version: 1.2
remark: has DiseaseID and || in it

[Term]
id: X:1
name: ailment ! the root

[Term]
! a comment
id: X:2
synonym: "the \"kissing\" disease!" EXACT [PMID:1] {source="a"}
name: glandular fever\, {acute} {comment="no! not this"}
alt_id: X:20
def: "Not a name." []
synonym: "mono" EXACT ABBREVIATION []
synonym: "fever" BROAD []
synonym: "fever in \" EXACT children" NARROW []
synonym: "fatigue" RELATED []
synonym: "no scope" []
exact_synonym: "Pfeiffer\Wdisease" []
xref: MESH:D007244 {source="b"}
xref: MIM:100001 "a label"
xref: url:https\://example.org/2
is_a: X:1 {source="c"} ! ailment
is_obsolete: false

[Term]
id: X:3
name: obsolete vapours
is_obsolete: true

[Term]
id: IMPORTED:1

[Typedef]
id: part_of
name: part of
"""
CTD = [
    ["# Terms of use, which have commas"],
    ["# Fields:"],
    ["# DiseaseName", "DiseaseID", "AltDiseaseIDs", "Definition", "ParentIDs", "Synonyms"],
    ["#"],
    ["Ailments", "MESH:C", "", "", "", ""],
    ["Gout, Tophaceous", "MESH:D000001", "DO:DOID:1|OMIM:100001", "A, b", "MESH:C", "Tophi|A; B"],
]
TABLE = "id,name\n000123,Gout\n000123,Podagra\n277900,Acne\nD006527,Mumps\n"
CONCEPTS = [
    Concept("000123", ("Gout", "Podagra")),
    Concept("277900", ("Acne",)),
    Concept("D006527", ("Mumps",)),
]
SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("name", ["terms.obo", "terms.txt"])
def test_obo_keeps_live_terms_exact_synonyms_and_cross_references(write, name):
    assert read_vocabulary(write(name, OBO)).concepts == [
        Concept("X:1", ("ailment",)),
        Concept(
            "X:2",
            ("glandular fever, {acute}", 'the "kissing" disease!', "mono", "Pfeiffer disease"),
            ("X:20",),
            ("X:1",),
            ("MESH:D007244", "OMIM:100001", "url:https://example.org/2"),
        ),
    ]


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t"), ("a", "\t")])
@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4, 5], [0, 1, 3, 2, 5, 4]])
def test_ctd_is_read_by_its_header(write, name, delimiter, order):
    rows = [[row[i] for i in order] if row[1:] else row for row in CTD]
    path = write(f"{name}.gz", gzip.compress(delimited(rows, delimiter).encode()))
    names, alt_ids = ("Gout, Tophaceous", "Tophi", "A; B"), ("DOID:1", "OMIM:100001")
    assert read_vocabulary(path).concepts == [
        Concept("MESH:C", ("Ailments",)),
        Concept("MESH:D000001", names, alt_ids, ("MESH:C",)),
    ]


def test_medic_2012_gains_prefixes_and_loses_entities(write):
    path = write("medic.txt", "D000001|100001||Pott&apos;s Disease|Spine, TB of\n\n100002||X\n")
    assert read_vocabulary(path).concepts == [
        Concept("MESH:D000001", ("Pott's Disease", "Spine, TB of"), ("OMIM:100001",)),
        Concept("OMIM:100002", ("X",)),
    ]


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        "Our codes\n\n" + TABLE.replace(",", ";") + ";\n",
        TABLE.replace("id,name", " Code , LABEL ").replace(",", "\t"),
        TABLE.replace("id,name", "Disease ID,Disease name"),
        "name,id,synonyms\nMumps,D006527,\nAcne,277900\nGout,000123,Podagra | Gout\n",
    ],
)
def test_a_plain_table_keeps_its_ids_as_written(write, text):
    assert read_vocabulary(write("codes.txt", text)).concepts == CONCEPTS


def test_a_table_may_have_every_field(write):
    text = "id,name,synonyms,alt ids,parents,xrefs\n1,a|b,c|d,2|3,4; 5,X:6\n"
    assert read_vocabulary(write("a.csv", text)).concepts == [
        Concept("1", ("a|b", "c", "d"), ("2", "3"), ("4", "5"), ("X:6",))
    ]


def test_a_workbook_and_parquet_with_lists(tmp_path):
    book = Workbook()
    for row in [["id", "name"], ["000123", "Gout"], ["000123", "Podagra"], [277900, "Acne"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    pq.write_table(pa.Table.from_pylist(list(map(asdict, CONCEPTS))), tmp_path / "a.parquet")
    assert read_vocabulary(tmp_path / "a.xlsx").concepts == CONCEPTS[:2]
    assert read_vocabulary(tmp_path / "a.parquet").concepts == CONCEPTS


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_a_pipe_loses_nothing_to_the_choice_of_reader():
    reading, writing = os.pipe()
    with os.fdopen(reading) as pipe:
        with os.fdopen(writing, "w") as file:
            file.write(TABLE)
        assert read_vocabulary(f"/dev/fd/{pipe.fileno()}").concepts == CONCEPTS


def test_bare_ids_match_a_corpus_but_are_not_omim():
    vocabulary = Vocabulary(CONCEPTS)
    assert vocabulary.get("MESH:D006527").name == "Mumps"
    assert vocabulary.find("277900").name == "Acne"
    assert vocabulary.find("OMIM:277900") is None


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "X:1,Gout\n", "no column 'id'"),
        ("a.csv", "id,name\n", "holds no concepts"),
        ("a.csv", "id,name\n1,Gout\n,Acne\n", "line 3: no id"),
        ("a.csv", "id,name\n1,\n", "line 2: no name"),
        ("a.csv", "id,name\n1,Gout, acute\n", "line 2: more cells than columns"),
        ("a.csv", "id,name\n1,Sjögren\n".encode("cp1252"), "save it as UTF-8"),
        ("a.csv.gz", gzip.compress(TABLE.encode())[:-9], "not a whole gzip file"),
        ("a.txt", "D000001||Gout\nAcne\n", r"line 2: expected id\|\|name"),
        ("a.obo", "[Term]\nname: gout\n", "line 1: a term needs exactly one id"),
        ("a.obo", "[Term]\nid: X:1\ngout\n", "line 3: expected tag: value"),
        ("a.obo", '[Term]\nid: X:1\nsynonym: "gout EXACT\n', "line 3: a synonym must be in"),
        ("a.obo", "<html>", "holds no concepts"),
    ],
)
def test_a_malformed_file_is_named_with_its_line(write, name, text, message):
    with pytest.raises(NosolinkError, match=f"{name}.*{message}"):
        read_vocabulary(write(name, text))


@pytest.mark.parametrize(
    ("concept", "message"),
    [
        (Concept("1", "gout"), "names must be a list"),
        (Concept("1", ["gout"], parents="22"), "parents must be a list"),
        (Concept("1", ["gout", None]), "names must all be strings"),
        (Concept("1", [" "]), "has no name"),
        (Concept(1, ["gout"]), "id must be a string"),
    ],
)
def test_a_malformed_concept_is_refused(concept, message):
    with pytest.raises(NosolinkError, match=message):
        Vocabulary([concept])


def test_the_published_files(data, write):
    ctd = data / "medic" / "CTD_diseases_2017.tsv.gz"
    medic = read_vocabulary(ctd)
    assert len(medic) == 11_865
    rows = [line.split("\t") for line in gzip.decompress(ctd.read_bytes()).decode().split("\n")]
    assert read_vocabulary(write("ctd.csv", delimited(rows))).to_json() == medic.to_json()
    assert len(read_vocabulary(data / "medic" / "medic_06Jul2012.txt")) == 11_915

    doid = data / "extra" / "doid.obo.gz"
    text, ontology = gzip.decompress(doid.read_bytes()), read_vocabulary(doid)
    assert len(ontology) == text.count(b"\n[Term]") - text.count(b"\nis_obsolete: true")
    assert ontology.find("OMIM:277900").id == "DOID:893"


def obo_escaped(text):
    return "".join(f"\\{c}" if c in '\\"!{' else c for c in text)


WORDS = st.text(st.sampled_from("ab β,;'\"\\!{}=[]:#"), min_size=1).map(str.strip).filter(bool)
IDS = st.from_regex(r"[A-Z]{0,2}:?[0-9]{1,7}", fullmatch=True)


@SEEDED
@given(
    st.lists(
        st.builds(Concept, IDS, st.lists(WORDS, min_size=1), parents=st.lists(IDS)),
        min_size=1,
        max_size=4,
    )
)
def test_what_is_written_is_read_back(write, concepts):
    rows = [["id", "name", "synonyms", "parents"]]
    lines = []
    for c in concepts:
        rows.append([c.id, c.name, "|".join(c.names[1:]), "|".join(c.parents)])
        lines += ["[Term]", f"id: {c.id}", f"name: {obo_escaped(c.name)}"]
        lines += [f'synonym: "{obo_escaped(name)}" EXACT []' for name in c.names[1:]]
        lines += [f"is_a: {parent} ! above" for parent in c.parents]
    files = {"a.csv": delimited(rows), "a.tsv": delimited(rows, "\t"), "a.obo": "\n".join(lines)}
    for name, text in files.items():
        assert read_vocabulary(write(name, text)).concepts == Vocabulary(concepts).concepts


PIECES = [
    "[Term]\n",
    "id: ",
    "name: ",
    "synonym: ",
    "EXACT",
    "||",
    "|",
    "id,name\n",
    "mention,id\n",
]
NOISE = st.lists(
    st.sampled_from([*PIECES, *'\n\r\t,;"\\!{=#\0&a1']).map(str.encode) | st.binary(max_size=2),
    max_size=30,
)


@settings(SEEDED, max_examples=400)
@given(st.sampled_from(["a.obo", "a.csv", "a.txt", "a.txt", "a.gz", "a.jsonl"]), NOISE)
def test_any_bytes_give_concepts_or_one_line(write, name, pieces):
    path = write(name, b"".join(pieces))
    for read in (read_vocabulary, lambda path: read_additions(path)[0]):
        try:
            assert all(concept.id.strip() and concept.names for concept in read(path))
        except NosolinkError as error:
            assert str(error).startswith(str(path))
            assert "\n" not in str(error)


@pytest.mark.parametrize("unit", ["a", " ", "{", "{a", "\\", '"', "|", "|a", "&", "&a", "'", "\n"])
@pytest.mark.parametrize(
    "frame",
    [
        "[Term]\nid: 1\nname: a{}a",
        '[Term]\nid: 1\nname: a\nsynonym: "{}',
        "1||a{}a",
        "id,name,synonyms\n1,a,a{}a",
        "{}",
    ],
)
def test_a_long_run_of_anything_is_read_or_refused(write, frame, unit):
    """At this size a reader that took quadratic time would not finish."""
    path = write("a.txt", frame.format(unit * 200_000))
    try:
        assert len(read_vocabulary(path)) == 1
    except NosolinkError as error:
        assert str(error).startswith(str(path))


def test_many_rows_of_one_id_and_a_deep_hierarchy():
    size = 20_000
    names = [Concept("0", (f"name {i}",)) for i in range(size)]
    chain = [Concept(str(i + 1), ("name",), parents=(str(i),)) for i in range(size)]
    vocabulary = Vocabulary(names + chain)
    assert len(vocabulary.get("0").names) == size
    assert len(vocabulary.branches(["0"])) == size + 1
