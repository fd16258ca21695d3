"""`make airflow`: the DAGs on this machine, with the settings and stores that the `emrkb` command has here."""

import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from etl.settings import Settings
from etl.workspace import Workspace
from tests.services.airflow import PROGRAM, USER, Airflow

WELCOME = """\
Airflow   {airflow.url}
Login     {user} / {airflow.password}
Inbox     {inbox}
Commands  AIRFLOW_HOME={airflow.home} {program} dags trigger emrkb_nightly
Ctrl-C stops it."""


def serve() -> None:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    workspace = Workspace(Settings.load())
    home = workspace.private_folder("airflow")
    inbox = workspace.settings.inbox or workspace.private_folder("inbox")
    try:
        with suppress(KeyboardInterrupt), FileLock(home / "running", blocking=False):
            _serve_until_interrupted(home, inbox.absolute())
    except Timeout:
        sys.exit(f"The Airflow in {home} is running already.")
    print("Airflow is stopped.")


def _serve_until_interrupted(home: Path, inbox: Path) -> None:
    print("Starting Airflow…", flush=True)
    airflow = Airflow(home, EMRKB_INBOX=str(inbox))
    with airflow.serving() as components:
        print(WELCOME.format(airflow=airflow, user=USER, inbox=inbox, program=PROGRAM), flush=True)
        while not (ended := [component for component in components if not component.is_running()]):
            time.sleep(1)
        sys.exit(f"A part of Airflow ended. Its log:\n{ended[0].log.read_text()}")
