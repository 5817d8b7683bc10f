"""The linker's own answers never come back as corrections."""

import pytest

from nosolink import NosolinkError
from nosolink.data.additions import read_additions

PAGE = """\
mention,concept_id,concept_name,confidence,matched_name,xrefs,corrected
flu,MESH:D011014,Pneumonia,0.4,Pneumonia,,
AD,MESH:D000544,Alzheimer Disease,,,,yes
zinc,,,,,,yes
"""


@pytest.mark.parametrize("format_", ["csv", "tsv", "xlsx", "parquet", "jsonl", "sssom.tsv"])
@pytest.mark.parametrize(
    "header", ["n,mention", "id,mention", "id,name", "n,term", "n,dx", "confidence,mention"]
)
def test_what_link_wrote_is_refused(link, save, format_, header):
    path = save("in.csv", f"{header}\n1,pneumonia\n")
    link("-i", path, "--column", header.split(",")[1], "-o", f"out.{format_}")
    with pytest.raises(NosolinkError, match="the linker's own answers"):
        read_additions(f"out.{format_}")


def test_of_the_pages_table_only_settled_rows_are_corrections(save):
    concepts, corrections = read_additions(save("links.csv", PAGE))
    assert not concepts
    assert [(c.mention, c.ids) for c in corrections] == [("AD", ("MESH:D000544",)), ("zinc", ())]
    with pytest.raises(NosolinkError, match="no row has yes"):
        read_additions(save("links.csv", PAGE.replace("yes", "")))
    with pytest.raises(NosolinkError, match="line 3: corrected is yes or no, not 'maybe'"):
        read_additions(save("links.csv", PAGE.replace("yes", "maybe")))


@pytest.mark.parametrize("content", [PAGE, "mention,corrected\npneumonia,yes\n"])
def test_marks_made_before_linking_settle_nothing(link, save, content):
    link("-i", save("in.csv", content), "-o", "out.csv")
    with pytest.raises(NosolinkError, match="the linker's own answers"):
        read_additions("out.csv")


def test_a_marked_row_gives_its_concept_and_not_its_own_id(link, save):
    header, row = link("-i", save("in.csv", "id,mention\n7,pneumonia\n")).splitlines()
    _, [correction] = read_additions(save("out.csv", f"{header},corrected\n{row},yes\n"))
    assert correction.ids == ("MESH:D011014",)
