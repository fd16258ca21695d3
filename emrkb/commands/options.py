"""Options that several commands share, and the way from options to a workspace."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

if TYPE_CHECKING:
    from etl.workspace import Workspace

Model = Annotated[str | None, typer.Option(metavar="NAME|DIR", help="A shipped model, or a model folder.")]
Device = Annotated[str | None, typer.Option(metavar="auto|cpu|cuda[:N]", help="Where the model runs.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="FIELD=NAME", help="The column that holds a field, as in text=病历内容."),
]
System = Annotated[str | None, typer.Option(metavar="NAME", help="The hospital system that the ids belong to.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The encoding of text files, as in gb18030.")]
DateOrder = Annotated[str | None, typer.Option(metavar="ymd|dmy|mdy", help="How to read 01/02/2024.")]


def open_workspace(**flags: Any) -> Workspace:
    from etl.settings import Settings
    from etl.workspace import Workspace

    return Workspace(Settings.load(**flags))


def split_pairs(pairs: list[str] | None, flag: str) -> dict[str, str]:
    if any("=" not in pair for pair in pairs or ()):
        raise typer.BadParameter("write two names with = between them", param_hint=flag)
    return {name.strip(): value.strip() for name, _, value in (pair.partition("=") for pair in pairs or ())}


class ManyValuedCommand(TyperCommand):
    """Reads `--train a b` as `--train a --train b`, so that a shell pattern can follow the flag."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        repeatable = {name for parameter in self.params if parameter.multiple for name in parameter.opts}
        spread: list[str] = []
        flag = None
        for argument in args:
            if argument.startswith("-"):
                flag = argument if argument in repeatable else None
            elif flag and spread[-1] != flag:
                spread.append(flag)
            spread.append(argument)
        return super().parse_args(ctx, spread)
