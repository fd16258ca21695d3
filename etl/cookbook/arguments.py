"""Turns what a user gives a query into the values that are bound to it. No word of theirs enters its text."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from etl.cookbook.queries import Parameter, Query
from etl.errors import QuestionError
from etl.quantities import parse_quantity
from etl.search.by_code import find_codes, unknown_code
from etl.search.finder import fact_types, find_stale_synonyms, match_term
from etl.search.terms import parse_term
from extraction.text.cleaning import clean
from warehouse.graph.hierarchy import code_key
from warehouse.sessions import Session


@dataclass
class Arguments:
    values: dict[str, Any] = field(default_factory=dict)
    terms: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # the names that each matched
    warnings: list[str] = field(default_factory=list)


def bind(session: Session, query: Query, given: Mapping[str, object]) -> Arguments:
    texts = {own.name: own.default for own in query.parameters if own.default} | {
        name: ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        for name, value in given.items()
    }
    if texts.keys() != {own.name for own in query.parameters}:
        example = " ".join(map("=".join, query.example.items()))
        raise QuestionError(f"{query.name} takes {query.usage}, as in {example}.")
    arguments, types = Arguments(warnings=[*find_stale_synonyms(session)]), fact_types(session)
    for parameter in query.parameters:
        text = texts[parameter.name]
        if parameter.kind in _READERS:
            arguments.values[parameter.name] = _read(parameter, text)
        elif parameter.kind == "code":
            arguments.values[parameter.name] = _code_keys(session, text, types)
        else:
            own = [kind for kind in parameter.kind.split("|") if kind in types]
            match = match_term(session, text, own, required=not parameter.may_match_nothing, names_only=True)
            arguments.values[parameter.name] = sorted({concept.name for concept in match.concepts})
            arguments.terms[text] = match.describe()
            arguments.warnings += match.warnings
    return arguments


def _code_keys(session: Session, term: str, types: list[str]) -> list[str]:
    keys = []
    for part in parse_term(term, types):
        if part.unwanted or part.exact:
            raise QuestionError("Give only codes and ranges here, without not: or exact:.")
        if not (found := find_codes(session, part.text, [part.type] if part.type else types)):
            raise unknown_code(part.text)
        keys += [code_key(found[0], code) for code in found[1]]
    return keys


def _read(parameter: Parameter, text: str) -> Any:
    read, wanted = _READERS[parameter.kind]
    try:
        return read(clean(text).text.strip())
    except ValueError:
        raise QuestionError(f"Write {parameter.name} as {wanted}, not as {text!r}.") from None


def _integer(text: str) -> int:
    if not 0 <= (value := int(text)) < 2**63:
        raise ValueError
    return value


def _number(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError
    return value


def _unit(text: str) -> str:
    """As the graph spells it: ng/ml for ng/mL, and 10^9/l for ×10⁹/L."""
    if text == "any":
        return text
    quantity = parse_quantity(f"1×{text}" if text.startswith("10") else f"1{text}")
    if not (quantity and quantity.unit and quantity.number == 1):
        raise ValueError
    return quantity.unit


_READERS: dict[str, tuple[Callable[[str], Any], str]] = {
    "integer": (_integer, "a whole number"),
    "number": (_number, "a number"),
    "date": (lambda text: datetime.fromisoformat(text).date(), "a date such as 2025-06-30"),
    "unit": (_unit, "a unit such as mg or ng/ml"),
}
