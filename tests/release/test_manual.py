"""Runs the manual's `pixcl` commands, Python and C, on stand-ins for the files that they name."""

import os
import re

import pytest

from .conftest import BUILD, ROOT
from .examples import blocks, c_programs, commands

# The examples on these pages are written, and tested, from the operation tables.
GENERATED = {"steps.md", "gallery.md"}
PAGES = [
    page for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")] if page.name not in GENERATED
]


@pytest.mark.parametrize("line", sorted({line for page in PAGES for line in commands(page)}))
def test_command(run_command, line):
    run_command(line)


@pytest.mark.parametrize("script", blocks(ROOT / "README.md", "sh"))
def test_the_readmes_scripts(run, lay_out, script):
    lay_out(script)
    run("bash", "-e", "-c", script, PATH=f"{BUILD}:{os.environ['PATH']}")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=str)
def test_python(run_python, page):
    run_python(page)


@pytest.mark.parametrize(
    "program",
    [program for page in PAGES for program in c_programs(page)],
    ids=lambda program: str(len(program)),
)
def test_c(run_c, program):
    run_c(program)


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("*/README.md")], ids=str)
def test_links(page):
    prose = re.sub(r"(?ms)^ *```.*?^ *```|`[^`\n]*`", "", page.read_text())
    targets = re.findall(r"\]\((?!\w+:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
