"""The manual's pictures are what the command makes of their examples today."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def contents(root, patterns):
    return {path.name: path.read_bytes() for pattern in patterns for path in root.glob(pattern)}


@pytest.mark.parametrize(
    ("script", "patterns"),
    [("gallery.py", ["gallery.md", "gallery/*"]), ("filter_pictures.py", ["filters/*"])],
)
def test_the_pictures_are_current(pixcl, tmp_path, script, patterns):
    command = [sys.executable, ROOT / "scripts" / script, "--pixcl", pixcl.path, "--out", tmp_path]
    subprocess.run(command, env=pixcl.env, check=True)

    made, kept = contents(tmp_path, patterns), contents(ROOT / "docs", patterns)
    assert made
    stale = sorted(name for name in made | kept if made.get(name) != kept.get(name))
    assert stale == [], f"run scripts/{script}"
