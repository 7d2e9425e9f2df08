"""This machine's processor: its name, and the rates that floors are worked out from."""

import os
import platform
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from bench.runners import timed

PROCESSORS = sorted(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Rates:
    bytes_per_second: float  # of a copy, counting those read and those written
    flops: float  # of a float32 matrix product

    def floor(self, moved: float, arithmetic: float = 0) -> float:
        return max(moved / self.bytes_per_second, arithmetic / self.flops)


def cpu_name() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return model[1] if model else platform.machine()


def confine(cores: int | None) -> int:
    """Keeps this process and its children to so many processors, and returns how many that is."""
    chosen = PROCESSORS[:cores]
    for thread in Path("/proc/self/task").iterdir():
        try:
            os.sched_setaffinity(int(thread.name), chosen)
        except ProcessLookupError:
            continue
    return len(chosen)


@cache
def cpu_rates(threads: int) -> Rates:
    def best_seconds(work: Callable[[int], object]) -> float:
        with ThreadPoolExecutor(threads) as pool:
            run = timed(lambda: list(pool.map(work, range(threads))))
            return min(run() for _ in range(5))

    source, target = np.ones((2, threads, 1 << 26), np.uint8)
    side = 1024
    matrix = np.random.default_rng(0).random((side, side), np.float32)
    return Rates(
        2 * source.nbytes / best_seconds(lambda i: np.copyto(target[i], source[i])),
        threads * 2 * side**3 / best_seconds(lambda _: matrix @ matrix),
    )
