"""scispaCy's candidate generator: TF-IDF of character trigrams in an HNSW graph."""

import json
from pathlib import Path
from typing import Any

from scispacy.candidate_generation import CandidateGenerator, LinkerPaths, create_tfidf_ann_index
from scispacy.linking_utils import KnowledgeBase

from benchmarks.peers.tools import Tool, read_names

NEIGHBOURS = 30  # its linker's default


def build(sources: Path, folder: Path) -> None:
    entities = [
        {"concept_id": id_, "canonical_name": names[0], "aliases": names + mentions}
        for id_, names, mentions in read_names(sources)
    ]
    (folder / "kb.json").write_text(json.dumps(entities))
    create_tfidf_ann_index(str(folder), KnowledgeBase(folder / "kb.json"))


def load(folder: Path) -> Tool:
    aliases, vectorizer, graph = LinkerPaths.from_directory(folder).load()
    generate = CandidateGenerator(graph, vectorizer, aliases, KnowledgeBase(folder / "kb.json"))

    def best(candidates: list[Any]) -> list[str]:
        ranked = sorted(candidates, key=lambda candidate: -max(candidate.similarities))
        return [candidate.concept_id for candidate in ranked[:1]]

    return Tool(
        lambda text: generate([text], NEIGHBOURS),
        lambda texts: generate(texts, NEIGHBOURS),
        lambda texts: list(map(best, generate(texts, NEIGHBOURS))),
    )
