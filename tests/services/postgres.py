"""A throw-away PostgreSQL, from the binaries on this machine."""

import os
import pwd
import secrets
import signal
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg2

from tests.services.programs import require
from tests.services.server import LOOPBACK, Server, free_port, launch, new_folder

USER = "emrkb"
DATABASE = "emrkb"


def start(*, detached: bool = False) -> Server:
    initdb = require("initdb")
    port, password = free_port(), secrets.token_hex(16)
    url = f"postgresql://{USER}:{password}@{LOOPBACK}:{port}/{DATABASE}"
    account = _unprivileged_account()

    with new_folder("postgres") as folder:
        _create_cluster(initdb, folder, password, account)
        return launch(
            # An empty -k opens no Unix socket, so the loopback port is the only way in.
            [initdb.with_name("postgres"), "-D", "data", "-h", LOOPBACK, "-p", str(port), "-k", ""],
            url=url,
            folder=folder,
            answers=lambda: _create_database_once_up(url),
            stop_signal=signal.SIGINT,  # The "fast" shutdown, which does not wait for clients.
            detached=detached,
            **account,
        )


@contextmanager
def fresh_database(server: Server) -> Iterator[str]:
    """The URL of a new, empty database, which is dropped afterwards."""
    name = f"test_{secrets.token_hex(8)}"
    _execute(server.url, f"CREATE DATABASE {name}")
    try:
        yield _with_database(server.url, name)
    finally:
        _execute(server.url, f"DROP DATABASE {name} WITH (FORCE)")


def _unprivileged_account() -> dict:
    """The subprocess options that give up root, which PostgreSQL refuses to run as."""
    if os.geteuid() != 0:
        return {}
    try:
        account = pwd.getpwnam("postgres")
    except KeyError:
        account = pwd.getpwnam("nobody")
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


def _create_cluster(initdb: Path, folder: Path, password: str, account: dict) -> None:
    password_file = folder / "password"
    password_file.write_text(password)
    if account:
        for path in (password_file, folder):
            os.chown(path, account["user"], account["group"])

    login = [f"--username={USER}", f"--pwfile={password_file}", "--auth=scram-sha-256"]
    storage = ["--pgdata=data", "--encoding=UTF8", "--locale=C", "--no-sync"]
    subprocess.run([initdb, *login, *storage], cwd=folder, stdout=subprocess.DEVNULL, check=True, **account)


def _create_database_once_up(url: str) -> bool:
    try:
        _execute(_with_database(url, "postgres"), f"CREATE DATABASE {DATABASE}")
    except psycopg2.OperationalError:
        return False
    return True


def _with_database(url: str, name: str) -> str:
    return urlsplit(url)._replace(path=f"/{name}").geturl()


def _execute(url: str, statement: str) -> None:
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        connection.cursor().execute(statement)
