"""Text to unit vectors. Only the modules that train import torch."""

from nosolink.encoder.base import Encoder
from nosolink.encoder.loading import load_encoder

__all__ = ["Encoder", "load_encoder"]
