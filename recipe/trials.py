"""Cases put to indexes whose encoder never trained on them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product

import numpy as np

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.documents import Document
from nosolink.data.text import is_short_form, normalize
from nosolink.encoder import Encoder
from nosolink.eval.withholding import half_of, without_mentions
from nosolink.indexer import Index, build_index
from nosolink.indexer.scale import IDENTITY
from nosolink.search.lexicon import Lexicon
from nosolink.search.split import ways_to_split
from recipe import cases
from recipe.cases import Case
from recipe.names import gist, gists
from recipe.tree import Tree
from recipe.usage import Usage

_CASES = 3000  # cases of a kind, in a trial that has no corpus
_UNSEEN, _REMOVED = 2.5, 0.45  # weights, beside that of a corpus's mention


@dataclass(frozen=True)
class Trial:
    """`natural` cases are a corpus's mentions as they come; `made` ones widen them."""

    index: Index
    lexicon: Lexicon
    natural: list[Case]
    made: list[Case]


@dataclass(frozen=True)
class Fold:
    """An encoder and lexicon, and of each corpus the articles that they learned and did not."""

    encoder: Encoder
    lexicon: Lexicon
    trained: Sequence[Sequence[Document]]
    held: Sequence[Sequence[Document]]

    def trial(
        self,
        concepts: Iterable[Concept],
        natural: list[Case],
        made: Iterable[Case],
        documents: Sequence[Document] = (),
    ) -> Trial:
        """These encoders are the shipped one's kin, and so define the scale of scores."""
        index = build_index(concepts, documents, self.encoder, scale=IDENTITY)
        return Trial(index, self.lexicon, natural, list(made))


@dataclass(frozen=True)
class Material:
    """What cases are made of. `lean` stands for users' own vocabularies, which have fewer names."""

    default: Vocabulary
    lean: Vocabulary
    mondo: Vocabulary
    others: dict[str, list[str]]
    usage: Usage


