"""Results as SSSOM TSV: a set of mappings from literal text to concepts."""

import json
import uuid
from hashlib import blake2b
from urllib.parse import quote

from nosolink.formats.writers.base import Batch, Writer
from nosolink.formats.writers.delimited import joiner
from nosolink.search import Link, Part

_COLUMNS = (
    "subject_id subject_label predicate_id object_id object_label mapping_justification "
    "subject_type confidence match_string similarity_score"
)
_OBO = "http://purl.obolibrary.org/obo/"
_EXPANSIONS = {
    "EFO": "http://www.ebi.ac.uk/efo/EFO_",
    "ICD10CM": "http://purl.bioontology.org/ontology/ICD10CM/",
    "MESH": "http://id.nlm.nih.gov/mesh/",
    "OMIM": "https://omim.org/MIM:",
    "Orphanet": "http://www.orpha.net/ORDO/Orphanet_",
    "UMLS": "https://uts.nlm.nih.gov/uts/umls/concept/",
} | {prefix: f"{_OBO}{prefix}_" for prefix in ("DOID", "HP", "MONDO", "NCIT")}
_join = joiner("\t")


class SssomWriter(Writer):
    """Each distinct mapping is written once. What a mention does not assert has none."""

    def start(self) -> None:
        self._written: set[int] = set()
        index, to = self.linker.index, self.linker.to
        held = {_curie(id_, to).partition(":")[0] for id_ in index.ids}
        prefixes = sorted({"mention", *held, *filter(None, [to])})
        lines = [
            "curie_map:",
            *(f"  {json.dumps(prefix)}: {json.dumps(_expansion(prefix))}" for prefix in prefixes),
            "license: https://w3id.org/sssom/license/unspecified",
            f"mapping_set_id: https://w3id.org/sssom/mappings/{uuid.uuid4()}",
            "mapping_tool: nosolink",
        ]
        if releases := [f"{name} {release}" for name, release in index.concepts.releases.items()]:
            lines.append(f"object_source_version: {json.dumps('; '.join(releases))}")
        self.emit([*(f"# {line}\n" for line in lines), _join(_COLUMNS.split()), "\n"])

    def render(self, link: Link, fault: str) -> list[tuple[int, str]]:
        """A line for each concept, with a hash of what it maps."""
        text, lines = " ".join(link.text.split()), []
        # Readers want an id even for a literal.
        subject = blake2b(text.encode(errors="backslashreplace"), digest_size=8).hexdigest()
        for part in link.parts:
            concept, predicate = part.candidate, f"skos:{_match(link, part)}Match"
            how = "LexicalMatching" if concept.score >= 1 else "SemanticSimilarityThresholdMatching"
            mapping = [f"mention:{subject}", text, predicate, _curie(concept.id, self.linker.to)]
            reasons = [f"semapv:{how}", "rdfs literal", link.confidence, concept.matched]
            line = _join([*mapping, concept.name, *reasons, min(max(concept.score, 0.0), 1.0)])
            lines.append((hash(tuple(mapping)), f"{line}\n"))
        return lines

    def write(self, batch: Batch) -> None:
        lines = {key: line for result in batch.results for key, line in result}
        self.emit(line for key, line in lines.items() if key not in self._written)
        self._written.update(lines)


def _match(link: Link, part: Part) -> str:
    if part.assertion == "uncertain":
        return "related"
    if part.relation == "broader":
        return "broad"
    if link.parts[1:]:
        return "narrow"
    whole = not (part.qualifiers or link.excluded)
    return "exact" if whole and part.candidate.score >= 1 else "close"


def _curie(id_: str, to: str | None) -> str:
    """Ontologies spell one prefix in several ways, such as MeSH and MESH, and `to` finds all."""
    prefix, colon, code = id_.partition(":")
    if not colon:
        return f"local:{quote(id_)}"
    return f"{to}:{code}" if to and prefix.casefold() == to.casefold() else id_


def _expansion(prefix: str) -> str:
    return _EXPANSIONS.get(prefix, f"https://example.org/{quote(prefix)}/")
