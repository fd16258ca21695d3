"""Vetoes a term that differs from a name in side, number, site, approach, negation, malignancy and the like."""

import re
from functools import lru_cache

from etl.naming.wordlists import marks as words
from extraction.text.patterns import any_of

Marks = dict[str, frozenset[str]]  # by kind

_PATTERNS = {
    kind: {mark: re.compile(pattern) for mark, pattern in patterns.items()}
    for kind, patterns in (words.CLAIMS | words.DECISIVE).items()
}
_SITE = re.compile(any_of(words.SITES))
_NUMBER = re.compile(words.NUMBER)


@lru_cache(maxsize=4096)
def marks(text: str) -> Marks:
    found = {
        kind: frozenset(mark for mark, pattern in patterns.items() if pattern.search(text))
        for kind, patterns in _PATTERNS.items()
    }
    numbers = frozenset(words.NUMERALS.get(number, number) for number in _NUMBER.findall(text))
    return found | {"site": frozenset(_SITE.findall(text)), "number": numbers}


def allows(name: str, term: str, precedent: str) -> bool:
    """`precedent` is a name known to have this term. It excuses a difference of a kind in which it equals the name."""
    said, claimed, known = marks(name), marks(term), marks(precedent)
    return all(
        said[kind] == known[kind]
        or (claimed[kind] == said[kind] if kind in words.DECISIVE else claimed[kind] <= said[kind])
        for kind in said
    )


def adds_nothing(aside: str, text: str) -> bool:
    return not aside or all(found <= marks(text)[kind] for kind, found in marks(aside).items())


def names_a_site(text: str) -> bool:
    return bool(_SITE.search(text))


def allows_side(name: str, term: str, precedent: str) -> bool:
    said = marks(name)["side"]
    return said == marks(precedent)["side"] or marks(term)["side"] <= said
