"""Turning the marks that people type into words, or dropping them: "1)", "HER2-", "?", "w/"."""

import html
import re
from functools import cache

from nosolink.data.abbreviations import abbreviates
from nosolink.search.reading.names import NameSet
from nosolink.search.reading.qualifiers import biomarkers
from nosolink.search.reading.sieve import Sieve

# Any text that tidying changes has one of these.
UNTIDY = (
    r"(?i:[^a-z\d' ,/-]|\b(?:non|[abdg]\d?[ -]|[a-z]/|status post)|-ve|[-']s?$|-[,/ ]|^[-\d ])"
    r"|W(?i:ith)|  | $"
)
_NUMBER = (
    r"(?:(?:[(\[]|(?i:dx|diagnosis|problem|condition) ?#?)?\d{1,4}[.):\]](?!\d)"
    r"|\(?(?:[a-z]|[ivx]{2,4})\)|#\d{1,4}[.:]?|\*(?= ))"
)
_BULLET = r"[-*\u2022\u00b7\u2013]"
_ROW_NUMBER = re.compile(
    rf"(?:^|(?<=[|\n])|(?<=[;,]) ) *(?:{_NUMBER}|\d+ +-|{_BULLET}(?!ve\b)) *(?=[^\s\d])"
)
_LATER_NUMBER = re.compile(rf"(?<!type)(?<!stage)[\s;,|]{_NUMBER} *(?=[^\s,;])")
_BARE_NUMBER = re.compile(r"\d{1,4}(\.\d+)*\.? +(?=\D)")
_REWRITES = {
    r"[\t\u2022]|\r\n?": ";",
    r"_+|[^\S\n ]+": " ",
    r"[\u2010\u2011\u2212]": "-",
    r"\u2019": "'",
    r"(?i:\bw/o(?:ut)?\b)": "without",
    r"(?i:\bw/)": "with ",
    r"(?i:\bd/t\b)": "due to",
    r"(?i:(?<=\w) (?:s/p|status post)\b)": ";",
    r"(?i:\bwith\b)": "with",
    r" ?(?:\(-\)|(?:(?<= )|(?<=[A-Z\d]))-ve\b|(?<=[A-Z\d]{2})-(?=$|[,;/)]))": " negative",
    r" ?(?:\(\+\)|\+ve\b|(?<=\w)\+(?=$|[,;/)]))": " positive",
    r"\?+ ?(?=\w)(?<![\w)]\? )": " possible ",
    r"\?+": " suspected, ",
}
_NO_REWRITE = r"(?i:[a-ce-vx-z\d]| [a-rt-z\d])"  # starts here, which is quick to see
_REWRITE = re.compile(f"(?!{_NO_REWRITE})(?:{'|'.join(f'({pattern})' for pattern in _REWRITES)})")
_REPLACEMENTS = list(_REWRITES.values())
_ASIDE = re.compile(r" ?[(\[]([^()\[\]]+)[)\]]")
_DEFINED = re.compile(r"([\w-]{2,9}) ?(?:[(\[:]| - ) ?([^()\[\]]+)[)\]]?")  # "MS (multiple ...)"
_NON = re.compile(r"\b(non)([- ]?)([a-z]{4,})", re.IGNORECASE)
_SIGN = re.compile(r"[-+](?![-\w])")
_SIGNS = {"+": "positive", "-": "negative"}
_GREEK = {"a": "alpha", "b": "beta", "g": "gamma", "d": "delta"}
_LATIN = re.compile(rf"\b[{''.join(_GREEK)}](?=\d?[- ]\w)", re.IGNORECASE)


@cache
def _signed() -> re.Pattern[str]:
    """After a biomarker or a virus, a sign is no dash, even if more words follow."""
    return re.compile(rf"\b({biomarkers()}|hiv|h[bcp]v|ebv|cmv)(-| ?\+)(?![-\w])", re.IGNORECASE)


@cache
def _untidy() -> Sieve:
    return Sieve([UNTIDY])


def tidied(text: str, names: NameSet) -> str:
    if not _untidy().passing(text):
        return text
    text = _unnumbered(html.unescape(text), names)
    if _SIGN.search(text):
        text = _signed().sub(lambda s: f"{s[1]} {_SIGNS[s[0][-1]]}", text)
    text = _REWRITE.sub(lambda found: _REPLACEMENTS[(found.lastindex or 0) - 1], text)
    text = _ASIDE.sub(_unless_repeated, " ".join(filter(None, text.split(" "))))
    if (defined := _DEFINED.fullmatch(text)) and abbreviates(defined[1].upper(), defined[2]):
        text = defined[2]
    greek = _LATIN.sub(lambda letter: _GREEK[letter[0].lower()], text)
    if greek != text and names.has(greek) and not names.has(text):
        return greek
    return _NON.sub(lambda non: _as_names_have_it(non, names), text)


def _unnumbered(text: str, names: NameSet) -> str:
    """Later numbers part the items of a list only if the first item has one too."""
    text = text.strip()
    if first := _ROW_NUMBER.match(text):
        text = _LATER_NUMBER.sub("; ", text[first.end() :])
    elif (bare := _BARE_NUMBER.match(text)) and names.has(text[bare.end() :]):
        text = text[bare.end() :]
    return _ROW_NUMBER.sub(" ", text)


def _unless_repeated(aside: re.Match[str]) -> str:
    """Drop the short form of the words before it: "ventricular tachycardia (VT)"."""
    short, words = aside[1], aside.string[: aside.start()].split()
    if " " in short or not 1 < len(short) < 10:
        return aside[0]
    endings = (" ".join(words[-size:]) for size in range(2, 2 + len(short)))
    return "" if any(abbreviates(short.upper(), ending) for ending in endings) else aside[0]


def _as_names_have_it(non: re.Match[str], names: NameSet) -> str:
    """Closed, as in "nonalcoholic", if names hold it only so. Else open, to show the prefix."""
    if non[2] and names.holds(non.string, *non.span(1), "after"):
        return non[0]
    closed, before = non[1] + non[3], non.string[: non.start()]
    text = before + closed + non.string[non.end() :]
    if names.has(closed) or names.has(text) or names.holds(text, len(before), len(before + closed)):
        return closed
    return f"{non[1]}-{non[3]}" if non[2] or names.has_word(non[3]) else closed
