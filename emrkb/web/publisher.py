"""Brings verdicts to the graph in the background: that can take a rebuild, or a wait for a run."""

from contextlib import suppress
from threading import Condition, Thread
from typing import Literal

from emrkb import terminal
from etl.reviewing.reviewer import Reviewer
from etl.workspace import Workspace
from warehouse.errors import StoreError

GATHER_SECONDS, RETRY_SECONDS = 1.0, 10.0
State = Literal["idle", "updating", "failed"]


class Publisher:
    """It holds nothing that could be lost: the graph's to-do list is committed with each verdict."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._changed = Condition()
        self._asked = self._done = 0
        self._stopping = False
        self._thread = Thread(target=self._work, name="publisher", daemon=True)
        self.problem: str | None = None

    @property
    def state(self) -> State:
        return "idle" if self._done == self._asked else "failed" if self.problem else "updating"

    def start(self) -> None:
        # A killed server may have left verdicts behind. Without any, a graph that waits for its import is left alone.
        with suppress(StoreError), self._workspace.existing_warehouse.reading() as session:
            if session.counter("review"):
                self.ask()
        self._thread.start()

    def ask(self) -> None:
        with self._changed:
            self._asked += 1
            self._changed.notify()

    def finish(self) -> None:
        """Returns after one last try at what is waiting."""
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join()

    def _work(self) -> None:
        last = False
        while not last:
            with self._changed:
                self._changed.wait_for(lambda: self._stopping or self._asked > self._done)
                self._changed.wait_for(lambda: self._stopping, RETRY_SECONDS if self.problem else GATHER_SECONDS)
                asked, last = self._asked, self._stopping
            if asked > self._done:
                self._publish(asked)

    def _publish(self, asked: int) -> None:
        try:
            Reviewer(self._workspace).publish()
        except Exception as error:
            problem = str(error) if isinstance(error, StoreError | OSError) else type(error).__name__
            if problem != self.problem:
                terminal.warn(f"the verdicts are in the warehouse, but the graph is behind it. {problem}")
            self.problem = problem
        else:
            self._done, self.problem = asked, None
