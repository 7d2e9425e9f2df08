import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_gallery_is_current(pixcl, tmp_path):
    script = ROOT / "scripts" / "gallery.py"
    command = [sys.executable, script, "--pixcl", pixcl.path, "--out", tmp_path]
    subprocess.run(command, env=pixcl.env, check=True)

    advice = "run scripts/gallery.py"
    docs = ROOT / "docs"
    assert (tmp_path / "gallery.md").read_bytes() == (docs / "gallery.md").read_bytes(), advice
    made, kept = ({p.name for p in (root / "gallery").iterdir()} for root in (tmp_path, docs))
    assert made == kept, advice
