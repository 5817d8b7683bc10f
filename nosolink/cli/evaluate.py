"""`nosolink evaluate`."""

import json
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from nosolink.cli.options import DeviceOption, FinderOption, ForceOption, IndexOption
from nosolink.data.corpora import read_corpus, read_spans
from nosolink.data.documents import Document
from nosolink.data.files import require_replaceable, staged
from nosolink.data.vocabularies import read_vocabulary
from nosolink.errors import NosolinkError
from nosolink.indexer import load_index
from nosolink.search import Linker

if TYPE_CHECKING:
    from nosolink.eval import Evaluation
    from nosolink.eval.tables import FigureTable

log = logging.getLogger(__name__)

FormatOption = Annotated[Literal["table", "json"], Option("--format", help="How to print.")]
_OTHERS = "Scoring something other than an index"
_SPANS_GIVEN = (
    "--end-to-end goes with none of --system, --predictions, --removal, --mentions and --report"
)
_BUILD_FIRST = (
    "--vocabulary and --corpus go with --system or --predictions; "
    "to score nosolink with them, build an index and give --index"
)


def evaluate(
    test: Annotated[list[Path], Argument(metavar="CORPUS", help="Annotated test articles.")],
    index: IndexOption = None,
    end_to_end: Annotated[
        bool, Option("--end-to-end", help="Hide the spans too, and score `annotate` on bare text.")
    ] = False,
    finder: FinderOption = None,
    threshold: Annotated[
        float | None,
        Option(
            min=0,
            max=1,
            help="Abstain below this probability.",
            show_default="0; annotate's with --end-to-end",
        ),
    ] = None,
    precision: Annotated[
        float, Option(min=0, max=1, help="Find the threshold that gives this precision.")
    ] = 0.97,
    removal: Annotated[
        bool, Option("--removal", help="Also count refusals with the gold concepts removed.")
    ] = False,
    format_: FormatOption = "table",
    mentions: Annotated[
        Path | None, Option(help="Write one row a mention here: .csv, .tsv or .jsonl.")
    ] = None,
    report: Annotated[Path | None, Option(help="Write an .html page here.")] = None,
    force: ForceOption = False,
    device: DeviceOption = "auto",
    system: Annotated[
        str | None, Option(help="A published system or baseline.", rich_help_panel=_OTHERS)
    ] = None,
    option: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="An option of the system.", rich_help_panel=_OTHERS),
    ] = None,
    predictions: Annotated[
        Path | None, Option(help="Another tool's annotated output.", rich_help_panel=_OTHERS)
    ] = None,
    vocabulary: Annotated[
        str | None,
        Option(help="What it links to.", show_default="builtin", rich_help_panel=_OTHERS),
    ] = None,
    corpus: Annotated[
        list[Path] | None, Option(help="What it learns from.", rich_help_panel=_OTHERS)
    ] = None,
) -> None:
    """Score an index, a published system or another tool's output against annotated articles."""
    from nosolink import eval as scoring
    from nosolink.eval.systems import make_system

    other = system or predictions
    for clash, message in [
        (system and (index or predictions), "--system goes with neither --index nor --predictions"),
        (index and vocabulary, "give either --index or --vocabulary"),
        ((vocabulary or corpus) and not other, _BUILD_FIRST),
        (option and not system, "--option goes with --system"),
        (removal and other, "--removal needs an index"),
        (threshold and predictions, "predictions have no confidence for --threshold"),
        (finder and not end_to_end, "--finder goes with --end-to-end"),
        (end_to_end and (other or removal or mentions or report), _SPANS_GIVEN),
    ]:
        if clash:
            raise NosolinkError(message)
    if end_to_end:
        articles = read_spans(*test)
        _score_finding(
            Linker.load(index, finder=finder, device=device), articles, threshold, format_
        )
        return
    threshold = threshold or 0
    inputs = [*test, *(corpus or []), *map(Path, filter(None, [predictions, vocabulary]))]
    _check_output(mentions, (".csv", ".tsv", ".jsonl"), inputs)
    _check_output(report, (".html", ".htm"), inputs)
    for output in (mentions, report):
        require_replaceable(output, force=force)

    documents, learned = read_corpus(*test), read_corpus(*corpus or [])
    if other:
        known = load_index(index).vocabulary if index else read_vocabulary(vocabulary or "builtin")
        background = scoring.Background.of(known, learned) if system or corpus else None
    if predictions:
        predicted = read_corpus(predictions)
        result = scoring.evaluate_predictions(predicted, documents, known, background=background)
    elif system:
        made = make_system(system, known, learned, _pairs(option or []))
        result = scoring.evaluate(
            made, documents, known, background=background, threshold=threshold, precision=precision
        )
    else:
        linker = Linker.load(index, device=device)
        result = scoring.evaluate(
            linker, documents, threshold=threshold, precision=precision, removal=removal
        )
    scored = system or (predictions or index or Path("nosolink")).resolve().name
    title = f"{scored} on {', '.join(path.name for path in test)}"
    _write(result, title, format_, mentions, report)


