"""Reads a name as a code table would word it."""

import re
from collections.abc import Iterator, Sequence

from etl.naming.guards import adds_nothing
from etl.naming.synonyms import Synonyms, respell
from etl.naming.wordlists import diagnoses, operations

# A hyphen or a stop between two numbers stays: I-II is not III.
_PUNCTUATION = re.compile(r"(?<![\dIV])[-.]|[-.](?![\dIV])|[\"'·。()]|[,;、:]+$|^[,;、:*]+")
_BRACKETED = re.compile(r"\((?:非.{1,3}性)\)|\(([^()]*)(?<![期变型级])\)")  # a stage or a type is never optional
_UNSPECIFIED = re.compile(r"^未特指的|,?未特指的?$|NOS$")
_SIDE = re.compile("[左右双单]")
_MOST_READINGS = 256

Rules = Sequence[tuple[re.Pattern[str], str]]


class Wording:
    """The rules for diagnoses, or for operations. Every text is folded."""

    def __init__(self, type: str, synonyms: Synonyms) -> None:
        rules = operations if type == "Surgery" else diagnoses
        self._type, self._synonyms = type, synonyms
        self._same, self._looser = _compiled(rules.SAME), _compiled(rules.LOOSER)
        self._movable = re.compile(rules.MOVABLE)
        self.usual_codes = {
            self.preferred_key(name): code for code, names in rules.USUAL_CODES.items() for name in names.split()
        }

    def key(self, text: str) -> str:
        """Equal for wordings that mean the same."""
        text = respell(self._type, text)
        for pattern, replacement in self._same:
            if pattern.search(text):
                text = pattern.sub(replacement, text)
        text = _PUNCTUATION.sub("", text)
        return "".join(sorted(set(self._movable.findall(text)))) + self._movable.sub("", text)

    def preferred_key(self, name: str) -> str:
        return self.key(self._synonyms.preferred(self._type, name))

    def sideless(self, key: str) -> str:
        return self._movable.sub(lambda word: _SIDE.sub("", word[0]), key)

    def readings(self, name: str) -> Iterator[tuple[bool, str]]:
        """The key of the name, then those of ever vaguer names that are still true of it."""
        found = [self._synonyms.preferred(self._type, name)]
        yield False, self.key(found[0])
        for pattern, replacement in self._looser:
            for looser in [pattern.sub(replacement, reading) for reading in found if pattern.search(reading)]:
                if looser and looser not in found and len(found) < _MOST_READINGS:
                    found.append(looser)
                    yield True, self.preferred_key(looser)

    def other_names(self, term: str) -> set[str]:
        """A term's synonym, and the term without "unspecified" or the bracketed words that ICD makes optional."""
        bare = _BRACKETED.sub("", term)
        short = _BRACKETED.sub(lambda part: "" if adds_nothing(part[1] or "", bare) else part[0], term)
        return {self._synonyms.preferred(self._type, name) for name in (term, _UNSPECIFIED.sub("", short))} - {term}


def _compiled(rules: Sequence[tuple[str, str]]) -> Rules:
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]
