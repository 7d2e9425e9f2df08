"""NumPy arrays and Pillow images as the pixels that the library reads."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixcl._errors import ArgumentError, LimitError

SAMPLE_TYPES: dict[np.dtype[Any], int] = {
    np.dtype(np.uint8): 0x100,
    np.dtype(np.uint16): 0x200,
    np.dtype(np.float32): 0x400,
}
CHANNELS_MASK = 0xF
BGR = 0x10
PREMULTIPLIED = 0x1000


def sample_type(dtype: np.dtype[Any]) -> int:
    if dtype not in SAMPLE_TYPES:
        raise TypeError(f"pixels must be uint8, uint16 or float32, not {dtype}")
    return SAMPLE_TYPES[dtype]


def _from_pillow(image: Any) -> Any:
    """The array of a palette image holds indices, and that of a CMYK one would pass for RGBA."""
    if image.mode == "I":
        return np.asarray(image).clip(0, 0xFFFF).astype(np.uint16)
    if image.mode == "F" or image.mode.startswith("I;16"):
        return image
    if image.mode == "La":
        return image.convert("LA")
    has_alpha = "transparency" in image.info or image.mode.endswith(("A", "a"))
    if image.mode == "P":
        has_alpha = has_alpha or image.palette.mode == "RGBA"
    mode = ("L" if image.mode in ("1", "L", "LA") else "RGB") + ("A" if has_alpha else "")
    return image if image.mode == mode else image.convert(mode)


def as_pixels(source: Any) -> NDArray[Any]:
    """Height x width x channels with packed rows; a copy only if `source` is not that already."""
    pillow = sys.modules.get("PIL.Image")
    array = np.asarray(
        _from_pillow(source) if pillow and isinstance(source, pillow.Image) else source
    )
    if array.ndim == 2:
        array = array[:, :, None]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4:
        raise ArgumentError(f"the shape {array.shape} is not height x width [x 1 to 4 channels]")
    if max(array.shape) >= 1 << 31:
        raise LimitError(f"the shape {array.shape} has a side past 2^31 pixels")

    if array.dtype == np.bool_:
        array = array * np.uint8(255)
    dtype = np.dtype(np.float32) if array.dtype.kind == "f" else array.dtype.newbyteorder("=")
    array = array.astype(dtype, copy=False)
    sample_type(dtype)
    rows_packed = array[:1].flags.c_contiguous and array.strides[0] >= array[:1].nbytes
    return array if rows_packed and array.flags.aligned else array.copy()
