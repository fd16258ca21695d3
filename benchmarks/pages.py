"""Times each page of `emrkb serve` and its data calls in Chromium, on the knowledge base that the settings name."""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Page

from emrkb.web.server import Server
from etl.asking import sql
from etl.settings import Settings
from etl.workspace import Workspace
from tests.services.browser import chromium

LIMIT_SECONDS = 0.5

# Timed in the page, from the start of the navigation or the click to the frame that shows the result.
_WATCH = """window.shown = (selector) => new Promise((resolve) => {
  const look = () => document.querySelector(selector) ? setTimeout(() => resolve(performance.now())) : again();
  const again = () => requestAnimationFrame(look);
  setTimeout(() => resolve(Infinity), 60000);
  again();
});
window.loaded = shown("main > :not(noscript)");"""
_FOLLOW = """async (address) => {
  location.hash = "/nowhere";
  await shown(".notice");
  performance.clearResourceTimings();
  const started = performance.now();
  location.hash = address;
  return await shown("main > :not(.notice)") - started;
}"""
_CLICK = """async (selector) => {
  performance.clearResourceTimings();
  const started = performance.now();
  document.querySelector(selector).dispatchEvent(new MouseEvent("click", { bubbles: true }));
  return await shown("body:not([aria-busy])") - started;
}"""
_CALLS = "performance.getEntriesByType('resource').map((call) => [call.name, call.duration, call.responseStatus])"
_STRONGEST_EDGE = ".link:has([stroke-width='3'])"


def hardest_pages(workspace: Workspace) -> Iterator[tuple[str, str, dict[str, str]]]:
    """The name and address of each, and what is then clicked on it. Finding them scans tables; no page does."""

    def values(query: str) -> list[Any]:
        with sql(workspace, query) as answer:
            return [value for value, *_ in answer.rows]

    def most(column: str, table: str, measure: str) -> Any:
        query = f"SELECT {column} FROM {table} WHERE {column} IS NOT NULL GROUP BY 1 ORDER BY {measure} DESC LIMIT 1"
        return next(iter(values(query)), None) or sys.exit(f"Load notes with patients and relations: {table} is empty.")

    ((commonest, _),) = Counter("".join(values("SELECT name FROM concept_names"))).most_common(1)
    yield "home", "", {}
    yield "search, commonest character", f"?word={commonest}", {}
    yield "patient, most notes", f"patients/{most('patient_id', 'notes', 'count(*)')}", {}
    yield "note, longest", f"notes/{most('id', 'notes', 'max(length(text))')}", {}
    hubs = {"most triples": "count(*)", "largest triple": "max(patients)"}
    for end in ("head", "tail"):
        for name, measure in hubs.items():
            concept = most(f"{end}_id", "(SELECT * FROM triple_counts WHERE patients > 0) AS counted", measure)
            yield f"concept, {end} of {name}", f"concepts/{concept}", {"edge": _STRONGEST_EDGE}
    yield "runs", "runs", {}
    for kind in ("entity", "relation"):
        for queue in ("least_certain", "random"):
            yield f"review, {kind}, {queue}", f"review?kind={kind}&queue={queue}", {"skip": "[data-key=s]"}


def time_page(page: Page, address: str, clicks: dict[str, str]) -> Iterator[tuple[str, float]]:
    def calls() -> Iterator[tuple[str, float]]:
        for url, milliseconds, status in page.evaluate(_CALLS):
            if (path := urlsplit(url).path).startswith("/api/") and path != "/api/graph":  # which reads no store
                if status != 200:
                    sys.exit(f"{path} answered {status}.")
                yield f"  {'/'.join('N' if part.isdigit() else part for part in path.split('/'))}", milliseconds

    yield "page", page.evaluate(_FOLLOW, f"/{address}")
    yield from calls()
    for name, selector in clicks.items():
        yield name, page.evaluate(_CLICK, selector)
        yield from calls()
    page.reload(wait_until="commit")
    yield "reload", page.evaluate("loaded")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--verdicts", action="store_true", help="also give verdicts and undo them, which writes")
    arguments = parser.parse_args()

    slowest = 0.0
    with Workspace(Settings.load(query_seconds=0)) as workspace, chromium() as browser:
        pages = [*hardest_pages(workspace)]
        if arguments.verdicts:
            pages.append(("review, a verdict", "review", {"accept": "[data-key=a]", "undo": "[data-key=u]"}))
        server = Server(workspace)
        thread = Thread(target=server.serve)
        thread.start()
        try:
            page = browser.new_page()
            page.add_init_script(_WATCH)
            page.goto(f"{server.url}#token={server.token}")
            page.evaluate("loaded")
            print(f"{workspace.warehouse}\n{'milliseconds':<60}{'first':>8}{'median':>8}")
            for name, address, clicks in pages:
                times = defaultdict(list)
                for _ in range(arguments.repeats):
                    for step, milliseconds in time_page(page, address, clicks):
                        times[step].append(milliseconds)
                for step, own in times.items():
                    print(f"{name if step == 'page' else '':<34}{step:<26}{own[0]:>8.0f}{median(own):>8.0f}")
                    slowest = max(slowest, median(own) / 1000)
        finally:
            server.stop()
            thread.join()
    print(f"Slowest median: {slowest:.2f} s. The limit is {LIMIT_SECONDS} s.")
    sys.exit(slowest >= LIMIT_SECONDS)


if __name__ == "__main__":
    main()
