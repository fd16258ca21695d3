"""Gathers what the shipped model learns from: python -m recipes.clinical.prepare DATA OUT

docs/model.md says what DATA holds. None of its text may be passed on, so the labels kept beside this file give
each run of characters as its length: `u7 2{S|4}1` labels the third to the sixth of the seven characters of u7.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from extraction.markup import parse_markup
from extraction.records import Record
from extraction.schema import Schema
from extraction.text.cleaning import clean

HERE = Path(__file__).parent
SCHEMA = Schema.load("clinical")

# The code tables also hold classes and remarks, which no note would write as one name.
_PLAIN_NAME = re.compile(r"(?!.*(?:其他|不|未|无|伴|和|或|及|并|的|术后|史|状态|所致|引起))[一-鿿A-Za-z0-9-]{2,16}")
_DIAGNOSTIC = re.compile("活检|检查|造影|穿刺")
_SHINGLE, _TOO_ALIKE = 12, 0.25


def main(data: Path, out: Path) -> None:
    notes = {note["id"]: note["text"] for note in read_json_lines(data / "unlabelled/notes.jsonl")}
    train, dev = (dict(fill_labels(HERE / f"labels-{part}.txt", notes)) for part in ("train", "dev"))
    hard_cases = [parse_markup(line.replace("\\n", "\n"), SCHEMA) for line in read_lines(HERE / "hard-cases.txt")]
    given_train, given_dev, test = (
        read_json_lines(data / f"clinical/{part}.jsonl") for part in ("train", "dev", "test")
    )

    unlabelled = [text for note, text in notes.items() if note not in train and note not in dev]
    for part in sorted(data.glob("yidu-s4k/subtask1_training_part*.txt")):
        unlabelled += [note["originalText"] for note in read_json_lines(part)]
    unlabelled += [line.partition("|||")[0] for line in read_lines(data / "cmeee/train_data.txt")]
    held_out = {shingle for note in (*given_dev, *dev.values(), *test) for shingle in shingles(note["text"])}
    unseen = [text for text in unlabelled if len((own := shingles(text)) & held_out) <= _TOO_ALIKE * len(own)]

    out.mkdir(parents=True, exist_ok=True)
    invented = read_json_lines(HERE / "invented.jsonl")
    write_json_lines(out / "train.jsonl", [*given_train, *train.values(), *invented, *hard_cases])
    write_json_lines(out / "dev.jsonl", [*given_dev, *dev.values()])
    write_json_lines(out / "unlabelled.jsonl", ({"text": text} for text in unseen))
    for kind, names in coded_names(data / "codes").items():
        write_lines(out / f"{kind}.txt", sorted(set(filter(_PLAIN_NAME.fullmatch, names))))


def fill_labels(path: Path, notes: Mapping[str, str]) -> Iterator[tuple[str, Record]]:
    for note, markup in map(str.split, read_lines(path)):
        record = parse_markup(re.sub(r"(?<![^|}])\d+", lambda run: "_" * int(run[0]), markup), SCHEMA)
        if len(record["text"]) != len(notes[note]):
            raise ValueError(f"{note} is not the text that was labelled")
        yield note, {**record, "text": notes[note]}


def coded_names(codes: Path) -> dict[str, list[str]]:
    diseases, operations = (
        [line.split(" ", 1) for line in read_lines(codes / f)] for f in ("icd10.txt", "icd9cm3.txt")
    )
    drug_lists = json.loads((codes / "drugs.json").read_text(encoding="utf-8")).values()
    return {
        "Disease": [name for code, name in diseases if code[0] not in "RUVWXYZ"],  # symptoms and circumstances
        "Surgery": [
            name for code, name in operations if code < "87" and name[-1] == "术" and not _DIAGNOSTIC.search(name)
        ],
        "Drug": [re.sub(r"\n|[(（].*", "", drug["name"]) for part in drug_lists for drug in part["medicines"]],
    }


def shingles(text: str) -> set[str]:
    cleaned = clean(text).text
    return {cleaned[start : start + _SHINGLE] for start in range(len(cleaned) - _SHINGLE + 1)}


def read_lines(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()]


def read_json_lines(path: Path) -> list[Any]:
    return [*map(json.loads, read_lines(path))]


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def write_json_lines(path: Path, records: Iterable[Any]) -> None:
    write_lines(path, (json.dumps(record, ensure_ascii=False) for record in records))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
