"""A PostgreSQL and a Neo4j that the benchmark starts, and deletes afterwards."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from tests.services import neo4j, postgres


@contextmanager
def throwaway_servers() -> Iterator[dict[str, str]]:
    """Gives the settings that name them."""
    with ExitStack() as stack:
        urls = {}
        for name, start in (("warehouse_url", postgres.start), ("graph_url", neo4j.start)):
            server = start()
            stack.callback(server.stop)
            urls[name] = server.url
        yield urls
