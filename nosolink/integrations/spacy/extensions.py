"""What nosolink adds under `_` to a Doc and its spans.

A Doc is saved, and passed between processes, as msgpack. So it holds plain rows, and the rest is
made from them when it is read.
"""

from typing import Any

from spacy.tokens import Doc, Span

from nosolink.search import Annotation, Candidate, Group, Link, Part

type Row = dict[str, Any]


def register() -> None:
    """The getters are no lambdas, since spaCy pickles them for its processes."""
    Doc.set_extension("nosolink_rows", default=None)
    Doc.set_extension("nosolink", getter=_annotations)
    Span.set_extension("nosolink_row", default=None)
    Span.set_extension("nosolink", getter=_span_link)
    Span.set_extension("nosolink_assertion", getter=_assertion)


def register_kb_ents() -> None:
    """Only when a component is made, since the name is also scispaCy's."""
    if not Span.has_extension("kb_ents"):
        Span.set_extension("kb_ents", getter=_kb_ents)


def _found(span: Span) -> Row | None:
    """By the span's id, since two diseases within one token have the same offsets."""
    return (span.doc._.nosolink_rows or {}).get(span.id_)


def _row(span: Span) -> Row | None:
    return span._.nosolink_row or _found(span)


def _span_link(span: Span) -> Link | None:
    return _link(row) if (row := _row(span)) else None


def _assertion(span: Span) -> str | None:
    return row["assertion"] if (row := _found(span)) else None


def _annotations(doc: Doc) -> list[Annotation] | None:
    if (rows := doc._.nosolink_rows) is None:
        return None
    return [Annotation(r["start"], r["end"], _link(r), r["assertion"]) for r in rows.values()]


def _link(row: Row) -> Link:
    """A Doc that release 0.1 saved lacks the fields that have a default here."""
    return Link(
        row["text"],
        row["confidence"],
        parts=tuple(map(_part, row["parts"])),
        candidates=tuple(map(_candidate, row["candidates"])),
        reason=row.get("reason"),
        excluded=tuple(map(_part, row.get("excluded", ()))),
        roll_up=tuple(Group(**group) for group in row["roll_up"]) if "roll_up" in row else None,
    )


def _part(row: Row) -> Part:
    return Part(
        row["text"],
        _candidate(row),
        assertion=row.get("assertion", "present"),
        qualifiers=tuple(row.get("qualifiers", ())),
        relation=row.get("relation", "exact"),
    )


def _candidate(row: Row) -> Candidate:
    return Candidate(row["id"], row["name"], row["matched"], row["score"], tuple(row["xrefs"]))


def _kb_ents(span: Span) -> list[tuple[str, float]]:
    """The answer in the shape that scispaCy's linker gives it."""
    row = _row(span)
    return [(id_, row["confidence"]) for id_ in row["ids"]] if row else []
