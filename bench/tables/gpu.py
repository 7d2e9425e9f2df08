"""In memory on a GPU: 8K RGBA8 held on the device, timed by its events."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from bench import jobs
from bench.bars import faster, share_of_copy, within_ms
from bench.harness import Job, Peers, Reference, Table
from bench.inputs import FILTERS, Pixels, load, premultiplied, synthetic
from bench.peers import cuda, npp
from bench.runners import Runner, execute, timed
from bench.session import Session

GPU = Table("gpu", gpu=True, layout={"chart": "In memory, GPU"})
RGB = Table("rgb-gpu", gpu=True)


def job(
    session: Session,
    steps: Sequence[str],
    images: Sequence[Pixels],
    peers: Peers,
    flops_per_sample: float = 0,
) -> Job:
    """Each of `peers` takes the session and the images."""
    pixcl = session.on_gpu(steps, *images)

    def floor() -> float:
        moved = sum(pixels.nbytes for pixels in images) + pixcl.output().nbytes
        return cuda.rates().floor(moved, flops_per_sample * images[0].size)

    return Job(
        pixcl,
        {name: partial(peer, session, *images) for name, peer in peers.items()},
        {"the CPU": Reference(lambda: session.cpu_bytes(steps, *images))},
        floor,
    )


def blur(sigma: int, flops: float, session: Session) -> Job:
    peers: Peers = {
        "NPP": partial(npp.blur, sigma=sigma),
        "CuPy": partial(cuda.cupy_blur, sigma=sigma),
    }
    return job(session, jobs.blur(sigma), [jobs.picture(session)], peers, flops)


GPU.add("blur2", "`-gaussian-blur 6x2`", faster(5), partial(blur, 2, jobs.BLUR_2_FLOPS))
GPU.add("blur10", "`-gaussian-blur 30x10`", within_ms(0.25), partial(blur, 10, 0))


@GPU.row("chain", "Unsharp, colour matrix, over", faster(22).in_one_pass())
def chain(session: Session) -> Job:
    return job(session, jobs.CHAIN, jobs.pair(session), {"NPP": npp.chain}, jobs.BLUR_2_FLOPS)


@GPU.row("convolve", "`-convolve`, 5x5", faster(1.5))
def convolve(session: Session) -> Job:
    peers: Peers = {"NPP": npp.convolve, "CuPy": cuda.cupy_convolve}
    return job(session, jobs.CONVOLVE, [jobs.picture(session)], peers, jobs.CONVOLVE_FLOPS)


@GPU.row("resize", "`-resize 25%`, Lanczos", within_ms(0.1))
def resize(session: Session) -> Job:
    peers: Peers = {
        "NPP (aliased)": npp.resize,
        "PyTorch (bicubic)": cuda.torch_resize,
    }
    return job(session, jobs.RESIZE, [jobs.picture(session)], peers, jobs.RESIZE_FLOPS)


def warp(matrix: Pixels, session: Session) -> Job:
    steps = ["-virtual-pixel", "Transparent", *jobs.warp(matrix)]
    peers: Peers = {"NPP": partial(npp.warp, matrix=matrix)}
    return job(session, steps, [jobs.picture(session)], peers, 2 * 4)


def median(side: int, session: Session) -> Job:
    peers: Peers = {"NPP": partial(npp.median, side=side)}
    return job(session, jobs.median(side), [jobs.picture(session)], peers)


GPU.add("turn", "A bilinear turn by 17 degrees", faster(1), partial(warp, jobs.TURN))
GPU.add("perspective", "A bilinear perspective warp", faster(1), partial(warp, jobs.PERSPECTIVE))
for _side in (3, 5):
    GPU.add(f"median{_side}", f"`-median {_side}`", faster(1), partial(median, _side))


@GPU.row("over", "Over", share_of_copy(0.8))
def over(session: Session) -> Job:
    return job(session, jobs.OVER, jobs.pair(session), {"NPP": npp.over})


@GPU.row("matrix", "Colour matrix", share_of_copy(0.8))
def matrix(session: Session) -> Job:
    return job(session, jobs.MATRIX, [jobs.picture(session)], {"NPP": npp.color_matrix})


def packed_rgb(steps: Sequence[str], session: Session) -> Job:
    """Against RGBA, which it should match pixel for pixel. The size is odd, too."""
    made = job(session, steps, [synthetic(*session.size(7681, 4319), 3, 0)], {})
    made.peers["RGBA"] = lambda: replace(
        session.on_gpu(steps, jobs.picture(session)), tolerance=None
    )
    return made


RGB.add("matrix", "Colour matrix", faster(1), partial(packed_rgb, jobs.MATRIX))
RGB.add("blur2", "`-gaussian-blur 6x2`", faster(1), partial(packed_rgb, jobs.blur(2)))


@GPU.row("sum", "Sum of 8 images", share_of_copy(0.8))
def sum_of_eight(session: Session) -> Job:
    images = np.random.default_rng(0).integers(0, 32, (8, *jobs.picture(session).shape), np.uint8)
    made = job(session, ["-evaluate-sequence", "add"], list(images), {})
    made.references["NumPy"] = Reference(lambda: images.sum(axis=0, dtype=np.uint8))
    return made


@GPU.row("diff", "Exact diff", share_of_copy(0.8))
def diff(session: Session) -> Job:
    baseline = jobs.picture(session)
    changed = baseline.copy()
    changed[::9, ::11, 1] += 1
    first, second = (session.profiled_gpu.wrap(pixels).keep() for pixels in (baseline, changed))
    counts: list[int] = []
    words = [pixels.view(np.int32) for pixels in (baseline, changed)]

    def run() -> float:
        return session.time_passes(lambda: counts.append(first.count_differences(second)))

    def count(a: Any, b: Any) -> Any:
        return (a != b).sum()

    return Job(
        Runner(run, lambda: np.array(counts[-1])),
        {"PyTorch (compiled)": lambda: cuda.torch_compiled(session, count, *words)},
        {"NumPy": Reference(lambda: np.array(count(*words)))},
        lambda: cuda.rates().floor(2 * baseline.nbytes),
    )


@GPU.row("over-float", "Over, premultiplied float", share_of_copy(0.9))
def over_float(session: Session) -> Job:
    images = [premultiplied(pixels) * np.float32(1 / 255) for pixels in jobs.pair(session)]

    def torch(session: Session, *arrays: Pixels) -> Runner:
        return cuda.torch_compiled(session, jobs.over, *arrays)

    return job(session, jobs.OVER, images, {"PyTorch (compiled)": torch})


def svg(name: str, session: Session) -> Job:
    pixels = synthetic(*session.size(3840, 2160), 4)
    return job(session, ["-svg-filter", str(FILTERS / f"{name}.svg")], [pixels], {})


for _name in ("paper", "drop-shadow"):
    GPU.add(_name, f"`{_name}.svg`, 4K", within_ms(2), partial(svg, _name))


@GPU.row("pageable", "`-gaussian-blur 6x2` from pageable memory and back, wall time", within_ms(12))
def pageable(session: Session) -> Job:
    steps, pixels = jobs.blur(2), jobs.picture(session)
    reference = Reference(lambda: session.cpu_bytes(steps, pixels))
    return Job(session.in_memory(steps, pixels, device=session.gpu), {}, {"the CPU": reference})


def start(cold: bool, session: Session) -> Job:
    source, output = session.jpeg(64, 64), session.scratch / "start.png"
    on_cpu = session.convert(source, ["--device", "cpu", *jobs.blur(2)], "start-cpu.png")
    on_cpu.run()

    def work() -> None:
        env = dict(os.environ)
        if cold:  # without pixcl's cache of kernels, or the driver's
            env["XDG_CACHE_HOME"] = env["CUDA_CACHE_PATH"] = tempfile.mkdtemp(dir=session.scratch)
        options = ["--device", session.gpu]
        execute([session.pixcl, "convert", *options, source, *jobs.blur(2), output], env)

    return Job(Runner(timed(work), lambda: load(output)), {}, {"the CPU": Reference(on_cpu.output)})


GPU.add("cold", "Whole process at 64x64, nothing cached", None, partial(start, True))
GPU.add("warm", "Whole process at 64x64, kernels cached", None, partial(start, False))