def corpus_trials(fold: Fold, material: Material, seed: int) -> Iterator[Trial]:
    """The indexes that users build: rich or lean in names, with or without a corpus."""
    rng = np.random.default_rng(seed)
    default, usage = material.default, material.usage
    held = [document for documents in fold.held for document in documents]

    def trial(
        concepts: Vocabulary, indexed: Sequence[Document], asked: Sequence[Document]
    ) -> Trial:
        natural = list(cases.mentions(asked))
        size = len(natural) // 6
        made = [
            *cases.bare(natural),
            *cases.sites(concepts, usage),
            *cases.chemicals(asked),
            *cases.non_diseases(material.others, size, rng),
            *cases.decorated(concepts, usage, size, rng),
            *cases.clipped(concepts, size // 6, rng),
            *cases.slips(concepts, size // 3, rng),
            *cases.initialisms(concepts, natural),
            *cases.coordinations(concepts, natural, size // 3, rng),
            *cases.wholes(concepts, size // 10, rng),
            *(() if indexed else cases.short_forms(concepts, usage, fold.lexicon, size, rng)),
        ]
        return fold.trial(concepts, natural, made, indexed)

    yield trial(default, (), held)
    yield trial(material.lean, (), held)
    for trained, asked in zip(fold.trained, fold.held, strict=True):
        yield trial(material.lean, trained, asked)
        yield trial(default, trained, asked)


def unseen_trials(fold: Fold, vocabulary: Vocabulary) -> Iterator[Trial]:
    """Concepts whose mentions are hidden from the index, while their rivals keep theirs.

    The fold's encoder must have met no corpus at all.
    """
    for (trained, asked), half in product(zip(fold.trained, fold.held, strict=True), (0, 1)):
        hidden = half_of(vocabulary, half)
        mentions = (case for case in cases.mentions(asked) if hidden.issuperset(case.ids))
        made = [case._replace(weight=_UNSEEN * case.weight) for case in mentions]
        yield fold.trial(vocabulary, [], made, without_mentions(trained, hidden))


def removed_trials(fold: Fold, material: Material, half: int) -> Iterator[Trial]:
    """Mentions of concepts that the index lacks, for which only an ancestor is right.

    The same mentions are also put to a whole index of that kind, or it would learn to refuse all.
    """
    default, held = material.default, list(cases.mentions([*chain(*fold.held)]))
    parents = {concept.id: concept.parents for concept in default}
    lean = Vocabulary(replace(concept, parents=parents[concept.id]) for concept in material.lean)
    yield fold.trial(lean, [], held)
    for vocabulary, some in ((lean, half), (lean, 1 - half), (default, half)):
        tree, chosen, made = Tree(vocabulary), half_of(vocabulary, some), []
        for case in held:
            if chosen.issuperset(case.ids):
                own = filter(None, map(vocabulary.get, case.ids))
                above = tuple(id_ for concept in own for id_ in tree.ancestors(concept.id))
                made.append(case._replace(weight=_REMOVED * case.weight, broader=above))
        removed = {id_ for case in made for id_ in case.ids}
        kept = (c for c in vocabulary if removed.isdisjoint(c.ids + c.replaces))
        yield fold.trial(kept, [], made)


def composite_trial(fold: Fold, vocabulary: Vocabulary) -> Trial:
    """Concepts that are named after two of their ancestors, which they mean once taken out.

    Without "diabetic retinopathy", that name means diabetes and a retinal disease.
    """
    tree, ids = Tree(vocabulary), cases.ids_by_key(vocabulary)
    made, removed = [], set()
    for key, id_ in ids.items():
        for way in ways_to_split(key, key, ids)[:1]:
            parts = tuple(ids.get(part, "") for part in way.parts)
            if len(set(parts)) == 2 and tree.ancestors(id_).issuperset(parts):
                first, second = parts
                if first not in tree.ancestors(second) and second not in tree.ancestors(first):
                    made.append(Case(key, parts, 2))
                    removed.add(id_)
    kept = (concept for concept in vocabulary if concept.id not in removed)
    return fold.trial(kept, [], [case for case in made if removed.isdisjoint(case.ids)])


def mondo_trial(fold: Fold, material: Material) -> Trial:
    """Decorated names, and diseases that the index lacks, which must not pass for narrower ones.

    The name of a term that was taken out means its parent. A symptom that it lacks means nothing.
    """
    rng, mondo, usage = np.random.default_rng(0), material.mondo, material.usage
    terms = [
        term
        for term in mondo
        if len(term.parents) == 1
        if (parent := mondo.get(term.parents[0])) and parent.name.split()[-1] in term.name
    ]
    removed = {terms[i].id: terms[i] for i in rng.permutation(len(terms))[: len(terms) // 6]}
    kept = Vocabulary(term for term in mondo if term.id not in removed)
    named = gists(name for term in mondo for name in term.names + term.narrower)
    lacking = (
        name
        for concept in material.default
        if not concept.xrefs and named.isdisjoint(gists(concept.names + concept.narrower))
        for name in concept.names
        if usage.names[normalize(name)] > 1
    )
    made = [
        *(Case(t.name, t.parents, 0.5) for t in removed.values() if t.parents[0] not in removed),
        *(Case(name, (), 1) for name in lacking),
        *cases.sites(kept, usage),
        *cases.decorated(kept, usage, _CASES, rng),
        *cases.non_diseases(material.others, _CASES // 4, rng),
        *cases.clipped(kept, _CASES // 4, rng),
        *cases.slips(kept, _CASES // 8, rng),
        *cases.short_forms(kept, usage, fold.lexicon, _CASES // 4, rng),
    ]
    return fold.trial(kept, [], made)


def synonym_trial(fold: Fold, vocabulary: Vocabulary) -> Trial:
    """Names that are taken out of the index, for an encoder that never trained on synonyms.

    Corpora are about common diseases. These keep the rare ones from being passed over.
    """
    names = [
        (name, concept.id)
        for concept in vocabulary
        for name in concept.names[1:] + concept.narrower
        if name.count(" ") < 5 and "," not in name and not is_short_form(name)
    ]
    out = dict(names[:: 1 + len(names) // (2 * _CASES)])
    gists = set(map(gist, out))

    def kept(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if gist(name) not in gists)

    concepts = (
        replace(c, names=(c.name, *kept(c.names[1:])), narrower=kept(c.narrower))
        for c in vocabulary
    )
    made = [Case(name, (id_,), 0.5) for name, id_ in out.items()]
    made[::4] = [case._replace(text=cases.inverted(case.text)) for case in made[::4]]
    return fold.trial(concepts, [], made)
