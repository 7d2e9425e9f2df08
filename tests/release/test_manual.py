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


# What the fragments of C on a page take for granted, and what shows that they worked.
AROUND_FRAGMENTS = {
    "diff.md": (
        'pixcl_image *baseline = load(context, "baselines/1.jpg"), *test = baseline;',
        'return fopen("report/index.html", "r") == NULL;',
    ),
    "filters.md": (
        """pixcl_error err;
        pixcl_image *layer = load(context, "screenshots/1.jpg");
        const char svg[] = "<filter id='shadow'><feDropShadow/></filter>";
        const size_t svg_size = sizeof svg - 1;""",
        "return !result || origin[0] >= 20;",
    ),
}
FRAME = """#include <pixcl.h>
#include <stdio.h>
static pixcl_image *load(pixcl_context *context, const char *path) {
    pixcl_image *image;
    pixcl_image_load(context, path, &image, NULL);
    return image;
}
int main(void) {
    pixcl_context *context; /* for baselines/1.jpg and screenshots/1.jpg */
    pixcl_context_new(NULL, 0, &context, NULL);
"""


@pytest.mark.parametrize("name", AROUND_FRAGMENTS)
def test_fragments_of_c(run_c, name):
    before, after = AROUND_FRAGMENTS[name]
    run_c("\n".join([FRAME, before, *blocks(ROOT / "docs" / name, "c"), after, "}"]))


def test_the_contributors_operation_compiles(run, tmp_path):
    maths, table, test = blocks(ROOT / "CONTRIBUTING.md", "c")
    (tmp_path / "ops/photo").mkdir(parents=True)
    (tmp_path / "ops/photo/ceiling.maths.h").write_text(maths)
    (tmp_path / "ceiling.c").write_text(table)
    (tmp_path / "test.c").write_text(test)
    folders = [f"-I{ROOT / folder}" for folder in ("include", "src", "tests")]
    run("cc", "-fsyntax-only", "-Wall", "-Werror", "-I.", *folders, "ceiling.c", "test.c")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")], ids=str
)
def test_links(page):
    prose = re.sub(r"(?ms)^ *```.*?^ *```|`[^`\n]*`", "", page.read_text())
    for name, anchor in set(re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose)):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
