"""The tutorial's commands print what it shows, and so do the examples in Python."""

import doctest
import io
import re
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout

import pytest

from emrkb.cli import main
from tests.stores import ROOT

TUTORIAL = ROOT / "docs/tutorial.md"
AS_SHOWN = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def printed_by(command, monkeypatch):
    words = shlex.split(command)
    if words[0] == "export":
        monkeypatch.setenv(*words[1].split("="))
        return ""
    monkeypatch.setattr(sys, "argv", words)
    with redirect_stdout(io.StringIO()) as both, redirect_stderr(both), pytest.raises(SystemExit) as ended:
        main()
    assert bool(ended.value.code) == both.getvalue().startswith("Error")
    return both.getvalue()


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("samples", "docs"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    blocks = re.findall(r"```console\n(.*?)```", TUTORIAL.read_text(), re.S)
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.M)
    assert len(steps) >= 8
    for command, shown in steps:
        printed = printed_by(command, monkeypatch)
        assert doctest.OutputChecker().check_output(shown, printed, AS_SHOWN), f"$ {command}\n{printed}"
    assert (tmp_path / "emrkb-data/cohort.xlsx").exists()

    for page in (TUTORIAL, ROOT / "docs/python.md"):
        failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
        assert attempted > failed == 0

    (example,) = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/cohort.md").read_text(), re.S)
    assert "Wrote cohort.xlsx" in printed_by(example.replace("\\\n", ""), monkeypatch)
