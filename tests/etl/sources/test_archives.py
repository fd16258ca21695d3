import gzip

from etl.sources import FileSource, ReadOptions, limits
from tests.etl.sources.forms import zip_bytes
from tests.etl.sources.reading import failure, outline, read

NOTES = "id,text\n1,发热\n"


def test_members_that_hold_no_notes_are_reported_by_number(file):
    members = {"张三.pdf": "", "a.csv": "姓名\n张三\n", "b.zip": zip_bytes({"c.csv": NOTES}), "d.xml": "<a/>"}
    path = file(zip_bytes(members), ".zip")
    items = read(path)
    assert outline(items) == ["Unread at member 1", "发热", "Unread at member 4", "Unread at member 2"]
    assert items[1].position == "member 3, member 1, row 2"
    assert FileSource(path).describe(ReadOptions()) == [{"text": "text", "note_id": "id"}]


def test_member_names_in_gbk(file):
    # The last byte of 癨 is a backslash.
    content = zip_bytes({"NAME.csv": NOTES}).replace(b"NAME", "张癨".encode("gbk"))
    assert outline(read(file(content, ".zip"))) == ["发热"]


def test_an_error_names_the_member_by_number(file):
    message = failure(file(zip_bytes({"a.csv": NOTES, "张三.csv": 'text\n"发热'}), ".zip"))
    assert "member 2: the quote opened in row 2" in message
    assert "张三" not in message


def test_a_damaged_member_fails_without_its_name(file):
    content = bytearray(zip_bytes({"张三.csv": NOTES}))
    content[45] ^= 1
    message = failure(file(bytes(content), ".zip"))
    assert "damaged" in message
    assert "张三" not in message


def test_a_password_is_named_as_the_cause(file):
    content = bytearray(zip_bytes({"张三.csv": NOTES}))
    content[content.index(b"PK\1\2") + 8] |= 1
    assert "password" in failure(file(bytes(content), ".zip"))


def test_the_unpacked_size_is_limited(file, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MIB)
    padding = b"\n" * 2 * limits.MIB
    assert "over 1 MiB" in failure(file(gzip.compress(padding), ".csv.gz"))
    assert "over 1 MiB" in failure(file(zip_bytes({"a.zip": zip_bytes({"a.csv": padding})}), ".zip"))


def test_nesting_is_limited(file):
    content = zip_bytes({"a.csv": NOTES})
    for _ in range(limits.ARCHIVE_DEPTH):
        content = zip_bytes({"a.zip": content})
    assert "nested" in failure(file(content, ".zip"))
