"""Mention files: reading them, linking them as a stream, and writing the results."""
