"""Fetching CTD's current release of MEDIC, which may not be redistributed."""

import os
from http.client import HTTPException
from itertools import takewhile
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from nosolink.data.concepts import Vocabulary
from nosolink.data.files import read_lines
from nosolink.data.vocabularies import read_vocabulary
from nosolink.errors import NosolinkError

MEDIC_URL = "https://ctdbase.org/reports/CTD_diseases.tsv.gz"
TERMS = (
    "MEDIC belongs to the Comparative Toxicogenomics Database. Its use is subject to CTD's terms, "
    "https://ctdbase.org/about/legal.jsp: cite CTD, do not redistribute it, and get a licence for "
    "commercial use."
)


def download_medic() -> tuple[Vocabulary, str]:
    """The release, and its header: the terms and the date. NOSOLINK_MEDIC_URL names a mirror."""
    url = os.environ.get("NOSOLINK_MEDIC_URL") or MEDIC_URL
    with TemporaryDirectory() as folder:
        path = Path(folder) / "CTD_diseases.tsv.gz"
        try:
            with urlopen(url, timeout=60) as response, path.open("wb") as file:
                copyfileobj(response, file)
            return read_vocabulary(path), _header(path)
        except (OSError, HTTPException, ValueError) as error:
            cause = str(error).replace(str(path), "the reply")
            raise NosolinkError(
                f"could not download {url} ({cause}); fetch it by hand and give its path"
            ) from error


def _header(path: Path) -> str:
    lines = (line for _, line in read_lines(path))
    header = takewhile(lambda line: line.startswith("#") and "Fields:" not in line, lines)
    return "\n".join(line.removeprefix("#").rstrip() for line in header)
