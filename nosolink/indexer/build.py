"""Building an index."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import chain

from nosolink.collector import collector_paused
from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.documents import Document
from nosolink.data.provenance import Provenance
from nosolink.encoder import Encoder, load_encoder
from nosolink.errors import NosolinkError
from nosolink.indexer.concepts import ConceptTable
from nosolink.indexer.index import Index, Origin
from nosolink.indexer.names import Names, corpus_names, vocabulary_names
from nosolink.indexer.profile import Profile
from nosolink.indexer.scale import score_scale
from nosolink.indexer.scan import store_vectors
from nosolink.resources import ENCODER


@collector_paused()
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
    rows = list(chain(vocabulary_names(vocabulary), corpus_names(vocabulary, documents)))
    if not any(row.key for row in rows):
        raise NosolinkError(f"{source}: there are no names to index")
    names = Names.of(rows, encoder.canonical)
    table = ConceptTable.of(vocabulary)
    checksum = hashlib.sha256(table.packed).hexdigest()
    return Index(
        concepts=table,
        names=names,
        profile=Profile.of(vocabulary, names),
        store=store_vectors(encoder.encode_keys(names.vector_keys())),
        encoder=encoder,
        scale=scale or score_scale(encoder),
        provenance=Provenance.of(documents),
        origin=Origin(source, checksum, tuple(corpora), encoder=encoder_name or _name(encoder)),
    )


def _name(encoder: Encoder) -> str:
    if encoder.folder is None:
        return "memory"
    return "builtin" if encoder.folder == ENCODER.resolve() else encoder.folder.name
