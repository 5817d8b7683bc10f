"""Opening an encoder of any architecture."""

import json
import re
from pathlib import Path
from pkgutil import resolve_name

from safetensors import SafetensorError

from nosolink.data.files import StrPath
from nosolink.encoder.base import FORMAT, Encoder, Pooling
from nosolink.errors import NosolinkError
from nosolink.resources import ENCODER

# Imported on use, since some need an extra.
ARCHITECTURES = {
    "ngram": "nosolink.encoder.ngram:NgramEncoder",
    "cnn": "nosolink.encoder.cnn:CnnEncoder",
    "transformer": "nosolink.encoder.transformer:TransformerEncoder",
}
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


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
        encoder.provenance_json = (folder / "provenance.json").read_bytes()
    except (OSError, KeyError, json.JSONDecodeError, SafetensorError) as error:
        raise NosolinkError(f"{folder}: the encoder is damaged ({error})") from error
    encoder.folder = folder.resolve()
    return encoder
