import os
import time
from pathlib import Path

import pytest
from moto.server import ThreadedMotoServer
from pyarrow import fs

from etl import scheduled, stages
from etl.staging import KEPT_DAYS, Staged, new_run, own_run
from tests.stores import SAMPLES, run, warehouse_facts


def test_the_next_run_removes_abandoned_staging_and_no_other(tmp_path):
    killed, stale, waiting = (new_run(Staged.at(tmp_path)) for _ in range(3))
    with own_run(tmp_path) as running:
        killed.write_json("owner", 1)
        os.utime(Path(stale.path, "started.json"), (0, time.time() - (KEPT_DAYS + 1) * 86400))
        latest = new_run(Staged.at(tmp_path))
        assert {path.name for path in tmp_path.iterdir()} == {waiting.name, running.name, latest.name}


@pytest.fixture
def bucket(monkeypatch):
    """An S3 server on loopback."""
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    endpoint = "{}:{}".format(*server.get_host_and_port())
    url = f"s3://key:secret@staging/emrkb?region=us-east-1&scheme=http&endpoint_override={endpoint}"
    fs.FileSystem.from_uri(f"{url}&allow_bucket_creation=true")[0].create_dir("staging")
    yield url
    server.stop()


def test_tasks_that_share_only_s3_do_the_job_and_leave_nothing_there(bucket, new_workspace, tmp_path):
    shared = {"staging": bucket, "warehouse_url": f"sqlite:///{tmp_path}/shared.sqlite", "inbox": SAMPLES}

    def worker():
        return new_workspace(**shared, shard_characters=3000, settle_seconds=0, load_graph=False)

    name = scheduled.ingest(worker(), scheduled.discover_nightly(worker()))
    (bundle,) = scheduled.bundles(worker(), name, "nightly")
    for step in stages.LOADING:
        for _ in ("try", "retry"):
            scheduled.on_shards(worker(), step, bundle)
    summary = scheduled.close(worker(), name)
    scheduled.conclude(worker(), name, summary)

    serial = new_workspace(load_graph=False)
    assert summary["notes_loaded"] == run(serial, SAMPLES)["notes_loaded"]
    assert warehouse_facts(worker()) == warehouse_facts(serial)
    assert Staged.at(bucket).contents(recursive=True) == []
