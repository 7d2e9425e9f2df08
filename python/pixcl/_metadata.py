"""An image's metadata by name."""

import ctypes
from collections.abc import Iterator, Mapping
from ctypes import byref, c_size_t, c_void_p
from typing import TYPE_CHECKING, cast

from pixcl._errors import ArgumentError
from pixcl._library import c, c_text, call, make

if TYPE_CHECKING:
    from pixcl._image import Image

_BLOCKS = ("icc", "exif", "xmp", "iptc", "8bim")


class _Pieces(Mapping[str, bytes | str]):
    def __init__(self, image: "Image") -> None:
        self._image = image

    def _read(self, name: bytes | None) -> bytes | None:
        data, size = c_void_p(), c_size_t()
        call(c.pixcl_image_metadata, self._image._handle, name, byref(data), byref(size))
        try:
            return ctypes.string_at(data, size.value) if data else None
        finally:
            c.pixcl_free(data)

    def _names(self) -> list[str]:
        return (self._read(None) or b"").decode().splitlines()

    def __getitem__(self, name: str) -> bytes | str:
        try:
            value = self._read(c_text(name))
        except ArgumentError as error:
            raise KeyError(name) from error
        if value is None:
            raise KeyError(name)
        return value if name.lower() in _BLOCKS else value.decode(errors="surrogateescape")

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def __repr__(self) -> str:
        return f"<metadata {self._names()}>"


def _as_bytes(name: str, value: bytes | str | float | None) -> bytes | None:
    if isinstance(value, str | int | float):
        return str(value).encode(errors="surrogateescape")
    if not isinstance(value, bytes | bytearray | memoryview | None):
        raise TypeError(f"{name} must be bytes, text, a number or None, not {value!r}")
    return None if value is None else bytes(value)


class Metadata:
    @property
    def metadata(self) -> Mapping[str, bytes | str]:
        """Its metadata as that would be saved, by names in any case. "icc", "exif", "xmp", "iptc"
        and "8bim" are bytes. "comment", "density" and fields such as "exif:Make" are text."""
        return _Pieces(cast("Image", self))

    def with_metadata(self, changes: Mapping[str, bytes | str | float | None], /) -> "Image":
        """The same pixels with those pieces replaced, in order, or removed for None. A profile is
        only assigned, but removing one converts to sRGB."""
        from pixcl._image import Image, Step

        image = cast("Image", self)
        for name, value in changes.items():
            data = _as_bytes(name, value)
            size = c_size_t(len(data or b""))
            handle = make(c.pixcl_image_with_metadata, image._handle, c_text(name), data, size)
            step = Step("with_metadata", "with_metadata", (image, {name: data}))
            image = Image(image._context, handle, step, [image])
        return image
