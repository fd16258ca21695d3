"""What the two graph stores have in common."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

from warehouse.database import Warehouse
from warehouse.graph.projection import Mark, Projection, current_mark
from warehouse.queries import Answer, Parameters


class GraphStore(Protocol):
    def mark(self) -> Mark | None:
        """The state of the warehouse that it shows; None if it is empty."""

    def catch_up(self, projection: Projection) -> None: ...

    def clear(self) -> None: ...

    def ask(
        self, query: str, parameters: Parameters | None = None, seconds: float = 0
    ) -> AbstractContextManager[Answer]:
        """Read-only, and stopped after that many seconds unless they are 0. The rows stream while the block lasts."""


def is_current(graph: GraphStore, warehouse: Warehouse) -> bool:
    with warehouse.reading() as session:
        return graph.mark() == current_mark(session)


def update_graph(
    graph: GraphStore, warehouse: Warehouse, report: Callable[[float], None] = lambda _: None, rebuild: bool = False
) -> None:
    with warehouse.graph_lock(), warehouse.reading() as session:
        if rebuild:
            graph.clear()
        session.freeze()
        graph.catch_up(Projection(session, report))
