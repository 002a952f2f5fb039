import json

import pytest

from phonolearn.cli.main import run


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder, for its status and its two streams."""
    monkeypatch.chdir(tmp_path)

    def command(line):
        status = run(line.split())
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in line else out, err

    return command
