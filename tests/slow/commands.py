"""Runs `emrkb run` as a process of its own, on invented notes."""

import os
import subprocess
import sys

from benchmarks import INVENTED
from benchmarks.corpus import gather_notes
from benchmarks.job import write_dump


def invented_dump(folder, notes, opening=""):
    texts = gather_notes([INVENTED], 0)
    folder.mkdir(exist_ok=True)
    return write_dump([opening + texts[number % len(texts)] for number in range(notes)], folder)


def start_run(workspace, path, wrapper=()):
    settings = workspace.settings
    variables = {
        "EMRKB_HOME": str(settings.home),
        "EMRKB_WAREHOUSE_URL": settings.warehouse_url.get_secret_value(),
        "EMRKB_GRAPH_URL": settings.graph_url.get_secret_value(),
        "EMRKB_SHARD_CHARACTERS": str(settings.shard_characters),
        "EMRKB_DEVICE": "cpu",
    }
    command = [*wrapper, sys.executable, "-m", "emrkb", "run", path]
    return subprocess.Popen(
        command, env=os.environ | variables, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
