"""Commands that look after labelled corpora."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from emrkb import terminal

app = typer.Typer(help="Check, split and count labelled notes.", no_args_is_help=True, rich_markup_mode=None)

Splits = Annotated[
    list[Path], typer.Argument(exists=True, metavar="FILE...", help="One file, or folder of brat documents, a split.")
]
PARTS = ("train", "dev", "test")
EXAMPLES_SHOWN, BAR_WIDTH = 10, 30


@app.command()
def check(
    files: Splits,
    schema: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="Also check the types against it.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every finding as a JSON line.")] = False,
) -> None:
    """Report bad offsets, overlaps, and texts or patients shared between splits."""
    from extraction.corpora.checking import FAULTS, check_corpus
    from extraction.schema import Schema

    counts: Counter[str] = Counter()
    examples = []
    for finding in check_corpus(files, Schema.load(schema) if schema else None):
        counts[finding.kind] += 1
        if as_json:
            terminal.print_json(finding._asdict())
        elif counts[finding.kind] <= EXAMPLES_SHOWN:
            examples.append(finding)
    if examples:
        terminal.print_rows(["finding", "place", "detail"], sorted(examples, key=lambda finding: finding.kind))
    terminal.say("; ".join(f"{kind}: {count:,}" for kind, count in sorted(counts.items())) or "Nothing is wrong.")
    if FAULTS & counts.keys():
        raise typer.Exit(1)


@app.command()
def split(
    files: Annotated[list[Path], typer.Argument(exists=True, metavar="FILE...", help="Labels, in any known layout.")],
    out: Annotated[Path, typer.Option(file_okay=False, metavar="DIR", help="Gets train, dev and test.jsonl.")],
    ratio: Annotated[str, typer.Option(metavar="TRAIN:DEV:TEST")] = "8:1:1",
    seed: int = 0,
    second_labelling: Annotated[
        bool, typer.Option("--second-labelling", help="Also draw a tenth, without labels, into second.jsonl.")
    ] = False,
    unwrap: Annotated[bool, typer.Option("--unwrap", help="Join lines that were wrapped at a page's width.")] = False,
) -> None:
    """Split labelled notes, keeping each patient and each text on one side."""
    numbers = re.fullmatch(r"(\d*\.?\d+)[:：](\d*\.?\d+)[:：](\d*\.?\d+)", ratio)
    if not numbers or not any(shares := [*map(float, numbers.groups())]):
        raise typer.BadParameter("write three numbers, as in 8:1:1 or 9:1:0", param_hint="--ratio")
    from extraction.corpora import splitting
    from extraction.corpora.files import write_records
    from extraction.corpora.reading import read_corpus
    from extraction.errors import ExtractionError

    records = [splitting.unwrap(record) if unwrap else record for record in read_corpus(files, warn=terminal.warn)]
    parts = zip(PARTS, splitting.split_corpus(records, shares, seed), shares, strict=True)
    outputs = {out / f"{name}.jsonl": part for name, part, share in parts if share}
    if not all(outputs.values()):
        raise ExtractionError("There are too few patients or distinct texts to fill every part.")
    if second_labelling:
        outputs[out / "second.jsonl"] = splitting.draw_for_second_labelling(records, seed)
    if taken := [path for path in outputs if path.exists()]:
        raise ExtractionError(f"{taken[0]} exists. Choose another --out, or delete it first.")
    out.mkdir(parents=True, exist_ok=True)
    for path, part in outputs.items():
        write_records(path, part)
        terminal.say(f"{path}: {len(part):,} records")
    if unknown := sum("patient_id" not in record for record in records):
        terminal.warn(f"{unknown:,} records have no patient_id, so each counted as a patient of its own.")


@app.command()
def stats(
    files: Splits,
    chart: Annotated[Path | None, typer.Option(dir_okay=False, metavar="FILE.svg", help="Also draw them.")] = None,
) -> None:
    """Chart the entities of each type in each split."""
    if chart and chart.suffix.lower() != ".svg":
        raise typer.BadParameter("name a file that ends in .svg", param_hint="--chart")
    from extraction.corpora.counting import count_entities, draw_counts
    from extraction.corpora.reading import read_corpus

    splits, names = [read_corpus([path], warn=terminal.warn) for path in files], [path.name for path in files]
    counts = count_entities(splits)
    most = max(map(sum, counts.values()), default=1)
    rows = [[kind, *own, "#" * round(BAR_WIDTH * sum(own) / most)] for kind, own in counts.items()]
    totals = {
        "all entities": [sum(len(record["entities"]) for record in split) for split in splits],
        "relations": [sum(len(record["relations"]) for record in split) for split in splits],
        "records": [*map(len, splits)],
        "characters": [sum(len(record["text"]) for record in split) for split in splits],
    }
    terminal.print_rows(["type", *names, ""], [*rows, *([name, *own, ""] for name, own in totals.items())])
    if chart:
        draw_counts(counts, names, chart)
