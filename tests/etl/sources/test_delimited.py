import tracemalloc

import pytest

from etl.sources import FileSource, ReadOptions, limits
from tests.etl.sources.reading import failure, outline, read


@pytest.mark.parametrize(
    "content",
    [
        "id,text\r1,发热\r2,咳嗽",
        "id,text,\n1,发热,\n2,咳嗽,\n",
        "id,text\n1,发热,\n2,咳嗽,\n",
        'id, text\n1, "发热"\n2, 咳嗽\n',
        "sep=|\nid|text\n1|发热\n2|咳嗽\n",
        "病历内容\n导出时间：2026-03-04\nid,text\n1,发热\n2,咳嗽\n",
        "id,text\n文书编号,病历内容\n1,发热\n2,咳嗽\n",
        '\ufeff"id","text"\n1,发热\n\ufeff"id","text"\n2,咳嗽\n',
        "甲,乙,text\n入院记录,主诉,发热\n入院记录,主诉,咳嗽\n",
        "病历内容\n甲,text\n1,发热\n2,咳嗽\n",
        "text\n发热\ntext\n咳嗽\n",
    ],
)
def test_habits_of_exports(file, content):
    assert outline(read(file(content))) == ["发热", "咳嗽"]


def test_commas_in_notes_do_not_decide_the_delimiter(file):
    assert outline(read(file("id;text\n1;发热,咳嗽,咳痰,胸闷\n"))) == ["发热,咳嗽,咳痰,胸闷"]


@pytest.mark.parametrize(
    "row", ["2,发热,咳嗽,内科", "2,发热,咳嗽,", "2,发热", '2,"发"热,内科', "2,,内科", "2,NULL,内科"]
)
def test_a_bad_row_costs_only_itself(file, row):
    items = read(file(f"id,text,科室\n1,头痛,内科\n{row}\n3,头晕,内科\n"))
    assert outline(items) == ["头痛", "BadRow at row 3", "头晕"]
    assert "发" not in items[1].reason


def test_a_reason_names_the_column_and_not_the_value(file):
    [bad] = read(file("记录时间,text\n张三,发热\n"))
    assert bad.reason == "column 记录时间 is not a date such as 2026-03-04 07:30"


def test_an_ambiguous_date_stops_the_file(file):
    message = failure(file("记录时间,text\n05/06/2024,发热\n"))
    assert "row 2: column 记录时间" in message
    assert "05/06" not in message


def test_rows_above_the_header_do_not_vanish(file):
    assert outline(read(file("1,发热,内科\nid,text,科室\n2,咳嗽,内科\n"))) == ["BadRow at row 1", "咳嗽"]


def test_a_second_table_is_not_read_under_the_first_header(file):
    assert "row 3 is the header of a second table" in failure(file("id,text\n1,发热\ntext,id\n咳嗽,2\n"))


@pytest.mark.parametrize("ending", ['2,"张三发\n热', "2,张三发", "2,张三,内科".encode()[:-1]])
def test_a_truncated_file_fails(file, ending):
    ending = ending if isinstance(ending, bytes) else ending.encode()
    message = failure(file("id,text,科室\n1,头痛,内科\n".encode() + ending), encoding="utf-8")
    assert "truncated" in message
    assert "张三" not in message


def test_an_empty_file_is_reported(file):
    assert outline(read(file(""))) == ["Unread at whole file"]


def test_a_long_note_is_whole_or_refused(file):
    longest = "咳" * limits.NOTE_CHARACTERS
    assert outline(read(file(f"text\n{longest}\n{longest}嗽\n"))) == [longest, "BadRow at row 3"]


def test_an_endless_line_is_refused(file, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 100)
    assert "over 100 characters" in failure(file("text\n" + "咳" * 101))


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8", "utf-16"])
def test_the_encoding_is_found_after_a_long_stretch_of_ascii(file, encoding):
    lines = ["id,text", *["1," + "fever " * 100] * 200, *["2," + "左腘窝上方疼痛" * 100] * 200]
    assert read(file("\n".join(lines).encode(encoding)))[-1].text == "左腘窝上方疼痛" * 100


def test_undecodable_bytes_cost_one_row_once_the_encoding_is_named(file):
    path = file("text\n发热\n".encode() + b"\xff\xff\n" + "咳\0\ud800\n".encode(errors="surrogatepass"))
    assert "--encoding" in failure(path)
    assert outline(read(path, encoding="utf-8")) == ["发热", "BadRow at row 3", "咳\ufffd\ufffd"]


def test_memory_does_not_grow_with_the_file(file):
    def peak(rows):
        source = FileSource(file("id,text\n" + f"1,{'发热，咳嗽。' * 200}\n" * rows))
        tracemalloc.start()
        try:
            assert sum(1 for _ in source.read(ReadOptions(encoding="utf-8"))) == rows
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(4000) < 1.2 * peak(400)
