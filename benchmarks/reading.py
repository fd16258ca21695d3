"""Times the discover and ingest stages on every input format."""

import shutil
import sys
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path
from typing import Any

from benchmarks.growth import grown
from benchmarks.processes import EMBEDDED, Cost, as_variables, run_python
from benchmarks.rows import Growth
from etl import stages
from etl.memory import collect_seldom
from etl.plan import Plan
from etl.settings import Settings
from etl.staging import own_run
from etl.workspace import Workspace

USUAL_NOTES = 1000

Rows = list[dict[str, Any]]
Writer = Callable[[Path, Rows], Path | str]  # returns a path, or the URL of a database


def measure(notes: list[str], folder: Path) -> Iterator[Growth]:
    writers = _writers()
    yield _growth("Start-up, and a tiny CSV", writers["CSV"], notes, 3, folder)
    for name, write in writers.items():
        yield _growth(f"Read {name}", write, notes, USUAL_NOTES, folder)


def _writers() -> dict[str, Writer]:
    from tests.etl.sources.forms import FORMS, sqlite_url, text_folder

    def zipped_documents(folder: Path, rows: Rows) -> Path:
        return Path(shutil.make_archive(str(folder / "notes"), "zip", FORMS["cda"](folder / "documents", rows)))

    return {
        "CSV": FORMS["csv"],
        "CSV in GB18030": FORMS["gb18030 csv"],
        "CSV, a column a section": FORMS["wide csv"],
        "Excel's Unicode Text": FORMS["unicode text"],
        ".xlsx": FORMS["xlsx"],
        ".xlsm": lambda folder, rows: FORMS["xlsx"](folder, rows).rename(folder / "notes.xlsm"),
        ".xls": FORMS["xls"],
        "a JSON array": FORMS["json"],
        "a JSON array in a wrapper": FORMS["wrapped json"],
        "JSON Lines": FORMS["jsonl"],
        "Parquet": FORMS["parquet"],
        "FHIR NDJSON": FORMS["fhir"],
        "a FHIR Bundle": FORMS["fhir bundle"],
        "a .txt file a note": text_folder,
        "a WS/T 500 file a note": FORMS["cda"],
        "a .zip of WS/T 500 files": zipped_documents,
        "CSV in a .gz": FORMS["gz"],
        "an SQLite table": sqlite_url,
    }


def _growth(what: str, write: Writer, notes: list[str], usual: int, folder: Path) -> Growth:
    costs = [_cost(write, _rows(notes, count), folder / "reading") for count in (usual, 10 * usual)]
    return grown(what, f"{usual:,} notes", costs)


def _rows(notes: list[str], count: int) -> Rows:
    """Ten fields a note. No two texts are alike, since a file whose content was read before is passed over."""

    def row(number: int, text: str) -> dict[str, Any]:
        noted_at = datetime(2026, 3, 4) + timedelta(seconds=97 * number)
        return {
            "note_id": f"D{number:08}",
            "patient_id": f"P{number // 4:08}",
            "visit_id": f"V{number // 2:08}",
            "note_type": "入院记录",
            "noted_at": noted_at,
            "updated_at": noted_at + timedelta(hours=1),
            "department": "内科",
            "sex": "MF"[number // 4 % 2],
            "age": 20 + number // 4 % 70,
            "text": f"主诉：第{number}份\n现病史：{' '.join(text.split())}",
        }

    return [*map(row, range(count), cycle(notes))]


def _cost(write: Writer, rows: Rows, folder: Path) -> Cost:
    (folder / "dump").mkdir(parents=True)
    try:
        source = write(folder / "dump", rows)
        variables = as_variables({"home": folder / "home", **EMBEDDED})
        return run_python("-m", __spec__.name, source, len(rows), variables=variables)
    finally:
        shutil.rmtree(folder)


def _read(source: str, expected: int) -> None:
    collect_seldom()
    databases = [{"url": source, "table": "notes"}] if "://" in source else []
    settings = Settings.load(databases=databases, columns={})
    with Workspace(settings) as workspace, own_run(workspace.private_folder("staging")) as run:
        stages.discover(workspace, run, [] if databases else [Path(source)])
        stages.ingest(workspace, run)
        counts = Plan.load(run, "ingested").counts
    if (good := counts["notes_read"] - counts["notes_rejected"]) != expected:
        raise RuntimeError(f"Only {good} of the {expected} notes in {source} were read.")


if __name__ == "__main__":
    _read(sys.argv[1], int(sys.argv[2]))
