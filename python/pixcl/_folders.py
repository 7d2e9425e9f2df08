"""Comparing folders of pictures, with a report, and applying its review."""

import ctypes
import json
from collections.abc import Iterable, Sequence
from ctypes import byref, c_void_p
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

from pixcl._cancel import compute
from pixcl._compare import Comparison, Metric, Options, options_of
from pixcl._context import Context, or_default
from pixcl._files import Path
from pixcl._library import arguments, c, c_text, make


@dataclass(frozen=True)
class Pair:
    """What became of one name."""

    name: str
    """Control characters, and bytes that are not UTF-8, appear as `\\xNN`."""
    status: Literal["same", "changed", "resized", "added", "removed", "unreadable", "failed"]
    comparison: Comparison | None
    """Without its pictures; None unless two files were compared."""
    baseline_size: tuple[int, int] | None
    """The width and the height."""
    test_size: tuple[int, int] | None
    error: str | None
    """For "unreadable" and "failed"."""
    updated: bool


@dataclass(frozen=True)
class FolderComparison:
    """What diff_folders() found."""

    pairs: tuple[Pair, ...]
    """By name."""
    counts: dict[str, int]
    """Of each status."""
    errors: tuple[str, ...]
    """About subfolders that could not be read."""
    seconds: float

    @property
    def passed(self) -> bool:
        """Whether every pair is the same, and none was missed."""
        return self.counts["same"] == len(self.pairs) and not self.errors

    def __bool__(self) -> NoReturn:
        raise TypeError("a comparison is neither true nor false; test its field `passed`")


@dataclass(frozen=True)
class Accepted:
    """What accept() did with one pair."""

    name: str
    path: str
    """Of the baseline."""
    outcome: Literal["updated", "removed", "unchanged", "refused"]
    error: str | None = None
    """Why it was refused."""


def _comparison(pair: dict[str, Any]) -> Comparison:
    largest = pair["max_difference"].values()
    return Comparison(
        different=pair["status"] != "same",
        different_pixels=pair["different_pixels"],
        antialiased_pixels=pair["antialiased_pixels"],
        total_pixels=pair["total_pixels"],
        similarity=float(pair["similarity"]),
        score=pair.get("score"),
        max_difference=tuple(float("inf" if each is None else each) for each in largest),
        box=pair["box"] and tuple(pair["box"].values()),
        mask=None,
        overlay=None,
        page=pair.get("page", 0),
        page_counts=(pair.get("baseline_pages", 1), pair.get("test_pages", 1)),
    )


def _pair(pair: dict[str, Any]) -> Pair:
    old, new = (
        size and (size["width"], size["height"])
        for size in (pair["baseline_size"], pair["test_size"])
    )
    comparison = _comparison(pair) if "total_pixels" in pair else None
    updated = pair.get("updated", False)
    return Pair(pair["name"], pair["status"], comparison, old, new, pair.get("error"), updated)


def _compute_json(function: Any, *args: object) -> Any:
    text = c_void_p()
    try:
        compute(function, *args, byref(text))
        return json.loads(ctypes.string_at(text))
    finally:
        c.pixcl_free(text)


def diff_all(
    sets: Iterable[tuple[Path, Path, Options]], report: Path | None, context: Context | None
) -> FolderComparison:
    """Each of `sets` has the arguments of pixcl_diff_add()."""
    folder = None if report is None else c_text(report)
    diff = make(c.pixcl_diff_new, or_default(context)._handle, folder)
    try:
        for baseline, test, options in sets:
            compute(c.pixcl_diff_add, diff, c_text(baseline), c_text(test), *arguments(options))
        found = _compute_json(c.pixcl_diff_run, diff, None, None)
    finally:
        c.pixcl_diff_release(diff)
    pairs = tuple(map(_pair, found["pairs"]))
    return FolderComparison(pairs, found["counts"], (*found.get("errors", ()),), found["seconds"])


def diff_folders(
    baseline: Path,
    test: Path,
    *,
    metric: Metric = "exact",
    threshold: float | None = None,
    include_aa: bool = False,
    ignore: Sequence[Sequence[int]] = (),
    allow: int | str | None = None,
    match: str | Sequence[str] = (),
    report: Path | None = None,
    mask: Path | None = None,
    output: Path | None = None,
    update: bool = False,
    context: Context | None = None,
) -> FolderComparison:
    """Compares the pictures of two folders by their relative paths, or two files, as `pixcl diff`
    does. A pair that cannot be read is in the result, and raises nothing. The first options are
    those of diff().

    Args:
        match: Globs, one of which a picture's name or relative path must match.
        report: The folder in which to write a page for reviewing the results.
        mask: The folder for each changed pair's different pixels, in white on black.
        output: The folder for each changed pair's faded baseline, with those pixels in red.
        update: Copy changed and added pictures over their baselines.
    """
    options = options_of(metric, threshold, include_aa, ignore, allow)
    options += [("match", glob) for glob in ([match] if isinstance(match, str) else match)]
    options += [("mask", mask), ("output", output), ("update", update)]
    return diff_all([(baseline, test, options)], report, context)


def accept(review: str, report: Path, baselines: Path) -> tuple[Accepted, ...]:
    """Applies a review, as `pixcl diff --accept` does. A pair that has changed since the report
    was written is refused in the result, and the others are still applied.

    Args:
        review: What the report's page gives, such as "3f9a1c2b7d10:1-3,7".
        report: The report's folder.
        baselines: The folder of baselines.
    """
    found = _compute_json(c.pixcl_diff_accept, c_text(review), c_text(report), c_text(baselines))
    return tuple(Accepted(**pair) for pair in found["pairs"])
