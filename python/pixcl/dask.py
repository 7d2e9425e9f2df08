"""pixcl on a Dask cluster, which the extra `pixcl[dask]` installs.

Each worker process makes its own context, so set $PIXCL_DEVICE there to choose its device."""

import contextlib
import ctypes
import itertools
import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Generic, TypeAlias, TypeVar

import dask.array
import distributed
import numpy as np
from numpy.typing import NDArray

from pixcl._context import Context
from pixcl._errors import ArgumentError
from pixcl._image import Image, from_array, open
from pixcl._library import c, call

__all__ = ["Outcome", "map_files", "map_overlap"]

Value = TypeVar("Value")
Path = TypeVar("Path", bound=str | os.PathLike[str])
Steps: TypeAlias = str | Callable[[Image], Image]

_MOST_PIXELS = 1 << 40


@dataclass(frozen=True)
class Outcome(Generic[Value]):
    """What became of one file: the function's value, or the error that stopped it."""

    path: str | os.PathLike[str]
    value: Value | None = None
    error: Exception | None = None


def _run_file(function: Callable[[Image, Path], Any], path: Path) -> Outcome[Any]:
    try:
        value = function(open(path), path)
        # A lazy image would fail only on its way back, where the error has no file to belong to.
        return Outcome(path, value.keep() if isinstance(value, Image) else value)
    except Exception as error:
        return Outcome(path, error=error)


def map_files(
    function: Callable[[Image, Path], Value],
    paths: Iterable[Path],
    client: distributed.Client | None = None,
) -> list[Outcome[Value]]:
    """Calls function(image, path) for each file on the cluster of `client`, by default the current
    one, and returns an outcome for each, in order. A file that fails does not stop the others.

    Dask runs a file again if its worker dies, so `function` must be safe to repeat, as save() is.
    """
    paths = list(paths)
    cluster: Any = client or distributed.get_client()
    futures = cluster.map(partial(_run_file, function), paths, key="pixcl-file", pure=False)

    def outcome(path: Path, future: Any) -> Outcome[Value]:
        try:
            result: Outcome[Value] = future.result()
        except Exception as error:  # its workers died, or its outcome could not be sent
            return Outcome(path, error=error)
        return result

    return [outcome(path, future) for path, future in zip(paths, futures, strict=True)]


def _apply(steps: Steps, image: Image) -> Image:
    return image.convert(steps) if isinstance(steps, str) else steps(image)


def _ancestry(image: Image, source: Image) -> Iterator[tuple[str, Image]]:
    """The images between `source` and `image`, in the order made, each with its step."""
    seen, pending = {id(source): False}, [(image, False)]
    while pending:
        item, expanded = pending.pop()
        parents = [parent for parent in item._inputs if isinstance(parent, Image)]
        if expanded:
            seen[id(item)] = any(parent is source or seen[id(parent)] for parent in parents)
            if seen[id(item)]:
                yield item._step, item
        elif id(item) not in seen:
            pending += [(item, True), *((parent, False) for parent in parents)]


def _stages(steps: Steps, source: Image) -> Iterator[tuple[str, Image]]:
    """Each step's name and result."""
    result = _apply(steps, source)
    if not isinstance(steps, str):
        yield from _ancestry(result, source)
        return
    words, done = shlex.split(steps), 0
    for end in range(1, len(words) + 1):
        with contextlib.suppress(ArgumentError):  # it ends in the middle of a step
            yield shlex.join(words[done:end]), source.convert(words[:end])
            done = end


def _halo(image: Image, source: Image) -> int:
    halo = ctypes.c_int()
    call(c.pixcl_image_halo, image._handle, source._handle, ctypes.byref(halo))
    return halo.value


def _halo_or_refusal(steps: Steps, result: Image, source: Image) -> int:
    try:
        return _halo(result, source)
    except ArgumentError:
        for name, image in _stages(steps, source):
            try:
                _halo(image, source)
            except ArgumentError as error:
                raise ArgumentError(f"{name}: {error}") from None
        raise


@cache
def _block_context() -> Context:
    """The whole picture is described but never held, so the usual limit does not suit it."""
    return Context(max_pixels=_MOST_PIXELS)


def _probe_context() -> Context:
    """For the trial that finds the halo. Pixels computed on the way would hide what they read."""
    context = Context(max_pixels=_MOST_PIXELS)
    context._refusal = (
        "steps that compute their pixels, as keep() does, cannot be split into blocks"
    )
    return context


def _place(image: Any, size: Sequence[int], corner: Sequence[int]) -> Image:
    """Both are given as arrays have them, with y first."""
    placed: Image = image.place(width=size[1], height=size[0], x=corner[1], y=corner[0])
    return placed


def _in_whole(
    context: Context, block: NDArray[Any], size: Sequence[int], corner: Sequence[int]
) -> Image:
    """Steps then see the whole picture's size, its edges and each pixel's true position."""
    return _place(from_array(block, context=context), size, corner)


def _run_block(
    block: NDArray[Any], steps: Steps, edges: list[list[int]], halo: int, block_id: Sequence[int]
) -> NDArray[Any]:
    """`edges` has where each axis is cut, from 0 to its length, before the overlap is added."""
    starts = [edges[axis][block_id[axis]] for axis in (0, 1)]
    size = [edges[axis][block_id[axis] + 1] - starts[axis] for axis in (0, 1)]
    corner = [max(at - halo, 0) for at in starts]
    whole = _in_whole(_block_context(), block, [cuts[-1] for cuts in edges], corner)
    return _place(_apply(steps, whole), size, [-at for at in starts]).to_array()


def map_overlap(steps: Steps, array: dask.array.Array) -> dask.array.Array:
    """Applies steps to an array of height x width [x channels] block by block, with the overlap
    that they need. The result, of height x width x channels, is what one process would give.

    `steps` is text in the command line's grammar, or a function from an image to an image.
    A step that cannot be split so, such as a resize or an equalisation, raises ArgumentError.
    """
    blocks: Any = array[:, :, None] if array.ndim == 2 else array
    if blocks.ndim != 3:
        raise ArgumentError(f"the shape {array.shape} is not height x width [x channels]")
    pixel = np.zeros((1, 1, blocks.shape[2]), blocks.dtype)
    source = _in_whole(_probe_context(), pixel, blocks.shape, (0, 0))
    sample = _apply(steps, source)
    halo = _halo_or_refusal(steps, sample, source)

    # Dask takes a block's overlap from its next neighbours only.
    overlap: Any = dask.array.overlap
    chunks = [
        overlap.ensure_minimum_chunksize(min(halo, blocks.shape[axis]), blocks.chunks[axis])
        for axis in (0, 1)
    ]
    depth = {axis: halo if len(chunks[axis]) > 1 else 0 for axis in (0, 1)}
    padded = overlap.overlap(blocks.rechunk((*chunks, -1)), depth, boundary="none")
    result: dask.array.Array = padded.map_blocks(
        _run_block,
        steps=steps,
        edges=[[0, *itertools.accumulate(sizes)] for sizes in chunks],
        halo=halo,
        chunks=(*chunks, (sample.channels,)),
        meta=np.empty((0, 0, 0), sample.dtype),
    )
    return result
