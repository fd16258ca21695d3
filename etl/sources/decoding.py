"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, TextIO

from etl.sources import limits
from etl.sources.errors import SourceError
from extraction.text.encodings import encoding_of

# Stands for bytes that the encoding cannot explain, so that they cost one row and not the file.
UNDECODABLE = "\ufdd0"

_SAMPLE_BYTES = 64 * 1024
_BYTES_INSIDE_CHARACTERS = bytes(range(0x30, 0x100))
_CUT_SHORT = ("unexpected end of data", "incomplete multibyte sequence", "truncated data")


def _mark_undecodable(error: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(error, UnicodeDecodeError)
    if error.reason in _CUT_SHORT:
        raise SourceError("the file ends inside a character, so it is truncated: export it again") from None
    try:
        return codecs.lookup_error("surrogatepass")(error)
    except UnicodeError:
        return UNDECODABLE, error.end


codecs.register_error("emrkb.mark", _mark_undecodable)


@contextmanager
def open_text(stream: IO[bytes], encoding: str | None) -> Iterator[TextIO]:
    """The stream from its start, without a BOM and with LF line ends. It stays open afterwards."""
    encoding = encoding or _encoding_of(_sample(stream))
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, errors="emrkb.mark")
    try:
        if text.read(1) != "\ufeff":
            text.seek(0)
        yield text
    except UnicodeError:
        raise SourceError(f"the file is not {encoding} text: correct --encoding") from None
    finally:
        if not stream.closed:
            text.detach()


def read_text(stream: IO[bytes], encoding: str | None) -> str:
    with open_text(stream, encoding) as text:
        return _within_limit(text.read(limits.RECORD_CHARACTERS + 1))


def read_lines(text: IO[str]) -> Iterator[str]:
    return map(_within_limit, iter(partial(text.readline, limits.RECORD_CHARACTERS + 1), ""))


def _within_limit(record: str) -> str:
    if len(record) > limits.RECORD_CHARACTERS:
        raise SourceError(f"a line or document is over {limits.RECORD_CHARACTERS:,} characters: split it")
    return record


def _sample(stream: IO[bytes]) -> bytes:
    """The first block that can tell encodings apart, ending on a whole character."""
    stream.seek(0)
    blocks = iter(partial(stream.read, _SAMPLE_BYTES), b"")
    block = next((block for block in blocks if not block.isascii()), b"") + stream.read(_SAMPLE_BYTES)
    if stream.read(1):
        block = block.rstrip(_BYTES_INSIDE_CHARACTERS)
        block += b"\0" * (len(block) % 2)
    return block


def _encoding_of(sample: bytes) -> str:
    if not (encoding := encoding_of(sample)):
        raise SourceError("the text is damaged, or is not UTF-8, GB18030 or UTF-16: name its encoding with --encoding")
    return encoding
