"""Commands that answer queries."""

from functools import partial
from typing import Annotated

import typer

from emrkb import terminal
from emrkb.commands import options
from emrkb.terminal import Format

OutputFormat = Annotated[Format, typer.Option("--format", help="How to print the rows.")]


def sql(query: str, form: OutputFormat = Format.TABLE) -> None:
    """Ask the warehouse a read-only SQL query."""
    from warehouse.queries import ask_sql

    with options.open_workspace() as workspace, ask_sql(workspace.existing_warehouse, query) as answer:
        terminal.print_rows(*answer, form)


def cypher(query: str, form: OutputFormat = Format.TABLE) -> None:
    """Ask the graph a read-only Cypher query."""
    from warehouse.graph.store import is_current, update_graph

    with options.open_workspace() as workspace:
        if not workspace.settings.graph_url and not is_current(workspace.graph, workspace.existing_warehouse):
            with terminal.progress() as report:
                update_graph(workspace.graph, workspace.warehouse, partial(report, "Graph"))
        with workspace.graph.ask(query) as answer:
            terminal.print_rows(*answer, form)
        terminal.say(f"Answered by {workspace.graph}.")  # the two engines' Cypher differs
