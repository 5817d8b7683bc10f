"""Keeping an article's relations true when its diseases get other ids."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Self

from nosolink.data.concepts import prefixed
from nosolink.data.documents import Annotation, Document, split_ids


class Renaming:
    """A relation names a concept by the id that its mentions had. This gives the one they have."""

    def __init__(self, document: Document, ids: Sequence[Sequence[str]]) -> None:
        """`ids` are the new ones of each of the document's mentions."""
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for mention, new in zip(document.mentions, ids, strict=True):
            for place, old in enumerate(mention.ids):
                if len(new) == len(mention.ids):  # the parts of a composite are in the text's order
                    votes[old][new[place]] += 1
                else:  # which part has which id is known only if it is the same
                    votes[old].update(n for n in new if n == old or len(mention.ids) == 1)
        self._new = {
            old: old if old in new else max(new, key=new.__getitem__, default=None)
            for old, new in votes.items()
        }
        others = (a.id_cell for a in document.annotations if not a.is_disease)
        self._others = {id_ for cell in others for id_ in split_ids(cell)}

    @classmethod
    def by_place(cls, document: Document, found: Sequence[Annotation]) -> Self:
        """Where the mentions were found anew: an old one has the ids of those that overlap it."""
        starts, ends = [new.start for new in found], [new.end for new in found]
        overlaps = (
            found[bisect_right(ends, old.start) : bisect_left(starts, old.end)]
            for old in document.mentions
        )
        return cls(document, [[id_ for new in some for id_ in new.ids] for some in overlaps])

    def __call__(self, end: str) -> str | None:
        """What a relation now has for `end`, an id or "type|id". None if its disease has no id."""
        type_, bar, id_ = end.strip().rpartition("|")
        if id_ in self._others or prefixed(id_) not in self._new:
            return end
        new = self._new[prefixed(id_)]
        return new and type_ + bar + new
