import sys

import pytest

from emrkb.cli import main


@pytest.fixture
def emrkb(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, and returns its stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["emrkb", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        output = capsys.readouterr()
        assert ended.value.code == code, output.err
        return output

    return call
