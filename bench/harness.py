"""Tables, rows and the one way in which they are timed and checked."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bench.bars import Bar
from bench.inputs import Pixels
from bench.results import Check, RowResult, Timing
from bench.runners import Runner
from bench.session import Session

ENOUGH_SECONDS = 0.4
SLOW_SECONDS = 2.0
FEWEST_RUNS = 3
MOST_RUNS = 25

Peers = dict[str, Callable[..., Runner]]


@dataclass
class Reference:
    """An answer that is not timed. A tolerance of 0 asks for the same bytes."""

    output: Callable[[], Pixels]
    tolerance: float = 0


@dataclass
class Job:
    """Peers are made when their turn comes, so that one's absence or failure stops nothing."""

    pixcl: Runner
    peers: Peers = field(default_factory=dict)
    references: dict[str, Reference] = field(default_factory=dict)
    floor: Callable[[], float] | None = None


MakeJob = Callable[[Session], Job]


@dataclass
class Row:
    name: str
    title: str
    bar: Bar | None
    make: MakeJob


@dataclass
class Table:
    name: str
    gpu: bool = False  # it is skipped without one
    cores: int | None = None  # that it may use; all by default
    # For the reports: `chart`, the heading under which its ratios are drawn; `beside`, a table
    # whose times are shown as a GPU column; `growth`, to show pixcl's time over its one peer's.
    layout: dict[str, Any] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)

    def __post_init__(self) -> None:
        TABLES.append(self)

    def add(self, name: str, title: str, bar: Bar | None, make: MakeJob) -> None:
        self.rows.append(Row(name, title, bar, make))

    def row(self, name: str, title: str, bar: Bar | None = None) -> Callable[[MakeJob], None]:
        """add(), as a decorator."""
        return lambda make: self.add(name, title, bar, make)


TABLES: list[Table] = []


def measure(runner: Runner) -> Timing:
    """The median after one warm-up. A slow job is timed once."""
    runner.run()
    start = time.perf_counter()
    times = [runner.run()]
    if times[0] < SLOW_SECONDS:
        while len(times) < FEWEST_RUNS or (
            len(times) < MOST_RUNS and time.perf_counter() - start < ENOUGH_SECONDS
        ):
            times.append(runner.run())
    return Timing(statistics.median(times), len(times), runner.peak_mb(), runner.passes())


def compare(against: str, ours: Pixels, theirs: Pixels, tolerance: float) -> Check:
    if ours.shape != theirs.shape:
        raise ValueError(f"{against} gave the shape {theirs.shape}, and pixcl {ours.shape}")
    if np.array_equal(ours, theirs):
        return Check(against, 0, tolerance)
    if tolerance and ours.size > 1 << 22:
        ours, theirs = ours[::7], theirs[::7]
    difference = float(np.abs(ours.astype(np.float32) - theirs).mean())
    return Check(against, difference * (255 if ours.dtype == np.float32 else 1), tolerance)


def run_row(row: Row, session: Session) -> RowResult:
    result = RowResult(row.name, row.title, bar=row.bar.text if row.bar else "")
    try:
        job = row.make(session)
        timing = measure(job.pixcl)
        ours = job.pixcl.output()
        for name, reference in job.references.items():
            result.checks.append(compare(name, ours, reference.output(), reference.tolerance))
    except Exception as error:
        result.notes.append(f"pixcl: {error}")
        return result
    result.pixcl = timing

    for name, make_peer in job.peers.items():
        try:
            peer = make_peer()
            peer_timing = measure(peer)
            if peer.tolerance is not None:
                result.checks.append(compare(name, peer.view(ours), peer.output(), peer.tolerance))
            result.peers[name] = peer_timing
        except Exception as error:
            result.notes.append(f"{name}: {error}")
    try:
        result.floor = job.floor() if job.floor else None
    except Exception as error:
        result.notes.append(f"floor: {error}")
    result.met = row.bar.met(timing, result) if row.bar else None
    return result
