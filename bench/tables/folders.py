"""Thumbnails and a large TIFF as rows of the table of files, and `pixcl batch` on each device."""

import shutil
import zlib
from functools import partial
from pathlib import Path

import numpy as np

from bench import inputs
from bench.bars import Bar, faster
from bench.harness import Job, Peers, Table
from bench.inputs import Pixels, load
from bench.peers import vips
from bench.runners import Command, Runner, execute, timed
from bench.session import Session
from bench.tables.auto import CHAINS, near_the_best
from bench.tables.files import FILES

BATCH = Table("batch", gpu=True)

DISTINCT_PHOTOS = 4
PHOTOS_A_CORE = 6


def photos(session: Session, count: int) -> Path:
    """A folder of 12 MP JPEG files."""
    folder = session.scratch / f"photos-{count}"
    folder.mkdir(exist_ok=True)
    for i in range(count):
        shutil.copyfile(session.album_photo(i % DISTINCT_PHOTOS), folder / f"{i:03}.jpg")
    return folder


def empty_folder(session: Session, name: str) -> Path:
    folder = session.scratch / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def pictures_in(folder: Path) -> Pixels:
    return np.stack([load(path) for path in sorted(folder.iterdir())])


@FILES.row("thumbnails", "24 JPEGs of 12 MP, `-thumbnail 400x400`", faster(1.4))
def thumbnails(session: Session) -> Job:
    source, ours = photos(session, 24), empty_folder(session, "thumbnails")
    command: Command = [session.pixcl, "batch", source, "--out", ours]
    command = [*command, "-thumbnail", "400x400", "-quality", "85"]

    def vipsthumbnail() -> Runner:
        session.note_version("libvips", ["vipsthumbnail", "--vips-version"])
        theirs = empty_folder(session, "vipsthumbnails")
        script = 'printf "%s\\0" "$1"/* | xargs -0 -P 2 -n 12 vipsthumbnail -s 400 -o "$2"'
        both: Command = ["sh", "-c", script, "sh", source, theirs / "%s.jpg[Q=85,keep=none]"]
        return Runner(
            timed(lambda: execute(both)), lambda: pictures_in(theirs), vips.JPEG_TOLERANCE
        )

    own = Runner(timed(lambda: execute(command)), lambda: pictures_in(ours), weigh=command)
    return Job(own, {"vipsthumbnail, twice at once": vipsthumbnail})


def tiled_tiff(session: Session) -> Path:
    """With Zip, in tiles of 128 pixels. Pillow writes no tiles, so this row needs libvips."""
    path = session.scratch / "tiled.tif"
    if not path.exists():
        width, height = session.size(10000, 10000)
        pixels = np.ascontiguousarray(inputs.photograph(width, height))
        image = vips.start(session).Image.new_from_memory(pixels.data, width, height, 3, "uchar")
        image.tiffsave(path, tile=True, compression="deflate")
    return path


@FILES.row("tiff", "10000x10000 tiled Zip TIFF: crop, 90%, sharpen", faster(1.5).within_mb(150))
def tiff(session: Session) -> Job:
    source = tiled_tiff(session)
    width, height = session.size(10000, 10000)
    margin = width // 100
    inner = width - 2 * margin, height - 2 * margin
    steps = f"-crop {inner[0]}x{inner[1]}+{margin}+{margin} +repage -filter Triangle -resize 90%"
    words = [*steps.split(), "-convolve", "3x3:-1,-1,-1,-1,16,-1,-1,-1,-1", "-compress", "None"]
    own = session.convert(source, words, "out.tif")
    own.weigh = [session.pixcl, "convert", source, *words, session.scratch / "out.tif"]

    def libvips() -> Runner:
        pyvips, output = vips.start(session), session.scratch / "libvips.tif"
        mask = pyvips.Image.new_from_list([[-1, -1, -1], [-1, 16, -1], [-1, -1, -1]], scale=8)

        def work() -> None:
            image = pyvips.Image.new_from_file(source, access="sequential")
            image = image.crop(margin, margin, *inner).resize(0.9, kernel="linear")
            image.conv(mask, precision="integer").tiffsave(output)

        return Runner(timed(work), lambda: load(output), vips.TOLERANCE)

    return Job(own, {"libvips": libvips})


def devices(steps: str, session: Session) -> Job:
    source = photos(session, PHOTOS_A_CORE * session.cores)

    def on(device: str) -> Runner:
        out = empty_folder(session, "batch")
        command: Command = [session.pixcl, "batch", "--device", device, source, "--out", out]

        def checksums() -> Pixels:
            return np.array([zlib.crc32(path.read_bytes()) for path in sorted(out.iterdir())])

        return Runner(timed(lambda: execute([*command, *steps.split()])), checksums, tolerance=0)

    peers: Peers = {"cpu": partial(on, "cpu"), "gpu": partial(on, session.gpu)}
    return Job(on("auto"), peers)


for _chain, _steps in CHAINS.items():
    BATCH.add(
        _chain,
        f"{PHOTOS_A_CORE} JPEGs of 12 MP a core, {_chain}",
        Bar("within 10% or 5 ms", near_the_best),
        partial(devices, _steps),
    )
