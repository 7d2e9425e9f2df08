"""Animations on two cores, as whole processes."""

import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageSequence

from bench.bars import faster
from bench.harness import Job, Reference, Table
from bench.inputs import Pixels, photograph
from bench.peers import vips
from bench.runners import Runner, execute, timed
from bench.session import Session

FRAMES = Table("formats-frames", cores=2)

WIDTH, HEIGHT, FRAME_COUNT = 480, 270, 100
MOST_SIZE = 1.1
# Encoders that are equally good differ by this much, in dB.
PSNR_SLACK = 0.3
# What a palette or lossy WebP takes from a frame, in code values.
TOLERANCE = 8


def frame_size(session: Session) -> tuple[int, int]:
    """Even, since libvips halves all the frames as one picture."""
    width, height = session.size(WIDTH, HEIGHT)
    return width // 2 * 2, height // 2 * 2


def clip(session: Session) -> Path:
    """A pan across the photograph, so that every pixel changes."""
    path = session.scratch / "clip.gif"
    if not path.exists():
        (width, height), count = frame_size(session), max(FRAME_COUNT // session.shrink, 2)
        scene = PIL.Image.fromarray(photograph(4 * (width + 3 * count), 4 * height)).reduce(4)
        first, *rest = (scene.crop((3 * i, 0, 3 * i + width, height)) for i in range(count))
        first.save(path, save_all=True, append_images=rest, duration=40, loop=0)
    return path


def frames(path: Path, size: tuple[int, int] | None = None) -> Pixels:
    with PIL.Image.open(path) as image:
        shown = (frame.convert("RGB") for frame in PIL.ImageSequence.Iterator(image))
        return np.array([f.resize(size or f.size, PIL.Image.Resampling.LANCZOS) for f in shown])


def psnr(path: Path, exact: Pixels) -> float:
    return float(10 * np.log10(255**2 / np.mean((frames(path) - exact.astype(np.float32)) ** 2)))


def check_against(ours: Path, theirs: list[Path], exact: Pixels) -> None:
    """The smallest of the peers' files sets the bar."""
    best = min(theirs, key=lambda path: path.stat().st_size)
    ratio, loss = ours.stat().st_size / best.stat().st_size, psnr(best, exact) - psnr(ours, exact)
    if ratio > MOST_SIZE or loss > PSNR_SLACK:
        raise RuntimeError(f"beside {best.name}: {ratio:.2f} times the size, and {-loss:+.1f} dB")


def halved(extension: str, session: Session) -> Job:
    source = clip(session)
    ours, by_vips, by_magick = (
        session.scratch / f"{name}.{extension}" for name in ("out", "libvips", "magick")
    )
    command: list[str | Path] = [session.pixcl, "convert", source, "-resize", "50%", ours]
    width, height = (side // 2 for side in frame_size(session))

    def in_vips() -> None:
        image = vips.start(session).Image.new_from_file(source, n=-1, access="sequential")
        image.resize(0.5).write_to_file(by_vips, page_height=height)

    def exact_frames() -> Pixels:
        theirs, exact = [], frames(source, (width, height))
        if shutil.which("magick"):
            execute(["magick", source, "-coalesce", "-resize", "50%", by_magick])
            theirs.append(by_magick)
        with suppress(Exception):  # which is noted when its turn comes
            in_vips()
            theirs.append(by_vips)
        if theirs:
            check_against(ours, theirs, exact)
        return exact

    return Job(
        Runner(timed(lambda: execute(command)), lambda: frames(ours), weigh=command),
        {"libvips": lambda: Runner(timed(in_vips), lambda: frames(by_vips), tolerance=None)},
        {"Pillow's frames": Reference(exact_frames, TOLERANCE)},
    )


FRAMES.add("gif", "100 frames of 480x270 GIF, halved", faster(1), partial(halved, "gif"))
FRAMES.add("webp", "The same, to WebP", faster(1), partial(halved, "webp"))
