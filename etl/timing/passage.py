"""A note's cleaned text, and what lies around a place in it."""

import re

REACH = 120  # no rule looks further, which keeps the work linear

_OPENING = re.compile(r'(?:^|[,;。\n:( ."]|患者|患儿|病人)[于在自约从至但故遂]{0,3}\Z')
_FULL_STOP = re.compile(r"\.(?=[\u4e00-\u9fff])")


class Passage:
    __slots__ = ("_clauses", "covered", "text")

    def __init__(self, text: str, covered: bytes) -> None:
        """`covered` has a 1 for each character of an entity."""
        self.text, self.covered = text, covered
        self._clauses = _FULL_STOP.sub(",", text).replace(";", ",").replace("。", ",").replace("\n", ",")

    def clause_start(self, position: int) -> int:
        limit = max(position - REACH, 0)
        return self._clauses.rfind(",", limit, position) + 1 or limit

    def clause_end(self, position: int) -> int:
        end = self._clauses.find(",", position, position + REACH)
        return end if end >= 0 else min(position + REACH, len(self.text))

    def subject_start(self, position: int, end: int) -> int:
        """The start of this clause, or of the one before if this has no entity up to `end`: 口服阿司匹林，已停用."""
        first = self.clause_start(position)
        if not self.has_entity(first, end) and self.text.endswith(",", 0, first):
            return self.clause_start(first - 1)
        return first

    def opens_clause(self, position: int) -> bool:
        return self.preceded_by(_OPENING, position)

    def preceded_by(self, pattern: re.Pattern[str], position: int, reach: int = 6) -> bool:
        return pattern.search(self.text, max(position - reach, 0), position) is not None

    def has_entity(self, start: int, end: int) -> bool:
        return self.covered.find(1, max(start, end - REACH, 0), end) >= 0

    def entities_start(self, end: int) -> int:
        """Where the unbroken run of entities that reaches `end` starts: `end` itself if there is none."""
        limit = max(end - REACH, 0)
        return self.covered.rfind(0, limit, end) + 1 or limit
