"""Relations follow their diseases to the new ids."""

import pytest

from nosolink.data.documents import Annotation, Document, parse_ids
from nosolink.data.relations import Renaming

ARTICLE = """\
1|t|Zinc: pneumonia, hypertension, ???
1\t0\t4\tZinc\tChemical\tD015032
1\t6\t15\tpneumonia\tDisease\tD000001
1\t17\t29\thypertension\tDisease\tD006973
1\t31\t34\t???\tDisease\tD000003
1\tCID\tD015032\tD000001
1\tAssociation\tD006973\tD000001\tNovel
1\tCID\tD015032\tD000003
"""


@pytest.mark.parametrize("command", ["link", "annotate"])
def test_pubtator_relations_name_the_new_ids(nosolink, save, caplog, command):
    lines = nosolink(command, "-i", save("in.txt", ARTICLE)).strip().splitlines()
    assert lines[-2:] == [
        "1\tCID\tD015032\tMESH:D011014",
        "1\tAssociation\tMESH:D006973\tMESH:D011014\tNovel",
    ]
    assert "no longer has an id or a span: 1" in caplog.text


@pytest.mark.parametrize("command", ["link", "annotate"])
@pytest.mark.parametrize("end", ["D000001", "Disease|MESH:D000001"])
def test_bioc_relations_name_the_new_ids(nosolink, save, bioc, command, end):
    infon = '<infon key="role2">{}</infon></relation>'
    written = nosolink(
        command, "-i", save("in.xml", bioc.replace("</relation>", infon.format(end)))
    )
    assert infon.format(end.replace("MESH:", "").replace("D000001", "MESH:D006527")) in written


@pytest.mark.parametrize(
    ("changes", "new"),
    [
        ([("A", "X"), ("A", "Y"), ("A", "Y"), ("A", "")], "Y"),
        ([("A", "X"), ("A", "X"), ("A", "A")], "A"),
        ([("B|A", "X|Y")], "Y"),
        ([("B|A", "X")], None),
        ([("B", "X")], "A"),
    ],
)
def test_an_id_becomes_what_its_mentions_became(changes, new):
    mentions = tuple(Annotation(0, 1, "a", ids=parse_ids(old)) for old, _ in changes)
    assert Renaming(Document("1", "a", mentions), [parse_ids(n) for _, n in changes])("A") == new


def test_a_gene_whose_number_looks_like_an_omim_id_keeps_it():
    gene = Annotation(0, 1, "a", "Gene", id_cell="277900")
    renaming = Renaming(
        Document("1", "a", (gene, Annotation(0, 1, "a", ids=("OMIM:277900",)))), ["X"]
    )
    assert (renaming("277900"), renaming("OMIM:277900")) == ("277900", "X")
