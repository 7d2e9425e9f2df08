"""The package under test is the one in build/python."""

import os
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
os.environ["PIXCL_DEVICE"] = "cpu"
os.environ["XDG_CACHE_HOME"] = str(ROOT / "build" / "tests" / "cache")


@pytest.fixture
def photo():
    return ROOT / "examples" / "coffee.jpg"


@pytest.fixture
def rgba():
    return np.random.default_rng(1).integers(1, 256, (37, 53, 4), np.uint8)
