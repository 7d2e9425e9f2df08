"""What a row's job is made from: the build under test, input files, and pixcl's runners."""

import json
import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import PIL.Image

from bench import inputs, library
from bench.inputs import Pixels
from bench.runners import Command, Runner, execute, process, timed


class Session:
    def __init__(self, build: Path, scratch: Path, gpu: str, shrink: int) -> None:
        self.pixcl = build / "pixcl"
        self.scratch = scratch
        self.gpu = gpu  # as --device takes it
        self.shrink = shrink
        self.cores = 1  # that the current table may use
        self.versions: dict[str, str] = {}  # of what the current table has used
        self._library = build / "libpixcl.so"
        self._contexts: dict[tuple[str, int], library.Context] = {}

    def size(self, width: int, height: int) -> tuple[int, int]:
        return max(width // self.shrink, 64), max(height // self.shrink, 64)

    def note_version(self, name: str, command: Command) -> None:
        if name not in self.versions:
            done = execute(command)
            found = re.search(r"\d+\.\d[\d.-]*", done.stdout + done.stderr)
            self.versions[name] = found[0] if found else ""

    @cached_property
    def gpu_name(self) -> str | None:
        listing = json.loads(execute([self.pixcl, "devices", "--json"]).stdout)
        wanted = [
            device["name"]
            for device in listing["devices"]
            if device["id"].startswith("opencl")
            and (self.gpu in ("opencl", device["id"], device["type"]))
        ]
        return str(wanted[0]) if wanted else None

    # Files

    def file(self, name: str, pixels: Callable[[], Pixels], **options: Any) -> Path:
        """The input file `name`, which Pillow writes with `options` on first use."""
        path = self.scratch / name
        if not path.exists():
            PIL.Image.fromarray(pixels()).save(path, **options)
        return path

    def jpeg(self, width: int, height: int) -> Path:
        """The photograph as baseline 4:2:0."""
        size = self.size(width, height)
        self.versions["input"] = "photograph" if inputs.PHOTOGRAPH.exists() else "synthetic"
        name = f"photo-{width}x{height}.jpg"
        return self.file(name, lambda: inputs.photograph(*size), quality=90, subsampling="4:2:0")

    def album_photo(self, index: int) -> Path:
        """One of several different crops of 12 MP."""
        pixels = partial(inputs.photograph, *self.size(4000, 3000), 50 * index)
        return self.file(f"part-{index}.jpg", pixels, quality=90, subsampling="4:2:0")

    def convert(self, source: Path, steps: Sequence[str], output: str) -> Runner:
        """The whole process of `pixcl convert`, which writes the scratch file `output`."""
        path = self.scratch / output
        return process([self.pixcl, "convert", source, *steps, path], path, tolerance=0)

    # Memory

    def context(self, device: str, threads: int | None = None) -> library.Context:
        key = device, threads or self.cores
        if key not in self._contexts:
            self._contexts[key] = library.Context(self._library, device=device, threads=key[1])
        return self._contexts[key]

    def in_memory(
        self, steps: Sequence[str], *images: Pixels, device: str = "cpu", threads: int | None = None
    ) -> Runner:
        """Wall time from the caller's memory to the caller's memory, planning included."""
        context = self.context(device, threads)

        def chain() -> library.Image:
            return context.steps(steps, [context.wrap(pixels) for pixels in images])

        result = chain().blank()
        return Runner(timed(lambda: chain().read(result)), lambda: result, tolerance=0)

    def cpu_bytes(self, steps: Sequence[str], *images: Pixels) -> Pixels:
        runner = self.in_memory(steps, *images)
        runner.run()
        return runner.output()

    @cached_property
    def profiled_gpu(self) -> library.Context:
        context = library.Context(self._library, device=self.gpu)
        context.record_passes()
        return context

    def time_passes(self, work: Callable[[], object]) -> float:
        """The time that OpenCL's events give for the passes that `work` runs on profiled_gpu."""
        passes = self.profiled_gpu.pass_seconds
        passes.clear()
        work()
        if not passes:
            raise RuntimeError("no pass was reported")
        return sum(passes)

    def on_gpu(self, steps: Sequence[str], *images: Pixels) -> Runner:
        """The passes' time from images on the device to an image on the device."""
        context = self.profiled_gpu
        kept = [context.wrap(pixels).keep() for pixels in images]
        last: list[library.Image] = []

        def run() -> float:
            last.clear()
            chain = context.steps(steps, kept)  # anew, or its histograms would be taken only once
            return self.time_passes(lambda: last.append(chain.keep()))

        return Runner(run, lambda: last[0].read(), passes=lambda: len(context.pass_seconds))
