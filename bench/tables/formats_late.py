"""Photographs in HEIC, AVIF and JPEG XL on two cores, as whole processes."""

import math
import shutil
from functools import partial
from pathlib import Path

import numpy as np

from bench.bars import faster
from bench.harness import Job, Reference, Table
from bench.inputs import Pixels, load
from bench.runners import Command, Runner, execute, timed
from bench.session import Session

PHOTOS = Table("formats-photos", cores=2)

MOST_SIZE = 1.1
# Each program resizes with its own rounding, which moves the figure by about this much.
PSNR_TOLERANCE = 0.05


def heic_photo(session: Session) -> Path:
    """One coded picture, as libheif writes it. A phone's grid of tiles is shared among threads."""
    path = session.scratch / "photo.heic"
    if not path.exists():
        execute([session.pixcl, "convert", jpeg_photo(session), "-define", "heic:speed=8", path])
    return path


def jpeg_photo(session: Session) -> Path:
    return session.jpeg(4000, 3000)


def command(session: Session, program: str, source: Path, quality: int, output: Path) -> Command:
    side = str(1600 // session.shrink)
    if program == "vips":
        settings = "" if output.suffix == ".ppm" else f"[Q={quality}]"
        return [program, "thumbnail", source, f"{output}{settings}", side]
    start: Command = [session.pixcl, "convert"] if program == "pixcl" else [program]
    return [*start, source, "-resize", f"{side}x{side}", "-quality", str(quality), output]


def decoded(session: Session, path: Path) -> Pixels:
    """By one reader for all."""
    plain = session.scratch / "decoded.ppm"
    execute([session.pixcl, "convert", path, plain])
    return load(plain)[..., :3]


def size_and_psnr(
    session: Session, program: str, source: Path, quality: int, suffix: str
) -> tuple[int, float]:
    """The PSNR is against the program's own resized picture, and so is its encoder's."""
    plain, coded = (session.scratch / f"weighed{kind}" for kind in (".ppm", suffix))
    for output in plain, coded:
        execute(command(session, program, source, quality, output))
    error = np.mean((decoded(session, coded).astype(float) - decoded(session, plain)) ** 2)
    return coded.stat().st_size, 10 * math.log10(255**2 / error)


def check_size(session: Session, source: Path, quality: int, suffix: str) -> None:
    """Against the smaller of the peers' files, and that one's PSNR."""
    peers = ["vips"]
    if shutil.which("magick"):
        formats = execute(["magick", "-list", "format"]).stdout.lower().replace("*", " ")
        peers += ["magick"] if f" {suffix[1:]} " in formats else []
    size, psnr = size_and_psnr(session, "pixcl", source, quality, suffix)
    least, theirs = min(size_and_psnr(session, peer, source, quality, suffix) for peer in peers)
    if size > MOST_SIZE * least or psnr < theirs - PSNR_TOLERANCE:
        raise RuntimeError(f"{size} bytes at {psnr:.2f} dB, against {least} at {theirs:.2f} dB")


def resized(session: Session, is_heic: bool, suffix: str, quality: int) -> Job:
    source = heic_photo(session) if is_heic else jpeg_photo(session)

    def runner(program: str) -> Runner:
        output = session.scratch / f"{program}{suffix}"
        words = command(session, program, source, quality, output)
        return Runner(timed(lambda: execute(words)), partial(decoded, session, output), None)

    def libvips() -> Runner:
        session.note_version("libvips", ["vips", "--version"])
        return runner("vips")

    def small_enough() -> Pixels:
        check_size(session, source, quality, suffix)
        plain = session.scratch / "plain.ppm"
        execute(command(session, "vips", source, quality, plain))
        return decoded(session, plain)

    # What the encoder loses is in the distance from libvips's plain picture.
    references = {"libvips": Reference(small_enough, 8)} if shutil.which("vips") else {}
    return Job(runner("pixcl"), {"libvips": libvips}, references)


for name, title, suffix, quality in [
    ("heic", "12 MP HEIC to a 1600 px JPEG", ".jpg", 85),
    ("avif", "12 MP JPEG to a 1600 px AVIF", ".avif", 50),
    ("jxl", "12 MP JPEG to a 1600 px JPEG XL", ".jxl", 75),
]:
    job = partial(resized, is_heic=name == "heic", suffix=suffix, quality=quality)
    PHOTOS.add(name, title, faster(1), job)
