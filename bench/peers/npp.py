"""NVIDIA's NPP through ctypes, on RGBA8 in CuPy's memory. Its filters do not weight by alpha."""

import ctypes
from collections.abc import Callable
from ctypes import c_double, c_float, c_int, c_size_t, c_uint, c_void_p
from functools import cache
from typing import Any

import numpy as np

from bench import jobs
from bench.inputs import Pixels, premultiplied
from bench.peers import cuda
from bench.runners import Runner
from bench.session import Session

BORDER_REPLICATE = 2
INTER_LINEAR, INTER_LANCZOS = 2, 16
ALPHA_OVER = 0


class Pair(ctypes.Structure):
    """NppiSize and NppiPoint."""

    _fields_ = (("x", c_int), ("y", c_int))


class Rect(ctypes.Structure):
    _fields_ = (("x", c_int), ("y", c_int), ("width", c_int), ("height", c_int))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", c_void_p),
        ("device", c_int),
        ("multiprocessors", c_int),
        ("threads_per_multiprocessor", c_int),
        ("threads_per_block", c_int),
        ("shared_memory_per_block", c_size_t),
        ("major", c_int),
        ("minor", c_int),
        ("stream_flags", c_uint),
        ("reserved", c_int),
    )


def _library(name: str) -> ctypes.CDLL:
    cuda.toolkit_library("nppc")
    return cuda.toolkit_library(name)


@cache
def _default_stream() -> StreamContext:
    import cupy

    device = cupy.cuda.runtime.getDevice()
    properties = cupy.cuda.runtime.getDeviceProperties(device)
    names = ("multiProcessorCount", "maxThreadsPerMultiProcessor", "maxThreadsPerBlock")
    more = ("sharedMemPerBlock", "major", "minor")
    return StreamContext(None, device, *(properties[name] for name in names + more), 0, 0)


class Buffer:
    """An array on the device. As an argument of a call it is its address."""

    def __init__(self, session: Session, array: Pixels) -> None:
        self.array = cuda.start_cupy(session).asarray(array)
        self._as_parameter_ = c_void_p(self.array.data.ptr)

    @property
    def rows(self) -> tuple["Buffer", int]:
        return self, self.array.strides[0]

    @property
    def size(self) -> Pair:
        return Pair(self.array.shape[1], self.array.shape[0])

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, self.size.x, self.size.y)


def _call(library: str, name: str, *args: Any) -> Callable[[], None]:
    function = _library(library)[name + "_Ctx"]

    def call() -> None:
        if (status := function(*args, _default_stream())) < 0:
            raise RuntimeError(f"{name} returned {status}")

    return call


def _runner(
    session: Session, result: Buffer, tolerance: float, *calls: Callable[[], None]
) -> Runner:
    version = _library("nppc").nppGetLibVersion
    version.restype = ctypes.POINTER(c_int)
    session.versions["NPP"] = ".".join(map(str, version()[:3]))

    def work() -> None:
        for call in calls:
            call()

    return Runner(cuda.cupy_timed(work), result.array.get, tolerance)


def _buffers(session: Session, pixels: Pixels) -> tuple[Buffer, Buffer]:
    return Buffer(session, pixels), Buffer(session, pixels)


def _filter(session: Session, pixels: Pixels, name: str, *window: Any) -> Runner:
    source, result = _buffers(session, pixels)
    images = (*source.rows, source.size, Pair(0, 0), *result.rows, result.size)
    return _runner(session, result, 1, _call("nppif", name, *images, *window, BORDER_REPLICATE))


def blur(session: Session, pixels: Pixels, sigma: int) -> Runner:
    taps = jobs.gaussian(sigma)
    name = "nppiFilterGaussAdvancedBorder_8u_C4R"
    return _filter(session, pixels, name, len(taps), Buffer(session, taps))


def convolve(session: Session, pixels: Pixels) -> Runner:
    window = Buffer(session, jobs.KERNEL), Pair(5, 5), Pair(2, 2)
    return _filter(session, pixels, "nppiFilterBorder32f_8u_C4R", *window)


