"""nosolink beside the tools that it would replace. Run it as `python -m benchmarks.peers DATA`."""