def _score_finding(
    linker: Linker, documents: list[Document], threshold: float | None, format_: str
) -> None:
    from nosolink.eval import evaluate_finding
    from nosolink.eval.tables import FigureTable, interval, percent

    scores = evaluate_finding(linker, documents, threshold=threshold)
    if format_ == "json":
        print(json.dumps(scores.to_dict() | {"end_to_end_f1": scores.end_to_end_f1}, indent=2))
    else:
        rows = []
        for label, name in ("Span", "span"), ("End to end", "document"):
            rates = [scores.rates[f"{name}_{kind}"] for kind in ("precision", "recall", "f1")]
            rows.append([label, *(percent(rate.value) for rate in rates), interval(rates[-1])])
        table = FigureTable(["%", "Precision", "Recall", "F1", "95% interval of F1"], rows)
        print_tables(f"Mentions: {scores.mentions:,}. Articles: {scores.articles:,}.", [table])
    if scores.learned:
        log.warning(
            f"Warning: the finder was trained on {scores.learned:,} of these articles, "
            "so the scores are too high"
        )
    if not any(mention.ids for document in documents for mention in document.mentions):
        log.warning("Warning: the annotations have no ids, so only the span scores mean anything")


def _pairs(options: list[str]) -> dict[str, str]:
    for option in options:
        if "=" not in option:
            raise NosolinkError(f"--option takes KEY=VALUE, not {option!r}")
    return {key.strip(): value.strip() for key, value in (o.split("=", 1) for o in options)}


def _check_output(path: Path | None, suffixes: tuple[str, ...], inputs: list[Path]) -> None:
    if path is None:
        return
    if path.suffix.lower() not in suffixes:
        raise NosolinkError(f"{path}: the name must end in {' or '.join(suffixes)}")
    if path.resolve() in map(Path.resolve, inputs):
        raise NosolinkError(f"{path} is an input; choose another output")


def _write(
    result: Evaluation, title: str, format_: str, mentions: Path | None, report: Path | None
) -> None:
    from nosolink.eval.report import render_report
    from nosolink.eval.rows import write_rows
    from nosolink.eval.tables import summary, tables

    if format_ == "json":
        print(json.dumps(result.to_dict(), indent=2))
    else:
        print_tables(summary(result), tables(result))
    for warning in result.warnings:
        log.warning(f"Warning: {warning}")
    if mentions:
        write_rows(result, mentions)
    if report:
        with staged(report) as scratch:
            scratch.write_text(render_report(result, title), encoding="utf-8")


def print_tables(heading: str, tables: Iterable[FigureTable]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    console = Console(highlight=False, markup=False)
    console.print(heading, soft_wrap=True)
    for table in tables:
        drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
        for column, title in enumerate(table.header):
            drawn.add_column(title, justify="right" if column else "left", overflow="fold")
        for row in table.rows:
            drawn.add_row(*row)
        console.print("", drawn)
