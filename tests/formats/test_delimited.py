import gzip

import pytest

from nosolink import NosolinkError
from nosolink.formats import stream

CLEAN = 'id,diagnosis,note\n007,Wilson disease,"a, ""b""\r\nc"\n008,,NA\n009, pneumonia ,1.10\n'
IDS = ["MESH:D006527", "", "MESH:D011014"]


def test_every_cell_comes_back_with_the_results(link, save, parse):
    rows = parse(link("-i", save("in.csv", CLEAN), "--top-k", 2))
    assert [dict(list(row.items())[:3]) for row in rows] == parse(CLEAN)
    assert [row["concept_id"] for row in rows] == IDS
    assert rows[0]["concept_name"] == "Hepatolenticular Degeneration"
    assert rows[0]["matched_name"] == "Wilson Disease"
    assert rows[0]["xrefs"] == "OMIM:277900|MONDO:0010200"
    assert 0 < float(rows[0]["confidence"]) <= 1
    assert len(rows[0]["candidates"].split("|")) == 2


def _delimited(delimiter):
    return CLEAN.replace(",", delimiter).replace(f"a{delimiter} ", "a, ")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n0", "\r\n0"),
        CLEAN.replace("\n0", "\r0"),
        CLEAN.rstrip(),
        _delimited(";"),
        _delimited("\t"),
        _delimited("|"),
        "sep=;\n" + _delimited(";"),
        "\n" + CLEAN.replace("\n008", "\n\n,,\n008") + ",,\n",
        "Patients, 2024\n\n" + CLEAN,
        '"Patients\nof 2024",,\n' + CLEAN,
        '"Dry" patients of 5" or "more\n' + CLEAN,
        "Diagnosis\n\n" + CLEAN,
        "Diagnosis,,\n" + CLEAN,
        "Disease, by ward\n" + CLEAN,
        CLEAN.replace("NA\n", "NA,,\n"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(link, save, saved):
    assert link("-i", save("saved.csv", saved)) == link("-i", save("clean.csv", CLEAN))


def test_a_header_is_found_in_any_case_and_spacing_and_kept(link, save, parse):
    path = save("in.csv", CLEAN.replace("diagnosis", " Final  DX "))
    rows = parse(link("-i", path, "--column", "final_dx"))
    assert [row["concept_id"] for row in rows] == IDS
    assert " Final  DX " in rows[0]


def test_a_single_column_keeps_its_blanks_and_commas(link, save, parse):
    rows = parse(link("-i", save("in.csv", 'disease\nDisease, Wilson\n\n"a, b"\n')))
    assert [row["disease"] for row in rows] == ["Disease, Wilson", "", "a, b"]


def test_typed_quotes_stay(link, save, parse):
    output = link("-i", save("in.tsv", 'id\ttext\n1\t"dry" eye\n2\t5" mass\n'))
    assert [row["text"] for row in parse(output, delimiter="\t")] == ['"dry" eye', '5" mass']


def test_a_context_column_explains_short_forms(link, save, parse):
    path = save("in.csv", "mention,text\nAD,atopic dermatitis (AD)\nAD,Alzheimer disease (AD)\n")
    rows = parse(link("-i", path, "--context-column", "text"))
    assert [row["concept_id"] for row in rows] == ["MESH:D003876", "MESH:D000544"]


def test_added_columns_never_take_an_existing_name(link, save, parse):
    [row] = parse(link("-i", save("in.csv", "text,Confidence\npneumonia,high\n")))
    assert (row["Confidence"], row["concept_id_2"]) == ("high", "MESH:D011014")


def test_formulas_stay_text_and_numbers_are_untouched(link, save, parse):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=A1", "- cough"]
    others = ["-1", "+1.5", "-1e-3", "-1,5", "-5%", "-", "a=b", "'=A1"]
    lines = "".join(f'flu,"{cell}"\n' for cell in formulas + others)
    rows = parse(link("-i", save("in.csv", f"text,=B1\n{lines}")))
    assert [row["'=B1"] for row in rows] == [f"'{cell}" for cell in formulas] + others


def test_gzip_in_and_out(link, save, tmp_path):
    link("-i", save("in.csv.gz", gzip.compress(CLEAN.encode())), "-o", "out.csv.gz")
    written = gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).decode()
    assert written == link("-i", save("in.csv", CLEAN))


