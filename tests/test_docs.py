"""The examples in the README and the manual run, and print what they are said to."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from phonolearn.cli.main import run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "docs" / "samples", tmp_path / "docs" / "samples")
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8")
    for kind, name, body in re.findall(
        r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', text, re.S | re.M
    ):
        if name:
            Path(name).write_text(body, "utf-8")
        elif kind == "pycon":
            example = doctest.DocTestParser().get_doctest(body, {}, page.name, None, 0)
            assert not doctest.DocTestRunner().run(example).failed
        elif kind == "console":
            for command, shown in re.findall(
                r"^\$ phonolearn (.*)\n((?:(?!\$ ).*\n)*)", body, re.M
            ):
                line, _, target = command.partition(" > ")
                status, (out, err) = run(shlex.split(line)), capsys.readouterr()
                assert status < 2 or "Error" in shown, err
                if target:
                    Path(target).write_text(out, "utf-8")
                for part in shown.split("[...]"):
                    assert " ".join(part.split()) in " ".join((out + err).split()), command
    prose = re.sub(r"```.*?```|`[^`]*`", "", text, flags=re.S)
    for link in re.findall(r"\]\(([^)#:]+)[)#]", prose):
        assert (page.parent / link).exists(), link
