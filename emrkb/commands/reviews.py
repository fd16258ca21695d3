"""Commands that make use of reviewers' verdicts."""

from typing import Annotated

import typer

from emrkb import terminal
from emrkb.commands import options
from emrkb.commands.query import OutputFormat
from emrkb.terminal import Format

app = typer.Typer(help="Use the verdicts given in `emrkb serve`.", no_args_is_help=True)


@app.command()
def export(
    complete: Annotated[bool, typer.Option("--complete", help="Only notes whose every label was reviewed.")] = False,
    model: options.Model = None,
) -> None:
    """Print the reviewed notes of the model's schema as training data, in JSON Lines."""
    from etl.reviewing.export import reviewed_records

    exported = 0
    with options.open_workspace(model=model) as workspace:
        schema = workspace.model.config.schema.name
        for record in reviewed_records(workspace.existing_warehouse, schema, complete):
            terminal.print_json(record)
            exported += 1
    caveat = "" if complete else " Labels without a verdict are still the model's: --complete leaves such notes out."
    terminal.say(f"Exported {exported:,} notes of the schema {schema}.{caveat}")


@app.command()
def precision(form: OutputFormat = Format.TABLE) -> None:
    """Show each model's precision with its 95% interval, from the verdicts on the random sample alone."""
    from warehouse.review_queues import Precision, measure_precision

    with options.open_workspace() as workspace, workspace.existing_warehouse.reading() as session:
        measured = measure_precision(session)
    if not measured:
        terminal.warn("nothing from the random sample has been reviewed yet.")
    terminal.print_rows(
        Precision._fields, ([*row[:4], *(round(share, 4) for share in row[4:])] for row in measured), form
    )
