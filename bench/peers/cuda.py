"""CuPy and PyTorch, timed by CUDA's events with their inputs already on the device."""

import ctypes
import ctypes.util
import os
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bench import jobs
from bench.inputs import Pixels
from bench.machine import Rates
from bench.runners import Runner
from bench.session import Session

# Calls between two events. One more goes first, so that the time to launch them is hidden.
BATCH = 3


@cache
def toolkit_library(name: str) -> ctypes.CDLL:
    nvcc = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve()
    toolkit = Path(os.environ.get("CUDA_HOME") or nvcc.parent.parent)
    path = min(toolkit.glob(f"lib64/lib{name}.so*"), default=None) or ctypes.util.find_library(name)
    if not path:
        raise FileNotFoundError(f"lib{name} is not installed")
    return ctypes.CDLL(str(path), ctypes.RTLD_GLOBAL)


def start_cupy(session: Session) -> Any:
    import cupy

    session.versions["CuPy"] = cupy.__version__
    return cupy


def _between_events(
    work: Callable[[], object], event: Callable[[], Any], milliseconds: Callable[[Any, Any], float]
) -> Callable[[], float]:
    def run() -> float:
        start, end = event(), event()
        work()
        start.record()
        for _ in range(BATCH):
            work()
        end.record()
        end.synchronize()
        return milliseconds(start, end) / 1000 / BATCH

    return run


def cupy_timed(work: Callable[[], object]) -> Callable[[], float]:
    from cupy import cuda

    return _between_events(work, cuda.Event, cuda.get_elapsed_time)


@cache
def rates() -> Rates:
    import cupy

    def best_seconds(work: Callable[[], object]) -> float:
        return min(cupy_timed(work)() for _ in range(5))

    source = cupy.arange(7680 * 4320, dtype=cupy.uint32)
    target = cupy.empty_like(source)
    side = 4096
    matrix = cupy.asarray(np.random.default_rng(0).random((side, side), np.float32))
    copy = best_seconds(lambda: target.data.copy_from_device_async(source.data, source.nbytes))
    return Rates(2 * source.nbytes / copy, 2 * side**3 / best_seconds(lambda: matrix @ matrix))


def _cupy_filter(session: Session, pixels: Pixels, name: str, **options: object) -> Runner:
    cupy = start_cupy(session)
    from cupyx.scipy import ndimage

    source = cupy.asarray(pixels)
    result = cupy.empty_like(source)
    function = getattr(ndimage, name)
    run = cupy_timed(lambda: function(source, output=result, mode="nearest", **options))
    return Runner(run, result.get, tolerance=2)  # it rounds down after each pass


def cupy_blur(session: Session, pixels: Pixels, sigma: int) -> Runner:
    return _cupy_filter(session, pixels, "gaussian_filter", sigma=(sigma, sigma, 0), truncate=3)


def cupy_convolve(session: Session, pixels: Pixels) -> Runner:
    weights = start_cupy(session).asarray(jobs.KERNEL[:, :, None])
    return _cupy_filter(session, pixels, "correlate", weights=weights)


def start_torch(session: Session) -> Any:
    import torch

    session.versions["PyTorch"] = torch.__version__
    return torch


def _torch_runner(torch: Any, work: Callable[[], Any], finish: Callable[[Any], Any]) -> Runner:
    event = torch.cuda.Event
    run = _between_events(work, lambda: event(enable_timing=True), event.elapsed_time)
    return Runner(run, lambda: finish(work()).cpu().numpy())


def torch_resize(session: Session, pixels: Pixels) -> Runner:
    """Antialiased bicubic on planar floats, since it has no Lanczos."""
    torch = start_torch(session)
    source = torch.from_numpy(pixels).cuda().permute(2, 0, 1)[None].float().contiguous()
    size = (len(pixels) + 2) // 4, (pixels.shape[1] + 2) // 4
    return _torch_runner(
        torch,
        lambda: torch.nn.functional.interpolate(source, size, mode="bicubic", antialias=True),
        lambda result: result[0].permute(1, 2, 0).round().clamp(0, 255).byte(),
    )


def torch_compiled(session: Session, function: Callable[..., Any], *arrays: Pixels) -> Runner:
    torch = start_torch(session)
    compiled = torch.compile(function)
    tensors = [torch.from_numpy(array).cuda() for array in arrays]
    return _torch_runner(torch, lambda: compiled(*tensors), lambda result: result)
