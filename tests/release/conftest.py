"""Slow checks of what users install and read. They use build/, after `make test`."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build"
MAIN_JOB = [
    *("convert", ROOT / "examples/coffee.jpg", "-resize", "50%", "-unsharp", "0x1"),
    *("-color-matrix", "1.1 0 0 0 1 0 0 0.1 0.8", ROOT / "examples/logo.png"),
    *("-gravity", "southeast", "-composite", "out.jpg"),
]


@pytest.fixture
def run(tmp_path):
    """Runs a command in a scratch folder, and returns what it printed."""

    def run(*command, statuses=(0,), **env):
        done = subprocess.run(
            list(map(str, command)),
            cwd=tmp_path,
            env=os.environ | {name: str(value) for name, value in env.items()},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        assert done.returncode in statuses, f"{command}\n{done.stdout}"
        return done.stdout

    return run


@pytest.fixture
def check_main_job(run, tmp_path):
    """Checks that a command gives the same file as the one in the build folder."""

    def check(program):
        run(BUILD / "pixcl", *MAIN_JOB[:-1], "expected.jpg")
        run(program, *MAIN_JOB)
        assert (tmp_path / "out.jpg").read_bytes() == (tmp_path / "expected.jpg").read_bytes()

    return check
