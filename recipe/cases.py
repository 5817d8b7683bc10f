"""Mentions with known answers: a corpus's own, and kinds that users bring and corpora lack."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Document
from nosolink.data.text import FUNCTION_WORDS, is_short_form, normalize
from nosolink.encoder.synonyms import MODIFIERS
from nosolink.search.lexicon import Lexicon
from recipe.usage import Usage

_REMARKS = ("{}, {}", "{} ({})", "{} - {}", "{}: {}")
_ADJECTIVE = re.compile(r"[a-z]+(al|ar|ary|ine|ous)")
_DISEASE_OF = re.compile(r"([a-z]+(?: [a-z]+)?) (?:disease|disorder|complication)")
_UNDERSTOOD = ("carcinoma", "sarcoma", "melanoma", "lymphoma", "leukemia", "syndrome")
_RARE = ("MESH:C", "OMIM:")


class Case(NamedTuple):
    """A mention, its right ids (none for a non-disease), and how much it counts.

    If the index lacks its concept, any of the `broader` ones is right.
    """

    text: str
    ids: tuple[str, ...]
    weight: float
    article: Document | None = None
    broader: tuple[str, ...] = ()


def mentions(documents: Sequence[Document]) -> Iterator[Case]:
    """Repeats count for less and less, so that a corpus's favourite phrase sets no rule."""
    overall = Counter(normalize(m.text) for document in documents for m in document.mentions)
    for document in documents:
        for (text, ids), n in Counter((m.text, m.ids) for m in document.mentions if m.ids).items():
            yield Case(text, ids, n / overall[normalize(text)] ** 0.4, document)


def bare(natural: list[Case]) -> Iterator[Case]:
    """Mentions without their article, as a spreadsheet has them: short forms stay undefined."""
    for text, ids in dict.fromkeys((case.text, case.ids) for case in natural):
        yield Case(text, ids, 0.5)
        if is_short_form(text):
            yield Case(text.lower(), ids, 0.15)


def chemicals(documents: Iterable[Document]) -> Iterator[Case]:
    found = {a.text: d for d in documents for a in d.annotations if a.type == "Chemical"}
    for i, (text, document) in enumerate(found.items()):
        yield Case(text, (), 0.3, document if i % 2 else None)


