"""A throw-away Neo4j Community, run from the jars that pom.xml names."""

import hashlib
import os
import secrets
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from neo4j import Driver, GraphDatabase
from neo4j.exceptions import ServiceUnavailable

from tests.services.programs import require
from tests.services.server import LOOPBACK, Server, free_port, launch, new_folder

USER = "neo4j"
FACTORY_PASSWORD = "neo4j"
POM = Path(__file__).with_name("pom.xml")
COPY_JARS_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
MAIN_CLASS = "org.neo4j.server.CommunityEntryPoint"
ADMIN_CLASS = "org.neo4j.cli.AdminTool"

JAVA_OPTIONS = [
    "-Xmx1g",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
]

CONFIG = """\
server.bolt.enabled=true
server.bolt.listen_address={address}
server.bolt.advertised_address={address}
server.http.enabled=false
server.memory.pagecache.size=256m
db.tx_log.preallocate=false
dbms.security.auth_enabled=true
dbms.usage_report.enabled=false
"""


def start(*, detached: bool = False, imported_from: Path | None = None) -> Server:
    """`imported_from` is a file of arguments for the offline import, beside the files that it names."""
    java = [require("java"), *JAVA_OPTIONS, "-classpath", _cached_jars() / "*"]
    address, password = f"{LOOPBACK}:{free_port()}", secrets.token_hex(16)

    with new_folder("neo4j") as folder:
        (folder / "neo4j.conf").write_text(CONFIG.format(address=address))
        if imported_from:
            subprocess.run(
                [*java, ADMIN_CLASS, "database", "import", "full", "neo4j", f"@{imported_from.name}"],
                cwd=imported_from.parent,
                env=os.environ | {"NEO4J_HOME": str(folder), "NEO4J_CONF": str(folder)},
                check=True,
            )
        return launch(
            # Outside console mode Neo4j closes its output, and so lets go of the lock that shows it alive.
            [*java, MAIN_CLASS, "--console-mode", f"--home-dir={folder}", f"--config-dir={folder}"],
            url=f"neo4j://{USER}:{password}@{address}",
            folder=folder,
            answers=lambda: _set_password_once_up(address, password),
            stop_signal=signal.SIGKILL,  # A clean shutdown would only save data that is about to be deleted.
            detached=detached,
        )


def connect(url: str) -> Driver:
    """The driver takes no password inside a URL, so hand it over separately."""
    parts = urlsplit(url)
    address = f"{parts.scheme}://{parts.hostname}:{parts.port}"
    return GraphDatabase.driver(address, auth=(parts.username, parts.password))


def delete_all_nodes(server: Server) -> None:
    with connect(server.url) as driver, driver.session() as session:
        session.run("MATCH ()-[e]->() CALL (e) { DELETE e } IN TRANSACTIONS").consume()
        session.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS").consume()


def _set_password_once_up(address: str, password: str) -> bool:
    statement = "ALTER CURRENT USER SET PASSWORD FROM $old TO $new"
    try:
        with (
            connect(f"bolt://{USER}:{FACTORY_PASSWORD}@{address}") as driver,
            driver.session(database="system") as session,
        ):
            session.run(statement, old=FACTORY_PASSWORD, new=password).consume()
    except ServiceUnavailable:
        return False
    return True


def _cached_jars() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "emrkb"
    jars = cache / f"neo4j-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    if not jars.exists():
        _download_jars(jars)
    return jars


def _download_jars(target: Path) -> None:
    """Download beside the target, then rename, so that a broken-off download is never taken for whole."""
    maven = [require("mvn"), "--batch-mode", "--quiet", "--file", POM]
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        jars = Path(scratch, "jars")
        subprocess.run([*maven, COPY_JARS_GOAL, f"-DoutputDirectory={jars}"], check=True)
        with suppress(OSError):  # Another run got there first.
            jars.rename(target)
