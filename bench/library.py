"""The few calls into libpixcl that the in-memory rows need. The benchmark times a build folder as
it stands, so it does not use the installed Python package."""

import ctypes
import re
import weakref
from collections.abc import Mapping, Sequence
from ctypes import byref, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from bench.inputs import Pixels

ARG_TEXT, ARG_IMAGE = 1, 3
U8, F32, PREMULTIPLIED = 0x100, 0x400, 0x1000
LOG_PROFILE = 4
LogFunction = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_char_p, c_double)


class Error(ctypes.Structure):
    _fields_ = (("status", c_int), ("message", ctypes.c_char * 1016), ("system_error", c_int))


class Arg(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_int),
        ("number", c_double),
        ("pointer", c_void_p),
        ("count", c_size_t),
    )


class Comparison(ctypes.Structure):
    """Its first fields."""

    _fields_ = (("different", c_int), ("different_pixels", ctypes.c_int64))


def text_args(values: Mapping[str, object]) -> tuple["ctypes.Array[Arg]", c_size_t]:
    args = [
        Arg(name.encode(), ARG_TEXT, 0, ctypes.cast(c_char_p(str(value).encode()), c_void_p))
        for name, value in values.items()
    ]
    return (Arg * len(args))(*args), c_size_t(len(args))


def format_of(channels: int, dtype: np.dtype[Any]) -> int:
    """The benchmark's float pictures are all premultiplied."""
    return channels | (F32 | PREMULTIPLIED if dtype == np.float32 else U8)


class Context:
    def __init__(self, library: Path, **options: object) -> None:
        self.c = ctypes.CDLL(str(library))
        self.handle = self.make("pixcl_context_new", *text_args(options))
        self.pass_seconds: list[float] = []
        self._log = LogFunction(self._record)

    def call(self, function: str, *args: object) -> None:
        error = Error()
        if self.c[function](*args, byref(error)):
            raise RuntimeError(error.message.decode())

    def make(self, function: str, *args: object) -> c_void_p:
        out = c_void_p()
        self.call(function, *args, byref(out))
        return out

    def record_passes(self) -> None:
        self.c.pixcl_context_set_log(self.handle, LOG_PROFILE, self._log, None)

    def _record(self, _user: int, _topic: int, message: bytes, seconds: float) -> None:
        if re.match(rb"pass \d", message):
            self.pass_seconds.append(seconds)

    def wrap(self, pixels: Pixels) -> "Image":
        height, width, channels = pixels.shape
        layout = (width, height, c_size_t(pixels.strides[0]), format_of(channels, pixels.dtype))
        address = c_void_p(pixels.ctypes.data)
        handle = self.make("pixcl_image_wrap", self.handle, address, *layout, None, None)
        return Image(self, handle, channels, pixels.dtype, pixels)

    def decode(self, file: bytes) -> "Image":
        """Of a file in 8-bit RGB."""
        handle = self.make("pixcl_image_decode", self.handle, file, c_size_t(len(file)))
        return Image(self, handle, 3, np.dtype(np.uint8), None)

    def steps(self, words: Sequence[str], images: Sequence["Image"]) -> "Image":
        """Runs the steps on the list of `images`, less any that they name as image1 and so on."""
        names = [b"image%d" % i for i in range(len(images))]
        args = [Arg(n, ARG_IMAGE, 0, image.handle) for n, image in zip(names, images, strict=True)]
        texts = [name for name in names if name.decode() not in words]
        texts += [word.encode() for word in words]
        handle = self.make(
            "pixcl_apply_steps",
            self.handle,
            None,
            (c_char_p * len(texts))(*texts),
            c_size_t(len(texts)),
            (Arg * len(args))(*args),
            c_size_t(len(args)),
        )
        return Image(self, handle, images[0].channels, images[0].dtype, images)


class Encoded:
    """A file in the library's memory."""

    def __init__(self, context: Context, address: c_void_p, size: int) -> None:
        self._address, self._size = address, size
        weakref.finalize(self, context.c.pixcl_free, address)

    def __bytes__(self) -> bytes:
        return ctypes.string_at(self._address, self._size)


class Image:
    def __init__(
        self, context: Context, handle: c_void_p, channels: int, dtype: np.dtype[Any], reads: object
    ) -> None:
        self.context, self.handle, self.channels, self.dtype = context, handle, channels, dtype
        self._format = format_of(channels, dtype)
        self._reads = reads
        weakref.finalize(self, context.c.pixcl_image_release, handle)

    def keep(self) -> "Image":
        handle = self.context.make("pixcl_image_keep", self.handle, self._format)
        return Image(self.context, handle, self.channels, self.dtype, None)

    def jpeg(self, **options: object) -> Encoded:
        address, size = c_void_p(), c_size_t()
        arguments = self.handle, b"jpg", *text_args(options), byref(address), byref(size)
        self.context.call("pixcl_image_encode", *arguments)
        return Encoded(self.context, address, size.value)

    def count_differences(self, other: "Image") -> int:
        found = self.context.make("pixcl_compare", self.handle, other.handle, *text_args({}))
        count = ctypes.cast(found, ctypes.POINTER(Comparison)).contents.different_pixels
        self.context.c.pixcl_comparison_release(found)
        return int(count)

    def blank(self) -> Pixels:
        """An array to read() into."""
        c = self.context.c
        size = c.pixcl_image_height(self.handle), c.pixcl_image_width(self.handle)
        return np.zeros((*size, self.channels), self.dtype)

    def read(self, into: Pixels | None = None) -> Pixels:
        pixels = self.blank() if into is None else into
        address = c_void_p(pixels.ctypes.data)
        self.context.call("pixcl_image_read", self.handle, address, c_size_t(0), self._format)
        return pixels
