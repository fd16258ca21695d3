"""Times each stage and the whole job beside a tuned BERT tagger, in one run: make benchmark ARGS=--help"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks import INVENTED, job, peer
from benchmarks.corpus import gather_notes
from emrkb import terminal
from extraction.inference.engines import resolve_device

# On much less, the three seconds of starting up would be most of what is measured.
DEFAULT_CHARACTERS = 1_000_000


def main(
    paths: Annotated[list[Path] | None, typer.Argument(exists=True, help="Notes. By default, invented ones.")] = None,
    characters: Annotated[int, typer.Option(help="Use the notes again, under new ids, to reach this many.")] = 0,
    peer_characters: Annotated[int, typer.Option(help="How much of the text the peer is timed on.")] = 60_000,
    base: Annotated[str, typer.Option(help="The peer's encoder.")] = "google-bert/bert-base-chinese",
    servers: Annotated[bool, typer.Option(help="Also load a throw-away PostgreSQL and Neo4j.")] = False,
) -> None:
    notes = gather_notes(paths or [INVENTED], characters or (0 if paths else DEFAULT_CHARACTERS))
    total = sum(map(len, notes))
    terminal.say(f"{len(notes):,} notes, {total:,} characters, {len(set(notes)):,} distinct notes")
    for device in dict.fromkeys(["cpu", resolve_device("auto")]):
        with TemporaryDirectory() as scratch:
            dump = job.write_dump(notes, Path(scratch))
            seconds = job.time_stages(dump, device) | {"emrkb run, embedded stores": job.time_command(dump, device)}
            if servers:
                with job.throwaway_servers() as urls:
                    seconds["emrkb run, PostgreSQL and Neo4j"] = job.time_command(dump, device, urls)
        peer_speed = peer.characters_per_second(notes, peer_characters, base, device)
        seconds["tuned BERT, tagging only"] = total / peer_speed
        rows = [(name, round(s, 2), round(total / s), round(total / s / peer_speed, 1)) for name, s in seconds.items()]
        terminal.print_rows([device, "seconds", "characters a second", "times the peer"], rows)


typer.run(main)
