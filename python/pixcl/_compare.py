"""Comparing two images."""

import ctypes
import math
from collections.abc import Sequence
from ctypes import byref, c_double, c_int, c_int64, c_void_p
from dataclasses import dataclass
from typing import Any, Literal, NoReturn, TypeAlias

import numpy as np

from pixcl import _arrays, _pillow
from pixcl._cancel import compute
from pixcl._context import Context
from pixcl._image import Image, ImageLike, as_image
from pixcl._library import arguments, c

Metric: TypeAlias = Literal["exact", "pixelmatch", "oklab", "perceptual", "psnr", "ssim"]
Options: TypeAlias = list[tuple[str, object]]


class _Found(ctypes.Structure):
    _fields_ = (
        ("different", c_int),
        ("different_pixels", c_int64),
        ("antialiased_pixels", c_int64),
        ("total_pixels", c_int64),
        ("similarity", c_double),
        ("score", c_double),
        ("seconds", c_double),
        ("max_difference", c_double * 4),
        ("box", c_int * 4),
        ("mask", c_void_p),
        ("overlay", c_void_p),
        ("page", c_int),
        ("page_counts", c_int * 2),
    )


@dataclass(frozen=True)
class Comparison:
    """What diff() found."""

    different: bool
    """The verdict: the sizes differ, or the change is past what is allowed."""
    different_pixels: int
    antialiased_pixels: int
    """Changed, but excused as anti-aliasing."""
    total_pixels: int
    similarity: float
    """1 - different_pixels / total_pixels."""
    score: float | None
    """Of "psnr" and "ssim"."""
    max_difference: tuple[float, ...]
    """In R, G, B and A, with 255 as full scale."""
    box: tuple[int, ...] | None
    """The x, y, width and height around the different pixels."""
    mask: Image | None
    """White where a pixel is different, and black elsewhere."""
    overlay: Image | None
    """The faded baseline, with those pixels red and excused ones yellow."""
    page: int = 0
    """Of files with several pictures, the one that the box and the pictures are of."""
    page_counts: tuple[int, ...] = (1, 1)
    """Of the baseline and the test."""

    def __bool__(self) -> NoReturn:
        raise TypeError("a comparison is neither true nor false; test its field `different`")


def _exactly(side: Any) -> Any:
    is_wide = isinstance(side, np.ndarray) or (_pillow.is_image(side) and side.mode == "I")
    return (is_wide and _arrays.wide_as_tiff(side)) or side


def options_of(
    metric: Metric,
    threshold: float | None,
    include_aa: bool,
    ignore: Sequence[Sequence[int]],
    allow: int | str | None,
) -> Options:
    return [
        ("metric", metric),
        ("threshold", threshold),
        ("include_aa", include_aa or None),
        ("allow", allow),
        *(("ignore", area) for area in ignore),
    ]


def diff(
    baseline: ImageLike,
    test: ImageLike,
    *,
    metric: Metric = "exact",
    threshold: float | None = None,
    include_aa: bool = False,
    ignore: Sequence[Sequence[int]] = (),
    allow: int | str | None = None,
    pictures: bool = False,
    context: Context | None = None,
) -> Comparison:
    """Compares two images, files or arrays. Two files are compared page by page.

    Args:
        metric: "exact", "pixelmatch", "oklab", "perceptual", "psnr" or "ssim".
        threshold: For "pixelmatch" and "oklab", the colour distance that passes, by default 0.1.
            For "psnr" and "ssim", the lowest score that passes.
        include_aa: Count anti-aliased pixels too.
        ignore: The x, y, width and height of each area to leave out.
        allow: How many different pixels pass, as a number or as text like "0.5%".
        pictures: Make the result's `mask` and `overlay`.
    """
    context = next((x._context for x in (baseline, test) if isinstance(x, Image)), context)
    pair = [as_image(_exactly(side), context) for side in (baseline, test)]
    options = [*options_of(metric, threshold, include_aa, ignore, allow), ("pictures", pictures)]

    def picture(address: int | None) -> Image | None:
        if not address:
            return None
        handle = c_void_p(c.pixcl_image_retain(c_void_p(address)))
        return Image(pair[0]._context, handle, inputs=pair)

    handle = c_void_p()
    compute(c.pixcl_compare, pair[0]._handle, pair[1]._handle, *arguments(options), byref(handle))
    try:
        found = ctypes.cast(handle, ctypes.POINTER(_Found)).contents
        return Comparison(
            different=bool(found.different),
            different_pixels=found.different_pixels,
            antialiased_pixels=found.antialiased_pixels,
            total_pixels=found.total_pixels,
            similarity=found.similarity,
            score=None if math.isnan(found.score) else found.score,
            max_difference=tuple(found.max_difference),
            box=tuple(found.box) if found.different_pixels else None,
            mask=picture(found.mask),
            overlay=picture(found.overlay),
            page=found.page,
            page_counts=tuple(found.page_counts),
        )
    finally:
        c.pixcl_comparison_release(handle)
