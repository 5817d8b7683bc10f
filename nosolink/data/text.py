"""The one normalization that names and mentions both go through.

A saved index records `VERSION` beside the keys that it holds. Raise it with any change to what this
module gives, and older indexes derive their keys again when they are opened.
"""

import html
import re
import unicodedata
from functools import cache, lru_cache

VERSION = 2

# Not "a", which tells hepatitis A from hepatitis.
FUNCTION_WORDS = frozenset(
    ["an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"]
)
LONGEST_SHORT_FORM = 10  # characters
_LONGEST_KEPT = 4000  # characters in a text whose tokens are remembered, since one may be all of it

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma sigma tau upsilon phi chi psi omega"
)
_LETTERS = str.maketrans(
    {chr(0x3B1 + i): f" {name} " for i, name in enumerate(_GREEK.split())}
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")  # accents, once decomposed
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")  # invisible in a word
    | {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "\u0131": "i"}
)
_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc\u00b4\u2032", "'"))
_POSSESSIVE = re.compile(r"(?<=\w)['`]s\b")
_WORD = re.compile(r"[^\W\d_]+|\d+")

_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = {"x" * (n // 10) + _UNITS[n % 10]: str(n) for n in range(1, 30) if n not in (10, 20)}
_NUMERALS = _ROMAN | {
    roman + subtype: f"{arabic} {subtype}" for roman, arabic in _ROMAN.items() for subtype in "abcd"
}
# These are numbers only where something is being counted: a lone X is a chromosome.
_COUNTS = {"one": "1", "two": "2", "three": "3", "four": "4", "x": "10"}
_COUNTED = re.compile(rf"\b(type|factor|stage|grade|class|group) ({'|'.join(_COUNTS)})\b(?! link)")
_MAY_COUNT = re.compile(f" (?:{'|'.join(_COUNTS)})")  # far quicker to rule out
_BRITISH = re.compile(r"[ao]{1,2}(?=e[a-z]{2}|ea)|(?<=[a-z]{2}o)u(?=r(?:s|al|ed)?$)")
# Plurals that do more than add an "s": an ending, and the singular's. The first that fits counts.
_PLURALS = {
    r"ies": "y",
    r"(?<=ss|sh)es|(?<=x)es|(?<=[tnr]ch)es|(?<=ouch)es": "",  # abscesses, reflexes, patches
    r"(?<![ao])(?<!ab)(?<!mis)(?<!ver)(?<!f)uses": "us",  # viruses, but causes and abuses
    r"(?<!^d)(?<!^n)(?<!erd)(?<!p)oses": "osis",  # stenoses, but doses, noses and purposes
    r"(?:(?<=[ey])|(?<=ia)|(?<=cri)|(?<=sta)|(?<=ecta))ses": "sis",  # metastases, but diseases
    r"itides": "itis",
    r"(?:(?<=var)|(?<=append)|(?<=cicatr))ices": "ix",
    r"(?<=phalan)ges": "x",
    r"(?<=oma)ta": "",  # condylomata
    r"(?:(?<=la)|(?<=bra)|(?<=chia)|(?<=tha))e": "",  # fistulae, vertebrae, petechiae
    r"(?:(?<=thromb)|(?<=embol)|(?<=calcul)|(?<=nev)|(?<=bronch))i": "us",
}
_PLURAL = re.compile("|".join(f"({ending})$" for ending in _PLURALS))
_SINGULARS = list(_PLURALS.values())
# Other words of four letters keep their "s": "AIDS" and "SARS" are no plurals.
_BODY_PARTS = ("arm", "ear", "eye", "gum", "hip", "jaw", "leg", "lip", "rib", "toe")
_WHOLE_WORDS = _NUMERALS | {f"{part}s": part for part in _BODY_PARTS}
_WHOLE_WORDS |= {"feet": "foot", "nevi": "nevus", "teeth": "tooth"}


def normalize(text: str) -> str:
    """Reduce text to lower-case words that spelling conventions do not change.

    >>> normalize("Sjögren's β-Thalassaemias, Type IIb")
    'sjogren beta thalassemia type 2 b'
    """
    if "&" in text:
        text = html.unescape(text)
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES))
        text = text.casefold().translate(_LETTERS)
    words = _normalize_token if len(text) <= _LONGEST_KEPT else cache(_normalize_token.__wrapped__)
    text = " ".join(filter(None, map(words, text.lower().split())))
    if not _MAY_COUNT.search(text):
        return text
    return _COUNTED.sub(lambda found: f"{found[1]} {_COUNTS[found[2]]}", text)


@lru_cache(maxsize=2**16)
def _normalize_token(token: str) -> str:
    """The words in a run of text without spaces."""
    if token.isalpha():
        return normalize_word(token)
    return " ".join(map(normalize_word, _WORD.findall(_POSSESSIVE.sub("", token))))


def normalize_word(word: str) -> str:
    """Write a lower-case word in Arabic numerals, in the singular and the American way."""
    if len(word) <= 4 or word in _WHOLE_WORDS:
        return _WHOLE_WORDS.get(word, word)
    if "ae" in word or "oe" in word or "our" in word:
        word = _BRITISH.sub("", word)
    if word.endswith(("es", "ae", "ta", "i")) and (plural := _PLURAL.search(word, len(word) - 6)):
        return word[: plural.start()] + _SINGULARS[(plural.lastindex or 0) - 1]
    return word[:-1] if word[-1] == "s" and word[-2] not in "sui" else word


def sorted_words(key: str) -> str:
    """A key's words in alphabetical order, which all its reorderings share."""
    return " ".join(sorted(key.split()))


def content_words(key: str) -> list[str]:
    return [word for word in key.split() if word not in FUNCTION_WORDS]


def bag(text: str) -> str:
    """The same for all spellings and word orders of a name."""
    return sorted_words(normalize(text))


def is_short_form(text: str) -> bool:
    """Whether text is written like an abbreviation: "NSCLC", "A-T", "T2DM", "aHUS", "SCA 1"."""
    if len(text) > LONGEST_SHORT_FORM or text[1:].islower():
        return False
    capitals = sum(map(str.isupper, text))
    return capitals >= 2 and 2 * capitals >= sum(map(str.isalpha, text))
