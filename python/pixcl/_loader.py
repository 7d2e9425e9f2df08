"""A dataset's batches, epoch by epoch."""

import copy
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from ctypes import c_int
from dataclasses import dataclass
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from pixcl import _files, _tensor
from pixcl._batch import Batch, Size, load_batch, per_file, shape_of
from pixcl._cancel import cancelled_by
from pixcl._errors import ArgumentError
from pixcl._files import File

Augment: TypeAlias = Callable[[np.random.Generator, NDArray[np.int64]], Mapping[str, Any]]


@dataclass(frozen=True)
class RandomCrop:
    """A Loader's `augment` that crops and mirrors at random.

    Args:
        area: The least and the greatest share of the picture.
        aspect: The least and the greatest width over height. A crop that does not fit is shrunk.
        flop: The chance of mirroring left to right.
    """

    area: tuple[float, float] = (0.08, 1)
    aspect: tuple[float, float] = (3 / 4, 4 / 3)
    flop: float = 0.5

    def __call__(self, random: np.random.Generator, indices: NDArray[np.int64]) -> dict[str, Any]:
        (least, most), (narrowest, widest) = self.area, np.log(self.aspect)
        window = random.uniform((least, narrowest, 0, 0), (most, widest, 1, 1), (len(indices), 4))
        window[:, 1] = np.exp(window[:, 1])
        return {"window": window, "flop": random.random(len(indices)) < self.flop}


def _per_file(options: Mapping[str, Any], count: int) -> dict[str, NDArray[Any]]:
    return per_file(options, count, options.get("channels", 3))


def _by_place(files: Any) -> Sequence[File]:
    """In the order of iteration. A set's differs between processes, and a pandas Series looks up
    its labels."""
    if _files.is_file(files):
        raise TypeError("files must be a list of files, and not one file")
    if isinstance(files, set | frozenset):
        return sorted(files, key=str)
    is_sequence = hasattr(files, "__getitem__") and not hasattr(files, "iloc")
    return cast(Sequence[File], files) if is_sequence else list(files)


def _taken(options: dict[str, Any], count: int, rows: NDArray[np.int64]) -> dict[str, Any]:
    return options | {name: value[rows] for name, value in _per_file(options, count).items()}


@dataclass(frozen=True)
class Task:
    """All that one batch needs, so that it can be sent to another process."""

    files: list[File]
    indices: NDArray[np.int64]
    size: Size
    options: dict[str, Any]

    def __call__(self) -> Batch:
        """A bad file is left out, so that no model is shown zeros under its label."""
        files, rows = self.files, np.arange(len(self.files))
        errors: dict[int, Exception] = {}
        while len(rows):
            batch = load_batch(
                [files[i] for i in rows], self.size, **_taken(self.options, len(files), rows)
            )
            errors |= {int(self.indices[rows[i]]): error for i, error in batch.errors.items()}
            if not batch.errors:
                return batch._replace(indices=self.indices[rows], errors=errors)
            rows = np.delete(rows, list(batch.errors))
        options = self.options
        shape = shape_of(0, self.size, options.get("channels", 3), options.get("layout", "NCHW"))
        sizes, crops = np.empty((0, 2), np.int32), np.empty((0, 4), np.int32)
        dtype = _tensor.type_name(options.get("dtype", "float32")).replace("bfloat16", "float32")
        return Batch(np.empty(shape, dtype), rows, sizes, crops, errors)


class Loader:
    """The batches of a list of files. Each pass over it is the next epoch, and loads ahead on
    threads. It is also a sequence of the present epoch's batches, as a DataLoader wants.

    A bad file is left out of its batch and named in that batch's `errors`.

    Args:
        files: Paths, bytes or open files. Any sequence will do, such as one that reads an archive.
        size: A side, or a width and a height.
        seed: With the epoch, decides the order and what `augment` draws. Give all ranks the same.
        rank: Which of `world_size` shares to load. The ranks take each file once between them, in
            equally many batches.
        drop_last: Give only full batches.
        prefetch: How many batches to load ahead.
        augment: Is given a random generator and a batch's places among the files, and returns
            more options for that batch. RandomCrop is one.
        options: For load_batch(). Those that may differ by file may have a value for each.
    """

    def __init__(
        self,
        files: Sequence[File],
        size: Size,
        batch_size: int = 256,
        *,
        shuffle: bool = False,
        seed: int = 0,
        rank: int = 0,
        world_size: int = 1,
        drop_last: bool = False,
        prefetch: int = 2,
        augment: Augment | None = None,
        **options: Any,
    ) -> None:
        self.files = _by_place(files)
        if not len(self.files):
            raise ArgumentError("there are no files")
        if batch_size < 1 or prefetch < 0 or seed < 0 or not 0 <= rank < world_size:
            raise ArgumentError(
                "batch_size must be at least 1, prefetch and seed at least 0, "
                "and rank from 0 to world_size - 1"
            )
        if "out" in options:
            raise ArgumentError("batches that are loaded ahead cannot share one out")
        self._options = options | _per_file(options, len(self.files))
        self._size, self._batch_size, self._augment = size, batch_size, augment
        self._shuffle, self._seed, self._drop_last = shuffle, seed, drop_last
        self._rank, self._world_size, self._prefetch = rank, world_size, prefetch
        self.set_epoch(0)

    def set_epoch(self, epoch: int) -> None:
        """For resuming, and for a DataLoader, which takes batches by number."""
        order = np.arange(len(self.files))
        if self._shuffle:
            np.random.default_rng([self._seed, epoch]).shuffle(order)
        self._epoch, self._order = epoch, order[self._rank :: self._world_size].copy()

    def __len__(self) -> int:
        whole, left = divmod(len(self.files), self._batch_size * self._world_size)
        return whole + (left > 0 and not self._drop_last)

    def _task(self, number: int) -> Task:
        count = len(self)
        number = range(count)[number]
        # A share that is one short keeps a file back, if its last batch would have none.
        edges = (
            min(n * self._batch_size, len(self._order) - count + n) for n in (number, number + 1)
        )
        indices = self._order[slice(*(max(edge, 0) for edge in edges))]
        options = _taken(self._options, len(self.files), indices)
        if self._augment:
            key = self._epoch, self._rank, number
            random = np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=key))
            options |= self._augment(random, indices)
        # Open files are read here, on one thread, since an archive's members share a position.
        files: list[File] = [_files.detached(self.files[i]) for i in indices.tolist()]
        return Task(files, indices, self._size, options)

    def __getitem__(self, number: int) -> Batch:
        return self._task(number)()

    def __iter__(self) -> Iterator[Batch]:
        epoch = copy.copy(self)
        self.set_epoch(self._epoch + 1)
        return epoch._delivered()

    def _delivered(self) -> Iterator[Batch]:
        error, any_loaded = None, False
        for batch in self._ahead() if self._prefetch else map(self.__getitem__, range(len(self))):
            error = error or next(iter(batch.errors.values()), None)
            if len(batch.indices):
                any_loaded = True
                yield batch
        if error and not any_loaded:
            raise error

    def _ahead(self) -> Iterator[Batch]:
        stop = c_int()

        def run(task: Task) -> Batch:
            with cancelled_by(stop):
                return task()

        pending: deque[Future[Batch]] = deque()
        with ThreadPoolExecutor(self._prefetch, "pixcl") as pool:
            try:
                for number in range(len(self)):
                    pending.append(pool.submit(run, self._task(number)))
                    if len(pending) > self._prefetch:
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            finally:
                stop.value = 1
