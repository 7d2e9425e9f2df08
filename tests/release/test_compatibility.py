"""Runs the last release's documented examples, unchanged, against this build.

They come from the repository's history, so this is skipped in a copy that lacks it."""

import atexit
import html
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from .conftest import BUILD, ROOT
from .examples import blocks, c_programs, commands

COMMIT = "b0eaaa7"  # 1.0.0


def check_out():
    git = ["git", "-C", ROOT]
    if not shutil.which("git") or subprocess.call([*git, "cat-file", "-e", COMMIT]):
        pytest.skip("the last release is not in this copy's history", allow_module_level=True)
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    archive = subprocess.check_output([*git, "archive", COMMIT])
    subprocess.run(["tar", "-xC", folder], input=archive, check=True)
    return Path(folder)


RELEASE = check_out()
PAGES = [RELEASE / "README.md", *sorted(RELEASE.glob("docs/*.md"))]


def shell_examples():
    for line in sorted({line for page in PAGES for line in commands(page)}):
        if " STEPS " in line:
            gallery = (RELEASE / "docs/gallery.md").read_text()
            for steps in re.findall("<code>(.*?)</code>", gallery):
                yield line.replace("STEPS", html.unescape(steps))
        else:
            yield line


@pytest.mark.parametrize("line", list(shell_examples()))
def test_command(run_command, line):
    run_command(line, examples=RELEASE / "examples")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python(run_python, page):
    run_python(page, examples=RELEASE / "examples")


@pytest.mark.parametrize("header", [RELEASE, ROOT], ids=["built then", "built now"])
@pytest.mark.parametrize(
    "program",
    [
        *(program for page in PAGES for program in c_programs(page)),
        (RELEASE / "examples/renderer.c").read_text(),
    ],
    ids=lambda program: str(len(program)),
)
def test_c(run_c, program, header):
    run_c(program, include=header / "include", examples=RELEASE / "examples")


def test_a_client_that_was_built_with_its_header(run):
    client = RELEASE / "tests/release/client.c"
    run("cc", client, f"-I{RELEASE}/include", f"-L{BUILD}", "-lpixcl")
    assert "[libpixcl.so.1]" in run("readelf", "-d", "a.out")
    assert run("./a.out", LD_LIBRARY_PATH=BUILD) == "ok\n"


def test_the_members_of_structs_lie_where_they_did(run, tmp_path):
    header = re.sub(r"(?s)/\*.*?\*/", "", (RELEASE / "include/pixcl.h").read_text())
    # Callers make these two. Only the library makes a comparison, which may therefore grow.
    numbers = ["sizeof(pixcl_error)", "sizeof(pixcl_arg)"]
    for name, body in re.findall(r"(?s)struct (\w+) \{(.*?)\}", header):
        members = re.findall(r"(\w+)(?:\[\d+\])?[,;]", body)
        numbers += [f"offsetof({name}, {member})" for member in members]
    assert "offsetof(pixcl_comparison, overlay)" in numbers
    prints = "".join(f'printf("{number} %zu\\n", {number});' for number in numbers)
    (tmp_path / "layout.c").write_text(
        f"#include <pixcl.h>\n#include <stdio.h>\nint main(void) {{ {prints} }}"
    )

    def layout(tree):
        run("cc", "layout.c", f"-I{tree}/include")
        return run("./a.out")

    assert layout(ROOT) == layout(RELEASE)


def test_an_image_that_the_release_pickled(run, tmp_path):
    """Its Python package runs on this library too, which is how the pickle is made."""
    shutil.copytree(RELEASE / "python/pixcl", tmp_path / "old/pixcl")
    shutil.copy(BUILD / "libpixcl.so", tmp_path / "old/pixcl")
    start = f"import pickle, pixcl; image = pixcl.open('{RELEASE}/examples/logo.png').flip(); "
    dump = "open('image', 'wb').write(pickle.dumps(image))"
    load = "assert (pickle.load(open('image', 'rb')).to_array() == image.to_array()).all()"
    run(sys.executable, "-c", start + dump, PYTHONPATH="old")
    run(sys.executable, "-c", start + load, PYTHONPATH=BUILD / "python")
