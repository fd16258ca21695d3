import re

from hypothesis import given
from hypothesis import strategies as st

from extraction.text.patterns import any_of

CHARACTERS = "ab]^-|"


@given(st.lists(st.text(CHARACTERS, min_size=1, max_size=3), min_size=1), st.text(CHARACTERS, max_size=4))
def test_matches_the_longest_word(words, text):
    match = re.match(any_of(words), text)
    assert (match and match[0]) == max(filter(text.startswith, words), key=len, default=None)


def test_a_gap_lies_only_inside_a_word():
    assert re.findall(any_of(["姓", "姓名", "住院号"], gap=" ?"), "姓 名，姓 张，住 院号 ") == [
        "姓 名",
        "姓",
        "住 院号",
    ]
