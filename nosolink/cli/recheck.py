"""`nosolink recheck`."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nosolink.cli.corrections import CorrectionsFile
from nosolink.cli.files import advising, checked_output
from nosolink.cli.options import (
    CorrectionsEncodingOption,
    CorrectionsOption,
    CorrectionsSheetOption,
    DelimiterOption,
    DeviceOption,
    EncodingOption,
    ForceOption,
    HeaderRowOption,
    IndexOption,
    QuotesOption,
    SheetOption,
    ThresholdOption,
    ToOption,
    reading,
)
from nosolink.data.files import open_output
from nosolink.data.source import Source
from nosolink.data.tables import TableOptions
from nosolink.errors import NosolinkError
from nosolink.formats import columns
from nosolink.formats.mappings import open_mapping
from nosolink.formats.mappings.base import EarlierMapping, Findings
from nosolink.formats.writers import format_by_name
from nosolink.formats.writers.delimited import joiner
from nosolink.search import Linker
from nosolink.search import recheck as checking
from nosolink.search.map import BUILTIN_FOR

log = logging.getLogger(__name__)

_LISTED = ("mention", "change", "reviewed", "previous_id", "concept_id", "concept_name", "action")


def recheck(
    mappings: Annotated[
        str, Argument(help="What `link` or the page wrote, as a table or SSSOM, or corrections.")
    ],
    index: IndexOption = None,
    to: ToOption = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also write the mapping, brought up to date.")
    ] = None,
    force: ForceOption = False,
    corrections: CorrectionsOption = None,
    threshold: ThresholdOption = None,
    device: DeviceOption = "auto",
    column: Annotated[str | None, reading("The column that holds the mentions.")] = None,
    context_column: Annotated[str | None, reading("The column with the text around them.")] = None,
    sheet: SheetOption = None,
    header_row: HeaderRowOption = None,
    quotes: QuotesOption = None,
    delimiter: DelimiterOption = None,
    encoding: EncodingOption = None,
    corrections_sheet: CorrectionsSheetOption = None,
    corrections_encoding: CorrectionsEncodingOption = None,
) -> None:
    """List what a newer vocabulary changes in an earlier mapping."""
    if output == Path("-"):
        raise NosolinkError("the changes are listed on standard output; give --output a file")
    output = checked_output(output, mappings, None, force=force)
    options = TableOptions(encoding, delimiter, sheet, header_row, quotes)
    with advising(), Source(mappings, encoding) as source:
        mapping = open_mapping(source, options, column, context_column)
        format_ = _format(mapping, output)
        answers = Counter(mapping.answers())
        linker = Linker.load(index, to=to or (None if index else _space(answers)), device=device)
        fixes = CorrectionsFile(corrections, corrections_encoding, corrections_sheet)
        linker = fixes.laid_over(linker, output)
        dispute = not mapping.made_from(linker)
        findings = checking.recheck(linker, answers, threshold=threshold, dispute=dispute)
        # The list comes first, so that no row changes unlisted.
        _write(None, _listing(findings))
        if output:
            _write(output, mapping.updated(findings, linker, format_))
    counts = Counter[str]()
    for earlier, rows in answers.items():
        counts[findings[earlier].change or "unchanged"] += rows
    log.info(", ".join(f"{n:,} {change}" for change, n in counts.most_common()) or "No mappings")


def _format(mapping: EarlierMapping, output: Path | None) -> str:
    named = format_by_name(output, {}) if output else None
    if named == "tsv" and "sssom" in mapping.formats:
        return "sssom"
    if named and named not in mapping.formats:
        raise NosolinkError(f"{output}: this mapping is written as {' or '.join(mapping.formats)}")
    return named or mapping.formats[0]


def _space(answers: Iterable[checking.Earlier]) -> str | None:
    """The id space that the earlier answers were asked in, unless it is the default one."""
    found = {id_.partition(":")[0].upper() for answer in answers for id_ in answer.ids}
    if "EFO" in found:  # which uses other ontologies' ids too
        return "EFO"
    spaces = (to for to, name in BUILTIN_FOR.items() if name != "builtin")
    return next((to for to in spaces if found == {to.upper()}), None)


def _listing(findings: Findings) -> Iterator[str]:
    join = joiner("\t")
    yield f"{join(_LISTED)}\n"
    for earlier, (change, link, kept, successors) in findings.items():
        if change:
            ids, names = columns.result_cells(link)[:2]
            before = earlier.mention, change, "yes" * earlier.reviewed, "|".join(earlier.ids)
            action = "kept" if kept and not successors else "updated"
            yield f"{join([*before, ids, names, action])}\n"


def _write(path: Path | None, lines: Iterable[str]) -> None:
    with open_output(path) as file:
        file.writelines(line.encode(errors="backslashreplace") for line in lines)
