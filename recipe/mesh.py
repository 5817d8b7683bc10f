"""MeSH's diseases: today's headings, with the older copies' names and tree."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.text import normalize
from recipe.names import gist, gists, holders
from recipe.sources import MeshRecord, Sources

TOP = "MESH:C"  # stands above the main branches, so that only a new heading has no parent
_AFTER_HEAD = re.compile(r",| (?:of|in|with|(?:induced )?by) ", re.IGNORECASE)
_NEARLY_ALWAYS = 5  # diseases for each other thing


def is_disease(descriptor: MeshRecord) -> bool:
    return any(tree.startswith(("C", "F03")) for tree in descriptor.filed_under)


def is_descriptor(id_: str) -> bool:
    return id_.startswith("MESH:D")


def mesh_diseases(sources: Sources) -> Vocabulary:
    """Descriptors and supplementary records. Entry terms that are not synonyms are `narrower`."""
    known = [*_descriptors(sources)]
    ids = {concept.id for concept in known}
    for record in sources.supplements:
        if parents := tuple(filter(ids.__contains__, map("MESH:{}".format, record.filed_under))):
            known.append(Concept(f"MESH:{record.id}", record.names, parents=parents))
    return _with_new_headings(known, sources)


def _descriptors(sources: Sources) -> list[Concept]:
    records = list(filter(is_disease, sources.descriptors))
    by_tree = {tree: f"MESH:{record.id}" for record in records for tree in record.filed_under}
    entries = defaultdict(list)
    for term, labels in sources.entry_terms.items():
        for label in labels:
            entries[label].append(term)
    above = {
        f"MESH:{r.id}": [by_tree.get(tree.rpartition(".")[0], TOP) for tree in r.filed_under]
        for r in records
    }
    concepts = []
    for record in records:
        id_ = f"MESH:{record.id}"
        names = (sources.headings.get(record.id, record.names[0]), *record.names)
        # Where MeSH files two descriptors under each other, the usual direction stands.
        parents = [up for up in above[id_] if above.get(up, []).count(id_) < above[id_].count(up)]
        terms = (*entries[names[0].lower()], *entries[names[1].lower()])
        concepts.append(Concept(id_, names, parents=tuple(parents), narrower=terms))
    return concepts


def _with_new_headings(known: list[Concept], sources: Sources) -> Vocabulary:
    """Headings newer than the tree are diseases if a source has a disease so named, or if their
    head noun is one that only diseases have.

    One that was a supplementary record replaces it. One that was a descriptor's name goes under it.
    """
    by_id, by_name = {concept.id: concept for concept in known}, holders(known)
    filed = holders(replace(c, names=c.names + c.narrower) for c in known)
    ontologies = (sources.mondo, sources.ncit, sources.orphanet, sources.hpo)
    diseases = set(filed).union(*(gists(c.names) for terms in ontologies for c in terms))
    old = {record.id for record in sources.descriptors}
    nouns = _disease_nouns(sources.descriptors)
    for id_, heading in sources.headings.items():
        key = gist(heading)
        if id_ in old or (key not in diseases and _head(heading) not in nouns):
            continue
        records = [by_id.pop(was) for was in by_name.get(key, ()) if not is_descriptor(was)]
        parents = [parent for record in records for parent in record.parents]
        by_id[f"MESH:{id_}"] = Concept(
            f"MESH:{id_}",
            (heading, *(name for record in records for name in record.names)),
            parents=(*parents, *filter(is_descriptor, filed.get(key, ()))),
            replaces=tuple(record.id for record in records),
        )
    return Vocabulary(by_id.values())


def _disease_nouns(descriptors: Iterable[MeshRecord]) -> set[str]:
    counts = Counter((noun, is_disease(r)) for r in descriptors for noun in {*map(_head, r.names)})
    return {noun for noun, _ in counts if counts[noun, True] > _NEARLY_ALWAYS * counts[noun, False]}


def _head(name: str) -> str:
    """The last word before any comma or preposition."""
    return normalize(_AFTER_HEAD.split(name)[0]).rpartition(" ")[2]
