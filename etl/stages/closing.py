"""Ends a run: marks its sources in the ledger, codes its new names, stores its summary, and updates the graph."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from etl.coding import code_new_names
from etl.drift import find_drift
from etl.grouping import settle_synonyms
from etl.plan import Notice, Plan
from etl.reviewing.revising import apply_reviews
from etl.staging import Staged
from etl.workspace import Workspace
from warehouse import ledger, runs
from warehouse.database import Warehouse
from warehouse.graph.store import update_graph
from warehouse.ledger import Entry
from warehouse.tables import RUN_COUNTS

_WARNINGS = {
    "patient_is_visit": "notes have only an inpatient number, so each of their stays counts as a patient",
    "without_patient": "notes name no patient, so they are in no count of patients",
    "more_warnings": "more files or sheets were not read",
    "more_failures": "more sources failed: `emrkb status` lists them",
}
# In fewer rows than this, a share says little.
_SMALL_RUN = 50


@dataclass(frozen=True)
class Summary:
    counts: dict[str, int]
    warnings: list[Notice]
    failures: list[Notice]


def close(workspace: Workspace, run: Staged) -> Summary:
    plan, warehouse = Plan.load(run, "ingested"), workspace.warehouse
    for number in range(plan.shards):
        plan.counts.update(run.shard(number).read_json("loaded"))

    if excess := _excess_of_rejects(plan.counts, workspace.settings.max_reject_share):
        plan.failures.append(Notice(excess))
    for page in plan.load_pages(run, "ingested"):
        _finish([reading.entry for reading in page], excess, warehouse)
    with warehouse.writing() as session:
        settle_synonyms(session)  # even a run without notes brings in an upgrade's
    code_new_names(warehouse)

    counts = {name: plan.counts[name] for name in RUN_COUNTS}
    remarks = [f"{plan.counts[name]:,} {remark}" for name, remark in _WARNINGS.items() if plan.counts[name]]
    remarks += find_drift(counts, runs.recent(warehouse, plan.kind), regular=plan.kind == "nightly")
    summary = Summary(counts, [*plan.warnings, *map(Notice, remarks)], plan.failures)
    warnings, failures = ([*map(str, notices)] for notices in (summary.warnings, summary.failures))
    runs.record(warehouse, run.name, plan.kind, workspace.settings.now(), counts, warnings, failures)
    return summary


def _finish(entries: list[Entry], excess: str | None, warehouse: Warehouse) -> None:
    read_through, unreadable = [e for e in entries if not e.error], [e for e in entries if e.error]
    for entry in entries:
        entry.error = entry.error or (excess if entry.rows_rejected else None)
        entry.state = "failed" if entry.error else "loaded"
    with warehouse.writing() as session:
        apply_reviews(session, ledger.finish(session, read_through, unreadable))


def _excess_of_rejects(counts: Counter[str], share: float) -> str | None:
    read, rejected = counts["notes_read"], counts["notes_rejected"]
    if rejected <= max(share * read, min(share * _SMALL_RUN, read / 2)):
        return None
    return (
        f"{rejected:,} of {read:,} rows were rejected, which is more than {share:.0%}. The table `rejects` says why. "
        "Correct the export, or raise --max-reject-share."
    )


def load_graph(workspace: Workspace, report: Callable[[float], None] = lambda _: None) -> None:
    update_graph(workspace.graph, workspace.warehouse, report)
