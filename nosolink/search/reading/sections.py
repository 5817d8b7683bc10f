"""Running text as sentences, each with what its heading says of it: "Family history:"."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import cast

from nosolink.data.text import FUNCTION_WORDS
from nosolink.search.reading.assertion import cues
from nosolink.search.results import Assertion

type Spans = Sequence[tuple[int, int]]

_LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
# A line end, or a stop before a space. Some texts have lost that space: "was normal.The".
_BREAK = re.compile(rf"[.!?{_LINE_ENDS}](?:(?<=\s)|(?=\s)|(?<=[a-z]{{2}}\.)(?=[A-Z][a-z]))\s*")
_SHORTENED = re.compile(r"\b(?:e\.g|i\.e|vs|Dr|Mrs?|St|spp?|[Ff]ig|approx)\.$")
_INITIAL = re.compile(r"\b[A-Z]\.$")
_ANSWER = re.compile(r"(no|yes)\b", re.IGNORECASE)
_HEADING = re.compile(r"[\W\d_]{0,8}([^\W\d_][\w /&'-]{1,40}?)[ *]*+(:|$)")
_NEGATIVES = re.compile(r"(pertinent )?negatives", re.IGNORECASE)
_UNFINISHED = FUNCTION_WORDS | {"not", "nor", "without", "denies", "any"}
_WRAPPED = 50  # characters in a line that a program may have broken
_AROUND = 12  # characters on either side that decide whether a sentence ends


def sentences(text: str, spans: Spans) -> Iterator[tuple[int, int, Assertion]]:
    """A heading holds for its line or, alone on it, until a blank line or the next heading."""
    section: Assertion = "present"
    line = section
    for start, end, line_ends in _pieces(text, spans):
        heading = _heading(text, start, end, spans)
        alone = heading is not None and heading.end() == end
        if heading:
            line = _said_by(heading[1])
            section = line if alone or line == section else "present"
        yield start, end, line
        if line_ends > 1 and not alone:
            section = "present"
        if line_ends:
            line = section


def _heading(text: str, start: int, end: int, spans: Spans) -> re.Match[str] | None:
    """A few words that name no disease. Without a colon, they must look like a title."""
    found = _HEADING.match(text, start, end)
    if not found or bisect_left(spans, (start,)) < bisect_left(spans, (found.end(),)):
        return None
    words, colon = found.groups()
    is_title = words.isupper() or words.istitle() or _said_by(words) == "family"
    return found if colon or is_title else None


@lru_cache(maxsize=1024)
def _said_by(heading: str) -> Assertion:
    for start, end, (assertion, place) in cues().find(heading):
        if end - start == len(heading) and place != "weak":
            return cast(Assertion, assertion)
    return "negated" if _NEGATIVES.fullmatch(heading) else "present"


def _pieces(text: str, spans: Spans) -> Iterator[tuple[int, int, int]]:
    """Each sentence, and the number of line ends after it. None ends within a span."""
    start = line = 0
    for found in _BREAK.finditer(text):
        at, on = found.span()
        line_ends = len(f"{found[0]}.".splitlines()) - 1
        before, after = text[max(start, at - _AROUND) : at + 1], text[on : on + _AROUND]
        earlier = bisect_left(spans, (on,))
        if earlier and spans[earlier - 1][1] > at + 1:
            ends = False
        elif text[at].isspace():
            ends = line_ends > 1 or not _is_wrapped(before, after, at - line)
        else:
            ends = line_ends > 0 or not _is_no_stop(before, after)
        if line_ends:
            line = on
        if ends:
            yield start, start + len(text[start : at + 1].rstrip()), line_ends
            start = on
    yield start, len(text), 0


def _is_no_stop(before: str, after: str) -> bool:
    """As in "e.g. fever", "E. coli" and "Fever? No"."""
    if before.endswith("?"):
        return bool(_ANSWER.match(after))
    return bool(_SHORTENED.search(before) or (after[:1].islower() and _INITIAL.search(before)))


def _is_wrapped(before: str, after: str, width: int) -> bool:
    """Whether a sentence goes on in the next line."""
    last = "".join(before.split()[-1:])
    if not after[:1].isalpha():
        return False
    if last.endswith(",") or last in _UNFINISHED or after.startswith(("or ", "and ")):
        return ": " not in before or last != "denies"  # which may answer "Fever:"
    return width >= _WRAPPED and after[0].islower()
