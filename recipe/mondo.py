"""Compile the Mondo vocabulary."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.text import is_short_form
from recipe.claims import Claim, settle
from recipe.lending import placed
from recipe.mappings import Matches, exact_matches
from recipe.mesh import is_disease
from recipe.names import gist, gists, lendable, stems
from recipe.pins import ORIGINS
from recipe.sources import MeshRecord, Sources
from recipe.tree import Tree

ROOT = "MONDO:0700096"  # human disease
# Injuries and susceptibilities, which Mondo keeps beside diseases and people file among them.
_BESIDE = ("MONDO:0021178", "MONDO:0042489")
# The headings that only sort the main branches, such as "disease by etiologic mechanism".
_SORTING = re.compile(r"disease (by|of) .*(mechanism|process|component)")
_THINGS = ("A", "B", "D")  # MeSH's trees of anatomy, organisms and chemicals
_STAGED = re.compile(r"\b(stage|ajcc)\b", re.IGNORECASE)
_OWN, _MATCHED, _LENT, _EFO = 1, 2, 3, 4  # ranks of claims


def compile_mondo(sources: Sources, mesh: Vocabulary) -> Vocabulary:
    """Human diseases with their exact matches, those matches' names, and EFO's use of them."""
    terms = _human(sources.mondo)
    matches, defaults = exact_matches(terms, mesh, sources)
    concepts = [
        *(_with_matches(term, matches.get(term.id, [])) for term in terms),
        *(Concept(id_, (), xref_names=((code.id, code.name),)) for id_, code in defaults.items()),
    ]
    releases = {name: origin.release for name, origin in ORIGINS.items() if name != "HPO"}
    # Sources list a cause or a site among a disease's synonyms: a drug, a germ, an organ.
    things = gists(r.names[0] for r in sources.descriptors if _is_thing(r))
    claims = (*_exact(terms, matches, mesh), *placed(_lent(terms, matches, sources), terms))
    named = settle(
        Vocabulary(concepts),
        (c for c in claims if is_short_form(c.name) or gist(c.name) not in things),
    )
    return Vocabulary(_with_efo(Vocabulary(named), sources), releases)


def unstaged(terms: Vocabulary) -> Vocabulary:
    """Without the stages of cancers, which are qualifiers rather than diseases."""
    return Vocabulary(term for term in terms if not _STAGED.search(term.name))


def _is_thing(descriptor: MeshRecord) -> bool:
    return descriptor.filed_under[0].startswith(_THINGS) and not is_disease(descriptor)


def _human(mondo: Vocabulary) -> Vocabulary:
    """Under one root, whose children are the main branches."""
    terms = {term.id: term for term in mondo.branches([ROOT, *_BESIDE])}
    sorting = {id_ for id_, term in terms.items() if _SORTING.fullmatch(term.name)}

    def parents(term: Concept) -> tuple[str, ...]:
        kept = tuple(id_ for id_ in term.parents if id_ in terms and id_ not in {ROOT, *sorting})
        return kept or (() if term.id == ROOT else (ROOT,))

    return Vocabulary(replace(t, parents=parents(t)) for t in terms.values() if t.id not in sorting)


def _with_matches(term: Concept, matches: list[Concept]) -> Concept:
    prefixes = [match.id.partition(":")[0] for match in matches]
    counts = Counter(prefixes)
    named = (
        (match.id, match.name)
        for match, prefix in zip(matches, prefixes, strict=True)
        if match.names and (prefix == "ICD10CM" or counts[prefix] > 1)
    )
    return replace(term, xrefs=tuple(match.id for match in matches), xref_names=tuple(named))


def _exact(terms: Vocabulary, matches: Matches, mesh: Vocabulary) -> Iterator[Claim]:
    """The Disease Ontology's exact synonyms are looser than the others'.

    One that MeSH has is left to MeSH's mapping, and one unlike the term's names is only lent.
    """
    in_mesh = gists(name for concept in mesh for name in concept.names + concept.narrower)
    for term in terms:
        yield from (Claim(_OWN, term.id, name.removesuffix(" (disease)")) for name in term.names)
        for match in matches.get(term.id, ()):
            loose = match.names[1:] if match.id.startswith("DOID:") else ()
            yield from (Claim(_MATCHED, term.id, name) for name in match.names if name not in loose)
            for name in (name for name in loose if gist(name) not in in_mesh):
                alike = is_short_form(name) or stems([name]) & stems(term.names)
                yield Claim(_MATCHED if alike else _LENT, term.id, name, lent=not alike)


def _lent(terms: Vocabulary, matches: Matches, sources: Sources) -> Iterator[Claim]:
    """The names of the NCIt terms that Mondo lacks, and EFO's, which are often narrower."""
    homes = {match.id: id_ for id_, found in matches.items() for match in found}
    tree = Tree(sources.ncit)
    for term in unstaged(sources.ncit):
        if term.id not in homes and (above := tree.stand_ins(term.id, homes)):
            yield from (Claim(_LENT, homes[above[0]], name, lent=True) for name in lendable(term))
    for id_, xref, _ in sources.mappings:
        if xref in sources.efo_names and (home := terms.get(id_)):
            yield from (Claim(_EFO, home.id, name, lent=True) for name in sources.efo_names[xref])


def _with_efo(terms: Vocabulary, sources: Sources) -> Iterator[Concept]:
    """EFO has a term of its own for a disease, or uses Mondo's and has retired its own id."""
    successors = {old: new[0] for old, new in sources.efo_successors.items() if new}
    pairs = [(id_, xref) for id_, xref, _ in sources.mappings] + sources.efo_pairs
    pairs = [*((new, old) for old, new in successors.items()), *pairs]
    homes: dict[str, str] = {}
    for id_, xref in pairs:
        if xref.startswith("EFO:") and (term := terms.get(id_)):
            homes.setdefault(xref, term.id)
    own, retired = defaultdict(list), defaultdict(list)
    for xref, id_ in homes.items():
        if xref in sources.efo.positions:
            own[id_].append(sources.efo.concepts[sources.efo.positions[xref]])
        else:
            retired[id_].append(xref)
    imported = {id_ for id_, _ in sources.efo_pairs if id_ not in own} | set(successors.values())
    tree = Tree(terms)  # an import brings its ancestors with it
    above = {up for id_ in imported & tree.concepts.keys() for up in tree.ancestors(id_)}
    imported |= above - {ROOT, *own}
    for term in terms:
        efo = _with_matches(term, own[term.id])
        yield replace(
            term,
            xrefs=term.xrefs + efo.xrefs,
            xref_names=term.xref_names + efo.xref_names,
            replaces=(*term.replaces, *retired[term.id]),
            used_by=("EFO",) if term.id in imported else (),
        )
