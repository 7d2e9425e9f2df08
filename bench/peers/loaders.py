"""Other ways from a training set to batches. Their output is the first batch."""

import mmap
import multiprocessing
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import PIL

from bench import training
from bench.inputs import Pixels
from bench.peers import nvjpeg, opencv
from bench.runners import Runner, timed
from bench.session import Session
from bench.training import BATCH, OFFSET, SCALE, SIDE, Sample

Store = Callable[[Sample, Pixels], None]
TOLERANCE = 4  # for those with another filter or decoder

_work: list[Callable[[int], None]] = []  # which forked processes inherit


def _do(number: int) -> None:
    _work[0](number)


def _in_processes(cores: int, samples: Sequence[Sample], store: Store, tolerance: float) -> Runner:
    """Each writes its pictures straight into shared memory, which is never cleared."""
    memory = mmap.mmap(-1, len(samples) * 3 * SIDE * SIDE * 4)
    batches = np.frombuffer(memory, np.float32).reshape(-1, 3, SIDE, SIDE)
    count = 1 if cores == 1 else 4 * cores

    def share(number: int) -> None:
        for i in range(number, len(samples), count):
            store(samples[i], batches[i])

    runner = Runner(timed(lambda: share(0)), lambda: training.codes(batches[:BATCH]), tolerance)
    if cores > 1:
        _work[:] = [share]
        pool = multiprocessing.get_context("fork").Pool(cores)
        runner.run = timed(lambda: pool.map(_do, range(count), 1))
        weakref.finalize(runner, pool.terminate)
    return runner


def pillow(session: Session, samples: Sequence[Sample]) -> Runner:
    def store(sample: Sample, place: Pixels) -> None:
        place[...] = np.ascontiguousarray(training.by_pillow(sample).transpose(2, 0, 1))
        place *= SCALE
        place += OFFSET

    session.versions["Pillow"] = PIL.__version__
    return _in_processes(session.cores, samples, store, 0)


def by_opencv(session: Session, samples: Sequence[Sample]) -> Runner:
    """With its fastest bilinear filter, which is not antialiased."""
    cv2 = opencv.start(session)
    cv2.setNumThreads(0)
    tables = np.arange(256, dtype=np.float32) * SCALE + OFFSET

    def store(sample: Sample, place: Pixels) -> None:
        left, top, right, bottom = sample.crop
        whole = cv2.imdecode(np.frombuffer(sample.file, np.uint8), cv2.IMREAD_COLOR)
        small = cv2.resize(whole[top:bottom, left:right], (SIDE, SIDE))
        planes = cv2.split(cv2.flip(small, 1) if sample.flop else small)[::-1]
        for plane, table, target in zip(planes, tables, place, strict=True):
            cv2.LUT(plane, table, dst=target)

    return _in_processes(session.cores, samples, store, TOLERANCE)


def by_nvjpeg(session: Session, samples: Sequence[Sample]) -> Runner:
    """Only the resize is done picture by picture."""
    codec = nvjpeg.Codec(session)
    torch = codec.torch
    scale, offset = (torch.from_numpy(each).cuda() for each in (SCALE, OFFSET))

    def resized(picture: Any, sample: Sample) -> Any:
        left, top, right, bottom = sample.crop
        crop = picture[None, :, top:bottom, left:right].float()
        return torch.nn.functional.interpolate(crop, (SIDE, SIDE), mode="bilinear", antialias=True)

    def load(part: Sequence[Sample]) -> Any:
        pictures = codec.decode_by_torchvision([sample.file for sample in part])
        batch = torch.cat(list(map(resized, pictures, part)))
        flops = torch.tensor([sample.flop for sample in part]).cuda()[:, None, None, None]
        return torch.addcmul(offset, torch.where(flops, batch.flip(3), batch), scale)

    def work() -> None:
        for first in range(0, len(samples), BATCH):
            load(samples[first : first + BATCH])
        torch.cuda.synchronize()

    return Runner(
        timed(work), lambda: training.codes(load(samples[:BATCH]).cpu().numpy()), TOLERANCE
    )
