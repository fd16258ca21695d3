"""Commands that look after the stores."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from emrkb import terminal
from emrkb.commands import options

_DEPARTMENTS_SHOWN = 6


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
    _show_status(stores | census)


def _show_status(status: dict[str, Any]) -> None:
    failed, months, last = status.pop("failed_sources"), status.pop("notes_by_month"), status.pop("last_run")
    status |= status.pop("vocabularies")
    if last:
        outcome = "failed" if last["failures"] else "warned" if last["warnings"] else "succeeded"
        status["last_run"] = (
            f"{last['kind']} at {last['finished_at']}: {outcome}, {last['notes_loaded']:,} notes loaded"
        )
    terminal.print_rows(["", "status"], [(name.replace("_", " "), _describe(value)) for name, value in status.items()])
    if last and (notices := "\n".join(filter(None, (last["failures"], last["warnings"])))):
        print()
        terminal.print_rows(["the last run said"], ([line] for line in notices.split("\n")))
    if months:
        print()
        rows = [(month, sum(own.values()), _describe(own)) for month, own in months.items()]
        terminal.print_rows(["month", "notes", "departments"], rows)
    if failed:
        print()
        terminal.print_rows(["failed source", "location", "error"], [list(source.values()) for source in failed])


def _describe(value: str | int | dict[str, int]) -> str:
    if isinstance(value, dict):
        parts = [f"{count:,} {name}" for name, count in value.items()]
        return ", ".join(parts[:_DEPARTMENTS_SHOWN]) + ", …" * (len(parts) > _DEPARTMENTS_SHOWN)
    return value if isinstance(value, str) else f"{value:,}"


def verify() -> None:
    """Check every span against its note, every count against its mentions, and the graph against the warehouse."""
    from etl import verification

    with options.open_workspace() as workspace, terminal.progress() as report:
        report("Verifying", 0)
        faults = verification.verify(workspace, partial(report, "Verifying"))
    print("\n".join(faults) or "The warehouse is sound, and the graph agrees with it.")
    raise typer.Exit(1 if faults else 0)


def forget(
    patient_id: Annotated[str, typer.Argument(help="The hospital's own id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Confirm: this cannot be undone.")] = False,
    system: options.System = None,
) -> None:
    """Remove a patient from both stores, and skip their notes in every later load."""
    if not yes:
        raise typer.BadParameter("this cannot be undone: add --yes")
    from etl.forgetting import forget_patient

    with options.open_workspace(system=system) as workspace:
        notes = forget_patient(workspace, patient_id)
    if not notes:
        terminal.warn(f"the system {workspace.settings.system} has no notes under that id. Check the id and --system.")
    print(f"Removed {notes:,} notes. Later loads skip this patient.")


def rebuild_graph() -> None:
    """Remove what emrkb wrote to the graph, and write it again from the warehouse."""
    from warehouse.graph.store import update_graph

    with options.open_workspace() as workspace, terminal.progress() as report:
        update_graph(workspace.graph, workspace.existing_warehouse, partial(report, "Graph"), rebuild=True)
        terminal.say(f"Rebuilt {workspace.graph}.")


def export_graph(folder: Annotated[Path, typer.Argument(file_okay=False, help="A new folder.")]) -> None:
    """Write the graph as files for Neo4j's offline import."""
    from warehouse.graph.neo4j_import import ARGUMENTS, write_import

    with options.open_workspace() as workspace, terminal.progress() as report:
        write_import(workspace.existing_warehouse, folder, partial(report, "Graph"))
    terminal.say(f"With Neo4j stopped, run this in {folder}: neo4j-admin database import full neo4j @{ARGUMENTS}")
