"""Walks a JSON document of any size, one array element at a time.

Streaming libraries refuse what real exports hold and the standard decoder accepts: NaN, lone surrogates and
unescaped control characters.
"""

import json
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from etl.sources import limits
from etl.sources.errors import SourceError

DECODER = json.JSONDecoder(strict=False)

_NOT_SPACE = re.compile(r"\S")
_BLOCK_CHARACTERS = 256 * 1024
_LONGEST_NUMBER = 1024
_DEEPEST_WRAPPER = 4


class Leaf(NamedTuple):
    keys: tuple[str, ...]  # of the objects around it
    in_array: bool
    value: Any


def walk(text: IO[str]) -> Iterator[Leaf]:
    """Each element of the outermost arrays, and each value that lies in no array."""
    cursor = _Cursor(text)
    while cursor.peek():
        yield from _leaves(cursor, ())


def outermost(text: IO[str]) -> Iterator[Any]:
    """The document's value whole, or its values if several follow one another."""
    cursor = _Cursor(text)
    while cursor.peek():
        yield cursor.value()


def _leaves(cursor: "_Cursor", keys: tuple[str, ...]) -> Iterator[Leaf]:
    if cursor.skip("["):
        for _ in cursor.members_until("]"):
            yield Leaf(keys, True, cursor.value())
    elif len(keys) < _DEEPEST_WRAPPER and cursor.skip("{"):
        for _ in cursor.members_until("}"):
            key = str(cursor.value())
            cursor.expect(":")
            yield from _leaves(cursor, (*keys, key))
    else:
        yield Leaf(keys, False, cursor.value())


class _Cursor:
    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._buffer = ""
        self._place = 0
        self._lines_before = 0

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while not (match := _NOT_SPACE.search(self._buffer, self._place)):
            if not self._read_more():
                return ""
        self._place = match.start()
        return match[0]

    def skip(self, mark: str) -> bool:
        found = self.peek() == mark
        self._place += found
        return found

    def expect(self, mark: str) -> None:
        if not self.skip(mark):
            raise self._malformed()

    def members_until(self, closing: str) -> Iterator[None]:
        while not self.skip(closing):
            yield
            if self.peek() != closing:
                self.expect(",")

    def value(self) -> Any:
        self.peek()
        if len(self._buffer) - self._place < _LONGEST_NUMBER:  # Half a number would decode without error.
            self._read_more()
        while True:
            try:
                value, self._place = DECODER.raw_decode(self._buffer, self._place)
            except (ValueError, RecursionError):
                if not self._read_more():
                    raise self._malformed() from None
            else:
                return value

    def _read_more(self) -> bool:
        pending = len(self._buffer) - self._place
        if pending > limits.RECORD_CHARACTERS:
            raise self._malformed(f"malformed, or has a record over {limits.RECORD_CHARACTERS:,} characters,")
        block = self._text.read(max(pending, _BLOCK_CHARACTERS))
        self._lines_before += self._buffer.count("\n", 0, self._place)
        self._buffer, self._place = self._buffer[self._place :] + block, 0
        return bool(block)

    def _malformed(self, fault: str = "truncated or malformed") -> SourceError:
        line = self._lines_before + self._buffer.count("\n", 0, self._place) + 1
        return SourceError(f"the JSON is {fault} from line {line}: export it again")
