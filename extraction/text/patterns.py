"""Regular expressions from word lists."""

import re
from collections.abc import Iterable
from itertools import groupby


def any_of(words: Iterable[str], gap: str = "") -> str:
    """Matches the longest of the words."""
    return f"(?:{'|'.join(branches_of(words, gap))})"


def branches_of(words: Iterable[str], gap: str = "") -> list[str]:
    """One for each first character. A search skips ahead only if every branch of its pattern opens with a literal."""
    by_first = groupby(sorted(set(words)), key=lambda word: word[0])
    return [re.escape(first) + _endings([word[1:] for word in group], gap) for first, group in by_first]


def _endings(rests: list[str], gap: str) -> str:
    """With few groups and repeats, which are slow to compile and to try."""
    longer = sorted((rest for rest in rests if len(rest) > 1), key=len, reverse=True)
    endings = [gap.join(map(re.escape, rest)) for rest in longer]
    if lasts := [re.escape(rest) for rest in rests if len(rest) == 1]:
        endings.append(lasts[0] if len(lasts) == 1 else f"[{''.join(lasts)}]")
    if not endings:
        return ""
    ending = gap + (endings[0] if len(endings) == 1 else f"(?:{'|'.join(endings)})")
    return f"(?:{ending}|)" if "" in rests else ending


def after_any_of(words: Iterable[str]) -> str:
    """A look-behind for words of unequal length."""
    by_length = groupby(sorted(words, key=len), key=len)
    return f"(?:{'|'.join(f'(?<={any_of(group)})' for _, group in by_length)})"
