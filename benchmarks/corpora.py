"""Where the files lie in the data folder that every benchmark is given."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class CorpusFiles:
    """A corpus's three PubTator files, and BioSyn's preprocessed copy of it."""

    name: str
    train: Path
    development: Path
    test: Path
    biosyn: Path


def ncbi(data: Path) -> CorpusFiles:
    files = (data / f"ncbi/NCBI{part}set_corpus.txt" for part in ("train", "develop", "test"))
    train, development, test = files
    return CorpusFiles("NCBI", train, development, test, data / "biosyn/ncbi-disease.tar.gz")


def bc5cdr(data: Path) -> CorpusFiles:
    parts = ("Training", "Development", "Test")
    train, development, test = (data / f"bc5cdr/CDR_{part}Set.PubTator.txt" for part in parts)
    return CorpusFiles("BC5CDR", train, development, test, data / "biosyn/bc5cdr-disease.tar.gz")


def corpora(data: Path) -> list[CorpusFiles]:
    return [ncbi(data), bc5cdr(data)]


def medic(data: Path) -> Path:
    """The release of July 2012, which the published benchmarks use."""
    return data / "medic/medic_06Jul2012.txt"


def medic_2017(data: Path) -> Path:
    """A release in CTD's own format, with the hierarchy."""
    return data / "medic/CTD_diseases_2017.tsv.gz"


def abstracts(data: Path) -> Path:
    """PubMed abstracts, one a line, that are in neither corpus."""
    return data / "extra/abstracts.txt.gz"


def trial_conditions(data: Path) -> Path:
    """The distinct conditions of ClinicalTrials.gov, with the columns `trials` and `text`."""
    return data / "strings/trial-conditions.tsv.gz"


def biosyn_predictions(data: Path) -> Path:
    """BioSyn's own predictions for NCBI's test set."""
    return data / "biosyn/ncbi-disease-predictions.json.gz"
