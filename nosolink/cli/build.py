"""`nosolink build`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nosolink.cli.files import advising
from nosolink.cli.options import (
    CorpusOption,
    DelimiterOption,
    DeviceOption,
    EncodingOption,
    HeaderRowOption,
    PoolingOption,
    QuotesOption,
    SheetOption,
)
from nosolink.data.concepts import Vocabulary
from nosolink.data.corpora import read_corpus
from nosolink.data.tables import TableOptions
from nosolink.data.vocabularies import read_vocabulary
from nosolink.encoder import load_encoder
from nosolink.indexer import build_index, save_index
from nosolink.indexer.folder import check_output

log = logging.getLogger(__name__)


def build(
    vocabulary: Annotated[
        str,
        Argument(
            help="An OBO or OBO Graph JSON file, a MEDIC file, a table with columns id and name, "
            '"builtin", "mondo", or "medic" to download CTD\'s release.'
        ),
    ],
    output: Annotated[Path, Option("--output", "-o", help="The index folder to make.")],
    corpus: CorpusOption = None,
    encoder: Annotated[
        str | None,
        Option(
            help="An encoder's folder, or a transformer's folder or hub name.",
            show_default="the shipped encoder",
        ),
    ] = None,
    pooling: PoolingOption = None,
    device: DeviceOption = "auto",
    force: Annotated[bool, Option("--force", help="Replace an index at the output.")] = False,
    sheet: SheetOption = None,
    header_row: HeaderRowOption = None,
    quotes: QuotesOption = None,
    delimiter: DelimiterOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Encode a vocabulary's names into an index."""
    check_output(output, replace=force)
    corpora = corpus or []
    documents, loaded = read_corpus(*corpora), load_encoder(encoder, pooling=pooling).to(device)
    download = vocabulary == "medic" and not Path(vocabulary).is_file()
    options = TableOptions(encoding, delimiter, sheet, header_row, quotes)
    with advising(fixed_columns=True):
        concepts = _download_medic() if download else read_vocabulary(vocabulary, options)
    files = [path.name for path in corpora]
    # A hub name is recorded whole, and a folder without the path to it.
    named = Path(encoder).resolve().name if encoder and Path(encoder).exists() else encoder
    index = build_index(
        concepts, documents, loaded, source=Path(vocabulary).name, corpora=files, encoder_name=named
    )
    save_index(index, output, replace=force)
    counts = index.counts()
    log.info(f"Indexed {counts['concepts']:,} concepts and {counts['names']:,} names in {output}")
    for name, release in index.concepts.releases.items():
        log.info(f"  {name}: {release}")


def _download_medic() -> Vocabulary:
    from nosolink.data.download import TERMS, download_medic

    log.info(TERMS)
    vocabulary, header = download_medic()
    log.info(header)
    return vocabulary
