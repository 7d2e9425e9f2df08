"""`auto` against the two devices that it chooses from, JPEG to JPEG as whole processes."""

from dataclasses import replace
from functools import partial

import numpy as np

from bench.bars import Bar
from bench.harness import Job, Peers, Table
from bench.results import RowResult, Timing
from bench.runners import Runner
from bench.session import Session

AUTO = Table("auto", gpu=True)

SIZES = {"64x64": (64, 64), "1 MP": (1200, 800), "12 MP": (4000, 3000), "100 MP": (10000, 10000)}
CHAINS = {
    "light": "-unsharp 0x1",
    "heavy": "-despeckle -wavelet-denoise 5% -local-contrast 10x25 -rotational-blur 2",
}


def near_the_best(own: Timing, row: RowResult) -> bool | None:
    if len(row.peers) < 2:
        return None
    best = min(peer.seconds for peer in row.peers.values())
    return own.seconds <= max(1.1 * best, best + 0.005)


def choice(size: tuple[int, int], steps: str, session: Session) -> Job:
    def on(device: str) -> Runner:
        words = ["--device", device, *steps.split()]
        runner = session.convert(session.jpeg(*size), words, "out.jpg")
        # The files must be the same, which is far quicker to see than that their pictures are.
        return replace(runner, output=lambda: np.fromfile(session.scratch / "out.jpg", np.uint8))

    peers: Peers = {"cpu": partial(on, "cpu"), "gpu": partial(on, session.gpu)}
    return Job(on("auto"), peers)


for _chain, _steps in CHAINS.items():
    for _label, _size in SIZES.items():
        AUTO.add(
            f"{_chain}-{_label.replace(' ', '').lower()}",
            f"{_label}, {_chain}",
            Bar("within 10% or 5 ms", near_the_best),
            partial(choice, _size, _steps),
        )
