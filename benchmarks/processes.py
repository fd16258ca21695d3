"""Times a command as its user would meet it: in a process of its own, start-up included."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

EMBEDDED = {"warehouse_url": "", "graph_url": ""}


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: float


def run_emrkb(*arguments: object, home: Path, **settings: object) -> Cost:
    """Unless `settings` name other stores, on the embedded ones in `home`."""
    return run_python("-m", "emrkb", *arguments, variables=as_variables({"home": home, **EMBEDDED, **settings}))


def as_variables(settings: Mapping[str, object]) -> dict[str, str]:
    return {f"EMRKB_{name.upper()}": str(value) for name, value in settings.items()}


def run_python(*arguments: object, variables: Mapping[str, str]) -> Cost:
    # A child's peak memory starts from its parent's, so a small process stands between this one and the command.
    command = [sys.executable, "-S", __file__, *map(str, arguments)]
    answer = subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True)
    if answer.returncode:
        raise RuntimeError(f"The timed command failed:\n{answer.stderr}")
    return Cost(*map(float, answer.stdout.split()))


if __name__ == "__main__":
    import resource

    started = time.perf_counter()
    subprocess.run([sys.executable, *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
    print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
