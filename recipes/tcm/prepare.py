"""Gathers what the shipped `tcm` model learns from: python -m recipes.tcm.prepare DATA OUT"""

import re
import sys
from pathlib import Path
from random import Random

from extraction.corpora.files import write_records
from extraction.markup import parse_markup
from extraction.schema import Schema
from recipes.files import fill_labels, read_json_lines, read_lines

HERE = Path(__file__).parent
SCHEMA = Schema.load("tcm")
FILLINGS = 20
BLANKS = {"症": "[^舌苔脉不无]{2,4}", "舌": "[舌苔脉].{1,4}"}


def main(data: Path, out: Path) -> None:
    cases = {case["id"]: case["text"] for case in read_json_lines(data / "unlabelled/tcm.jsonl")}
    out.mkdir(parents=True, exist_ok=True)
    for part in ("train", "dev"):
        own = dict(fill_labels(HERE / f"labels-{part}.txt", cases, SCHEMA))
        write_records(out / f"{part}.jsonl", [*read_json_lines(data / f"tcm/{part}.jsonl"), *own.values()])

    # The case records hardly ever write 否认, or speak of a relative: patterns teach that, filled with real symptoms.
    labelled, random = read_json_lines(out / "train.jsonl"), Random(0)
    symptoms = [r["text"][e["start"] : e["end"]] for r in labelled for e in r["entities"] if e["type"] == "Symptom"]
    names = {blank: [name for name in symptoms if re.fullmatch(shape, name)] for blank, shape in BLANKS.items()}
    patterns = read_lines(HERE / "assertions.txt") * FILLINGS
    filled = (re.sub("[症舌]", lambda blank: random.choice(names[blank[0]]), pattern) for pattern in patterns)
    write_records(out / "assertions.jsonl", (parse_markup(markup, SCHEMA) for markup in filled))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
