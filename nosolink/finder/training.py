"""Training a finder from annotated articles."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Ints
from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Document
from nosolink.data.provenance import fingerprint
from nosolink.data.text import is_short_form, normalize
from nosolink.encoder import load_encoder
from nosolink.encoder.ngram import NgramEncoder
from nosolink.errors import NosolinkError, needs_extra
from nosolink.finder.finder import Finder
from nosolink.finder.lessons import UNSURE, Lesson, Varier, allowed_tags, lessons
from nosolink.finder.names import MARKS, Matches, NameMatcher, everyday_names, mark
from nosolink.finder.network import DILATIONS, spread
from nosolink.finder.tags import TAGS
from nosolink.finder.tokens import Tokens
from nosolink.finder.words import NUMBERS, WordTable, genres
from nosolink.search.lexicon import Lexicon

with needs_extra("train"):
    import torch
    from torch.nn import Linear, functional

    from nosolink.encoder.fitting import fit

EPOCHS = 12
WIDTH = 96
_TRAIT_WIDTH = 24
_SENTENCES = 48  # in a step
_FEWEST_STEPS = 20  # in an epoch
_DROPOUT = 0.15
_WORD_DROPOUT = 0.3
_ALONE = 0.2
_EMPTY_SHARE = 0.8  # of the sentences with no disease, which teach less


class Supplement(NamedTuple):
    """Further articles, of which an epoch reads a `share`.

    `strictness` is what a false span in them costs, where a missed one costs 1.
    """

    documents: Sequence[Document]
    share: float
    strictness: float = 1


@torch.random.fork_rng(devices=[])  # the caller's random numbers go on as they were
def train_finder(
    documents: Sequence[Document],
    *,
    start: Finder | None = None,
    vocabulary: Vocabulary | None = None,
    supplements: Sequence[Supplement] = (),
    epochs: int = EPOCHS,
    rate: float | None = None,
    seed: int = 0,
) -> Finder:
    """Learn to find the disease annotations of `documents`, which need no ids.

    With a few hundred articles or fewer, go on from `start=Finder.shipped()`. `vocabulary` is the
    one that the finder will be used with. Each epoch also reads a part of the `extra` articles.
    """
    if not any(document.mentions for document in documents):
        raise NosolinkError("the articles hold no disease annotation to learn from")
    corpora = [Supplement(documents, 1, 1), *supplements]
    every = [document for corpus in corpora for document in corpus.documents]
    torch.manual_seed(seed)
    table = start.words if start else _word_table(every)
    tagger = Tagger(len(table.traits))
    if start:
        tagger.load_state_dict({name: torch.tensor(w) for name, w in start.weights.items()})
    task = _Tagging(tagger, table, corpora, vocabulary or Vocabulary.builtin())
    fit(tagger, task, epochs=epochs, rate=rate or (0.001 if start else 0.004), seed=seed)
    # Rounded as they are stored, so that saving changes no answer.
    weights = {name: w.half().float().numpy() for name, w in tagger.state_dict().items()}
    articles = frozenset(fingerprint(document.text) for document in every)
    return Finder(table, weights, articles | start.articles if start else articles)


def _word_table(documents: Sequence[Document]) -> WordTable:
    encoder = load_encoder()
    assert isinstance(encoder, NgramEncoder)
    tokens = Tokens.of([document.text for document in documents])
    return WordTable.of(encoder, Lexicon.shipped().weights, tokens)


class Tagger(torch.nn.Module):
    """The twin of `network`, with dropout."""

    def __init__(self, traits: int) -> None:
        super().__init__()
        self.traits = torch.nn.Parameter(0.05 * torch.randn(traits + 1, _TRAIT_WIDTH))
        self.hidden, self.word = Linear(NUMBERS + _TRAIT_WIDTH, 2 * WIDTH), Linear(2 * WIDTH, WIDTH)
        self.topic, self.marks = Linear(WIDTH + NUMBERS, WIDTH), Linear(MARKS, WIDTH)
        self.layers = torch.nn.ModuleList(Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.tags = Linear(WIDTH, TAGS)
        self._noise = functional.dropout(torch.ones(2**21), _DROPOUT)

    def embed(self, numbers: torch.Tensor, traits: torch.Tensor) -> torch.Tensor:
        inputs = torch.cat([numbers, functional.embedding_bag(traits, self.traits, mode="sum")], 1)
        words: torch.Tensor = self.word(self.hidden(self._drop(inputs)).relu())
        return words

    def forward(self, words: torch.Tensor, marks: torch.Tensor, sentences: Ints, genres: torch.Tensor) -> torch.Tensor:
        *places, size = spread(sentences)
        owners, rows = map(torch.as_tensor, places)
        every, firsts = torch.arange(len(words)), torch.as_tensor(sentences[:-1])
        topics = self.topic(torch.cat([functional.embedding_bag(every, words, firsts), self._drop(genres)], 1)).tanh()
        words = self._drop(words + topics.index_select(0, owners)) + self.marks(marks)
        state = torch.zeros(size, WIDTH).index_copy(0, rows, words)
        kept = torch.zeros(size, 1).index_fill(0, rows, 1)
        for layer, reach in zip(self.layers, DILATIONS, strict=True):
            window = torch.cat([state.roll(reach, 0), state, state.roll(-reach, 0)], 1)
            state = state.addcmul(self._drop(layer(window).relu()), kept)
        return functional.log_softmax(self.tags(self._drop(state)).index_select(0, rows), 1)

    def _drop(self, values: torch.Tensor) -> torch.Tensor:
        """Dropout by a stretch of ready noise, since drawing it costs as much as the layer."""
        if not self.training:
            return values
        first = int(torch.randint(len(self._noise) - values.numel(), ()))
        return values * self._noise[first : first + values.numel()].view_as(values)


class _Tagging:
    def __init__(
        self,
        tagger: Tagger,
        table: WordTable,
        corpora: Sequence[Supplement],
        vocabulary: Vocabulary,
    ) -> None:
        self._tagger, self._table = tagger, table
        every = [document for corpus in corpora for document in corpus.documents]
        tokens = Tokens.of([document.text for document in every])
        self._lessons = lessons(every, tokens)
        self._genres = genres(table.numbers(tokens.keys), tokens)
        settings = np.array([c[1:] for c in corpora for _ in c.documents], np.float32)
        self._shares, self._strictness = settings[tokens.owners(tokens.sentences[:-1])].T
        main = self._lessons[: np.sum(tokens.owners(tokens.sentences[:-1]) < len(corpora[0].documents))]
        self._shares *= [1 if len(lesson) > 1 else _EMPTY_SHARE for lesson in self._lessons]
        self.steps = max(_FEWEST_STEPS, round(self._shares.sum() / _SENTENCES))
        names = [name for concept in vocabulary for name in concept.names]
        self._matcher = NameMatcher([*((normalize(name), is_acronym(name)) for name in names), *((normalize(n), s) for n, s in everyday_names().items())])
        names += list(everyday_names()) * 5
        annotations = (a for d in every for a in d.annotations)
        others = {a.text for a in annotations if not a.is_disease and a.type != UNSURE}
        self._varier = Varier(main, names, sorted(others))

    def losses(self, rng: np.random.Generator) -> Iterator[torch.Tensor]:
        [drawn] = (rng.random(len(self._shares)) < self._shares).nonzero()
        taught = self._varier.vary([self._lessons[i] for i in drawn], Random(rng.bytes(8)))
        order = rng.permutation(len(taught))
        taught = [taught[i] for i in order]
        tokens = Tokens.of(["".join(piece.text for piece in lesson) for lesson in taught])
        forbidden = torch.from_numpy(~allowed_tags(taught, tokens))
        marks = torch.from_numpy(mark(tokens, self._matches(taught, tokens, rng))).float()
        numbers, traits = self._table.numbers(tokens.keys), self._table.trait_rows(tokens.words)
        source = order[tokens.owners(tokens.sentences[:-1])]
        within = (source < len(drawn)) & (rng.random(len(source)) > _ALONE)
        listed = source >= len(drawn)
        source = drawn.take(source, mode="clip")
        around = torch.from_numpy(np.where(within[:, None], self._genres[source], genres(numbers, tokens)))
        strictness = np.where(listed, 1, self._strictness[source]).repeat(np.diff(tokens.sentences))
        weights = torch.from_numpy(np.where(forbidden[:, 0].numpy(), 1, strictness).astype("f4"))
        cuts = np.unique(np.linspace(0, len(tokens.sentences) - 1, self.steps + 1).astype(int))
        for first, last in pairwise(cuts):
            bounds = tokens.sentences[first : last + 1]
            some = slice(bounds[0], bounds[-1])
            distinct, ids = np.unique(tokens.ids[some], return_inverse=True)
            seen = traits[distinct]
            seen[rng.random(len(seen)) < _WORD_DROPOUT, 0] = len(self._table.traits)
            words = self._tagger.embed(torch.from_numpy(numbers[distinct]), torch.from_numpy(seen))
            words = words.index_select(0, torch.from_numpy(ids))
            scores = self._tagger(words, marks[some], bounds - bounds[0], around[first:last])
            yield -(scores.masked_fill(forbidden[some], -30).logsumexp(1) * weights[some]).mean()

    def _matches(self, taught: list[Lesson], tokens: Tokens, rng: np.random.Generator) -> Matches:
        """Some names are hidden, and in some sentences all, as a small vocabulary would."""
        known = self._matcher.match(tokens)
        hiding = rng.choice([0, 0.3, 1], len(tokens.sentences), p=[0.5, 0.38, 0.12])
        chances = hiding[tokens.sentences.searchsorted(known.firsts, "right")]
        known = known.only(rng.random(len(chances)) >= chances)
        invented = (piece.text for lesson in taught for piece in lesson if piece.invented)
        added = NameMatcher((normalize(name), is_acronym(name)) for name in invented).match(tokens)
        both = np.unique(np.hstack([np.array(known), np.array(added)]), axis=1)
        return Matches(both[0], both[1], both[2].astype(bool))


def is_acronym(name: str) -> bool:
    """As an index tells them: longer capitals are a word in upper case."""
    return is_short_form(name) and sum(map(str.isalpha, name)) <= 5
