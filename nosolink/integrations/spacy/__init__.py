"""spaCy pipeline components: `nosolink` links entities, and `nosolink_annotate` finds them too."""

from spacy.language import Language

from nosolink.integrations.spacy.annotator import DiseaseAnnotator
from nosolink.integrations.spacy.extensions import register
from nosolink.integrations.spacy.linker import DiseaseLinker

__all__ = ["DiseaseAnnotator", "DiseaseLinker"]

register()
Language.factory("nosolink", assigns=["token.ent_kb_id", "span._.nosolink"], func=DiseaseLinker)
Language.factory(
    "nosolink_annotate",
    assigns=["doc.ents", "doc.spans", "token.ent_kb_id", "doc._.nosolink", "span._.nosolink"],
    func=DiseaseAnnotator,
)
