"""The parts of the benchmark. Each prints a table or two."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from benchmarks import (
    accuracy,
    coding,
    commands,
    dag,
    exports,
    graph_load,
    job,
    model_only,
    peer,
    reading,
    text_rules,
    textbook,
    training,
    upkeep,
    warehouse_load,
    web_api,
)
from benchmarks.rows import Growth, Race
from benchmarks.servers import throwaway_servers
from emrkb import terminal
from extraction.inference.engines import count_workers, resolve_device
from extraction.models.folder import ModelFolder

PEER_CHARACTERS, ROUNDS = 60_000, 3


@dataclass(frozen=True)
class Inputs:
    notes: list[str]
    scratch: Path
    labels: Path
    model: str
    codes: Path | None
    pairs: Path | None
    base: str

    @property
    def characters(self) -> int:
        return sum(map(len, self.notes))

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))


def whole_job(given: Inputs) -> None:
    folder = given.new_folder()
    dump = job.write_dump(given.notes, folder)
    stages = job.time_stages(dump, folder)
    shares = [(name, round(own, 2), f"{own / sum(stages.values()):.0%}") for name, own in stages.items()]
    _show(["stage", "seconds", "share"], shares)

    timers = {
        "tuned peer": peer.timer_in_int8(given.notes, PEER_CHARACTERS, given.base),
        "emrkb run, embedded stores": lambda: job.time_run(dump, folder).seconds,
        "emrkb run, PostgreSQL and Neo4j": lambda: job.time_into_servers(dump, folder).seconds,
    }
    if len(set(given.notes)) > 0.99 * len(given.notes):  # or it would count the benchmark's own copies
        timers["embedded, repeats read once"] = lambda: job.time_run(dump, folder, reuse_repeats=True).seconds
    # In turns, since a shared machine's speed drifts from minute to minute.
    rounds = [{name: time_once() for name, time_once in timers.items()} for _ in range(ROUNDS)]
    seconds = {name: median(own[name] for own in rounds) for name in timers}
    seconds["textbook recipe"] = textbook.seconds(given.notes, given.base)
    rows = [
        (name, round(own, 1), round(given.characters / own), _rounded(seconds["tuned peer"] / own))
        for name, own in seconds.items()
    ]
    _show(["", "seconds", "characters a second", "times the peer"], rows)


def stores(given: Inputs) -> None:
    with throwaway_servers() as urls:
        _show_races(
            chain(
                warehouse_load.measure(given.notes, given.new_folder(), urls["warehouse_url"]),
                graph_load.measure(given.notes, given.new_folder(), urls["graph_url"]),
            )
        )


def gpu(given: Inputs) -> None:
    device = resolve_device("auto")
    if device == "cpu":
        terminal.say("There is no GPU to time.")
    else:
        _show_races(model_only.measure(given.notes, given.new_folder(), device))
    most = given.characters / model_only.seconds_around_the_network(given.notes, given.new_folder(), device)
    terminal.say(f"{count_workers()} cores can feed a GPU at most {most:,.0f} characters a second.")


def _show_races(races: Iterable[Race]) -> None:
    rows = [(what, _rounded(own), other, _rounded(its), _rounded(its / own)) for what, own, other, its in races]
    _show(["", "seconds", "against", "its seconds", "times as fast"], rows)


def _show_growth(features: Iterable[Growth]) -> None:
    rows = [(what, usual, *map(_rounded, seconds), *map(round, peaks)) for what, usual, seconds, peaks in features]
    _show(["", "input", "seconds", "at 10 times", "MB", "at 10 times"], rows)


def _rounded(figure: float) -> float:
    return float(f"{figure:.3g}")


def _show(columns: list[str], rows: Iterable[tuple[object, ...]]) -> None:
    terminal.print_rows(columns, list(rows))
    print(flush=True)


PARTS: dict[str, Callable[[Inputs], None]] = {
    "job": whole_job,
    "gpu": gpu,
    "stores": stores,
    "dag": lambda given: _show_races(dag.measure(given.notes, given.new_folder())),
    "commands": lambda given: _show(commands.COLUMNS, commands.measure(given.new_folder())),
    "accuracy": lambda given: _show(
        accuracy.COLUMNS, accuracy.measure(given.labels, ModelFolder.find(given.model), resolve_device("auto"))
    ),
    "scale": lambda given: _show_growth(job.measure_growth(given.notes, given.new_folder())),
    "reading": lambda given: _show_growth(reading.measure(given.notes, given.new_folder())),
    "text": lambda given: _show_growth(text_rules.measure(given.notes, given.new_folder())),
    # These four share their bases, and so their folder.
    "coding": lambda given: _show_growth(coding.measure(given.notes, given.scratch, given.codes, given.pairs)),
    "exports": lambda given: _show_growth(exports.measure(given.notes, given.scratch)),
    "upkeep": lambda given: _show_growth(upkeep.measure(given.notes, given.scratch)),
    "web": lambda given: _show_growth(web_api.measure(given.notes, given.scratch)),
    "training": lambda given: _show_growth(training.measure(given.notes, given.new_folder())),
}
