"""Mondo's exact matches in other vocabularies: those that hold up, and those that titles add."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from nosolink.data.concepts import Concept, Vocabulary
from recipe.names import gist, gists, holders, stems
from recipe.sources import Sources

_HELD_WHOLE = ("MESH:", "ICD10CM:")
_ASIDE = re.compile(r"\s*[(\[][^)\]]*[)\]]")  # ICD's optional words and its short forms
_UNSPECIFIED = re.compile(r"^unspecified |, unspecified( (site|type|organism))?$", re.IGNORECASE)

# By Mondo id. A match that no source names has no names.
Matches = dict[str, list[Concept]]


def exact_matches(terms: Vocabulary, mesh: Vocabulary, sources: Sources) -> Matches:
    """Each term's live matches, with the names that their own vocabularies give them."""
    others = (mesh, sources.icd, sources.doid, sources.ncit, sources.orphanet)
    known = {concept.id: concept for vocabulary in others for concept in vocabulary}
    known |= {id_: concept for concept in mesh for id_ in concept.replaces}
    owners = holders(terms)
    matches: Matches = defaultdict(list)
    for id_, xref, label in sources.mappings:
        if id_ not in terms.positions or label.startswith("obsolete") or xref.startswith("EFO:"):
            continue
        match = known.get(xref, Concept(xref, ()))
        if not xref.startswith(_HELD_WHOLE):
            match = replace(match, names=(*filter(None, [label]), *match.names))
        elif not match.names:  # withdrawn, no disease, or a range of codes
            continue
        if not disputed(terms.concepts[terms.positions[id_]], match, owners):
            matches[id_].append(match)
    held = {match.id for found in matches.values() for match in found}
    coded = {id_ for id_ in matches if any(m.id.startswith("ICD10CM:") for m in matches[id_])}
    for title, code in _titles(sources.icd):
        ids = owners.get(gist(title), [])
        if len(ids) == 1 and ids[0] not in coded and code.id not in held:
            matches[ids[0]].append(code)
            coded.add(ids[0])
            held.add(code.id)
    return matches


def disputed(term: Concept, match: Concept, owners: dict[str, list[str]]) -> bool:
    """Whether names contradict a mapping, as they do for a mistyped id or a near miss.

    The two share no name, and either MeSH's or ICD's name is another term's, or they share not even
    a word. Rare diseases go by unrelated names, so that counts only for descriptors and NCIt.
    """
    names = match.names + match.narrower
    if not gists(names) or gists(term.names) & gists(names):
        return False
    if match.id.startswith(_HELD_WHOLE) and gist(match.name) in owners:
        return True
    return match.id.startswith(("MESH:D", "NCIT:")) and not stems(term.names) & stems(names)


def _titles(icd: Vocabulary) -> Iterator[tuple[str, Concept]]:
    """What each code is called, the surest first, and a category before its codes.

    "Gout, unspecified" and "Gout NOS" are gout's codes only if it has no other. Other inclusion
    terms are often narrower than their code, and a title that starts "Other" is a remainder.
    """
    codes = sorted(
        (code for code in icd if not code.name.startswith("Other ")), key=lambda c: len(c.id)
    )
    yield from ((code.name, code) for code in codes)
    yield from ((_ASIDE.sub("", code.name), code) for code in codes)
    vague = [code for code in codes if _UNSPECIFIED.search(code.name)]
    yield from ((_UNSPECIFIED.sub("", _ASIDE.sub("", code.name)), code) for code in vague)
    for code in vague:
        defaults = (term[:-4] for term in code.narrower if term.endswith(" NOS"))
        yield from ((_ASIDE.sub("", term), code) for term in defaults)
