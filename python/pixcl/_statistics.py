"""What an image's channels hold."""

import ctypes
from ctypes import c_double, c_int64, c_void_p
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pixcl._cancel import compute
from pixcl._library import c

_NUMBERS = ("minimum", "maximum", "mean", "deviation")


class _Channel(ctypes.Structure):
    _fields_ = (*((name, c_double) for name in _NUMBERS), ("histogram", c_int64 * 256))


@dataclass(frozen=True, eq=False)
class Statistics:
    """A number for each channel, with 1 as full scale. Floats that are not finite are left out."""

    minimum: tuple[float, ...]
    maximum: tuple[float, ...]
    mean: tuple[float, ...]
    deviation: tuple[float, ...]
    """The standard one, of the whole population."""
    histogram: NDArray[np.int64]
    """Channels x 256 equal steps from 0 to 1. Floats beyond go to the ends."""


def statistics_of(image: c_void_p, channels: int) -> Statistics:
    found = (_Channel * 4)()
    compute(c.pixcl_image_statistics, image, found)
    numbers = {name: tuple(getattr(one, name) for one in found[:channels]) for name in _NUMBERS}
    return Statistics(**numbers, histogram=np.array([one.histogram for one in found[:channels]]))
