"""`nosolink evaluate`, and the files that it writes."""

import csv
import json
import re

import pytest
from typer.testing import CliRunner

from nosolink import NosolinkError
from nosolink.cli import app

CORPUS = """\
1|t|Wilson disease <b>or</b> pneumonia
1|a|=hypertension<script>
1\t0\t14\tWilson disease\tSpecificDisease\t277900
1\t25\t34\tpneumonia\tSpecificDisease\tD011014
1\t35\t56\t=hypertension<script>\tSpecificDisease\tD000544
"""
MEDIC = "D006527|277900||Wilson disease\nD011014||Pneumonia\n"


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "test.txt").write_text(CORPUS)
    (tmp_path / "medic.txt").write_text(MEDIC)

    def evaluate(*arguments):
        command = ["evaluate", "test.txt", *map(str, arguments)]
        result = CliRunner().invoke(app, command, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return evaluate


def test_table_and_json_agree(evaluate, tiny_folder):
    assert re.search(r"Exact set +66\.7", evaluate("--index", tiny_folder))
    assert json.loads(evaluate("--index", tiny_folder, "--format", "json"))["exact_set"] == 2 / 3


def test_learned_articles_are_said_on_stderr(run, tmp_path):
    corpus, medic, index = (tmp_path / name for name in ("test.txt", "medic.txt", "leaky.index"))
    corpus.write_text(CORPUS)
    medic.write_text(MEDIC)
    run("build", medic, "--corpus", corpus, "--output", index, check=True)
    done = run("evaluate", corpus, "--index", index, "--format", "json")
    assert "1 of the 1 test articles were trained on" in done.stderr
    assert json.loads(done.stdout)["articles_trained_on"] == 1


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl"])
def test_one_row_a_mention(evaluate, tiny_folder, tmp_path, suffix):
    evaluate("--index", tiny_folder, "--mentions", f"rows.{suffix}")
    lines = (tmp_path / f"rows.{suffix}").read_text().splitlines()
    if suffix == "jsonl":
        first, _, last = map(json.loads, lines)
    else:
        first, _, last = csv.DictReader(lines, delimiter="," if suffix == "csv" else "\t")
    assert first["gold"] == first["predicted"] == "MESH:D006527"
    assert first["matched"] == "Wilson Disease"
    assert 0 < float(first["confidence"]) <= 1
    assert (last["gold_names"], last["predicted_names"]) == ("Alzheimer Disease", "Hypertension")
    assert last["text"].startswith("=" if suffix == "jsonl" else "'=")


def test_the_report_stands_alone_and_keeps_text_as_text(evaluate, tiny_folder, tmp_path):
    evaluate("--index", tiny_folder, "--report", "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 2
    assert "=hypertension&lt;script&gt;" in page
    assert not re.search(r"<script|<b>|src=|href=|url\(", page)


def test_a_system_takes_options(evaluate, tmp_path):
    def exact_set(*more):
        arguments = ["--system", "exact", "--vocabulary", "medic.txt", "--format", "json", *more]
        return json.loads(evaluate(*arguments))["exact_set"]

    assert exact_set() == 1 / 3
    assert exact_set("--corpus", "test.txt", "--option", "mentions=true") == 2 / 3


def test_another_tools_predictions(evaluate, tmp_path):
    predicted = CORPUS.replace("277900", "MESH:D006527").replace("D011014", "-1")
    (tmp_path / "theirs.txt").write_text(predicted)
    arguments = ["--predictions", "theirs.txt", "--vocabulary", "medic.txt", "--report", "r.html"]
    assert json.loads(evaluate(*arguments, "--format", "json"))["exact_set"] == 2 / 3
    assert "(no answer)" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--vocabulary medic.txt", "build an index"),
        ("--system exact --index x", "neither --index"),
        ("--option a=b", "goes with --system"),
        ("--system exact --vocabulary medic.txt --option stem", "KEY=VALUE"),
        ("--system exact --removal", "needs an index"),
        ("--predictions test.txt --threshold 0.5", "no confidence"),
        ("--report test.txt", "must end in .html"),
        ("--system exact --vocabulary terms.tsv --mentions ./terms.tsv", "is an input"),
    ],
)
def test_options_that_would_be_ignored_or_lose_data(evaluate, arguments, message):
    with pytest.raises(NosolinkError, match=message):
        evaluate(*arguments.split())


def test_end_to_end(evaluate, tiny_folder, tmp_path):
    spans = "1\t8\t17\tpneumonia\tDisease\tD011014\n"
    (tmp_path / "test.txt").write_text(f"1|t|She has pneumonia and hypertension.\n{spans}")
    arguments = "--end-to-end", "--index", tiny_folder
    scores = json.loads(evaluate(*arguments, "--format", "json"))
    assert (scores["span_precision"], scores["document_recall"]) == (0.5, 1)
    assert scores["end_to_end_f1"] == pytest.approx(2 / 3)
    assert re.search(r"Span +50.0 +100.0 +66.7", evaluate(*arguments))
    for clash in ["--finder", "x"], ["--end-to-end", "--removal"]:
        with pytest.raises(NosolinkError, match="goes with"):
            evaluate(*clash)


def test_a_trained_finder_is_scored(command, tiny_folder, write, tmp_path):
    article = "{0}|t|The orchard had leaf curl in May.\n{0}\t16\t25\tleaf curl\tDisease\n"
    corpus = write("own.pubtator", "".join(map(article.format, range(8))))
    index, finder = ("--index", tiny_folder), tmp_path / "own.finder"
    assert command("train-finder", corpus, *index, "-o", finder, "--epochs", 3)[0] == 0
    arguments = "--end-to-end", "--finder", finder, "--format", "json"
    _, out, err = command("evaluate", corpus, *index, *arguments)
    assert json.loads(out)["span_f1"] == 1
    assert "trained on 8 of these" in err
    assert "no ids" in err
    assert "[leaf curl]" in command("annotate", "It had leaf curl.", *index, "--finder", finder)[1]
