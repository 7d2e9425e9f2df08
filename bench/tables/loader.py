"""JPEG files in memory to normalised batches, through the Python package."""

import importlib
import sys
from functools import partial
from typing import Any

import numpy as np

from bench import training
from bench.bars import faster
from bench.harness import Job, Peers, Table
from bench.inputs import Pixels
from bench.peers import cuda, loaders
from bench.runners import Runner, timed
from bench.session import Session
from bench.training import BATCH, Sample

DISTINCT_FILES = 1024


def pixcl_loader(session: Session, samples: list[Sample], on_gpu: bool) -> Any:
    sys.path.insert(0, str(session.pixcl.parent / "python"))
    pixcl = importlib.import_module("pixcl")
    return pixcl.Loader(
        [sample.file for sample in samples],
        training.SIDE,
        BATCH,
        crop=[sample.crop for sample in samples],
        flop=[sample.flop for sample in samples],
        mean=training.MEAN,
        deviation=training.DEVIATION,
        device="cuda" if on_gpu else "cpu",
        context=pixcl.Context(session.gpu if on_gpu else "cpu", threads=session.cores),
    )


def epoch(count: int, on_gpu: bool, session: Session) -> Job:
    distinct = training.samples(max(DISTINCT_FILES // session.shrink**2, 2))
    samples = distinct * (count // DISTINCT_FILES)
    loader = pixcl_loader(session, samples, on_gpu)
    take: Any = cuda.start_torch(session).from_dlpack if on_gpu else np.asarray

    def work() -> None:
        for batch in loader:
            take(batch.images)

    def codes(images: Any) -> Pixels:
        return training.codes(take(images).cpu().numpy() if on_gpu else images)

    wanted = np.stack([training.by_pillow(sample) for sample in distinct])
    for batch in loader:
        if not np.array_equal(codes(batch.images), wanted[batch.indices % len(distinct)]):
            raise ValueError("a batch is not Pillow's")
    peers: Peers = (
        {"nvJPEG and PyTorch": partial(loaders.by_nvjpeg, session, samples)}
        if on_gpu
        else {
            "OpenCV": partial(loaders.by_opencv, session, samples),
            "Pillow": partial(loaders.pillow, session, samples),
        }
    )
    return Job(Runner(timed(work), lambda: codes(loader[0].images)), peers)


for _table, _count, _bar in [
    (Table("loader-gpu", gpu=True), 8192, 2),
    (Table("loader-gpu-2", gpu=True, cores=2), 8192, 1.5),
    (Table("loader", cores=1), 1024, 1.2),
    (Table("loader-threads"), 8192, 1.3),
]:
    _table.add(
        "epoch",
        f"{_count:,} files to {'CUDA tensors' if _table.gpu else 'NumPy arrays'}",
        faster(_bar),
        partial(epoch, _count, _table.gpu),
    )
