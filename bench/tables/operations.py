"""The sixteen operations that ImageMagick once gave an OpenCL version, on a 4K RGB photograph."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from bench import jobs
from bench.bars import faster_than
from bench.harness import Job, Peers, Table
from bench.inputs import Pixels, photograph
from bench.peers import programs, vips
from bench.session import Session
from bench.tables import cpu, gpu

ON_CPU = Table("operations", cores=2, layout={"beside": "operations-gpu"})
ON_GPU = Table("operations-gpu", gpu=True)


@dataclass
class Operation:
    steps: str
    in_vips: Callable[[Any], Any] | None = None
    tolerance: float = 1
    title: str | None = None


def _gray(image: Any) -> Any:
    return image.recomb([[0.212656, 0.715158, 0.072186]] * 3)


OPERATIONS = {
    # Two streams of noise differ by about 1.1 standard deviations.
    "noise": Operation("-seed 1 +noise Gaussian", tolerance=24),
    "blur": Operation("-blur 0x3", partial(vips.blur, sigma=3)),
    "contrast": Operation("-contrast"),
    "contrast-stretch": Operation("-contrast-stretch 2%x1%"),
    "convolve": Operation(" ".join(jobs.CONVOLVE), vips.convolve, title="-convolve, 5x5"),
    "despeckle": Operation("-despeckle"),
    "equalize": Operation("-equalize"),
    "function": Operation(
        "-function Polynomial 4,-6,3,0", lambda image: image.maplut(_cubic(image))
    ),
    "grayscale": Operation("-grayscale Rec709Luma", _gray),
    # ImageMagick drops two taps, which brightens its picture.
    "local-contrast": Operation("-local-contrast 10x25", tolerance=2),
    "modulate": Operation("-modulate 100,120"),
    "motion-blur": Operation("-motion-blur 0x6+30"),
    "resize": Operation("-resize 50%", lambda image: image.resize(0.5)),
    "rotational-blur": Operation("-rotational-blur 3"),
    "unsharp": Operation("-unsharp 0x2+1+0", partial(vips.unsharp, sigma=2)),
    "wavelet-denoise": Operation("-wavelet-denoise 5%"),
}


def _cubic(image: Any) -> Any:
    v = type(image).identity() / 255
    return (((4 * v - 6) * v + 3) * v * 255 + 0.5).cast("uchar")


def _picture(session: Session) -> Pixels:
    return photograph(*session.size(3840, 2160))


def on_cpu(operation: Operation, session: Session) -> Job:
    steps, pixels = operation.steps.split(), _picture(session)
    source = session.file("operations.ppm", lambda: pixels)
    peers: Peers = {
        "ImageMagick": lambda: programs.magick_in_memory(
            session, source, steps, operation.tolerance
        )
    }
    if operation.in_vips:
        peers["libvips"] = partial(vips.in_memory, session, operation.in_vips, pixels)
    return cpu.job(session, steps, [pixels], peers)


def on_gpu(operation: Operation, session: Session) -> Job:
    return gpu.job(session, operation.steps.split(), [_picture(session)], {})


for _name, _operation in OPERATIONS.items():
    _title = f"`{_operation.title or _operation.steps}`"
    ON_CPU.add(_name, _title, faster_than("ImageMagick", 5), partial(on_cpu, _operation))
    ON_GPU.add(_name, _title, None, partial(on_gpu, _operation))
