"""An index that lacks some concepts, to see whether their mentions are refused."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import replace

from nosolink.errors import NosolinkError
from nosolink.indexer import Index, build_index


def without_concepts(index: Index, ids: Set[str]) -> Index:
    """Take out every concept that holds one of the ids. The others' mentions stay, as names."""
    texts = defaultdict(list)
    for name in index.names:
        if not name.joint:
            texts[name.concept].append(name.text)
    kept = [
        replace(concept, names=(*concept.names, *texts[position]))
        for position, concept in enumerate(index.vocabulary)
        if ids.isdisjoint(concept.ids)
    ]
    if not kept:
        raise NosolinkError("the corpus uses every concept of the index, so none would be left")
    return build_index(kept, encoder=index.encoder)
