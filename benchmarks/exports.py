"""Times the commands that take rows out of a base."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.bases import NOTES_PER_VERDICT, USUAL, embedded_bases
from benchmarks.growth import grown
from benchmarks.processes import run_emrkb
from benchmarks.rows import Growth

_VARIABLES = ["胃癌", "高血压", "腹痛", "发热", "奥沙利铂", "白细胞"]
_COHORT = ["cohort", "--per=visit", *(f"--variable={term}" for term in _VARIABLES)]
_ENTITIES = "SELECT * FROM entities"
_EDGES = "MATCH (v:Visit)-[e]->(c) RETURN v.id, c.name, e.noted, e.sections"


def measure(notes: list[str], folder: Path) -> Iterator[Growth]:
    commands: dict[str, list[object]] = {
        "cohort of every visit, as .csv": [*_COHORT, "--out", folder / "cohort.csv"],
        "cohort of every visit, as .xlsx with evidence": [*_COHORT, "--evidence", "--out", folder / "cohort.xlsx"],
        "sql: every entity, as CSV": ["sql", _ENTITIES, "--format=csv"],
        "sql: every entity, as JSON Lines": ["sql", _ENTITIES, "--format=jsonl"],
        "cypher: every edge of a visit, as CSV": ["cypher", _EDGES, "--format=csv"],
        f"reviews export of one note in {NOTES_PER_VERDICT}": ["reviews", "export"],
    }
    bases = embedded_bases(notes, folder)
    for what, command in commands.items():
        yield grown(what, USUAL, (run_emrkb(*command, home=home) for home in bases))
