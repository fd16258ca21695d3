"""An Airflow with emrkb's DAGs, from this environment's packages."""

import json
import os
import secrets
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from configparser import ConfigParser
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

from tests.services.server import LOOPBACK, Server, free_port, launch, new_folder

PROGRAM = Path(sys.executable).with_name("airflow")
DAGS = Path(__file__).parents[2] / "dags"
USER = "admin"
GRACE_SECONDS = 10


class Airflow:
    """Its settings are in `home`, so setting AIRFLOW_HOME is all that the `airflow` command needs."""

    def __init__(self, home: Path, **variables: str) -> None:
        self.home, self.password, port = home.absolute(), secrets.token_hex(16), free_port()
        self.url = f"http://{LOOPBACK}:{port}"
        # The developer's own AIRFLOW* variables may name a real Airflow.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")}
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # or every command would compile all of Airflow again
        self._environment = inherited | {"AIRFLOW_HOME": str(self.home)} | variables

        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.home / "simple_auth_manager_passwords.json.generated").write_text(json.dumps({USER: self.password}))
        self._write_settings(port)
        self.require("db", "migrate")

    def run(self, *arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
        environment = self._environment | variables
        return subprocess.run(
            [PROGRAM, *arguments], env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )

    def require(self, *arguments: str) -> None:
        if (done := self.run(*arguments)).returncode:
            raise RuntimeError(f"`airflow {arguments[0]} {arguments[1]}` failed:\n{done.stdout}")

    @contextmanager
    def serving(self) -> Iterator[list[Server]]:
        """Not `airflow standalone`, which serves logs on every interface."""
        self.require("dags", "reserialize")  # so that the DAGs are there from the first moment
        with ExitStack() as stack:
            yield [
                stack.enter_context(self._component("api-server", answers=self._answers)),
                stack.enter_context(self._component("dag-processor")),
                stack.enter_context(self._component("scheduler", "--skip-serve-logs")),
            ]

    @contextmanager
    def worker(self, queue: str, slots: int) -> Iterator[Server]:
        options = "--celery-hostname", queue, "--queues", queue, "--concurrency", str(slots)
        with self._component("celery", "worker", "--skip-serve-logs", *options) as server:
            yield server

    @contextmanager
    def _component(self, *arguments: str, answers: Callable[[], bool] = lambda: True) -> Iterator[Server]:
        with new_folder(f"airflow-{arguments[0]}") as folder:
            server = launch(
                [PROGRAM, *arguments],
                url=self.url,
                folder=folder,
                answers=answers,
                stop_signal=signal.SIGTERM,
                detached=True,  # Ctrl-C must not reach it: a scheduler that gets two signals hangs
                cwd=Path.cwd(),  # where emrkb.toml and relative paths mean what they do to the `emrkb` command
                env=self._environment,
            )
        try:
            yield server
        finally:
            _stop(server)

    def _answers(self) -> bool:
        try:
            build_opener(ProxyHandler({})).open(f"{self.url}/api/v2/monitor/health", timeout=10).close()
        except OSError:
            return False
        return True

    def _write_settings(self, port: int) -> None:
        settings = ConfigParser(interpolation=None)
        settings["core"] = {
            "dags_folder": str(DAGS),
            "dags_are_paused_at_creation": "false",
            "fernet_key": "",  # a key would lie beside the database that it protects
            "load_examples": "false",
            "parallelism": "4",
        }
        settings["api"] = {"host": LOOPBACK, "port": str(port), "base_url": self.url, "secret_key": secrets.token_hex()}
        settings["api_auth"] = {"jwt_secret": secrets.token_hex(64)}
        with (self.home / "airflow.cfg").open("w") as file:
            settings.write(file)


def _stop(component: Server) -> None:
    """Airflow would wait hours for a running task. Ours can be killed and run again."""
    family = []
    try:
        if component.is_running():
            parent = psutil.Process(component.pid)
            family = [parent, *parent.children(recursive=True)]
            parent.terminate()
            psutil.wait_procs([parent], timeout=GRACE_SECONDS)
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        component.wait_until(lambda: not component.is_running())
        component.stop()
