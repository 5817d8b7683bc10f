"""`--corrections`, for the commands that read it once."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from nosolink.data.corrections import read_corrections
from nosolink.data.source import UnclearError
from nosolink.data.tables import TableOptions
from nosolink.errors import NosolinkError
from nosolink.formats.mentions import ReadOptions
from nosolink.search import Linker

_ADVICE = {
    "encoding": ", or give --corrections-encoding: cp1252 for Excel's CSV, utf-16 for Unicode text",
    "sheet": "; choose with --corrections-sheet NAME",
}


@dataclass(frozen=True)
class CorrectionsFile:
    path: Path | None
    encoding: str | None = None
    sheet: str | None = None

    def taking(self, options: ReadOptions) -> tuple[Self, ReadOptions]:
        """Where it is the only file, `--encoding` and `--sheet` are its own."""
        if not self.path:
            return self, options
        encoding, sheet = self.encoding or options.encoding, self.sheet or options.sheet
        rest = replace(options, encoding=None, sheet=None)
        return replace(self, encoding=encoding, sheet=sheet), rest

    def laid_over(self, linker: Linker, output: Path | None) -> Linker:
        if not self.path:
            if self.encoding or self.sheet:
                raise NosolinkError("the options for reading corrections need --corrections")
            return linker
        if output and output.exists() and output.samefile(self.path):
            raise NosolinkError(f"{output} holds the corrections; choose another output")
        try:
            rows = read_corrections(self.path, TableOptions(self.encoding, sheet=self.sheet))
        except UnclearError as error:
            raise NosolinkError(f"{error}{_ADVICE.get(error.option, '')}") from error
        return linker.with_corrections(rows)
