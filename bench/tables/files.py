"""File to file on two cores, as whole processes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from bench.bars import faster, within_ms
from bench.harness import Job, Peers, Table
from bench.inputs import FILTERS, cut_out, photograph
from bench.peers import programs, vips
from bench.runners import Command, process
from bench.session import Session

FILES = Table("files", cores=2, layout={"chart": "File to file"})

# Two JPEG files of nearly the same picture differ by what each lost.
JPEG_TOLERANCE = 3


def jpeg_job(
    session: Session, source: Path, steps: str, in_vips: Callable[[Any], Any] | None = None
) -> Job:
    words = [*steps.split(), "-quality", "85"]
    peers: Peers = {"ImageMagick": lambda: programs.magick(session, source, words, JPEG_TOLERANCE)}
    if in_vips:
        peers["libvips"] = lambda: vips.file_to_file(session, source, in_vips, 85)
    return Job(session.convert(source, words, "out.jpg"), peers)


@FILES.row("resize", "18 MP JPEG, `-resize 50% -unsharp 0x1+1+0`", faster(1.8))
def resize(session: Session) -> Job:
    def in_vips(image: Any) -> Any:
        return vips.unsharp(image.resize(0.5), 1)

    return jpeg_job(session, session.jpeg(5640, 3172), "-resize 50% -unsharp 0x1+1+0", in_vips)


@FILES.row("blur", "18 MP JPEG, `-blur 0x10`", faster(1.2))
def blur(session: Session) -> Job:
    return jpeg_job(session, session.jpeg(5640, 3172), "-blur 0x10", partial(vips.blur, sigma=10))


@FILES.row("denoise", "4K JPEG, denoise, local contrast, modulate", faster(15))
def denoise(session: Session) -> Job:
    steps = "-wavelet-denoise 5% -local-contrast 10x25 -modulate 100,120"
    return jpeg_job(session, session.jpeg(3840, 2160), steps)


def svg(name: str, session: Session) -> Job:
    size, filters = session.size(3840, 2160), FILTERS / f"{name}.svg"
    source = session.file("graphic.png", lambda: cut_out(*size))
    peers: Peers = {
        program: partial(programs.svg_renderer, session, program, source, filters)
        for program in ("resvg", "rsvg-convert")
    }
    return Job(session.convert(source, ["-svg-filter", str(filters)], "out.png"), peers)


FILES.add("paper", "4K RGBA PNG, `paper.svg`", faster(6), partial(svg, "paper"))
FILES.add("drop-shadow", "4K RGBA PNG, `drop-shadow.svg`", faster(3), partial(svg, "drop-shadow"))


def png_job(
    session: Session, source: Path, steps: list[str], peer: Callable[[Path], Command]
) -> Job:
    theirs = session.scratch / "libvips.png"
    return Job(
        session.convert(source, steps, "out.png"),
        {"libvips": lambda: process(["vips", *peer(theirs)], theirs, vips.TOLERANCE)},
    )


@FILES.row("png-resize", "2048x1536 RGBA PNG to 720x540", faster(2))
def png_resize(session: Session) -> Job:
    source = session.file("rgba.png", lambda: cut_out(*session.size(2048, 1536)))
    width = str(session.size(720, 540)[0])
    return png_job(
        session, source, ["-resize", width], lambda out: ["thumbnail", source, out, width]
    )


@FILES.row("png-copy", "A 4K photograph in PNG, copied", faster(2))
def png_copy(session: Session) -> Job:
    source = session.file("photo.png", lambda: photograph(*session.size(3840, 2160)))
    return png_job(session, source, [], lambda out: ["copy", source, out])


@FILES.row("tiny", "64x64 JPEG, `-blur 0x2`", within_ms(10))
def tiny(session: Session) -> Job:
    return jpeg_job(session, session.jpeg(64, 64), "-blur 0x2")
