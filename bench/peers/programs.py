"""ImageMagick and the SVG renderers, as whole processes found on PATH."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import PIL.Image

from bench.inputs import Pixels
from bench.runners import Runner, execute, process, timed
from bench.session import Session


def magick(session: Session, source: Path, steps: Sequence[str], tolerance: float) -> Runner:
    session.note_version("ImageMagick", ["magick", "-version"])
    output = session.scratch / "magick.jpg"
    return process(["magick", source, *steps, output], output, tolerance)


def magick_in_memory(
    session: Session, source: Path, steps: Sequence[str], tolerance: float
) -> Runner:
    """With no codec: it maps a file of its own pixel cache, and only the warm-up writes one."""
    session.note_version("ImageMagick", ["magick", "-version"])
    cache, output = source.with_suffix(".mpc"), session.scratch / "magick.ppm"
    if not cache.exists():
        execute(["magick", source, cache])
    output.unlink(missing_ok=True)

    def work() -> None:
        target: list[str | Path] = ["null:"] if output.exists() else ["-depth", "8", output]
        execute(["magick", cache, *steps, *target])

    def pixels() -> Pixels:
        return np.asarray(PIL.Image.open(output))

    return Runner(timed(work), pixels, tolerance)


def svg_renderer(session: Session, program: str, source: Path, filters: Path) -> Runner:
    """resvg or rsvg-convert, on a document that shows `source` through the filter `f`."""
    session.note_version(program, [program, "--version"])
    width, height = PIL.Image.open(source).size
    size = f'width="{width}" height="{height}"'
    image = f'<image href="{source.name}" {size} filter="url(#f)"/>'
    document, output = source.with_suffix(".svg"), session.scratch / "rendered.png"
    text = filters.read_text().replace("<svg ", f"<svg {size} ")
    document.write_text(text.replace("</svg>", f"{image}</svg>"))
    flag = [] if program == "resvg" else ["-o"]
    return process([program, document, *flag, output], output, tolerance=2)
