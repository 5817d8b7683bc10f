"""`nosolink add`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument

from nosolink.data.additions import read_additions
from nosolink.errors import NosolinkError
from nosolink.indexer import add_to_index

log = logging.getLogger(__name__)


def add(
    index: Annotated[Path, Argument(help="The index folder to change.")],
    file: Annotated[
        str,
        Argument(
            help="A table with columns id and name (concepts and synonyms) or id and mention "
            "(corrections), or any vocabulary file."
        ),
    ],
) -> None:
    """Add concepts, synonyms or corrections to an index, without retraining."""
    if str(index) == "builtin" and not index.exists():
        raise NosolinkError("add to a copy of the built-in index: nosolink build builtin -o DIR")
    concepts, corrections = read_additions(file)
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