def non_diseases(
    others: dict[str, list[str]], size: int, rng: np.random.Generator
) -> Iterator[Case]:
    for names in others.values():
        yield from (Case(names[i], (), 0.2) for i in rng.integers(len(names), size=size // 2))
    # Those that a disease is named after are the hardest to refuse: "kidney", "horse".
    kinds = ("anatomy", "species", "general", "words")
    plain = [name for kind in kinds for name in others[kind] if name.isalpha()]
    yield from (Case(plain[i], (), 0.3) for i in rng.integers(len(plain), size=2 * size))
    # A trial's conditions are often its topics.
    topics = others["general"]
    yield from (Case(topics[i], (), 0.3) for i in rng.integers(len(topics), size=size))
    for length in rng.integers(1, 12, size=size // 4):
        yield Case("".join(rng.choice([*"abcdefghijklmnopqrstuvwxyz  /"], length)), (), 0.2)


def sites(vocabulary: Vocabulary, usage: Usage) -> Iterator[Case]:
    """What a disease is of is no disease, though "renal disease" and "mood disorder" are names."""
    keys, plain = ids_by_key(vocabulary), set(map(normalize, usage.words))
    for found in filter(None, map(_DISEASE_OF.fullmatch, keys)):
        is_plain = _ADJECTIVE.fullmatch(found[1]) or plain.issuperset(found[1].split())
        if is_plain and not any(words in keys for words in (found[1], *found[1].split())):
            yield Case(found[1], (), 0.2)


def clipped(vocabulary: Vocabulary, size: int, rng: np.random.Generator) -> Iterator[Case]:
    """Names without the noun that a column's heading supplies: "mantle cell", "Ehlers-Danlos"."""
    ids, found = ids_by_key(vocabulary), defaultdict(set)
    for key, id_ in ids.items():
        rest, _, noun = key.rpartition(" ")
        if noun in _UNDERSTOOD and 0 < rest.count(" ") < 3 and rest not in ids:
            found[rest].add(id_)
    clear = sorted((rest, *owners) for rest, owners in found.items() if len(owners) == 1)
    for i in rng.permutation(len(clear))[:size]:
        yield Case(clear[i][0], (clear[i][1],), 0.3)


def inverted(name: str) -> str:
    """As an index or a pathology report has it: "carcinoma, clear cell"."""
    *rest, last = name.split()
    return f"{last}, {' '.join(rest)}" if rest and FUNCTION_WORDS.isdisjoint(rest) else name


def slips(vocabulary: Vocabulary, size: int, rng: np.random.Generator) -> Iterator[Case]:
    """Names with a typing error."""
    headings = [concept for concept in vocabulary if not concept.id.startswith(_RARE)]
    for i in rng.integers(len(headings), size=size):
        names = [name for name in headings[i].names if len(name) > 7 and "," not in name]
        if names:
            name = names[rng.integers(len(names))]
            at, letter = rng.integers(len(name) - 1), rng.choice([*"aeioulnrst"])
            first, second = name[at], name[at + 1]
            slip = rng.choice([second + first, second, letter + second, first + letter + second])
            yield Case(name[:at] + slip + name[at + 2 :], (headings[i].id,), 0.3)


def _plain_names(vocabulary: Vocabulary, natural: list[Case]) -> list[tuple[str, str]]:
    """The mentions that are a name of their concept, with its id."""
    used = dict.fromkeys((normalize(case.text), case.ids[0]) for case in natural)
    return [
        (key, id_)
        for key, id_ in used
        if len(key) > 5
        and (concept := vocabulary.get(id_))
        and key in map(normalize, concept.names)
    ]


def initialisms(vocabulary: Vocabulary, natural: list[Case]) -> Iterator[Case]:
    """The initials of the names that articles use, as a writer might coin them."""
    for key, id_ in _plain_names(vocabulary, natural):
        if " " in key:
            yield Case("".join(word[0] for word in key.split()).upper(), (id_,), 0.5)


def coordinations(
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


def wholes(vocabulary: Vocabulary, size: int, rng: np.random.Generator) -> Iterator[Case]:
    """Names that only look like lists, changed a little so that they must be searched for."""
    names = [
        (name, concept.id)
        for concept in vocabulary
        for name in concept.names
        if not concept.id.startswith(_RARE) and (" and " in name or ", " in name) and len(name) < 45
    ]
    lists = [pair for pair in names if " and " in pair[0] and "," not in pair[0]]
    for pool in filter(None, (names, lists)):
        for i in rng.integers(len(pool), size=size):
            name, id_ = pool[i]
            modifier = rng.choice(["chronic", "early", "progressive", "sporadic", "persistent"])
            changes = [f"{modifier} {name}", f"{name}, {modifier}", name.replace(" and ", "/")]
            yield Case(str(rng.choice(changes)), (id_,), 0.3)


def decorated(
    vocabulary: Vocabulary, usage: Usage, size: int, rng: np.random.Generator
) -> Iterator[Case]:
    """Names that people use, within the words that trials' conditions put around names.

    Some are followed by a remark of any words at all, as a cell in a spreadsheet may be.
    """
    ids = ids_by_key(vocabulary)
    keys = [key for key in usage.names if key in ids and len(key) > 3]
    frames = usage.frames | {
        frame.format(word): 20 for word in MODIFIERS.split() for frame in ("{} {{}}", "{{}}, {}")
    }
    remarks = (" ".join(rng.choice(usage.words, rng.integers(1, 4))) for _ in range(size // 4))
    frames |= {str(rng.choice(_REMARKS)).format("{}", words): 1 for words in remarks}
    chosen = (
        rng.choice(len(weights), size, p=np.divide(weights, sum(weights)))
        for weights in (
            [usage.names[key] ** 0.5 for key in keys],
            [n**0.7 for n in frames.values()],
        )
    )
    listed = list(frames)
    for key, frame in zip(*chosen, strict=True):
        yield Case(listed[frame].format(keys[key]), (ids[keys[key]],), 0.4)


def short_forms(
    vocabulary: Vocabulary, usage: Usage, lexicon: Lexicon, size: int, rng: np.random.Generator
) -> Iterator[Case]:
    """Short forms without their definitions: as texts use them, and as the vocabulary lists them.

    A column of diagnoses holds fewer of other things' short forms than abstracts do.
    """
    ids = ids_by_key(vocabulary)
    listed = [(name, c.id) for c in vocabulary for name in c.names if is_short_form(name)]
    taken = {normalize(name) for name, _ in listed}
    keys = [normalize(long) for _, long in usage.definitions]
    for (short, _), key, odds in zip(usage.definitions, keys, lexicon.judge(keys)[0], strict=True):
        if key in ids:
            yield Case(short, (ids[key],), 0.2)
        elif odds < -2 and (normalize(short) in taken or rng.random() < 0.1):
            yield Case(short, (), 0.2)
    for i in rng.permutation(len(listed))[:size]:
        yield Case(listed[i][0], (listed[i][1],), 0.1)


def ids_by_key(vocabulary: Vocabulary) -> dict[str, str]:
    return {
        normalize(name): concept.id
        for concept in vocabulary
        for name in concept.names
        if not is_short_form(name)
    }
