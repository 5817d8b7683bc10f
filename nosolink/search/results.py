"""What linking returns."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Candidate:
    """A concept, the name of it that `matched`, and that name's cosine `score`.

    `xrefs` holds the concept's alternate ids and cross-references.
    """

    id: str
    name: str
    matched: str
    score: float
    xrefs: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.name,
            "matched": self.matched,
            "score": self.score,
            "xrefs": list(self.xrefs),
        }


@dataclass(frozen=True, slots=True)
class Part:
    """One concept of an answer, and the words that gave it, with short forms written out."""

    text: str
    candidate: Candidate


@dataclass(frozen=True, slots=True)
class Weighed:
    """A candidate, and the value of each feature that it was judged by."""

    candidate: Candidate
    evidence: dict[str, float]


@dataclass(frozen=True, slots=True)
class Explanation:
    """A line for each step that a mention went through, and its candidates from best to worst."""

    route: tuple[str, ...]
    candidates: tuple[Weighed, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        weighed = [w.candidate.to_dict() | {"evidence": w.evidence} for w in self.candidates]
        return {"route": list(self.route), "candidates": weighed}


@dataclass(frozen=True, slots=True)
class Link:
    """The decision for one mention: one concept, several, or none.

    `confidence` is the probability that the best answer is right. Below the threshold `ids` and
    `parts` are empty, and `candidates` still shows what came nearest. `explanation` is there if it
    was asked for.
    """

    text: str
    confidence: float = 0.0
    parts: tuple[Part, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    explanation: Explanation | None = None

    @property
    def ids(self) -> list[str]:
        return [part.candidate.id for part in self.parts]

    def to_dict(self) -> dict[str, Any]:
        """The row that `--format jsonl` prints."""
        return {
            "text": self.text,
            "ids": self.ids,
            "confidence": self.confidence,
            "candidates": [candidate.to_dict() for candidate in self.candidates],
            "parts": [{"text": part.text} | part.candidate.to_dict() for part in self.parts],
        } | ({"explanation": self.explanation.to_dict()} if self.explanation else {})
