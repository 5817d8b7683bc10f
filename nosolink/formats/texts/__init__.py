"""Files of running text: reading them, annotating them as a stream, and writing the results."""
