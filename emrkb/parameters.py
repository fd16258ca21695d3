"""Turns what a notebook holds into plain values. SQLite would bind a numpy id as bytes, and match nothing."""

from collections.abc import Iterable, Mapping, Set
from datetime import date, datetime
from typing import Any

import numpy as np
import pandas as pd

from etl.errors import QuestionError


def plain_parameters(parameters: Mapping[str, Any] | None) -> dict[str, Any]:
    return {} if parameters is None else {name: plain(value) for name, value in parameters.items()}


def plain(value: Any) -> Any:
    if value is pd.NA or value is pd.NaT:
        return None
    match value:
        case pd.Timestamp():
            return value.to_pydatetime(warn=False)
        case np.datetime64() if np.datetime_data(value.dtype)[0] == "ns":  # whose item is a number
            return plain(pd.Timestamp(value))
        case np.floating():
            return float(str(value))  # the item of a float32's 12.6 is 12.600000381
        case np.generic():
            return value.item()
        case np.ndarray(ndim=0):
            return plain(value[()])
        case pd.DataFrame():
            raise QuestionError("Give one column of the table, not the whole DataFrame.")
        case Mapping():
            return plain_parameters(value)
        case Set():
            return sorted(map(plain, value), key=str)  # the same order on every run
        case Iterable() if not isinstance(value, str | bytes):
            return [plain(own) for own in value]
    return value


def plain_terms(given: object) -> list[str]:
    terms = own if isinstance(own := plain(given), list) else [own]
    if wrong := [term for term in terms if not isinstance(term, str)]:
        raise QuestionError(f"A term is text, and {wrong[0]!r} is not. For empty cells, use .dropna().")
    return terms


def plain_day(name: str, value: object) -> date | None:
    if value is None or not str(value):
        return None
    try:
        return datetime.fromisoformat(str(value)).date()
    except ValueError:
        raise QuestionError(f"Write {name} as a date such as 2025-06-30, not as {str(value)!r}.") from None
