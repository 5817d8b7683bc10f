"""Ids within a mention: as CURIEs, as URLs, or bare. They are looked up, and never searched for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nosolink.indexer import Index

# Each id space, and the ways in which people write its prefix.
_PREFIXES = {
    "MESH": "mesh|msh",
    "OMIM": "omim|mim",
    "MONDO": "mondo",
    "DOID": "doid",
    "EFO": "efo",
    "HP": "hpo?",
    "NCIT": "ncit?|thesaurus",
    "Orphanet": "orphanet|orpha(?:code)?|ordo",
    "UMLS": "umls(?:_cui)?|cui",
    "ICD10CM": "icd[- ]?10(?:[- ]?cm)?",
    "ICD9CM": "icd[- ]?9(?:[- ]?cm)?",
    "SNOMEDCT": r"snomed(?:[- _]?ct)?(?:_us)?|sctid|sct",
    "MEDDRA": "meddra",
}
_SPACES = "|".join(f"(?P<{prefix}>{written})" for prefix, written in _PREFIXES.items())
_SPACE = re.compile(rf"(?<![a-z])(?:{_SPACES})(?![a-z])", re.IGNORECASE)
_CODE = r"[A-Za-z]{0,2}\d[\dA-Za-z]*(?:\.[\dA-Za-z]+)?"
_ICD = r"[A-Z]\d\d"
_ID = re.compile(
    rf"(?P<url>(?i:https?)://[^\s,;|()<>\"]+)"
    rf"|\b(?i:{'|'.join(_PREFIXES.values())})(?i: ?(?:id|code))?[ :_#]+(?=\w*\d\d)(?P<code>{_CODE})"
    rf"|\b(?P<curie>[A-Za-z][\w.]*:[^\s,;|()\[\]]*\d[^\s,;|()\[\]]*)"
    rf"|\b(?P<bare>[CDcd]\d{{6,9}}|C\d{{4,5}}|(?i:{_ICD})\.\d[\dA-Za-z]{{0,3}}|\d{{6}})\b(?!\.\d)"
    rf"|(?:^|(?<=[(\[,;|])) ?(?P<first>{_ICD}\d{{0,3}})\b(?![-.]\w)"
    rf"|\b(?P<last>{_ICD}\d{{0,3}})(?=[)\],;|]|$)|^(?P<alone>(?i:{_ICD})\d{{0,3}})$"
)
MAY_CITE = re.compile(r"\d\d|:")
_LAST_CODE = re.compile(rf"(?<![A-Za-z\d])({_CODE})(?:\.html?)?/?$")
_STAND_IN = 0xE000  # the first character for private use


class Cited(NamedTuple):
    """An id as it was written, and the primary id of its concept, if the index has it.

    `broader` is whether that concept only has the category of an ICD code.
    """

    text: str
    id: str | None
    broader: bool = False


class Identifiers:
    def __init__(self, index: Index) -> None:
        self._concepts = index.concepts

    def taken_from(self, text: str) -> tuple[str, dict[str, Cited]]:
        """The text with one character in place of each id, and the id that each stands for."""
        cited: dict[str, Cited] = {}

        def stand_in(found: Cited) -> str:
            cited[letter := chr(_STAND_IN + len(cited))] = found
            return f" {letter} "

        def replace(match: re.Match[str]) -> str:
            found = self._cited(match)
            return stand_in(found) if found else match[0]

        text = text.strip()
        # A short number is more likely a row's than the id that a user's vocabulary gave it.
        if text in self._concepts.positions and not (text.isdigit() and len(text) < 5):
            return stand_in(Cited(text, text)), cited
        return _ID.sub(replace, text) if MAY_CITE.search(text) else text, cited

    def _cited(self, match: re.Match[str]) -> Cited | None:
        """What only might be an id, such as "B12", is one if some concept has it."""
        written, kind = match[0].strip(), match.lastgroup
        for id_, broader in _readings(written, match[kind or 0], kind):
            if concept := self._concepts.vocabulary.find(id_):
                return Cited(written, concept.id, broader)
        alone = written == match.string and not written.isdigit()
        is_sure = kind in ("url", "code") or (kind == "bare" and not written.isdigit())
        return Cited(written, None) if is_sure or alone else None


def _readings(written: str, code: str, kind: str | None) -> Iterator[tuple[str, bool]]:
    """The ids that some text may be, the likeliest first, and whether each says less."""
    yield written, False
    spaces = [space.lastgroup or "" for space in _SPACE.finditer(written)]
    if kind == "url":
        code = found[1] if (found := _LAST_CODE.search(written)) else ""
        yield code * (not code.isdigit()), False  # MeSH's ids need no prefix
        yield ":".join(re.split(r"[/_:#=]", written)[-2:]), False
    elif kind not in ("code", "curie"):
        spaces = ["UMLS", "NCIT"] if re.fullmatch(r"(?i)[CD]?\d{4,}", code) else ["ICD10CM"]
    for space in reversed(spaces):
        if space == "ICD10CM":
            yield from _icd_codes(code.replace(".", ""))
        else:
            yield f"{space}:{code.zfill(7) if space in ('MONDO', 'EFO', 'HP') else code}", False


def _icd_codes(code: str) -> Iterator[tuple[str, bool]]:
    """A code, and then each of the categories that it lies in."""
    for size in range(len(code), 2, -1):
        yield f"ICD10CM:{code[:3]}.{code[3:size]}".rstrip("."), size < len(code)
