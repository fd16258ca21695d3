"""Commands that put notes through the job."""

from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from emrkb import terminal
from emrkb.commands import options

if TYPE_CHECKING:
    from etl.stages import Summary

Day = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Limits the dumps by their date.")
]


def run(
    paths: Annotated[
        list[Path] | None, typer.Argument(exists=True, metavar="PATH...", help="Files or folders.")
    ] = None,
    as_json: options.Json = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the columns and first rows as understood.")] = False,
    since: Day = None,
    until: Day = None,
    graph: Annotated[bool | None, typer.Option(help="Whether to update the graph. By default, yes.")] = None,
    column: options.Columns = None,
    encoding: options.Encoding = None,
    date_order: options.DateOrder = None,
    database: Annotated[
        str | None, typer.Option(metavar="URL", help="The hospital's database, by SQLAlchemy URL.")
    ] = None,
    table: Annotated[str | None, typer.Option(metavar="NAME|QUERY", help="What to read from --database.")] = None,
    system: options.System = None,
    max_reject_share: Annotated[float | None, typer.Option(help="Fail above this share of rejected rows.")] = None,
    model: options.Model = None,
    device: options.Device = None,
) -> None:
    """Read dumps, extract their facts, and load the warehouse and the graph."""
    if bool(database) != bool(table):
        raise typer.BadParameter("give --database and --table together")
    # The databases in the settings are read only when the command names no source of its own.
    databases = [{"url": database, "table": table}] if database else [] if paths else None
    first, last = (since or datetime.min).date(), (until or datetime.max).date()
    reading = {"columns": options.split_pairs(column, "--column"), "encoding": encoding, "date_order": date_order}
    with options.open_workspace(
        **reading,
        databases=databases,
        load_graph=graph,
        system=system,
        max_reject_share=max_reject_share,
        model=model,
        device=device,
    ) as workspace:
        if not (paths or workspace.settings.databases):
            raise typer.BadParameter("name a file or folder, or --database and --table")
        if dry_run:
            from emrkb.preview import preview

            raise typer.Exit(0 if preview(paths or [], workspace.settings, as_json, first, last) else 1)

        from etl.job import run_job

        with terminal.progress() as report:
            summary = run_job(workspace, paths or [], report, first, last)
    _conclude(summary, as_json)


def reprocess(as_json: options.Json = False, model: options.Model = None, device: options.Device = None) -> None:
    """Mask and extract again the stored notes that an older model or older masking rules left."""
    from etl import job

    with options.open_workspace(model=model, device=device) as workspace, terminal.progress() as report:
        summary = job.reprocess(workspace, report)
    _conclude(summary, as_json)


def _conclude(summary: "Summary", as_json: bool) -> None:
    for warning in summary.warnings:
        terminal.warn(warning.message, warning.location)
    if summary.counts["notes_rejected"]:
        terminal.warn('some rows were rejected. To see why: emrkb sql "SELECT * FROM rejects"')
    for failure in summary.failures:
        terminal.complain(failure.message, failure.location)
    if as_json:
        notices = asdict(summary)
        terminal.print_json(notices.pop("counts") | notices)
    else:
        terminal.print_rows(["", "count"], [(name.replace("_", " "), n) for name, n in summary.counts.items()])
    raise typer.Exit(1 if summary.failures else 0)
