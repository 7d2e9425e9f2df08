"""NumPy arrays as the pixels that the library reads."""

import struct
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


def dtype_of(pixel_format: int) -> np.dtype[Any]:
    return next(dtype for dtype, bit in SAMPLE_TYPES.items() if pixel_format & bit)


def _with_alpha(pixels: NDArray[Any], hidden: NDArray[np.bool_]) -> NDArray[Any]:
    """Makes the pixels transparent where any of their channels is hidden."""
    if pixels.shape[2] % 2:
        full = 1 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max
        pixels = np.dstack([pixels, np.full(pixels.shape[:2], full, pixels.dtype)])
    else:
        pixels = pixels.copy()
    pixels[hidden.reshape(*pixels.shape[:2], -1).any(axis=2), -1] = 0
    return pixels


def as_pixels(source: Any) -> NDArray[Any]:
    """Height x width x channels with packed rows; a copy only if `source` is not that already."""
    is_bare = hasattr(source, "__dlpack__") and not hasattr(source, "__array__")
    array: NDArray[Any] = np.from_dlpack(source) if is_bare else np.asarray(source)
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
    if isinstance(source, np.ma.MaskedArray) and array.size:
        array = _with_alpha(array, np.ma.getmaskarray(source))
    rows_packed = array[:1].flags.c_contiguous and array.strides[0] >= array[:1].nbytes
    return array if rows_packed and array.flags.aligned else array.copy()


def wide_as_tiff(source: Any) -> bytes | None:
    """Numbers that float32 would round, in the one form in which the library holds them exactly."""
    array = np.asarray(source)
    if np.ma.isMaskedArray(source) or array.dtype not in (np.float64, np.int32):
        return None
    height, width, channels = as_pixels(array.astype(np.float32)).shape
    fields = {256: width, 257: height, 258: 8 * array.itemsize, 262: 1 + (channels > 2), 273: 0}
    fields |= {277: channels, 279: array.nbytes} | ({338: 2} if channels % 2 == 0 else {})
    fields[339] = 3 if array.dtype.kind == "f" else 2
    fields[273] = 32 + 20 * len(fields)
    entries = (struct.pack("<HHQQ", tag, 16, 1, value) for tag, value in fields.items())
    head = b"II+\0" + struct.pack("<HHQQ", 8, 0, 16, len(fields)) + b"".join(entries) + bytes(8)
    return head + array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
