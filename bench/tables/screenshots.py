"""pixcl diff against odiff, as rows of the table of files."""

import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from bench import screenshots
from bench.bars import Bar, faster
from bench.harness import Job
from bench.results import RowResult, Timing
from bench.runners import Command, Runner, execute, timed
from bench.session import Session
from bench.tables.files import FILES

PAIRS = 1000
ODIFF_DIFFERENT = 22
XARGS_SOME_FAILED = 123
# odiff's own arithmetic gives counts a few percent from pixelmatch's.
COUNT_TOLERANCE = 0.1


def with_half_the_memory(bar: Bar) -> Bar:
    def met(own: Timing, row: RowResult) -> bool | None:
        peaks = [peer.peak_mb for peer in row.peers.values() if peer.peak_mb]
        small = 2 * own.peak_mb <= min(peaks) if own.peak_mb and peaks else None
        return bar.met(own, row) and small

    return Bar(f"{bar.text}, half the memory", met)


def odiff(session: Session) -> Path:
    """The native program, without the Node.js script that npm puts before it."""
    found = shutil.which("odiff")
    if not found:
        raise FileNotFoundError("odiff is not on PATH")
    package = Path(found).resolve().parents[1]
    natives = [*package.glob("node_modules/@odiff/*/odiff"), *package.parent.glob("@odiff/*/odiff")]
    program = natives[0] if natives else Path(found)
    session.note_version("odiff", [program, "--version"])
    return program


def counting(
    command: Command, statuses: tuple[int, ...], count: Callable[[str], int], checked: bool = True
) -> Runner:
    """Its output is the logarithm of the count, which makes the tolerance a relative one."""
    printed: list[str] = []
    return Runner(
        timed(lambda: printed.append(execute(command, statuses=statuses).stdout)),
        lambda: np.log1p([count(printed[-1])]),
        COUNT_TOLERANCE if checked else None,
        weigh=command,
    )


def pixcl_count(printed: str) -> int:
    result = json.loads(printed)
    return sum(pair["different_pixels"] for pair in result.get("pairs", [result]))


def odiff_count(printed: str) -> int:
    return sum(int(line.split(";")[0]) for line in printed.split())


def job(session: Session, ours: Command, theirs: Callable[[list[str]], Command]) -> Job:
    """odiff runs with the anti-aliasing test that pixcl does, and also without, its default."""

    def peer(*flags: str) -> Runner:
        command = theirs(["--parsable-stdout", *flags])
        return counting(command, (0, ODIFF_DIFFERENT, XARGS_SOME_FAILED), odiff_count, bool(flags))

    command = [session.pixcl, "diff", "--metric", "pixelmatch", "--json", *ours]
    return Job(
        counting(command, (0, 1), pixcl_count), {"odiff --aa": partial(peer, "--aa"), "odiff": peer}
    )


def pages(variant: str, draws: bool, session: Session) -> Job:
    pair = [screenshots.screenshot(session, name) for name in ("baseline", variant)]
    ours: Command = ["--output", session.scratch / "overlay.png"] if draws else []
    theirs = [session.scratch / "odiff.png"] if draws else []
    return job(session, [*pair, *ours], lambda flags: [odiff(session), *pair, *theirs, *flags])


def folders(variant: str, session: Session) -> Job:
    """odiff has no folders, and its server always draws, so it gets a process on each core.
    Its memory is that of one of them."""
    count = max(PAIRS // session.shrink**2, 4)
    old, new = (screenshots.folder(session, name, count) for name in ("baseline", variant))
    listing = session.scratch / "pairs.txt"
    listing.write_text("".join(f"{path}\0{new / path.name}\0" for path in sorted(old.iterdir())))
    xargs: Command = ["xargs", "-0", "-a", listing, "-n", "2", "-P", str(session.cores)]
    return job(session, [old, new], lambda flags: [*xargs, odiff(session), *flags])


BAR = with_half_the_memory(faster(1.5))
PAGES = "Two 3446x10728 screenshots, pixelmatch"
FOLDERS = f"{PAIRS} pairs of 1280x720, pixelmatch"

FILES.add("diff", PAGES, BAR, partial(pages, "edited", False))
FILES.add("diff-picture", f"{PAGES}, picture out", BAR, partial(pages, "edited", True))
FILES.add("diff-moved", f"{PAGES}, every row moved", None, partial(pages, "moved", False))
FILES.add("diff-folder", FOLDERS, BAR, partial(folders, "edited"))
FILES.add("diff-all-moved", f"{FOLDERS}, every row moved", None, partial(folders, "moved"))
