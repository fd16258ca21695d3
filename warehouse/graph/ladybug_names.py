"""Lets a query use the schema's own names where Ladybug cannot.

It keeps labels and edge types in one catalogue, ignores their case, and takes a dot for the end of a database's name.
"""

import re
from collections.abc import Iterable
from typing import Literal

from warehouse.graph.schema import quoted

LITERALS_AND_COMMENTS = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|(?:`[^`]*`)+|//[^\n]*|/\*.*?\*/"""
_TOKEN = re.compile(rf"(?P<mark>[:|]\s*)(?P<name>(?:`[^`]*`)+|\w+)|{LITERALS_AND_COMMENTS}|[][(){{}}]", re.S)

Place = Literal["(", "["]  # a label's, and an edge type's


class TableNames:
    def __init__(self, labels: Iterable[str], types: Iterable[str]) -> None:
        wanted = [*(("(", label) for label in labels), *(("[", kind) for kind in types)]
        self._tables: dict[tuple[str, str], str] = {}
        taken = set()
        for place, name in wanted:
            table = "".join(letter if letter.isprintable() and letter != "." else "_" for letter in name)
            while table.lower() in taken:
                table += "_"
            taken.add(table.lower())
            self._tables[place, name] = table

    def table(self, place: Place, name: str) -> str:
        return self._tables[place, name]

    def translate(self, query: str) -> str:
        opened = [""]

        def follow(token: re.Match[str]) -> str:
            if token[0] in ("(", "[", "{"):
                opened.append(token[0])
            elif token[0] in (")", "]", "}") and len(opened) > 1:
                opened.pop()
            elif written := token["name"]:
                name = written[1:-1].replace("``", "`") if written.startswith("`") else written
                if (table := self._tables.get((opened[-1], name), name)) != name:
                    return token["mark"] + quoted(table)
            return token[0]

        return _TOKEN.sub(follow, query)
