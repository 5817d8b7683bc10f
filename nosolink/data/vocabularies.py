"""Choosing the reader for a vocabulary file."""

from collections.abc import Callable, Iterator
from itertools import islice

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.files import StrPath, read_lines
from nosolink.data.medic import read_ctd, read_medic_2012
from nosolink.data.parquet import read_parquet
from nosolink.errors import NosolinkError
from nosolink.resources import VOCABULARY

# Each format by a lower-case mark that its opening lines hold. The first match wins.
READERS: dict[str, Callable[[StrPath], Iterator[Concept]]] = {
    "diseaseid": read_ctd,
    "||": read_medic_2012,
}


def read_vocabulary(path: StrPath) -> Vocabulary:
    """Read a vocabulary file of any known format, or the built-in one by the name "builtin"."""
    if str(path) == "builtin":
        return Vocabulary(read_parquet(VOCABULARY))
    head = "\n".join(line for _, line in islice(read_lines(path), 200)).lower()
    reader = next((reader for mark, reader in READERS.items() if mark in head), None)
    if reader is None:
        raise NosolinkError(f"{path}: not a vocabulary; expected CTD's TSV or lines of id||name")
    if not (vocabulary := Vocabulary(reader(path))):
        raise NosolinkError(f"{path}: holds no concepts")
    return vocabulary
