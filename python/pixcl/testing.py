"""Snapshot tests of pictures: what pytest's fixture `pixcl_snapshot` gives."""

import hashlib
import json
import os
import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pixcl import _files
from pixcl._compare import Comparison, Metric, _exactly, diff, options_of
from pixcl._errors import ArgumentError
from pixcl._folders import FolderComparison, diff_all
from pixcl._image import ImageLike, as_image

__all__ = ["Snapshot"]

_LONGEST_STEM = 100
_PLAIN = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9_]+")  # Windows keeps those


def _stem(parts: Sequence[str]) -> str:
    """Different for any other parts, even where letter case is ignored. A name that had to be
    changed ends with a hash of what it was, after a dash that no plain name has."""
    stem = ".".join(parts)
    if len(stem) <= _LONGEST_STEM and all(map(_PLAIN.fullmatch, parts)):
        return stem
    readable = "-".join(re.findall(r"\w+", stem, re.ASCII))[:_LONGEST_STEM] or "snapshot"
    return f"{readable}-{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]}"


def _as_file(picture: ImageLike) -> tuple[bytes, str]:
    """The bytes of a file that loses nothing of the picture, and their extension."""
    source = _exactly(picture)
    if not _files.is_file(source):
        image = as_image(source, None)
        extension = "tif" if image.dtype == np.float32 else "png"
        return image.encode(extension), extension
    is_path = isinstance(source, str | os.PathLike)
    data = Path(source).read_bytes() if is_path else _files.contents(source)
    return data, as_image(data, None)._properties()["codec"]


def _describe(found: Comparison) -> str:
    if not found.different_pixels:
        return "a frame has another delay or loop count"
    box = " within {2}x{3}+{0}+{1}".format(*found.box) if found.box else ""
    score = "" if found.score is None else f", and the score is {found.score:g}"
    return f"{found.different_pixels} of {found.total_pixels} pixels differ{box}{score}"


@dataclass(frozen=True)
class _Session:
    """One test run, in any of its processes. Each leaves its pictures in `scratch`, and only the
    one that finishes the run writes baselines."""

    root: Path
    scratch: Path
    updates: bool
    creates: bool

    def keep(self, data: bytes, extension: str) -> Path:
        self.scratch.mkdir(mode=0o700, exist_ok=True)
        path = self.scratch / f"{uuid.uuid4().hex}.{extension}"
        path.write_bytes(data)
        return path

    def record(self, baseline: Path, test: Path, options: Sequence[tuple[str, object]]) -> None:
        """A test that is run again replaces its earlier record."""
        text = json.dumps(
            [str(baseline), str(test), options], default=lambda x: np.asarray(x).tolist()
        )
        name = hashlib.sha256(os.fsencode(baseline)).hexdigest()
        self.keep(text.encode(), "tmp").replace(self.scratch / f"{name}.json")

    def finish(self, report: Path) -> FolderComparison | None:
        records = sorted(json.loads(path.read_bytes()) for path in self.scratch.glob("*.json"))
        return diff_all(records, report, None) if records else None


class Snapshot:
    """Compares one test's pictures with their baselines, which are in `__image_snapshots__` beside
    the test's file."""

    def __init__(self, session: _Session, file: Path, test: str) -> None:
        self._session, self._file, self._test = session, file, test
        self._names: set[str | None] = set()
        self._unnamed = 0

    def _claim(self, name: str | None) -> list[str]:
        if name is None:
            self._unnamed += 1
            name = str(self._unnamed) if self._unnamed > 1 else None
        if name in self._names:
            raise ArgumentError(f"this test already has a snapshot named {name!r}")
        self._names.add(name)
        return [self._test] if name is None else [self._test, name]

    def __call__(
        self,
        picture: ImageLike,
        name: str | None = None,
        *,
        metric: Metric = "exact",
        threshold: float | None = None,
        include_aa: bool = False,
        ignore: Sequence[Sequence[int]] = (),
        allow: int | str | None = None,
    ) -> None:
        """Fails the test if the picture differs from its baseline. The options are those of diff().

        Args:
            picture: A file, its bytes, an array, or an image of pixcl's or Pillow's.
            name: Tells one test's snapshots apart. Without it they go by their order.
        """
        __tracebackhide__ = True
        session, parts = self._session, self._claim(name)
        data, extension = _as_file(picture)
        folder = self._file.parent / "__image_snapshots__" / self._file.stem
        baseline = folder / f"{_stem(parts)}.{extension}"
        exists = baseline.exists()
        # With no baseline this still finds a damaged picture, or a mistake in the options.
        found = diff(
            baseline if exists else data,
            data,
            metric=metric,
            threshold=threshold,
            include_aa=include_aa,
            ignore=ignore,
            allow=allow,
        )
        writes = session.updates or (session.creates and not exists)
        is_copy = exists and baseline.read_bytes() == data
        label = f"{os.path.relpath(self._file, session.root)}/{' '.join(parts)}"
        label = label.replace("\0", r"\x00").encode(errors="backslashreplace").decode()
        options = options_of(metric, threshold, include_aa, ignore, allow)
        options += [("name", label), ("may_add", True), ("update", writes)]
        session.record(baseline, baseline if is_copy else session.keep(data, extension), options)
        if not exists and not writes:
            raise AssertionError(
                f"{baseline} is missing, and in CI only --update-snapshots creates a baseline"
            )
        if exists and found.different and not writes:
            raise AssertionError(f"the picture is not like {baseline}: {_describe(found)}")
