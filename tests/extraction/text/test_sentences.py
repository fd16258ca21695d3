import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.text.sentences import MAX_WINDOW, find_windows, split_notes


@pytest.mark.parametrize(
    ("note", "sentences"),
    [
        ("头痛。发热！肺炎？\n咳嗽", ["头痛。", "发热!", "肺炎?", "咳嗽"]),
        ("体温36.8℃，T.36.8，B.P. 120/80。", ["体温36.8℃,t.36.8,b.p. 120/80。"]),
        ("示“胃癌。”予化疗", ['示"胃癌。"', "予化疗"]),
        (" 。\n\n ", []),
    ],
)
def test_splits(note, sentences):
    assert split_notes([note])["text"].to_pylist() == sentences


def test_a_long_sentence_is_cut_at_clause_marks():
    text = "无恶心、呕吐,伴头痛;" * 100
    windows = list(find_windows(text))
    assert len(windows) > 1
    assert {text[window.own_end - 1] for window in windows} == {";"}


@given(st.lists(st.sampled_from(["痛" * 150, "痛", ",", ";", "、", " ", "。", "\n"]), max_size=30))
def test_each_character_is_owned_by_exactly_one_window_that_fits(parts):
    text = "".join(parts)
    windows = list(find_windows(text))
    owned = [place for window in windows for place in range(window.own_start, window.own_end)]
    assert owned == sorted(set(owned))
    assert {place for place, character in enumerate(text) if character == "痛"} <= set(owned)
    assert all(w.start <= w.own_start < w.own_end <= w.end <= w.start + MAX_WINDOW for w in windows)
