"""What a request asks of the linker, and how much work that is."""

from typing import Any, Literal, NamedTuple

from nosolink import Linker

Mention = tuple[str, str | None]  # text and context; a text to annotate has no context

# Each of these costs about as much as linking one short mention.
_CANDIDATES = 16
_CHARACTERS = 300
_ANNOTATED_CHARACTERS = 40


class Job(NamedTuple):
    """What is asked about each mention. Requests for the same job can share a turn."""

    verb: Literal["link", "search", "annotate"]
    top_k: int
    threshold: float | None = None
    single: bool = False

    def rows(self, linker: Linker, mentions: list[Mention]) -> list[Any]:
        """The answer for each mention, as plain data."""
        texts, contexts = zip(*mentions, strict=True)
        options: dict[str, Any] = {
            "top_k": self.top_k,
            "threshold": self.threshold,
            "single": self.single,
        }
        match self.verb:
            case "link":
                links = linker.link_many(texts, contexts=contexts, **options)
                return [link.to_dict() for link in links]
            case "search":
                return [[c.to_dict() for c in found] for found in linker.search(texts, self.top_k)]
            case "annotate":
                annotated = linker.annotate_many(texts, **options)
                return [[a.to_dict() for a in found] for found in annotated]

    def work(self, text: str) -> float:
        """What one text costs, counted in short mentions."""
        ranking = 1 + self.top_k / _CANDIDATES
        if self.verb == "annotate":
            return ranking * (1 + len(text) / _ANNOTATED_CHARACTERS)
        return ranking + self.reading(text)

    @staticmethod
    def reading(context: str) -> float:
        return len(context) / _CHARACTERS
