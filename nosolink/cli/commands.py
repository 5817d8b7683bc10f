"""The subcommands. Each is imported only when it is run, so that `nosolink --help` is quick."""

from pkgutil import resolve_name
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

# Each is the function of that name in the module of that name.
COMMANDS = {
    "link": "Link disease names to concepts.",
    "annotate": "Find and link the diseases in running text.",
    "recheck": "List what a newer vocabulary changes in a mapping.",
    "build": "Make an index of a vocabulary.",
    "add": "Add concepts, synonyms or corrections to an index.",
    "info": "Check an index, and say what it holds.",
    "train": "Train an encoder.",
    "train-finder": "Train the finder that annotate uses.",
    "evaluate": "Score links against annotated articles.",
    "zero-shot": "Measure linking to concepts that training never saw.",
    "serve": "Serve a page and an HTTP API.",
}


class Commands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for name, summary in COMMANDS.items():
            self.add_command(TyperCommand(name, help=summary))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, listed, rest = super().resolve_command(ctx, args)
        if name is None:
            return name, listed, rest
        module, one = name.replace("-", "_"), typer.Typer(add_completion=False)
        one.command(name)(resolve_name(f"nosolink.cli.{module}:{module}"))
        return name, typer.main.get_command(one), rest
