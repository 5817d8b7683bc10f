"""What every encoder offers, and the folder that one is saved in."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import ClassVar, Literal, Self

from safetensors import SafetensorError

from nosolink.arrays import Floats
from nosolink.data.files import StrPath, require_free, staged
from nosolink.data.provenance import Provenance
from nosolink.data.text import normalize
from nosolink.errors import NosolinkError
from nosolink.resources import ENCODER

FORMAT = 1
# Imported on use, since some need an extra.
ARCHITECTURES = {
    "ngram": "nosolink.encoder.ngram:NgramEncoder",
    "cnn": "nosolink.encoder.cnn:CnnEncoder",
    "transformer": "nosolink.encoder.transformer:TransformerEncoder",
}
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)

Pooling = Literal["cls", "mean", "max"]


class Encoder(ABC):
    """Turns text into unit vectors. A *key* is text that `normalize` has been over."""

    architecture: ClassVar[str]
    folder: Path | None = None
    _provenance_json: bytes | None = None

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
        stored = self._provenance_json
        return Provenance.from_json(json.loads(stored)) if stored else Provenance()

    def save(self, folder: StrPath) -> None:
        """Write a new folder, whole or not at all."""
        require_free(folder)
        with staged(folder) as scratch:
            scratch.mkdir()
            self.write(scratch)
            about = {"format": FORMAT, "architecture": self.architecture}
            (scratch / "encoder.json").write_text(json.dumps(about))
            unread = None if "provenance" in vars(self) else self._provenance_json
            record = unread or json.dumps(self.provenance.to_json()).encode()
            (scratch / "provenance.json").write_bytes(record)


def load_encoder(source: StrPath | None = None, *, pooling: Pooling | None = None) -> Encoder:
    """Open a saved encoder, or a transformer's folder or hub name; by default, the shipped one.

    `pooling` is for a transformer. "builtin" names the shipped encoder too.
    """
    folder = ENCODER if source in (None, "builtin") else Path(source or "")
    if (folder / "encoder.json").is_file():
        if pooling:
            raise NosolinkError("pooling can only be chosen for a hub model or a folder of one")
        return _read(folder)
    on_hub = isinstance(source, str) and _HUB_NAME.fullmatch(source) and not folder.exists()
    if on_hub or any((folder / name).is_file() for name in ("config.json", "modules.json")):
        try:
            from nosolink.encoder.transformer import TransformerEncoder
        except NosolinkError as error:
            taken = "no such folder, so taken for a hub model" if on_hub else "a transformer"
            raise NosolinkError(f"{source}: {taken}, but {error}") from error
        return TransformerEncoder.pretrained(str(source), pooling)
    raise NosolinkError(f"{folder}: not an encoder (it has no encoder.json or config.json)")


def _read(folder: Path) -> Encoder:
    try:
        about = json.loads((folder / "encoder.json").read_bytes())
        if about["format"] > FORMAT or about["architecture"] not in ARCHITECTURES:
            raise NosolinkError(f"{folder}: saved by a newer nosolink; upgrade to open it")
        encoder: Encoder = resolve_name(ARCHITECTURES[about["architecture"]]).read(folder)
        encoder._provenance_json = (folder / "provenance.json").read_bytes()
    except (OSError, KeyError, json.JSONDecodeError, SafetensorError) as error:
        raise NosolinkError(f"{folder}: the encoder is damaged ({error})") from error
    encoder.folder = folder.resolve()
    return encoder
