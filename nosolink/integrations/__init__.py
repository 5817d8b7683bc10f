"""Linking inside other libraries: data frames here, and spaCy in `integrations.spacy`."""

from nosolink.integrations.frames import annotate_column, link_column

__all__ = ["annotate_column", "link_column"]
