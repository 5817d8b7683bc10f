"""What the page's requests may hold."""

from typing import Annotated

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from nosolink.data.tables import Quotes, TableOptions
from nosolink.server.schema import BATCH_LIMIT, Prose, Text

FILE_LIMIT = 32 * 2**20  # bytes, as in the page's input.js
BODY_LIMIT = 2 * FILE_LIMIT  # for a file in base 64, and the choices beside it

Ids = Annotated[tuple[Text, ...], Field(max_length=100)] | None


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Choice(_Request):
    """No ids mean "no concept", and null means no correction."""

    mention: Text
    ids: Ids


class Change(Choice):
    """`was` is what the page believes that the file says of the mention."""

    was: Ids


class Changes(_Request):
    file: str
    changes: list[Change] = Field(fail_fast=True)


class Upload(_Request):
    """A file or else pasted `text`, and what the user has said of how to read it."""

    name: Annotated[str, Field(max_length=255)] = ""
    content: Base64Bytes = b""
    text: str = ""
    column: Annotated[int, Field(ge=0)] | None = None
    sheet: str | None = None
    header_row: Annotated[int, Field(ge=0, le=100_000)] | None = None
    delimiter: str | None = None
    encoding: str | None = None
    quotes: Quotes | None = None

    @property
    def options(self) -> TableOptions:
        return TableOptions(self.encoding, self.delimiter, self.sheet, self.header_row, self.quotes)


class Asking(_Request):
    """An id space, and the choices that the answer is to follow although no file has them."""

    to: str | None = None
    choices: tuple[Choice, ...] = Field((), fail_fast=True)


class OfMentions(Asking):
    mentions: list[str] = Field(max_length=BATCH_LIMIT, fail_fast=True)


class OfText(Asking):
    text: Prose


class OfTable(Asking):
    table: Upload


class OfQuery(Asking):
    """`typed` is whether the user wrote the query in the concept finder."""

    query: Text
    typed: bool
