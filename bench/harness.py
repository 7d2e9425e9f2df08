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

# A shared machine's speed drifts from second to second, so pixcl and its peers take turns.
TURNS = 5
TURN_SECONDS = 0.15
MOST_RUNS_A_TURN = 5
SLOW_SECONDS = 2.0  # such a job is timed once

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
    # For the reports: `chart`, the heading under which its ratios are drawn; `growth`, to show
    # pixcl's time over its one peer's; `mean`, the bar for the geometric mean of its ratios.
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


class Contender:
    """A runner that has been warmed up and has had its first turn."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.times: list[float] = []
        runner.run()
        self.take_turn()
        self.passes = runner.passes()

    def take_turn(self) -> None:
        if self.times and self.times[0] >= SLOW_SECONDS:
            return
        start = time.perf_counter()
        for _ in range(MOST_RUNS_A_TURN):
            self.times.append(self.runner.run())
            if time.perf_counter() - start >= TURN_SECONDS:
                break

    def timing(self) -> Timing:
        median = statistics.median(self.times)
        return Timing(median, len(self.times), self.runner.peak_mb(), self.passes)


def compare(against: str, ours: Pixels, theirs: Pixels, tolerance: float) -> Check:
    if ours.shape != theirs.shape:
        raise ValueError(f"{against} gave the shape {theirs.shape}, and pixcl {ours.shape}")
    if np.array_equal(ours, theirs):
        return Check(against, 0, tolerance)
    if tolerance and ours.size > 1 << 22:
        ours, theirs = ours[::7], theirs[::7]
    difference = float(np.abs(ours.astype(np.float32) - theirs).mean())
    return Check(against, difference * (255 if ours.dtype == np.float32 else 1), tolerance)


def enter_peers(job: Job, ours: Pixels, result: RowResult) -> dict[str, Contender]:
    """Each is checked at once, since several may write to one file."""
    peers = {}
    for name, make_peer in job.peers.items():
        try:
            peer = make_peer()
            contender = Contender(peer)
            if peer.tolerance is not None:
                result.checks.append(compare(name, peer.view(ours), peer.output(), peer.tolerance))
            peers[name] = contender
        except Exception as error:
            result.notes.append(f"{name}: {error}")
    return peers


def take_turns(own: Contender, peers: dict[str, Contender], result: RowResult) -> None:
    for _ in range(TURNS - 1):
        own.take_turn()
        for name, peer in list(peers.items()):
            try:
                peer.take_turn()
            except Exception as error:
                result.notes.append(f"{name}: {error}")
                del peers[name]
    result.peers = {name: peer.timing() for name, peer in peers.items()}


def run_row(row: Row, session: Session) -> RowResult:
    result = RowResult(row.name, row.title, bar=row.bar.text if row.bar else "")
    try:
        job = row.make(session)
        own = Contender(job.pixcl)
        ours = job.pixcl.output()
        for name, reference in job.references.items():
            result.checks.append(compare(name, ours, reference.output(), reference.tolerance))
        take_turns(own, enter_peers(job, ours, result), result)
        timing = result.pixcl = own.timing()
    except Exception as error:
        result.notes.append(f"pixcl: {error}")
        return result
    try:
        result.floor = job.floor() if job.floor else None
    except Exception as error:
        result.notes.append(f"floor: {error}")
    result.met = row.bar.met(timing, result) if row.bar else None
    return result
