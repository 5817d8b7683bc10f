"""What linking returns."""

from dataclasses import dataclass
from typing import Any, Literal

type Assertion = Literal["present", "uncertain", "negated", "family"]
type Relation = Literal["exact", "broader"]
type Reason = Literal[
    "blank",
    "placeholder",
    "negated",
    "family history",
    "not a disease",
    "ambiguous",
    "unknown id",
    "no good match",
    "no mapping",
    "corrected",
]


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
    """One concept that a mention names, and the words that gave it, with short forms written out.

    `qualifiers` are the words that were set aside to reach the concept, such as "stage iv".
    `relation` is "broader" when the id says less than the mention does.
    """

    text: str
    candidate: Candidate
    assertion: Assertion = "present"
    qualifiers: tuple[str, ...] = ()
    relation: Relation = "exact"

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            **self.candidate.to_dict(),
            "assertion": self.assertion,
            "qualifiers": list(self.qualifiers),
            "relation": self.relation,
        }


@dataclass(frozen=True, slots=True)
class Group:
    """A broad concept that an answer was rolled up to."""

    id: str
    name: str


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

    `confidence` is the probability that the best answer is right. `parts` holds what the mention
    asserts, and `excluded` what it denies or says of a relative. If `parts` is empty, `reason`
    says why, and `candidates` still shows what came nearest. `roll_up` and `explanation` are
    there if they were asked for. `corrected` is whether a curator's correction gave the answer.
    """

    text: str
    confidence: float = 0.0
    parts: tuple[Part, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    reason: Reason | None = None
    excluded: tuple[Part, ...] = ()
    roll_up: tuple[Group, ...] | None = None
    explanation: Explanation | None = None
    corrected: bool = False

    @property
    def ids(self) -> list[str]:
        return [part.candidate.id for part in self.parts]

    def to_dict(self) -> dict[str, Any]:
        """The row that `--format jsonl` prints."""
        row = {
            "text": self.text,
            "ids": self.ids,
            "confidence": self.confidence,
            "reason": self.reason,
            "candidates": [candidate.to_dict() for candidate in self.candidates],
            "parts": [part.to_dict() for part in self.parts],
            "excluded": [part.to_dict() for part in self.excluded],
        }
        if self.corrected:
            row["corrected"] = True
        if self.roll_up is not None:
            row["roll_up"] = [{"id": group.id, "name": group.name} for group in self.roll_up]
        if self.explanation:
            row["explanation"] = self.explanation.to_dict()
        return row


@dataclass(frozen=True, slots=True)
class Annotation:
    """A disease in running text: `text` is what stands from `start` up to `end`.

    `link` says what the words name, and `assertion` what the text says of it. So a disease that is
    denied has its ids too.
    """

    start: int
    end: int
    link: Link
    assertion: Assertion = "present"

    @property
    def text(self) -> str:
        return self.link.text

    @property
    def ids(self) -> list[str]:
        return [part.candidate.id for part in self.link.parts or self.link.excluded]

    @property
    def confidence(self) -> float:
        return self.link.confidence

    def to_dict(self) -> dict[str, Any]:
        """The span and its assertion, and then the fields of its link."""
        span = {"start": self.start, "end": self.end, "assertion": self.assertion}
        return span | self.link.to_dict() | {"ids": self.ids}
