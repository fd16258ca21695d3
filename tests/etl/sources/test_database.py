import traceback
from datetime import datetime

import pytest
import sqlalchemy as sa

from etl.sources import DatabaseSource, ReadOptions, SourceError
from tests.etl.sources.forms import ROWS, sqlite_url
from tests.etl.sources.reading import outline


def read(*arguments):
    return outline(DatabaseSource(*arguments).read(ReadOptions()))


def execute(url, statements):
    url = sa.make_url(url).set(drivername="postgresql+psycopg2")
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        connection.exec_driver_sql(statements)


@pytest.fixture
def hospital(postgres_url):
    execute(
        postgres_url,
        """
        create schema his;
        create table his."Notes" (病历内容 text, naive timestamp, zoned timestamptz);
        insert into his."Notes" values
            ('发热', '2026-03-04 07:29', '2026-03-03 23:29Z'),
            ('咳嗽', '2026-03-04 07:30', '2026-03-03 23:30Z'),
            ('张三头痛', null, null);
        """,
    )
    return postgres_url


def test_a_table(hospital):
    assert read(hospital, "his.Notes") == ["发热", "咳嗽", "张三头痛"]
    assert DatabaseSource(hospital, "his.Notes").describe(ReadOptions()) == [{"text": "病历内容"}]


@pytest.mark.parametrize("column", ["naive", "zoned", "to_char(naive, 'YYYY/FMMM/FMDD FMHH24:MI')"])
def test_since_keeps_rows_updated_then_or_later_or_never(hospital, column):
    query = f"""select 病历内容::text, {column} as 更新时间 from his."Notes" where 病历内容 not like '% :x%';"""
    assert read(hospital, query, datetime(2026, 3, 4, 7, 30)) == ["咳嗽", "张三头痛"]


def test_times_stored_as_text_are_compared_as_times(tmp_path):
    assert read(sqlite_url(tmp_path, ROWS), "notes", datetime(2026, 10, 1)) == [ROWS[2]["text"]]


def test_it_never_writes(hospital):
    execute(
        hospital,
        """create function wipe() returns text as $$ delete from his."Notes"; select '' $$ language sql""",
    )
    for query in ('delete from his."Notes" returning *', "select wipe() as text"):
        with pytest.raises(SourceError):
            read(hospital, query)
    assert len(read(hospital, "his.Notes")) == 3


def test_an_error_quotes_no_data(hospital):
    with pytest.raises(SourceError, match="InvalidTextRepresentation") as caught:
        read(hospital, 'select 病历内容::int as text from his."Notes" where naive is null')
    assert "张三" not in "".join(traceback.format_exception(caught.value))


def test_a_missing_sqlite_file_is_not_created(tmp_path):
    with pytest.raises(SourceError, match="does not exist"):
        read(f"sqlite:///{tmp_path / 'his.db'}", "notes")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:{}@his/emr",
        "postgresql://me@his/emr?password={}",
        "mssql:///?odbc_connect=DSN%3Da;PWD%3D{}",
    ],
)
def test_the_password_is_no_part_of_its_identity(url):
    source = DatabaseSource(url.format("hunter2"), "notes")
    assert "hunter2" not in source.location + repr(source)
    assert source.fingerprint() == DatabaseSource(url.format("other"), "notes", datetime.now()).fingerprint()
    assert source.fingerprint() != DatabaseSource(url.format("hunter2"), "reports").fingerprint()
