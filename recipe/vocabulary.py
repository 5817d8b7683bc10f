"""Compile the built-in vocabulary from open sources into MEDIC's id space."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.text import bag, is_short_form, normalize
from recipe.sources import MeshRecord, Sources

# Vocabularies whose ids are worth handing to users, and free to pass on.
XREF_PREFIXES = ("DOID:", "OMIM:", "Orphanet:", "NCIT:", "ICD10CM:", "UMLS:")


@dataclass
class _Draft:
    names: list[str] = field(default_factory=list)
    alt_ids: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    xrefs: list[str] = field(default_factory=list)


def is_disease(descriptor: MeshRecord) -> bool:
    return any(tree.startswith(("C", "F03")) for tree in descriptor.filed_under)


def compile_vocabulary(sources: Sources) -> tuple[Vocabulary, Vocabulary]:
    """The built-in vocabulary, and the synonym sets outside it that are only trained on.

    Those keep only their parents that are in the vocabulary.
    """
    compiler = _Compiler(sources)
    outside = compiler.join(sources.ontology("mondo")) + compiler.join(sources.ontology("doid"))
    concepts = (
        Concept(id_, _distinct(d.names), tuple(d.alt_ids), tuple(d.parents), tuple(d.xrefs))
        for id_, d in compiler.drafts.items()
    )
    vocabulary = Vocabulary(concepts)
    phenotypes = sources.hpo()
    homes = compiler.homes | {
        term.id: min(owners)
        for term in phenotypes
        if (owners := compiler.owners.get(bag(term.name)))
    }
    return vocabulary, Vocabulary(
        replace(term, parents=tuple(homes[id_] for id_ in term.parents if id_ in homes))
        for term in outside + phenotypes
    )


class _Compiler:
    """Starts from MeSH, which is primary, and folds ontology terms into it."""

    def __init__(self, sources: Sources) -> None:
        self.drafts: dict[str, _Draft] = {}
        descriptors = list(filter(is_disease, sources.descriptors))
        by_tree = {tree: record.id for record in descriptors for tree in record.filed_under}
        for record in descriptors:
            above = (by_tree.get(tree.rpartition(".")[0]) for tree in record.filed_under)
            self._add_mesh(record, filter(None, above))
        diseases = {record.id for record in descriptors}
        for record in sources.supplements:
            if parents := [id_ for id_ in record.filed_under if id_ in diseases]:
                self._add_mesh(record, parents)
        by_label = {record.names[0].lower(): f"MESH:{record.id}" for record in descriptors}
        for term, labels in sources.entry_terms().items():
            for label in filter(by_label.__contains__, labels):
                self.drafts[by_label[label]].names.append(term)

        self.owners: dict[str, set[str]] = defaultdict(set)
        for id_, draft in self.drafts.items():
            for name in draft.names:
                self.owners[bag(name)].add(id_)
        self.mesh_names = set(self.owners)
        self.headings = {bag(record.names[0]) for record in sources.descriptors}
        self.homes: dict[str, str] = {}  # where each ontology term and OMIM id went

    def _add_mesh(self, record: MeshRecord, parents: Iterable[str]) -> None:
        above = [f"MESH:{id_}" for id_ in parents]
        self.drafts[f"MESH:{record.id}"] = _Draft(list(record.names), parents=above)

    def join(self, terms: list[Concept]) -> list[Concept]:
        """Fold in the terms that map to MeSH or OMIM, and return the others."""
        outside = [term for term in terms if not self._join(term)]
        by_id = {term.id: term for term in terms}
        for term in terms:
            home = self.homes.get(term.id, "")
            if home.startswith("OMIM:") and not self.drafts[home].parents:
                self.drafts[home].parents = sorted(self._homes_above(term, by_id) - {home})
        return outside

    def _homes_above(self, term: Concept, by_id: dict[str, Concept]) -> set[str]:
        found: set[str] = set()
        for parent in filter(by_id.__contains__, term.parents):
            home = self.homes.get(parent)
            found |= {home} if home else self._homes_above(by_id[parent], by_id)
        return found

    def _join(self, term: Concept) -> bool:
        omim = [xref for xref in term.xrefs if xref.startswith("OMIM:") and xref[5:].isdigit()]
        twin = omim if len(omim) == 1 else []
        home = self._home(term, twin)
        if home is None:
            return False
        draft = self.drafts.setdefault(home, _Draft())
        self.homes[term.id] = home
        draft.xrefs += [term.id, *(x for x in term.xrefs if x.startswith(XREF_PREFIXES))]
        draft.xrefs = [xref for xref in draft.xrefs if xref != home]
        for id_ in twin:
            if self.homes.setdefault(id_, home) == home != id_:
                draft.alt_ids.append(id_)
        for name in term.names:
            words = bag(name)
            # Short forms are shared freely: their ambiguity is a fact that confidence needs.
            taken = words in self.mesh_names and home not in self.owners[words]
            if not taken or is_short_form(name) or not draft.names:
                draft.names.append(name)
                self.owners[words] |= set() if taken else {home}
        for xref in term.xrefs:
            if xref.startswith("DOID:"):
                self.homes.setdefault(xref, home)
        return True

    def _home(self, term: Concept, twin: list[str]) -> str | None:
        """The owner of the term's label, else its MeSH cross-reference, else its OMIM id."""
        mesh = [xref for xref in term.xrefs if xref.startswith("MESH:") and xref in self.drafts]
        if owners := self.owners.get(bag(term.name)):
            choices = owners.intersection(mesh) or owners
            return min(choices, key=lambda id_: (not id_.startswith("MESH:D"), id_))
        if term.id in self.homes:
            return self.homes[term.id]
        # The Disease Ontology often cites a broader MeSH heading, so only Mondo's are followed.
        if mesh and term.id.startswith("MONDO:"):
            return mesh[0]
        # OMIM also has entries for traits, such as anxiety, that MeSH files as no disease.
        if not twin or bag(term.name) in self.headings:
            return None
        return self.homes.get(twin[0], twin[0])


def _distinct(names: list[str]) -> tuple[str, ...]:
    """One spelling of each name: the first, unless a later one shows it to be a short form."""
    kept: dict[str, str] = {}
    for name in names:
        key = normalize(name)
        if key not in kept or (kept[key].islower() and is_short_form(name)):
            kept[key] = name
    return tuple(kept.values())


def lean_vocabulary(sources: Sources, vocabulary: Vocabulary) -> Vocabulary:
    """A stand-in for the vocabularies that users bring: fewer concepts, MeSH's names, no tree."""
    mesh = _Compiler(sources).drafts
    return Vocabulary(
        Concept(c.id, tuple(mesh[c.id].names) if c.id in mesh else c.names, c.alt_ids)
        for c in vocabulary
        if len(c.id) <= len("MESH:D000000")  # longer ids are MeSH's recent additions
    )
