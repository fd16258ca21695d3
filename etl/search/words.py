"""Finds a word inside a name, where it keeps its meaning."""

import re
from collections.abc import Collection

from etl.search.wordlists import FALSE_FRIENDS, TRUE_FRIENDS, UNDOING_AFTER, UNDOING_BEFORE

_LATIN = re.compile("[A-Za-z]{2}|[0-9]{2}")
_UNDOING_BEFORE = re.compile("|".join(UNDOING_BEFORE))
_UNDOING_AFTER = re.compile("|".join(UNDOING_AFTER))


def find_word(forms: Collection[str], name: str) -> list[tuple[int, int]]:
    """A false friend of one form is one of all: 心源性哮喘病 is no 哮喘病."""
    name = without_false_friends(forms, name)
    spans = (found.span() for form in forms for found in re.finditer(re.escape(form), name))
    return [span for span in spans if stands(name, *span)]


def without_false_friends(forms: Collection[str], name: str) -> str:
    for other in sorted(other for form in forms for other in FALSE_FRIENDS.get(form, "").split()):
        if other in name and not any(other in own and own in name for own in TRUE_FRIENDS):
            name = name.replace(other, " " * len(other))
    return name


def stands(name: str, start: int, end: int) -> bool:
    """Not cut out of a Latin word or a number (I度 in II度), nor undone by what is beside it."""
    return not (
        any(_LATIN.fullmatch(name[edge - 1 : edge + 1]) for edge in (start, end) if edge)
        or _UNDOING_BEFORE.search(f"{name[:start]}▸{name[start:]}")
        or _UNDOING_AFTER.match(name, end)
    )
