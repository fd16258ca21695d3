"""Short ways to read what a test has written."""

import traceback

import pytest

from etl.sources import ReadOptions, SourceError, discover


def read(path, **options):
    return [item for source in discover([path]).sources for item in source.read(ReadOptions(**options))]


def outline(items):
    """A note as its text, anything else as its type and position."""
    return [getattr(item, "text", f"{type(item).__name__} at {item.position}") for item in items]


def failure(path, **options):
    """What a log would show of the error, chained causes included."""
    with pytest.raises(SourceError) as caught:
        read(path, **options)
    return "".join(traceback.format_exception(caught.value.with_traceback(None)))
