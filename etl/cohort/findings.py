"""What one term's mentions say of each patient or visit, by the rules that make the graph's edges."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date, datetime
from typing import NamedTuple

from etl.cohort.scope import Scope
from etl.search.finder import fact_types, match_term
from warehouse.graph.schema import DENIES, NOT_HOLDING, SUSPECTS
from warehouse.mentions import Mention, standing_denials
from warehouse.sessions import Session

YES, SUSPECTED, DENIED, NOT_MENTIONED = "yes", "suspected", "denied", "not mentioned"


class Finding(NamedTuple):
    status: str
    mentions: list[Mention]  # those that give it that status, earliest first


UNMENTIONED = Finding(NOT_MENTIONED, [])


class Criterion:
    def __init__(self, session: Session, scope: Scope, term: str, required: bool) -> None:
        self._session, self._unit = session, scope.unit
        words, self._limits = scope.limits(term)
        self.match = match_term(session, words, fact_types(session), required)

    def find(self, among: Collection[int] | None = None, denials: bool = False) -> dict[int, Finding]:
        """By patient or visit. Yes beats suspected, which beats denied. Plans and relatives give nothing."""
        members = self._unit.is_not(None) if among is None else self._session.among(self._unit, among)
        mentions = self.match.read(self._session, members, *self._limits)
        deniable = {concept.id for concept in self.match.deniable} if denials else set()
        denied = [own for own in mentions if own.edge == DENIES and own.concept_id in deniable]
        by_status = {
            DENIED: list(standing_denials(self._session, denied)),
            SUSPECTED: [own for own in mentions if own.edge == SUSPECTS],
            YES: [own for own in mentions if own.edge not in NOT_HOLDING],
        }
        findings: dict[int, Finding] = {}
        for status, own in by_status.items():
            grouped = defaultdict(list)
            for mention in sorted(own, key=_earliness):
                grouped[getattr(mention, self._unit.name)].append(mention)
            findings |= {unit: Finding(status, group) for unit, group in grouped.items()}
        return findings


def _earliness(mention: Mention) -> tuple[date, datetime, int]:
    return mention.date or mention.noted or date.max, mention.noted_at or datetime.max, mention.id
