"""The memory that a command takes."""

import subprocess
import sys

import pytest


def peak_kilobytes(command, pixcl):
    """A child's record of its peak starts at its parent's, so a small process stands between."""
    script = """import os, sys
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
print(os.wait4(child, 0)[2].ru_maxrss)"""
    if "ASAN_OPTIONS" in pixcl.env:
        pytest.skip("the sanitizer pads every block, and holds on to those that are freed")
    done = subprocess.run(
        [sys.executable, "-S", "-c", script, *command],
        cwd=pixcl.folder,
        env=pixcl.env,
        capture_output=True,
        check=True,
    )
    assert (pixcl.folder / "out").exists(), done.stderr
    return int(done.stdout)
