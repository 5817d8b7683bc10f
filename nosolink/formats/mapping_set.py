"""What links say as SSSOM: their rows, and the metadata above those."""

import hashlib
import json
import re
import uuid
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from nosolink.data.curies import CurieMap
from nosolink.data.sssom import MANUAL, NO_TERM, Slots, declared
from nosolink.data.tables.cells import escaped
from nosolink.data.text import normalize
from nosolink.search import Candidate, Link, Linker, Part

COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "object_id", "object_label"),
    *("mapping_justification", "subject_type", "confidence", "match_string", "similarity_score"),
)
_SIGNS = re.compile(r"[+?<>]|-(?![\s,]*\w)")  # which normalizing drops, though they say something
_SLOT = re.compile(r"(\w+):")


class MappingSet:
    """`earlier` is the metadata of a set that this one follows. What is still true of it stays."""

    def __init__(self, linker: Linker, earlier: Sequence[str] = ()) -> None:
        self._linker, self._slots = linker, _slots(earlier)
        prefixes = declared(self._slots.pop("curie_map", [])).items()
        # Release 0.1.0 made up such addresses.
        self.curies = CurieMap({p: u for p, u in prefixes if u != f"https://example.org/{p}/"})
        checksum = hashlib.sha256(b"\n".join(linker.index.concepts.lines)).hexdigest()
        self._source = self.curies.curie(f"sha256:{checksum}")
        # Whether the earlier set was made from these very concepts.
        self.same_vocabulary = checksum in "".join(self._slots.get("object_source", ()))

    def subject(self, text: str, id_: str = "") -> Slots:
        """Text with no id of the user's is a literal. Some readers want an id for that too."""
        if id_:
            return {"subject_id": self.curies.curie(id_, "term"), "subject_label": escaped(text)}
        digest = hashlib.blake2b(text.encode(errors="backslashreplace"), digest_size=8)
        literal = self.subject(text, f"mention:{digest.hexdigest()}")
        return literal | {"subject_type": "rdfs literal"}

    def rows(self, link: Link) -> list[Slots]:
        """Without their subject. What a mention does not assert has none."""
        if link.corrected:
            reviewed = {"mapping_justification": MANUAL, "confidence": "1.0"}
            none = {"predicate_id": "skos:exactMatch", "object_id": NO_TERM}
            answers = [self._answer(link, part) for part in link.parts]
            return [row | reviewed for row in ([none] if link.reason == "corrected" else answers)]
        return [self._answer(link, part) | _evidence(link, part.candidate) for part in link.parts]

    def object(self, concept: Candidate) -> Slots:
        return {"object_id": self.curies.curie(concept.id), "object_label": concept.name}

    def metadata(self) -> Iterator[str]:
        """The lines above the table. They declare the prefixes of the rows made so far."""
        releases = self._linker.index.concepts.releases
        release = "; ".join(f"{name} {release}" for name, release in releases.items())
        lacking = {
            "license": "https://w3id.org/sssom/license/unspecified",
            "mapping_set_id": uuid.uuid4().urn,
        }
        ours = {
            "mapping_tool": "nosolink",
            "mapping_tool_version": version("nosolink"),
            "object_source": self._source,
            "object_source_version": release or self._source,
        }
        prefixes = sorted(self.curies.expansions.items())
        slots = {
            "curie_map": ["curie_map:", *(f"  {_quoted(p)}: {_quoted(u)}" for p, u in prefixes)]
        }
        slots |= _written(lacking) | self._slots | _written(ours)
        return (f"# {line}\n" for lines in slots.values() for line in lines)

    def _answer(self, link: Link, part: Part) -> Slots:
        return {"predicate_id": f"skos:{self._match(link, part)}Match"} | self.object(
            part.candidate
        )

    def _match(self, link: Link, part: Part) -> str:
        suspected = part.assertion == "uncertain"
        if suspected and not link.corrected:  # a reviewed row must read back as an answer
            return "related"
        if part.relation == "broader":
            return "broad"
        if link.parts[1:]:
            return "narrow"
        if link.corrected and (correction := self._linker.correction(link.text)):
            return "close" if suspected else correction.match
        return "exact" if self._is_synonym(link.text, part.candidate) else "close"

    def _is_synonym(self, text: str, found: Candidate) -> bool:
        """Whether the text itself is one of the concept's own names.

        A corpus's mention is none, nor a lay term, nor a short form that only its context explains.
        """
        if found.score < 1 or not _says_the_same(text, found.matched):
            return False
        concepts = self._linker.index.concepts
        if found.id in concepts.positions:
            return found.matched in concepts[concepts.positions[found.id]].names
        # It was mapped, from its first cross-reference. Of several ids, each says something else.
        concept, prefix = concepts[concepts.positions[found.xrefs[0]]], found.id.partition(":")[0]
        if _says_the_same(text, dict(concept.xref_names).get(found.id, "")):
            return True
        alike = {id_ for id_ in concept.alt_ids + concept.xrefs if id_.startswith(f"{prefix}:")}
        return found.matched in concept.names and alike == {found.id}


def _says_the_same(text: str, name: str) -> bool:
    return normalize(text) == normalize(name) and _SIGNS.findall(text) == _SIGNS.findall(name)


def _evidence(link: Link, found: Candidate) -> Slots:
    how = "LexicalMatching" if found.score >= 1 else "SemanticSimilarityThresholdMatching"
    return {
        "mapping_justification": f"semapv:{how}",
        "confidence": str(link.confidence),
        "match_string": found.matched,
        "similarity_score": str(min(max(found.score, 0.0), 1.0)),
    }


def _slots(metadata: Sequence[str]) -> dict[str, list[str]]:
    """The lines of each slot at the top of the YAML, without the margin that all of them have."""
    lines = [line.rstrip().removeprefix("#") for line in metadata if line.startswith("#")]
    margin = min((len(line) - len(line.lstrip(" ")) for line in lines if line), default=0)
    slots: dict[str, list[str]] = {}
    own: list[str] = []
    for line in lines:
        if found := _SLOT.match(line, margin):
            own = slots[found[1]] = []
        own.append(line[margin:])
    return slots


def _written(values: dict[str, str]) -> dict[str, list[str]]:
    return {slot: [f"{slot}: {_quoted(value)}"] for slot, value in values.items()}


def _quoted(text: str) -> str:
    return json.dumps(text)
