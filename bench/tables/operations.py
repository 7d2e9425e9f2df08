"""Single operations on a 4K RGB photograph, each beside its floor and its peers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bench import jobs
from bench.bars import Bar, faster, within_ms
from bench.harness import Job, Peers, Table
from bench.inputs import Pixels, photograph
from bench.peers import npp, opencv, programs, vips
from bench.runners import Runner
from bench.session import Session
from bench.tables import cpu, gpu

ON_CPU = Table("operations", cores=2)
ON_GPU = Table("operations-gpu", gpu=True)

USUAL_BAR = faster(1).near_floor(4)
# A third, a third and a half of pixcl 1.0's times on the two cores of docs/performance.md.
DESPECKLE_BAR, ROTATIONAL_BLUR_BAR, WAVELET_BAR = within_ms(20), within_ms(21), within_ms(16)


@dataclass
class Operation:
    steps: str
    in_vips: Callable[[Any], Any] | None = None
    in_opencv: opencv.Work | None = None
    in_npp: Callable[[Session, Pixels], Runner] | None = None
    flops: float = 0  # of its weighted sums, counted as in jobs.py
    cpu_bar: Bar = USUAL_BAR
    gpu_bar: Bar = USUAL_BAR
    tolerance: float = 1
    title: str | None = None


def curve(steps: str, function: Callable[[Pixels], Pixels]) -> Operation:
    """The peers look each byte up."""
    table = (function(np.arange(256) / 255).clip(0, 1) * 255 + 0.5).astype(np.uint8)
    return Operation(
        steps,
        lambda image: image.maplut(type(image).new_from_array(table[None])),
        lambda cv2, pixels, out: cv2.LUT(pixels, table, out),
        partial(npp.look_up, table=table),
    )


def median(side: int) -> Operation:
    return Operation(
        " ".join(jobs.median(side)),
        lambda image: image.median(side),
        lambda cv2, pixels, out: cv2.medianBlur(pixels, side, out),
        partial(npp.median, side=side),
    )


def warp(title: str, matrix: Pixels) -> Operation:
    return Operation(
        " ".join(jobs.warp(matrix)),
        in_opencv=partial(opencv.warp, matrix=matrix),
        flops=2 * 4,
        title=f"-distort, bilinear, {title}",
    )


LUMA = np.array([[0.212656, 0.715158, 0.072186]] * 3)

OPERATIONS = {
    # Two streams of noise differ by about 1.1 standard deviations.
    "noise": Operation("-seed 1 +noise Gaussian", tolerance=24),
    "blur": Operation(
        "-blur 0x3",
        partial(vips.blur, sigma=3),
        partial(opencv.blur, sigma=3),
        partial(npp.blur, sigma=3),
        flops=2 * 2 * 13,
        cpu_bar=faster(1.7),
    ),
    "contrast": Operation("-contrast"),
    "contrast-stretch": Operation("-contrast-stretch 2%x1%"),
    "convolve": Operation(
        " ".join(jobs.CONVOLVE),
        vips.convolve,
        opencv.convolve,
        npp.convolve,
        jobs.CONVOLVE_FLOPS,
        faster(1.7),
        title="-convolve, 5x5",
    ),
    "despeckle": Operation("-despeckle", cpu_bar=DESPECKLE_BAR, gpu_bar=within_ms(0.35)),
    "dilate": Operation(
        "-morphology Dilate Square:2",
        lambda image: image.rank(5, 5, 24),
        lambda cv2, pixels, out: cv2.dilate(pixels, np.ones((5, 5), np.uint8), out),
        partial(npp.dilate, side=5),
    ),
    "equalize": Operation("-equalize"),
    "flop": Operation(
        "-flop",
        lambda image: image.fliphor(),
        lambda cv2, pixels, out: cv2.flip(pixels, 1, out),
        npp.flop,
    ),
    "function": curve("-function Polynomial 4,-6,3,0", lambda v: ((4 * v - 6) * v + 3) * v),
    "gamma": curve("-gamma 2.2", lambda v: v ** (1 / 2.2)),
    "grayscale": Operation(
        "-grayscale Rec709Luma",
        lambda image: image.recomb(LUMA.tolist()),
        lambda cv2, pixels, out: cv2.transform(pixels, LUMA, out),
        partial(npp.color_matrix, matrix=LUMA),
    ),
    "level": curve("-level 10%,90%", lambda v: (v - 0.1) / 0.8),
    # ImageMagick drops two taps, which brightens its picture.
    "local-contrast": Operation("-local-contrast 10x25", gpu_bar=within_ms(0.12), tolerance=2),
    "median3": median(3),
    "median5": median(5),
    "modulate": Operation("-modulate 100,120"),
    "motion-blur": Operation("-motion-blur 0x6+30", flops=2 * 32, gpu_bar=within_ms(0.12)),
    "perspective": warp("in perspective", jobs.PERSPECTIVE),
    "resize": Operation(
        "-resize 50%",
        lambda image: image.resize(0.5),
        in_npp=partial(npp.resize, factor=2),
        flops=2 * 12 * (1 / 2 + 1 / 4),
        cpu_bar=faster(1.7),
    ),
    "rotate": Operation("-rotate 17", flops=2 * 16),
    "rotational-blur": Operation("-rotational-blur 3", flops=2 * 8, cpu_bar=ROTATIONAL_BLUR_BAR),
    "turn": warp("by 17 degrees", jobs.TURN),
    "unsharp": Operation(
        "-unsharp 0x2+1+0",
        partial(vips.unsharp, sigma=2),
        partial(opencv.unsharp, sigma=2),
        npp.unsharp,
        flops=2 * 2 * 9,
        cpu_bar=faster(1.7),
    ),
    "wavelet-denoise": Operation(
        "-wavelet-denoise 5%",
        flops=5 * 2 * 2 * 2,
        cpu_bar=WAVELET_BAR,
        gpu_bar=within_ms(0.25),
    ),
}


def _picture(session: Session) -> Pixels:
    return photograph(*session.size(3840, 2160))


def on_cpu(operation: Operation, session: Session) -> Job:
    steps, pixels = operation.steps.split(), _picture(session)
    source = session.file("operations.ppm", lambda: pixels)
    peers: Peers = {
        "ImageMagick": lambda: programs.magick_in_memory(
            session, source, steps, operation.tolerance
        )
    }
    if operation.in_vips:
        peers["libvips"] = partial(vips.in_memory, session, operation.in_vips, pixels)
    if operation.in_opencv:
        peers["OpenCV"] = partial(opencv.in_memory, session, operation.in_opencv, pixels)
    return cpu.job(session, steps, [pixels], peers, operation.flops)


def on_gpu(operation: Operation, session: Session) -> Job:
    peers: Peers = {"NPP": operation.in_npp} if operation.in_npp else {}
    return gpu.job(session, operation.steps.split(), [_picture(session)], peers, operation.flops)


for _name, _operation in OPERATIONS.items():
    _title = f"`{_operation.title or _operation.steps}`"
    ON_CPU.add(_name, _title, _operation.cpu_bar, partial(on_cpu, _operation))
    ON_GPU.add(_name, _title, _operation.gpu_bar, partial(on_gpu, _operation))
