"""Halide, compiled for this processor. Like pixcl it computes in float32 and weights by alpha."""

import os
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import numpy as np

from bench import jobs
from bench.inputs import Pixels
from bench.runners import Runner, timed
from bench.session import Session

# The fastest of the shapes from 128x32 to 2048x512, on two cores with AVX2.
TILE_WIDTH, TILE_HEIGHT = 512, 128
GROUP_ROWS, VECTORS = 8, 4


class Pipeline:
    """Over 8-bit RGBA. Its functions take x, y and the channel."""

    def __init__(self, session: Session) -> None:
        os.environ["HL_NUM_THREADS"] = str(session.cores)
        import halide

        session.versions["Halide"] = version("halide")
        self.hl = halide
        self.x, self.y, self.c = map(halide.Var, "xyc")
        self.lanes = halide.get_host_target().natural_vector_size(halide.Float(32))
        self.out = halide.Func()
        self.tile, self.group = halide.Var(), halide.Var()

    def define(self, value: Any) -> Any:
        function = self.hl.Func()
        function[self.x, self.y, self.c] = value
        return function

    def buffer(self, pixels: Pixels) -> Any:
        return self.hl.Buffer(pixels.transpose(2, 0, 1))

    def premultiplied(self, pixels: Pixels) -> Any:
        hl, x, y, c = self.hl, self.x, self.y, self.c
        edged = hl.BoundaryConditions.repeat_edge(
            self.buffer(pixels), [(0, n) for n in pixels.shape[1::-1]]
        )
        value, alpha = (hl.f32(edged[x, y, channel]) * hl.f32(1 / 255) for channel in (c, 3))
        return self.define(hl.select(c == 3, alpha, value * alpha))

    def straight(self, function: Any) -> Any:
        x, y, c = self.x, self.y, self.c
        alpha = function[x, y, 3]
        scale = 1 / self.hl.max(alpha, self.hl.f32(1e-12))
        return self.define(self.hl.select(c == 3, alpha, function[x, y, c] * scale))

    def blur(self, source: Any, sigma: int) -> Any:
        x, y, c = self.x, self.y, self.c
        weights = jobs.gaussian(sigma)[3 * sigma :].tolist()

        def total(at: Callable[[int], Any]) -> Any:
            pairs = (weight * (at(-k) + at(k)) for k, weight in enumerate(weights) if k)
            return sum(pairs, weights[0] * at(0))

        down = self.define(total(lambda k: source[x, y + k, c]))
        along = self.define(total(lambda k: down[x + k, y, c]))
        source.store_at(self.out, self.tile).compute_at(self.out, self.group)
        source.bound(c, 0, 4).reorder(c, x, y).unroll(c).vectorize(x, self.lanes)
        down.compute_at(self.out, self.group).reorder(y, x, c).unroll(y).vectorize(x, self.lanes)
        along.compute_at(self.out, y).vectorize(x, VECTORS * self.lanes)
        return along

    def runner(self, result: Any, like: Pixels) -> Runner:
        """Each tile's rows slide past a ring of the input's, as far as the blur reaches."""
        hl, x, y, c, out = self.hl, self.x, self.y, self.c, self.out
        out[x, y, c] = hl.u8(hl.clamp(result[x, y, c], 0, 1) * 255 + 0.5)
        across, down = hl.Var(), hl.Var()
        width, height = min(TILE_WIDTH, like.shape[1]), min(TILE_HEIGHT, like.shape[0])
        out.bound(c, 0, 4).reorder(c, x, y).unroll(c)
        out.tile(x, y, across, down, x, y, width, height).fuse(across, down, self.tile)
        out.split(y, self.group, y, GROUP_ROWS).parallel(self.tile).vectorize(x, self.lanes)
        out.output_buffer().dim(0).set_stride(4).dim(2).set_stride(1).set_bounds(0, 4)
        out.compile_jit()
        pixels = np.zeros_like(like)
        target = self.buffer(pixels)
        return Runner(timed(lambda: out.realize(target)), lambda: pixels)


def blur(session: Session, pixels: Pixels, sigma: int) -> Runner:
    p = Pipeline(session)
    return p.runner(p.straight(p.blur(p.premultiplied(pixels), sigma)), pixels)


def chain(session: Session, pixels: Pixels, top: Pixels) -> Runner:
    p = Pipeline(session)
    hl, x, y, c = p.hl, p.x, p.y, p.c
    given = p.define(hl.f32(p.buffer(pixels)[x, y, c]) * hl.f32(1 / 255))[x, y, c]
    detail = given - p.straight(p.blur(p.premultiplied(pixels), 2))[x, y, c]
    sharp = p.define(
        hl.clamp(hl.select(hl.abs(2 * detail) < hl.f32(0.05), given, given + detail), 0, 1)
    )
    alpha = sharp[x, y, 3]
    colours = [
        hl.min(sum(hl.f32(weight) * sharp[x, y, k] for k, weight in enumerate(row)), 1) * alpha
        for row in jobs.SEPIA.tolist()
    ]
    above = p.premultiplied(top)
    over = above[x, y, c] + hl.mux(c, [*colours, alpha]) * (1 - above[x, y, 3])
    return p.runner(p.straight(p.define(over)), pixels)
