"""Gathers what the shipped `tcm` model learns from: python -m recipes.tcm.prepare DATA OUT"""

import sys
from pathlib import Path

from extraction.corpora.files import write_records
from extraction.schema import Schema
from recipes.files import fill_labels, read_json_lines

HERE = Path(__file__).parent


def main(data: Path, out: Path) -> None:
    cases = {case["id"]: case["text"] for case in read_json_lines(data / "unlabelled/tcm.jsonl")}
    out.mkdir(parents=True, exist_ok=True)
    for part in ("train", "dev"):
        own = dict(fill_labels(HERE / f"labels-{part}.txt", cases, Schema.load("tcm")))
        write_records(out / f"{part}.jsonl", [*read_json_lines(data / f"tcm/{part}.jsonl"), *own.values()])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
