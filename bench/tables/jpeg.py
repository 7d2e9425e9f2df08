"""JPEG between bytes in memory, by wall time in a warm process."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from bench import inputs, library
from bench.bars import Bar, faster, faster_than, within_ms
from bench.harness import Job, Peers, Reference, Table
from bench.inputs import Pixels, decoded
from bench.peers import nvjpeg, turbo
from bench.runners import Runner, timed
from bench.session import Session

GPU = Table("jpeg-gpu", gpu=True, layout={"chart": "JPEG, GPU"})
TWO = Table("jpeg", cores=2, layout={"chart": "JPEG, CPU"})
ALL = Table("jpeg-threads")

QUALITY = 90
ALBUM_FILES, DISTINCT_FILES = 1536, 4

# Flat areas keep a parallel decoder from falling into step, and noise delays that.
HARD: dict[str, tuple[str, Callable[[int, int], Pixels], int]] = {
    "white": ("all white", lambda w, h: np.full((h, w, 3), 255, np.uint8), QUALITY),
    "product": ("a product on white", inputs.product, QUALITY),
    "page": ("a page of text", inputs.page, QUALITY),
    "noise": ("noise at quality 100", inputs.noise, 100),
}


def photograph(session: Session) -> bytes:
    return session.jpeg(5640, 3172).read_bytes()


def hard(name: str, session: Session) -> bytes:
    _, make, quality = HARD[name]
    pixels = partial(make, *session.size(4000, 3000))
    return session.file(f"{name}.jpg", pixels, quality=quality, subsampling="4:2:0").read_bytes()


def encoding(work: Callable[[], library.Encoded], view: Callable[[bytes], Pixels]) -> Runner:
    return Runner(timed(work), lambda: view(bytes(work())))


def decode_on_cpu(make: Callable[[Session], bytes], session: Session) -> Job:
    context, file = session.context("cpu"), make(session)
    pixels = context.decode(file).blank()
    own = Runner(timed(lambda: context.decode(file).read(pixels)), lambda: pixels)
    return Job(own, {"libjpeg-turbo": partial(turbo.decode, session, file)})


def decode_on_gpu(make: Callable[[Session], bytes], session: Session) -> Job:
    context, file = session.context(session.gpu), make(session)
    own = Runner(timed(lambda: context.decode(file).keep()), lambda: context.decode(file).read())
    peers: Peers = {"libjpeg-turbo": partial(turbo.decode, session, file)}
    if make is photograph:
        peers |= {
            name: partial(nvjpeg.decode, session, how, file)
            for name, how in nvjpeg.DECODERS.items()
        }
    return Job(own, peers)


def encode(on_gpu: bool, optimize: bool, session: Session) -> Job:
    """The picture is held where it is encoded, and keeps its file's quality and sampling."""
    image = session.context(session.gpu if on_gpu else "cpu").decode(photograph(session)).keep()
    pixels = image.read()
    own = encoding(
        lambda: image.jpeg(optimize=int(optimize)), partial(np.frombuffer, dtype=np.uint8)
    )
    peers: Peers = {"libjpeg-turbo": partial(turbo.encode, session, pixels, QUALITY, optimize)}
    if on_gpu:
        peers["nvJPEG"] = partial(nvjpeg.encode, session, pixels, QUALITY)
    return Job(own, peers)


def convert(context: library.Context, steps: Sequence[str], file: bytes) -> library.Encoded:
    return context.steps(steps, [context.decode(file)]).jpeg(quality=85)


def on_the_cpu(session: Session, steps: Sequence[str], file: bytes) -> dict[str, Reference]:
    return {
        "the CPU": Reference(lambda: decoded(bytes(convert(session.context("cpu"), steps, file))))
    }


def whole_job(session: Session) -> Job:
    file, steps = photograph(session), ["-resize", "50%", "-unsharp", "0x1+1+0"]
    own = encoding(partial(convert, session.context(session.gpu), steps, file), decoded)
    peers: Peers = {
        f"{name} and PyTorch": partial(nvjpeg.halve_and_sharpen, session, how, file)
        for name, how in nvjpeg.DECODERS.items()
    }
    return Job(own, peers, on_the_cpu(session, steps, file))


def album(side: int, session: Session) -> Job:
    """A thread for each core takes one file after another, as in `pixcl batch`."""
    distinct = [session.album_photo(i).read_bytes() for i in range(DISTINCT_FILES)]
    files = distinct * max(ALBUM_FILES // DISTINCT_FILES // session.shrink**2, 1)
    steps = ["-thumbnail", f"{side}x{side}"]
    one = partial(convert, session.context(session.gpu, 1), steps)

    def work() -> library.Encoded:
        with ThreadPoolExecutor(session.cores) as pool:
            return list(pool.map(one, files))[-1]

    peer = partial(nvjpeg.album, session, nvjpeg.DECODERS["torchvision"], files, side)
    return Job(
        encoding(work, decoded),
        {"torchvision and PyTorch": peer},
        on_the_cpu(session, steps, files[-1]),
    )


def add_hard_files(table: Table, decode: Callable[..., Job]) -> None:
    for name, (title, _, _) in HARD.items():
        table.add(
            name,
            f"Decode 12 MP, {title}",
            faster_than("libjpeg-turbo", 1),
            partial(decode, partial(hard, name)),
        )


def add_encoding(table: Table, bar: Bar) -> None:
    table.add("encode", "Encode 18 MP, standard tables", bar, partial(encode, table.gpu, False))
    table.add("optimized", "Encode 18 MP, optimised tables", None, partial(encode, table.gpu, True))


GPU.add("job", "18 MP, `-resize 50% -unsharp 0x1+1+0 -quality 85`", faster(3), whole_job)
for _side in 400, 1600:
    GPU.add(
        f"album-{_side}",
        f"{ALBUM_FILES:,} files of 12 MP to {_side} px",
        faster(2.5),
        partial(album, _side),
    )
GPU.add(
    "decode", "Decode 18 MP to the device's memory", faster(4), partial(decode_on_gpu, photograph)
)
add_encoding(GPU, within_ms(2.5))
add_hard_files(GPU, decode_on_gpu)

for _table, _decoding, _encoding in (TWO, 1.8, 1.7), (ALL, 6, 8):
    _table.add("decode", "Decode 18 MP", faster(_decoding), partial(decode_on_cpu, photograph))
    add_encoding(_table, faster(_encoding))
add_hard_files(TWO, decode_on_cpu)
