"""Checks both stores, also against the synonyms and the verdicts."""

from collections.abc import Callable, Iterator

from etl.grouping import stored_synonyms
from etl.reviewing.revising import find_misapplied
from etl.workspace import Workspace
from warehouse import verification
from warehouse.names import find_misled
from warehouse.sessions import Session


def verify(workspace: Workspace, report: Callable[[float], None] = lambda _: None) -> list[str]:
    """What is wrong, in words that quote no note."""
    return verification.verify(workspace.existing_warehouse, workspace.graph, [_check_rules], report)


def _check_rules(session: Session) -> Iterator[str]:
    if misled := find_misled(session, stored_synonyms(session).preferred):
        yield f"{len(misled):,} names are not under the concept that the synonyms give. After an upgrade, run once."
    if misapplied := find_misapplied(session):
        yield f"{len(misapplied):,} notes do not show what their reviewers said."
