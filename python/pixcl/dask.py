"""pixcl on a Dask cluster, which the extra `pixcl[dask]` installs.

Each worker process makes its own context, so set $PIXCL_DEVICE there to choose its device."""

import contextlib
import copy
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

from pixcl._batch import Batch
from pixcl._context import Context
from pixcl._errors import ArgumentError
from pixcl._image import Image, Step, from_array, open
from pixcl._library import c, call
from pixcl._loader import Loader

__all__ = ["Outcome", "map_batches", "map_files", "map_overlap"]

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


def _run_batch(function: Callable[[Batch], Any], task: Callable[[], Batch]) -> Any:
    return function(task())


def map_batches(
    function: Callable[[Batch], Value], loader: Loader, client: distributed.Client | None = None
) -> list[Value]:
    """Loads each batch of the loader's present epoch on a worker, calls function(batch) there, and
    returns the values in order. A worker is sent only its own batches' files."""
    cluster: Any = client or distributed.get_client()
    tasks = [loader._task(number) for number in range(len(loader))]
    futures = cluster.map(partial(_run_batch, function), tasks, key="pixcl-batch", pure=False)
    return list(cluster.gather(futures))


def _apply(steps: Steps, image: Image) -> Image:
    return image.convert(steps) if isinstance(steps, str) else steps(image)


def _ancestry(image: Image, source: Image) -> Iterator[tuple[Step, Image]]:
    """The images between `source` and `image`, in the order made, each with its step."""
    seen, pending = {id(source): False}, [(image, False)]
    while pending:
        item, expanded = pending.pop()
        parents = [parent for parent in item._inputs if isinstance(parent, Image)]
        if expanded:
            seen[id(item)] = any(parent is source or seen[id(parent)] for parent in parents)
            if seen[id(item)] and item._step:
                yield item._step, item
        elif id(item) not in seen:
            pending += [(item, True), *((parent, False) for parent in parents)]


@dataclass(frozen=True)
class _Earlier:
    """An image in a recording: the source, or the result of a step."""

    number: int


def _replaced(value: Any, replace: Callable[[Any], Any]) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_replaced(item, replace) for item in value)
    if isinstance(value, dict):
        return {key: _replaced(item, replace) for key, item in value.items()}
    return replace(value)


def _record(image: Image, source: Image) -> list[Step]:
    """The steps as they were taken now. A function might take others when it is called again."""
    numbers, recording = {id(source): 0}, []

    def frozen(value: Any) -> Any:
        if isinstance(value, Image) and id(value) not in numbers:
            raise ArgumentError("give other images to the steps as paths or arrays")
        return _Earlier(numbers[id(value)]) if isinstance(value, Image) else copy.copy(value)

    for step, item in _ancestry(image, source):
        recording.append(step._replace(arguments=_replaced(step.arguments, frozen)))
        numbers[id(item)] = len(recording)
    frozen(image)
    return recording


def _replay(recording: list[Step], source: Image) -> Image:
    images = [source]

    def thawed(value: Any) -> Any:
        return images[value.number] if isinstance(value, _Earlier) else value

    for step in recording:
        images.append(getattr(Image, step.method)(*_replaced(step.arguments, thawed)))
    return images[-1]


def _stages(steps: Steps, result: Image, source: Image) -> Iterator[tuple[str, Image]]:
    """Each step's name and result."""
    if not isinstance(steps, str):
        yield from ((step.name, image) for step, image in _ancestry(result, source))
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
        for name, image in _stages(steps, result, source):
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
    block: NDArray[Any],
    replay: Callable[[Image], Image],
    edges: list[list[int]],
    halo: int,
    block_id: Sequence[int],
) -> NDArray[Any]:
    """`edges` has where each axis is cut, from 0 to its length, before the overlap is added."""
    starts = [edges[axis][block_id[axis]] for axis in (0, 1)]
    size = [edges[axis][block_id[axis] + 1] - starts[axis] for axis in (0, 1)]
    corner = [max(at - halo, 0) for at in starts]
    whole = _in_whole(_block_context(), block, [cuts[-1] for cuts in edges], corner)
    result = replay(whole)
    if _halo(result, whole) > halo:
        raise ArgumentError("the steps reach further than they did; has a file of theirs changed?")
    return _place(result, size, [-at for at in starts]).to_array()


def map_overlap(steps: Steps, array: dask.array.Array) -> dask.array.Array:
    """Applies steps to an array of height x width [x channels] block by block, with the overlap
    that they need. The result, of height x width x channels, is what one process would give.

    `steps` is text in the command line's grammar, or a function from an image to an image, which
    is called once, now.
    A step that cannot be split so, such as a resize or an equalisation, raises ArgumentError.
    """
    blocks: Any = array[:, :, None] if array.ndim == 2 else array
    if blocks.ndim != 3:
        raise ArgumentError(f"the shape {array.shape} is not height x width [x channels]")
    pixel = np.zeros((1, 1, blocks.shape[2]), blocks.dtype)
    if isinstance(blocks._meta, np.ma.MaskedArray):
        pixel = np.ma.array(pixel)
    source = _in_whole(_probe_context(), pixel, blocks.shape, (0, 0))
    sample = _apply(steps, source)
    halo = _halo_or_refusal(steps, sample, source)

    # Dask takes a block's overlap from its next neighbours only.
    overlap: Any = dask.array.overlap
    chunks = [
        overlap.ensure_minimum_chunksize(
            min(halo, blocks.shape[axis]), tuple(size for size in blocks.chunks[axis] if size)
        )
        for axis in (0, 1)
    ]
    depth = {axis: halo if len(chunks[axis]) > 1 else 0 for axis in (0, 1)}
    padded = overlap.overlap(blocks.rechunk((*chunks, -1)), depth, boundary="none")
    result: dask.array.Array = padded.map_blocks(
        _run_block,
        replay=partial(_replay, _record(sample, source)),
        edges=[[0, *itertools.accumulate(sizes)] for sizes in chunks],
        halo=halo,
        chunks=(*chunks, (sample.channels,)),
        meta=np.empty((0, 0, 0), sample.dtype),
    )
    return result
