import io
import pickle
import subprocess
import sys
import tarfile
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pixcl


def places(loader):
    return [batch.indices.tolist() for batch in loader]


@pytest.mark.parametrize("prefetch", [0, 2])
def test_batches_come_in_order(context, jpegs, prefetch):
    loader = pixcl.Loader(jpegs, 8, 10, prefetch=prefetch, context=context)
    batches = list(loader)
    assert [len(batch.images) for batch in batches] == [10, 10, 4]
    got = np.concatenate([batch.images for batch in batches])
    assert_array_equal(got, pixcl.load_batch(jpegs, 8).images)


def test_the_seed_and_the_epoch_decide_everything(jpegs):
    def make(seed):
        return pixcl.Loader(jpegs, 8, 24, shuffle=True, seed=seed, augment=pixcl.RandomCrop())

    loader = make(1)
    (first,), (second,), (other,) = loader, loader, make(2)
    assert len({tuple(batch.indices) for batch in (first, second, other)}) == 3
    resumed = pickle.loads(pickle.dumps(make(1)))
    assert_array_equal(resumed[0].images, first.images)
    resumed.set_epoch(1)
    assert_array_equal(resumed[-1].images, second.images)


@pytest.mark.parametrize("count", range(1, 25))
def test_ranks_take_each_file_once_in_equally_many_batches(jpegs, count):
    for world_size, batch_size in (1, 5), (3, 2), (4, 3), (2, 1):
        ranks = [
            {"shuffle": True, "rank": rank, "world_size": world_size} for rank in range(world_size)
        ]
        shares = [places(pixcl.Loader(jpegs[:count], 2, batch_size, **rank)) for rank in ranks]
        assert sorted(i for share in shares for batch in share for i in batch) == list(range(count))
        assert all(len(batch) <= batch_size for share in shares for batch in share)
        if batch_size > 1 and count >= world_size:
            assert len({len(share) for share in shares}) == 1
        for rank in ranks:
            full = places(pixcl.Loader(jpegs[:count], 2, batch_size, drop_last=True, **rank))
            assert list(map(len, full)) == [batch_size] * (count // (batch_size * world_size))


def test_a_files_own_options_follow_it(jpegs):
    random = np.random.default_rng(0)
    options = {"flop": random.random(24) < 0.5, "gain": random.random(24), "channels": 1}
    options["crop"] = [(0, i % 3, 9, 9) for i in range(24)]
    wanted = pixcl.load_batch(jpegs, 8, **options).images
    for batch in pixcl.Loader(jpegs, 8, 7, shuffle=True, **options):
        assert_array_equal(batch.images, wanted[batch.indices])


def test_random_crops_keep_to_their_ranges(photo):
    augment = pixcl.RandomCrop(area=(0.1, 0.3), aspect=(0.5, 2))
    (batch,) = pixcl.Loader([photo] * 200, 2, augment=augment)
    width, height = (batch.crops[:, 2:] - batch.crops[:, :2]).T
    shares, aspects = width * height / 240_000, width / height
    assert 0.099 < shares.min() < 0.11 < 0.29 < shares.max() < 0.302
    assert 0.49 < aspects.min() < 0.55 < 1.8 < aspects.max() < 2.02


def test_bad_files_are_left_out(jpegs):
    files = [jpegs[0], b"bad", jpegs[1], b"bad", b"bad", b"bad", jpegs[2]]
    loader = pixcl.Loader(files, 8, 3, flop=[0, 0, 1, 0, 0, 0, 0])
    assert loader[1].images.shape == (0, 3, 8, 8)
    first, last = loader
    assert (first.indices.tolist(), list(first.errors), last.indices.tolist()) == ([0, 2], [1], [6])
    assert_array_equal(first.images, pixcl.load_batch(jpegs[:2], 8, flop=[0, 1]).images)


def test_nothing_but_bad_files_is_an_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        list(pixcl.Loader([tmp_path / "absent.jpg"] * 3, 8, 2))


def test_leaving_early_leaves_no_thread(jpegs):
    before = threading.active_count()
    for _ in pixcl.Loader(jpegs * 50, 8, 4):
        break
    assert threading.active_count() == before


def test_memory_is_flat(photo):
    """Over 100,000 pictures, by the peak of a fresh process."""
    program = f"""
import pixcl, re
file = pixcl.open({str(photo)!r}).resize("32x32").encode("jpg")
loader = pixcl.Loader([file] * 10_000, 16, 250, augment=pixcl.RandomCrop())
for epoch in range(11):
    assert sum(len(batch.images) for batch in loader) == 10_000
    print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
    environment = {"PYTHONPATH": pixcl.__path__[0] + "/..", "PIXCL_DEVICE": "cpu"}
    environment["MALLOC_ARENA_MAX"] = "1"  # or the peak follows which threads happen to overlap
    peaks = subprocess.check_output([sys.executable, "-c", program], env=environment).split()
    assert int(peaks[-1]) - int(peaks[0]) < 5000  # kB


@pytest.mark.parametrize(
    "options",
    [{"batch_size": 0}, {"rank": 2, "world_size": 2}, {"flop": [1, 0]}, {"out": np.empty(1)}],
)
def test_bad_arguments_are_refused_at_once(jpegs, options):
    with pytest.raises(pixcl.ArgumentError):
        pixcl.Loader(jpegs, 8, **options)


def test_open_files_are_read_in_every_epoch(jpegs):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for file in jpegs:
            member = tarfile.TarInfo("picture.jpg")
            member.size = len(file)
            tar.addfile(member, io.BytesIO(file))
    archive.seek(0)
    wanted = pixcl.load_batch(jpegs, 8).images
    with tarfile.open(fileobj=archive) as tar:
        loader = pixcl.Loader([tar.extractfile(member) for member in tar], 8, 2, prefetch=4)
        for _ in range(2):
            assert_array_equal(np.concatenate([batch.images for batch in loader]), wanted)


class Labelled:
    """As a pandas Series that has been shuffled."""

    def __init__(self, files):
        self.files = dict(reversed(list(enumerate(reversed(files)))))
        self.iloc = files

    def __getitem__(self, label):
        return self.files[label]

    def __iter__(self):
        return iter(self.files.values())

    def __len__(self):
        return len(self.files)


@pytest.mark.parametrize("kind", [iter, Labelled])
def test_indices_are_places_in_the_order_given(jpegs, kind):
    (batch,) = pixcl.Loader(kind(jpegs), 8)
    assert_array_equal(batch.images, pixcl.load_batch(jpegs, 8).images[batch.indices])


def test_a_set_has_one_order_in_every_process():
    assert pixcl.Loader(set("hgfedcba"), 8).files == list("abcdefgh")


def test_an_empty_batch_has_the_others_type():
    assert pixcl.Loader([b"bad"], 8, dtype="uint8")[0].images.dtype == np.uint8
