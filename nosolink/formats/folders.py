"""From a folder of articles to a folder of the same files, linked."""

from dataclasses import replace
from functools import partial
from operator import truediv
from pathlib import Path

from nosolink.data.files import require_free, staged
from nosolink.formats.mentions import ReadOptions, open_mentions
from nosolink.formats.stream import Stream


def link_folder(
    stream: Stream, folder: Path, files: list[Path], output: Path, options: ReadOptions
) -> None:
    """Write each file under its own name and in its own format. The folder appears whole."""
    require_free(output)
    with staged(output) as scratch:
        for done, file in enumerate(files, 1):
            with open_mentions(file, options, in_folder=True) as mentions:
                counted = replace(mentions, share_read=partial(truediv, done, len(files)))
                stream.write(counted, scratch / file.relative_to(folder), mentions.format)
