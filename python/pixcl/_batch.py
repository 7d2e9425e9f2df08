"""Many pictures in one call."""

import ctypes
import logging
import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from ctypes import c_char_p, c_int, c_size_t
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from pixcl import _files, _tensor
from pixcl._cancel import compute
from pixcl._context import Context, or_default
from pixcl._errors import ArgumentError
from pixcl._files import File
from pixcl._library import Failure, arguments, c, c_text

Resample: TypeAlias = Literal[
    "nearest", "box", "bilinear", "hamming", "bicubic", "lanczos", "mks2013", "mks2021"
]
Size: TypeAlias = int | tuple[int, int]


class _Item(ctypes.Structure):
    _fields_ = (
        ("path", c_char_p),
        ("bytes", c_char_p),
        ("size", c_size_t),
        ("sizes", c_int * 2),
        ("crop", c_int * 4),
        ("error", Failure),
    )


class Batch(NamedTuple):
    """Pictures as one tensor, and what is known of each."""

    images: Any
    """A NumPy array, a Tensor, or the `out` that was given."""
    indices: NDArray[np.int64]
    """Each one's place among the files."""
    sizes: NDArray[np.int32]
    """Each one's width and height, upright and before it was cropped."""
    crops: NDArray[np.int32]
    """The left, top, right and bottom of each one's crop."""
    errors: dict[int, Exception]
    """Why files failed, by their places."""


def _items(files: Iterable[File]) -> "ctypes.Array[_Item]":
    if _files.is_file(files):
        raise TypeError("files must be a list of files, and not one file")
    files = list(files)
    items = (_Item * len(files))()
    for item, file in zip(items, files, strict=True):
        if isinstance(file, str | os.PathLike):
            item.path = c_text(file)
        else:
            item.bytes = data = _files.contents(file)
            item.size = len(data)
    return items


def _field(items: "ctypes.Array[_Item]", offset: int, length: int) -> NDArray[np.int32]:
    rows = np.frombuffer(memoryview(items), np.int32).reshape(len(items), -1)
    return rows[:, offset // 4 : offset // 4 + length].copy()


def shape_of(count: int, size: Size, channels: int, layout: str) -> tuple[int, ...]:
    sides = np.ravel(size)
    if sides.dtype.kind not in "iu" or len(sides) > 2 or sides.min() < 1:
        raise ArgumentError(f"size must be a side, or a width and a height, and not {size!r}")
    width, height = int(sides[0]), int(sides[-1])
    is_planar = layout.upper() != "NHWC"
    return (count, channels, height, width) if is_planar else (count, height, width, channels)


def per_file(options: Mapping[str, Any], count: int, channels: int) -> dict[str, NDArray[Any]]:
    """The options that have a value for each of `count` files, as rows."""
    widths = {"crop": 4, "window": 4, "box": 4, "flop": 1, "flip": 1, "gain": channels}
    found = {}
    for name, width in widths.items():
        if options.get(name) is None:
            continue
        value = np.asarray(options[name])
        if value.size not in (width, width * count):
            raise ArgumentError(
                f"{name}: {value.size} numbers are not {width} for all the files, "
                f"or for each of {count}"
            )
        if value.size == width:
            continue
        if value.ndim > 1 and width > 1 and len(value) != count:
            raise ArgumentError(f"{name}: the shape {value.shape} is not ({count}, {width})")
        found[name] = value.reshape(count, width)
    return found


def load_batch(
    files: Iterable[File],
    size: Size | None = None,
    *,
    crop: ArrayLike | None = None,
    window: ArrayLike | None = None,
    box: ArrayLike | None = None,
    short_side: int | None = None,
    resample: Resample = "bilinear",
    flop: ArrayLike | None = None,
    flip: ArrayLike | None = None,
    steps: str | Sequence[str] = (),
    gain: ArrayLike | None = None,
    mean: ArrayLike | None = None,
    deviation: ArrayLike | None = None,
    channels: Literal[1, 3] = 3,
    layout: Literal["NCHW", "NHWC"] = "NCHW",
    dtype: DTypeLike = "float32",
    device: str = "cpu",
    out: _tensor.SupportsDLPack | None = None,
    context: Context | None = None,
) -> Batch:
    """Decodes files into one tensor. Each is put upright, cropped, resized as Pillow does it and
    flipped; then come the steps, the gain, the mean and the deviation. A bad file gives zeros, an
    entry in the result's `errors` and a warning, and the rest are delivered.

    `crop`, `window`, `box`, `flop`, `flip` and `gain` are one value for all, or one for each file.

    Args:
        size: A side, or a width and a height. Leave it out with `out`.
        crop: Left, top, right and bottom.
        window: A crop for a picture of unknown size: its share of the area, its width over its
            height, and its x and y from 0 to 1.
        box: The part of the crop to resize, as in Pillow. It need not be whole.
        short_side: Resize to this on the shorter side, keeping the aspect, and take the middle.
        flop: Mirror left to right.
        flip: Mirror top to bottom.
        steps: As Image.convert() takes them. They must work on each pixel alone.
        gain: A factor for each channel. The result is clamped.
        mean: Subtracted from floats, which have 1 as full scale.
        deviation: What they are then divided by.
        dtype: "uint8", "float16", "bfloat16" or "float32".
        device: "cpu", "cuda", "cuda:N" or "opencl", where the tensor is to be.
        out: A contiguous array or tensor to fill. It gives the size, channels, dtype and device.
    """
    context, items = or_default(context), _items(files)
    if not items:
        raise ArgumentError("there are no files")
    if (size is None) == (out is None):
        raise ArgumentError("give either a size or out")
    images = out
    if size is not None:
        images = _tensor.empty(context, shape_of(len(items), size, channels, layout), dtype, device)
    words = shlex.split(steps) if isinstance(steps, str) else list(steps)
    options = {
        "crop": crop,
        "window": window,
        "box": box,
        "short_side": short_side,
        "resample": getattr(resample, "name", resample),  # Pillow's own constants have names
        "flop": flop,
        "flip": flip,
        "gain": gain,
        "mean": mean,
        "deviation": deviation,
        "layout": layout,
    }
    shape = getattr(images, "shape", ())
    if len(shape) == 4:  # the library, which sees no shapes of options, refuses any other
        per_file(options, len(items), shape[3 if layout.upper() == "NHWC" else 1])
    with _tensor.lent(images) as tensor:
        compute(
            c.pixcl_load_batch,
            context._handle,
            items,
            c_size_t(len(items)),
            (c_char_p * len(words))(*map(c_text, words)),
            c_size_t(len(words)),
            *arguments(options.items()),
            tensor.handle,
        )
    failed = np.flatnonzero(_field(items, _Item.error.offset, 1)).tolist()
    errors = {index: items[index].error.exception() for index in failed}
    for error in errors.values():
        logging.getLogger("pixcl").warning("a picture was not loaded: %s", error)
    sizes, crops = _field(items, _Item.sizes.offset, 2), _field(items, _Item.crop.offset, 4)
    return Batch(images, np.arange(len(items)), sizes, crops, errors)
