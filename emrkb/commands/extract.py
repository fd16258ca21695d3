"""The command that prints what the model finds."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from emrkb import terminal
from emrkb.commands import options

if TYPE_CHECKING:
    from etl.settings import Settings


def extract(
    paths: Annotated[
        list[Path] | None, typer.Argument(exists=True, metavar="PATH...", help="Files or folders.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="One note, instead of files.")] = None,
    column: options.Columns = None,
    encoding: options.Encoding = None,
    date_order: options.DateOrder = None,
    model: options.Model = None,
    device: options.Device = None,
) -> None:
    """Print each note's entities and relations as JSON Lines. Nothing is masked or stored."""
    if bool(paths) == (text is not None):
        raise typer.BadParameter("name files or folders, or give --text")
    from etl.annotation import annotate

    reading = {"columns": options.split_pairs(column, "--column"), "encoding": encoding, "date_order": date_order}
    failed: list[Path] = []
    with options.open_workspace(**reading, model=model, device=device) as workspace:
        notes, again = tee(
            _read(paths, workspace.settings, failed) if paths else [("text", _valid_unicode(text or ""))]
        )
        records = annotate(workspace.extractor, (body for _, body in again))
        for (note_id, _), record in zip(notes, records, strict=True):
            terminal.print_json({"id": note_id, **record})
    raise typer.Exit(1 if failed else 0)


def _read(paths: list[Path], settings: Settings, failed: list[Path]) -> Iterator[tuple[str, str]]:
    """The id and text of each note. One without an id is known by its place."""
    from etl.sources import Note, SourceError, discover

    for path in paths:
        found = discover([path], exclude=settings.home)
        for unknown in found.unknown:
            terminal.warn("not read: its format is unknown", unknown)
        for source in found.sources:
            try:
                for item in source.read(settings.read_options):
                    if not isinstance(item, Note):
                        terminal.warn(f"{item.position} not read: {item.reason}", source.location)
                    elif not item.deleted:
                        yield item.note_id or f"{source.location}, {item.position}", item.text
            except SourceError as error:
                terminal.complain(str(error), source.location)
                failed.append(source.path)


def _valid_unicode(text: str) -> str:
    return text.encode(errors="replace").decode()
