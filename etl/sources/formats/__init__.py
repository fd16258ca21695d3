"""One reader a format, found by the file's suffix."""

from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from etl.sources.formats import archives, cda, delimited, excel, json_files, parquet, plain_text
from etl.sources.formats.payload import Payload
from etl.sources.options import ReadOptions
from etl.sources.parts import Part, within

READERS: dict[str, Callable[[Payload, ReadOptions], Iterator[Part]]] = {
    ".csv": delimited.read,
    ".tsv": delimited.read,
    ".xlsx": excel.read,
    ".xlsm": excel.read,
    ".xls": excel.read,
    ".json": json_files.read,
    ".jsonl": json_files.read,
    ".ndjson": json_files.read,
    ".parquet": parquet.read,
    ".txt": plain_text.read,
    ".xml": cda.read,
}


def is_known(name: str) -> bool:
    suffix = PurePosixPath(name.lower().removesuffix(".gz")).suffix
    return suffix in READERS or suffix == ".zip"


def read_parts(payload: Payload, options: ReadOptions) -> Iterator[Part]:
    payload.stream.seek(0)
    if not is_known(payload.name):
        yield Part.unread(f"its format is not one of {', '.join(READERS)}, .gz or .zip")
    elif payload.suffix == ".gz":
        with archives.gunzip(payload) as content:
            yield from read_parts(content, options)
    elif payload.suffix == ".zip":
        for number, member in archives.unzip(payload, wanted=is_known):
            yield from within(f"member {number}", read_parts(member, options))
    else:
        yield from READERS[payload.suffix](payload, options)
