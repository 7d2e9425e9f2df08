"""OpenCV on the CPU. Its filters do not weight colour by alpha."""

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


def blur(session: Session, pixels: Pixels, sigma: int) -> Runner:
    cv2, result, taps = start(session), np.zeros_like(pixels), 6 * sigma + 1
    options = {"dst": result, "borderType": cv2.BORDER_REPLICATE}
    run = timed(lambda: cv2.GaussianBlur(pixels, (taps, taps), sigma, **options))
    return Runner(run, lambda: result)


def convolve(session: Session, pixels: Pixels) -> Runner:
    cv2, result = start(session), np.zeros_like(pixels)
    options = {"dst": result, "borderType": cv2.BORDER_REPLICATE}
    return Runner(timed(lambda: cv2.filter2D(pixels, -1, jobs.KERNEL, **options)), lambda: result)
