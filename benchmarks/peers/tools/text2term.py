"""text2term's TF-IDF mapper, over an ontology in its cache. Every call fits TF-IDF again."""

from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import text2term

from benchmarks.peers.tools import Tool, read_names

# Identifiers, never fetched: it looks up a prefix for each answer, and complains if it finds none.
MESH, OMIM = "http://id.nlm.nih.gov/mesh/", "https://omim.org/entry/"
OPENING = """<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:owl="http://www.w3.org/2002/07/owl#"
  xmlns:obo="http://www.geneontology.org/formats/oboInOwl#">
<owl:Ontology rdf:about="urn:medic"/>
<owl:AnnotationProperty rdf:about="http://www.geneontology.org/formats/oboInOwl#hasExactSynonym"/>
"""


def build(sources: Path, folder: Path) -> None:
    lines = [OPENING]
    for id_, (name, *synonyms), mentions in read_names(sources):
        prefix, _, number = id_.rpartition(":")
        lines.append(f'<owl:Class rdf:about="{OMIM if prefix == "OMIM" else MESH}{number}">')
        lines.append(f"<rdfs:label>{escape(name)}</rdfs:label>")
        for text in synonyms + mentions:
            lines.append(f"<obo:hasExactSynonym>{escape(text)}</obo:hasExactSynonym>")
        lines.append("</owl:Class>")
    (folder / "medic.owl").write_text("\n".join([*lines, "</rdf:RDF>"]), encoding="utf-8")
    text2term.cache_ontology(str(folder / "medic.owl"), "medic", cache_folder=str(folder))


def load(folder: Path) -> Tool:
    def many(texts: list[str]) -> Any:
        options = {"use_cache": True, "cache_folder": str(folder), "max_mappings": 1}
        return text2term.map_terms(texts, "medic", **options)

    def ids(texts: list[str]) -> list[list[str]]:
        frame = many(list(dict.fromkeys(texts)))
        best = dict(zip(frame["Source Term"], frame["Mapped Term IRI"], strict=True))
        return [[best[text].rpartition("/")[2]] if text in best else [] for text in texts]

    return Tool(lambda text: many([text]), many, ids)
