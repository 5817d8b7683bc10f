"""A bi-encoder of BERT-base's size, as SapBERT and BioSyn are. It only encodes the mentions."""

from pathlib import Path

from sentence_transformers import SentenceTransformer

from benchmarks.peers.tools import Tool


def load(folder: Path) -> Tool:
    model = SentenceTransformer("google-bert/bert-base-uncased", device="cpu")
    return Tool(model.encode, model.encode, lambda texts: [[] for _ in texts])
