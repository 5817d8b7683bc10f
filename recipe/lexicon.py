"""Fit the lexicon: which words exist, and what tells a disease from everything else."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import SGDClassifier

from nosolink.data.concepts import Vocabulary
from nosolink.data.corpora import labelled_mentions
from nosolink.data.documents import Document
from nosolink.data.text import bag, is_short_form, normalize
from nosolink.data.word_tables import word_table
from nosolink.indexer.names import form_digests
from nosolink.search.lexicon import BITS, STEP, Lexicon, design
from recipe.mesh import is_disease
from recipe.sources import Sources
from recipe.usage import Usage

_SUBSTANCES = 60_000  # of MeSH's supplementary records, which would drown the other kinds
_SIDES = ["left", "right", "upper", "lower", "anterior", "posterior", "normal", "human"]
_ABOUT = [
    "gene",
    "protein",
    "cells",
    "cell line",
    "vaccine",
    "screening",
    "score",
    "therapy",
    "clinic",
]
_SPELLED = ("drugs", "species", "anatomy", "general", "words")  # the kinds that hold real words
_AS_SHORT_FORMS = ("words", "gene symbols")  # "cold", "APC"


def non_diseases(sources: Sources, diseases: Vocabulary, usage: Usage) -> dict[str, list[str]]:
    """Names of things that are no disease, by kind. Some are a disease's short form too."""
    rng = np.random.default_rng(0)
    other = [record for record in sources.descriptors if not is_disease(record)]
    substances = [r.names[0] for r in sources.supplements if not diseases.get(f"MESH:{r.id}")]
    genes = sources.table("hgnc_entries.tsv")[1:]

    def tree(*prefixes: str) -> list[str]:
        records = (r for r in other if r.filed_under[0].startswith(prefixes))
        return [name for record in records for name in record.names if "," not in name]

    kinds = {
        "drugs": tree("D"),
        "substances": [substances[i] for i in rng.permutation(len(substances))[:_SUBSTANCES]],
        "species": tree("B"),
        "anatomy": tree("A"),
        "general": tree(*"EFGHIJKLMNVZ"),
        "topics": [text for text, reason in word_table("not_diseases") if reason != "placeholder"],
        "gene symbols": [
            s.strip() for g in genes if g[3] == "Approved" for s in (g[1], *g[4].split(","))
        ],
        "gene names": [gene[2] for gene in genes if gene[11] == "gene with protein product"],
        "cell lines": sources.cell_lines,
        "words": sorted({*re.findall(r"\b[a-z]{2,}\b", sources.hpo_prose), *usage.words}),
        "numbers": [str(n) for digits in range(1, 8) for n in rng.integers(10**digits, size=100)],
    }
    places = [name for name in kinds["anatomy"] if name.count(" ") < 2]
    kinds["sides"] = [f"{rng.choice(_SIDES)} {name}" for name in places]
    headings = [concept.name for concept in diseases if concept.id.startswith("MESH:D")]
    kinds["about diseases"] = [f"{name} {rng.choice(_ABOUT)}" for name in headings]
    names = [name for concept in diseases for name in concept.names + concept.narrower]
    taken = {"", *map(normalize, names)}
    spelled_out = {"", *(normalize(name) for name in names if not is_short_form(name))}
    return {
        kind: [
            name
            for name in dict.fromkeys(names)
            if normalize(name) not in (spelled_out if kind in _AS_SHORT_FORMS else taken)
        ]
        for kind, names in kinds.items()
    }


def fit_lexicon(
    diseases: Vocabulary, others: dict[str, list[str]], documents: Sequence[Document], usage: Usage
) -> Lexicon:
    """The documents add disease and chemical mentions to the regression, but no words."""
    positive = {normalize(name) for c in diseases for name in c.names + c.narrower}
    words = {word for key in positive for word in key.split()}
    known = words.union(*(normalize(name).split() for kind in _SPELLED for name in others[kind]))
    doubles = positive & {normalize(name) for kind in _AS_SHORT_FORMS for name in others[kind]}
    # A lone word that disease names use, such as "hypertensive", is evidence of nothing.
    others = others | {
        "words": [word for word in others["words"] if normalize(word) not in words],
        "chemicals": [a.text for d in documents for a in d.annotations if a.type == "Chemical"],
    }
    positive |= {normalize(text) for text, _ in labelled_mentions(documents)}
    negative = {normalize(name) for names in others.values() for name in names} - positive
    wholes, buckets, scales = design(sorted(positive) + sorted(negative))
    inputs = buckets.matrix(2**BITS, scales.astype(np.float32).repeat(np.diff(buckets.starts)))
    inputs.sum_duplicates()
    labels = np.arange(inputs.shape[0]) < len(positive)
    regression = SGDClassifier(
        "log_loss", alpha=2e-6, fit_intercept=False, max_iter=15, tol=None, random_state=0,
        learning_rate="constant", eta0=0.05, class_weight="balanced",
    ).fit(inputs, labels)  # fmt: skip
    weights = np.rint(regression.coef_[0] / STEP).clip(-127, 127).astype(np.int8)
    spelled = frozenset(word for word in known if len(word) > 4 and word.isalpha())
    listed = np.union1d(wholes[~labels], design(sorted(doubles))[0])
    # An index knows a name by its key or by its sorted words, as its encoder has it.
    used = usage.names + Counter({bag(key): n for key, n in usage.names.items() if bag(key) != key})
    forms, places = np.unique(form_digests(used), return_index=True)
    return Lexicon(spelled, listed, weights, forms, np.array([*used.values()], np.int32)[places])
