"""Linking inside other libraries: data frames here, and spaCy in `integrations.spacy`."""

from nosolink.integrations.frames import link_column

__all__ = ["link_column"]
