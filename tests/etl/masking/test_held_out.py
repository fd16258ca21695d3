"""The score in docs/privacy.md. The cases are model-written, without sight of the rules; never tune a rule on them."""

from pathlib import Path

from etl.masking import mask
from tests.etl.masking.marked import marked_spans, source_of

CASES = Path(__file__).with_name("held_out.txt").read_text(encoding="utf-8").splitlines()
CASES = [case.replace("⏎", "\n") for case in CASES]


def test_nearly_every_identifier_is_wholly_masked():
    total, missed = 0, []
    for case in CASES:
        source = source_of(case)
        masked = mask(source)
        for start, end in marked_spans(case):
            total += 1
            if masked[start:end].strip("*"):
                missed.append(source[start:end])
    print(f"{total - len(missed)} of {total} wholly masked; missed: {missed}")
    assert total >= 150
    assert len(missed) <= 0.02 * total
