"""What the components share: a linker that is loaded late, batches, and saving."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import batched
from pathlib import Path
from typing import Any, Self

from spacy.tokens import Doc

from nosolink.indexer import save_index
from nosolink.integrations.spacy.extensions import register_kb_ents
from nosolink.search import Linker


class Component(ABC):
    def __init__(
        self, name: str, index: str | None, finder: str | None = None, **settings: Any
    ) -> None:
        """`settings` are for `Linker.load`."""
        self.name, self._index, self._finder, self._settings = name, index, finder, settings
        register_kb_ents()

    @cached_property
    def linker(self) -> Linker:
        """Loaded on first use, since a saved pipeline brings its own index and finder."""
        return Linker.load(self._index, finder=self._finder, **self._settings)

    @abstractmethod
    def _process(self, docs: Sequence[Doc]) -> None: ...

    def __call__(self, doc: Doc) -> Doc:
        self._process([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in batched(docs, batch_size, strict=False):
            self._process(batch)
            yield from batch

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        """Save copies of the index and the finder, unless they are the built-in ones."""
        if self._index is not None:
            save_index(self.linker.index, path, replace=True)
        if self._finder is not None:
            finder, folder = self.linker.finder, _finder_folder(path)
            if folder.is_dir():
                shutil.rmtree(folder)
            finder.save(folder)

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        if self._index is not None and path.is_dir():
            self._index = str(path)
        if self._finder is not None and _finder_folder(path).is_dir():
            self._finder = str(_finder_folder(path))
        if self._index or self._finder:  # now, since the folder may not last
            self.linker = Linker.load(self._index, finder=self._finder, **self._settings)
        return self


def _finder_folder(path: Path) -> Path:
    return path.with_name(f"{path.name}.finder")
