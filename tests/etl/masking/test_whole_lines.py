"""Lines as hospitals write them, where the rules meet: exactly the identifiers are masked."""

from pathlib import Path

import pytest

from etl.masking import mask
from tests.etl.masking.marked import source_of, starred

CASES = Path(__file__).with_name("whole_lines.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", CASES)
def test_whole_lines(case):
    assert mask(source_of(case)) == starred(case)
