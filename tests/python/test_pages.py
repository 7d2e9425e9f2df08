import io

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_array_equal

import pixcl


@pytest.mark.parametrize("name", ["out.tif", "out.png", "out.gif", "out.webp"])
def test_pages_are_saved_and_read_again(tmp_path, name):
    def frames():
        pixels = np.zeros((9, 14, 3), np.uint8)  # which is used again for each
        for i in range(4):
            pixels[:, 3 * i :] = 50 * i + 9
            yield pixcl.from_array(pixels).timing(delay=(i + 1) / 10, loop=2)

    options = {"compress": "lossless"} if name == "out.webp" else {}
    pixcl.save_pages(frames(), tmp_path / name, **options)
    assert PIL.Image.open(tmp_path / name).n_frames == 4
    pages = list(pixcl.open(tmp_path / name).pages())
    assert_array_equal([p.to_array(channels=3) for p in pages], [f.to_array() for f in frames()])
    if name != "out.tif":
        assert [page.delay for page in pages] == pytest.approx([0.1, 0.2, 0.3, 0.4])
        assert pages[0].loop == 2


def test_a_failure_leaves_the_old_file(tmp_path, rgba):
    def pages():
        yield from (rgba, rgba)
        raise KeyError

    (tmp_path / "out.tif").write_bytes(b"old")
    with pytest.raises(KeyError):
        pixcl.save_pages(pages(), tmp_path / "out.tif")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_mistakes(rgba):
    for pages, name, message in [
        ([], "tif", "no picture"),
        ([rgba, rgba], "bmp", "only one picture"),
        ([rgba[:9], rgba], "gif", "does not fit"),
    ]:
        with pytest.raises(pixcl.ArgumentError, match=message):
            pixcl.save_pages(pages, io.BytesIO(), name)


def test_opening_with_options(photo):
    drawing = b"<svg xmlns='http://www.w3.org/2000/svg' width='1in' height='2in'/>"
    assert pixcl.open(drawing, density=30).to_array().shape[:2] == (60, 30)
    exif, file = PIL.Image.Exif(), io.BytesIO()
    exif[0x112] = 8
    PIL.Image.open(photo).save(file, "JPEG", exif=exif)
    stored = pixcl.open(file.getvalue(), upright=False)
    assert stored.width == 600
    assert_array_equal(stored.auto_orient(), pixcl.open(file.getvalue()))


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp", "a.avif", "a.jxl"])
def test_what_moves_over_nothing_leaves_no_trail(tmp_path, name):
    frames = [np.dstack([[255 * alpha]] * 4) for alpha in np.eye(3, dtype=np.uint8)]
    pixcl.save_pages(frames, tmp_path / name, quality=100)
    alphas = [np.asarray(page)[0, :, 3] for page in pixcl.open(tmp_path / name).pages()]
    assert np.array_equal(alphas, 255 * np.eye(3))
