"""Workspaces that never touch the stores which the user's own settings name."""

from pathlib import Path
from tempfile import mkdtemp

from benchmarks.processes import EMBEDDED
from etl.settings import Settings
from etl.workspace import Workspace


def open_base(home: Path, **settings: object) -> Workspace:
    """With embedded stores, unless `settings` name others."""
    return Workspace(Settings.load(home=home, databases=[], columns={}, **EMBEDDED | settings))


def scratch_workspace(folder: Path, **settings: object) -> Workspace:
    """With a new home in `folder`."""
    return open_base(Path(mkdtemp(dir=folder)), **settings)
