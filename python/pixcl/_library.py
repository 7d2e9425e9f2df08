"""pixcl.h through ctypes, which releases the GIL for the length of each call.

Arguments are given with their C types: handles as c_void_p, sizes as c_size_t, and int as int."""

import ctypes
import json
import os
from collections.abc import Iterable
from ctypes import byref, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from pixcl._errors import ArgumentError, exception

c = ctypes.CDLL(str(Path(__file__).with_name("libpixcl.so")))
c.pixcl_version.restype = c_char_p
c.pixcl_image_retain.restype = c.pixcl_tensor_retain.restype = c_void_p

NUMBER, TEXT, NUMBERS, IMAGE = range(4)


class Failure(ctypes.Structure):
    _fields_ = (("status", c_int), ("message", ctypes.c_char * 1016), ("system_error", c_int))

    def exception(self) -> Exception:
        return exception(self.status, self.message.decode(errors="replace"), self.system_error)


class _Arg(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_int),
        ("number", c_double),
        ("pointer", c_void_p),
        ("count", c_size_t),
    )


def formats() -> list[dict[str, Any]]:
    """The file formats: each one's name, extensions, what it can hold, and its settings."""
    return list(make_json(c.pixcl_list_operations)["formats"])


def version() -> str:
    return str(c.pixcl_version().decode())


def call(function: Any, *args: object) -> None:
    """Calls a function whose last parameter is its error, and raises that."""
    error = Failure()
    if function(*args, byref(error)):
        raise error.exception()


def make(function: Any, *args: object) -> c_void_p:
    """As call(), and returns the pointer that the function stores before its error."""
    out = c_void_p()
    call(function, *args, byref(out))
    return out


def make_json(function: Any, *args: object) -> Any:
    text = make(function, *args)
    try:
        return json.loads(ctypes.string_at(text).decode(errors="replace"))
    finally:
        c.pixcl_free(text)


def taken_bytes(data: c_void_p, size: c_size_t) -> bytes:
    """A copy of what the library allocated, which is then freed."""
    try:
        return (ctypes.c_char * size.value).from_address(data.value or 0).raw
    finally:
        c.pixcl_free(data)


def c_text(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ArgumentError(f"{text!r} holds a null character")
    return encoded


def _arg(name: str, value: Any) -> _Arg:
    """ctypes.cast() ties what a pointer refers to to the life of the argument."""
    if isinstance(value, c_void_p):
        return _Arg(c_text(name), IMAGE, 0, value)
    if isinstance(value, str | os.PathLike):
        text = ctypes.create_string_buffer(c_text(value))
        return _Arg(c_text(name), TEXT, 0, ctypes.cast(text, c_void_p))
    numbers = np.asarray(value)
    if numbers.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be text, a number or numbers, not {value!r}")
    if numbers.ndim == 0:
        return _Arg(c_text(name), NUMBER, float(numbers))
    doubles = (c_double * numbers.size).from_buffer_copy(numbers.astype(float).tobytes())
    return _Arg(c_text(name), NUMBERS, 0, ctypes.cast(doubles, c_void_p), numbers.size)


def arguments(named: Iterable[tuple[str, object]]) -> tuple[object, c_size_t]:
    """An array of pixcl_arg and its length. None is left out, and a handle is an image."""
    args = [_arg(name, value) for name, value in named if value is not None]
    return (_Arg * len(args))(*args), c_size_t(len(args))
