import random
import time
import timeit
from datetime import date
from functools import partial

import pytest

from etl.timing import date_entities
from etl.timing.dating import DATES
from etl.timing.wordlists import CUES
from tests.etl.timing.dated import NOTED, as_table, dates_of, parse

PIECES = [
    *(word for words in CUES.values() for word in words),
    *"2024-03-05 2024年 3月 6月1日 10年 前 近 半 于 因 至 4.16 0 99 十 两三 天".split(),
    *"（ ） ， 、 “ ” 病史 以 收入院 昨日 同年".split(),
    *["主诉：", "既往史：", "\n出院诊断：", "查体：", "入院日期：", "<br>", "&gt;", "\0", "㎎", "𠀀", " 08:30\n"],
    *["[胃癌]", "[切除术]", "[化疗]"] * 12,
]


def test_no_entities():
    assert date_entities(as_table([]), ["无不适"], [NOTED]) == DATES.empty_table()
    assert date_entities(as_table([]), [], []) == DATES.empty_table()


def test_a_coarse_date_is_the_first_day_of_its_period():
    assert dates_of(["2024年3月[腹痛]，曾[呕血]。", "", "2年前[发热]"], [NOTED] * 3).to_pydict() == {
        "date": [date(2024, 3, 1), None, date(2023, 1, 1)],
        "date_precision": ["month", None, "year"],
        "historical": [False, True, False],
    }


def test_any_note_is_dated_alike_alone_and_in_a_batch_and_never_after_it_was_written():
    chance = random.Random(7)
    notes = ["".join(chance.choices(PIECES, k=chance.randrange(40))) for _ in range(300)]
    noted = [chance.choice([NOTED, None, date(2024, 2, 29), date.min, date.max]) for _ in notes]
    alone = [(row, day) for note, day in zip(notes, noted, strict=True) for row in dates_of([note], [day]).to_pylist()]
    assert dates_of(notes, noted).to_pylist() == [row for row, _ in alone]
    assert all(row["date"] <= day for row, day in alone if row["date"] and day)
    assert all((row["date"] is None) == (row["date_precision"] is None) for row, _ in alone)


@pytest.mark.parametrize(
    "piece",
    [
        "1",
        "十",
        "2024-03-05、",
        "[癌]术后",
        "[癌]史3年",
        "因",
        "(3月前",
        "以收入",
        "已停",
        "无[癌]史",
        "已行[癌]4周期",
        "[癌]陈旧",
        "查体:[癌]诊断:[癌]",
    ],
)
def test_time_is_linear(piece):
    def seconds(repeats):
        text, rows = parse(piece * repeats + "[癌]")
        dating = partial(date_entities, as_table(rows), [text], [NOTED])
        return min(timeit.repeat(dating, timer=time.process_time, repeat=2, number=1))

    assert seconds(8000) < 30 * seconds(800) + 0.02
