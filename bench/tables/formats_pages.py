"""Files of many pages on two cores, as whole processes."""

import shutil
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageDraw

from bench.bars import faster
from bench.harness import Job, Reference, Table
from bench.inputs import Pixels
from bench.runners import Runner, execute, timed
from bench.session import Session

PAGES = Table("formats-pages", cores=2)

FAX_WIDTH, FAX_HEIGHT, FAX_PAGES = 1728, 2200, 200
# Two pages of a byte a pixel, and what the program itself takes.
FAX_MB = 2 * FAX_WIDTH * FAX_HEIGHT // 10**6 + 30
# Greys near a half fall to either side, as each program's filter has it.
BILEVEL_TOLERANCE = 2
MOST_SIZE = 1.1


def page_size(session: Session) -> tuple[int, int]:
    """Even, since libvips halves all the pages as one picture."""
    width, height = session.size(FAX_WIDTH, FAX_HEIGHT)
    return width // 2 * 2, height // 2 * 2


def typed_page(width: int, height: int, seed: int) -> PIL.Image.Image:
    page = PIL.Image.new("1", (width, height), 1)
    pen, random = PIL.ImageDraw.Draw(page), np.random.default_rng(seed)
    for y in range(height // 16, height * 15 // 16, 60):
        line = "".join(random.choice(list("etaoinshrdlucmfw   "), 90))
        pen.text((width // 12, y), line, fill=0, font_size=32)
    return page


def fax(session: Session) -> Path:
    path = session.scratch / "fax.tif"
    if not path.exists():
        kinds = [typed_page(*page_size(session), seed) for seed in range(5)]
        first, *rest = (kinds[i % 5].copy() for i in range(max(FAX_PAGES // session.shrink, 2)))
        first.save(
            path, save_all=True, append_images=rest, compression="group4", strip_size=1 << 20
        )
    return path


def last_page(path: Path) -> Pixels:
    with PIL.Image.open(path) as image:
        image.seek(getattr(image, "n_frames", 1) - 1)
        return np.asarray(image.convert("L"))


@PAGES.row("fax", "200 pages of Group 4 TIFF, halved", faster(1).within_mb(FAX_MB))
def halved_fax(session: Session) -> Job:
    source, ours, theirs = fax(session), session.scratch / "out.tif", session.scratch / "vips.tif"
    command: list[str | Path] = [session.pixcl, "convert", source, "-resize", "50%", ours]

    height = page_size(session)[1] // 2
    target = f"{theirs}[compression=ccittfax4,bitdepth=1,page-height={height}]"
    peer = ["vips", "resize", f"{source}[n=-1,access=sequential]", target, "0.5"]

    def libvips() -> Runner:
        session.note_version("libvips", ["vips", "--version"])
        return Runner(timed(lambda: execute(peer)), lambda: last_page(theirs), tolerance=None)

    def no_smaller() -> Pixels:
        execute(peer)
        ratio = ours.stat().st_size / theirs.stat().st_size
        if ratio > MOST_SIZE:
            raise RuntimeError(f"its file is {ratio:.2f} times the size of libvips's")
        return last_page(theirs)

    return Job(
        Runner(timed(lambda: execute(command)), lambda: last_page(ours), weigh=command),
        {"libvips": libvips},
        {"libvips": Reference(no_smaller, BILEVEL_TOLERANCE)} if shutil.which("vips") else {},
    )
