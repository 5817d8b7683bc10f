"""Fetching CTD's current release of MEDIC, which may not be redistributed."""

import os
from http.client import HTTPException
from itertools import takewhile
from pathlib import Path
from shutil import copyfileobj
from urllib.request import urlopen

from nosolink.data.files import read_lines
from nosolink.errors import NosolinkError

MEDIC_URL = "https://ctdbase.org/reports/CTD_diseases.tsv.gz"
TERMS = (
    "MEDIC belongs to the Comparative Toxicogenomics Database. Its use is subject to CTD's terms, "
    "https://ctdbase.org/about/legal.jsp: cite CTD, do not redistribute it, and get a licence for "
    "commercial use."
)


def download_medic(folder: Path) -> Path:
    """Save the release into a folder. NOSOLINK_MEDIC_URL names a mirror."""
    url = os.environ.get("NOSOLINK_MEDIC_URL", MEDIC_URL)
    path = folder / "CTD_diseases.tsv.gz"
    try:
        with urlopen(url, timeout=60) as response, path.open("wb") as file:
            copyfileobj(response, file)
    except (OSError, HTTPException, ValueError) as error:
        raise NosolinkError(
            f"could not download {url} ({error}); fetch it by hand and give its path"
        ) from error
    return path


def header_terms(path: Path) -> str:
    """The terms as the file's own header states them."""
    lines = (line for _, line in read_lines(path))
    header = takewhile(lambda line: line.startswith("#") and "Fields:" not in line, lines)
    return "\n".join(line.removeprefix("#").rstrip() for line in header)
