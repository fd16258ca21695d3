"""Runs a query of the cookbook."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from etl import asking
from etl.cookbook.arguments import Arguments, bind
from etl.cookbook.queries import Query
from etl.errors import QuestionError
from etl.evidence import find_sentences, require_text
from etl.workspace import Workspace
from warehouse.graph.store import is_current
from warehouse.queries import Answer

_EVIDENCE = "evidence"  # a column of entity ids


@contextmanager
def run_query(
    workspace: Workspace, query: Query, given: Mapping[str, object], sentences: bool = False
) -> Iterator[tuple[Answer, Arguments]]:
    """With `sentences`, the column of evidence holds them in place of the mentions' ids."""
    if sentences and f" AS {_EVIDENCE}" not in query.text:
        raise QuestionError(f"{query.name} gives no evidence. The query `evidence` does, for one patient.")
    with workspace.existing_warehouse.reading() as session:
        session.freeze()
        arguments = bind(session, query, given)
    if workspace.settings.graph_url and not is_current(workspace.graph, workspace.warehouse):
        arguments.warnings.append("The graph does not show the warehouse as it is now. `emrkb status` says more.")
    with asking.cypher(workspace, query.text, arguments.values) as answer:
        yield _with_sentences(workspace, answer) if sentences else answer, arguments


def _with_sentences(workspace: Workspace, answer: Answer) -> Answer:
    rows, place = [list(row) for row in answer.rows], answer.columns.index(_EVIDENCE)
    with workspace.warehouse.reading() as session:
        require_text(session)
        found = find_sentences(session, [entity for row in rows for entity in row[place]])
    for row in rows:
        row[place] = "\n".join(dict.fromkeys(found[entity].cited for entity in row[place] if entity in found))
    return Answer(answer.columns, rows)