def test_a_bad_row_is_marked_and_costs_no_other(link, save, parse, caplog):
    lines = ["text,c", f"{'x' * 1001},", f"flu,{'y' * 1_000_001}", "flu,a,extra", "pneumonia"]
    output = link("-i", save("in.csv", "\n".join(lines)), "--context-column", "c")
    long, wordy, wide, good = parse(output)
    assert (len(long["text"]), len(wordy["c"])) == (1001, 1_000_001)
    assert "limit of 1,000" in long["error"]
    assert "limit of 1,000,000" in wordy["error"]
    assert "extra" in wide["error"]
    assert (good["concept_id"], good["error"]) == ("MESH:D011014", "")
    assert "in.csv, line 2: a mention of 1,001" in caplog.messages[0]
    assert caplog.messages[-1] == "1 linked, 0 abstained, 3 refused"


@pytest.mark.parametrize(
    ("content", "message", "option"),
    [
        ("text\nSjögren".encode("cp1252"), "not UTF-8.*--encoding", ["--encoding", "cp1252"]),
        ("text\nSjögren".encode("utf-16"), "not UTF-8.*--encoding", ["--encoding", "utf-16"]),
        ("id,dx\n1,Sjögren\n2,Disease", "it has 'id', 'dx'.*--column", ["--column", "dx"]),
        ("text,disease\na,Sjögren", "'text' or 'disease'.*--column", ["--column", "disease"]),
        ("a;text;b,text,c\n1;Sjögren;2,3,4", "',' or ';'.*--delimiter", ["--delimiter", ";"]),
    ],
)
def test_an_unclear_file_names_the_option_that_settles_it(link, save, content, message, option):
    path = save("in.csv", content)
    with pytest.raises(NosolinkError, match=message):
        link("-i", path)
    assert "Sjögren" in link("-i", path, *option)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", 'id,text\n1,"flu\n2,cold\n', "line 2: a quote opens"),
        ("in.csv", "text,text\na,b\n", "2 columns are 'text'"),
        ("in.csv", "", "is empty"),
        ("in.csv.gz", gzip.compress(CLEAN.encode())[:-9], "not a whole gzip"),
        ("in.xlsx", CLEAN, "not readable as XLSX"),
        ("in.parquet", CLEAN, "not readable as Parquet"),
        ("in.jsonl", '[{"text": "flu"}]', "one object a line"),
        ("in.jsonl", "".join(f'{{"{n}": 1}}\n' for n in range(5001)), "line 5001: over the limit"),
        ("in.xls", b"\xd0\xcf\x11\xe0", "not readable as a workbook"),
        ("in.txt", "id\tdx\n", "--column NAME, or --input-format text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_file_leaves_the_old_output(link, save, name, content, message):
    old = save("out.csv", "old")
    with pytest.raises(NosolinkError, match=message):
        link("-i", save(name, content), "-o", old, "--force")
    assert old.read_text() == "old"


def test_results_do_not_depend_on_batches_or_on_what_is_remembered(link, save, monkeypatch):
    names = ["pneumonia", "breast tumours", "", "eczema", "zinc", "Pneumonia"]
    path = save("in.csv", "text,n\n" + "".join(f"{names[n * n % 11 % 6]},{n}\n" for n in range(50)))
    whole = link("-i", path)
    monkeypatch.setattr(stream, "_BATCH", 1500)
    monkeypatch.setattr(stream, "_REMEMBERED", 2)
    assert link("-i", path) == whole
