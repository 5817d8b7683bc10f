"""The files that ship in the package. `python -m recipe` makes them; NOTICE credits them."""

from pathlib import Path

FOLDER = Path(__file__).parent
VOCABULARIES = {"builtin": FOLDER / "vocabulary.json.xz", "mondo": FOLDER / "mondo.json.xz"}
ENCODER = FOLDER / "encoder"
RANKER = FOLDER / "ranker.safetensors"
LEXICON = FOLDER / "lexicon.safetensors"
FINDER = FOLDER / "finder"
WORDS = FOLDER / "words"  # tables that are written, and not made by the recipe
