"""Finds a word inside a name, where it keeps its meaning."""

import re

from etl.search.wordlists import FALSE_FRIENDS, UNDOING_AFTER, UNDOING_BEFORE

_LATIN = re.compile("[A-Za-z]{2}|[0-9]{2}")


def find_word(word: str, name: str) -> list[tuple[int, int]]:
    name = without_false_friends(word, name)
    return [found.span() for found in re.finditer(re.escape(word), name) if stands(name, *found.span())]


def without_false_friends(word: str, name: str) -> str:
    for other in FALSE_FRIENDS.get(word, "").split():
        name = name.replace(other, " " * len(other))
    return name


def stands(name: str, start: int, end: int) -> bool:
    """Not cut out of a Latin word or a number (I度 in II度), nor undone by what is beside it."""
    return not (
        any(_LATIN.fullmatch(name[edge - 1 : edge + 1]) for edge in (start, end) if edge)
        or name.endswith(tuple(UNDOING_BEFORE), 0, start)
        or name.startswith(tuple(UNDOING_AFTER), end)
    )
