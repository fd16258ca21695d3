"""Prints the tables of docs/results.md from what run.sh left: python -m recipes.comparison.tables WORK"""

import json
import re
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

_STEP = re.compile(r"^(corpus|row) (\S+) (.*)", re.MULTILINE)
FIGURES = {
    "Entity F1": "entities",
    "Nested": "nested_entities",
    "Coordinated": "coordinated_entities",
    "Triple F1": "triples",
}
SHOWN = {
    "cmeee": ["Entity F1", "Nested", "Coordinated"],
    "cmeee-third": ["Entity F1", "Nested", "Coordinated"],
    "mmc": ["Entity F1", "Triple F1"],
    "clinical": ["Entity F1", "Triple F1"],
}


def main(work: Path) -> None:
    for corpus, rows in groupby(recorded_rows(), key=lambda row: row[0]):
        figures = SHOWN.get(corpus, ["Entity F1"])
        header = ["Row", "`emrkb train`", *figures, "Training, minutes", "Characters a second"]
        lines = [header, ["---"] * len(header)]
        for _, name, arguments in rows:
            if (
                result := work / corpus / f"{name}.json"
            ).exists() and result.stat().st_size:  # empty while it is scored
                scores, training = (
                    json.loads(p.read_bytes()) for p in (result, work / corpus / name / "training.json")
                )
                minutes = sum(epoch["cpu_seconds"] for epoch in training["epochs"]) / 60
                speed = scores["characters"] / scores["cpu_seconds"]
                cells = [show(scores[FIGURES[figure]]) for figure in figures]
                lines.append(
                    [f"`{corpus}/{name}`", f"`{arguments}`", *cells, f"{minutes:.1f}", f"{round(speed, -2):,.0f}"]
                )
        print("\n".join(f"| {' | '.join(line)} |" for line in lines), end="\n\n")


def recorded_rows() -> Iterator[tuple[str, str, str]]:
    corpus = ""
    script = Path(__file__).with_name("run.sh").read_text(encoding="utf-8")
    (brisk,) = re.findall(r'^brisk="(.*)"', script, re.MULTILINE)
    for step, name, arguments in _STEP.findall(script.replace("$brisk", brisk)):
        if step == "corpus":
            corpus = name
        else:
            yield corpus, name, arguments


def show(scores: dict[str, Any]) -> str:
    interval = " ({}–{})".format(*scores["f1_interval"]) if scores.get("f1_interval") else ""
    return f"{scores['f1']:.1f}{interval}" if scores["f1"] else "–"


if __name__ == "__main__":
    main(Path(sys.argv[1]))
