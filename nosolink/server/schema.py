"""What requests may hold, and what answers look like in the OpenAPI document."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, model_validator

from nosolink.search.limits import CONTEXT_LIMIT, MENTION_LIMIT
from nosolink.search.linker import THRESHOLD
from nosolink.search.results import Assertion, Reason, Relation

BODY_LIMIT = 8 * 2**20  # bytes
BATCH_LIMIT = 10_000  # mentions or texts
TOP_K_LIMIT = 100
CANDIDATE_LIMIT = 100_000  # mentions times top_k, which bounds an answer's size
CHARACTER_LIMIT = 2_000_000  # the characters of all texts times top_k, likewise

Text = Annotated[str, Field(max_length=MENTION_LIMIT)]
Prose = Annotated[str, Field(max_length=CONTEXT_LIMIT)]
Threshold = Annotated[
    float | None,
    Field(ge=0, le=1, description="Abstain below this probability.", examples=[THRESHOLD]),
]
Single = Annotated[bool, Field(description="Never answer with several concepts.")]
TopK = Annotated[int, Field(ge=1, le=TOP_K_LIMIT, strict=False)]
To = Annotated[
    str | None,
    Field(description="One of the id spaces that /health lists.", examples=[None]),
]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _few_fields(cls, value: object) -> object:
        """Each unknown field makes an error of its own, and a body full of them takes seconds."""
        if isinstance(value, dict) and len(value) > 100:
            raise ValueError("too many fields")
        return value


class Mention(_Request):
    text: Text
    context: Prose | None = Field(
        None, description="The text around the mention, which may define its short forms."
    )


# The tags are what an error's location calls the two forms. They are no fields.
FORMS = ("as a string", "as an object")
TextOrMention = Annotated[
    Annotated[Text, Tag(FORMS[0])] | Annotated[Mention, Tag(FORMS[1])],
    Discriminator(lambda value: FORMS[isinstance(value, dict)]),
]


class LinkRequest(_Request):
    mentions: list[TextOrMention] = Field(
        max_length=BATCH_LIMIT, fail_fast=True, examples=[["Wilson's disease", "pnuemonia"]]
    )
    to: To = None
    top_k: TopK = 1
    threshold: Threshold = None
    single: Single = False


class AnnotateRequest(_Request):
    """Either `text` or `texts`."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "Asthma, but no fever."}]})

    text: Prose | None = None
    texts: Annotated[list[Prose], Field(max_length=BATCH_LIMIT, fail_fast=True)] | None = None
    to: To = None
    top_k: TopK = 1
    threshold: Threshold = None
    single: Single = False

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("either text or texts")
        return self


class SearchRequest(_Request):
    mentions: list[Text] = Field(max_length=BATCH_LIMIT, fail_fast=True, examples=[["eczema"]])
    to: To = None
    top_k: TopK = 10


class Candidate(BaseModel):
    id: str
    name: str
    matched: str = Field(description="The concept's name that came nearest.")
    score: float = Field(description="That name's cosine similarity.")
    xrefs: list[str] = Field(description="Alternate ids and cross-references.")


class Part(Candidate):
    text: str = Field(description="The words that gave this concept, short forms written out.")
    assertion: Assertion
    qualifiers: list[str] = Field(description="The words that were set aside, such as a stage.")
    relation: Relation = Field(description="Broader if the id says less than the mention does.")


class Group(BaseModel):
    id: str
    name: str


class Link(BaseModel):
    text: str
    ids: list[str] = Field(description="Empty when the linker abstains.")
    confidence: float = Field(description="The probability that the best answer is right.")
    reason: Reason | None = Field(description="Why there are no ids.")
    candidates: list[Candidate]
    parts: list[Part] = Field(description="One for each id.")
    excluded: list[Part] = Field(description="What the mention denies, or says of a relative.")
    roll_up: list[Group] = Field(
        [], description="The groups that the answer falls under, if the server has --roll-up."
    )
    corrected: bool = Field(False, description="Given, as true, if a correction is the answer.")


class Annotation(Link):
    start: int = Field(description="Where the mention starts, in Unicode code points.")
    end: int = Field(description="Where it ends: the first code point after it.")
    assertion: Assertion = Field(description="What the text says of the disease.")
    ids: list[str] = Field(description="What the mention names, whatever its assertion.")


class Parent(BaseModel):
    id: str
    name: str | None = Field(description="Null if the index does not hold the parent.")


class Concept(BaseModel):
    id: str
    name: str
    names: list[str]
    alt_ids: list[str]
    xrefs: list[str]
    parents: list[Parent]


class Health(BaseModel):
    status: str = "ok"
    vocabulary: str
    concepts: int
    names: int
    releases: dict[str, str] = Field(description="The release of each source of the vocabulary.")
    to: str | None = Field(description="The id space of answers; null for the vocabulary's own.")
    id_spaces: list[str] = Field(description="What a request may give as `to`.")
    roll_up: list[str]
    mention_limit: int = MENTION_LIMIT
    text_limit: int = CONTEXT_LIMIT


class Refusal(BaseModel):
    detail: str = Field(examples=["top_k: Input should be less than or equal to 100"])
