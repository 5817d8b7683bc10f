"""What the components share: a linker that is loaded late, batches, and saving."""

import json
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from io import BytesIO
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self
from zipfile import ZipFile, ZipInfo

from spacy.tokens import Doc
from spacy.util import load_config

from nosolink.data.concepts import Correction
from nosolink.data.files import StrPath
from nosolink.indexer import save_index
from nosolink.indexer.folder import check_output, files
from nosolink.integrations.spacy.extensions import register_kb_ents
from nosolink.search import Linker

# The settings that name a user's files, and what their copies add to the component's own path.
# Saving replaces what is there, so these are no names that a user would give the originals.
_SUFFIXES = {"index": "", "finder": ".finder-copy", "corrections": ".corrections-copy.json"}


class Component(ABC):
    def __init__(self, name: str, paths: dict[str, str | None], **settings: Any) -> None:
        """`paths` and `settings` are for `Linker.load`."""
        self.name, self._given, self._settings = name, paths, settings
        self._own: dict[str, Any] = {key: path for key, path in paths.items() if path}
        register_kb_ents()

    @cached_property
    def linker(self) -> Linker:
        """Loaded on first use, since a saved pipeline brings its own copies of the files."""
        return Linker.load(**self._own, **self._settings)

    @abstractmethod
    def _process(self, docs: Sequence[Doc]) -> None: ...

    def __call__(self, doc: Doc) -> Doc:
        self._process([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in batched(docs, batch_size, strict=False):
            self._process(batch)
            yield from batch

    def to_disk(self, path: StrPath, *, exclude: Iterable[str] = ()) -> None:
        """Save copies of the user's index, finder and corrections, in place of any earlier ones."""
        index, finder, corrections = _copies(Path(path)).values()
        check_output(index, replace=True)
        if "index" in self._own:
            save_index(self.linker.index, index, replace=True)
        elif index.is_dir() and any(index.iterdir()):
            shutil.rmtree(index)
        own_finder = self.linker.finder if "finder" in self._own else None
        if finder.is_dir():
            shutil.rmtree(finder)
        if own_finder:
            own_finder.save(finder)
        if "corrections" in self._own:
            corrections.write_text(json.dumps([row._asdict() for row in self.linker.corrections]))
        else:
            corrections.unlink(missing_ok=True)

    def from_disk(self, path: StrPath, *, exclude: Iterable[str] = ()) -> Self:
        """Use the saved copies, but for a setting that differs from the saved pipeline's."""
        saved = _saved_settings(Path(path))
        copies = {
            key: copy
            for key, copy in _copies(Path(path)).items()
            if (copy.is_file() or any(copy.glob("*")))
            and (saved is None or saved.get(key) == self._given.get(key) is not None)
        }
        self._own |= copies
        if "corrections" in copies:
            rows = json.loads(copies["corrections"].read_bytes())
            self._own["corrections"] = [
                Correction(**row | {"ids": tuple(row["ids"])}) for row in rows
            ]
        if self._own:
            vars(self).pop("linker", None)
            _ = self.linker  # now, since the folder may not last
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """A zip archive of what `to_disk` writes."""
        packed = BytesIO()
        with TemporaryDirectory() as folder, ZipFile(packed, "w") as archive:
            self.to_disk(Path(folder, "nosolink"))
            for name in files(Path(folder)):
                archive.writestr(ZipInfo(name), Path(folder, name).read_bytes())
        return packed.getvalue()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        # Windows cannot delete the file of vectors while it is mapped.
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            ZipFile(BytesIO(data)).extractall(folder)
            self.from_disk(index := Path(folder, "nosolink"))
            if index.is_dir():  # a linker that was loaded would pickle as this folder's path
                finder = self.linker.finder if "finder" in self._own else None
                plain = Linker(self.linker.index, finder=finder, **self._settings)
                self.linker = plain.with_corrections(self.linker.corrections)
        return self


def _copies(path: Path) -> dict[str, Path]:
    whole = path.absolute()
    return {key: whole.with_name(whole.name + suffix) for key, suffix in _SUFFIXES.items()}


def _saved_settings(path: Path) -> dict[str, Any] | None:
    """Those of the component at this path, if it was saved as part of a pipeline."""
    if not (config := path.parent / "config.cfg").is_file():
        return None
    settings: dict[str, Any] | None = (
        load_config(config, interpolate=True).get("components", {}).get(path.name)
    )
    return settings
