"""One row a mention, for error analysis."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nosolink.data.files import StrPath, staged
from nosolink.data.tables.cells import defused
from nosolink.eval.evaluation import Evaluation
from nosolink.eval.subsets import SUBSETS


def mention_rows(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    """Flat rows, with `|` between several values. `matched` shows even where it abstained."""

    def name(id_: str) -> str:
        concept = evaluation.vocabulary.get(id_)
        return concept.name if concept else "(not in the vocabulary)"

    for outcome in evaluation.outcomes:
        gold, predicted = sorted(outcome.gold), sorted(outcome.predicted)
        candidates = sorted((part.candidate for part in outcome.link.parts), key=lambda c: c.id)
        yield {
            "article": evaluation.documents[outcome.article].id,
            "start": outcome.mention.start,
            "end": outcome.mention.end,
            "text": outcome.mention.text,
            "right": outcome.right,
            "gold": "|".join(gold),
            "gold_names": "|".join(map(name, gold)),
            "predicted": "|".join(predicted),
            "predicted_names": "|".join(map(name, predicted)),
            "matched": "|".join(filter(None, (candidate.matched for candidate in candidates))),
            "confidence": outcome.link.confidence if evaluation.abstaining else None,
            "gold_rank": outcome.rank or None,
            "subsets": "|".join(subset for subset in SUBSETS if subset in outcome.subsets),
        }


def write_rows(evaluation: Evaluation, path: StrPath) -> None:
    """Write JSONL, TSV or otherwise CSV, by the file's name."""
    rows, suffix = list(mention_rows(evaluation)), Path(path).suffix.lower()
    with staged(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        if suffix == ".jsonl":
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            return
        writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",", lineterminator="\n")
        writer.writerow(rows[0])
        for row in rows:
            writer.writerow(defused(c) if isinstance(c, str) else c for c in row.values())
