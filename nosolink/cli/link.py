"""`nosolink link`."""

import json
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from nosolink.cli.options import DeviceOption, IndexOption
from nosolink.data.files import staged
from nosolink.data.pubtator import read_records
from nosolink.errors import NosolinkError
from nosolink.search import Link, Linker

Format = Literal["table", "jsonl", "pubtator"]


def link(
    mentions: Annotated[list[str] | None, Argument(help="Disease names.")] = None,
    context: Annotated[str | None, Option(help="The text around the mentions.")] = None,
    input_: Annotated[Path | None, Option("--input", "-i", help="A PubTator file.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write here.")] = None,
    format_: Annotated[Format | None, Option("--format", help="How to write.")] = None,
    index: IndexOption = None,
    top_k: Annotated[int, Option(min=1, help="Candidates to show.")] = 1,
    threshold: Annotated[float | None, Option(help="Abstain below this probability.")] = None,
    single: Annotated[bool, Option("--single", help="Never give several concepts.")] = False,
    device: DeviceOption = "auto",
    exact: Annotated[bool, Option("--exact", help="Scan the full vectors on a CPU.")] = False,
    float16: Annotated[bool, Option("--float16", help="Halve the memory on a GPU.")] = False,
) -> None:
    """Link disease names to concepts."""
    if bool(mentions) == bool(input_):
        raise NosolinkError("give either mentions or --input")
    by_suffix = {".jsonl": "jsonl", ".pubtator": "pubtator"}.get(output.suffix) if output else None
    chosen = format_ or by_suffix or ("pubtator" if input_ else "table")
    if chosen == "pubtator" and not input_:
        raise NosolinkError("PubTator output needs PubTator input")
    linker = Linker.load(index, device=device, exact=exact, float16=float16)
    write = _jsonl if chosen == "jsonl" else _table

    def chunks() -> Iterator[str]:
        if mentions:
            around = [context] * len(mentions)
            many = partial(linker.link_many, top_k=top_k, threshold=threshold, single=single)
            yield from write(many(mentions, contexts=around))
            return
        records = read_records(input_ or "")
        while batch := list(islice(records, 500)):
            documents = [record.document for record in batch]
            done = linker.link_documents(documents, top_k=top_k, threshold=threshold, single=single)
            for record, links in zip(batch, done, strict=True):
                if chosen == "pubtator":
                    yield record.with_ids([found.ids for found in links])
                else:
                    yield from write(links)

    if output is None:
        sys.stdout.writelines(chunks())
    else:
        with staged(output) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.writelines(chunks())


def _jsonl(links: Iterable[Link]) -> Iterator[str]:
    return (json.dumps(found.to_dict(), ensure_ascii=False) + "\n" for found in links)


def _table(links: Iterable[Link]) -> Iterator[str]:
    for found in links:
        names = "|".join(part.candidate.name for part in found.parts)
        yield f"{found.text}\t{'|'.join(found.ids) or '-'}\t{names}\t{found.confidence:.2f}\n"
