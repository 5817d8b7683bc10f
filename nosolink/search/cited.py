"""The parts for the ids that a mention cites, and whether they agree with its words."""

from nosolink.indexer.concepts import ConceptTable
from nosolink.search.read import Item
from nosolink.search.results import Candidate, Part, Relation


def cited_parts(concepts: ConceptTable, item: Item) -> list[Part]:
    parts = []
    for text, id_, broader in item.cited:
        if id_ in concepts.positions:
            _, name, xrefs = concepts.details[concepts.positions[id_]]
            relation: Relation = "broader" if broader else "exact"
            found = Candidate(id_, name, text, 1.0, xrefs)
            parts.append(Part(text, found, item.assertion, relation=relation))
    return parts


def agreed(concepts: ConceptTable, named: list[Part], cited: list[Part]) -> list[Part] | None:
    """Of an id and a name on one line of descent, the more specific. None if an id is on none."""

    def is_within(part: Part, other: Part) -> bool:
        below, above = (concepts.positions[p.candidate.id] for p in (part, other))
        return above == below or above in concepts.hierarchy.ancestors(below)

    parts = list(named)
    for part in cited:
        if wider := [i for i, other in enumerate(parts) if is_within(part, other)]:
            parts[wider[0]] = part
        elif not any(is_within(other, part) for other in parts):
            return None
    return parts
