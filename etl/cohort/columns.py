"""The columns of a cohort's table. They depend on the definition and on the terms' types, not on the rows."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date

import pyarrow as pa
import sqlalchemy as sa

from etl.cohort.findings import YES, Finding
from etl.evidence import find_sentences
from warehouse.graph.schema import QUANTITIES
from warehouse.graph.visits import describe_patients, describe_visits
from warehouse.measures import sum_up, written_units
from warehouse.mentions import Mention, Value, read_values
from warehouse.sessions import Session
from warehouse.tables import models

Columns = dict[str, pa.Array]
_SENTENCES_A_CELL = 5
_DETAILS = (
    "first date",
    "date precision",
    "first noted",
    *(name.replace("_", " ") for own in QUANTITIES.values() for name in own),
)


def without_details(table: pa.Table) -> pa.Table:
    """What fits on a screen."""
    return table.select([name for name in table.column_names if name.rpartition(": ")[2] not in _DETAILS])


def describe_rows(session: Session, per: str, patients: Sequence[int | None], visits: Sequence[int]) -> Columns:
    sexes = {own["id"]: own["sex"] for own in describe_patients(session, {own for own in patients if own})}
    described = {visit["id"]: visit for visit in describe_visits(session, visits)}
    kinds = {"date": pa.date32(), "age": pa.float64(), "department": pa.string()}
    return {
        "patient": pa.array(patients, pa.int64()),
        **({"visit": pa.array(visits, pa.int64())} if per == "visit" else {}),
        "sex": pa.array([sexes.get(patient) for patient in patients], pa.string()),
        **{name: pa.array([described[visit][name] for visit in visits], kind) for name, kind in kinds.items()},
    }


class Variable:
    """One term's columns, named without the term."""

    def __init__(self, session: Session, findings: Sequence[Finding], types: Collection[str]) -> None:
        self._session, self._findings = session, findings
        self._held = [finding.mentions if finding.status == YES else [] for finding in findings]
        ids = [mention.id for mentions in self._held for mention in mentions]
        self._values = {name: read_values(session, ids, name) for name in _quantities_of(session, types)}

    def facts(self) -> Columns:
        firsts = [_first_date(own) for own in self._held]
        noted = [min((m.noted for m in own if m.noted), default=None) for own in self._held]
        columns = {
            "": pa.array([finding.status for finding in self._findings], pa.string()),
            "first date": pa.array([day for day, _ in firsts], pa.date32()),
            "date precision": pa.array([precision for _, precision in firsts], pa.string()),
            "first noted": pa.array(noted, pa.date32()),
        }
        for attribute, values in self._values.items():
            columns |= _measured(attribute, [[v for m in own for v in values.get(m.id, ())] for own in self._held])
        return columns

    def order(self, starts: Sequence[Finding]) -> pa.Array:
        pairs = zip(self._held, starts, strict=True)
        return pa.array([_order(own, s.mentions) if own and s.status == YES else None for own, s in pairs], pa.string())

    def evidence(self) -> pa.Array:
        """The sentences that the cells rest on."""
        chosen = [list(dict.fromkeys(self._telling(finding.mentions))) for finding in self._findings]
        sentences = find_sentences(self._session, [mention.id for own in chosen for mention in own])
        cells = []
        for own in chosen:
            lines = list(dict.fromkeys(sentences[mention.id].cited for mention in own))
            more = [f"[and {len(lines) - _SENTENCES_A_CELL} more]"] if len(lines) > _SENTENCES_A_CELL else []
            cells.append("\n".join(lines[:_SENTENCES_A_CELL] + more) or None)
        return pa.array(cells, pa.string())

    def _telling(self, mentions: Sequence[Mention]) -> Iterator[Mention]:
        """The earliest, the first and the last with a date, and the first with each dose or result."""
        dated = [mention for mention in mentions if mention.date]
        yield from (*mentions[:1], *dated[:1], *dated[-1:])
        for values in self._values.values():
            firsts: dict[str, Mention] = {}
            for mention in mentions:
                for value in values.get(mention.id, ()):
                    firsts.setdefault(value.name, mention)
            yield from firsts.values()


def _quantities_of(session: Session, types: Collection[str]) -> list[str]:
    schemas = session.connection.scalars(sa.select(models.c.schema))
    relations = [relation for schema in schemas for relation in schema["relations"].values()]
    return sorted({own["attribute"] for own in relations if {*own["heads"]} & {*types}} & QUANTITIES.keys())


def _measured(attribute: str, rows: Sequence[Sequence[Value]]) -> Mapping[str, pa.Array]:
    """The least of 150mg and 85mg/m2 would mean nothing, so numbers in several units give none."""
    numbers = [[value for value in own if value.number is not None] for own in rows]
    sums = [sum_up(own) if len(written_units(own)) <= 1 else (None, None, None) for own in numbers]
    columns = {
        attribute: pa.array(["; ".join(dict.fromkeys(v.name for v in own)) or None for own in rows], pa.string())
    }
    for place, name in enumerate(QUANTITIES[attribute]):
        kind = pa.string() if name.endswith("unit") else pa.float64()
        columns[name.replace("_", " ")] = pa.array([own[place] for own in sums], kind)
    return columns


def _first_date(mentions: Sequence[Mention]) -> tuple[date | None, str | None]:
    """None where an older note has it undated: the earliest date is then known not to be the first."""
    day, precision = min(((own.date, own.date_precision) for own in mentions if own.date), default=(None, None))
    if day and any(own.noted and own.noted < day for own in mentions):
        return None, None
    return day, precision


def _order(mentions: Sequence[Mention], starts: Sequence[Mention]) -> str:
    """Only what the dates prove."""
    started_by = min(start.happened_by or date.max for start in starts)
    if any(mention.date and mention.date > started_by for mention in mentions):
        return YES
    over_by = max(mention.happened_by or date.max for mention in mentions)
    return "no" if all(start.date and over_by < start.date for start in starts) else "unknown"
