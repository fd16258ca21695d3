"""Regular expressions from word lists."""

import re
from collections.abc import Iterable
from itertools import groupby


def any_of(words: Iterable[str], gap: str = "") -> str:
    """Matches the longest of the words. Grouping by first character spares the engine most of the list."""
    branches = []
    for first, group in groupby(sorted(set(words)), key=lambda word: word[0]):
        rests = sorted((word[1:] for word in group), key=len, reverse=True)
        endings = "|".join("".join(gap + re.escape(character) for character in rest) for rest in rests)
        branches.append(f"{re.escape(first)}(?:{endings})")
    return f"(?:{'|'.join(branches)})"


def after_any_of(words: Iterable[str]) -> str:
    """A look-behind for words of unequal length."""
    by_length = groupby(sorted(words, key=len), key=len)
    return f"(?:{'|'.join(f'(?<={any_of(group)})' for _, group in by_length)})"
