import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def lithos():
    """Runs the command that is on the path, and gives what it prints."""

    def run(arguments):
        command = ["lithos", *shlex.split(arguments)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run


@pytest.fixture
def load():
    """Gives the function that a champion's source code defines."""

    def define(source):
        module = {}
        exec(source, module)
        return module["predict"]

    return define
