"""Times the routes of `emrkb serve` over HTTP. benchmarks/pages.py times its pages in a browser."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import quote, urlsplit

from benchmarks.bases import USUAL, copy_of, embedded_bases, values
from benchmarks.growth import grown
from benchmarks.processes import EMBEDDED, Cost, as_variables
from benchmarks.rows import Growth
from benchmarks.workspaces import open_base

CHARACTERS, REPEATS = 1_000, 5
# Each route, and the query that finds its hardest case.
_ROUTES = {
    "/api/notes": None,
    "/api/notes/{}": "SELECT id FROM notes ORDER BY length(text) DESC",
    "/api/concepts?word={}": "SELECT substr(name, -1) FROM concepts GROUP BY 1 ORDER BY count(*) DESC",
    "/api/concepts/{}": "SELECT head_id FROM triple_counts GROUP BY 1 ORDER BY count(*) DESC",
    "/api/concepts/{}/sentences": "SELECT concept_id FROM entities GROUP BY 1 ORDER BY count(*) DESC",
    "/api/triples/sentences?{}": "SELECT printf('head=%d&tail=%d&type=%s', head_id, tail_id, type) FROM triple_counts "
    "ORDER BY mentions DESC",
    "/api/queue?queue=least_certain": None,
    "/api/queue?queue=random": None,
}


def measure(notes: list[str], folder: Path) -> Iterator[Growth]:
    """Seconds are the median of several calls, and memory is the server's peak so far."""
    homes = [*map(copy_of, embedded_bases(notes, folder))]
    small, large = map(_browse, homes)
    yield from (grown(f"GET {route}", USUAL, (small[route], large[route])) for route in _ROUTES)

    text, sizes = "\n".join(notes), (CHARACTERS, 10 * CHARACTERS)
    with _serve(homes[0]) as call:  # each text is new to it
        costs = [_median([call("/extract", text[n * size :][:size]) for n in range(1, 1 + REPEATS)]) for size in sizes]
    yield grown("POST /extract", f"{CHARACTERS:,} characters", costs)


def _browse(home: Path) -> dict[str, Cost]:
    with open_base(home) as workspace:
        paths = {
            route: route.format(*values(workspace, f"{hardest} LIMIT 1")) if hardest else route
            for route, hardest in _ROUTES.items()
        }
    with _serve(home) as call:
        return {route: _median([call(path) for _ in range(REPEATS)]) for route, path in paths.items()}


def _median(costs: list[Cost]) -> Cost:
    return Cost(median(cost.seconds for cost in costs), costs[-1].peak_megabytes)


@contextmanager
def _serve(home: Path) -> Iterator[Callable[..., Cost]]:
    command = [sys.executable, "-m", "emrkb", "serve", "--port=0"]
    variables = os.environ | as_variables({"home": home, "token": "", "load_graph": False, **EMBEDDED})
    with subprocess.Popen(
        command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            url, token = server.stdout.readline().strip().split("#token=")
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

            def call(path: str, text: str | None = None) -> Cost:
                method, body = ("POST", json.dumps({"text": text})) if text else ("GET", None)
                started = time.perf_counter()
                with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
                    connection.request(method, quote(path, "/?&="), body, headers)
                    response = connection.getresponse()
                    response.read()
                if response.status != 200:
                    raise RuntimeError(f"{path} answered {response.status}.")
                return Cost(time.perf_counter() - started, _peak_megabytes(server.pid))

            yield call
        finally:
            server.terminate()


def _peak_megabytes(process_id: int) -> float:
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process_id}/status").read_text())
    return int(kilobytes) / 1024
