"""Files of several pages or frames."""

import os
from collections.abc import Iterable
from ctypes import byref, c_size_t, c_void_p
from typing import IO, Any

from pixcl import _files
from pixcl._cancel import compute
from pixcl._errors import ArgumentError
from pixcl._image import ImageLike, as_image
from pixcl._library import arguments, c, c_text, make, taken_bytes


def _write(
    pages: Iterable[ImageLike], path: bytes | None, format: bytes | None, options: dict[str, Any]
) -> bytes:
    if _files.is_file(pages):
        raise TypeError("pages must be a sequence of images, and not one file")
    writer = make(c.pixcl_writer_new, path, format, *arguments(options.items()))
    context = None
    try:
        for page in pages:
            image = as_image(page, context)
            context = image._context
            compute(c.pixcl_writer_add, writer, image._handle)
        data, size = c_void_p(), c_size_t()
        compute(c.pixcl_writer_finish, writer, byref(data), byref(size))
        return taken_bytes(data, size)
    finally:
        c.pixcl_writer_release(writer)


def encode_pages(pages: Iterable[ImageLike], format: str, **options: Any) -> bytes:
    """As save_pages(), into memory."""
    return _write(pages, None, c_text(format), options)


def save_pages(
    pages: Iterable[ImageLike],
    path: _files.Path | IO[bytes],
    format: str | None = None,
    **options: Any,
) -> None:
    """As Image.save(), for the pages of a document or the frames of an animation. They are taken
    one at a time, so a generator's need not fit in memory. Image.timing() sets the delays."""
    if not isinstance(path, str | os.PathLike):
        _files.write(path, encode_pages(pages, format or _files.format_of(path), **options))
    elif format:
        raise ArgumentError("a path's extension gives its format, so leave that out")
    else:
        _write(pages, c_text(path), None, options)
