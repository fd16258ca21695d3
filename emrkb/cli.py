"""The `emrkb` command. Commands import what they need when they run, so that --help is instant."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from emrkb.commands import corpus, extract, models, query, research, reviews, run, serve, upkeep, vocabulary
from emrkb.commands.options import ManyValuedCommand
from emrkb.terminal import complain
from etl.memory import collect_seldom

app = typer.Typer(
    help="Build a research knowledge base from Chinese medical records.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(extract.extract)
app.command()(query.sql)
app.command()(query.cypher)
app.command()(research.cookbook)
app.command()(research.cohort)
app.command()(serve.serve)
app.command()(query.create_role)
app.command()(upkeep.status)
app.command()(upkeep.verify)
app.command()(upkeep.forget)
app.command()(run.reprocess)
app.command()(upkeep.rebuild_graph)
app.command()(upkeep.export_graph)
app.add_typer(vocabulary.codes, name="codes")
app.add_typer(vocabulary.synonyms, name="synonyms")
app.add_typer(reviews.app, name="reviews")
app.command(cls=ManyValuedCommand)(models.train)
app.command()(models.evaluate)
app.add_typer(corpus.app, name="corpus")


def _show_version(asked: bool) -> None:
    if asked:
        print(version("emrkb"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    collect_seldom()
    try:
        app()
    except Exception as error:
        from etl.errors import SettingsError
        from etl.sources import SourceError
        from extraction.errors import ExtractionError
        from warehouse.errors import StoreError

        if not isinstance(error, SettingsError | SourceError | ExtractionError | StoreError | OSError):
            raise
        complain(str(error), getattr(error, "path", None))
        sys.exit(2 if isinstance(error, SettingsError) else 1)
