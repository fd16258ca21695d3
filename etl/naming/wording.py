"""Reads a name as a code table would word it."""

import re
from collections.abc import Iterator, Sequence
from types import ModuleType

from etl.naming.guards import marks
from etl.naming.synonyms import Synonyms

_PUNCTUATION = re.compile(r"(?<![\dA-Z])\.|\.(?!\d)|[-\s\"'·。()]|[,;、:]+$|^[,;、:*]+")
_BRACKETED = re.compile(r"\([^()]*\)")
_UNSPECIFIED = re.compile(r"^未特指的|,?未特指的?$|NOS$")
_SIDE = re.compile("[左右双单]")
_MOST_READINGS = 256


class Wording:
    """The rules for one type of name. Every text is folded."""

    def __init__(self, type: str, rules: ModuleType, synonyms: Synonyms) -> None:
        self._type, self._synonyms = type, synonyms
        self._same, self._looser, self._at_a_site = map(_compiled, (rules.SAME, rules.LOOSER, rules.AT_A_SITE))
        self._movable = re.compile(rules.MOVABLE)

    def key(self, text: str) -> str:
        """Equal for texts that mean the same."""
        text = _PUNCTUATION.sub("", _rewrite(self._synonyms.preferred(self._type, text), self._same))
        return "".join(sorted(set(self._movable.findall(text)))) + self._movable.sub("", text)

    def sideless(self, key: str) -> str:
        return self._movable.sub(lambda word: _SIDE.sub("", word[0]), key)

    def readings(self, name: str) -> Iterator[str]:
        """The keys of the name and then of ever vaguer names that are still true of it."""
        found = [self._synonyms.preferred(self._type, name)]
        yield self.key(found[0])
        for pattern, replacement in self._looser:
            for looser in [pattern.sub(replacement, reading) for reading in found]:
                if looser and looser not in found and len(found) < _MOST_READINGS:
                    found.append(looser)
                    yield self.key(looser)

    def at_site(self, name: str, site: str) -> str:
        return self._synonyms.preferred("Anatomy", site) + _rewrite(name, self._at_a_site)

    def can_shorten(self, term: str) -> bool:
        return "(" in term or bool(_UNSPECIFIED.search(term))

    def short_key(self, term: str) -> str:
        """Without "unspecified", or the bracketed words that ICD lets a name leave out."""
        short = _BRACKETED.sub(lambda part: part[0] if any(marks(part[0]).values()) else "", term)
        return self.key(_UNSPECIFIED.sub("", short))


def _compiled(rules: Sequence[tuple[str, str]]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]


def _rewrite(text: str, rules: Sequence[tuple[re.Pattern[str], str]]) -> str:
    for pattern, replacement in rules:
        if pattern.search(text):
            text = pattern.sub(replacement, text)
    return text
