"""Ends a run: marks its sources in the ledger, and brings the graph up to date."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from etl.plan import Notice, Plan
from etl.staging import Staged
from etl.workspace import Workspace
from warehouse import ledger
from warehouse.graph.store import update_graph

COUNTS = (
    "notes_read",
    "notes_loaded",
    "notes_unchanged",
    "notes_skipped",
    "notes_rejected",
    "entities",
    "relations",
    "findings_rejected",
)
_REMARKS = {
    "patient_is_visit": "have only an inpatient number, so each of their stays counts as a patient",
    "without_patient": "name no patient, so they are in no count of patients",
}
# In fewer rows than this, a share says little.
_SMALL_RUN = 50


@dataclass(frozen=True)
class Summary:
    counts: dict[str, int]
    warnings: list[Notice]
    failures: list[Notice]


def close(workspace: Workspace, run: Staged) -> Summary:
    plan = Plan.load(run, "ingested")
    counts = plan.counts
    for number in range(len(plan.shard_sizes)):
        counts.update(run.shard(number).read_json("loaded"))

    entries = [reading.entry for reading in plan.readings]
    if excess := _excess_of_rejects(counts, workspace.settings.max_reject_share):
        plan.failures.append(Notice("", excess))
        for entry in entries:
            entry.error = entry.error or (excess if entry.rows_rejected else None)
    for entry in entries:
        entry.state = "failed" if entry.error else "loaded"
    ledger.finish(workspace.warehouse, entries)

    plan.warnings += [
        Notice("", f"{counts[name]:,} notes {remark}") for name, remark in _REMARKS.items() if counts[name]
    ]
    return Summary({name: counts[name] for name in COUNTS}, plan.warnings, plan.failures)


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
