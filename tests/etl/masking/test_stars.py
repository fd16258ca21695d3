"""What holds for any text."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etl.masking import mask
from etl.masking.wordlists import fields, medicine, names, people, places, words
from extraction.text.cleaning import clean

FRAGMENTS = [
    *words("姓名： 患者 医师 主任 其子 张 三 王建国 高 黄连 ，男 45岁 、 ·"),
    *words("住院号 电话 138 0013 8000 12 - * 住址： 中山路"),
    *words('5号 @ a.cn <b> </b> <a title=" "> <!-- --> &amp; &#49; ㎎ （ ）'),
    *" \n\u200b\0\ud800",
]
notes = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join) | st.text()
identifiers = st.lists(st.sampled_from(FRAGMENTS), max_size=3)


@given(notes, identifiers)
def test_only_stars_are_written(note, known):
    assert all(after in (before, "*") for before, after in zip(note, mask(note, known), strict=True))


@given(notes, identifiers)
def test_masking_twice_changes_nothing(note, known):
    masked = mask(note, known)
    assert mask(masked, known) == masked


@pytest.mark.parametrize(
    "piece",
    [
        *words("1 0 王 a * @ 号 路 男 ( &"),
        "1 ",
        "1-",
        "王·",
        "王伟、",
        "王亚男、",
        "姓名：",
        "住址",
        "家住",
        "路1号",
        "号1",
        "<!--",
        "<b a=b",
    ],
)
def test_time_is_linear(piece):
    def seconds(length):
        note = "患者" + piece * (length // len(piece)) + "主任>"
        start = time.process_time()
        mask(note, ["11", "王王", "1111111"])
        return time.process_time() - start

    # Ten times the text would take a hundred times as long if a rule were quadratic.
    assert seconds(20_000) < 30 * seconds(2_000) + 0.05


@pytest.mark.parametrize("module", [fields, medicine, names, people, places])
def test_word_lists_are_written_as_cleaned_text(module):
    listed = [word for name, wordlist in vars(module).items() if name.isupper() for word in wordlist]
    assert [word for word in listed if clean(word).text != word] == []
