"""PubTator files: `id|t|title`, `id|a|abstract`, then one tab-separated line an annotation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nosolink.data.documents import (
    Annotation,
    Described,
    Document,
    Passage,
    Written,
    format_ids,
    parse_ids,
)
from nosolink.data.relations import Renaming
from nosolink.data.source import LINE_LIMIT, Source, StrPath
from nosolink.errors import NosolinkError

_PASSAGE = re.compile(r"([^\t|]+)\|([^\t|]+)\|(.*)")
_UNWRITABLE = re.compile("[\x00-\x1f\x85\u2028\u2029\ud800-\udfff]")
_MOST_LINES = 500_000
_TYPES = {"t": "title", "a": "abstract"}


@dataclass(frozen=True, slots=True)
class PubTatorRecord:
    """A document with the lines that it was read from."""

    document: Document
    lines: tuple[str, ...]
    mention_lines: tuple[int, ...]
    frame = ("", "")

    def with_ids(self, ids: Sequence[Sequence[str]]) -> Written:
        lines = list(self.lines)
        for row, linked in zip(self.mention_lines, ids, strict=True):
            cells = lines[row].split("\t")
            cells[5:6] = [format_ids(linked)]
            lines[row] = "\t".join(cells)
        return _written(lines, self.document.id, Renaming(self.document, ids))

    def with_mentions(self, mentions: Sequence[Described]) -> Written:
        replaced = set(self.mention_lines)
        lines = [
            line for row, line in enumerate(self.lines) if row not in replaced and line.strip()
        ]
        place = max(row for row, line in enumerate(lines, 1) if _PASSAGE.match(line))
        lines[place:place] = [_line(self.document.id, mention) for mention, _ in mentions]
        renaming = Renaming.by_place(self.document, [mention for mention, _ in mentions])
        return _written([*lines, ""], self.document.id, renaming)


def _written(lines: list[str], article: str, renaming: Renaming) -> Written:
    """The lines, with the new ids in their relations. Two relations that become one are one."""
    kept, related, lost = [], set(), 0
    for line in lines:
        cells = line.split("\t")
        if _is_relation(line.rstrip().split("\t"), article):
            first, second = map(renaming, cells[2:4])
            if first is None or second is None:
                lost += 1
                continue
            if (line := "\t".join([*cells[:2], first, second, *cells[4:]])) in related:
                continue
            related.add(line)
        kept.append(f"{line}\n")
    return Written("".join(kept), lost)


def _is_relation(cells: list[str], article: str) -> bool:
    return len(cells) in (4, 5) and cells[1].lstrip()[:1].isalpha() and cells[0].strip() == article


def as_record(document: Document) -> PubTatorRecord:
    """A document of another format, less its disease annotations.

    The first passage is the title, if a space follows it that the format can stand for.
    """
    id_ = re.sub(r"[\s|#]", "_", _flat(document.id)) or "_"
    text, passages = _flat(document.text), document.passages
    cut = next((p.start - 1 for p in passages[1:] if text[p.start - 1 : p.start] == " "), len(text))
    others = tuple(a for a in document.annotations if not a.is_disease)
    lines = f"{id_}|t|{text[:cut]}", f"{id_}|a|{text[cut + 1 :]}", *(_line(id_, a) for a in others)
    return PubTatorRecord(Document(id_, text, others), lines, ())


def _line(article: str, annotation: Annotation) -> str:
    span = str(annotation.start), str(annotation.end), annotation.text
    ids = annotation.id_cell or format_ids(annotation.ids)
    cells = article, *span, annotation.type or "-", ids
    return "\t".join(map(_flat, cells))


def _flat(text: str) -> str:
    """A space for each character that would end a line or a cell, so that spans stay true."""
    return _UNWRITABLE.sub(" ", text)


def read_records(source: Source) -> Iterator[PubTatorRecord]:
    """Stream a PubTator file, one article at a time."""
    block: list[tuple[int, str]] = []
    current, size = None, 0
    for number, ended in enumerate(source.lines(), 1):
        line = ended.rstrip("\n")
        if passage := _PASSAGE.match(line):
            if current is not None and (passage[1] != current or passage[2] == "t"):
                yield _parse(block, source)
                block, size = [], 0
            current = passage[1]
        elif current is None and line.strip() and not line.startswith("#"):
            raise NosolinkError(f"{source}, line {number}: not PubTator; expected id|t|title")
        block.append((number, line))
        if (size := size + len(ended)) > LINE_LIMIT or len(block) > _MOST_LINES:
            limit = f"the limit of {LINE_LIMIT:,} characters or {_MOST_LINES:,} lines"
            raise NosolinkError(f"{source}, line {number}: an article is over {limit}")
    if current is None:
        raise NosolinkError(f"{source}: holds no PubTator articles")
    yield _parse(block, source)


def read_pubtator(path: StrPath) -> Iterator[Document]:
    with Source(path) as source:
        yield from (record.document for record in read_records(source))


def _parse(block: list[tuple[int, str]], source: Source) -> PubTatorRecord:
    id_, passages, annotations, mention_lines, start = "", [], [], [], 0
    for row, (number, line) in enumerate(block):
        if passage := _PASSAGE.match(line):
            id_ = passage[1].strip()
            passages.append(Passage(start, passage[3], _TYPES.get(passage[2], passage[2])))
            start += len(passage[3]) + 1
        elif line.strip() and not line.startswith("#"):
            try:
                annotation = _annotation(line.rstrip().split("\t"), id_)
            except ValueError as error:
                raise NosolinkError(f"{source}, line {number}: {error}") from error
            if annotation:
                annotations.append(annotation)
                if annotation.is_disease:
                    mention_lines.append(row)
    document = Document.of(id_, passages, annotations)
    return PubTatorRecord(document, tuple(line for _, line in block), tuple(mention_lines))


def _annotation(cells: list[str], article: str) -> Annotation | None:
    """Parse an annotation line; a relation line gives None."""
    cells = [cell.strip() for cell in cells]
    if _is_relation(cells, article):
        return None
    if len(cells) < 5 or not (cells[1].isdecimal() and cells[2].isdecimal()):
        raise ValueError("expected id, start, end, text and type, separated by tabs")
    if cells[0] != article:
        raise ValueError(f"an annotation of article {cells[0]} stands under article {article}")
    id_cell = cells[5] if len(cells) > 5 else ""
    ids = parse_ids(id_cell)
    parts = tuple(cells[6].split("|")) if len(cells) > 6 and len(ids) > 1 else ()
    parts = parts if len(parts) == len(ids) else ()
    return Annotation(int(cells[1]), int(cells[2]), cells[3], cells[4], ids, parts, id_cell)
