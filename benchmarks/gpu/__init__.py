"""The scans on a card. All but `vectors` runs on Python 3.12, with nosolink not installed."""
