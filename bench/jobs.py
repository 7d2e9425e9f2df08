"""The in-memory jobs, as pixcl's steps and as the numbers that the peers need."""

from typing import Any

import numpy as np

from bench.inputs import Pixels, synthetic
from bench.session import Session

SEPIA = np.array([[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]])
# Not separable, and the same when turned half round, so convolution equals correlation.
WEIGHTS = np.array(
    [[1, 2, 3, 1, 2], [3, 5, 8, 6, 1], [2, 9, 14, 9, 2], [1, 6, 8, 5, 3], [2, 1, 3, 2, 1]]
)
KERNEL = (WEIGHTS / WEIGHTS.sum()).astype(np.float32)

CONVOLVE = ["-convolve", "5x5:" + ",".join(map(str, WEIGHTS.flat))]
RESIZE = ["-filter", "Lanczos", "-resize", "25%"]
OVER = ["-composite"]
MATRIX = ["-color-matrix", "3x3:" + ",".join(map(str, SEPIA.flat))]
CHAIN = ["-unsharp", "6x2", *MATRIX, "image1", "-composite"]

# Maps from the picture to the result, in which a pixel's centre is at a half.
TURN = np.array([[0.9563, -0.2924, 400], [0.2924, 0.9563, -514], [0, 0, 1]])
PERSPECTIVE = np.array([[1.1, 0.1, -50], [0.02, 1.1, -20], [2e-5, 3e-5, 1]])


def between_centres(matrix: Pixels) -> Pixels:
    """The same map for a peer whose pixels' centres are whole."""
    half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    return np.asarray(np.linalg.inv(half) @ matrix @ half)


def warp(matrix: Pixels) -> list[str]:
    numbers = ",".join(map(str, matrix.flat[:8]))
    bilinear = ["-filter", "Point", "-interpolate", "Bilinear"]
    return [*bilinear, "-distort", "PerspectiveProjection", numbers]


def median(side: int) -> list[str]:
    return ["-statistic", "Median", f"{side}x{side}"]


def blur(sigma: int) -> list[str]:
    return ["-gaussian-blur", f"{3 * sigma}x{sigma}"]


def gaussian(sigma: int) -> Pixels:
    taps = np.exp(-0.5 * (np.arange(-3 * sigma, 3 * sigma + 1) / sigma) ** 2)
    return np.asarray(taps / taps.sum(), np.float32)


def picture(session: Session, seed: int = 0) -> Pixels:
    """8K RGBA with varying alpha."""
    return synthetic(*session.size(7680, 4320), 4, seed)


def pair(session: Session) -> list[Pixels]:
    return [picture(session), picture(session, seed=1)]


def over(bottom: Any, top: Any) -> Any:
    """Of premultiplied floats, as arrays or as tensors."""
    return top + bottom * (1 - top[..., 3:])


# Two for each multiplication of an input sample, where a symmetric pair of taps takes one.
BLUR_2_FLOPS = 2 * 2 * 7
CONVOLVE_FLOPS = 2 * 25
RESIZE_FLOPS = 2 * 24 * (1 / 4 + 1 / 16)
