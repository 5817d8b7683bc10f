"""What a request asks of the linker, and how much work that is."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from pydantic_core import to_json

from nosolink import Annotation, Candidate, Linker

Mention = tuple[str, str | None]  # text and context; a text to annotate has no context

_OVERHEAD = 10  # characters that cost as much as having a mention at all
_CONTEXT_SHARE = 0.25  # of what a mention's character costs
_CANDIDATES = 32  # that double the cost


class Job(NamedTuple):
    """What is asked about each mention. Requests for the same job can share a turn."""

    verb: Literal["link", "search", "annotate"]
    top_k: int
    threshold: float | None = None
    single: bool = False

    def rows(self, linker: Linker, mentions: list[Mention]) -> list[bytes]:
        """The answer for each mention, as JSON."""
        texts, contexts = zip(*mentions, strict=True)
        options: dict[str, Any] = {
            "top_k": self.top_k,
            "threshold": self.threshold,
            "single": self.single,
        }
        match self.verb:
            case "link":
                links = linker.link_many(texts, contexts=contexts, **options)
                return [to_json(link.to_dict()) for link in links]
            case "search":
                return list(map(_array, linker.search(texts, self.top_k)))
            case "annotate":
                return list(map(_array, linker.annotate_many(texts, **options)))

    def size(self, text: str, context: str | None) -> float:
        """The most that a mention can cost, counted in characters of a long list of diseases."""
        ranking = 1 + self.top_k / _CANDIDATES
        return ranking * (_OVERHEAD + len(text)) + _CONTEXT_SHARE * len(context or "")


def _array(items: Iterable[Annotation | Candidate]) -> bytes:
    """An item at a time, since no other thread runs during a call of `to_json`."""
    return b"[%b]" % b",".join(to_json(item.to_dict()) for item in items)
