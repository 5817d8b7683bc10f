"""Users' files: reading them, linking or annotating them as a stream, and writing results."""
