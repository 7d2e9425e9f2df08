import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal

import pixcl


def blurred(source):
    image = source if isinstance(source, pixcl.Image) else pixcl.open(source)
    return image.blur(sigma=2)


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_multiprocessing(photo, method):
    expected = blurred(photo).to_array()  # which starts this process's threads before the fork
    with multiprocessing.get_context(method).Pool(2) as pool:
        results = pool.map_async(blurred, [photo, pixcl.open(photo)] * 2).get(timeout=100)
    for result in results:
        assert_array_equal(result.to_array(), expected)


def test_threads_share_an_image(photo):
    image = pixcl.open(photo)

    def work(sigma):
        return image.blur(sigma=sigma).to_array()

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(work, range(8)))
    for sigma, result in enumerate(results):
        assert_array_equal(result, work(sigma))


def test_the_gil_is_released(photo, tmp_path):
    """The picture is larger than a pipe, so save() returns only if Python runs meanwhile."""
    pipe = tmp_path / "pipe.png"
    os.mkfifo(pipe)
    image = pixcl.open(photo)
    writer = threading.Thread(target=image.save, args=[pipe])
    writer.start()
    data = pipe.read_bytes()
    writer.join()
    assert_array_equal(pixcl.open(data).to_array(), image.to_array())
