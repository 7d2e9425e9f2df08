"""OpenCV on the CPU. Its filters do not weight colour by alpha."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bench import jobs
from bench.inputs import Pixels
from bench.runners import Runner, timed
from bench.session import Session


def start(session: Session) -> Any:
    import cv2

    cv2.setNumThreads(session.cores)
    session.versions["OpenCV"] = cv2.__version__
    return cv2


# It takes the module, the pixels, and an array for the result.
Work = Callable[[Any, Pixels, Pixels], object]


def in_memory(session: Session, work: Work, pixels: Pixels) -> Runner:
    cv2, result = start(session), np.zeros_like(pixels)
    return Runner(timed(lambda: work(cv2, pixels, result)), lambda: result)


def blur(cv2: Any, pixels: Pixels, out: Pixels, sigma: int) -> None:
    taps = 6 * sigma + 1
    cv2.GaussianBlur(pixels, (taps, taps), sigma, dst=out, borderType=cv2.BORDER_REPLICATE)


def convolve(cv2: Any, pixels: Pixels, out: Pixels) -> None:
    cv2.filter2D(pixels, -1, jobs.KERNEL, dst=out, borderType=cv2.BORDER_REPLICATE)


def unsharp(cv2: Any, pixels: Pixels, out: Pixels, sigma: int) -> None:
    blur(cv2, pixels, out, sigma)
    cv2.addWeighted(pixels, 2, out, -1, 0, dst=out)


def warp(cv2: Any, pixels: Pixels, out: Pixels, matrix: Pixels) -> None:
    matrix = jobs.between_centres(matrix)
    flags, size = cv2.INTER_LINEAR, out.shape[1::-1]
    if matrix[2, :2].any():
        cv2.warpPerspective(pixels, matrix, size, out, flags, cv2.BORDER_REPLICATE)
    else:
        cv2.warpAffine(pixels, matrix[:2], size, out, flags, cv2.BORDER_REPLICATE)
