"""Files as callers give them: a path, their bytes, or an open file."""

import io
import os
from typing import IO, Any, TypeAlias

from pixcl._errors import ArgumentError

Path: TypeAlias = str | os.PathLike[str]
File: TypeAlias = Path | bytes | bytearray | memoryview | IO[bytes]


def is_file(value: Any) -> bool:
    """A view with more axes is an array."""
    if isinstance(value, memoryview):
        return value.ndim == 1
    return isinstance(value, str | os.PathLike | bytes | bytearray) or hasattr(value, "read")


def contents(file: Any) -> bytes:
    if isinstance(file, io.TextIOBase):
        raise ArgumentError("the file is open as text; open it with 'rb'")
    data = file.read() if hasattr(file, "read") else file
    try:
        return data if isinstance(data, bytes) else memoryview(data).tobytes()
    except TypeError:
        raise TypeError(
            f"a file is a path, bytes or an open binary file, and not {type(data).__name__}"
        ) from None


def detached(file: File) -> Path | bytes:
    """What any thread or process can read. An open file is left where it was, to be read again."""
    if isinstance(file, str | os.PathLike):
        return file
    opened: Any = file
    start = opened.tell() if hasattr(file, "seekable") and opened.seekable() else None
    data = contents(file)
    if start is not None:
        opened.seek(start)
    return data


def format_of(file: IO[bytes]) -> str:
    name = getattr(file, "name", None)
    extension = os.path.splitext(name)[1][1:] if isinstance(name, str | os.PathLike) else ""
    if not extension:
        raise ArgumentError("the file's name gives no format; pass one, as in format='png'")
    return extension


def write(file: IO[bytes], data: bytes) -> None:
    """A file with no buffer may take only a part at a time."""
    if not isinstance(file, io.RawIOBase):
        file.write(data)
        return
    left = memoryview(data)
    while left:
        taken = file.write(left)
        if taken is None:
            raise BlockingIOError("the file does not block, and is full")
        left = left[taken:]
