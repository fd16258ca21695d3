"""Times the commands that should feel instant, on the samples."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.processes import run_emrkb

SAMPLES = Path(__file__).parents[1] / "samples"
COMMANDS = [
    ("--help",),
    ("extract", "--text", "诊为高血压，予氨氯地平5mg口服。否认糖尿病。"),
    ("sql", "SELECT type, count(*) FROM entities GROUP BY type"),
    ("cypher", "MATCH (d:Disease)-[t:TREATED_WITH]->(m:Drug) RETURN d.name, m.name, t.patients"),
]
COLUMNS = ["command", "seconds"]


def measure(folder: Path) -> Iterator[tuple[str, float]]:
    """The median of five, but for the first run."""
    yield "emrkb run samples", round(run_emrkb("run", SAMPLES, home=folder).seconds, 2)
    for command in COMMANDS:
        yield f"emrkb {command[0]}", round(median(run_emrkb(*command, home=folder).seconds for _ in range(5)), 2)
