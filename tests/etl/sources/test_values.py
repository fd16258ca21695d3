from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etl.sources import ReadOptions, SourceError
from etl.sources.errors import BadValueError
from etl.sources.fields import NoteBuilder
from etl.sources.times import to_time
from etl.sources.values import to_age, to_id, to_sex, to_text


@pytest.mark.parametrize("cell", [123, 123.0, "123.0", " 123\t", "１２３", Decimal("123"), "'123", "123\u200b"])
def test_an_id_is_the_same_however_it_was_typed(cell):
    assert to_id(cell) == "123"


@pytest.mark.parametrize("cell", ["00123", "12E345", "20260304073000000", "110101199003010000", "1.2.3"])
def test_an_id_stays_text(cell):
    assert to_id(cell) == to_id(f'="{cell}"') == cell


@pytest.mark.parametrize("cell", [None, "", "NULL", "N/A", "-", -1, "无", "\\N", float("nan"), "138****8000"])
def test_a_placeholder_is_no_id(cell):
    assert to_id(cell) is None


@pytest.mark.parametrize("cell", ["1.10101E+17", "1,10101E+17", "1E+17", 1.10101199003074e17, "110101199003074000"])
def test_a_rounded_id_is_refused(cell):
    with pytest.raises(BadValueError, match="rounded"):
        to_id(cell)


@pytest.mark.parametrize(
    "cell",
    [
        *("2026/3/4 7:30", "2026-03-04T07:30:00", "2026.3.4 07:30:00.000", "2026年3月4日 7时30分"),
        *("2026年3月4日上午7:30", "２０２６－０３－０４ ０７：３０", "20260304073000", 202603040730),
        *("20260304073000+0800", "2026-03-03T23:30:00Z", "2026-03-03 18:30-05:00", "2026-03-04 07:30:00+08"),
        *("4 Mar 2026 7:30 AM", "March 4, 2026 07:30", 46085.3125, "46085.3125", 1772580600, 1772580600000),
    ],
)
def test_times(cell):
    assert to_time(cell, ReadOptions()) == datetime(2026, 3, 4, 7, 30)


@pytest.mark.parametrize("cell", ["2026年3月14日", "20260314", 20260314.0, "14/3/2026", "3/14/2026", date(2026, 3, 14)])
def test_dates(cell):
    assert to_time(cell, ReadOptions()) == datetime(2026, 3, 14)


def test_the_afternoon_and_other_time_zones():
    assert to_time("2026/3/4 下午 7:30", ReadOptions()) == datetime(2026, 3, 4, 19, 30)
    assert to_time("2026/3/4 12:05 AM", ReadOptions()) == datetime(2026, 3, 4, 0, 5)
    assert to_time("2026-03-04T00:00Z", ReadOptions(timezone="Asia/Urumqi")) == datetime(2026, 3, 4, 6)


@pytest.mark.parametrize("cell", [None, " ", "NULL", "0000-00-00 00:00:00", "1900-01-01", "9999-12-31"])
def test_no_date(cell):
    assert to_time(cell, ReadOptions()) is None


@pytest.mark.parametrize("cell", ["2026-02-30", "昨天", "2026-03", "202603", "2026", "2206-03-04", "2026/3/4 25:00"])
def test_a_date_that_cannot_be_read_is_refused(cell):
    with pytest.raises(BadValueError):
        to_time(cell, ReadOptions())


@pytest.mark.parametrize(
    ("cell", "order", "expected"),
    [
        ("01/02/2024", "dmy", datetime(2024, 2, 1)),
        ("01/02/2024", "mdy", datetime(2024, 1, 2)),
        ("26/03/04", "ymd", datetime(2026, 3, 4)),
        ("04-MAR-26", "dmy", datetime(2026, 3, 4)),
    ],
)
def test_an_ambiguous_date_needs_its_order(cell, order, expected):
    with pytest.raises(SourceError, match=f"--date-order {order}"):
        to_time(cell, ReadOptions())
    assert to_time(cell, ReadOptions(date_order=order)) == expected


def test_a_date_against_the_given_order_is_refused():
    with pytest.raises(BadValueError):
        to_time("3/14/2026", ReadOptions(date_order="dmy"))


@pytest.mark.parametrize(
    ("cell", "years"),
    [
        *[
            (61, 61),
            ("61岁", 61),
            ("061Y", 61),
            ("60余岁", None),
            ("3月", 0.25),
            ("1岁3个月", 1.25),
            ("1岁半", 1.5),
        ],
        *[("0", 0), ("73天", 0.1999), ("不详", None), (-3, None), (999, None), ("60-70", None)],
    ],
)
def test_ages(cell, years):
    assert to_age(cell) == years


def test_sexes():
    assert [*map(to_sex, ["男", 1.0, "m", "女性", "2", "Female", "未知", 0, 9])] == [
        *"MMMFFF",
        None,
        None,
        None,
    ]


def test_text_changes_only_where_it_could_not_be_stored():
    assert to_text(" ａ\0\ud800\x04\r\n&gt;\r") == " ａ\ufffd\ufffd\x04\n&gt;\n"


@given(
    st.sampled_from(["text", "note_id", "patient_id", "noted_at", "age", "sex", "deleted", "department"]),
    st.text("0123456789.-/:+ tz年月日岁半e,") | st.text() | st.floats() | st.integers() | st.binary() | st.datetimes(),
)
def test_no_cell_crashes_a_row(field, cell):
    NoteBuilder({}, ReadOptions(date_order="dmy")).build("row 1", {"text": "发热", field: cell}, [cell])
