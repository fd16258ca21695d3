"""Reads a term as it is typed: 胃癌,C16,not:残胃癌."""

import re
from collections.abc import Collection
from typing import NamedTuple

from etl.errors import QuestionError
from etl.naming.synonyms import COMMA

_PREFIX = re.compile(r"\s*([A-Za-z][A-Za-z ]*?)\s*[:：]")


class Part(NamedTuple):
    """One of a term's alternatives."""

    text: str
    type: str | None = None
    exact: bool = False
    code: bool = False
    unwanted: bool = False


def parse_term(term: str, types: Collection[str]) -> list[Part]:
    parts = [_parse_part(text, types) for text in COMMA.split(term) if text.strip()]
    if all(part.unwanted for part in parts) or not all(part.text.strip("*＊") for part in parts):
        raise QuestionError(f"The term {term!r} names nothing to look for.")
    return parts


def _parse_part(text: str, types: Collection[str]) -> Part:
    part, by_lower_case = Part(""), {name.lower(): name for name in types}
    while prefix := _PREFIX.match(text):
        match prefix[1].lower():
            case "not":
                part = part._replace(unwanted=True)
            case "exact":
                part = part._replace(exact=True)
            case "code":
                part = part._replace(code=True)
            case name if name in by_lower_case:
                part = part._replace(type=by_lower_case[name])
            case _:
                raise QuestionError(
                    f"{prefix[1]}: is no prefix here. Choose among not, exact, code, {', '.join(types)}."
                )
        text = text[prefix.end() :]
    return part._replace(text=text.strip())
