"""Times the stages on either side of the model: masking, cleaning and splitting; validating and dating."""

import sys
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.growth import grown
from benchmarks.job import write_dump
from benchmarks.processes import EMBEDDED, Cost, as_variables, run_python
from benchmarks.rows import Growth
from benchmarks.staged import extract_once
from benchmarks.workspaces import scratch_workspace
from etl import stages
from etl.memory import collect_seldom
from etl.settings import Settings
from etl.sources.limits import NOTE_CHARACTERS
from etl.staging import Staged
from etl.workspace import Workspace

USUAL_NOTES = 1000


def measure(notes: list[str], folder: Path) -> Iterator[Growth]:
    usual, tenfold = ([*islice(cycle(notes), count)] for count in (USUAL_NOTES, 10 * USUAL_NOTES))
    size = f"{USUAL_NOTES:,} notes"
    runs = [_ingest(texts, folder) for texts in (usual, tenfold)]
    yield grown("Clean and split", size, (_cost("clean_and_split", run, mask=False) for run in runs))
    yield grown("Mask, clean and split", size, (_cost("clean_and_split", run) for run in runs))

    longest = "".join(islice(cycle("".join(notes)), NOTE_CHARACTERS))
    tenth = longest[: NOTE_CHARACTERS // 10]
    costs = (_cost("clean_and_split", _ingest([text], folder)) for text in (tenth, longest))
    yield grown("Mask, clean and split one long note", f"{len(tenth):,} characters", costs)

    # Extracting ten times the notes would take most of the benchmark's time, so the same shards come ten times.
    run = extract_once(usual, folder).run
    yield grown("Validate, date and measure", size, (_cost("validate", run, rounds) for rounds in (1, 10)))


def _ingest(notes: list[str], folder: Path) -> Path:
    own = Path(mkdtemp(dir=folder))
    run = Staged.at(own / "run")
    with scratch_workspace(own) as workspace:
        stages.discover(workspace, run, [write_dump(notes, own)])
        stages.ingest(workspace, run)
    return Path(run.path)


def _cost(stage: str, run: Path, rounds: int = 1, mask: bool = True) -> Cost:
    variables = as_variables({"home": mkdtemp(dir=run.parent), "mask": mask, **EMBEDDED})
    return run_python("-m", __spec__.name, stage, *sorted(run.glob("shard-*")) * rounds, variables=variables)


def _run_stage(stage: str, *shards: str) -> None:
    collect_seldom()
    with Workspace(Settings.load()) as workspace:
        for shard in shards:
            stages.LOADING[stage](workspace, Staged.at(shard))


if __name__ == "__main__":
    _run_stage(*sys.argv[1:])
