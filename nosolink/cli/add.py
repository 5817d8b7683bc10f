"""`nosolink add`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument

from nosolink.cli.files import advising
from nosolink.cli.options import (
    DelimiterOption,
    EncodingOption,
    HeaderRowOption,
    QuotesOption,
    SheetOption,
)
from nosolink.data.additions import read_additions
from nosolink.data.tables import TableOptions
from nosolink.errors import NosolinkError
from nosolink.indexer import add_to_index
from nosolink.resources import VOCABULARIES

log = logging.getLogger(__name__)


def add(
    index: Annotated[Path, Argument(help="The index folder to change.")],
    file: Annotated[
        str,
        Argument(
            help="A table with columns id and name (concepts and synonyms) or id and mention "
            "(corrections), SSSOM, or any vocabulary file."
        ),
    ],
    sheet: SheetOption = None,
    header_row: HeaderRowOption = None,
    quotes: QuotesOption = None,
    delimiter: DelimiterOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Add concepts, synonyms or corrections to an index, without retraining."""
    if str(index) in VOCABULARIES and not index.exists():
        raise NosolinkError(
            f"a built-in index cannot be changed; copy it with `nosolink build {index} -o DIR`, "
            "add to DIR, and link with --index DIR"
        )
    options = TableOptions(encoding, delimiter, sheet, header_row, quotes)
    with advising(fixed_columns=True):
        concepts, corrections = read_additions(file, options)
    added = add_to_index(index, concepts, corrections, source=Path(file).name)
    if not added.changed:
        log.info(f"{index} already has all of {file}")
        return
    log.info(
        f"Added to {index}: concepts {added.concepts:,}, names {added.names:,}, "
        f"corrections {added.corrections:,}"
    )
    if added.shared:
        log.info(
            f"Added names that belong to more than one concept: {len(added.shared):,}, such as "
            f"{added.shared[0]!r}. A correction (columns mention and id) settles which one wins."
        )
