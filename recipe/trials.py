"""Mentions with known answers, put to indexes whose encoder never trained on them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.documents import Document
from nosolink.data.text import is_short_form, normalize
from nosolink.encoder import Encoder
from nosolink.encoder.synonyms import MODIFIERS
from nosolink.indexer import Index, build_index
from nosolink.indexer.scale import IDENTITY
from nosolink.search.lexicon import Lexicon


class Case(NamedTuple):
    """A mention, its right ids (none for a non-disease), and how much it counts."""

    text: str
    ids: tuple[str, ...]
    weight: float
    article: Document | None = None


@dataclass(frozen=True)
class Trial:
    """`natural` cases are a corpus's mentions as they come; `made` ones widen them."""

    index: Index
    natural: list[Case]
    made: list[Case]


@dataclass(frozen=True)
class Fold:
    """An encoder and lexicon, and of each corpus the articles that they learned and did not."""

    encoder: Encoder
    lexicon: Lexicon
    trained: Sequence[Sequence[Document]]
    held: Sequence[Sequence[Document]]


def trials(
    fold: Fold, vocabulary: Vocabulary, lean: Vocabulary, others: dict[str, list[str]], seed: int
) -> Iterator[Trial]:
    """The indexes that users build: rich or lean in names, with or without a corpus."""
    rng = np.random.default_rng(seed)
    held = [document for documents in fold.held for document in documents]

    def index(concepts: Iterable[Concept], documents: Sequence[Document] = ()) -> Index:
        return _index(concepts, documents, fold.encoder)

    def trial(
        concepts: Vocabulary, indexed: Sequence[Document], asked: Sequence[Document]
    ) -> Trial:
        natural = list(_mentions(asked))
        size = len(natural) // 6
        made = [
            *_bare(natural),
            *_chemicals(asked),
            *_non_diseases(others, size, rng),
            *_modified(concepts, natural, size // 4, rng),
            *_slips(concepts, size // 3, rng),
            *_initialisms(concepts, natural),
            *_coordinations(concepts, natural, size // 4, rng),
            *_wholes(concepts, size // 10, rng),
        ]
        return Trial(index(concepts, indexed), natural, made)

    yield trial(vocabulary, (), held)
    yield trial(lean, (), held)
    for trained, asked in zip(fold.trained, fold.held, strict=True):
        yield trial(lean, trained, asked)
        yield trial(vocabulary, trained, asked)
    ids = sorted({id_ for case in _mentions(held) for id_ in case.ids})
    removed = {c.id for id_ in rng.permutation(ids)[: len(ids) // 4] if (c := vocabulary.get(id_))}
    orphans = [c._replace(weight=0.1) for c in _mentions(held) if removed.issuperset(c.ids)]
    yield Trial(index(c for c in vocabulary if c.id not in removed), [], orphans)


def synonym_trial(encoder: Encoder, vocabulary: Vocabulary, lean: Vocabulary) -> Trial:
    """Synonyms that the lean vocabulary lacks, for an encoder that never trained on synonyms.

    Corpora are about common diseases. These keep the rare ones from being passed over.
    """
    cases = [
        Case(name, (concept.id,), 0.5)
        for concept in lean
        for name in (vocabulary.get(concept.id) or concept).names
        if name not in concept.names and name.count(" ") < 5 and not is_short_form(name)
    ]
    return Trial(_index(lean, (), encoder), [], cases[:: 1 + len(cases) // 5000])


def _index(concepts: Iterable[Concept], documents: Sequence[Document], encoder: Encoder) -> Index:
    """These encoders are the shipped one's kin, and so define the scale of scores."""
    return build_index(concepts, documents, encoder, scale=IDENTITY)


def _mentions(documents: Sequence[Document]) -> Iterator[Case]:
    """Repeats count for less and less, so that a corpus's favourite phrase sets no rule."""
    overall = Counter(normalize(m.text) for document in documents for m in document.mentions)
    for document in documents:
        for (text, ids), n in Counter((m.text, m.ids) for m in document.mentions if m.ids).items():
            yield Case(text, ids, n / overall[normalize(text)] ** 0.4, document)


def _bare(natural: list[Case]) -> Iterator[Case]:
    """Mentions without their article, as a spreadsheet has them: short forms stay undefined."""
    for text, ids in dict.fromkeys((case.text, case.ids) for case in natural):
        yield Case(text, ids, 0.5)
        if is_short_form(text):
            yield Case(text.lower(), ids, 0.15)


def _chemicals(documents: Iterable[Document]) -> Iterator[Case]:
    found = {a.text: d for d in documents for a in d.annotations if a.type == "Chemical"}
    for i, (text, document) in enumerate(found.items()):
        yield Case(text, (), 0.3, document if i % 2 else None)


def _non_diseases(
    others: dict[str, list[str]], size: int, rng: np.random.Generator
) -> Iterator[Case]:
    for names in others.values():
        yield from (Case(names[i], (), 0.2) for i in rng.integers(len(names), size=size // 2))
    # Those that a disease is named after are the hardest to refuse: "kidney", "horse".
    plain = [n for kind in ("anatomy", "species", "general") for n in others[kind] if n.isalpha()]
    yield from (Case(plain[i], (), 0.3) for i in rng.integers(len(plain), size=2 * size))
    for length in rng.integers(1, 12, size=size // 4):
        yield Case("".join(rng.choice([*"abcdefghijklmnopqrstuvwxyz  /"], length)), (), 0.2)


def _slips(vocabulary: Vocabulary, size: int, rng: np.random.Generator) -> Iterator[Case]:
    """Names with a typing error."""
    headings = [concept for concept in vocabulary if concept.id.startswith("MESH:D")]
    for i in rng.integers(len(headings), size=size):
        names = [name for name in headings[i].names if len(name) > 7 and "," not in name]
        if names:
            name = names[rng.integers(len(names))]
            at, letter = rng.integers(len(name) - 1), rng.choice([*"aeioulnrst"])
            first, second = name[at], name[at + 1]
            slip = rng.choice([second + first, second, letter + second, first + letter + second])
            yield Case(name[:at] + slip + name[at + 2 :], (headings[i].id,), 0.3)


def _modified(
    vocabulary: Vocabulary, natural: list[Case], size: int, rng: np.random.Generator
) -> Iterator[Case]:
    """Names as a clinical record qualifies them."""
    frames = [f"{word} {{}}" for word in MODIFIERS.split()]
    frames += ["stage IV {}", "grade 2 {}", "{}, stage III", "history of {}", "{}, unspecified"] * 3
    named = _plain_names(vocabulary, natural)
    for i in rng.integers(len(named), size=size):
        yield Case(rng.choice(frames).format(named[i][0]), (named[i][1],), 0.3)


def _plain_names(vocabulary: Vocabulary, natural: list[Case]) -> list[tuple[str, str]]:
    """The mentions that are a name of their concept, with its id."""
    mentions = dict.fromkeys((normalize(case.text), case.ids[0]) for case in natural)
    return [
        (key, id_)
        for key, id_ in mentions
        if len(key) > 5
        and (concept := vocabulary.get(id_))
        and key in map(normalize, concept.names)
    ]


def _initialisms(vocabulary: Vocabulary, natural: list[Case]) -> Iterator[Case]:
    """The initials of the names that articles use, as a writer might coin them."""
    for key, id_ in _plain_names(vocabulary, natural):
        if " " in key:
            yield Case("".join(word[0] for word in key.split()).upper(), (id_,), 0.5)


def _coordinations(
    vocabulary: Vocabulary, natural: list[Case], size: int, rng: np.random.Generator
) -> Iterator[Case]:
    """Lists made of real mentions, sharing their first word, their last, or none."""
    singles = sorted({
        (case.text.lower(), case.ids[0]) for case in natural
        if len(case.ids) == 1 and case.text.replace(" ", "").isalpha() and case.text.count(" ") < 3
        and not is_short_form(case.text) and vocabulary.get(case.ids[0])
    })  # fmt: skip
    families = defaultdict(list)
    for text, id_ in singles:
        first, *rest = text.split()
        families["{}"].append((text, id_))
        if rest:
            families[f"{first} {{}}"].append((" ".join(rest), id_))
            families[f"{{}} {rest[-1]}"].append((" ".join([first, *rest[:-1]]), id_))
    families["{}"] += sorted({(c.text, c.ids[0]) for c in natural if is_short_form(c.text)})
    frames = [f for f, members in families.items() for _ in members[1:] if f != "{}"]
    frames += ["{}"] * (len(frames) // 2)
    for frame in rng.choice(frames, size):
        members = families[frame]
        chosen = [members[i] for i in rng.permutation(len(members))[: rng.choice([2, 2, 2, 3])]]
        texts, ids = zip(*chosen, strict=True)
        joiner = rng.choice([" and ", " and ", " or ", " and/or ", "/", ", "])
        yield Case(frame.format(", ".join(texts[:-1]) + joiner + texts[-1]), ids, 0.5)


def _wholes(vocabulary: Vocabulary, size: int, rng: np.random.Generator) -> Iterator[Case]:
    """Names that only look like lists, changed a little so that they must be searched for."""
    names = [
        (name, concept.id)
        for concept in vocabulary
        for name in concept.names
        if concept.id.startswith("MESH:D") and (" and " in name or ", " in name) and len(name) < 45
    ]
    lists = [pair for pair in names if " and " in pair[0] and "," not in pair[0]]
    for pool in (names, lists):
        for i in rng.integers(len(pool), size=size):
            name, id_ = pool[i]
            modifier = rng.choice(["severe", "advanced", "recurrent", "suspected", "mild"])
            changes = [f"{modifier} {name}", f"{name}, {modifier}", name.replace(" and ", "/")]
            yield Case(str(rng.choice(changes)), (id_,), 0.3)
