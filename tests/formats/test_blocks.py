"""Large tables go through Arrow, and come out just as small ones do."""

import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nosolink import NosolinkError
from nosolink.data.tables import delimited
from nosolink.data.tables.blocks import Block
from nosolink.formats.mentions import ReadOptions, open_mentions

ODD = ['"', '""', ",", ";", "\t", "\n", "\r", "\r\n", " ", "\xa0", "=", "-", "\0", "\ufeff", "é"]
bare = st.lists(st.sampled_from(["flu", "1", *ODD]), max_size=3).map("".join)
cells = st.sampled_from(["", "flu", "7"]) | bare | bare.map('"{}"'.format)


@settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    max_examples=200,
)
@given(st.data(), st.sampled_from(",;\t"), st.integers(1, 3), st.integers(5, 40))
def test_arrow_and_the_size_of_blocks_change_nothing(
    link, save, capsys, caplog, data, delimiter, width, size
):
    rows = data.draw(st.lists(st.lists(cells, min_size=width, max_size=width), max_size=6))
    lines = map(delimiter.join, [["text", "a", "b"][:width], *rows])
    path = save("in.csv", data.draw(st.sampled_from(["\n", "\r\n"])).join(lines))

    def result():
        capsys.readouterr()
        caplog.clear()
        try:
            return link("-i", path, "--delimiter", delimiter, "--header-row", 1), caplog.messages
        except NosolinkError as error:
            return str(error)

    expected = result()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_WORTH_ARROW", 0)
        assert result() == expected
        patch.setattr(delimited, "_BLOCK_SIZE", size)
        patch.setattr(delimited, "_HEAD_SIZE", 0)
        assert result() == expected


def test_a_large_table_keeps_its_cells_and_line_numbers(link, save, parse, caplog, tmp_path):
    rows = ['007,"Pneumonia, acute"\n', "=1+1,pneumonia\n"] * 4000 + [f"x,{'y' * 1001}\n"]
    path = save("in.csv", "".join(["Cases\n", "n,text\n", *rows]))
    with open_mentions(path, ReadOptions()) as mentions:
        assert [type(run) for run in mentions.table.rows.runs()] == [Block]
    written = parse(link("-i", path))
    assert [row["n"] for row in written] == ["007", "'=1+1"] * 4000 + ["x"]
    assert (written[-2]["concept_id"], written[-1]["error"][:9]) == ("MESH:D011014", "a mention")
    assert "line 8003: a mention" in caplog.text
    link("-i", path, "-o", "out.parquet")
    table = pq.read_table(tmp_path / "out.parquet")
    assert table["concept_id"].to_pylist() == [row["concept_id"] or None for row in written]
