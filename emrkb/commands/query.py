"""Commands that answer queries, and the one that lets researchers ask their own."""

from functools import partial
from typing import Annotated

import typer

from emrkb import terminal
from emrkb.commands import options
from emrkb.terminal import Format

OutputFormat = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
Timeout = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="When to stop the query. By default 60; 0 is no limit.")
]


def sql(query: str, form: OutputFormat = Format.TABLE, timeout: Timeout = None) -> None:
    """Ask the warehouse a read-only SQL query."""
    from etl import asking

    with options.open_workspace(query_seconds=timeout) as workspace, asking.sql(workspace, query) as answer:
        terminal.print_rows(*answer, form)


def cypher(query: str, form: OutputFormat = Format.TABLE, timeout: Timeout = None) -> None:
    """Ask the graph a read-only Cypher query."""
    from etl import asking

    with options.open_workspace(query_seconds=timeout) as workspace:
        with terminal.progress() as report:
            asking.refresh_embedded_graph(workspace, partial(report, "Graph"))
        with asking.cypher(workspace, query) as answer:
            terminal.print_rows(*answer, form)
        terminal.say(f"Answered by {workspace.graph}.")  # the two engines' Cypher differs


def create_role(
    name: Annotated[str, typer.Argument(help="A new role, or one whose rights are to be set again.")],
    text: Annotated[bool, typer.Option("--text", help="Let it read the notes' text.")] = False,
) -> None:
    """Create a read-only PostgreSQL role for researchers, and print its URL."""
    from warehouse.roles import admit_researcher

    with options.open_workspace() as workspace:
        url = admit_researcher(workspace.existing_warehouse, name, text)
    rights = f"The role {name} can read the researchers' tables, {'with' if text else 'without'} note text."
    terminal.say(f"{rights} {'Its password is shown only now.' if url else 'Its password is unchanged.'}")
    if url:
        print(url)
