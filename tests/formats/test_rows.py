"""No row is dropped as a title, merged by a quote or linked as a whole line."""

import csv
import warnings

import pytest
from openpyxl import Workbook

from nosolink import NosolinkError
from nosolink.formats.mentions import ReadOptions, open_mentions


@pytest.fixture
def read(link, parse, capsys):
    """The mentions that the command finds in a file."""

    def read(path, *options):
        capsys.readouterr()  # what a run that failed had written
        rows = parse(link("-i", path, "--format", "csv", *options))
        names = ("dx", "diagnosis", "Disease", "text", "column_2")
        return [next(row[name] for name in names if name in row) for row in rows]

    return read


@pytest.fixture(params=["csv", "xlsx"])
def table(request, save):
    def table(*lines):
        path = save(f"in.{request.param}", "\n".join(lines))
        if request.param == "xlsx":
            book = Workbook()
            for line in lines:
                book.active.append(line.split(","))
            book.save(path)
        return path

    return table


@pytest.mark.parametrize("options", [[], ["--column", "disease"]])
def test_a_name_within_one_column_needs_a_choice(read, table, options):
    lines = ["gout", "asthma", "Disease", "migraine"]
    path = table(*lines)
    with pytest.raises(NosolinkError, match=r"row 3 could be the header or data.*--header-row"):
        read(path, *options)
    assert read(path, "--header-row", 0) == lines
    assert read(path, "--header-row", 3, *options) == ["migraine"]


def test_a_table_without_a_header_has_a_way_out(read, table):
    with pytest.raises(NosolinkError, match="--header-row 0"):
        read(table("gout", "asthma"))
    path = table("1,gout", "2,diagnosis", "3,asthma")
    with pytest.raises(NosolinkError, match="row 2 could be the header or data"):
        read(path, "--column", "diagnosis")
    assert read(path, "--header-row", 0, "--column", "column_2") == ["gout", "diagnosis", "asthma"]


def test_a_title_above_a_wider_table_is_skipped(read, table):
    assert read(table("Cases", "of", "2024", "diagnosis,note", "gout,")) == ["gout"]
    assert read(table("Exported,today", "", "id,dx", "1,gout"), "--column", "dx") == ["gout"]


def test_commas_in_one_column_make_no_header(read, save):
    lines = ["Disease, Wilson", "Dermatitis, Atopic"]
    assert read(save("in.csv", "\n".join(["diagnosis", *lines]))) == lines
    path = save("in.csv", "\n".join(["gout", *lines]))
    with pytest.raises(NosolinkError, match="--header-row"):
        read(path)
    assert read(path, "--header-row", 0) == ["gout", *lines]
    with pytest.raises(NosolinkError, match="--header-row 0"):
        read(save("in.csv", "Disease, Wilson\ngout\nasthma\n"))


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("last", ['scar of 2"', '5" mass', '"another'])
@pytest.mark.parametrize("row", ["{n}|{text}\n", "{text}|{n}\r\n", "{n}|{text}|x\n\n"])
def test_stray_quotes_merge_no_rows(read, save, delimiter, last, row):
    texts = ['"funny turn', "gout", last]
    lines = [row.format(n=n, text=text) for n, text in enumerate(["diagnosis", *texts])]
    path = save("in.csv", "".join(lines).replace("|", delimiter))
    assert read(path) == texts


def test_a_quote_that_never_closes_has_a_way_out(read, save):
    path = save("in.tsv", 'id\ttext\n1\t"funny turn\n2\tgout\n')
    with pytest.raises(NosolinkError, match=r"line 2: a quote opens.*--quotes text"):
        read(path)
    assert read(path, "--quotes", "text") == ['"funny turn', "gout"]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('id\ttext\n1\t"gout\nflare"\n', ["gout\nflare"]),
        ('id,text\n1,"gout\nleft foot, acute"\n', ["gout\nleft foot, acute"]),
        ('id,text\r\n1,"gout\n1,000"\r\n', ["gout\n1,000"]),
        ('id,text\n1,"a ""b""\nc,d"\n', ['a "b"\nc,d']),
        ('text\n"gout\nflare"\nflu\n', ["gout\nflare", "flu"]),
        ('text\n"funny turn\ngout\n5" mass\n', ['"funny turn', "gout", '5" mass']),
        ('id,text\n1,"funny turn\n2,"gout\nflare"\n', ['"funny turn', "gout\nflare"]),
        ('text\tnote\n"funny turn\tscar of 2"\n', ['"funny turn']),
    ],
)
def test_a_quoted_line_break_is_one_cell(read, save, content, texts):
    assert read(save("in.csv", content)) == texts


def test_quotes_that_one_column_cannot_settle_need_a_choice(read, save):
    path = save("in.csv", 'text\n"funny turn\ngout\nscar of 2"\n')
    with pytest.raises(NosolinkError, match=r"line 2: 3 lines in quotes.*--quotes"):
        read(path)
    assert read(path, "--quotes", "text") == ['"funny turn', "gout", 'scar of 2"']
    assert read(path, "--quotes", "cells") == ["funny turn\ngout\nscar of 2"]


@pytest.mark.parametrize(
    "content",
    [
        "id,diagnosis\n1,gout\n",
        "Cases\nid;diagnosis\n1;gout\n",
        "id\ttext\n1\tgout\n",
        "diagnosis\ngout\n",
    ],
)
def test_a_table_in_a_text_file_gives_its_column(read, save, content):
    assert read(save("in.txt", content)) == ["gout"]


@pytest.mark.parametrize("content", ["id,dx\n1,gout\n", "id, dx\n1, gout\n", "1|gout\n2|flu\n"])
def test_a_table_with_no_likely_column_is_not_linked_as_lines(read, save, content):
    path = save("in.txt", content)
    with pytest.raises(NosolinkError, match="--column NAME, or --input-format text"):
        read(path)
    assert read(path, "--input-format", "text") == content.splitlines()


@pytest.mark.parametrize(
    "lines",
    [
        ["Dermatitis, Atopic", "Arthritis, Rheumatoid"],
        ["Disease, Wilson", "gout"],
        ["46,XX male", "gout", "disease"],
    ],
)
def test_lines_with_commas_are_text(read, save, lines):
    assert read(save("in.txt", "\n".join(lines))) == lines


def test_reading_changes_no_setting_of_the_process(table):
    path = table("id,text", '1,"gout"')
    before = csv.field_size_limit(1000), list(warnings.filters)
    try:
        with open_mentions(path, ReadOptions()) as mentions:
            assert len(list(mentions.table.rows)) == 1
        assert (csv.field_size_limit(), warnings.filters) == (1000, before[1])
    finally:
        csv.field_size_limit(before[0])
