"""Command lines as scripts and frameworks write them, given unchanged to both programs."""

import re
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from bench import inputs
from bench.bars import faster
from bench.harness import Job, Table
from bench.inputs import Pixels
from bench.runners import Runner, execute, timed
from bench.session import Session

COMMANDS = Table("commands", cores=2, layout={"mean": 8})

LOGO = Path(__file__).parents[2] / "examples" / "logo.png"
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"

# Each has a name, its words after `magick`, and the mean distance in code values allowed between
# the two results. Two JPEG files of nearly the same picture differ by what each lost.
ROWS = [
    ("limit", "photo.jpg -auto-orient -resize '1600x1600>' -strip -quality 82 out.jpg", 3),
    ("thumbnail", "photo.jpg -thumbnail 300x300 out.jpg", 3),
    ("fill", "photo.jpg -resize 400x400^ -gravity center -extent 400x400 -sharpen 0x1 out.jpg", 3),
    ("pad", "cutout.png -resize 800 -background none -gravity center -extent 800x800 out.png", 1),
    ("web", "photo.jpg -sampling-factor 4:2:0 -strip -quality 85 -interlace Plane out.jpg", 3),
    ("webp", "photo.jpg -resize 50% -quality 80 out.webp", 4),
    ("png", "photo.jpg out.png", 1),
    ("gif", "photo.jpg -resize 640x out.gif", 8),
    ("flatten", "cutout.png -background white -flatten -quality 90 out.jpg", 3),
    ("crop", "photo.jpg -gravity center -crop 50%x50%+0+0 +repage out.jpg", 3),
    ("turn", "photo.jpg -rotate 90 out.jpg", 3),
    ("tilt", "photo.jpg -background white -rotate 3 out.jpg", 3),
    ("trim", "product.png -fuzz 5% -trim +repage -bordercolor white -border 20 out.png", 1),
    ("append", "photo.jpg other.jpg +append out.jpg", 3),
    ("gray", "photo.jpg -colorspace Gray -normalize out.jpg", 3),
    ("tone", "photo.jpg -modulate 105,120 -brightness-contrast 5x10 out.jpg", 3),
    ("blur", "photo.jpg -blur 0x8 out.jpg", 3),
    ("scan", "page.png -colorspace Gray -threshold 60% out.png", 1),
    ("cut-out", "product.png -fuzz 10% -transparent white out.png", 1),
    ("caption", "photo.jpg -font FONT -pointsize 48 -fill white -annotate +20+60 Text out.jpg", 3),
    ("watermark", "composite -dissolve 50 -gravity southeast LOGO photo.jpg out.jpg", 3),
    ("mogrify", "mogrify -path . -resize 25% photo.jpg other.jpg", 3),
    ("montage", "montage -font FONT photo.jpg other.jpg -geometry 400x300+4+4 out.jpg", 3),
    ("compare", "compare -metric RMSE photo.jpg other.jpg null:", 0.01),
    ("size", "identify -format '%w %h' photo.jpg", 0),
    ("mean", "identify -format '%[fx:255*mean]' photo.jpg", 0.5),
]  # fmt: skip


def drawn(draw: Callable[[int, int], Pixels], name: str, session: Session) -> Path:
    return session.file(f"12mp-{name}", partial(draw, *session.size(4000, 3000)))


INPUTS: dict[str, Callable[[Session], Path | str]] = {
    "photo.jpg": lambda session: session.jpeg(4000, 3000),
    "other.jpg": lambda session: session.album_photo(1),
    "cutout.png": partial(drawn, inputs.cut_out, "cutout.png"),
    "product.png": partial(drawn, inputs.product, "product.png"),
    "page.png": partial(drawn, inputs.page, "page.png"),
    "LOGO": lambda _: LOGO,
    "FONT": lambda _: FONT,
}


def runner(session: Session, program: list[str | Path], line: str, tolerance: float) -> Runner:
    """Its output is the first picture that it writes, or else the numbers that it prints."""
    folder = session.scratch / Path(program[0]).name
    folder.mkdir(exist_ok=True)
    for stale in folder.iterdir():
        stale.unlink()

    def spelled(word: str) -> str | Path:
        if word in INPUTS:
            return INPUTS[word](session)
        return folder / word if word == "." or word.startswith("out.") else word

    command = [*program, *map(spelled, shlex.split(line))]
    printed: list[str] = []

    def work() -> None:
        done = execute(command, statuses=(0, 1) if "compare" in command else (0,))
        printed[:] = re.findall(r"[\d.]+", done.stdout or done.stderr.partition("(")[2])

    def output() -> Pixels:
        written = sorted(folder.iterdir())
        return inputs.load(written[0]) if written else np.array([float(n) for n in printed])

    return Runner(timed(work), output, tolerance)


def job(line: str, tolerance: float, session: Session) -> Job:
    def theirs() -> Runner:
        session.note_version("ImageMagick", ["magick", "-version"])
        return runner(session, ["magick"], line, tolerance)

    return Job(runner(session, [session.pixcl, "magick"], line, 0), {"ImageMagick": theirs})


for name, line, tolerance in ROWS:
    COMMANDS.add(name, f"`{line}`", faster(1), partial(job, line, tolerance))
