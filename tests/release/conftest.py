"""Slow checks of what users install and read. They use build/, after `make test`."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from .examples import pictures, python_program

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


@pytest.fixture
def lay_out(run, tmp_path):
    """Gives a scratch folder the examples, and each picture that some text names."""

    def lay_out(text, examples=ROOT / "examples"):
        shutil.copytree(examples, tmp_path / "examples")
        shutil.copytree(examples, tmp_path, dirs_exist_ok=True)
        (tmp_path / "build").mkdir()
        (tmp_path / "build/pixcl").symlink_to(BUILD / "pixcl")
        for name in pictures(text):
            path = tmp_path / name
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                run(BUILD / "pixcl", "convert", "coffee.jpg", path)

    return lay_out


@pytest.fixture
def run_command(run, lay_out):
    def run_command(line, **where):
        lay_out(line, **where)
        statuses = (0, 1) if "diff" in shlex.split(line, comments=True) else (0,)
        env = {"PATH": f"{BUILD}:{os.environ['PATH']}", "SLURM_ARRAY_TASK_ID": 1}
        run("bash", "-o", "pipefail", "-c", line, statuses=statuses, **env)

    return run_command


@pytest.fixture
def run_python(run, lay_out, tmp_path):
    def run_python(page, **where):
        program = python_program(page)
        lay_out(program, **where)
        (tmp_path / "example.py").write_text(program)
        run(sys.executable, "example.py", PYTHONPATH=BUILD / "python")

    return run_python


@pytest.fixture
def run_c(run, lay_out, tmp_path):
    def run_c(program, include=ROOT / "include", **where):
        lay_out(program, **where)
        (tmp_path / "example.c").write_text(program)
        run("cc", "-Wall", "-Werror", "example.c", f"-I{include}", f"-L{BUILD}", "-lpixcl")
        run("./a.out", LD_LIBRARY_PATH=BUILD)

    return run_c
