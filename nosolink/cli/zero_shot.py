"""`nosolink zero-shot`."""

import json
import logging
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from nosolink.cli.evaluate import FormatOption, print_tables
from nosolink.cli.options import CorpusOption, DeviceOption, SeedOption, VocabulariesArgument
from nosolink.data.corpora import read_corpus
from nosolink.data.vocabularies import read_vocabulary
from nosolink.errors import NosolinkError, needs_extra

log = logging.getLogger(__name__)


def zero_shot(
    vocabularies: VocabulariesArgument,
    test: Annotated[
        list[Path] | None, Option(help="Withhold the concepts of these articles, and link them.")
    ] = None,
    share: Annotated[
        float | None,
        Option(help="Withhold this fraction of the concepts, and link their synonyms."),
    ] = None,
    corpus: CorpusOption = None,
    architecture: Annotated[str | None, Option(help="What to train.", show_default="ngram")] = None,
    epochs: Annotated[
        int | None, Option(min=0, help="Passes over the concepts.", show_default="as for train")
    ] = None,
    seed: SeedOption = 0,
    format_: FormatOption = "table",
    device: DeviceOption = "auto",
) -> None:
    """Train without some concepts, and measure how well they are linked."""
    if bool(test) == (share is not None):
        raise NosolinkError("give either --test or --share")
    with needs_extra("eval"):
        from nosolink.encoder.training import train_encoder
        from nosolink.eval.tables import breakdown
        from nosolink.eval.withholding import Material
        from nosolink.eval.zero_shot import LABELS, withhold_share, withhold_test_concepts

    material = Material(list(map(read_vocabulary, vocabularies)), read_corpus(*corpus or []))
    length: dict[str, Any] = {} if epochs is None else {"epochs": epochs}
    train = partial(train_encoder, architecture=architecture, seed=seed, device=device, **length)
    if share is None:
        result = withhold_test_concepts(material, read_corpus(*test or []), train=train)
    else:
        result = withhold_share(material, share, seed=seed, train=train)
    if format_ == "json":
        print(json.dumps(result.to_dict(), indent=2))
    else:
        rows = {label: result.evaluations[key].overall for key, label in LABELS.items()}
        heading = f"Concepts withheld from training: {result.withheld:,} of {result.concepts:,}."
        print_tables(heading, [breakdown("", rows)])
    for warning in result.evaluations["seen"].warnings:
        log.warning(f"Warning, for seen concepts: {warning}")
