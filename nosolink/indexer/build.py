"""Building an index."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, replace

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.background import BackgroundCall
from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.documents import Document
from nosolink.data.provenance import Provenance
from nosolink.encoder import Encoder, load_encoder
from nosolink.errors import NosolinkError
from nosolink.indexer.concepts import ConceptTable
from nosolink.indexer.contents import Contents, Origin, corpus_mentions
from nosolink.indexer.index import Index
from nosolink.indexer.names import Names
from nosolink.indexer.rows import correction_rows, mention_rows, vocabulary_rows
from nosolink.indexer.scale import score_scale
from nosolink.indexer.vectors import Vectors, store_vectors
from nosolink.resources import ENCODER

type Encode = Callable[[Sequence[str]], Floats]


def build_index(
    concepts: Iterable[Concept],
    documents: Sequence[Document] = (),
    encoder: Encoder | None = None,
    *,
    source: str = "memory",
    corpora: Sequence[str] = (),
    encoder_name: str | None = None,
    scale: list[list[float]] | None = None,
) -> Index:
    """Encode every name of the concepts, and the annotated mentions of the documents.

    `source`, `corpora` and `encoder_name` say where they came from, for the record. `scale`
    takes the place of the measured map from the encoder's scores to the shipped one's.
    """
    vocabulary = concepts if isinstance(concepts, Vocabulary) else Vocabulary(concepts)
    encoder = encoder or load_encoder()
    contents = Contents(
        mentions=corpus_mentions(vocabulary, documents),
        corrections=[],
        encoder=encoder,
        scale=scale or score_scale(encoder),
        provenance=Provenance.of(documents),
        origin=Origin(source, corpora=tuple(corpora), encoder=encoder_name or _name(encoder)),
    )
    index = derive_index(vocabulary, contents, encoder.encode_keys)
    checksum = hashlib.sha256(b"\n".join(index.concepts.lines)).hexdigest()
    return replace(index, origin=replace(index.origin, vocabulary_checksum=checksum))


def derive_index(vocabulary: Vocabulary, contents: Contents, encode: Encode) -> Index:
    """Normalize and arrange what is written, and get a vector for each key from `encode`."""
    positions = vocabulary.positions
    rows = (
        vocabulary_rows(vocabulary.concepts, positions)
        + mention_rows(contents.mentions, positions)
        + correction_rows(contents.corrections, positions)
    )
    if not any(rows.keys):
        raise NosolinkError(f"{contents.origin.vocabulary}: there are no names to index")
    names, words = Names.arranged(rows, contents.encoder.canonical)
    # FAISS works without the GIL, so the table is made meanwhile.
    with BackgroundCall(ConceptTable.of, vocabulary) as table:
        store = store_vectors(names.vector_keys(), encode)
    written = {field.name: getattr(contents, field.name) for field in fields(Contents)}
    return Index(
        **written, concepts=table.result(), names=names, words=words, vectors=Vectors.of(store)
    )


def reusing(vectors: Vectors, rows: Mapping[str, int], encoder: Encoder) -> Encode:
    """Encodes only the keys that have no row among vectors that the same encoder made."""

    def encode(keys: Sequence[str]) -> Floats:
        held: Ints = np.array([rows.get(key, -1) for key in keys], np.int64)
        found = vectors.take(held)
        if missing := np.flatnonzero(held < 0).tolist():
            found[missing] = encoder.encode_keys([keys[i] for i in missing])
        return found

    return encode


def _name(encoder: Encoder) -> str:
    if encoder.folder is None:
        return "memory"
    return "builtin" if encoder.folder == ENCODER.resolve() else encoder.folder.name
