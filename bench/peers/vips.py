"""libvips, through pyvips with its cache off. Python's start-up is not counted against it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from bench import jobs
from bench.inputs import Pixels, load
from bench.runners import Runner, timed
from bench.session import Session

# Its integer masks are coarse, and in a JPEG file each side's loss is added.
TOLERANCE = 2
JPEG_TOLERANCE = 5


def start(session: Session) -> Any:
    os.environ["VIPS_CONCURRENCY"] = str(session.cores)  # read once; its tables all use two
    import pyvips

    pyvips.cache_set_max(0)
    session.versions["libvips"] = ".".join(str(pyvips.version(part)) for part in range(3))
    return pyvips


def in_memory(session: Session, job: Callable[..., Any], *images: Pixels) -> Runner:
    """`job` takes an image for each of `images`. Like pixcl, it writes to memory that exists."""
    pyvips = start(session)

    def wrap(pixels: Pixels) -> Any:
        height, width, bands = pixels.shape
        return pyvips.Image.new_from_memory(pixels.data, width, height, bands, "uchar")

    def chain() -> Any:
        return job(*(wrap(pixels).copy(interpretation="srgb") for pixels in images)).cast("uchar")

    header = chain()
    result = np.zeros((header.height, header.width, header.bands), np.uint8)
    return Runner(timed(lambda: chain().write(wrap(result))), lambda: result, TOLERANCE)


def file_to_file(session: Session, source: Path, job: Callable[[Any], Any], quality: int) -> Runner:
    pyvips = start(session)
    output = session.scratch / "libvips.jpg"

    def work() -> None:
        job(pyvips.Image.new_from_file(source, access="sequential")).jpegsave(output, Q=quality)

    return Runner(timed(work), lambda: load(output), JPEG_TOLERANCE)


def blur(image: Any, sigma: float) -> Any:
    """With taps out to three sigma, in its fast integer form, and not weighted by alpha."""
    return image.gaussblur(sigma, min_ampl=0.01)


def convolve(image: Any) -> Any:
    mask = image.new_from_list(jobs.WEIGHTS.tolist(), scale=int(jobs.WEIGHTS.sum()))
    return image.conv(mask, precision="integer")


def unsharp(image: Any, sigma: float) -> Any:
    return image - blur(image, sigma) + image


def chain(image: Any, top: Any) -> Any:
    matrix = np.eye(4)
    matrix[:3, :3] = jobs.SEPIA
    return unsharp(image, 2).recomb(matrix.tolist()).cast("uchar").composite2(top, "over")
