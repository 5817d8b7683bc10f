"""The tagger in torch: the twin of `network`, with dropout."""

import torch
from torch import Tensor
from torch.nn import Linear, functional

from nosolink.arrays import Ints
from nosolink.finder.names import MARKS
from nosolink.finder.network import DILATIONS, spread
from nosolink.finder.tags import TAGS
from nosolink.finder.words import NUMBERS

_WIDTH = 96
_TRAIT_WIDTH = 24
_DROPOUT = 0.15


class Tagger(torch.nn.Module):
    def __init__(self, traits: int) -> None:
        super().__init__()
        self.traits = torch.nn.Parameter(0.05 * torch.randn(traits + 1, _TRAIT_WIDTH))
        self.hidden = Linear(NUMBERS + _TRAIT_WIDTH, 2 * _WIDTH)
        self.word = Linear(2 * _WIDTH, _WIDTH)
        self.topic, self.marks = Linear(_WIDTH + NUMBERS, _WIDTH), Linear(MARKS, _WIDTH)
        self.layers = torch.nn.ModuleList(Linear(3 * _WIDTH, _WIDTH) for _ in DILATIONS)
        self.tags = Linear(_WIDTH, TAGS)
        self._noise = functional.dropout(torch.ones(2**22), _DROPOUT)

    def embed(self, numbers: Tensor, traits: Tensor) -> Tensor:
        inputs = torch.cat([numbers, functional.embedding_bag(traits, self.traits, mode="sum")], 1)
        words: Tensor = self.word(self.hidden(self._drop(inputs)).relu())
        return words

    def forward(self, words: Tensor, marks: Tensor, sentences: Ints, genres: Tensor) -> Tensor:
        *places, size = spread(sentences)
        owners, rows = map(torch.as_tensor, places)
        every, firsts = torch.arange(len(words)), torch.as_tensor(sentences[:-1])
        means = functional.embedding_bag(every, words, firsts)
        topics = self.topic(torch.cat([means, self._drop(genres)], 1)).tanh()
        words = self._drop(words + topics.index_select(0, owners)) + self.marks(marks)
        state = torch.zeros(size, _WIDTH).index_copy(0, rows, words)
        kept = torch.zeros(size, 1).index_fill(0, rows, 1)
        for layer, reach in zip(self.layers, DILATIONS, strict=True):
            window = torch.cat([state.roll(reach, 0), state, state.roll(-reach, 0)], 1)
            state = state.addcmul(self._drop(layer(window).relu()), kept)
        return functional.log_softmax(self.tags(self._drop(state)).index_select(0, rows), 1)

    def _drop(self, values: Tensor) -> Tensor:
        """Dropout by a stretch of ready noise, since drawing it costs as much as the layer."""
        if not self.training:
            return values
        first = int(torch.randint(len(self._noise) - values.numel(), ()))
        return values * self._noise[first : first + values.numel()].view_as(values)
