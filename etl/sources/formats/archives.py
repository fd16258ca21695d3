""".gz and .zip. Each member is unpacked whole, so a damaged one fails before any of its rows are read."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO

from etl.sources import limits
from etl.sources.errors import SourceError
from etl.sources.formats.payload import Payload
from etl.sources.strays import is_stray

_IN_MEMORY_BYTES = 16 * limits.MIB


@contextmanager
def gunzip(archive: Payload) -> Iterator[Payload]:
    name = archive.name[: -len(".gz")]
    with _archive_errors(), _unpacked(archive, name, gzip.open(archive.stream)) as content:
        yield content


def unzip(archive: Payload, wanted: Callable[[str], bool]) -> Iterator[tuple[int, Payload]]:
    """Its files, numbered from 1 in the archive's own order. Those not wanted come without their bytes."""
    # Only suffixes matter, and they survive whatever encoding the names are in.
    with _archive_errors(), zipfile.ZipFile(archive.stream) as opened:
        files = enumerate((info for info in opened.infolist() if not info.is_dir()), 1)
        members = {n: info for n, info in files if not any(map(is_stray, PurePosixPath(info.filename).parts))}
        archive.allowance.check(sum(info.file_size for info in members.values() if wanted(info.filename)))
        for number, info in members.items():
            try:
                packed = opened.open(info) if wanted(info.filename) else io.BytesIO()
            except RuntimeError:
                raise SourceError("it has a password or an unusual compression: unpack it first") from None
            with _unpacked(archive, info.filename, packed) as member:
                yield number, member


@contextmanager
def _unpacked(archive: Payload, name: str, packed: IO[bytes] | gzip.GzipFile) -> Iterator[Payload]:
    if archive.depth >= limits.ARCHIVE_DEPTH:
        raise SourceError(f"archives are nested more than {limits.ARCHIVE_DEPTH} deep: unpack the outer one")
    # A large member goes to a private file with no name, which not even a kill leaves behind.
    with packed, SpooledTemporaryFile(_IN_MEMORY_BYTES) as stream:
        while block := packed.read(limits.MIB):
            archive.allowance.spend(len(block))
            stream.write(block)
        yield Payload(name, stream, archive.allowance, archive.depth + 1)


@contextmanager
def _archive_errors() -> Iterator[None]:
    try:
        yield
    except (
        EOFError,
        NotImplementedError,
        UnicodeDecodeError,
        gzip.BadGzipFile,
        lzma.LZMAError,
        zipfile.BadZipFile,
        zlib.error,
    ):
        raise SourceError("the archive is truncated or damaged: copy or export it again") from None
