"""Pictures to time, from a seed or from a photograph."""

from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Pixels: TypeAlias = NDArray[Any]

PHOTOGRAPH = Path("/usr/share/backgrounds/mate/abstract/Elephants_5640x3172.jpg")
FILTERS = Path(__file__).parent / "filters"

Image.MAX_IMAGE_PIXELS = None


@cache
def synthetic(width: int, height: int, channels: int, seed: int = 0, grain: int = 48) -> Pixels:
    """Waves with `grain` levels of noise. Alpha has no noise and is at least a quarter, so a peer
    that does not weight colour by alpha can still be compared."""
    random = np.random.default_rng(seed)

    def waves(length: int) -> Pixels:
        periods, phases = random.uniform(40, 160, channels), random.uniform(0, 7, channels)
        heights = 47.9 + 47.9 * np.sin(np.arange(length)[:, None] / periods + phases)
        return np.asarray(heights, np.uint8)

    pixels = random.integers(0, grain, (height, width, channels), np.uint8)
    pixels[..., 3:] = 64
    pixels += waves(width)[None]
    pixels += waves(height)[:, None]
    return pixels


def photograph(width: int, height: int, offset: int = 0) -> Pixels:
    """RGB from `offset` pixels into the photograph, which repeats; synthetic where it is absent."""
    if not PHOTOGRAPH.exists():
        return synthetic(width, height, 3, offset, grain=16)
    whole = _decoded_photograph()[offset : offset + height, offset : offset + width]
    return np.pad(whole, ((0, height - len(whole)), (0, width - whole.shape[1]), (0, 0)), "wrap")


def cut_out(width: int, height: int) -> Pixels:
    """RGBA: the photograph inside an ellipse with a soft edge."""
    x, y = np.linspace(-1, 1, width)[None], np.linspace(-1, 1, height)[:, None]
    alpha = np.clip((0.9 - np.hypot(x, y)) * 50, 0, 1) * 255
    return np.dstack([photograph(width, height), alpha.astype(np.uint8)])


def product(width: int, height: int) -> Pixels:
    """A little of the photograph on white."""
    x, y = width // 3, height // 3
    margins = (y, height - 2 * y), (x, width - 2 * x), (0, 0)
    return np.pad(photograph(x, y), margins, constant_values=255)


def page(width: int, height: int) -> Pixels:
    """Lines of text on white."""
    random = np.random.default_rng(0)
    letters = list("etaoinshrdlucmfw   ")
    small = Image.new("RGB", (width // 4, height // 4), "white")
    draw = ImageDraw.Draw(small)
    for y in range(small.height // 10, small.height * 9 // 10, 16):
        draw.text((small.width // 10, y), "".join(random.choice(letters, width // 28)), "black")
    return np.asarray(small.resize((width, height), Image.Resampling.BICUBIC))


def noise(width: int, height: int) -> Pixels:
    return np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)


def decoded(file: bytes) -> Pixels:
    return np.asarray(Image.open(BytesIO(file)))


@cache
def _decoded_photograph() -> Pixels:
    return np.asarray(Image.open(PHOTOGRAPH).convert("RGB"))


def load(path: Path) -> Pixels:
    """Premultiplied RGBA, so that neither how a file is stored nor hidden colour counts."""
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA").convert("RGBa"))


def premultiplied(pixels: Pixels) -> Pixels:
    return np.asarray(Image.fromarray(pixels).convert("RGBa"))
