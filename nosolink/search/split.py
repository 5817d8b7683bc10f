"""The third step: find the ways in which a novel query could name several concepts."""

import html
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import pairwise, product
from typing import NamedTuple

from nosolink.data.text import FUNCTION_WORDS, normalize
from nosolink.search.known import KnownNames
from nosolink.search.read import Query

_CONJUNCTION = re.compile(r"(\b(?:and|or|versus|vs|as well as)\b|[,/+;&])")
_CONNECTIVE = re.compile(r" (?:(?:associated )?with|due to|secondary to|induced|associated) ")
_JOINING = frozenset(["and", "or", "versus", "vs", "well", "with", "to", "induced", "associated"])
_JOINING_MARKS = frozenset(",/+;&")
_MOST_WORDS = 24
_MOST_SHARED = 4  # words on either side that every conjunct takes
MOST_SPLITS = 4


class Split(NamedTuple):
    """Keys that together mean the mention, and how they were made.

    Conjuncts took `before` words from the first of them and `after` words from the last.
    `joiner` is one of `JOINERS`.
    """

    parts: tuple[str, ...]
    joiner: str
    before: int = 0
    after: int = 0


LISTS = ("conjunction", "slash", "comma")
JOINERS = (*LISTS, "connective", "nothing")


def split(queries: Iterable[Query], known: Container[str]) -> dict[Query, list[Split]]:
    return {q: ways for q in queries if (ways := ways_to_split(q.text, q.key, known))}


def novel_parts(splits: Mapping[Query, list[Split]], known: KnownNames) -> list[Query]:
    """The distinct parts that must be searched for, as their wholes are."""
    parts = ((whole, key) for whole, ways in splits.items() for way in ways for key in way.parts)
    return list({part_query(whole, key): 0 for whole, key in parts if known.single(key) is None})


def part_query(whole: Query, key: str) -> Query:
    """A part is made of keys, so a short form needs its capitals back: "DVT/PE"."""
    capitals = key.replace(" ", "").upper()
    return Query(capitals if capitals in whole.text else key, key, whole.article)


def ways_to_split(text: str, key: str, known: Container[str]) -> list[Split]:
    """The likeliest splits of a mention that is not a known name, by how many parts are."""
    words = key.split()
    if not 1 < len(words) <= _MOST_WORDS:
        return []
    found = []
    if not (_JOINING.isdisjoint(words) and _JOINING_MARKS.isdisjoint(text)):
        pieces = _CONJUNCTION.split(html.unescape(text).lower())
        found = [*_coordinations(pieces, known)] or [*_sides(key, known)]
    if not found:
        return _halves(key, known)
    unknown = {way: sum(part not in known for part in way.parts) for way in found}
    # Sharing one word is the rule, and more is rarer than none.
    found = sorted(unknown, key=lambda r: (unknown[r], abs(r.before + r.after - 1.4), r.before))
    return [r for r in found[:MOST_SPLITS] if unknown[found[0]] or not unknown[r]]


def _coordinations(pieces: list[str], known: Container[str]) -> Iterator[Split]:
    """Lists: "breast and ovarian cancer", "hepatitis A, B or C", "hypo- and hyperthyroidism"."""
    conjuncts = [words for piece in pieces[::2] if (words := _words(piece))]
    if len(conjuncts) < 2:
        return
    marks = "".join(pieces[1::2])
    joiner = "conjunction" if marks.strip(",;/") else "slash" if "/" in marks else "comma"
    first, last = conjuncts[0], conjuncts[-1]
    for before, after in product(range(len(first)), range(len(last))):
        if max(before, after) > _MOST_SHARED or first[-1] in FUNCTION_WORDS:
            continue
        head, tail = first[:before], last[len(last) - after :]
        own = [first[before:], *conjuncts[1:-1], last[: len(last) - after]]
        if own[0][0] not in FUNCTION_WORDS and own[-1][-1] not in FUNCTION_WORDS:
            own = _rejoin(own, head, tail, known)
            parts = tuple(_complete(head, words, tail, own[-1], known) for words in own)
            yield Split(parts, joiner, before, after)


def _words(piece: str) -> list[str]:
    return [word for word in normalize(piece).split() if word != "the"]


def _rejoin(
    own: list[list[str]], head: list[str], tail: list[str], known: Container[str]
) -> list[list[str]]:
    """Keep a name with "and" whole within a longer list: "lung and head and neck cancers"."""
    for i, (left, right) in enumerate(pairwise(own) if len(own) > 2 else ()):
        joined = [*left, "and", *right]
        whole, *apart = (" ".join(head + words + tail) for words in (joined, left, right))
        if whole in known and not all(key in known for key in apart):
            return [*own[:i], joined, *own[i + 2 :]]
    return own


def _complete(
    head: list[str], words: list[str], tail: list[str], last: list[str], known: Container[str]
) -> str:
    """One conjunct with the shared words. A bare prefix takes the end of the last conjunct."""
    plain = " ".join([*head, *words, *tail]).removeprefix("other ")
    if plain in known or words is last or len(words[-1]) < 3:
        return plain
    ends = (last[0][cut:] for cut in range(3, len(last[0]) - 3))
    joined = (" ".join([*head, *words[:-1], words[-1] + end, *last[1:], *tail]) for end in ends)
    return next((key for key in joined if key in known), plain)


def _sides(key: str, known: Container[str]) -> Iterator[Split]:
    """Two known names with a connective between them: "anemia with fever"."""
    if len(sides := _CONNECTIVE.split(key)) == 2 and all(side in known for side in sides):
        yield Split(tuple(sides), "connective")


def _halves(key: str, known: Container[str]) -> list[Split]:
    """Two known names that cover the mention between them: "hemorrhagic cystitis"."""
    found, cut = [], 0
    while cut := key.find(" ", cut) + 1:
        if key[cut:] in known and (left := _as_name(key[: cut - 1], known)):
            found.append(Split((left, key[cut:]), "nothing"))
    return found[:MOST_SPLITS]


def _as_name(key: str, known: Container[str]) -> str | None:
    """The key if it is a name, or else the noun of its adjective: "ischemic", "necrotic"."""
    if key in known:
        return key
    if not key.endswith("ic"):
        return None
    nouns = (key[:-2] + "ia", key[:-2] + "e", key[:-2] + "a", key[:-2] + "y", key[:-3] + "sis")
    return next((noun for noun in nouns if noun in known), None)
