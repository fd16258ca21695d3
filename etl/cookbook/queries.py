"""Reads the .cypher files. Their opening comments say what each finds, what it takes, and how to call it."""

import re
from pathlib import Path
from typing import NamedTuple

from etl.errors import QuestionError

FOLDER = Path(__file__).parent
LISTING = ("query", "parameters", "finds")
_PARAMETER = re.compile(r"^// \$(\w+): ([\w|]+)(, may match nothing)?(?: = (.+))?$", re.M)
_EXAMPLE = re.compile(r"^// Example: (.+)$", re.M)


class Parameter(NamedTuple):
    name: str
    kind: str  # integer, number, date, unit, code, or the types of a term with | between them
    may_match_nothing: bool
    default: str | None


class Query(NamedTuple):
    name: str
    summary: str
    parameters: list[Parameter]
    example: dict[str, str]
    text: str

    @property
    def usage(self) -> str:
        return " ".join(f"[{own.name}={own.default}]" if own.default else f"{own.name}=" for own in self.parameters)

    @property
    def listing(self) -> tuple[str, str, str]:
        return self.name, self.usage, self.summary


def list_queries() -> dict[str, Query]:
    return {path.stem: _read(path) for path in sorted(FOLDER.glob("*.cypher"))}


def find_query(name: str) -> Query:
    if name not in (queries := list_queries()):
        raise QuestionError(f"The cookbook has no query {name}. Choose among {', '.join(queries)}.")
    return queries[name]


def _read(path: Path) -> Query:
    text = path.read_text(encoding="utf-8")
    parameters = [
        Parameter(name, kind, bool(lax), usual or None) for name, kind, lax, usual in _PARAMETER.findall(text)
    ]
    example = dict(pair.split("=") for line in _EXAMPLE.findall(text) for pair in line.split())
    return Query(path.stem, text.partition("\n")[0].removeprefix("// "), parameters, example, text)
