"""What the page's requests may hold."""

from typing import Annotated, Self

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from nosolink.data.concepts import Correction
from nosolink.data.tables import Quotes, TableOptions
from nosolink.server.schema import BATCH_LIMIT, Prose, Text

FILE_LIMIT = 32 * 2**20  # bytes, as in the page's input.js
BODY_LIMIT = 2 * FILE_LIMIT  # for a file in base 64, and the choices beside it


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Answer(_Request):
    """No ids mean "no concept". They are `broader` if they say less than the mention."""

    ids: tuple[Text, ...]
    broader: bool = False

    @classmethod
    def of(cls, row: Correction) -> Self:
        return cls.model_construct(ids=row.ids, broader=row.match == "broad")

    def correction(self, mention: str, place: str = "") -> Correction:
        return Correction(mention, self.ids, place, "broad" if self.broader else "exact")


class Choice(_Request):
    """With no answer, the mention has no correction."""

    mention: Text
    answer: Answer | None


class Change(Choice):
    """`was` is what the page believes that the file says of the mention."""

    was: Answer | None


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
