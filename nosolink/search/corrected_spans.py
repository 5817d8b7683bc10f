"""Where a curator's corrected mentions stand in running text, and which spans give way to them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator
from operator import attrgetter

from nosolink.data.text import FUNCTION_WORDS, is_short_form, normalize
from nosolink.finder import Span
from nosolink.search.overlay import PIECE, Overlay, squeezed
from nosolink.search.reading.qualifiers import qualifiers

# What makes a string part of a longer word: "HER2" in "HER2+", "HER2-positive" or "anti-HER2".
_JOINED_BEFORE, _JOINED_AFTER = re.compile(r"(?<=\w-)"), re.compile(r"[-+\w]")
_PARAGRAPH = re.compile(r"\n\s*\n")
_SHORT = 3  # characters of a mention that must keep its case, as "all" is not "ALL"


def with_corrected(
    text: str, spans: list[Span], overlay: Overlay, known: Container[str]
) -> list[Span]:
    """The finder's spans, with each corrected mention in place of those that it overlaps.

    A mention that has no concept is a span only where it takes the place of one.
    """
    added, replaced = [], set[Span]()
    for span, has_concept in _corrected(text, overlay):
        first = bisect_right(spans, span.start, key=attrgetter("end"))
        rivals = spans[first : bisect_left(spans, span.end, key=attrgetter("start"))]
        if (rivals or has_concept) and not any(_says_more(text, r, span, known) for r in rivals):
            added.append(span)
            replaced.update(rivals)
    return sorted([*added, *(span for span in spans if span not in replaced)])


def _corrected(text: str, overlay: Overlay) -> Iterator[tuple[Span, bool]]:
    """The longest corrected mentions from left to right, and whether each has a concept."""
    beginnings, reached = overlay.beginnings, 0
    for first in PIECE.finditer(text):
        if (start := first.start()) < reached or (key := squeezed(first[0])) not in beginnings:
            continue
        ends = [first.end()]
        while (more := PIECE.search(text, ends[-1])) and (piece := squeezed(more[0])):
            if (key := key + piece) not in beginnings:
                break
            ends.append(more.end())
        for end in reversed(ends):
            entry = overlay.find(text[start:end])
            if (
                entry
                and _stands_alone(text, start, end)
                and _fits(text[start:end], entry[0].mention)
            ):
                yield Span(start, reached := end, 1.0), bool(entry[1])
                break


def _stands_alone(text: str, start: int, end: int) -> bool:
    joined = _JOINED_BEFORE.match(text, start) or _JOINED_AFTER.match(text, end)
    return not joined and not _PARAGRAPH.search(text, start, end)


def _fits(found: str, mention: str) -> bool:
    """Prose is full of little words and dashes, so it must show more than a table's cell does."""
    if len(found) < 2 or found in FUNCTION_WORDS or not any(map(str.isalpha, found)):
        return False
    if len(mention) <= _SHORT or is_short_form(mention):
        return found.split() == mention.split()
    return found[-1].isalnum() or found[-2].isspace() == mention[-2].isspace()


def _says_more(text: str, rival: Span, span: Span, known: Container[str]) -> bool:
    """Whether a span that reaches beyond a corrected mention is about something else.

    "Acute leukemia" is a name of its own. "Ovarain cancer" is none, but it builds on a name that
    needed no correction to be found, with words that do more than qualify it.
    """
    beyond = f"{text[rival.start : span.start]} {text[span.end : rival.end]}"
    for phrase in reversed(qualifiers(beyond)):
        beyond = beyond[: phrase.start] + beyond[phrase.end :]
    wider = rival.start < span.start or span.end < rival.end
    if wider and normalize(text[rival.start : rival.end]) in known:
        return True
    return bool(normalize(beyond)) and normalize(text[span.start : span.end]) in known
