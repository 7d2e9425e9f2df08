"""libjpeg-turbo through TurboJPEG, with its accurate transform, into memory that exists."""

import ctypes
from ctypes import byref, c_ulong, c_void_p
from functools import cache

import numpy as np

from bench.inputs import Pixels, decoded
from bench.runners import Runner, timed
from bench.session import Session

RGB, SAMPLING_420, OPTIMIZE = 0, 2, 11
KEEPS_BUFFER, ACCURATE = 1024, 4096


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL("libturbojpeg.so.0")
    library.tjInitCompress.restype = library.tjInitDecompress.restype = c_void_p
    return library


def _start(session: Session) -> ctypes.CDLL:
    library = _library()
    session.versions["libjpeg-turbo"] = "3" if hasattr(library, "tj3Init") else "2"
    return library


def _call(library: ctypes.CDLL, function: str, *args: object) -> None:
    if library[function](*args):
        raise RuntimeError(f"{function} failed")


def decode(session: Session, file: bytes) -> Runner:
    library, pixels = _start(session), np.zeros_like(decoded(file))
    handle, (height, width, _) = c_void_p(library.tjInitDecompress()), pixels.shape
    target = c_void_p(pixels.ctypes.data), width, 0, height, RGB, ACCURATE
    run = timed(lambda: _call(library, "tjDecompress2", handle, file, c_ulong(len(file)), *target))
    return Runner(run, lambda: pixels, tolerance=0)


def encode(session: Session, pixels: Pixels, quality: int, optimize: bool) -> Runner:
    """Its output is the file's bytes."""
    library, file = _start(session), np.zeros(2 * pixels.size, np.uint8)
    handle, (height, width, _) = c_void_p(library.tjInitCompress()), pixels.shape
    source, size = (c_void_p(pixels.ctypes.data), width, 0, height, RGB), c_ulong(file.size)
    settings = SAMPLING_420, quality, KEEPS_BUFFER | ACCURATE
    if optimize:
        _call(library, "tj3Set", handle, OPTIMIZE, 1)  # which version 2 lacks

    def work() -> None:
        size.value = file.size
        target = byref(c_void_p(file.ctypes.data)), byref(size)
        _call(library, "tjCompress2", handle, *source, *target, *settings)

    return Runner(timed(work), lambda: file[: size.value], tolerance=0)
