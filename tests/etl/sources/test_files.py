import hashlib
import os
from datetime import datetime

import pytest

from etl.sources import FileSource, ReadOptions, SourceError, discover
from tests.etl.sources.forms import write
from tests.etl.sources.reading import outline, read


def test_discovery(tmp_path):
    wanted = [write(tmp_path / name, "") for name in ("a/b.CSV", "a/c/d.jsonl.gz", "e.txt")]
    unknown = [write(tmp_path / name, "") for name in ("f.pdf", "g.tar.gz")]
    for name in (".git/a.txt", "__MACOSX/a.csv", "~$a.xlsx", "Thumbs.db", "._a.csv", "home/shard.parquet"):
        write(tmp_path / name, "")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "link.txt").symlink_to(tmp_path / "e.txt")

    found = discover([tmp_path / "e.txt", tmp_path, tmp_path / "a"], exclude=tmp_path / "home")

    assert [source.path for source in found.sources] == wanted
    assert found.unknown == unknown


def test_a_folder_inside_the_excluded_one_is_read_if_asked_for(tmp_path):
    path = write(tmp_path / "inbox/a.csv", "")
    assert discover([path.parent], exclude=tmp_path).sources == [FileSource(path)]


def test_a_missing_path_is_named_only_beside_the_message(tmp_path):
    path = tmp_path / "张三.csv"
    with pytest.raises(SourceError) as caught:
        discover([path])
    assert (caught.value.path, "张三" in str(caught.value)) == (path, False)
    with pytest.raises(SourceError, match=r"cannot be read: No such file or directory$"):
        list(FileSource(path).read(ReadOptions()))


def test_the_fingerprint_is_of_the_content(file):
    assert FileSource(file("text")).fingerprint() == hashlib.sha256(b"text").hexdigest()


@pytest.mark.parametrize(
    "folder",
    ["20260304", "dt=2026-03-04/ward", "2026年3月4日", "2026/03/04", "2025-01-01/emr_20260304/20269999"],
)
def test_a_dump_is_dated_by_its_nearest_dated_folder(tmp_path, folder):
    path = write(tmp_path / folder / "20240101.csv", "")
    assert FileSource(path).dumped_at("Asia/Shanghai") == datetime(2026, 3, 4, 23, 59, 59)


def test_else_by_its_modification_time(file):
    path = file("")
    os.utime(path, (0, 1772580600))
    assert FileSource(path).dumped_at("Asia/Shanghai") == datetime(2026, 3, 4, 7, 30)


@pytest.mark.parametrize("text", ["患者发热", "姓名\t张三\t性别\t男\n主诉\t发热", "病历内容\n发热,咳嗽", "[主诉]发热"])
def test_a_text_file_that_only_resembles_a_table_is_one_note(file, text):
    assert outline(read(file(text, ".txt"))) == [text]
