"""How the files in nosolink/resources are made. Run `python -m recipe --help`."""