def resize(session: Session, pixels: Pixels) -> Runner:
    """Its window does not widen as it shrinks, so it reads less, and noise comes through."""
    source = Buffer(session, pixels)
    result = Buffer(session, np.zeros(((len(pixels) + 2) // 4, (pixels.shape[1] + 2) // 4, 4), "B"))
    images = (*source.rows, source.size, source.rect, *result.rows, result.size, result.rect)
    return _runner(session, result, 12, _call("nppig", "nppiResize_8u_C4R", *images, INTER_LANCZOS))


def median(session: Session, pixels: Pixels, side: int) -> Runner:
    window, size = Pair(side, side), c_uint()
    whole, name = Pair(*pixels.shape[1::-1]), "nppiFilterMedianBorderGetBufferSize_8u_C4R"
    _call("nppif", name, whole, window, ctypes.byref(size), BORDER_REPLICATE)()
    scratch = Buffer(session, np.zeros(max(size.value, 1), np.uint8))
    anchor = Pair(side // 2, side // 2)
    return _filter(session, pixels, "nppiFilterMedianBorder_8u_C4R", window, anchor, scratch)


def warp(session: Session, pixels: Pixels, matrix: Pixels) -> Runner:
    """Bilinear. It writes nothing where the picture does not reach."""
    source, result = Buffer(session, pixels), Buffer(session, np.zeros_like(pixels))
    name = "nppiWarpPerspective_8u_C4R" if matrix[2, :2].any() else "nppiWarpAffine_8u_C4R"
    images = (source, source.size, source.rows[1], source.rect, *result.rows, result.rect)
    numbers = (c_double * 9)(*jobs.between_centres(matrix).flat)
    return _runner(session, result, 1, _call("nppig", name, *images, numbers, INTER_LINEAR))


def _twist(source: Buffer, result: Buffer) -> Callable[[], None]:
    """Changes colour alone, so `result` starts as a copy of the picture."""
    matrix = (c_float * 12)(*np.pad(jobs.SEPIA, ((0, 0), (0, 1))).flat)
    name = "nppiColorTwist32f_8u_C4R"
    return _call("nppicc", name, *source.rows, *result.rows, result.size, matrix)


def _over(bottom: Buffer, top: Buffer, result: Buffer) -> Callable[[], None]:
    images = (*top.rows, *bottom.rows, *result.rows, result.size)
    return _call("nppial", "nppiAlphaComp_8u_AC4R", *images, ALPHA_OVER)


def _premultiplied_colour(runner: Runner) -> Runner:
    """What its Over writes."""
    return Runner(
        runner.run,
        lambda: runner.output()[..., :3],
        runner.tolerance,
        view=lambda pixels: premultiplied(pixels)[..., :3],
    )


def color_matrix(session: Session, pixels: Pixels) -> Runner:
    source, result = _buffers(session, pixels)
    return _runner(session, result, 1, _twist(source, result))


def over(session: Session, pixels: Pixels, top: Pixels) -> Runner:
    bottom, result = _buffers(session, pixels)
    call = _over(bottom, Buffer(session, top), result)
    return _premultiplied_colour(_runner(session, result, 2, call))


def chain(session: Session, pixels: Pixels, top: Pixels) -> Runner:
    source, sharp = _buffers(session, pixels)
    toned, result = _buffers(session, pixels)
    radius_and_sigma, size = (c_float(6), c_float(2)), c_int()
    _library("nppif").nppiFilterUnsharpGetBufferSize_8u_C4R(*radius_and_sigma, ctypes.byref(size))
    unsharp = _call(
        "nppif",
        "nppiFilterUnsharpBorder_8u_C4R",
        *(*source.rows, Pair(0, 0), *sharp.rows, sharp.size),
        *(*radius_and_sigma, c_float(1), c_float(0.025), BORDER_REPLICATE),
        Buffer(session, np.zeros(max(size.value, 1), np.uint8)),
    )
    calls = unsharp, _twist(sharp, toned), _over(toned, Buffer(session, top), result)
    return _premultiplied_colour(_runner(session, result, 3, *calls))
