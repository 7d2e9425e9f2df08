"""The command under test is $PIXCL, or else build/pixcl."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Pixcl:
    """Runs the command in a scratch folder, and checks its exit status."""

    def __init__(self, folder):
        self.path = Path(os.environ.get("PIXCL", ROOT / "build" / "pixcl")).resolve()
        self.folder = folder
        cache = self.path.parent / "tests" / "cache"
        # PoCL has a cache of its own, and takes three times as long when it also fills pixcl's.
        caches = {"XDG_CACHE_HOME": os.devnull, "POCL_CACHE_DIR": str(cache)}
        self.env = {**os.environ, **caches, "PIXCL_DEVICE": "cpu"}

    def __call__(self, *args, status=0, env=None, text=True, **options):
        done = subprocess.run(
            [self.path, *map(str, args)],
            cwd=self.folder,
            env={**self.env, **(env or {})},
            capture_output=True,
            text=text,
            timeout=120,
            check=False,
            **options,
        )
        assert status is None or done.returncode == status, done.stderr
        return done


@pytest.fixture
def pixcl(tmp_path):
    return Pixcl(tmp_path)
