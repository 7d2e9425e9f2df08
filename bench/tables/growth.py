"""Time in memory, and a whole process's peak memory, when one thing grows tenfold."""

from dataclasses import replace
from functools import partial

import numpy as np
import PIL.Image
import PIL.ImageFilter

from bench import jobs
from bench.bars import Bar
from bench.harness import Job, Peers, Reference, Table
from bench.inputs import Pixels, photograph
from bench.runners import Runner
from bench.session import Session

GROWTH = Table("growth", cores=2, layout={"growth": True})

# A tenth over ten allows for caches and for noise.
LINEAR = Bar("11x", lambda _, row: None if row.ratio is None else 11 * row.ratio >= 1)


def blurs(session: Session, size: tuple[int, int], sigma: int, count: int) -> Runner:
    steps = jobs.blur(sigma) * count
    runner = session.in_memory(steps, photograph(*session.size(*size)))
    command = [session.pixcl, "convert", "--device", "cpu", session.jpeg(*size), *steps]
    return replace(runner, tolerance=None, weigh=[*map(str, command), session.scratch / "out.jpg"])


def tenfold(size: tuple[int, int], sigma: int, count: int, session: Session) -> Job:
    def one_blur() -> Pixels:
        gaussian = PIL.ImageFilter.GaussianBlur(sigma * count**0.5)
        return np.asarray(PIL.Image.fromarray(photograph(*session.size(*size))).filter(gaussian))

    return Job(
        blurs(session, size, sigma, count),
        {"before": lambda: blurs(session, BASE, 2, 1)},
        {"Pillow": Reference(one_blur, tolerance=1.5)},
    )


BASE = 3000, 2000
GROWTH.add("pixels", "A blur of 6 MP, then 60 MP", LINEAR, partial(tenfold, (9487, 6325), 2, 1))
GROWTH.add("radius", "Radius 6, then 60", LINEAR, partial(tenfold, BASE, 20, 1))
GROWTH.add("chain", "One blur, then ten", LINEAR, partial(tenfold, BASE, 2, 10))


def stretches(session: Session, count: int) -> Runner:
    steps = [*jobs.blur(2), "-normalize"] * count
    return replace(session.in_memory(steps, photograph(*session.size(*BASE))), tolerance=None)


@GROWTH.row("surveys", "Three blurs with `-normalize`, then thirty", LINEAR)
def surveys(session: Session) -> Job:
    def step_by_step() -> Pixels:
        context = session.context("cpu")
        image = context.wrap(photograph(*session.size(*BASE)).astype(np.float32) / 255)
        for _ in range(30):
            image = context.steps([*jobs.blur(2), "-normalize"], [image]).keep()
        result = image.blank()
        image.read(result)
        return np.asarray(np.rint(255 * result), np.uint8)

    before: Peers = {"before": lambda: stretches(session, 3)}
    return Job(stretches(session, 30), before, {"each step alone": Reference(step_by_step, 0.5)})
