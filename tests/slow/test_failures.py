"""However a run is cut short, the next one ends with the facts of an undisturbed run."""

import signal
import time
from contextlib import suppress
from random import Random

import psutil
import pytest

from etl.settings import Settings
from etl.workspace import Workspace
from tests.services import neo4j, postgres
from tests.services.server import launch
from tests.slow.commands import invented_dump, start_run
from tests.stores import graph_facts, run, sql, warehouse_facts
from warehouse.errors import StoreUnavailableError

pytestmark = pytest.mark.slow
NOTES, SHARD_CHARACTERS = 150, 4000


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    return invented_dump(tmp_path_factory.mktemp("dump"), NOTES)


@pytest.fixture(scope="module")
def undisturbed(dump, tmp_path_factory):
    with Workspace(Settings(home=tmp_path_factory.mktemp("home"), device="cpu")) as workspace:
        run(workspace, dump)
        return warehouse_facts(workspace), graph_facts(workspace)


def assert_a_rerun_mends_it(workspace, dump, undisturbed):
    """Returns how many notes had been loaded before."""
    ((stored,),) = sql(workspace, "SELECT count(*) FROM notes")
    counts = run(workspace, dump)
    assert (counts.get("notes_unchanged", 0), counts.get("notes_loaded", 0)) == (stored, NOTES - stored)
    assert (warehouse_facts(workspace), graph_facts(workspace)) == undisturbed
    assert list(workspace.private_folder("staging").iterdir()) == []
    return stored


def wait_for(condition, process):
    while process.poll() is None and not condition():
        time.sleep(0.005)


def start_working(workspace, dump):
    process = start_run(workspace, dump)
    wait_for(lambda: any(workspace.settings.home.glob("staging/run-*/owner.json")), process)
    return process


@pytest.mark.parametrize(("stores", "kills"), [("servers", 30), ("embedded", 10)])
def test_kill_at_random_points(stores, kills, postgres_server, neo4j_server, new_workspace, dump, undisturbed):
    random, duration, stored = Random(0), None, []
    while len(stored) < kills:
        neo4j.delete_all_nodes(neo4j_server)
        with postgres.fresh_database(postgres_server) as url:
            urls = {"warehouse_url": url, "graph_url": neo4j_server.url} if stores == "servers" else {}
            with new_workspace(shard_characters=SHARD_CHARACTERS, **urls) as workspace:
                process, started = start_working(workspace, dump), time.monotonic()
                if duration:
                    time.sleep(random.uniform(0, duration))
                    process.kill()
                process.communicate()
                if process.returncode == -signal.SIGKILL:
                    stored.append(assert_a_rerun_mends_it(workspace, dump, undisturbed))
                else:
                    assert process.returncode == 0
                    duration = min(duration or 60, time.monotonic() - started)
    print(f"notes loaded before each kill: {sorted(stored)}")
    assert len(set(stored)) > 3


def crash(server, how):
    """Returns a function that starts it again on the same data and port."""
    process = psutil.Process(server.pid)
    command, folder = process.cmdline(), server.log.parent
    account = {"user": process.uids().real, "group": process.gids().real}
    process.send_signal(how)
    server.wait_until(lambda: not server.is_running())
    same = {"url": server.url, "folder": folder, "stop_signal": server.stop_signal, "detached": False}
    return lambda answers: launch(command, answers=answers, **same, **account)


@pytest.mark.parametrize("victim", ["warehouse_url", "graph_url"])
def test_a_server_stopped_in_the_middle_of_a_load(victim, postgres_url, neo4j_url, new_workspace, dump, undisturbed):
    server = postgres.start() if victim == "warehouse_url" else neo4j.start()
    try:
        urls = {"warehouse_url": postgres_url, "graph_url": neo4j_url, victim: server.url}
        workspace = new_workspace(shard_characters=SHARD_CHARACTERS, **urls)
        _ = workspace.warehouse
        process = start_run(workspace, dump)
        if victim == "warehouse_url":
            wait_for(lambda: sql(workspace, "SELECT 1 FROM notes LIMIT 1"), process)
        else:
            with neo4j.connect(server.url) as driver:
                wait_for(lambda: driver.execute_query("MATCH (v:Visit) RETURN v LIMIT 1").records, process)
        restart = crash(server, signal.SIGQUIT if victim == "warehouse_url" else signal.SIGKILL)
        _, errors = process.communicate()
        assert (process.returncode, "Traceback" in errors) == (1, False), errors

        def answers():
            with suppress(StoreUnavailableError), new_workspace(**dict(workspace.settings)) as probe:
                return bool(probe.warehouse and (probe.graph.mark() or True))

        server = restart(answers)
        stored = assert_a_rerun_mends_it(new_workspace(**dict(workspace.settings)), dump, undisturbed)
        assert 0 < stored < NOTES if victim == "warehouse_url" else stored == NOTES
    finally:
        server.stop()


@pytest.mark.parametrize("kilobytes", [40, 180])
def test_a_full_staging_disk(workspace, dump, undisturbed, kilobytes):
    workspace.settings.shard_characters = SHARD_CHARACTERS
    mount = f'mount -t tmpfs -o size={kilobytes}k tmpfs "$0" && exec "$@"'
    small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, workspace.private_folder("staging")]
    process = start_run(workspace, dump, wrapper=small_disk)
    _, errors = process.communicate()
    assert (process.returncode, "No space left" in errors, "Traceback" in errors) == (1, True, False), errors
    assert_a_rerun_mends_it(workspace, dump, undisturbed)
