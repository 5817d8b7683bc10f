"""Setting earlier answers against what a linker says now."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple

from nosolink.data.concepts import prefixed
from nosolink.data.curies import forms
from nosolink.data.text import is_short_form, normalize
from nosolink.search.limits import excess
from nosolink.search.linker import Linker
from nosolink.search.results import Candidate, Link, Part

type Change = Literal["gone", "replaced", "changed", "now linked", "now refused"]


class Earlier(NamedTuple):
    """An answer as a mapping has it. `matched` is the name that gave it, if that is recorded.

    Ids that are not `asserted`, such as those that are only related, are checked and no more.
    """

    mention: str
    ids: tuple[str, ...]
    reviewed: bool = False
    context: str = ""
    matched: str = ""
    asserted: bool = True


class Finding(NamedTuple):
    """What became of an earlier answer.

    `link` is the answer now. It is `kept` from the mapping if a person chose another, which then
    changes only by `successors`: the concepts that took the place of some of its ids.
    """

    change: Change | None
    link: Link
    kept: bool
    successors: dict[str, Candidate]


def recheck(
    linker: Linker,
    answers: Iterable[Earlier],
    *,
    threshold: float | None = None,
    dispute: bool = True,
) -> dict[Earlier, Finding]:
    """`dispute` reports a reviewed answer whose mention is a name of some other concept."""
    asked = {earlier: _question(earlier, linker) for earlier in answers}
    contexts = [earlier.context if text else "" for earlier, text in asked.items()]
    links = linker.link_many(asked.values(), contexts=contexts, threshold=threshold)
    current = cache(linker.current)
    return {
        earlier: _finding(earlier, link, {id_: current(id_) for id_ in earlier.ids}, dispute)
        for earlier, link in zip(asked, links, strict=True)
    }


def _question(earlier: Earlier, linker: Linker) -> str:
    """A short form that a lost context explained is asked for by the name that it matched."""
    mention, ids, reviewed, context, matched, asserted = earlier
    if not asserted or excess(mention, context):
        return ""
    explained = (
        len(ids) == 1 and not reviewed and normalize(matched) not in ("", normalize(mention))
    )
    lost = explained and is_short_form(mention) and not context and not linker.correction(mention)
    return matched if lost else mention


def _finding(earlier: Earlier, link: Link, now: dict[str, Part | None], dispute: bool) -> Finding:
    alive = {id_: part for id_, part in now.items() if part and part.relation == "exact"}
    successors = {i: p.candidate for i, p in alive.items() if not _same(i, p.candidate.id)}
    standing = {part.candidate.id: part for part in alive.values()}
    fate: Change | None = "gone" if len(alive) < len(now) else "replaced" if successors else None
    other: Change | None = None
    if set(link.ids) != set(standing):
        other = "now linked" if not now else "changed" if link.ids else "now refused"

    # A replaced concept's names may not all have come along, but its successor is no guess.
    if earlier.reviewed or not link.text or (fate == "replaced" and other == "now refused"):
        if not fate and other and (link.corrected or (dispute and _is_name(link))):
            return Finding(other, link, True, {})
        if fate != "gone":
            link = Link(link.text, 1.0, tuple(standing.values()))
        return Finding(fate, link, True, successors)
    if link.text != earlier.mention:
        if not fate and not other:
            return Finding(None, link, True, {})
        link = replace(link, text=earlier.mention, corrected=False)
    return Finding("gone" if fate == "gone" else other or fate, link, False, successors)


def _is_name(link: Link) -> bool:
    exact = (part.candidate.score >= 1 and part.relation == "exact" for part in link.parts)
    return bool(link.parts) and all(exact)


def _same(written: str, id_: str) -> bool:
    return id_.upper() in {form.upper() for form in (*forms(written), prefixed(written.upper()))}
