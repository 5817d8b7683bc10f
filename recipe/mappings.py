"""Mondo's exact matches in other vocabularies: those that hold up, and those that titles add."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.text import normalize
from recipe.names import gist, gists, holders, stems
from recipe.sources import Sources

_HELD_WHOLE = ("MESH:", "ICD10CM:")
_ASIDE = re.compile(r"\s*[(\[][^)\]]*[)\]]")  # ICD's optional words and its short forms
_UNSPECIFIED = re.compile(
    r"^unspecified |, unspecified( (site|type|organism))?$|, site not specified$", re.IGNORECASE
)
_LEFT_OVER = re.compile(r"^Other |diseases classified elsewhere$")
_ONE_FORM = re.compile(r"\b(familial|congenital|autosomal|benign)\b| \d+[A-Z]?$")
_ANY_INFECTION = stems(["infectious"])

# By Mondo id. A match that no source names has no names.
Matches = dict[str, list[Concept]]


def exact_matches(
    terms: Vocabulary, mesh: Vocabulary, sources: Sources
) -> tuple[Matches, dict[str, Concept]]:
    """Each term's live matches, with the names that their own vocabularies give them.

    Also, by term, the ICD code that it defaults to, where that code is another term's match.
    """
    others = (mesh, sources.icd, sources.doid, sources.ncit, sources.orphanet)
    known = {concept.id: concept for vocabulary in others for concept in vocabulary}
    known |= {id_: concept for concept in mesh for id_ in concept.replaces}
    # These codes are for what has no other, so no disease is their equal or lies under them.
    ill_defined = tuple(code.id for code in sources.icd if "ill-defined site" in code.name)
    rest = {code.id for code in sources.icd if _LEFT_OVER.search(code.name)}
    known = {i: c for i, c in known.items() if not i.startswith(ill_defined) and i not in rest}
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
    spelled = {
        _closed(name): t.id
        for t in terms
        for name in t.names
        if len(owners.get(gist(name), ())) == 1
    }
    # The names of a term's MeSH descriptor, such as "hypertension", are the term's as well.
    described = holders(
        replace(match, id=id_)
        for id_ in matches
        for match in matches[id_]
        if match.id.startswith("MESH:D")
    )
    defaults: dict[str, Concept] = {}
    for title, code in _titles(sources.icd):
        ids = owners.get(gist(title)) or [*filter(None, [spelled.get(_closed(title))])]
        ids, second_hand = ids or described.get(gist(title), []), not ids
        if len(ids) != 1 or ids[0] in coded or code.id not in known:
            continue
        if code.id in held or second_hand:
            defaults.setdefault(ids[0], code)
        else:
            matches[ids[0]].append(code)
            coded.add(ids[0])
            held.add(code.id)
    return matches, {id_: code for id_, code in defaults.items() if id_ not in coded}


def _closed(name: str) -> str:
    """The same for "gastro-esophageal" and "gastroesophageal"."""
    return normalize(name.replace("-", ""))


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
    if match.id.startswith("MESH:D") and _says_more(term.name, match):
        return True
    return match.id.startswith(("MESH:D", "NCIT:")) and not stems(term.names) & stems(names)


def _says_more(label: str, descriptor: Concept) -> bool:
    """Whether a label is another disease's, or only one form of the descriptor's."""
    own, theirs = stems([label]) - _ANY_INFECTION, stems([descriptor.name]) - _ANY_INFECTION
    unlike = own and own.isdisjoint(stems(descriptor.names))
    return bool(unlike or own > theirs or _ONE_FORM.search(label))


def _titles(icd: Vocabulary) -> Iterator[tuple[str, Concept]]:
    """What each code is called, the surest first, and a category before its codes.

    "Gout, unspecified" and "Gout NOS" are gout's codes only if it has no other. Other inclusion
    terms are often narrower than their code.
    """
    codes = sorted(icd, key=lambda code: len(code.id))
    yield from ((code.name, code) for code in codes)
    yield from ((_ASIDE.sub("", code.name), code) for code in codes)
    vague = [code for code in codes if _UNSPECIFIED.search(code.name)]
    yield from ((_UNSPECIFIED.sub("", _ASIDE.sub("", code.name)), code) for code in vague)
    for code in (code for code in codes if "unspecified" in code.name.lower()):
        defaults = (term[:-4] for term in code.narrower if term.endswith(" NOS"))
        yield from ((_ASIDE.sub("", term), code) for term in defaults)
    for code in codes:  # "hypertension (arterial) (essential)", in which every aside is optional
        terms = (term for term in code.narrower if term.count("(") > 1)
        yield from ((_ASIDE.sub("", term), code) for term in terms)
