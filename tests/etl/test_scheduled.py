"""What a nightly run or a backfill takes, and what it says afterwards."""

import threading
import time

import pytest

from etl import scheduled, stages
from etl.drift import find_drift
from etl.plan import Plan
from etl.staging import new_run
from tests.stores import dump, note, run, sql, texts


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


@pytest.fixture
def workspace(new_workspace, inbox):
    return new_workspace(inbox=inbox, settle_seconds=0)


def finish(workspace, name, kind="nightly"):
    for bundle in scheduled.bundles(workspace, scheduled.ingest(workspace, name), kind):
        for step in stages.LOADING:
            scheduled.on_shards(workspace, step, bundle)
    return scheduled.close(workspace, name)


def night(workspace):
    return finish(workspace, scheduled.discover_nightly(workspace))


def test_late_renamed_and_resent_files_are_neither_missed_nor_doubled(workspace, inbox):
    assert night(workspace)["notes_read"] == 0
    first = dump(inbox / "2026-03-04" / "a.jsonl", note("1", "头痛。"))
    assert night(workspace)["notes_loaded"] == 1
    first.rename(inbox / "renamed.jsonl")
    dump(inbox / "2026-03-05" / "resent.jsonl", note("1", "头痛。"))
    dump(inbox / "2026-01-01" / "late.jsonl", note("2", "发热。"))
    assert night(workspace)["notes_read"] == 1
    assert texts(workspace) == ["发热。", "头痛。"]
    assert sorted(sql(workspace, "SELECT kind, notes_loaded FROM runs")) == [("nightly", n) for n in (0, 1, 1)]


def test_a_file_still_being_copied_waits(workspace, inbox):
    workspace.settings.settle_seconds = 1
    path = inbox / "notes.csv"
    path.write_text("text\n既往无")
    copying = threading.Timer(0.5, path.write_text, ["text\n既往无高血压"])
    _ = workspace.warehouse
    path.touch()
    copying.start()
    assert night(workspace)["failures"] == []
    assert texts(workspace) == []
    assert "still being written" in sql(workspace, "SELECT warnings FROM runs")[0][0]
    night(workspace)
    assert texts(workspace) == ["既往无高血压"]


def test_so_does_one_that_changes_after_it_was_found(workspace, inbox):
    dump(inbox / "a.jsonl", note("1", "头痛。"))
    run = scheduled.discover_nightly(workspace)
    time.sleep(0.01)
    dump(inbox / "a.jsonl", note("1", "头痛。"), note("2", "发热。"))
    assert finish(workspace, run)["notes_read"] == 0
    assert night(workspace)["notes_loaded"] == 2


def test_a_backfill_takes_its_dates_a_page_at_a_time(workspace, inbox, monkeypatch):
    monkeypatch.setattr("etl.stages.discovery.SOURCES_PER_PAGE", 2)
    for day in range(1, 8):
        dump(inbox / f"2026030{day}" / "a.jsonl", note(str(day), f"头痛{day}天。"))
    run = scheduled.discover_archive(workspace, None, "2026-03-02", "2026-03-06")
    assert finish(workspace, run, "backfill")["notes_loaded"] == 5
    assert scheduled.bundles(workspace, run, "nightly") == []
    assert night(workspace)["notes_read"] == 2


def test_any_number_of_shards_fits_airflows_limit_on_mapped_tasks(workspace):
    run = new_run(workspace.shared_staging)
    Plan("backfill", shards=123_457).save(run, "ingested")
    bundles = scheduled.bundles(workspace, run.name, "backfill")
    assert len(bundles) <= 1024
    assert [n for bundle in bundles for n in range(bundle["start"], bundle["stop"])] == list(range(123_457))


USUAL = {"notes_read": 1000, "notes_rejected": 5, "characters": 400_000, "entities": 44_000}


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"notes_read": 700, "notes_rejected": 12, "entities": 40_000}, None),
        (dict.fromkeys(USUAL, 0), None),
        ({"notes_read": 200}, "read 200 rows"),
        ({"notes_rejected": 80}, "rejected 8.0%"),
        ({"entities": 8000}, "found 20 entities"),
    ],
)
def test_drift(change, warning):
    found = list(find_drift(USUAL | change, [USUAL] * 5, regular=True))
    assert [warning in message for message in found] == ([True] if warning else [])


def test_a_night_unlike_the_last_ones_is_stored_with_a_warning(workspace, inbox):
    for number, size in enumerate((10, 11, 9, 1)):
        dump(inbox / f"{number}.jsonl", *(note(f"{number}-{n}", "头痛。") for n in range(size)))
        night(workspace)
    warned = sql(workspace, "SELECT notes_read, warnings FROM runs WHERE warnings IS NOT NULL")
    assert warned == [(1, "This run read 1 rows, where recent ones read about 10.")]


def corrected(workspace, new_workspace, **columns):
    return new_workspace(**dict(workspace.settings) | {"columns": columns, "load_graph": False})


def test_a_night_does_not_undo_an_operators_correction(workspace, new_workspace, inbox):
    path = dump(inbox / "a.jsonl", *(note(n, "头痛。", n, 唯一号="same") for n in ("P1", "P2")))
    run(corrected(workspace, new_workspace, patient_id="唯一号"), path)
    assert night(workspace)["notes_read"] == 0
    assert sql(workspace, "SELECT count(DISTINCT patient_id) FROM notes") == [(1,)]


def test_nor_does_one_that_the_correction_overtakes(workspace, new_workspace, inbox):
    path = dump(inbox / "a.jsonl", note("1", "头痛。", "P1", 唯一号="right"))
    overtaken = scheduled.ingest(workspace, scheduled.discover_nightly(workspace))
    run(corrected(workspace, new_workspace, patient_id="唯一号"), path)
    for step in stages.LOADING:
        scheduled.on_shards(workspace, step, *scheduled.bundles(workspace, overtaken, "nightly"))
    assert scheduled.close(workspace, overtaken)["notes_skipped"] == 1
    owners = "SELECT hospital_id FROM notes JOIN crosswalk c ON c.kind = 'patient' AND c.id = patient_id"
    assert sql(workspace, owners) == [("right",)]


def test_what_wrong_ids_overwrote_comes_back_after_the_correction(workspace, new_workspace, inbox):
    dump(inbox / "20260301" / "a.jsonl", note("1", "肺癌。"))
    wrong = dump(inbox / "20260302" / "b.jsonl", note("1", "感冒。"))
    night(workspace)
    run(corrected(workspace, new_workspace, note_id=""), wrong)
    night(workspace)
    assert texts(workspace) == ["感冒。", "肺癌。"]


def test_a_link_that_cannot_be_opened_fails_alone_and_is_named_only_to_the_operator(workspace, inbox):
    (inbox / "张三.csv").symlink_to(inbox / "张三.csv")
    dump(inbox / "z.jsonl", note("1", "头痛。"))
    summary = night(workspace)
    assert (summary["notes_loaded"], len(summary["failures"])) == (1, 1)
    assert "张三" not in str(summary)
    assert "张三.csv" in sql(workspace, "SELECT failures FROM runs")[0][0]
