"""NVIDIA's NPP through ctypes, on bytes in CuPy's memory. Its filters do not weight by alpha."""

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
VERTICAL_AXIS = 1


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


class Tables:
    """As an argument, one table's address for each colour."""

    def __init__(self, table: Buffer) -> None:
        self.table = table
        self._as_parameter_ = (c_void_p * 3)(*[table.array.data.ptr] * 3)


def _named(function: str, pixels: Pixels) -> str:
    return f"nppi{function}_8u_C{pixels.shape[2]}R"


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


def _filter(
    session: Session, pixels: Pixels, name: str, *window: Any, library: str = "nppif"
) -> Runner:
    source, result = _buffers(session, pixels)
    images = (*source.rows, source.size, Pair(0, 0), *result.rows, result.size)
    call = _call(library, _named(name, pixels), *images, *window, BORDER_REPLICATE)
    return _runner(session, result, 1, call)


def blur(session: Session, pixels: Pixels, sigma: int) -> Runner:
    taps = jobs.gaussian(sigma)
    return _filter(session, pixels, "FilterGaussAdvancedBorder", len(taps), Buffer(session, taps))


def convolve(session: Session, pixels: Pixels) -> Runner:
    window = Buffer(session, jobs.KERNEL), Pair(5, 5), Pair(2, 2)
    return _filter(session, pixels, "FilterBorder32f", *window)


def resize(session: Session, pixels: Pixels, factor: int = 4) -> Runner:
    """Its window does not widen as it shrinks, so it reads less, and noise comes through."""
    height, width = ((side + factor // 2) // factor for side in pixels.shape[:2])
    source = Buffer(session, pixels)
    result = Buffer(session, np.zeros((height, width, pixels.shape[2]), np.uint8))
    images = (*source.rows, source.size, source.rect, *result.rows, result.size, result.rect)
    return _runner(
        session, result, 12, _call("nppig", _named("Resize", pixels), *images, INTER_LANCZOS)
    )


def median(session: Session, pixels: Pixels, side: int) -> Runner:
    window, size = Pair(side, side), c_uint()
    whole, name = Pair(*pixels.shape[1::-1]), _named("FilterMedianBorderGetBufferSize", pixels)
    _call("nppif", name, whole, window, ctypes.byref(size), BORDER_REPLICATE)()
    scratch = Buffer(session, np.zeros(max(size.value, 1), np.uint8))
    anchor = Pair(side // 2, side // 2)
    return _filter(session, pixels, "FilterMedianBorder", window, anchor, scratch)


def warp(session: Session, pixels: Pixels, matrix: Pixels) -> Runner:
    """Bilinear. It writes nothing where the picture does not reach."""
    source, result = Buffer(session, pixels), Buffer(session, np.zeros_like(pixels))
    name = _named("WarpPerspective" if matrix[2, :2].any() else "WarpAffine", pixels)
    images = (source, source.size, source.rows[1], source.rect, *result.rows, result.rect)
    numbers = (c_double * 9)(*jobs.between_centres(matrix).flat)
    return _runner(session, result, 1, _call("nppig", name, *images, numbers, INTER_LINEAR))


def dilate(session: Session, pixels: Pixels, side: int) -> Runner:
    mask = Buffer(session, np.ones((side, side), np.uint8))
    window = mask, Pair(side, side), Pair(side // 2, side // 2)
    return _filter(session, pixels, "DilateBorder", *window, library="nppim")


def flop(session: Session, pixels: Pixels) -> Runner:
    source, result = _buffers(session, pixels)
    images = (*source.rows, *result.rows, result.size)
    return _runner(
        session, result, 0, _call("nppig", _named("Mirror", pixels), *images, VERTICAL_AXIS)
    )


def look_up(session: Session, pixels: Pixels, table: Pixels) -> Runner:
    source, result = _buffers(session, pixels)
    tables = Tables(Buffer(session, table))
    call = _call(
        "nppicc", _named("LUTPalette", pixels), *source.rows, *result.rows, result.size, tables, 8
    )
    return _runner(session, result, 1, call)


def _twist(source: Buffer, result: Buffer, by: Pixels = jobs.SEPIA) -> Callable[[], None]:
    """Changes colour alone, so `result` starts as a copy of the picture."""
    matrix = (c_float * 12)(*np.pad(by, ((0, 0), (0, 1))).flat)
    name = _named("ColorTwist32f", source.array)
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


def color_matrix(session: Session, pixels: Pixels, matrix: Pixels = jobs.SEPIA) -> Runner:
    source, result = _buffers(session, pixels)
    return _runner(session, result, 1, _twist(source, result, matrix))


def over(session: Session, pixels: Pixels, top: Pixels) -> Runner:
    bottom, result = _buffers(session, pixels)
    call = _over(bottom, Buffer(session, top), result)
    return _premultiplied_colour(_runner(session, result, 2, call))


def _unsharp(
    session: Session, source: Buffer, result: Buffer, threshold: float
) -> Callable[[], None]:
    radius_and_sigma, size = (c_float(6), c_float(2)), c_int()
    sized = _library("nppif")[_named("FilterUnsharpGetBufferSize", source.array)]
    sized(*radius_and_sigma, ctypes.byref(size))
    return _call(
        "nppif",
        _named("FilterUnsharpBorder", source.array),
        *(*source.rows, Pair(0, 0), *result.rows, result.size),
        *(*radius_and_sigma, c_float(1), c_float(threshold), BORDER_REPLICATE),
        Buffer(session, np.zeros(max(size.value, 1), np.uint8)),
    )


def unsharp(session: Session, pixels: Pixels) -> Runner:
    source, result = _buffers(session, pixels)
    return _runner(session, result, 1, _unsharp(session, source, result, 0))


def chain(session: Session, pixels: Pixels, top: Pixels) -> Runner:
    source, sharp = _buffers(session, pixels)
    toned, result = _buffers(session, pixels)
    sharpen = _unsharp(session, source, sharp, 0.025)
    calls = sharpen, _twist(sharp, toned), _over(toned, Buffer(session, top), result)
    return _premultiplied_colour(_runner(session, result, 3, *calls))
