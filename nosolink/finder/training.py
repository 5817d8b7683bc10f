"""Training a finder from annotated articles."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from nosolink.arrays import Bools
from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Document
from nosolink.data.provenance import fingerprint
from nosolink.encoder.ngram import NgramEncoder
from nosolink.errors import NosolinkError, needs_extra
from nosolink.finder.finder import Finder
from nosolink.finder.lessons import UNSURE, Lesson, allowed_tags, lessons
from nosolink.finder.names import Matches, NameMatcher, keyed, mark
from nosolink.finder.tags import OUTSIDE
from nosolink.finder.tokens import Tokens
from nosolink.finder.variation import Varier
from nosolink.finder.words import WordTable, genres
from nosolink.resources import ENCODER, LEXICON

with needs_extra("train"):
    import torch

    from nosolink.encoder.fitting import fit
    from nosolink.finder.tagger import Tagger

EPOCHS = 12
_SENTENCES = 48  # in a step
_FEWEST_STEPS = 20  # in an epoch
_WORD_DROPOUT = 0.3
_ALONE = 0.2  # the share of sentences that are read without their paragraph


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
    one that the finder will be used with, by default the built-in one.
    """
    if not any(d.text[a.start : a.end].strip() for d in documents for a in d.mentions):
        raise NosolinkError("the articles hold no disease annotation to learn from")
    corpora = [Supplement(documents, 1), *supplements]
    texts = [document.text for corpus in corpora for document in corpus.documents]
    tokens = Tokens.of(texts)
    table = start.words if start else _word_table(tokens)
    torch.manual_seed(seed)
    tagger = Tagger(len(table.traits))
    if start:
        tagger.load_state_dict({name: torch.tensor(w) for name, w in start.weights.items()})
    task = _Tagging(tagger, table, corpora, tokens, vocabulary or Vocabulary.builtin())
    fit(tagger, task, epochs=epochs, rate=rate or (0.001 if start else 0.004), seed=seed)
    # Rounded as they are stored, so that saving changes no answer.
    weights = {name: w.half().float().numpy() for name, w in tagger.state_dict().items()}
    articles = frozenset(map(fingerprint, texts))
    return Finder(table, weights, articles | start.articles if start else articles)


def _word_table(tokens: Tokens) -> WordTable:
    return WordTable.of(NgramEncoder.read(ENCODER), load_file(LEXICON)["weights"], tokens)


class _Tagging:
    """`tokens` are those of all the corpora's articles, in order."""

    def __init__(
        self,
        tagger: Tagger,
        table: WordTable,
        corpora: Sequence[Supplement],
        tokens: Tokens,
        vocabulary: Vocabulary,
    ) -> None:
        self._tagger, self._table = tagger, table
        documents = [document for corpus in corpora for document in corpus.documents]
        self._lessons = lessons(documents, tokens)
        self._genres = genres(table.numbers(tokens.keys), tokens)
        owners = tokens.owners(tokens.sentences[:-1])
        settings = np.array([(c.share, c.strictness) for c in corpora for _ in c.documents], "f4")
        self._shares, self._strictness = settings[owners].T
        self.steps = max(_FEWEST_STEPS, round(self._shares.sum() / _SENTENCES))
        names = [name for concept in vocabulary for name in concept.names]
        self._matcher = NameMatcher.with_glossary(map(keyed, names))
        annotations = (a for document in documents for a in document.annotations)
        others = {a.text for a in annotations if not a.is_disease and a.type != UNSURE}
        own = self._lessons[: owners.searchsorted(len(corpora[0].documents))]
        self._varier = Varier(own, names, sorted(others))

    def losses(self, rng: np.random.Generator) -> Iterator[torch.Tensor]:
        drawn = rng.permutation(np.flatnonzero(rng.random(len(self._shares)) < self._shares))
        taught = self._varier.vary([self._lessons[i] for i in drawn], Random(rng.bytes(8)))
        order = rng.permutation(len(taught))
        taught = [taught[i] for i in order]
        tokens = Tokens.of(["".join(piece.text for piece in lesson) for lesson in taught])
        numbers, traits = self._table.numbers(tokens.keys), self._table.trait_rows(tokens.words)
        marks = torch.from_numpy(self._marks(taught, tokens, rng)).float()

        # The varier's own lists come from no article, so they have no paragraph or corpus.
        places = order[tokens.owners(tokens.sentences[:-1])]
        sources, written = drawn.take(places, mode="clip"), places < len(drawn)
        within = written & (rng.random(len(places)) > _ALONE)
        around = np.where(within[:, None], self._genres[sources], genres(numbers, tokens))
        strictness = np.where(written, self._strictness[sources], 1)
        allowed = allowed_tags(taught, tokens)
        costs = np.where(allowed[:, OUTSIDE], strictness.repeat(np.diff(tokens.sentences)), 1)

        cuts = np.unique(np.linspace(0, len(places), self.steps + 1).astype(int))
        for first, last in pairwise(cuts):
            bounds = tokens.sentences[first : last + 1]
            some = slice(bounds[0], bounds[-1])
            distinct, ids = np.unique(tokens.ids[some], return_inverse=True)
            seen = traits[distinct]
            seen[rng.random(len(seen)) < _WORD_DROPOUT, 0] = len(self._table.traits)
            words = self._tagger.embed(torch.from_numpy(numbers[distinct]), torch.from_numpy(seen))
            words = words.index_select(0, torch.from_numpy(ids))
            genre = torch.from_numpy(around[first:last])
            scores = self._tagger(words, marks[some], bounds - bounds[0], genre)
            right = scores.masked_fill(torch.from_numpy(~allowed[some]), -30).logsumexp(1)
            yield -(right * torch.from_numpy(costs[some])).mean()

    def _marks(self, taught: list[Lesson], tokens: Tokens, rng: np.random.Generator) -> Bools:
        """Some names are hidden, and in some sentences all, as a small vocabulary would."""
        known = self._matcher.match(tokens)
        hiding = rng.choice([0, 0.3, 1], len(tokens.sentences), p=[0.5, 0.38, 0.12])
        chances = hiding[tokens.sentences.searchsorted(known.firsts, "right")]
        known = known.only(rng.random(len(chances)) >= chances)
        invented = (piece.text for lesson in taught for piece in lesson if piece.invented)
        added = NameMatcher(map(keyed, invented)).match(tokens)
        firsts, lasts, short = np.unique(np.hstack([np.array(known), np.array(added)]), axis=1)
        return mark(tokens, Matches(firsts, lasts, short.astype(bool)))
