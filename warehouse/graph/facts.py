"""A visit's edges: what all its mentions of a concept, or of a code, say together."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from warehouse.graph.columns import MEASURE_TYPES
from warehouse.graph.findings import Findings
from warehouse.graph.frames import grouped, look_up, rows_of
from warehouse.graph.schema import DENIES, FAMILY_HISTORY_OF, NOT_HOLDING, PLANS, QUANTITIES
from warehouse.measures import sum_up

_OPTIONAL_ENDING = re.compile("(?<=...)[病症]$")  # 高血压病 is 高血压
NOT_AFFIRMING = (DENIES, PLANS, FAMILY_HISTORY_OF)


class Facts(NamedTuple):
    """Tables with a row for each edge. They are apart because a schema may give an attribute any name."""

    ends: pa.Table
    properties: pa.Table


class _Measure(NamedTuple):
    number: float
    unit: str | None
    comparator: str | None


def concept_facts(findings: Findings, attributes: Sequence[str]) -> Facts:
    mentions = findings.mentions.filter(pc.field("edge") != DENIES)
    standing = findings._replace(mentions=pa.concat_tables([mentions, _standing_denials(findings.mentions)]))
    return _describe(standing, ["visit_id", "edge", "type", "concept", "concept_code"], attributes)


def code_facts(findings: Findings, attributes: Sequence[str]) -> Facts:
    """Only for what holds for the patient."""
    holding = findings.mentions.filter(pc.field("code").is_valid() & ~pc.field("edge").isin(NOT_HOLDING))
    return _describe(findings._replace(mentions=holding), ["visit_id", "type", "code"], attributes)


def denied_part(name: str) -> str:
    """A visit that affirms or suspects a name of the same type with this in it does not deny the name.

    So one with 2型糖尿病 does not deny 糖尿病, and one that tests 结核抗体 may deny 结核.
    """
    return _OPTIONAL_ENDING.sub("", name)


def _standing_denials(mentions: pa.Table) -> pa.Table:
    affirming = mentions.filter(~pc.field("edge").isin(NOT_AFFIRMING))
    forms = pc.binary_join_element_wise(affirming["spelling"], affirming["concept"], "\n")
    names = grouped(affirming.append_column("forms", forms), ["visit_id", "type"], forms=("forms", "distinct"))
    texts = pc.binary_join(names["forms"], "\n").to_pylist()
    affirmed = dict(zip(rows_of(names, "visit_id", "type"), texts, strict=True))

    denials = mentions.filter(pc.field("edge") == DENIES)
    denied = list(rows_of(denials, "visit_id", "type", "concept", "spelling"))
    undone = {
        (visit_id, label, concept)
        for visit_id, label, concept, spelling in denied
        for form in {concept, spelling}
        if denied_part(form) in affirmed.get((visit_id, label), "")
    }
    return denials.filter(pa.array([denial[:3] not in undone for denial in denied], pa.bool_()))


def _describe(findings: Findings, keys: list[str], attributes: Sequence[str]) -> Facts:
    mentions = findings.mentions
    # The least of these is the first date and, on that day, the finest: day sorts before month and year.
    period = pc.binary_join_element_wise(mentions["date"].cast(pa.string()), mentions["date_precision"], "")
    facts = grouped(
        mentions.append_column("period", period),
        keys,
        entities=("id", "list"),
        historical=("historical", "all"),
        noted_at=("noted_at", "min"),
        period=("period", "min"),
        # So that `b.last_date > a.date_end` only where some B must have come after some A, however coarse their dates.
        date=("date", "min"),
        date_end=("date_end", "min"),
        last_date=("date", "max"),
    )
    properties = {name: facts[name] for name in ("entities", "historical", "date", "date_end", "last_date")}
    properties["noted"] = facts["noted_at"].cast(pa.date32())
    properties["date_precision"] = pc.utf8_slice_codeunits(facts["period"], len("YYYY-MM-DD"))

    fact_of = pa.table({"id": pc.list_flatten(facts["entities"]), "fact": pc.list_parent_indices(facts["entities"])})
    own = look_up(mentions, "id", fact_of)
    tails = look_up(findings.attributes, "head_id", fact_of).filter(pc.field("fact").is_valid())
    every = pa.table({"fact": pa.arange(0, len(facts))})
    properties["sections"] = _sorted_values(every, own, "section")
    properties["codes"] = _sorted_values(every, own, "code")
    for attribute in attributes:
        own_tails = tails.filter(pc.field("attribute") == attribute)
        properties[attribute] = _sorted_values(every, own_tails, "concept")
        if attribute in QUANTITIES:
            properties.update(zip(QUANTITIES[attribute], _summed_up(every, own_tails), strict=True))
    return Facts(facts.select(keys), pa.table(properties))


def _sorted_values(facts: pa.Table, rows: pa.Table, column: str) -> pa.ChunkedArray:
    """A list for each fact, or null where it has no value."""
    values = grouped(rows.select(["fact", column]).filter(pc.field(column) != ""), ["fact", column]).sort_by(column)
    return look_up(facts, "fact", grouped(values, ["fact"], values=(column, "list")))["values"]


def _summed_up(facts: pa.Table, tails: pa.Table) -> list[pa.ChunkedArray]:
    measured = defaultdict(list)
    for fact, *measure in rows_of(tails.filter(pc.field("number").is_valid()), "fact", *_Measure._fields):
        measured[fact].append(_Measure(*measure))
    columns = pa.struct(zip(("fact", "least", "most", "unit"), (pa.int64(), *MEASURE_TYPES), strict=True))
    sums = pa.array([(fact, *sum_up(own)) for fact, own in measured.items()], columns)
    return look_up(facts, "fact", pa.Table.from_struct_array(sums)).columns[1:]
