import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from extraction.code_points import substrings


@given(st.text("aé血𠮷\x00\ufeff", max_size=8), st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), max_size=5))
def test_substrings_are_pythons_slices(text, places):
    spans = np.sort(np.array(places, dtype=np.int64).reshape(-1, 2).clip(max=len(text)))
    assert substrings(text, *spans.T).to_pylist() == [text[start:end] for start, end in spans]
