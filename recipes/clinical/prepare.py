"""Gathers what the shipped model learns from: python -m recipes.clinical.prepare DATA OUT

docs/model.md says what DATA holds.
"""

import json
import re
import sys
from pathlib import Path

from extraction.corpora.files import write_records
from extraction.markup import parse_markup
from extraction.schema import Schema
from extraction.text.cleaning import clean
from recipes.files import fill_labels, read_json_lines, read_lines

HERE = Path(__file__).parent
SCHEMA = Schema.load("clinical")

# The code tables also hold classes and remarks, which no note would write as one name.
_PLAIN_NAME = re.compile(r"(?!.*(?:其他|不|未|无|伴|和|或|及|并|的|术后|史|状态|所致|引起))[一-鿿A-Za-z0-9-]{2,16}")
_DIAGNOSTIC = re.compile("活检|检查|造影|穿刺")
_SHINGLE, _TOO_ALIKE = 12, 0.25


def main(data: Path, out: Path) -> None:
    notes = {note["id"]: note["text"] for note in read_json_lines(data / "unlabelled/notes.jsonl")}
    train, dev = (dict(fill_labels(HERE / f"labels-{part}.txt", notes, SCHEMA)) for part in ("train", "dev"))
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
    write_records(out / "train.jsonl", [*given_train, *train.values(), *invented, *hard_cases])
    write_records(out / "dev.jsonl", [*given_dev, *dev.values()])
    write_records(out / "unlabelled.jsonl", ({"text": text} for text in unseen))
    for kind, names in coded_names(data / "codes").items():
        (out / f"{kind}.txt").write_text("\n".join(sorted(set(filter(_PLAIN_NAME.fullmatch, names)))), encoding="utf-8")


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


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
