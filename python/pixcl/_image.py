"""Images, and the ways in and out."""

import ctypes
import os
import shlex
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_size_t, c_void_p
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from pixcl import _arrays
from pixcl._context import Context, or_default, release_with
from pixcl._errors import ArgumentError
from pixcl._library import arguments, c, c_text, call, make
from pixcl._operations import Operations
from pixcl._signatures import Entry

if TYPE_CHECKING:
    import PIL.Image

File: TypeAlias = str | os.PathLike[str] | bytes | BinaryIO
ImageLike: TypeAlias = "Image | File | NDArray[Any] | PIL.Image.Image"

_PREVIEW_SIZE = "2048x2048>"


class Image(Operations):
    """An immutable, lazy picture: a method describes a new image, and pixels are computed when
    they are read, saved, kept or compared. Make one with open() or from_array()."""

    def __init__(
        self, context: Context, handle: c_void_p, step: str = "", inputs: Sequence[object] = ()
    ) -> None:
        self._context, self._handle = context, handle
        # What made it, and from what. The inputs keep alive the arrays that it will read.
        self._step, self._inputs = step, inputs
        release_with(self, c.pixcl_image_release, handle)

    @property
    def width(self) -> int:
        return int(c.pixcl_image_width(self._handle))

    @property
    def height(self) -> int:
        return int(c.pixcl_image_height(self._handle))

    @property
    def channels(self) -> int:
        """1 for grey, 2 for grey and alpha, 3 for RGB and 4 for RGBA."""
        return int(c.pixcl_image_format(self._handle)) & _arrays.CHANNELS_MASK

    @property
    def dtype(self) -> np.dtype[Any]:
        """The sample type of the first image that it was made from."""
        natural = c.pixcl_image_format(self._handle)
        return next(dtype for dtype, bit in _arrays.SAMPLE_TYPES.items() if natural & bit)

    def convert(self, steps: str | Sequence[str], /, **images: ImageLike) -> "Image":
        """Applies steps as `pixcl convert` spells them: a list of words, or text to split as a
        shell would. An input among them is one of `images` by name, or else a file."""
        words = shlex.split(steps) if isinstance(steps, str) else list(steps)
        named = {name: as_image(value, self._context) for name, value in images.items()}
        handle = make(
            c.pixcl_apply_steps,
            self._context._handle,
            self._handle,
            (c_char_p * len(words))(*map(c_text, words)),
            c_size_t(len(words)),
            *arguments((name, image._handle) for name, image in named.items()),
        )
        return Image(self._context, handle, shlex.join(words), [self, *named.values()])

    def keep(self, dtype: DTypeLike | None = None) -> "Image":
        """Computes the image now and holds it on its device, so that later steps start there."""
        kept = make(c.pixcl_image_keep, self._handle, self._format(dtype, None))
        return Image(self._context, kept)

    def to_array(self, dtype: DTypeLike | None = None, channels: int | None = None) -> NDArray[Any]:
        """Computes a new array of height x width x channels.

        Args:
            dtype: uint8, uint16, or float32, which has 1 as full scale and is not clamped.
            channels: From 1 to 4. Alpha is dropped or added, and grey is Rec. 709 luma.
        """
        pixel_format = self._format(dtype, channels)
        shape = self.height, self.width, pixel_format & _arrays.CHANNELS_MASK
        array = np.empty(shape, self.dtype if dtype is None else dtype)
        call(
            c.pixcl_image_read, self._handle, c_void_p(array.ctypes.data), c_size_t(), pixel_format
        )
        return array

    def to_pillow(self) -> "PIL.Image.Image":
        """Computes a Pillow image of 8 bits a sample."""
        import PIL.Image

        array = self.to_array(np.uint8)
        return PIL.Image.fromarray(array[:, :, 0] if self.channels == 1 else array)

    def save(self, path: str | os.PathLike[str], **options: Any) -> None:
        """Writes a file, which appears whole or not at all. Its extension gives the format, and
        `options` are the encoder's: quality, depth, compress and background."""
        call(c.pixcl_image_save, self._handle, c_text(path), *arguments(options.items()))

    def encode(self, format: str, **options: Any) -> bytes:
        """As save(), into memory. `format` is an extension such as "png"."""
        data, size = c_void_p(), c_size_t()
        given = arguments(options.items())
        call(c.pixcl_image_encode, self._handle, c_text(format), *given, byref(data), byref(size))
        try:
            return (ctypes.c_char * size.value).from_address(data.value or 0).raw
        finally:
            c.pixcl_free(data)

    def _format(self, dtype: DTypeLike | None, channels: int | None) -> int:
        if self._context._refusal:
            raise ArgumentError(self._context._refusal)
        if channels not in (None, 1, 2, 3, 4):
            raise ArgumentError(f"channels must be from 1 to 4, not {channels}")
        sample = _arrays.sample_type(self.dtype if dtype is None else np.dtype(dtype))
        return sample | int(channels or self.channels)

    def _apply(self, name: str, given: list[tuple[Entry, Any]]) -> "Image":
        inputs: list[Image] = [self]
        named: list[tuple[str, object]] = []
        for entry, value in given:
            if entry["type"] in ("image", "images") and value is not None:
                for item in value if entry["type"] == "images" else [value]:
                    inputs.append(as_image(item, self._context))
                    named.append((entry["name"], inputs[-1]._handle))
            elif entry["type"] == "kernel" and np.ndim(value) == 2:
                height, width = np.shape(value)
                weights = ",".join(map(repr, np.ravel(value).astype(float).tolist()))
                named.append((entry["name"], f"{width}x{height}:{weights}"))
            else:
                named.append((entry["name"], value))
        handle = make(c.pixcl_apply, self._handle, c_text(name), *arguments(named))
        return Image(self._context, handle, name, inputs)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an image has no array to share; its pixels must be computed")
        return np.asarray(self.to_array(), dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return from_array, (self.to_array(),)

    def __repr__(self) -> str:
        layout = ("grey", "grey+alpha", "RGB", "RGBA")[self.channels - 1]
        return f"<pixcl.Image {self.width}x{self.height} {layout} {self.dtype}>"

    def _repr_png_(self) -> bytes:
        return self.convert(["-resize", _PREVIEW_SIZE]).encode("png", depth=8)


def open(file: File, *, context: Context | None = None) -> Image:
    """Opens a picture from a path, a file's bytes or a binary file. The content decides the format.
    Only the header is read now, so damage further on is reported when pixels are needed."""
    context = or_default(context)
    if isinstance(file, str | os.PathLike):
        return Image(context, make(c.pixcl_image_load, context._handle, c_text(file)))
    data = memoryview(file.read() if hasattr(file, "read") else file).tobytes()
    return Image(context, make(c.pixcl_image_decode, context._handle, data, c_size_t(len(data))))


def from_array(
    array: "ArrayLike | PIL.Image.Image",
    *,
    premultiplied: bool = False,
    bgr: bool = False,
    context: Context | None = None,
) -> Image:
    """Makes an image of an array of height x width [x channels], or of a Pillow image.

    An array of uint8, uint16 or float32 with packed rows is not copied, so it must stay unchanged
    while images made from it are in use. Floats have 1 as full scale.

    Args:
        premultiplied: Its colour is already multiplied by its alpha.
        bgr: Blue comes first, as in OpenCV.
    """
    context, pixels = or_default(context), _arrays.as_pixels(array)
    height, width, channels = pixels.shape
    pixel_format = channels | _arrays.sample_type(pixels.dtype)
    pixel_format |= _arrays.PREMULTIPLIED if premultiplied and channels in (2, 4) else 0
    pixel_format |= _arrays.BGR if bgr and channels >= 3 else 0
    stride = c_size_t(pixels.strides[0] if height > 1 else 0)
    layout = c_void_p(pixels.ctypes.data), width, height, stride, pixel_format
    handle = make(c.pixcl_image_wrap, context._handle, *layout, None, None)
    return Image(context, handle, inputs=[pixels])


def as_image(value: Any, context: Context | None) -> Image:
    if isinstance(value, Image):
        return value
    if isinstance(value, str | os.PathLike | bytes) or hasattr(value, "read"):
        return open(value, context=context)
    return from_array(value, context=context)
