"""On a real cluster of two processes, one of which is killed on the way."""

import os
import signal

import dask.array
import numpy as np
import pytest
from distributed import Client, KilledWorker
from numpy.testing import assert_array_equal

import pixcl
import pixcl.dask
from pixcl._context import or_default


@pytest.fixture(scope="module")
def client():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    config = {
        "distributed.scheduler.allowed-failures": 1,
        # On a busy machine, the cluster would give up on a worker that is still starting again.
        "distributed.deploy.lost-worker-timeout": "5m",
    }
    with dask.config.set(config), Client(n_workers=2, **options) as client:
        yield client


@pytest.fixture
def kill_once(tmp_path):
    """A function that kills the first process to call it, and a file that shows it did."""
    marker = tmp_path / "killed"

    def kill():
        try:
            marker.touch(exist_ok=False)
        except FileExistsError:
            return
        os.kill(os.getpid(), signal.SIGKILL)

    yield kill
    assert marker.exists()


def test_map_files(client, photo, tmp_path, kill_once):
    paths = [tmp_path / f"{index}.png" for index in range(12)]
    for index, path in enumerate(paths):
        pixcl.open(photo).crop(f"90x70+{30 * index}+0").save(path)
    paths[3].unlink()
    paths[4].write_bytes(paths[4].read_bytes()[:2000])

    def shrink(image, path):
        if path.stem == "7":
            kill_once()
        image.resize("50%").save(path.with_suffix(".jpg"))
        return os.getpid(), id(or_default(None))

    outcomes = pixcl.dask.map_files(shrink, paths)
    assert [outcome.path for outcome in outcomes] == paths
    missing, damaged = (outcome.error for outcome in outcomes if outcome.error)
    assert (missing, damaged) == (outcomes[3].error, outcomes[4].error)
    assert isinstance(missing, pixcl.FileError)
    assert isinstance(missing, FileNotFoundError)
    assert isinstance(damaged, pixcl.FormatError)
    done = [outcome for outcome in outcomes if not outcome.error]
    contexts = {outcome.value for outcome in done}
    assert len(contexts) == len({process for process, _ in contexts})
    for outcome in done:
        expected = pixcl.open(outcome.path).resize("50%").encode("jpg")
        assert outcome.path.with_suffix(".jpg").read_bytes() == expected


def test_a_file_that_kills_every_worker_is_an_error(client, photo):
    (outcome,) = pixcl.dask.map_files(lambda *_: os.kill(os.getpid(), signal.SIGKILL), [photo])
    assert isinstance(outcome.error, KilledWorker)
    (outcome,) = pixcl.dask.map_files(lambda image, _: image.flip(), [photo], client)
    assert_array_equal(outcome.value.to_array(), pixcl.open(photo).to_array()[::-1])


def test_map_overlap(client, photo, kill_once):
    pixels = pixcl.open(photo).to_array()

    def source(block, block_id=None):
        if block_id == (2, 2, 0):
            kill_once()
        return block

    def steps(image):
        return image.unsharp(sigma=2).despeckle().modulate(saturation=130)

    array = dask.array.from_array(pixels, (90, 130, 3)).map_blocks(source, meta=pixels[:0])
    result = pixcl.dask.map_overlap(steps, array)
    assert result.numblocks == (5, 5, 1)
    assert_array_equal(result.compute(), steps(pixcl.from_array(pixels)).to_array())


@pytest.mark.parametrize(
    "steps",
    [
        "-negate",
        "-blur 0x3 -colorspace Gray",
        "-blur 0x12",
        "-blur 0x80",
        "-wavelet-denoise 10%",
        "-seed 1 +noise Gaussian",
        "-local-contrast 30x25",
        "-motion-blur 0x4+30",
        "-rotational-blur 5",
        "( +clone -blur 0x2 ) -compose Multiply -composite",
    ],
)
@pytest.mark.parametrize("channels", [np.s_[:], 0])
def test_blocks_give_the_whole(steps, channels):
    pixels = np.random.default_rng(2).integers(0, 256, (301, 403, 4), np.uint8)[..., channels]
    result = pixcl.dask.map_overlap(steps, dask.array.from_array(pixels, 67))
    expected = pixcl.from_array(pixels).convert(steps).to_array()
    assert result.shape == expected.shape
    assert_array_equal(result.compute(scheduler="synchronous"), expected, strict=True)


@pytest.mark.parametrize(
    ("steps", "name"),
    [
        ("-blur 0x2 -resize 50% -negate", "-resize 50%"),
        ("-negate -equalize", "-equalize"),
        ("-flip", "-flip"),
        (lambda image: image.blur(sigma=1).flop().negate(), "flop"),
        (pixcl.Image.normalize, "normalize"),
    ],
)
def test_steps_that_cannot_be_split_are_named(steps, name):
    huge = dask.array.zeros((100_000, 200_000, 3), chunks=(10_000, 10_000, 3), dtype=np.uint8)
    with pytest.raises(pixcl.ArgumentError) as caught:
        pixcl.dask.map_overlap(steps, huge)
    assert str(caught.value).startswith(f"{name}: it cannot be split")


def test_a_block_of_an_array_past_the_limit_on_pixels():
    huge = dask.array.full((100_000, 200_000), 200, chunks=(100, 20_000), dtype=np.uint8)
    block = pixcl.dask.map_overlap("-blur 0x2 -negate", huge).blocks[700, 9]
    assert_array_equal(block.compute(scheduler="synchronous"), np.full((100, 20_000, 1), 55))


def test_steps_that_compute_on_the_way_are_refused():
    array = dask.array.zeros((64, 64, 3), dtype="uint8", chunks=(32, 32, 3))
    with pytest.raises(pixcl.ArgumentError, match="cannot be split into blocks"):
        pixcl.dask.map_overlap(lambda image: image.blur(sigma=2).keep(), array)


def total(batch):
    return batch.indices.tolist(), batch.images.sum()


def test_batches_are_loaded_on_workers(client, jpegs):
    options = {"shuffle": True, "augment": pixcl.RandomCrop(), "context": pixcl.Context("cpu")}
    loader = pixcl.Loader([*jpegs, b"bad"], 8, 5, **options)
    assert pixcl.dask.map_batches(total, loader, client) == list(map(total, loader))
