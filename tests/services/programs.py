"""Finds the programs that the servers need, installing them where we have the right to."""

import os
import shutil
import subprocess
from pathlib import Path

DEBIAN_PACKAGES = {
    "initdb": "postgresql",
    "java": "default-jre-headless",
    "mvn": "maven",
    "redis-server": "redis-server",
}


class MissingProgramError(Exception):
    """A program is missing, and only the user can install it."""


def require(program: str) -> Path:
    """Return where the program is, installing it first if need be."""
    if found := _find(program):
        return found

    # Ask for all that is missing at once, so that one command is enough.
    packages = [package for name, package in DEBIAN_PACKAGES.items() if not _find(name)]
    if os.geteuid() == 0 and shutil.which("apt-get"):
        _apt_install(packages)
        if found := _find(program):
            return found
    raise MissingProgramError(f"{program} is missing. Run: sudo apt-get install -y {' '.join(packages)}")


def _find(program: str) -> Path | None:
    # Debian keeps PostgreSQL's server programs off PATH, in a folder for each version.
    debian_folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    found = shutil.which(program, path=os.pathsep.join([*os.get_exec_path(), *map(str, debian_folders)]))
    return Path(found).resolve() if found else None


def _apt_install(packages: list[str]) -> None:
    unattended = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    for arguments in (["update"], ["install", "--yes", "--no-install-recommends", *packages]):
        subprocess.run(["apt-get", "-qq", *arguments], env=unattended, check=True)
