"""Concepts, documents and text normalization, with one reader or writer a format."""
