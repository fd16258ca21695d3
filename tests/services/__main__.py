"""`make services`, `make services-stop` and `make airflow`: servers to try the project on by hand."""

import argparse
import json
import shutil
import sys
from dataclasses import asdict
from pathlib import Path

from etl.errors import SettingsError
from tests.services import local_airflow, neo4j, postgres
from tests.services.programs import MissingProgramError
from tests.services.server import Server

STATE = Path(".services")
STARTERS = {"EMRKB_WAREHOUSE_URL": postgres.start, "EMRKB_GRAPH_URL": neo4j.start}


def start() -> None:
    STATE.mkdir(mode=0o700, exist_ok=True)
    exports = [f"export {variable}={_ensure_running(variable).url}\n" for variable in STARTERS]
    _write_private(STATE / "env", "".join(exports))
    print(f"PostgreSQL and Neo4j are running. To use them: . {STATE / 'env'}")


def stop() -> None:
    for record in STATE.glob("*.json"):
        _recorded_server(record).stop()
    shutil.rmtree(STATE, ignore_errors=True)
    print("PostgreSQL and Neo4j are stopped, and their data is deleted.")


def _ensure_running(variable: str) -> Server:
    record = STATE / f"{variable}.json"
    if record.exists():
        server = _recorded_server(record)
        if server.is_running():
            return server
        server.stop()  # Clears away what it left behind.
    server = STARTERS[variable](detached=True)
    _write_private(record, json.dumps(asdict(server)))
    return server


def _recorded_server(record: Path) -> Server:
    return Server(**json.loads(record.read_text()))


def _write_private(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    path.write_text(text)


def main() -> None:
    actions = {"start": start, "stop": stop, "airflow": local_airflow.serve}
    parser = argparse.ArgumentParser(prog="python -m tests.services", description=__doc__)
    parser.add_argument("action", choices=actions)
    try:
        actions[parser.parse_args().action]()
    except (MissingProgramError, SettingsError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
