"""A file is a series of parts: its tables and documents."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

from etl.sources.errors import SourceError
from etl.sources.notes import Item, Unread


@dataclass(frozen=True)
class Part:
    """Its items are lazy, and can be read only until the next part is asked for."""

    items: Iterable[Item]
    mapping: dict[str, str] = field(default_factory=dict)  # field → column, if it is a table
    kind: Literal["notes", "textless table", "other"] = "notes"

    @classmethod
    def unread(cls, reason: str) -> "Part":
        return cls([Unread("", reason)], kind="other")


def within(place: str, parts: Iterable[Part]) -> Iterator[Part]:
    """The same parts, with `place` in front of their positions and errors."""
    with _errors_at(place):
        for part in parts:
            yield replace(part, items=_placed(place, part.items))


def items_of(parts: Iterable[Part]) -> Iterator[Item]:
    for part in _requiring_text(parts):
        for item in part.items:
            item.position = item.position or "whole file"
            yield item


def mappings_of(parts: Iterable[Part]) -> list[dict[str, str]]:
    return [part.mapping for part in _requiring_text(parts) if part.mapping]


def _requiring_text(parts: Iterable[Part]) -> Iterator[Part]:
    """A table without text is only reported if it lies beside notes. Alone, it is an error."""
    held_back: list[Part] = []
    found_text = False
    for part in parts:
        found_text = found_text or part.kind == "notes"
        if part.kind == "textless table":
            held_back.append(part)
        else:
            yield part
    if held_back and not found_text:
        raise SourceError(next(item.reason for item in held_back[0].items if isinstance(item, Unread)))
    yield from held_back


def _placed(place: str, items: Iterable[Item]) -> Iterator[Item]:
    with _errors_at(place):
        for item in items:
            item.position = f"{place}, {item.position}" if item.position else place
            yield item


@contextmanager
def _errors_at(place: str) -> Iterator[None]:
    try:
        yield
    except SourceError as error:
        raise SourceError(f"{place}: {error}") from None
