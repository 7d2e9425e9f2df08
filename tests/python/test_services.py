"""What programs that run for long rely on."""

import copy
import io
import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pixcl

SLOW_CALLS = {
    "save": lambda image, path: image.save(path),
    "encode": lambda image, path: image.encode("jpg"),
    "to_array": lambda image, path: image.to_array(),
    "keep": lambda image, path: image.keep(),
    "statistics": lambda image, path: image.statistics(),
    "diff": lambda image, path: pixcl.diff(image, image.negate()),
}


def interrupted(work):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    timer = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        work()
    timer.join()


@pytest.mark.timeout(60)
@pytest.mark.parametrize("name", SLOW_CALLS)
def test_ctrl_c_stops_a_call_that_would_take_hours(photo, tmp_path, name):
    image = pixcl.open(photo).resize("16000x16000").convert("-despeckle " * 40)
    (tmp_path / "out.png").write_bytes(b"old")
    interrupted(lambda: SLOW_CALLS[name](image, tmp_path / "out.png"))
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
    assert pixcl.open(photo).to_array().any()


@pytest.mark.timeout(60)
def test_ctrl_c_stops_a_batch(photo):
    files = [pixcl.open(photo).resize("3000x3000").encode("jpg")] * 30_000
    interrupted(lambda: pixcl.load_batch(files, 8))
    interrupted(lambda: list(pixcl.Loader(files, 8, 15_000)))


def python(program, **environment):
    environment = os.environ | environment | {"PYTHONPATH": pixcl.__path__[0] + "/.."}
    command = [sys.executable, "-c", "import pixcl\n" + program]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_an_image_is_saved_at_exit(photo, tmp_path):
    save = f"pixcl.open({str(photo)!r}).save, {str(tmp_path / 'out.png')!r}"
    assert python(f"import atexit; atexit.register({save})").stderr == ""
    assert pixcl.open(tmp_path / "out.png").width == 600


def test_the_environment_gives_the_threads():
    program = "print(pixcl.Context({}).devices()['devices'][0]['units'])"
    assert python(program.format(""), PIXCL_THREADS="5").stdout == "5\n"
    assert python(program.format("threads=3"), PIXCL_THREADS="5").stdout == "3\n"
    assert "PIXCL_THREADS" in python(program.format(""), PIXCL_THREADS="many").stderr


def test_a_context_pickles(photo):
    context = pixcl.Context("cpu", max_pixels=100)
    first, second = (pickle.loads(pickle.dumps(context)) for _ in range(2))
    assert first is second
    assert copy.deepcopy(context) is context
    with pytest.raises(pixcl.LimitError):
        pixcl.open(photo, context=first)


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview, io.BytesIO])
def test_bytes_may_take_any_form(rgba, kind):
    image = pixcl.from_array(rgba)
    data = image.encode("png")
    assert_array_equal(pixcl.open(kind(data)), rgba)
    assert not pixcl.diff(kind(data), image).different
    assert_array_equal(image.composite(kind(data)), image.composite(image))


class Trickle(io.RawIOBase):
    taken = b""

    def write(self, data):
        self.taken += bytes(data[:100])
        return len(data[:100])


def test_saving_to_an_open_file(rgba, tmp_path):
    image, trickle = pixcl.from_array(rgba), Trickle()
    with (tmp_path / "out.webp").open("wb") as file:
        image.save(file, quality=40)
    assert (tmp_path / "out.webp").read_bytes() == image.encode("webp", quality=40)
    image.save(trickle, "png")
    assert trickle.taken == image.encode("png")
    with pytest.raises(pixcl.ArgumentError, match="format="):
        image.save(io.BytesIO())
    with (tmp_path / "out.webp").open() as text, pytest.raises(pixcl.ArgumentError, match="rb"):
        pixcl.open(text)


def test_a_view_with_axes_is_an_array(rgba):
    assert not pixcl.diff(memoryview(rgba), np.array(rgba)).different


def test_a_blur_that_shares_a_kernel_has_the_cpus_floats(opencl):
    pixels = np.random.default_rng(0).normal(0, 1, (70, 90, 1)).astype(np.float32)
    pixels[30, 40] = np.inf
    for sigma in 0.3, 0.6, 1.5, 2, 2.3, 3:
        got, wanted = (
            pixcl.from_array(pixels, context=c).blur(sigma=sigma) for c in (opencl, None)
        )
        assert_array_equal(got, wanted)
