"""Measures the matcher: python -m recipes.coding.measure DATA/codes [--held-out]

It holds n7k/ (code.txt, train.xlsx, val.xlsx) and cdn/ (icd10-beijing-v601.xlsx, train.json). Without --held-out it
cross-validates on the training pairs alone, which is the only figure to tune on.
"""

import argparse
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from etl.naming.folding import fold
from etl.naming.glossary import Glossary
from etl.naming.hierarchy import category
from etl.naming.matcher import Matcher
from etl.naming.tables import Term, read_code_table, read_pairs

Case = tuple[str, list[str]]  # a name and its right terms

_FOLDS = 5


class Verdict(NamedTuple):
    is_coded: bool
    has_right_term: bool
    has_right_category: bool  # C16 or 43


def main(data: Path, is_held_out: bool) -> None:
    operations, diagnoses = map(read_code_table, (data / "n7k/code.txt", data / "cdn/icd10-beijing-v601.xlsx"))
    n7k = read_cases(data / "n7k/train.xlsx")
    cdn, cdn_held_out = split(read_cases(data / "cdn/train.json"), 0)
    if is_held_out:
        n7k_held_out = read_cases(data / "n7k/val.xlsx")
        report("Yidu-N7K val, with pairs", list(judge(operations, n7k, n7k_held_out)))
        report("Yidu-N7K val, table alone", list(judge(operations, [], n7k_held_out)))
        report("CHIP-CDN held out, with pairs", list(judge(diagnoses, cdn, cdn_held_out)))
        report("CHIP-CDN held out, table alone", list(judge(diagnoses, [], cdn_held_out)))
    else:
        for title, terms, cases in (("Yidu-N7K", operations, n7k), ("CHIP-CDN", diagnoses, cdn)):
            verdicts = [verdict for part in range(_FOLDS) for verdict in judge(terms, *split(cases, part))]
            report(f"{title}, cross-validated", verdicts)


def read_cases(path: Path) -> list[Case]:
    return [(name, [term for _, term in pairs]) for name, pairs in groupby(read_pairs(path), lambda pair: pair[0])]


def split(cases: Sequence[Case], part: int) -> tuple[list[Case], list[Case]]:
    return [case for at, case in enumerate(cases) if at % _FOLDS != part], list(cases[part::_FOLDS])


def judge(terms: Sequence[Term], known: Sequence[Case], asked: Sequence[Case]) -> Iterator[Verdict]:
    matcher = Matcher(terms, [(name, term) for name, right in known for term in right])
    listed = Glossary(terms).by_text
    for (_, right), (code, term, _) in zip(asked, matcher.match([name for name, _ in asked]), strict=True):
        categories = {category(own.code) for text in right for own in listed.get(fold(text), ())}
        if code and term:
            yield Verdict(True, fold(term) in map(fold, right), category(code) in categories)
        else:
            yield Verdict(False, False, False)


def report(title: str, verdicts: Sequence[Verdict]) -> None:
    coded, right, near = map(sum, zip(*verdicts, strict=True))
    print(
        f"{title}: {coded} of {len(verdicts)} coded ({coded / len(verdicts):.1%}); of those, "
        f"{right / max(coded, 1):.1%} have a right term and {near / max(coded, 1):.1%} a right category"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true")
    arguments = parser.parse_args()
    main(arguments.data, arguments.held_out)
