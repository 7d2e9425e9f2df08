"""Images, and the ways in and out."""

import ctypes
import enum
import json
import os
import shlex
from collections.abc import Iterator, Sequence
from ctypes import byref, c_char_p, c_size_t, c_void_p
from typing import IO, TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from pixcl import _arrays, _files, _pillow, _tensor
from pixcl._cancel import compute
from pixcl._context import Context, or_default, release_with
from pixcl._errors import ArgumentError
from pixcl._files import File
from pixcl._library import arguments, c, c_text, make, make_json, taken_bytes
from pixcl._metadata import Metadata
from pixcl._operators import Operators
from pixcl._signatures import Entry
from pixcl._statistics import Statistics, statistics_of
from pixcl._tensor import SupportsDLPack

if TYPE_CHECKING:
    import PIL.Image

ImageLike: TypeAlias = "Image | File | NDArray[Any] | SupportsDLPack | PIL.Image.Image"
Out = TypeVar("Out", bound=SupportsDLPack)

_PREVIEW_SIZE = "2048x2048>"


class Step(NamedTuple):
    """The call that made an image: a method of Image, and all its arguments."""

    name: str
    method: str
    arguments: tuple[Any, ...]


class Image(Operators, Metadata):
    """An immutable, lazy picture: a method describes a new image, and pixels are computed when
    they are read, saved, kept or compared. Make one with open() or from_array()."""

    def __init__(
        self,
        context: Context,
        handle: c_void_p,
        step: Step | None = None,
        inputs: Sequence[object] = (),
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
        """1 for grey, 2 for grey and alpha, 3 for RGB and 4 for RGBA. It follows from the input and
        the operations, whatever numbers those were given. A colour that is written with an alpha
        adds that channel."""
        return int(c.pixcl_image_format(self._handle)) & _arrays.CHANNELS_MASK

    @property
    def dtype(self) -> np.dtype[Any]:
        """The sample type of the first image that it was made from."""
        return _arrays.dtype_of(c.pixcl_image_format(self._handle))

    @property
    def page_count(self) -> int:
        """How many pages or frames its file has, until one is chosen or the image is changed."""
        return int(c.pixcl_image_page_count(self._handle))

    def page(self, index: int) -> "Image":
        """One of those, counting from 0, or from -1 for the last."""
        handle = make(
            c.pixcl_image_page, self._handle, ctypes.c_int(max(min(index, 1 << 30), -1 << 30))
        )
        return Image(self._context, handle, Step("page", "page", (self, index)), [self])

    def pages(self) -> Iterator["Image"]:
        """Each of them in turn. save_pages() writes such a sequence."""
        return map(self.page, range(self.page_count))

    @property
    def delay(self) -> float:
        """The seconds for which it is shown as a frame. timing() changes that."""
        return float(self._properties()["timing"][0])

    @property
    def loop(self) -> int:
        """How often its animation is played, or 0 for ever."""
        return int(self._properties()["timing"][1])

    def convert(self, steps: str | Sequence[str], /, **images: ImageLike) -> "Image":
        """Applies steps as `pixcl convert` spells them: a list of words, or text to split as a
        shell would. An input among them is one of `images` by name, or else a file."""
        return self._convert(shlex.split(steps) if isinstance(steps, str) else list(steps), images)

    def _convert(self, words: list[str], images: dict[str, ImageLike]) -> "Image":
        named = {name: as_image(value, self._context) for name, value in images.items()}
        handle = make(
            c.pixcl_apply_steps,
            self._context._handle,
            self._handle,
            (c_char_p * len(words))(*map(c_text, words)),
            c_size_t(len(words)),
            *arguments((name, image._handle) for name, image in named.items()),
        )
        step = Step(shlex.join(words), "_convert", (self, words, images))
        return Image(self._context, handle, step, [self, *named.values()])

    def keep(self, dtype: DTypeLike | None = None) -> "Image":
        """Computes the image now and holds it on its device, so that later steps start there.
        Nothing is rounded unless a `dtype` is given."""
        pixel_format, kept = self._format(dtype, None), c_void_p()
        compute(c.pixcl_image_keep, self._handle, 0 if dtype is None else pixel_format, byref(kept))
        return Image(self._context, kept)

    @overload
    def to_array(
        self, dtype: DTypeLike | None = None, channels: int | None = None
    ) -> NDArray[Any]: ...
    @overload
    def to_array(self, *, out: Out) -> Out: ...
    def to_array(
        self, dtype: DTypeLike | None = None, channels: int | None = None, *, out: Any = None
    ) -> Any:
        """Computes a new array of height x width x channels.

        Args:
            dtype: uint8, uint16, or float32, which has 1 as full scale and is not clamped.
            channels: From 1 to 4. Alpha is dropped or added, and grey is Rec. 709 luma.
            out: An array or a tensor, on any device, to fill and return in place of a new one.
                It gives the type and the channels, and the image must not read it.
        """
        pixel_format = self._format(dtype, channels)
        if out is None:
            return self._read(pixel_format)
        if dtype is not None or channels is not None:
            raise ArgumentError("out gives the type and the channels, so leave those out")
        if isinstance(out, Image):
            raise TypeError("an image cannot be changed, so it cannot be out")
        if isinstance(out, np.ndarray) and out.flags.writeable and not out.flags.c_contiguous:
            out[...] = self.to_array(out=np.empty(out.shape, out.dtype))
            return out
        with _tensor.lent(out) as tensor:
            compute(c.pixcl_image_read_tensor, self._handle, tensor.handle)
        return out

    def to_tensor(
        self, device: str = "cuda", dtype: DTypeLike | None = None, channels: int | None = None
    ) -> _tensor.Tensor:
        """As to_array(), on "cuda", "cuda:N" or "opencl", for a framework's from_dlpack()."""
        pixel_format = self._format(dtype, channels)
        name = _arrays.dtype_of(pixel_format).name
        return self.to_array(
            out=_tensor.Tensor(self._context, self._shape(pixel_format), name, str(device))
        )

    def statistics(self) -> Statistics:
        """Computes each channel's minimum, maximum, mean, deviation and histogram."""
        self._format(None, None)
        return statistics_of(self._handle, self.channels)

    def to_pillow(self) -> "PIL.Image.Image":
        """Computes an upright Pillow image with its profile, EXIF and XMP in `info`. It has 8 bits
        a sample, but for mode "I"."""
        properties = self._properties()
        dtype = np.float32 if _pillow.holds_integers(self.channels, properties) else np.uint8
        image: PIL.Image.Image = _pillow.join(self.to_array(dtype), properties)
        return image

    def save(
        self, path: _files.Path | IO[bytes], format: str | None = None, **options: Any
    ) -> None:
        """Writes a file, which appears whole or not at all; or writes to an open one. The name's
        extension gives the format, or for an open file `format` may. `options` are depth,
        background and the settings that formats() lists."""
        if not isinstance(path, str | bytes | os.PathLike):
            _files.write(path, self.encode(format or _files.format_of(path), **options))
        elif format:
            raise ArgumentError("a path's extension gives its format, so leave that out")
        else:
            compute(c.pixcl_image_save, self._handle, c_text(path), *arguments(options.items()))

    def encode(self, format: str, **options: Any) -> bytes:
        """As save(), into memory. `format` is an extension such as "png"."""
        data, size = c_void_p(), c_size_t()
        given = arguments(options.items())
        compute(
            c.pixcl_image_encode, self._handle, c_text(format), *given, byref(data), byref(size)
        )
        return taken_bytes(data, size)

    def _format(self, dtype: DTypeLike | None, channels: int | None) -> int:
        if self._context._refusal:
            raise ArgumentError(self._context._refusal)
        if channels not in (None, 1, 2, 3, 4):
            raise ArgumentError(f"channels must be from 1 to 4, not {channels}")
        sample = _arrays.sample_type(
            self.dtype if dtype is None else np.dtype(_tensor.type_name(dtype))
        )
        return sample | int(channels or self.channels)

    def _shape(self, pixel_format: int) -> tuple[int, int, int]:
        return self.height, self.width, pixel_format & _arrays.CHANNELS_MASK

    def _read(self, pixel_format: int) -> NDArray[Any]:
        array = np.empty(self._shape(pixel_format), _arrays.dtype_of(pixel_format))
        compute(
            c.pixcl_image_read, self._handle, c_void_p(array.ctypes.data), c_size_t(), pixel_format
        )
        return array

    def _properties(self) -> dict[str, Any]:
        return dict(make_json(c.pixcl_image_properties, self._handle))

    def _with_properties(self, properties: dict[str, Any]) -> "Image":
        handle = make(c.pixcl_image_with_properties, self._handle, json.dumps(properties).encode())
        return Image(self._context, handle, inputs=[self])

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
            elif entry["type"] == "choice" and isinstance(value, enum.Enum):  # such as Pillow's
                named.append((entry["name"], value.name))
            else:
                named.append((entry["name"], value))
        handle = make(c.pixcl_apply, self._handle, c_text(name), *arguments(named))
        return Image(self._context, handle, Step(name, "_apply", (self, name, given)), inputs)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an image has no array to share; its pixels must be computed")
        return np.asarray(self.to_array(), dtype)

    def __dlpack__(self, **options: Any) -> Any:
        return self.to_array().__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _tensor.HOST, 0

    def __reduce__(self) -> tuple[Any, ...]:
        self._format(None, None)
        properties = self._properties()
        return _unpickle, (self._read(properties["format"]), properties)

    def __copy__(self) -> "Image":
        return self.keep()

    def __deepcopy__(self, _memo: object) -> "Image":
        return self.keep()

    def __repr__(self) -> str:
        layout = ("grey", "grey+alpha", "RGB", "RGBA")[self.channels - 1]
        return f"<pixcl.Image {self.width}x{self.height} {layout} {self.dtype}>"

    def _repr_png_(self) -> bytes:
        return self.convert(["-resize", _PREVIEW_SIZE]).encode("png", depth=8)


def open(
    file: File,
    *,
    density: float | None = None,
    upright: bool = True,
    context: Context | None = None,
) -> Image:
    """Opens a picture from a path, a file's bytes or a binary file. The content decides the format.
    Only the header is read now, so damage further on is reported when pixels are needed.

    Args:
        density: The pixels an inch at which an SVG file is drawn.
        upright: If not, the pixels stay as they are stored, and their orientation is saved with
            them until auto_orient() applies it.
    """
    context = or_default(context)
    options = arguments([("density", density), ("upright", upright)])
    if isinstance(file, str | os.PathLike):
        return Image(
            context, make(c.pixcl_image_load_with, context._handle, c_text(file), *options)
        )
    data = _files.contents(file)
    return Image(
        context,
        make(c.pixcl_image_decode_with, context._handle, data, c_size_t(len(data)), *options),
    )


def from_array(
    array: "ArrayLike | SupportsDLPack | PIL.Image.Image",
    *,
    premultiplied: bool = False,
    bgr: bool = False,
    context: Context | None = None,
) -> Image:
    """Makes an image of an array or a tensor of height x width [x channels], or of a Pillow image.

    An array of uint8, uint16 or float32 with packed rows is not copied, so it must stay unchanged
    while images made from it are in use. Floats have 1 as full scale. A masked array gains alpha,
    and a Pillow image is put upright and keeps its profile.

    Args:
        premultiplied: Its colour is already multiplied by its alpha.
        bgr: Blue comes first, as in OpenCV.
    """
    if _pillow.is_image(array):
        picture = _pillow.upright(array)
        if picture.mode == "CMYK":
            return open(_pillow.as_tiff(picture), context=context)
        samples, properties = _pillow.split(picture)
        image = from_array(samples, premultiplied=premultiplied, bgr=bgr, context=context)
        return image._with_properties(properties)
    if _tensor.is_on_device(array):
        if premultiplied or bgr:
            raise ArgumentError("a tensor on a device has straight colours, with red first")
        return _from_device(array, or_default(context))
    context, pixels = or_default(context), _arrays.as_pixels(array)
    height, width, channels = pixels.shape
    pixel_format = channels | _arrays.sample_type(pixels.dtype)
    pixel_format |= _arrays.PREMULTIPLIED if premultiplied and channels in (2, 4) else 0
    pixel_format |= _arrays.BGR if bgr and channels >= 3 else 0
    stride = c_size_t(pixels.strides[0] if height > 1 else 0)
    layout = c_void_p(pixels.ctypes.data), width, height, stride, pixel_format
    handle = make(c.pixcl_image_wrap, context._handle, *layout, None, None)
    return Image(context, handle, inputs=[pixels])


def _from_device(source: Any, context: Context) -> Image:
    with _tensor.lent(source) as tensor:
        handle = make(c.pixcl_image_from_tensor, context._handle, tensor.handle)
        tensor.hand_over()
    return Image(context, handle)


def _unpickle(pixels: NDArray[Any], properties: dict[str, Any]) -> Image:
    """Stored pickles name this function, and from_array()."""
    premultiplied = bool(properties["format"] & _arrays.PREMULTIPLIED)
    return from_array(pixels, premultiplied=premultiplied)._with_properties(properties)


def as_image(value: Any, context: Context | None) -> Image:
    if isinstance(value, Image):
        return value
    if _files.is_file(value):
        return open(value, context=context)
    return from_array(value, context=context)
