"""Compile the default vocabulary: MeSH's diseases and Mondo's OMIM terms, in MEDIC's id space."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import IntEnum, auto

from nosolink.data.concepts import Concept, Vocabulary
from recipe.claims import Claim, settle
from recipe.lending import placed
from recipe.mesh import TOP, is_descriptor, is_disease
from recipe.mondo import ROOT
from recipe.names import gist, gists, holders, lendable, stems
from recipe.released import released_concepts, with_released_ids
from recipe.sources import Sources
from recipe.tree import Tree

_DISEASE, _INHERITED = "MESH:D004194", "MESH:D030342"  # the parents of last resort
_COURSES = ("acute", "chronic", "paroxysmal", "recurrent")


class _Rank(IntEnum):
    """Who gets a name. A descriptor is the common disease, and MeSH has the first word.

    A stray shares no word with its descriptor's own names, as "cirrhosis" does with Fibrosis.
    """

    DESCRIPTOR = auto()
    ENTRY_TERM = auto()
    DESCRIPTORS_TWIN = auto()
    RECORD = auto()
    STRAY_ENTRY_TERM = auto()
    OTHER_TWIN = auto()
    FOLDED = auto()
    DESCENDANT = auto()
    LENT_TO_TWIN = auto()


def compile_default(sources: Sources, mesh: Vocabulary, mondo: Vocabulary) -> Vocabulary:
    """MeSH with Mondo folded in, and with a successor for every id that was ever released."""
    others = {record.names[0] for record in sources.descriptors if not is_disease(record)}
    mapped = {id_: xref for id_, xref, _ in sources.mappings if is_descriptor(xref)}
    folding = Folding(mesh, mondo, others, mapped)
    concepts = Vocabulary(folding.concepts(), mondo.releases)
    folded = {x: folding.folded[id_] for id_, x, _ in sources.mappings if id_ in folding.folded}
    return with_released_ids(concepts, released_concepts(), folded)


def lean_vocabulary(mesh: Vocabulary, vocabulary: Vocabulary) -> Vocabulary:
    """A stand-in for the vocabularies that users bring: fewer concepts, MeSH's names, no tree."""
    names = {concept.id: concept.names + concept.narrower for concept in mesh}
    return Vocabulary(
        Concept(c.id, names.get(c.id, c.names), c.alt_ids, replaces=c.replaces)
        for c in vocabulary
        if len(c.id) <= len("MESH:D000000")  # longer ids are MeSH's recent additions
    )


