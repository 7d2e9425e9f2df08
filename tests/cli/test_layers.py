"""The check of the source's layers must fail for each fault that it is there to find."""

import subprocess
from pathlib import Path

import pytest

CHECK = Path(__file__).parents[2] / "scripts/check_layers.py"


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"graph/a.c": "base/b.h", "base/b.h": None}, ""),
        ({"base/a.c": "graph/b.h", "graph/b.h": None}, "not below"),
        ({"cpu/a.c": "opencl/b.h", "opencl/b.h": None}, "not below"),
        (
            {"base/a.c": "base/b.h", "base/b.c": "base/a.h", "base/a.h": None, "base/b.h": None},
            "circle",
        ),
        (
            {
                "ops/x/a.c": "ops/y/b.h",
                "ops/y/c.c": "ops/x/d.h",
                "ops/y/b.h": None,
                "ops/x/d.h": None,
            },
            "circle",
        ),
        ({"base/a.c": "/proc/missing.h"}, "src/base/system"),
    ],
)
def test_faults_are_found(tmp_path, files, fault):
    for name, included in files.items():
        path = tmp_path / "src" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#include "{included}"\n' if included else "")
    done = subprocess.run([CHECK, tmp_path], capture_output=True, text=True, check=False)
    assert (done.returncode, fault in done.stderr) == (bool(fault), True)
