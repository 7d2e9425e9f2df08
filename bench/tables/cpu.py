"""In memory on two CPU threads, and on all of them against one."""

from collections.abc import Sequence
from functools import partial

from bench import jobs, machine
from bench.bars import faster
from bench.harness import Job, Peers, Table
from bench.inputs import Pixels, synthetic
from bench.peers import halide, opencv, vips
from bench.session import Session

CPU = Table("cpu", cores=2, layout={"chart": "In memory, CPU"})
THREADS = Table("threads")


def job(
    session: Session,
    steps: Sequence[str],
    images: Sequence[Pixels],
    peers: Peers,
    flops_per_sample: float = 0,
) -> Job:
    pixcl = session.in_memory(steps, *images)
    moved = sum(pixels.nbytes for pixels in images) + pixcl.output().nbytes
    arithmetic = flops_per_sample * images[0].size
    return Job(
        pixcl, peers, floor=lambda: machine.cpu_rates(session.cores).floor(moved, arithmetic)
    )


def blur(sigma: int, shape: tuple[int, int, int], session: Session) -> Job:
    pixels = synthetic(*session.size(*shape[:2]), shape[2], 0)
    peers: Peers = {
        "libvips": lambda: vips.in_memory(session, partial(vips.blur, sigma=sigma), pixels),
        "OpenCV": lambda: opencv.in_memory(session, partial(opencv.blur, sigma=sigma), pixels),
    }
    if shape[2] == 4:
        peers["Halide"] = lambda: halide.blur(session, pixels, sigma)
    return job(session, jobs.blur(sigma), [pixels], peers, jobs.BLUR_2_FLOPS if sigma == 2 else 0)


CPU.add("blur2", "`-gaussian-blur 6x2`", faster(2), partial(blur, 2, (7680, 4320, 4)))
CPU.add("blur2-rgb", "`-gaussian-blur 6x2`, RGB", faster(2), partial(blur, 2, (7680, 4320, 3)))
CPU.add(
    "blur2-odd", "`-gaussian-blur 6x2`, 7681x4319", faster(2), partial(blur, 2, (7681, 4319, 4))
)
CPU.add("blur10", "`-gaussian-blur 30x10`", faster(1.5), partial(blur, 10, (7680, 4320, 4)))


@CPU.row("convolve", "`-convolve`, 5x5", faster(2))
def convolve(session: Session) -> Job:
    pixels = jobs.picture(session)
    peers: Peers = {
        "libvips": lambda: vips.in_memory(session, vips.convolve, pixels),
        "OpenCV": lambda: opencv.in_memory(session, opencv.convolve, pixels),
    }
    return job(session, jobs.CONVOLVE, [pixels], peers, jobs.CONVOLVE_FLOPS)


@CPU.row("resize", "`-resize 25%`, Lanczos", faster(1.2))
def resize(session: Session) -> Job:
    pixels = jobs.picture(session)
    peer = partial(vips.in_memory, session, lambda image: image.resize(0.25), pixels)
    return job(session, jobs.RESIZE, [pixels], {"libvips": peer}, jobs.RESIZE_FLOPS)


@CPU.row("over", "Over", faster(5))
def over(session: Session) -> Job:
    images = jobs.pair(session)
    peer = partial(vips.in_memory, session, lambda a, b: a.composite2(b, "over"), *images)
    return job(session, jobs.OVER, images, {"libvips": peer})


@CPU.row("chain", "Unsharp, colour matrix, over", faster(4))
def chain(session: Session) -> Job:
    images = jobs.pair(session)
    peers: Peers = {
        "libvips": partial(vips.in_memory, session, vips.chain, *images),
        "Halide": partial(halide.chain, session, *images),
    }
    return job(session, jobs.CHAIN, images, peers, jobs.BLUR_2_FLOPS)


def scaling(steps: Sequence[str], image_count: int, session: Session) -> Job:
    images = jobs.pair(session)[:image_count]
    peer = partial(session.in_memory, steps, *images, threads=1)
    return job(session, steps, images, {"one thread": peer}, jobs.BLUR_2_FLOPS)


_SCALING = faster(10) if len(machine.PROCESSORS) >= 16 else None
THREADS.add("blur2", "`-gaussian-blur 6x2`", _SCALING, partial(scaling, jobs.blur(2), 1))
THREADS.add("chain", "Unsharp, colour matrix, over", _SCALING, partial(scaling, jobs.CHAIN, 2))
