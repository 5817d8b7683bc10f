"""Checks of a compiled vocabulary, which stop the recipe when a source or a rule has drifted."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from nosolink.data.concepts import Vocabulary
from nosolink.data.text import bag
from recipe.mesh import is_descriptor
from recipe.mondo import ROOT
from recipe.names import gist, gists, holders, stems
from recipe.tree import Tree


def ids_held_twice(vocabulary: Vocabulary) -> Iterator[str]:
    counts = Counter(id_ for c in vocabulary for id_ in {*c.ids, *c.xrefs, *c.replaces})
    return (id_ for id_, count in counts.items() if count > 1)


def broken_parents(vocabulary: Vocabulary) -> Iterator[str]:
    """Only Mondo's root and a MeSH descriptor may be without a parent."""
    tree = Tree(vocabulary)
    for concept in vocabulary:
        if unknown := set(concept.parents) - tree.concepts.keys():
            yield f"{concept.id} is under the unknown {min(unknown)}"
        elif concept.id in tree.ancestors(concept.id):
            yield f"{concept.id} is under itself"
        elif not concept.parents and concept.id != ROOT and not is_descriptor(concept.id):
            yield f"{concept.id} has no parent"


def misplaced_lent_names(vocabulary: Vocabulary) -> Iterator[str]:
    """A lent name is one concept's alone, and no concept's exact name."""
    exact = {bag(name) for concept in vocabulary for name in concept.names}
    counts = Counter(key for concept in vocabulary for key in set(map(bag, concept.narrower)))
    return (key for key, count in counts.items() if count > 1 or key in exact)


def disputed_names(vocabulary: Vocabulary) -> Iterator[str]:
    """Names that equally trusted sources give to different concepts."""
    return (f"{key}: {' '.join(ids)}" for key, ids in holders(vocabulary).items() if len(ids) > 1)


def stray_names(vocabulary: Vocabulary) -> Iterator[str]:
    """Names with no word of their concept's other names, and all their words in another's label.

    A relative's label does not count. Many of these are sound; a wrong mapping adds more.
    """
    tree, labelled = Tree(vocabulary), defaultdict(set)
    for concept in vocabulary:
        for word in gist(concept.name).split():
            labelled[word].add(concept.id)
    for concept in vocabulary:
        keys = gists(concept.names)
        uses = Counter(stem for key in keys for stem in stems([key]))
        for key in sorted(keys - {gist(concept.name)}):
            if (own := stems([key])) and all(uses[stem] == 1 for stem in own):
                others = set.intersection(*(labelled[word] for word in key.split()))
                others -= tree.ancestors(concept.id)
                if others := {id_ for id_ in others if concept.id not in tree.ancestors(id_)}:
                    yield f"{key}: {concept.name}, or {tree.concepts[min(others)].name}?"


# How many flags each check may raise. Sound sources have some homonyms and unlikely synonyms.
LIMITS: dict[Callable[[Vocabulary], Iterator[str]], int] = {
    ids_held_twice: 0,
    broken_parents: 0,
    misplaced_lent_names: 0,
    disputed_names: 135,
    stray_names: 185,
}


def check(vocabularies: Mapping[str, Vocabulary], report: Path) -> None:
    """Write every flag to `report`, and stop if a check raises more than its limit."""
    lines, failures = [], []
    for name, vocabulary in vocabularies.items():
        for test, limit in LIMITS.items():
            flags, kind = list(test(vocabulary)), test.__name__.replace("_", " ")
            lines += [f"{name}\t{kind}\t{flag}\n" for flag in flags]
            if len(flags) > limit:
                failures.append(f"{name} has {len(flags)} {kind}, and may have {limit}")
    report.write_text("".join(lines), encoding="utf-8")
    if failures:
        raise SystemExit(f"{'; '.join(failures)}. See {report}.")
