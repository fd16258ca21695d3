"""Commands that read the stores."""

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


def status(as_json: options.Json = False) -> None:
    """Show what the stores hold, and which sources failed."""
    from warehouse.census import take_census
    from warehouse.errors import StoreError
    from warehouse.graph.store import is_current

    with options.open_workspace() as workspace:
        census = take_census(workspace.warehouse)
        try:
            current = is_current(workspace.graph, workspace.warehouse) or not census["sources"]
            graph_state = "up to date" if current else "behind the warehouse"
        except StoreError as error:
            graph_state = "not answering"
            terminal.warn(str(error))
        stores = {"warehouse": str(workspace.warehouse), "graph": str(workspace.graph), "graph_state": graph_state}
    if as_json:
        terminal.print_json(stores | census)
        return
    failed = census.pop("failed_sources")
    rows = [(name.replace("_", " "), _describe(value)) for name, value in (stores | census).items()]
    terminal.print_rows(["", "status"], rows)
    if failed:
        print()
        terminal.print_rows(["failed source", "location", "error"], [list(source.values()) for source in failed])


def _describe(value: str | int | dict[str, int]) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{count:,} {name}" for name, count in value.items())
    return value if isinstance(value, str) else f"{value:,}"
