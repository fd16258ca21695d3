"""People's queries on a workspace's stores: read-only, and within the time limit in the settings."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from etl.workspace import Workspace
from warehouse.queries import Answer, Parameters, ask_sql


def sql(workspace: Workspace, query: str, parameters: Parameters | None = None) -> AbstractContextManager[Answer]:
    """Write a parameter as `:name`, and a list as `IN :names`."""
    return ask_sql(workspace.existing_warehouse, query, parameters, workspace.settings.query_seconds)


def cypher(workspace: Workspace, query: str, parameters: Parameters | None = None) -> AbstractContextManager[Answer]:
    """Write a parameter as `$name`."""
    refresh_embedded_graph(workspace)
    return workspace.graph.ask(query, parameters, workspace.settings.query_seconds)


def refresh_embedded_graph(workspace: Workspace, report: Callable[[float], None] = lambda _: None) -> None:
    """Neo4j is left alone: whoever asks it may have no right to write."""
    from warehouse.graph.store import is_current, update_graph

    if not workspace.settings.graph_url and not is_current(workspace.graph, workspace.existing_warehouse):
        update_graph(workspace.graph, workspace.warehouse, report)
