"""Zero-shot linking: how well an encoder finds concepts that it was never trained on."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nosolink.data.abbreviations import Abbreviations
from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.documents import Document
from nosolink.data.text import is_short_form
from nosolink.encoder import Encoder
from nosolink.encoder.training import train_encoder
from nosolink.errors import NosolinkError
from nosolink.eval.evaluation import Evaluation, System, alone, evaluate, gold_ids
from nosolink.eval.subsets import Background
from nosolink.eval.systems import make_system
from nosolink.eval.withholding import Material, bag
from nosolink.indexer import build_index
from nosolink.search import Link, Linker, Part

log = logging.getLogger(__name__)

# Called like `train_encoder`: with vocabularies and documents, and `epochs=0` for no training.
Trainer = Callable[..., Encoder]

LABELS = {
    "withheld": "Withheld concepts",
    "seen": "Seen concepts",
    "untrained": "Withheld, untrained",
    "nearest": "Withheld, nearest name",
    "tfidf": "Withheld, TF-IDF",
}


@dataclass(frozen=True)
class ZeroShot:
    """An evaluation under each key of `LABELS`, and how many of the `concepts` were `withheld`."""

    evaluations: Mapping[str, Evaluation]
    concepts: int
    withheld: int

    def to_dict(self) -> dict[str, Any]:
        counts = {"concepts": self.concepts, "concepts_withheld": self.withheld}
        return counts | {key: self.evaluations[key].to_dict() for key in LABELS}


def withhold_test_concepts(
    material: Material,
    test: Sequence[Document],
    *,
    train: Trainer = train_encoder,
    control: Encoder | None = None,
) -> ZeroShot:
    """Train without the test corpus's concepts, and link its mentions to the whole vocabulary.

    "Seen" is the same test for a `control` encoder, by default one trained on all the material.
    """
    vocabulary, ids = material.vocabularies[0], gold_ids(test)
    if not (count := sum(not ids.isdisjoint(concept.ids) for concept in vocabulary)):
        raise NosolinkError("no gold id of the test corpus is in the vocabulary")
    _, evaluations = _withheld(material.without_concepts(ids), vocabulary, test, train)
    if control is None:
        log.info("Training with nothing withheld")
        control = train(material.vocabularies, material.documents)
    evaluations["seen"] = evaluate(Linker(build_index(vocabulary, encoder=control)), test)
    return ZeroShot(evaluations, len(vocabulary), count)


def withhold_share(
    material: Material, share: float, *, seed: int = 0, train: Trainer = train_encoder
) -> ZeroShot:
    """Train without a random share of the concepts, and link one synonym of each.

    "Seen" links one synonym each of as many concepts that were trained on. No query is trained on
    or indexed.
    """
    if not 0 < share < 1:
        raise NosolinkError(f"the share is a fraction between 0 and 1, not {share:g}")
    vocabulary, rng = material.vocabularies[0], random.Random(seed)
    chosen = rng.sample(vocabulary.concepts, round(share * len(vocabulary)))
    kept = material.without_concepts({concept.id for concept in chosen})
    owners = Counter(key for concept in vocabulary for key in set(map(bag, concept.names)))
    withheld = _queries(chosen, owners, rng)
    seen = _queries(kept.vocabularies[0].concepts, owners, rng)[: len(withheld)]
    if not seen:
        raise NosolinkError("too few concepts with synonyms fall on one side of this share")

    texts = [query.text for query in withheld + seen]
    indexed = Material([vocabulary]).without_names(texts).vocabularies[0]
    linker, evaluations = _withheld(kept.without_names(texts), indexed, withheld, train)
    evaluations["seen"] = evaluate(linker, seen)
    return ZeroShot(evaluations, len(vocabulary), len(chosen))


def _queries(
    concepts: Sequence[Concept], owners: Counter[str], rng: random.Random
) -> list[Document]:
    """In random order, one synonym of each concept that has a fair one.

    That is no short form, no name of another concept, and no mere respelling of the preferred name.
    """
    queries = []
    for concept in rng.sample(concepts, len(concepts)):
        fair = [
            name
            for name in concept.names
            if owners[bag(name)] == 1
            and bag(name) not in ("", bag(concept.name))
            and not is_short_form(name)
        ]
        if fair:
            queries.append(alone(rng.choice(fair), concept.id))
    return queries


def _withheld(
    kept: Material, indexed: Vocabulary, test: Sequence[Document], train: Trainer
) -> tuple[Linker, dict[str, Evaluation]]:
    """The linker trained on what was `kept`, and its evaluation beside the baselines'."""
    tfidf = make_system("tfidf", indexed, options={"abbreviations": "true"})
    log.info("Training without the withheld concepts")
    encoder = train(kept.vocabularies, kept.documents)
    untrained = train(kept.vocabularies, kept.documents, epochs=0)
    linker = Linker(build_index(indexed, encoder=encoder))
    systems: dict[str, System] = {
        "withheld": linker,
        "untrained": Linker(build_index(indexed, encoder=untrained)),
        "nearest": _EncoderAlone(linker),
        "tfidf": tfidf,
    }
    background = Background.of_index(linker.index)
    return linker, {
        key: evaluate(system, test, indexed, background=background)
        for key, system in systems.items()
    }


@dataclass(frozen=True)
class _EncoderAlone:
    """The encoder alone. The rest of a linker is shipped, and was fitted with nothing withheld."""

    linker: Linker

    def link_documents(
        self, documents: Sequence[Document], *, top_k: int, threshold: float | None
    ) -> list[list[Link]]:
        groups = [
            list(map(Abbreviations(d.text).expand, (m.text for m in d.mentions))) for d in documents
        ]
        texts = [text for group in groups for text in group]
        links = {
            text: Link(text, max(0, found[0].score), (Part(text, found[0]),), tuple(found))
            for text, found in zip(texts, self.linker.search(texts, top_k), strict=True)
            if found
        }
        return [[links.get(text, Link(text)) for text in group] for group in groups]
