"""Counting what was found in an input's documents."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from nosolink.search import Annotation

_ASSERTED = ("present", "uncertain")


@dataclass
class MentionTally:
    documents: int = 0
    empty: int = 0
    refused: int = 0
    unlinked: int = 0
    assertions: Counter[str] = field(default_factory=Counter)
    groups: Counter[str] = field(default_factory=Counter)

    def count(self, found: list[Annotation], *, refused: bool) -> None:
        """Add a document. A disease that is denied, or a relative's, counts in no group."""
        self.documents += 1
        self.refused += refused
        self.empty += not (found or refused)
        for mention in found:
            self.assertions[mention.assertion] += 1
            self.unlinked += not mention.ids
            if mention.link.roll_up and mention.assertion in _ASSERTED:
                self.groups.update(f"{group.name} ({group.id})" for group in mention.link.roll_up)

    def summary(self) -> Iterator[str]:
        """Lines with the mentions in each group, the documents, and last the mentions."""
        yield from (f"{n:,} under {label}" for label, n in self.groups.most_common())
        yield _line(
            self.documents, "document", {"with no mention": self.empty, "refused": self.refused}
        )
        said = {name: self.assertions[name] for name in (*_ASSERTED, "negated", "family")}
        mentions = _line(self.assertions.total(), "mention", said)
        yield f"{mentions}; {self.unlinked:,} with no id" if self.unlinked else mentions


def _line(total: int, noun: str, parts: dict[str, int]) -> str:
    details = ", ".join(f"{n:,} {label}" for label, n in parts.items() if n)
    return f"{total:,} {noun}{'s' * (total != 1)}" + (f": {details}" if details else "")
