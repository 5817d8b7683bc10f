"""The files that the page downloads, made by the writers that the commands use."""

from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.parse import quote

from fastapi import Response

from nosolink import Link, Linker
from nosolink.formats.mentions import Mentions
from nosolink.formats.stream import Result, Stream
from nosolink.formats.tally import REFUSED
from nosolink.formats.texts.inputs import given_texts
from nosolink.formats.texts.stream import TextStream
from nosolink.formats.writers import WRITERS
from nosolink.formats.writers.base import Writer
from nosolink.server.review.choices import knows
from nosolink.server.review.saved import write_answers
from nosolink.server.review.schema import Answer, Upload
from nosolink.server.review.uploads import Opened, open_upload


class _Unlogged(Stream):
    """A refused row's fault may quote it, so that goes in the table alone."""

    def _refused(self, where: str, fault: str, text: str, writer: Writer) -> Result:
        return REFUSED, writer.render(Link(text), fault)


def linked_table(linker: Linker, upload: Upload) -> Response:
    """The table in its own format, with the columns of `nosolink link` and `corrected`."""
    with open_upload(upload, linker) as opened:
        table = opened.table
        mentions = Mentions(
            opened.format, table, opened.column, delimiter=table.delimiter, reviewed=True
        )
        given = PurePosixPath(upload.name.removesuffix(".gz"))
        format_ = _format_for(opened, given.suffix.lower())
        content = _written(lambda path: _Unlogged(linker).write(mentions, path, format_))
    plain = upload.name and not upload.encoding and not upload.content.startswith(BOM_UTF8)
    if format_ in ("csv", "tsv") and not plain:
        content = BOM_UTF8 + content  # without which Excel would not read it as UTF-8
    return _file(f"{given.stem}.linked.{format_}" if upload.name else "links.csv", content)


def annotated_text(linker: Linker, text: str) -> Response:
    texts = replace(given_texts([text]), reviewed=True)
    content = _written(lambda path: TextStream(linker).write(texts, path, "csv"))
    return _file("mentions.csv", BOM_UTF8 + content)


def corrections_table(linker: Linker, choices: Mapping[str, Answer | None]) -> Response:
    """Those that `nosolink add` takes for this index. The header `Left-Out` counts the others."""
    rows = {mention: answer for mention, answer in choices.items() if answer}
    known = {mention: answer for mention, answer in rows.items() if knows(linker, answer)}
    response = _file("corrections.csv", _written(lambda path: write_answers(path, known)))
    response.headers["Left-Out"] = str(len(rows) - len(known))
    return response


def _format_for(opened: Opened, suffix: str) -> str:
    """Its own. The kinds of workbook that are only read become XLSX."""
    if opened.table.delimiter == "\t":
        return "tsv"
    if suffix == ".xlsm":
        return "xlsm"
    return opened.format if opened.format in WRITERS else "xlsx"


def _written(write: Callable[[Path], None]) -> bytes:
    with TemporaryDirectory(prefix="nosolink-") as folder:
        write(path := Path(folder, "download.csv"))
        return path.read_bytes()


def _file(name: str, content: bytes) -> Response:
    disposition = f"attachment; filename*=utf-8''{quote(name, safe='')}"
    return Response(content, 200, {"Content-Disposition": disposition}, "application/octet-stream")
