"""The life of one server process: its folder, its start, and its removal."""

import fcntl
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

LOOPBACK = "127.0.0.1"
LOG_NAME = "server.log"
PATIENCE_SECONDS = 180
POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Server:
    """Plain values only, so that one command can start a server and a later one stop it."""

    url: str
    folder: str
    pid: int
    stop_signal: int

    @property
    def log(self) -> Path:
        return Path(self.folder, LOG_NAME)

    def is_running(self) -> bool:
        """A server keeps its log locked while it lives. Its pid proves nothing: pids get reused."""
        try:
            with self.log.open() as log:
                fcntl.flock(log, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            return False
        return False

    def stop(self) -> None:
        """End the server, if it still runs, and delete its data."""
        if self.is_running():
            os.kill(self.pid, self.stop_signal)
            self.wait_until(lambda: not self.is_running())
        shutil.rmtree(self.folder, ignore_errors=True)

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"Gave up waiting for the server. Its log:\n{self.log.read_text()}")
            time.sleep(POLL_SECONDS)


def launch(
    command: list[str | Path],
    *,
    url: str,
    folder: Path,
    answers: Callable[[], bool],
    stop_signal: int,
    detached: bool,
    cwd: Path | None = None,
    **process_options,
) -> Server:
    """Start a server and return once it answers. A detached one outlives the terminal that started it."""
    with (folder / LOG_NAME).open("w") as log:
        fcntl.flock(log, fcntl.LOCK_EX)  # The server inherits the lock along with the file.
        process = subprocess.Popen(
            command,
            cwd=cwd or folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=detached,
            **process_options,
        )
    server = Server(url, str(folder), process.pid, stop_signal)
    try:
        server.wait_until(lambda: not server.is_running() or answers())
        if not server.is_running():
            raise RuntimeError(f"The server ended while starting. Its log:\n{server.log.read_text()}")
    except BaseException:
        server.stop()
        raise
    return server


@contextmanager
def new_folder(name: str) -> Iterator[Path]:
    """A private folder for a server, deleted at once if the server does not start."""
    # Not in the checkout or TMPDIR: the account that PostgreSQL runs under may be shut out of both.
    folder = Path(tempfile.mkdtemp(prefix=f"emrkb-{name}-", dir="/tmp"))
    try:
        yield folder
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]
