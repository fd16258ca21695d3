"""Times the commands that look after a base."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.bases import USUAL, copy_of, embedded_bases, values
from benchmarks.growth import grown
from benchmarks.processes import Cost, run_emrkb
from benchmarks.rows import Growth
from benchmarks.workspaces import open_base

_A_PATIENT = "SELECT min(patient) FROM crosswalk"
_COMMON_SYMPTOMS = """
    SELECT name FROM concepts JOIN entities ON concepts.id = concept_id WHERE concepts.type = 'Symptom'
    GROUP BY name ORDER BY count(*) DESC, name LIMIT 100
"""


def measure(notes: list[str], folder: Path) -> Iterator[Growth]:
    bases = embedded_bases(notes, folder)
    for command in ("status", "verify"):
        yield grown(command, USUAL, (run_emrkb(command, home=home) for home in bases))
    yield grown("forget", USUAL, map(_forget, bases))

    synonyms = _write_synonyms(bases[0], folder)
    loads = (run_emrkb("synonyms", "load", synonyms, home=copy_of(home), load_graph=False) for home in bases)
    yield grown("synonyms load of 50 common names, without the graph", USUAL, loads)


def _forget(home: Path) -> Cost:
    with open_base(home) as workspace:
        (patient,) = values(workspace, _A_PATIENT)
    return run_emrkb("forget", patient, "--yes", home=copy_of(home))


def _write_synonyms(home: Path, folder: Path) -> Path:
    """Untrue ones, which move many mentions."""
    with open_base(home) as workspace:
        names = [name for name in values(workspace, _COMMON_SYMPTOMS) if name.isalpha()]
    lines = [f"{kept} = {merged}" for kept, merged in zip(names[::2], names[1::2], strict=False)]
    path = folder / "synonyms.txt"
    path.write_text("\n".join(["[Symptom]", *lines]), encoding="utf-8")
    return path