class Folding:
    """Where each Mondo term goes: it is a concept's twin, is folded into one, or stays outside.

    `other_headings` are MeSH's for things that are no disease. `mapped` gives descriptors by Mondo
    id, with the mappings that are too loose to be exact.
    """

    def __init__(
        self,
        mesh: Vocabulary,
        mondo: Vocabulary,
        other_headings: set[str],
        mapped: Mapping[str, str] = {},
    ) -> None:
        self.mondo, self.tree = mondo, Tree(mondo)
        self.mesh = {concept.id: concept for concept in mesh}
        self.twins: dict[str, str] = {}  # concept ids by Mondo id, one to one
        self.folded: dict[str, str] = {}
        self.merged: dict[str, str] = {}  # supplementary records that repeat another concept
        self._mesh_tree = Tree(mesh)
        self._taken: set[str] = set()
        self._exact = holders(mesh)
        self._entries = holders(replace(concept, names=concept.narrower) for concept in mesh)
        self._merge_namesakes()
        self._follow_mappings()
        self._merge_repeats()
        self._follow_names()
        # OMIM also has entries for traits, such as anxiety, that MeSH files as no disease.
        traits = gists(other_headings)
        for term in self._left():
            if (omim := _cited(term, "OMIM:")) and gist(term.name) not in traits:
                self.twins[term.id] = omim[0]
            elif (near := mapped.get(term.id, "")) in self.mesh and self._is_near(term.name, near):
                self.folded[term.id] = near
        self.homes = self.twins | self.folded

    def _left(self) -> list[Concept]:
        return [t for t in self.mondo if t.id not in self.twins and t.id not in self.folded]

    def _named(self, index: dict[str, list[str]], name: str) -> list[str]:
        """The MeSH concepts that an index gives for a name: descriptors first, then by label."""
        key = gist(name)
        ids = {self.merged.get(id_, id_) for id_ in index.get(key, ())}
        return sorted(ids, key=lambda i: (not is_descriptor(i), gist(self.mesh[i].name) != key, i))

    def _pair(self, term: Concept, id_: str) -> None:
        self.twins[term.id] = id_
        self._taken.add(id_)

    def _merge_namesakes(self) -> None:
        """A supplementary record whose label is a descriptor's name is that descriptor."""
        for id_, concept in self.mesh.items():
            first = next(iter(self._named(self._exact, concept.name)), id_)
            if is_descriptor(first) and not is_descriptor(id_):
                self.merged[id_] = first

    def _follow_mappings(self) -> None:
        """Records that one term maps to are one concept. Two descriptors never are."""
        for term in self.mondo:
            if ids := [id_ for id_ in _cited(term, "MESH:") if id_ not in self.merged]:
                named = self._named(self._exact, term.name)
                best = min(ids, key=lambda id_: (not is_descriptor(id_), id_ not in named, id_))
                self._pair(term, best)
                self.merged |= {id_: best for id_ in ids if id_ != best and not is_descriptor(id_)}

    def _merge_repeats(self) -> None:
        """An unmapped record whose label is a mapped record's name is that record."""
        for id_ in sorted(self.mesh.keys() - self._taken - self.merged.keys()):
            mapped = [i for i in self._named(self._exact, self.mesh[id_].name) if i in self._taken]
            if mapped and not is_descriptor(id_):
                self.merged[id_] = mapped[0]

    def _follow_names(self) -> None:
        """A term that shares its label or synonyms with a concept is its twin, if it has none yet.

        Failing that, a term whose label MeSH files under a concept is folded into it.
        """
        for term in self._left():
            ids = self._named(self._exact, term.name)
            if ids and ids[0] not in self._taken:
                self._pair(term, ids[0])
        shared = Counter(
            (term, id_)
            for term in self._left()
            for key in sorted(gists(term.names))
            for id_ in self._named(self._exact, key)
            if self._filed(term) in ([], [id_])
        )
        for (term, id_), _ in shared.most_common():
            if term.id not in self.twins and id_ not in self._taken:
                self._pair(term, id_)
        for term in self._left():
            if ids := self._filed(term):
                self.folded[term.id] = ids[0]

    def _filed(self, term: Concept) -> list[str]:
        return self._named(self._exact, term.name) or self._named(self._entries, term.name)

    def concepts(self) -> list[Concept]:
        """Every concept with its ids, parents and names."""
        parts = [concept for concept in self.mesh.values() if concept.id not in self.merged]
        parts += [replace(self.mesh[new], alt_ids=(old,)) for old, new in self.merged.items()]
        parts += [self._twin(term) for term in self.mondo if term.id in self.twins]
        concepts = list(self._with_parents(Vocabulary(parts)))
        return settle(concepts, [*self._mesh_claims(), *placed(self._mondo_claims(), concepts)])

    def _twin(self, term: Concept) -> Concept:
        id_ = self.twins[term.id]
        xrefs = [x for x in term.xrefs if not x.startswith(("MESH:", "EFO:", "OMIM:"))]
        return Concept(
            id_,
            term.names,
            alt_ids=tuple(x for x in _cited(term, "OMIM:") if x != id_),
            xrefs=(term.id, *(x for x in _cited(term, "OMIM:") if x != id_), *xrefs),
            replaces=term.replaces,
            xref_names=tuple(pair for pair in term.xref_names if pair[0] in xrefs),
        )

    def _with_parents(self, concepts: Vocabulary) -> Iterator[Concept]:
        """A concept that MeSH's tree lacks goes under the homes of its twin's nearest ancestors.

        Failing that, it goes under the descriptor that the longest run of its words names.
        """
        terms = {id_: term for term, id_ in self.twins.items()}
        for concept in concepts:
            if concept.parents:
                parents = [id_ for id_ in concept.parents if id_ != TOP]
            else:
                above = self._homes_above(terms[concept.id]) if concept.id in terms else []
                parents = above or [self._named_within(concept)]
            yield replace(concept, parents=tuple(dict.fromkeys(parents)))

    def _homes_above(self, id_: str) -> list[str]:
        own = self.homes[id_]
        others = {up for up in self.tree.ancestors(id_) if self.homes.get(up, own) != own}
        return [self.homes[up] for up in self.tree.nearest(id_, others - {ROOT})]

    def _named_within(self, concept: Concept) -> str:
        words = concept.name.split()
        runs = (
            " ".join(words[start : start + length])
            for length in range(len(words) - 1, 0, -1)
            for start in range(len(words) - length, -1, -1)
        )
        ids = (id_ for run in runs if stems([run]) for id_ in self._named(self._exact, run))
        last_resort = _DISEASE if is_descriptor(concept.id) else _INHERITED
        return next((i for i in ids if is_descriptor(i) and i != concept.id), last_resort)

    def _mesh_claims(self) -> Iterator[Claim]:
        for concept in self.mesh.values():
            id_ = self.merged.get(concept.id, concept.id)
            rank = _Rank.DESCRIPTOR if is_descriptor(concept.id) else _Rank.RECORD
            yield from (Claim(rank, id_, name) for name in concept.names)
            for name in concept.narrower:
                rank = _Rank.ENTRY_TERM if self._is_near(name, id_) else _Rank.STRAY_ENTRY_TERM
                yield Claim(rank, self._course_of(name, id_) or id_, name, lent=True)

    def _mondo_claims(self) -> Iterator[Claim]:
        for term in self.mondo:
            if home := self.twins.get(term.id):
                for name in term.names:
                    common = is_descriptor(home) and self._is_near(name, home)
                    yield Claim(_Rank.DESCRIPTORS_TWIN if common else _Rank.OTHER_TWIN, home, name)
            elif home := self.folded.get(term.id) or self._stand_in(term):
                rank = _Rank.FOLDED if term.id in self.folded else _Rank.DESCENDANT
                yield from (Claim(rank, home, name, lent=True) for name in lendable(term))
            if home and not self._mesh_tree.is_broad(home):
                # These come at second hand, so they must resemble the label that they came by.
                alike = (name for name in term.narrower if stems([name]) & stems([term.name]))
                yield from (Claim(_Rank.LENT_TO_TWIN, home, name, lent=True) for name in alike)

    def _course_of(self, name: str, filed_under: str) -> str | None:
        """The descriptor of which an entry term is one course, if MeSH files the term elsewhere."""
        words = gist(name).split()
        rest = " ".join(word for word in words if word not in _COURSES)
        ids = self._named(self._exact, rest) if len(words) > len(rest.split()) > 1 else []
        if (
            ids
            and is_descriptor(ids[0])
            and not stems([rest]) <= stems(self.mesh[filed_under].names)
        ):
            return None if ids[0] in self._mesh_tree.ancestors(filed_under) else ids[0]
        return None

    def _is_near(self, name: str, id_: str) -> bool:
        return not stems([name]).isdisjoint(stems(self.mesh[id_].names))

    def _stand_in(self, term: Concept) -> str | None:
        """The home of the term's most specific ancestor, by Mondo's tree and then by MeSH's.

        If the term's label ends in a descriptor's name, that says what kind of disease it is. The
        home must then be of that kind, or have a word in the label, such as its site.
        """
        tree = self._mesh_tree
        homes = [self.homes[id_] for id_ in self.tree.stand_ins(term.id, self.homes)]
        homes = [h for h in homes if h not in self.mesh or not _is_course(self.mesh[h].name)]
        above = {home: tree.ancestors(home) if home in self.mesh else set() for home in homes}
        homes = [
            h for h in homes if not tree.is_broad(h) and all(h not in a for a in above.values())
        ]
        words = term.name.split()
        endings = (" ".join(words[start:]) for start in range(1, len(words)))
        kinds = (id_ for end in endings if stems([end]) for id_ in self._named(self._exact, end))
        if kind := next(filter(is_descriptor, kinds), None):
            homes = [h for h in homes if kind in {h, *above[h]} or self._is_named_in(term, h)]
        return next(iter(homes), None)

    def _is_named_in(self, term: Concept, id_: str) -> bool:
        names = self.mesh[id_].names + self.mesh[id_].narrower if id_ in self.mesh else ()
        return not set(gist(term.name).split()).isdisjoint(" ".join(gists(names)).split())


def _is_course(label: str) -> bool:
    """As "Acute Disease" is, which stands in for nothing."""
    return set(gist(label).split()) <= {*_COURSES, "disease"}


def _cited(term: Concept, prefix: str) -> list[str]:
    return [xref for xref in term.xrefs if xref.startswith(prefix)]
