"""Times training, scoring and the corpus commands, on notes that the default model has labelled."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.growth import grown
from benchmarks.processes import run_emrkb
from benchmarks.rows import Growth
from benchmarks.workspaces import open_base
from etl.annotation import annotate
from extraction.corpora.files import write_records
from extraction.records import Record

TRAINED_ON, DEV, EVALUATED, IN_A_CORPUS = 30, 20, 100, 1_000  # notes


def measure(notes: list[str], folder: Path) -> Iterator[Growth]:
    folder = Path(mkdtemp(dir=folder))
    with open_base(folder) as workspace:
        records = list(annotate(workspace.extractor, notes[: 10 * EVALUATED]))
    dev = _write_corpus(records[-DEV:], DEV, folder / "dev.jsonl")

    training = f"--dev={dev}", "--base=none", "--encoder=compact", "--epochs=1"
    commands: list[tuple[str, int, list[str]]] = [
        ("train joint, one epoch", TRAINED_ON, ["train", "joint", "--train={}", "--out={}.model", *training]),
        ("evaluate", EVALUATED, ["evaluate", "{}"]),
        ("evaluate --against", IN_A_CORPUS, ["evaluate", "{}", "--against={}"]),
        ("corpus check", IN_A_CORPUS, ["corpus", "check", "{}"]),
        ("corpus split", IN_A_CORPUS, ["corpus", "split", "{}", "--out={}.split"]),
        ("corpus stats", IN_A_CORPUS, ["corpus", "stats", "{}"]),
    ]
    for what, usual, command in commands:
        corpora = (_write_corpus(records, size, folder / f"{size}.jsonl") for size in (usual, 10 * usual))
        costs = (run_emrkb(*(part.replace("{}", str(own)) for part in command), home=folder) for own in corpora)
        yield grown(what, f"{usual:,} notes", costs)


def _write_corpus(records: Sequence[Record], size: int, path: Path) -> Path:
    """A number at its end makes each text distinct."""
    if not path.exists():
        numbered = enumerate(islice(cycle(records), size))
        write_records(path, ({**record, "text": f"{record['text']}\n{number}"} for number, record in numbered))
    return path
