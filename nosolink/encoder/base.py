"""What every encoder offers, and the folder that one is saved in."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal, Self

from nosolink.arrays import Floats
from nosolink.data.files import StrPath, require_free, staged
from nosolink.data.provenance import Provenance
from nosolink.data.text import normalize

FORMAT = 1

Pooling = Literal["cls", "mean", "max"]


class Encoder(ABC):
    """Turns text into unit vectors. A *key* is text that `normalize` has been over."""

    architecture: ClassVar[str]
    folder: Path | None = None
    provenance_json: bytes | None = None

    @abstractmethod
    def encode_keys(self, keys: Sequence[str]) -> Floats:
        """One float32 unit vector a key, the same whatever else is in the batch."""

    @abstractmethod
    def write(self, folder: Path) -> None:
        """Write the architecture's own files into an existing folder."""

    @classmethod
    @abstractmethod
    def read(cls, folder: Path) -> Self:
        """The inverse of `write`."""

    def encode(self, texts: Sequence[str]) -> Floats:
        return self.encode_keys([normalize(text) for text in texts])

    def to(self, device: str) -> Self:
        """Compute on "cpu", "cuda" or "auto" from now on, if the architecture has the choice."""
        return self

    def canonical(self, key: str) -> str:
        """A key with the same vector, shared by as many keys as possible: an index stores one."""
        return key

    @cached_property
    def provenance(self) -> Provenance:
        """What it was trained on. Training sets this; linking never waits to parse it."""
        stored = self.provenance_json
        return Provenance.from_json(json.loads(stored)) if stored else Provenance()

    def save(self, folder: StrPath) -> None:
        """Write a new folder, whole or not at all."""
        require_free(folder)
        with staged(folder) as scratch:
            scratch.mkdir()
            self.write(scratch)
            about = {"format": FORMAT, "architecture": self.architecture}
            (scratch / "encoder.json").write_text(json.dumps(about))
            unread = None if "provenance" in vars(self) else self.provenance_json
            record = unread or json.dumps(self.provenance.to_json()).encode()
            (scratch / "provenance.json").write_bytes(record)
