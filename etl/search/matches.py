"""What a term stands for in one state of the base."""

from dataclasses import dataclass, field
from typing import NamedTuple

import sqlalchemy as sa

from etl.terms import Concept
from warehouse.mentions import Condition, Mention, read_mentions
from warehouse.sessions import Session
from warehouse.tables import entities, relations
from warehouse.views import entity_codes

_NAMES_SHOWN = 12


class Sited(NamedTuple):
    concept: Concept
    site_id: int
    site: str


class Coded(NamedTuple):
    concept: Concept
    code: str


@dataclass
class Match:
    concepts: set[Concept] = field(default_factory=set)  # with every mention
    sited: set[Sited] = field(default_factory=set)  # with the mentions at that site
    rival_sites: set[int] = field(default_factory=set)  # unless they also lie at another of these
    coded: set[Coded] = field(default_factory=set)  # with the mentions that have that code
    deniable: set[Concept] = field(default_factory=set)  # 无IV度骨髓抑制 does not deny 骨髓抑制
    passed_over: set[Concept] = field(default_factory=set)  # names that hold the word, but do not count
    unwanted: list["Match"] = field(default_factory=list)  # whose mentions do not count, whatever else matches them
    warnings: list[str] = field(default_factory=list)

    @property
    def everything(self) -> set[Concept]:
        return self.concepts | {own.concept for own in self.sited} | {own.concept for own in self.coded}

    def add(self, other: "Match") -> None:
        self.concepts |= other.concepts
        self.sited |= other.sited
        self.rival_sites |= other.rival_sites
        self.coded |= other.coded
        self.deniable |= other.deniable
        self.passed_over = (self.passed_over | other.passed_over) - self.everything

    def remove(self, unwanted: "Match") -> None:
        gone = unwanted.concepts
        self.passed_over |= self.everything & gone
        self.concepts -= gone
        self.sited = {own for own in self.sited - unwanted.sited if own.concept not in gone}
        self.coded = {own for own in self.coded - unwanted.coded if own.concept not in gone}
        # A site or a code belongs to a mention, so the name stays for its other mentions.
        kept = self.everything
        sited = {own for own in unwanted.sited if own.concept in kept}
        coded = {own for own in unwanted.coded if own.concept in kept}
        if sited or coded:
            self.unwanted.append(Match(sited=sited, rival_sites=unwanted.rival_sites, coded=coded))

    def read(self, session: Session, *limits: Condition) -> list[Mention]:
        unwanted = {mention.id for own in self.unwanted for mention in own.read(session, *limits)}
        return [
            own for own in read_mentions(session, self._kinds_of_mention(session), *limits) if own.id not in unwanted
        ]

    def _kinds_of_mention(self, session: Session) -> list[Condition]:
        kinds = [session.among(entities.c.concept_id, [own.id for own in self.concepts])] if self.concepts else []
        if self.sited:
            pairs = sa.tuple_(*relations.c["head_concept_id", "tail_concept_id"])
            own = pairs.in_(sorted((sited.concept.id, sited.site_id) for sited in self.sited))
            rival = sa.select(relations.c.head_id).where(
                relations.c.head_id == entities.c.id,
                relations.c.confident,
                session.among(relations.c.tail_concept_id, self.rival_sites - {s.site_id for s in self.sited}),
            )
            located = sa.select(relations.c.head_id).where(own, relations.c.confident)
            kinds.append(entities.c.id.in_(located) & ~rival.exists())
        for entity_type in sorted({own.concept.type for own in self.coded}):
            coded = [own for own in self.coded if own.concept.type == entity_type]
            with_code = sa.select(entity_codes.c.entity_id).where(
                entity_codes.c.type == entity_type, session.among(entity_codes.c.code, {own.code for own in coded})
            )
            named = session.among(entities.c.concept_id, {own.concept.id for own in coded})
            kinds.append(entities.c.id.in_(with_code) & named)
        return kinds

    def describe(self) -> dict[str, list[str]]:
        """For a paper's appendix. Shortest first, so that the plain names lead."""
        lists = {
            "names": {own.name for own in self.concepts},
            "names_at_a_site": {f"{own.concept.name} at {own.site}" for own in self.sited},
            "names_with_a_code": {f"{own.concept.name} {own.code}" for own in self.coded},
            "not_counted": {f"{own.name} ({own.type})" for own in self.passed_over},
        }
        lists["not_counted"].update(*(names for own in self.unwanted for names in own.describe().values()))
        return {kind: sorted(names, key=lambda name: (len(name), name)) for kind, names in lists.items() if names}


def abridge(names: list[str]) -> str:
    rest = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {rest:,} more" if rest > 0 else "")
