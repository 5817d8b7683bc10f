"""Reading the tables in `resources/words`, which finding and linking share."""

from nosolink.resources import WORDS


def word_table(name: str) -> list[list[str]]:
    lines = (WORDS / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("# ")]
