"""How much of real notes gets a code, and how fast: python -m recipes.coding.reach DATA EXTRACTED

DATA is as for `measure`, with icd10.txt, icd9cm3.txt and drugs.json. EXTRACTED is the output of `emrkb extract`.
"""

import json
import random
import resource
import sys
import time
from pathlib import Path

from etl.naming.matcher import Matcher
from etl.naming.tables import read_code_table, read_pairs

_TABLES = {"Disease": "icd10.txt", "Surgery": "icd9cm3.txt", "Drug": "drugs.json"}
_NAMES = 100_000


def report_coverage(data: Path, extracted: Path) -> None:
    notes = map(json.loads, extracted.read_text(encoding="utf-8").rstrip("\n").split("\n"))
    entities = [entity for note in notes for entity in note["entities"]]
    for type, table in _TABLES.items():
        names = [entity["text"] for entity in entities if entity["type"] == type]
        coded = sum(bool(match.code) for match in Matcher(read_code_table(data / table)).match(names))
        print(f"{type}: {coded / len(names):.0%} of {len(names)} mentions coded")


def report_speed(data: Path) -> None:
    """On terms with a word put before them and one character changed, which most rules fail on."""
    terms, chance = read_code_table(data / "cdn/icd10-beijing-v601.xlsx"), random.Random(0)
    names: set[str] = set()
    while len(names) < _NAMES:
        term, other = chance.choice(terms).term, chance.choice(terms).term
        names.add(chance.choice(["", "左侧", "慢性", "重度"]) + term.replace(chance.choice(term), other[0], 1))
    for pairs in ([], read_pairs(data / "cdn/train.json")):
        start = time.process_time()
        Matcher(terms, pairs).match(list(names))
        seconds, megabytes = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{len(names)} names, {len(terms)} terms, {len(pairs)} pairs: {seconds:.0f} CPU s, {megabytes:.0f} MB")


if __name__ == "__main__":
    data, extracted = map(Path, sys.argv[1:])
    report_speed(data)
    report_coverage(data, extracted)
