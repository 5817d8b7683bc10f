"""Short forms that a text defines, as in "atopic dermatitis (AD)" or "AD [atopic dermatitis]"."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from nosolink.data.text import FUNCTION_WORDS, is_short_form, normalize

_BRACKETS = re.compile(r"[(\[]([^()\[\]]{1,120})(?:[)\]]|(?=[(\[]))")
_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]]")
_CLAUSE_END = re.compile(r"[.;:!?]\s|[(\[]")
_TOKEN = re.compile(r"[^\W_]+")
_COMPOUND = re.compile(r"[^\W_]+(?:[-/][^\W_]+)*")
_WINDOW = 160  # characters before a bracket in which its long form may start
_NESTING = 2
_GROWTH = 300  # characters that one round of expansion may add to a mention


class Abbreviations:
    """The short forms of one text. It is only read once a mention needs it.

    >>> Abbreviations("80 patients with gastric cancer (GC)").expand("advanced GCs")
    'advanced gastric cancer'
    """

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def definitions(self) -> list[tuple[str, str]]:
        """Each short form as it is written, with its long form."""
        brackets = _BRACKETS.finditer(self.text)
        pairs = (
            _definition(self.text[max(0, b.start() - _WINDOW) : b.start()], b[1]) for b in brackets
        )
        return list(filter(None, pairs))

    @cached_property
    def long_forms(self) -> dict[str, str]:
        return by_short_form(self.definitions)

    def expand(self, mention: str, depth: int = _NESTING) -> str:
        """Write out the short forms in a mention, and those inside their definitions."""
        if not self.text or not self.long_forms:
            return mention
        expanded = self._look_up(mention.strip())
        if expanded is None:
            bare = _ASIDE.sub(self._unless_defined, mention)
            expanded = _COMPOUND.sub(self._expand_compound, bare)
        if expanded == mention or len(expanded) > len(mention) + _GROWTH:
            return mention
        expanded = " ".join(expanded.split())
        return self.expand(expanded, depth - 1) if depth else expanded

    def _look_up(self, short: str) -> str | None:
        key = _key(short)
        return self.long_forms.get(key) or self.long_forms.get(key.removesuffix("s"))

    def _unless_defined(self, aside: re.Match[str]) -> str:
        """Drop the "(GC)" of "gastric cancer (GC)", which would repeat the words before it."""
        return "" if aside.start() and self._look_up(aside[0][1:-1]) else aside[0]

    def _expand_compound(self, compound: re.Match[str]) -> str:
        """Try "A-T" whole, then piece by piece as "AD-related" needs."""
        return self._look_up(compound[0]) or _TOKEN.sub(
            lambda token: self._look_up(token[0]) or token[0], compound[0]
        )


def by_short_form(definitions: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Long forms by short form, and by its singular. The first definition holds."""
    found: dict[str, str] = {}
    for short, long in definitions:
        found.setdefault(_key(short), long)
    for short, long in list(found.items()):
        if short.endswith("s") and short[:-1].isupper():
            found.setdefault(short[:-1], long)
    return found


def _key(short: str) -> str:
    return short.replace("-", "").replace(" ", "").replace(".", "")


def _definition(before: str, inside: str) -> tuple[str, str] | None:
    """The short and long form, if a bracket and the text before it are a definition."""
    inside = re.split(r"[;,:]\s", inside)[0].strip()
    clause = _CLAUSE_END.split(_ASIDE.sub(" ", before))[-1]
    words = clause.split()
    if not words:
        return None
    if _could_be_short(inside):
        reach = min(len(inside) + 5, 2 * len(inside) + 1)
        if long := long_form(inside, " ".join(words[-reach:])):
            return inside, long
    if is_short_form(words[-1]) and (long := long_form(words[-1], inside)):
        return words[-1], long
    return None


def _could_be_short(text: str) -> bool:
    if not 2 <= len(text) <= 12 or text.count(" ") > 1 or not text[0].isalnum():
        return False
    return any(map(str.isalpha, text)) and not set(text) & set("=<>%")


@lru_cache(maxsize=2**12)  # finding and linking read the same brackets
def long_form(short: str, text: str) -> str | None:
    """The end of `text` that `short` abbreviates: by initials, or else the shortest fit."""
    letters = _spelling(short)
    endings = []
    for start, long, words in _endings(text):
        if len(_content(words)) > len(letters) + 3:  # no way of matching takes so many
            break
        if _can_start(short, long, words):
            if _by_initials(letters, words):
                return _from_word_start(text, start, long)
            endings.append((start, long, words))
    # A lower-case word in brackets is seldom a short form, so only its initials convince.
    for start, long, words in [] if short.islower() else endings:
        if _loosely(letters, words):
            return _from_word_start(text, start, long)
    return None


def _endings(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """Where each starts, its text and its words, from the shortest on."""
    for token in reversed(list(_TOKEN.finditer(text))):
        if token[0].lower() not in FUNCTION_WORDS:
            long = text[token.start() :].strip(" ,\"'")
            yield token.start(), long, _words(long)


def _words(text: str) -> list[str]:
    return _TOKEN.findall(text.lower().replace("'s", ""))


def _can_start(short: str, long: str, words: list[str]) -> bool:
    if not words or words[0] in FUNCTION_WORDS or long.startswith("a "):
        return False
    return len(long) > len(short) + 1 and short not in long.split()


def _from_word_start(text: str, start: int, long: str) -> str:
    """Keep a prefix that negates or names: "non-" in "non-Hodgkin", "X-" in "X-linked"."""
    prefix = re.search(r"\b(?:non|\w)-$", text[:start], re.IGNORECASE)
    return prefix[0] + long if prefix else long


def _spelling(short: str) -> str:
    plural = short.endswith("s") and short[:-1].isupper()
    return "".join(_TOKEN.findall(short[:-1] if plural else short)).lower()


def _initials(words: list[str]) -> str:
    """First letters, with numerals kept whole."""
    return "".join(word if word.isdigit() or not word.strip("ivx") else word[0] for word in words)


def _content(words: list[str]) -> list[str]:
    return [word for word in words if word not in FUNCTION_WORDS]


def _by_initials(letters: str, words: list[str]) -> bool:
    return letters in (_initials(words), _initials(_content(words)))


def _by_letters(letters: str, words: list[str]) -> bool:
    """The letters come in order, and the first starts the first word (Schwartz and Hearst)."""
    rest = iter(" ".join(words)[1:])
    starts = letters[0] == words[0][0] and len(_content(words)) <= len(letters) + 2
    return starts and all(letter in rest for letter in letters[1:])


def _by_shuffled_initials(letters: str, words: list[str]) -> bool:
    """Initials in another order or numeral: "myotonic dystrophy (DM)", "... type II (T2DM)"."""
    if len(words) > len(letters) + 2 or words[0][0] not in letters:
        return False
    initials = _initials(_content(normalize(" ".join(words)).split()))
    return sorted(letters) in (sorted(initials), sorted(_initials(_content(words))))


def _loosely(letters: str, words: list[str]) -> bool:
    return _by_letters(letters, words) or _by_shuffled_initials(letters, words)


def abbreviates(short: str, text: str) -> bool:
    """Whether `short` could stand for the whole of `text`."""
    words = _words(text)
    letters = _spelling(short)
    if not letters or not _can_start(short, text, words):
        return False
    # Letters can be found in order in almost any long text, and two of them in a short one.
    if len(letters) > max(2, len(words)) and _by_letters(letters, words):
        return True
    return _by_initials(letters, words) or _by_shuffled_initials(letters, words)
