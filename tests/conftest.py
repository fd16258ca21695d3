"""What all tests share: real servers of their own, a clean environment, and the rules for skipping."""

import os
import shutil
from contextlib import ExitStack
from itertools import count

import pytest
from hypothesis import settings

from etl.settings import Settings
from etl.workspace import Workspace
from extraction.inference.extractor import Extractor
from extraction.models.folder import ModelFolder
from extraction.schema import Schema
from tests.services import neo4j, postgres
from tests.services.programs import MissingProgramError

UNDER_CI = os.environ.get("CI") == "true"

# The same examples on every run, however busy the machine.
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def without_developer_settings():
    """The developer's EMRKB_* variables and emrkb.toml may name real stores, which no test must touch."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().startswith("EMRKB_"):
                patch.delenv(name)
        patch.setenv("EMRKB_CONFIG", os.devnull)
        yield


@pytest.fixture(scope="session")
def postgres_server():
    yield from _serve(postgres.start)


@pytest.fixture(scope="session")
def neo4j_server():
    yield from _serve(neo4j.start)


@pytest.fixture
def postgres_url(postgres_server):
    """A new, empty database."""
    with postgres.fresh_database(postgres_server) as url:
        yield url


@pytest.fixture
def neo4j_url(neo4j_server):
    """Community's one database, emptied of nodes. The constraints of earlier tests remain."""
    neo4j.delete_all_nodes(neo4j_server)
    return neo4j_server.url


@pytest.fixture(scope="session")
def schema():
    return Schema.load("clinical")


@pytest.fixture(scope="session")
def extractor():
    """The shipped model, on the CPU."""
    return Extractor.open(ModelFolder.find("clinical"), "cpu")


@pytest.fixture
def new_workspace(tmp_path):
    """Opens workspaces with the given settings; by default each has embedded stores of its own."""
    homes = (tmp_path / f"home-{number}" for number in count())
    with ExitStack() as stack:
        yield lambda **given: stack.enter_context(
            Workspace(Settings(**{"home": next(homes), "device": "cpu", **given}))
        )


@pytest.fixture(params=["embedded", "servers"])
def workspace(request, new_workspace):
    """Empty stores: first SQLite and Ladybug, then PostgreSQL and Neo4j."""
    if request.param == "embedded":
        return new_workspace()
    return new_workspace(
        warehouse_url=request.getfixturevalue("postgres_url"), graph_url=request.getfixturevalue("neo4j_url")
    )


def _serve(start):
    try:
        server = start()
    except MissingProgramError as error:
        pytest.skip(str(error))
    yield server
    server.stop()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    cuda_tests = [item for item in items if item.get_closest_marker("cuda")]
    if cuda_tests and not _has_gpu():
        config.hook.pytest_deselected(items=cuda_tests)
        items[:] = [item for item in items if item not in cuda_tests]


def _has_gpu():
    # Importing torch takes seconds, so first look for the driver.
    if not shutil.which("nvidia-smi"):
        return False
    import torch

    return torch.cuda.is_available()


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_under_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    return report if item.get_closest_marker("cuda") else _fail_if_skipped_under_ci(report)


def _fail_if_skipped_under_ci(report):
    """A green CI run must mean that everything ran."""
    if UNDER_CI and report.skipped and not hasattr(report, "wasxfail"):
        _path, _line, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"Under CI a skip is a failure. {reason}"
    return report
