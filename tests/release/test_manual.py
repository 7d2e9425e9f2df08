"""Runs the manual's `pixcl` commands, Python and C, on stand-ins for the files that they name."""

import os
import re
import shlex
import shutil
import sys
import textwrap
from pathlib import Path

import pytest

from .conftest import BUILD, ROOT

# The examples on these pages are written, and tested, from the operation tables.
GENERATED = {"steps.md", "gallery.md"}
PAGES = [
    page for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")] if page.name not in GENERATED
]
PICTURE = re.compile(r"[\w./-]+\.(?:jpe?g|png|webp|tiff?|p[pna]m)\b", re.IGNORECASE)
FOLDER = re.compile(r"""(?<= )\w+(?=/(?:\s|$|\*))|(?<=Path\(")\w+""")


def blocks(page, language):
    return re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```", page.read_text())


def commands(page):
    """Lines of code that start with `pixcl`, but for synopses and those that need a GPU."""
    text = page.read_text().replace("\\\n", " ")
    indented = re.findall(r"(?m)^ {4}.*", re.sub(r"(?ms)^ *```.*?^ *```", "", text))
    fenced = [block for _, block in re.findall(r"(?ms)^ *```(\w*)\n(.*?)^ *```", text)]
    for line in "\n".join(indented + fenced).splitlines():
        line = line.strip().removeprefix("$ ")
        if re.match(r"(\w+=\S+ )*(build/)?pixcl ", line) and not re.search(
            r"\[|\.\.\.|\bgpu", line
        ):
            yield line


@pytest.fixture
def lay_out(run, tmp_path):
    """Gives a scratch folder the examples, and each picture that some text names."""

    def lay_out(text):
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
        shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
        (tmp_path / "build").mkdir()
        (tmp_path / "build/pixcl").symlink_to(BUILD / "pixcl")
        for name in PICTURE.findall(text) + [f"{folder}/1.jpg" for folder in FOLDER.findall(text)]:
            path = tmp_path / name
            if not Path(name).is_absolute() and ".." not in name and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                run(BUILD / "pixcl", "convert", "coffee.jpg", path)

    return lay_out


@pytest.mark.parametrize("line", sorted({line for page in PAGES for line in commands(page)}))
def test_command(run, lay_out, line):
    lay_out(line)
    statuses = (0, 1) if "diff" in shlex.split(line, comments=True) else (0,)
    path = f"{BUILD}:{os.environ['PATH']}"
    run("bash", "-o", "pipefail", "-c", line, statuses=statuses, PATH=path, SLURM_ARRAY_TASK_ID=1)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=str)
def test_python(run, lay_out, tmp_path, page):
    program = "\n".join(map(textwrap.dedent, blocks(page, "python")))
    lay_out(program)
    (tmp_path / "example.py").write_text("import pixcl\n" + program)
    run(sys.executable, "example.py", PYTHONPATH=BUILD / "python")


@pytest.mark.parametrize(
    "program",
    [block for page in PAGES for block in blocks(page, "c") if "<pixcl.h>" in block],
    ids=lambda program: str(len(program)),
)
def test_c(run, lay_out, tmp_path, program):
    lay_out(program)
    (tmp_path / "example.c").write_text(program)
    run("cc", "-Wall", "-Werror", "example.c", f"-I{ROOT}/include", f"-L{BUILD}", "-lpixcl")
    run("./a.out", LD_LIBRARY_PATH=BUILD)


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("*/README.md")], ids=str)
def test_links(page):
    prose = re.sub(r"(?ms)^ *```.*?^ *```|`[^`\n]*`", "", page.read_text())
    targets = re.findall(r"\]\((?!\w+:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
