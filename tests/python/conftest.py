"""The package under test is the one in build/python."""

import io
import os
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

import pixcl

ROOT = Path(__file__).parents[2]
os.environ["PIXCL_DEVICE"] = "cpu"
os.environ["XDG_CACHE_HOME"] = str(ROOT / "build" / "tests" / "cache")


@pytest.fixture
def photo():
    return ROOT / "examples" / "coffee.jpg"


@pytest.fixture
def rgba():
    return np.random.default_rng(1).integers(1, 256, (37, 53, 4), np.uint8)


@pytest.fixture(scope="session")
def opencl():
    if os.environ.get("PIXCL_TEST_CPU_ONLY"):
        pytest.skip("needs OpenCL")
    return pixcl.Context("opencl")


@pytest.fixture(scope="session", params=["cpu", "opencl"])
def context(request):
    return pixcl.Context("cpu") if request.param == "cpu" else request.getfixturevalue("opencl")


def encoded(picture, name="JPEG", **options):
    file = io.BytesIO()
    picture.save(file, name, **options)
    return file.getvalue()


@pytest.fixture(scope="session")
def jpegs():
    """Of mixed sizes, samplings and qualities. Some are grey, progressive or have restarts."""
    random = np.random.default_rng(2)
    whole = PIL.Image.open(ROOT / "examples" / "coffee.jpg")
    files = []
    for i in range(24):
        picture = whole.resize(tuple(random.integers(9, 300, 2).tolist()))
        options = {"subsampling": i % 3, "progressive": i % 7 == 6, "quality": 50 + 2 * i}
        options["restart_marker_blocks"] = 3 * (i % 4 == 3)
        files.append(encoded(picture.convert("L") if i % 5 == 4 else picture, **options))
    return files
