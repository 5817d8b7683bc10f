"""Building an index."""

import hashlib
from collections.abc import Iterable, Sequence

from nosolink.beside import Beside
from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.documents import Document
from nosolink.data.provenance import Provenance
from nosolink.encoder import Encoder, load_encoder
from nosolink.errors import NosolinkError
from nosolink.indexer.concepts import ConceptTable
from nosolink.indexer.index import Index, Origin
from nosolink.indexer.names import Names
from nosolink.indexer.profile import Profile
from nosolink.indexer.rows import corpus_rows, vocabulary_rows
from nosolink.indexer.scale import score_scale
from nosolink.indexer.vectors import store_vectors
from nosolink.resources import ENCODER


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
    rows = vocabulary_rows(vocabulary) + corpus_rows(vocabulary, documents)
    if not any(rows.keys):
        raise NosolinkError(f"{source}: there are no names to index")
    names = Names.arranged(rows, encoder.canonical)
    # FAISS works without the GIL, so the tables are made meanwhile.
    with Beside(lambda: (ConceptTable.of(vocabulary), Profile.of(vocabulary, names))) as tables:
        store = store_vectors(names.vector_keys(), encoder.encode_keys)
    table, profile = tables.result()
    checksum = hashlib.sha256(table.packed).hexdigest()
    return Index(
        concepts=table,
        names=names,
        profile=profile,
        store=store,
        encoder=encoder,
        scale=scale or score_scale(encoder),
        provenance=Provenance.of(documents),
        origin=Origin(source, checksum, tuple(corpora), encoder=encoder_name or _name(encoder)),
    )


def _name(encoder: Encoder) -> str:
    if encoder.folder is None:
        return "memory"
    return "builtin" if encoder.folder == ENCODER.resolve() else encoder.folder.name
