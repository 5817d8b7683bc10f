"""What people write in place of a name: short forms, lay words, and things that are no disease."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from nosolink.data.text import is_short_form, normalize
from nosolink.data.word_tables import word_table
from nosolink.indexer import Index
from nosolink.indexer.rows import NameKind
from nosolink.search.known import own_rows
from nosolink.search.reading.names import NameSet, key_of
from nosolink.search.reading.tables import Phrase
from nosolink.search.results import Reason

_TOKEN = re.compile(r"[^\W_]+")
_RESPELLED = re.compile(r"[A-Z](?:s\b|[-./][A-Z](?![a-z]))|^\w[-/]\w+$")  # see `_keys`
_LONGEST_KEY = 4  # words, as in "t 2 dm"
_LONGEST_FORM = 3  # tokens, as in "C. diff colitis"


class Entry(NamedTuple):
    """The likeliest `meaning` of some words, or why they get no id, or both if they are ambiguous.

    With `capitals`, the words are also ordinary ones, and have this meaning only as a short form.
    """

    meaning: str = ""
    refusal: Reason | None = None
    capitals: bool = False
    lay: bool = False
    broader: bool = False

    @property
    def denies(self) -> bool:
        return self.meaning.startswith("no ")


@cache
def entries() -> dict[str, Entry]:
    found = {
        normalize(term): Entry(meaning, lay=True, broader=any(broader))
        for term, meaning, *broader in word_table("lay_terms")
    }
    for text, reason in word_table("not_diseases"):
        refusal: Reason = "placeholder" if reason == "placeholder" else "not a disease"
        found[normalize(text)] = Entry(refusal=refusal)
    for form, meanings, *capitals in word_table("short_forms"):
        first, *others = meanings.split("|")
        entry = Entry(first, "ambiguous" if others else None, any(capitals))
        found[normalize(form)] = entry
        found.setdefault(normalize("".join(_TOKEN.findall(form))), entry)
    found.pop("", None)
    return found


def outranked(index: Index) -> set[str]:
    """The keys of the entries that give way to what the index itself says of them."""
    names, table = index.names, entries()
    is_entry = np.fromiter(map(table.__contains__, names.keys), bool, len(names.keys))
    rows = np.flatnonzero(is_entry)

    def wins(row: int) -> bool:
        kind = names.kinds[row]
        if kind == NameKind.PREFERRED:
            return not is_short_form(names.texts[row])
        lay = table[names.keys[row]].lay and not names.short[row]
        return bool(kind == NameKind.CORRECTION or (lay and kind == NameKind.SYNONYM))

    return {names.keys[row] for row in (*own_rows(index, rows), *filter(wins, rows.tolist()))}


class Glossary:
    def __init__(self, names: NameSet, outranked: set[str]) -> None:
        self._names = names
        self._entries = {key: entry for key, entry in entries().items() if key not in outranked}
        self._forms = {k: e for k, e in self._entries.items() if not e.lay and not e.refusal}
        self._first_words = {key.partition(" ")[0] for key in self._forms}

    def entry(self, text: str, *, any_case: bool = False) -> Entry | None:
        """The entry for a whole text, unless the index knows that text and not its meaning."""
        keys = _keys(text)
        entry = self._entries.get(keys[0]) or self._entries.get(keys[-1])
        if entry is None or (entry.capitals and not any_case and not is_short_form(text)):
            return None
        lost = entry.meaning and self._names.has(text) and not self._names.has(entry.meaning)
        return None if lost else entry

    def may_apply(self, text: str, key: str) -> bool:
        """False only if neither a text nor any of its words has an entry."""
        if key in self._entries or _RESPELLED.search(text):
            return True
        words = key.split()
        return not self._first_words.isdisjoint(words) and any(
            " ".join(words[start:end]) in self._forms
            for start, word in enumerate(words)
            if word in self._first_words
            for end in range(start + 1, start + 1 + _LONGEST_KEY)
        )

    def written_out(self, text: str, phrases: Iterable[Phrase]) -> str:
        """A longer text with each short form that has one meaning, and is in no name or phrase."""
        taken = {place for start, end, _ in phrases for place in range(start, end)}
        tokens = [token.span() for token in _TOKEN.finditer(text) if token.start() not in taken]
        pieces, done = [], 0
        for i, (start, first_end) in enumerate(tokens):
            if start < done or not self._may_start(text[start:first_end]):
                continue
            for _, end in reversed(tokens[i : i + _LONGEST_FORM]):
                if entry := self._entry_within(text, start, end):
                    # "Afebrile" denies one thing, and none of the list around it.
                    alone = f"; {entry.meaning};" if entry.denies else entry.meaning
                    pieces += [text[done:start], alone]
                    done = end
                    break
        return "".join(pieces) + text[done:]

    def _may_start(self, word: str) -> bool:
        """Whether a short form may start in a word."""
        return not self._first_words.isdisjoint(" ".join(_keys(word)).split())

    def _entry_within(self, text: str, start: int, end: int) -> Entry | None:
        form = text[start:end]
        entry = self.entry(form) if set(form).isdisjoint(",;/()") else None
        if not entry or entry.lay or entry.refusal or self._names.holds(text, start, end):
            return None
        # Amid capitals, "ALL" and "AS" are words, unless they come last.
        is_word = entry.capitals and text.isupper() and re.match(r" +[A-Z]", text[end:])
        return None if is_word else entry


@lru_cache(256)
def _keys(text: str) -> tuple[str, ...]:
    """A short form may have a plural, full stops or a hyphen: "UTIs", "C.O.P.D.", "a-fib"."""
    if " " in text or not _RESPELLED.search(text):
        return (key_of(text),)
    bare = text.strip("#").replace(".", "").replace("-", "").replace("/", "")
    return key_of(text), key_of(bare.removesuffix("s"))
