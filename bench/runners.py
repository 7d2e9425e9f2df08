"""A runner does a job, says how long that took, and shows what it made."""

import shutil
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.inputs import Pixels, load

Command = Sequence[str | Path]


@dataclass
class Runner:
    run: Callable[[], float]  # returns seconds
    output: Callable[[], Pixels]  # of the last run
    # For a peer: the mean distance in code values allowed between its output and view(pixcl's),
    # or None if it does another job.
    tolerance: float | None = 1
    view: Callable[[Pixels], Pixels] = lambda pixels: pixels
    weigh: Command | None = None  # a command whose peak memory is reported with the time
    passes: Callable[[], int | None] = lambda: None  # of the last run

    def peak_mb(self) -> float | None:
        # A child's own record of its peak starts at its parent's, so a small parent is needed.
        if not self.weigh or not shutil.which("time"):
            return None
        # The timed runs have checked its status, which for a comparison need not be 0.
        done = execute(["time", "-f", "%M", *self.weigh], statuses=range(126))
        return int(done.stderr.split()[-1]) / 1000


def timed(work: Callable[[], object]) -> Callable[[], float]:
    def run() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return run


def execute(
    command: Command, env: Mapping[str, str] | None = None, statuses: Sequence[int] = (0,)
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    if done.returncode not in statuses:
        raise RuntimeError(f"exit status {done.returncode}: {done.stderr.strip()}")
    return done


def process(command: Command, output: Path, tolerance: float | None = 1) -> Runner:
    """A whole process that writes the picture `output`."""
    return Runner(timed(lambda: execute(command)), lambda: load(output), tolerance)
