"""Any hub or local transformer as the encoder, through sentence-transformers."""

import logging
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import numpy as np

from nosolink.arrays import Floats, unit
from nosolink.encoder.base import Encoder, Pooling
from nosolink.errors import NosolinkError, first_line, needs_extra
from nosolink.native import warn_of_clash

warn_of_clash("torch")
with needs_extra("transformers"):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules
    from transformers.utils import logging as transformers_logging

    from nosolink.encoder.fitting import torch_device

log = logging.getLogger(__name__)

_BATCH = 128
_MANY = 5000  # keys that are worth a progress bar
_LOCK = threading.Lock()  # a tokenizer cannot serve two threads at once


class TransformerEncoder(Encoder):
    """A model that is saved whole, so that an index works without the hub."""

    architecture = "transformer"

    def __init__(self, model: SentenceTransformer) -> None:
        self.model = model
        self._device: str | None = None

    @classmethod
    def pretrained(cls, source: str, pooling: Pooling | None = None) -> Self:
        """Open a hub name or a folder. By default it pools as it was trained to, or by the mean."""
        model, pooling = _open(source), pooling or _known_pooling(source)
        layers = [layer for layer in model if isinstance(layer, modules.Pooling)]
        if pooling and [isinstance(layer.pooling_mode, str) for layer in layers] != [True]:
            raise NosolinkError(f"{source}: this model's pooling cannot be chosen")
        for layer in layers:
            layer.pooling_mode = pooling or layer.pooling_mode
            log.info(f"Using {source} with {layer.pooling_mode} pooling")
        return cls(model)

    def to(self, device: str) -> Self:
        self._device = device
        if device != "auto":  # which takes a card only when there is work for it
            self.model.to(torch_device(device))
        return self

    def encode_keys(self, keys: Sequence[str]) -> Floats:
        if not keys:
            return np.empty((0, self.model.get_embedding_dimension()), np.float32)
        with _LOCK:
            if self._device != "auto":
                return self._encode(keys)
            try:
                return self._encode(keys, str(torch_device("auto")))
            except RuntimeError as error:
                if torch_device("auto").type == "cpu":
                    raise
                log.warning(f"Encoding on the CPU, since the GPU failed: {first_line(error)}")
            return self.to("cpu")._encode(keys)

    def _encode(self, keys: Sequence[str], device: str | None = None) -> Floats:
        bar = len(keys) >= _MANY and sys.stderr.isatty()
        return unit(
            self.model.encode(
                list(keys), prompt="", batch_size=_BATCH, show_progress_bar=bar, device=device
            )
        )

    def write(self, folder: Path) -> None:
        with _without_bars():
            self.model.save(str(folder), create_model_card=False)

    @classmethod
    def read(cls, folder: Path) -> Self:
        with _without_bars():
            return cls(_open(str(folder))).to("auto")


def _known_pooling(source: str) -> Pooling | None:
    """SapBERT is trained on its first token, but its own files do not say so."""
    path, name = Path(source), Path(source).name.lower()
    says_nothing = source.startswith("cambridgeltl/") or (
        path.is_dir() and not (path / "modules.json").exists()
    )
    return "cls" if says_nothing and name.startswith("sapbert") and "mean" not in name else None


def _open(source: str) -> SentenceTransformer:
    try:
        return SentenceTransformer(
            source, device="cpu", trust_remote_code=False, model_kwargs={"dtype": "float32"}
        )
    except Exception as error:  # the hub client and the model loaders have no common type
        if "trust_remote_code" in str(error):
            cause = "the model comes with code of its own, which nosolink never runs"
        else:
            what = "a model that" if Path(source).exists() else "a folder, nor a hub model that"
            cause = f"not {what} can be opened ({first_line(error)})"
        raise NosolinkError(f"{source}: {cause}") from error


@contextmanager
def _without_bars() -> Iterator[None]:
    """transformers draws a bar on every load and save, terminal or not."""
    with _LOCK:  # the setting is the whole process's
        enabled = transformers_logging.is_progress_bar_enabled()
        transformers_logging.disable_progress_bar()
        try:
            yield
        finally:
            if enabled:
                transformers_logging.enable_progress_bar()
