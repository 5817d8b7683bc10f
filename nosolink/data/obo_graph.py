"""Ontologies as OBO Graph JSON."""

import json
from collections import defaultdict
from typing import Any

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.ontology import Term, curie, published
from nosolink.data.source import Source
from nosolink.errors import NosolinkError

Json = dict[str, Any]


def read_obo_graph(source: Source) -> Vocabulary:
    """The classes that have a label and are not deprecated, and the release.

    Only exact synonyms become names: a broad, narrow or related one means something else.
    """
    try:
        return _read(source, json.loads(source.read())["graphs"])
    except json.JSONDecodeError as error:
        raise NosolinkError(f"{source}, line {error.lineno}: not JSON ({error.msg})") from error
    except KeyError as error:
        raise NosolinkError(f"{source}: not OBO Graph JSON, for it lacks {error}") from error
    except (AttributeError, TypeError, RecursionError) as error:
        raise NosolinkError(f"{source}: not OBO Graph JSON ({error})") from error


def _read(source: Source, graphs: list[Json]) -> Vocabulary:
    parents = defaultdict(list)
    for edge in (edge for graph in graphs for edge in graph.get("edges", ())):
        if edge["pred"] == "is_a":
            parents[curie(edge["sub"])].append(curie(edge["obj"]))
    live, successors = [], {}
    for node in (node for graph in graphs for node in graph.get("nodes", ())):
        id_, meta = curie(node["id"]), node.get("meta") or {}
        if meta.get("deprecated"):
            successors[id_] = [*map(curie, _values(meta, "basicPropertyValues", "IAO_0100001"))]
        elif node.get("type", "CLASS") == "CLASS" and node.get("lbl"):
            names = (node["lbl"], *_values(meta, "synonyms", "hasExactSynonym"))
            alt_ids = map(curie, _values(meta, "basicPropertyValues", "hasAlternativeId"))
            xrefs = map(curie, _values(meta, "xrefs"))
            concept = Concept(id_, names, tuple(alt_ids), tuple(parents[id_]), tuple(xrefs))
            live.append(Term(concept, _remarks(meta)))
    first = graphs[0] if graphs else {}  # any others are its imports
    meta = first.get("meta") or {}
    version = meta.get("version") or "".join(
        _values(meta, "basicPropertyValues", "versionInfo")[:1]
    )
    return published(source, first.get("id", ""), version, live, successors)


def _remarks(meta: Json) -> list[tuple[str, str]]:
    """Each cross-reference with its qualifiers, and each mapping with its SKOS relation."""
    qualified = [
        (xref["val"], qualifier)
        for xref in meta.get("xrefs", ())
        for qualifier in _values(xref.get("meta") or {}, "basicPropertyValues")
    ]
    values = meta.get("basicPropertyValues", ())
    return qualified + [
        (e["val"], e["pred"]) for e in values if e.get("pred", "").endswith("Match")
    ]


def _values(meta: Json, key: str, predicate: str = "") -> list[str]:
    entries = meta.get(key, ())
    return [e["val"] for e in entries if "val" in e and e.get("pred", "").endswith(predicate)]
