"""Applies a definition to one state of the warehouse."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from importlib.metadata import version
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from etl.cohort.columns import Columns, Variable, describe_rows
from etl.cohort.definition import Definition
from etl.cohort.findings import UNMENTIONED, YES, Criterion
from etl.cohort.scope import Scope
from etl.errors import QuestionError
from etl.evidence import require_text
from etl.search.finder import find_stale_synonyms
from etl.workspace import Workspace
from warehouse.sessions import Session
from warehouse.tables import notes
from warehouse.vocabularies import citation


@dataclass(frozen=True)
class Cohort:
    table: pa.Table
    about: dict[str, Any]  # what a paper must cite


def build_cohort(workspace: Workspace, definition: Definition) -> Cohort:
    with workspace.existing_warehouse.reading() as session:
        session.freeze()
        if definition.evidence:
            require_text(session)
        study = _Study(session, definition)
        members = study.select()
        table = pa.table(study.describe(members))
        about = {
            "definition": {name: value for name, value in asdict(definition).items() if value},
            "counts": [{"criterion": name, f"{definition.per}s": count} for name, count in study.counts],
            "terms": {term: criterion.match.describe() for term, criterion in study.criteria.items()},
            "warnings": list(dict.fromkeys(study.warnings(members))),
            "versions": {"emrkb": version("emrkb"), **citation(session)},
            "exported_at": workspace.settings.now(),
        }
    return Cohort(table, about)


class _Study:
    def __init__(self, session: Session, definition: Definition) -> None:
        self._session, self._definition, self._scope = session, definition, Scope(session, definition)
        self._index = [] if definition.after is None else [definition.after]
        required = [*definition.include, *self._index]
        self.criteria = {
            term: Criterion(session, self._scope, term, term in required)
            for term in dict.fromkeys([*required, *definition.exclude, *definition.variables])
        }
        self.counts: list[tuple[str, int]] = []
        self._entering_notes: list[int] = []  # those that meet the first inclusion

    def select(self) -> list[int]:
        units = sa.select(self._scope.unit).where(self._scope.unit.is_not(None)).distinct()
        members = set(self._session.connection.scalars(units))
        self.counts.append(("in the base", len(members)))
        if self._scope.of_notes:
            members = set(self._session.connection.scalars(units.where(*self._scope.of_notes)))
            self.counts.append(("with a note of those dates and types", len(members)))
        for place, term in enumerate(self._definition.include):
            found = self.criteria[term].find(members if place else None)
            members &= {unit for unit, finding in found.items() if finding.status == YES}
            self.counts.append((f"with {term}", len(members)))
            if not place:
                self._entering_notes = [mention.note_id for unit in members for mention in found[unit].mentions]
        for term in self._definition.exclude:
            members -= self.criteria[term].find(members).keys()
            self.counts.append((f"without {term}, even suspected", len(members)))
        return sorted(members)

    def describe(self, members: list[int]) -> Columns:
        definition, entries = self._definition, self._entries(members)
        patients, visits = ([entries[unit][place] for unit in members] for place in (0, 1))
        columns = describe_rows(self._session, definition.per, patients, visits)
        findings = {}
        for term in dict.fromkeys([*definition.include, *self._index, *definition.variables]):
            found = self.criteria[term].find(members, denials=term not in definition.include)
            findings[term] = [found.get(unit, UNMENTIONED) for unit in members]
        for term, own_findings in findings.items():
            types = {concept.type for concept in self.criteria[term].match.everything}
            variable = Variable(self._session, own_findings, types)
            own = variable.facts()
            if definition.after and term in definition.variables and term != definition.after:
                own[f"after {definition.after}"] = variable.order(findings[definition.after])
            if definition.evidence:
                own["evidence"] = variable.evidence()
            columns |= _named(term, own, columns)
        return columns

    def _entries(self, members: Collection[int]) -> dict[int, Any]:
        """The patient and the visit of each member's first note that meets the first inclusion."""
        among = self._session.among
        wanted = [among(notes.c.id, self._entering_notes)] if self._definition.include else self._scope.of_notes
        query = sa.select(self._scope.unit.label("unit"), *notes.c["patient_id", "visit_id", "noted_at"])
        rows = self._session.execute(query.where(among(self._scope.unit, members), *wanted)).all()
        latest_first = sorted(rows, key=lambda row: (row[3] or datetime.max, row[2]), reverse=True)
        return {row[0]: row[1:3] for row in latest_first}

    def warnings(self, members: Collection[int]) -> Iterator[str]:
        yield from find_stale_synonyms(self._session)
        for criterion in self.criteria.values():
            yield from criterion.match.warnings
        if self._scope.dates and (undated := self._count_notes(notes.c.noted_at.is_(None))):
            yield f"{undated:,} notes have no date, so the date range leaves them out."
        if orphans := self._count_notes(self._scope.unit.is_(None)):
            yield f"{orphans:,} notes name no patient, so they are left out. A cohort of visits has them."
        if not members:
            yield f"The cohort is empty: none is left {next(name for name, count in self.counts if not count)}."

    def _count_notes(self, condition: sa.ColumnElement[bool]) -> int:
        return self._session.connection.scalar(sa.select(sa.func.count(notes.c.id)).where(condition)) or 0


def _named(term: str, own: Columns, taken: Mapping[str, object]) -> Columns:
    named = {f"{term}: {name}" if name else term: column for name, column in own.items()}
    if clash := named.keys() & taken.keys():
        raise QuestionError(
            f"The table has a column {min(clash)} already. Put the term's type before it, with a colon."
        )
    return named
