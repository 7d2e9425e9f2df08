"""A training set, and what every loader is to make of it."""

from dataclasses import dataclass
from functools import cache
from io import BytesIO

import numpy as np
from PIL import Image

from bench import inputs
from bench.inputs import Pixels

SIDE, BATCH = 224, 256
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
# From code values to the tensor's numbers, for planar pictures
SCALE = (1 / (255 * DEVIATION)).astype(np.float32)[:, None, None]
OFFSET = (-MEAN / DEVIATION).astype(np.float32)[:, None, None]


@dataclass(frozen=True)
class Sample:
    file: bytes
    crop: tuple[int, int, int, int]
    flop: bool


@cache
def samples(count: int) -> list[Sample]:
    """Parts of the photograph of about 500x375, with crops of from 8% to all of their area."""
    random, whole, made = np.random.default_rng(0), inputs.photograph(5640, 3172), []
    for _ in range(count):
        size = random.permutation([random.integers(450, 551), random.integers(325, 426)])
        x, y = random.integers(0, (5640, 3172) - size)
        file = BytesIO()
        Image.fromarray(whole[y : y + size[1], x : x + size[0]]).save(file, "JPEG", quality=90)
        aspect = np.exp(random.uniform(-1, 1) * np.log(4 / 3))
        sides = np.sqrt(size.prod() * random.uniform(0.08, 1) * aspect ** np.array([1, -1]))
        sides = np.minimum(sides.astype(int), size)
        corner = random.integers(0, size - sides + 1)
        left, top, right, bottom = np.append(corner, corner + sides).tolist()
        made.append(Sample(file.getvalue(), (left, top, right, bottom), random.random() < 0.5))
    return made


def by_pillow(sample: Sample) -> Pixels:
    picture = Image.open(BytesIO(sample.file)).crop(sample.crop)
    picture = picture.resize((SIDE, SIDE), Image.Resampling.BILINEAR)
    return np.asarray(
        picture.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if sample.flop else picture
    )


def codes(batch: Pixels) -> Pixels:
    """A batch as it was before it was normalised."""
    return np.asarray(np.rint((batch - OFFSET) / SCALE), np.uint8).transpose(0, 2, 3, 1)
