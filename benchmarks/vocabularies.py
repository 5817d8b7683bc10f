"""The figures of docs/resources.md: `python -m benchmarks.vocabularies DATA_FOLDER`."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from benchmarks import corpora
from benchmarks.figures import publish, table
from nosolink.data.concepts import Vocabulary
from nosolink.data.vocabularies import read_vocabulary
from recipe.sources import Sources


def foreign_xrefs(vocabulary: Vocabulary, mappings: Iterable[tuple[str, str, str]]) -> str:
    """Cross-references that Mondo's mappings give to another term than the concept's own.

    A concept's term is itself, else the one that its id maps to, else the first that it cites.
    """
    owners = {xref: id_ for id_, xref, _ in mappings}
    foreign = total = 0
    for concept in vocabulary:
        terms = [owners.get(id_, id_) for id_ in (concept.id, *concept.xrefs)]
        terms = [id_ for id_ in terms if id_.startswith("MONDO:")]
        foreign += sum(id_ != terms[0] for id_ in terms)
        total += len(concept.xrefs)
    return f"{foreign:,} ({foreign / total:.2%})"


def split_concepts(vocabulary: Vocabulary, medic: Vocabulary) -> int:
    """OMIM concepts that MEDIC holds as an alternate id of another."""
    twins = ((c.id, medic.get(c.id)) for c in vocabulary if c.id.startswith("OMIM:"))
    return sum(twin is not None and twin.id != id_ for id_, twin in twins)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--work", type=Path, default=Path("build"), help="the recipe's folder")
    arguments = parser.parse_args()
    sources = Sources(arguments.work, arguments.data)
    live = [mapping for mapping in sources.mappings if mapping[0] in sources.mondo.positions]
    both = default, _ = Vocabulary.builtin(), Vocabulary.builtin("mondo")
    fields = {
        "Exact names": "names",
        "Lent names": "narrower",
        "Cross-references": "xrefs",
        "Replaced ids": "replaces",
    }
    rows = [["Concepts", *(f"{len(vocabulary):,}" for vocabulary in both)]]
    for label, field in fields.items():
        rows.append([label, *(f"{sum(len(getattr(c, field)) for c in v):,}" for v in both)])
    foreign = (foreign_xrefs(vocabulary, live) for vocabulary in both)
    rows.append(["Cross-references that Mondo gives to another term", *foreign])
    for year, path in (2012, corpora.medic), (2017, corpora.medic_2017):
        split = split_concepts(default, read_vocabulary(path(arguments.data)))
        rows.append([f"OMIM concepts that are alternate ids in MEDIC {year}", f"{split:,}", "-"])
    publish("docs/resources.md", "vocabularies", table(["", "Default", "Mondo"], rows))


if __name__ == "__main__":
    main()
