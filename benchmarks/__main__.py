"""Times emrkb beside its peers, in one run and on the same notes: make benchmark ARGS=--help"""

import os
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks import INVENTED
from benchmarks.corpus import gather_notes
from benchmarks.parts import PARTS, Inputs
from benchmarks.peer import BERT_BASE
from emrkb import terminal
from etl.memory import collect_seldom

# On much less, starting up would be much of what is measured.
LEAST_CHARACTERS = 1_000_000
Part = StrEnum("Part", list(PARTS))  # type: ignore[misc]


def main(
    paths: Annotated[list[Path] | None, typer.Argument(exists=True, help="Notes. By default, invented ones.")] = None,
    only: Annotated[list[Part] | None, typer.Option(help="Run this part, and not all. It can be repeated.")] = None,
    characters: Annotated[int, typer.Option(help="Use the notes again to reach this many.")] = LEAST_CHARACTERS,
    labels: Annotated[Path, typer.Option(exists=True, help="Labelled notes, for `accuracy`.")] = INVENTED,
    model: Annotated[str, typer.Option(help="The model for `accuracy`.")] = "clinical",
    codes: Annotated[Path | None, typer.Option(exists=True, help="Disease codes. By default, invented ones.")] = None,
    pairs: Annotated[Path | None, typer.Option(exists=True, help="Names with their terms in --codes.")] = None,
    base: Annotated[str, typer.Option(help="The CPU peers' encoder.")] = BERT_BASE,
) -> None:
    # The user's own settings would change the figures, and could name real stores.
    for name in [name for name in os.environ if name.upper().startswith("EMRKB_")]:
        del os.environ[name]
    os.environ["EMRKB_CONFIG"] = os.devnull
    collect_seldom()  # as the command and the DAGs do
    notes = gather_notes(paths or [INVENTED], characters)
    terminal.say(f"{len(notes):,} notes, {sum(map(len, notes)):,} characters, {len(set(notes)):,} distinct notes")
    with TemporaryDirectory() as scratch:
        for part in only or Part:
            PARTS[part](Inputs(notes, Path(scratch), labels, model, codes, pairs, base))


typer.run(main)
