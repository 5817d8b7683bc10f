"""Measurements. Each module writes its own figures into the docs."""
