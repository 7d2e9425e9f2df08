import gc
import io
import weakref

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_array_equal

import pixcl


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_round_trip(rgba, channels, dtype):
    scale = {np.uint8: 1, np.uint16: 251, np.float32: 1 / 256}[dtype]
    array = (rgba[..., :channels].astype(float) * scale).astype(dtype)
    image = pixcl.from_array(array)
    assert (image.height, image.width, image.channels, image.dtype) == (*array.shape, dtype)
    assert_array_equal(np.asarray(image), array, strict=True)


@pytest.mark.parametrize("index", [np.s_[:], np.s_[3:20, 5:31], np.s_[::2], np.s_[4:5]])
def test_packed_rows_are_not_copied(rgba, index):
    image = pixcl.from_array(rgba[index])
    rgba[:] = 255 - rgba // 2
    assert_array_equal(np.asarray(image), rgba[index])


@pytest.mark.parametrize(
    "view",
    [
        lambda a: a[::-1],
        lambda a: a[:, ::-2],
        lambda a: a[..., 2::-1],
        lambda a: a[..., 1],
        lambda a: a[:, 3:4, 1],
        lambda a: a.transpose(1, 0, 2),
        np.asfortranarray,
        lambda a: np.broadcast_to(a[:1], a.shape),
        lambda a: a.astype(">u2"),
        lambda a: a / 256,
        lambda a: np.frombuffer(b"." + a.tobytes(), np.uint16, offset=1).reshape(37, 53, 2),
    ],
)
def test_other_layouts(rgba, view):
    assert_array_equal(np.asarray(pixcl.from_array(view(rgba))), np.atleast_3d(view(rgba)))


def test_an_image_keeps_its_array_alive_and_then_lets_go(rgba):
    array = rgba.copy()
    alive = weakref.ref(array)
    image = pixcl.from_array(rgba).composite(array, compose="Src").flip()
    del array
    gc.collect()
    assert alive() is not None
    assert_array_equal(np.asarray(image), rgba[::-1])
    kept = image.keep()
    del image
    assert alive() is None
    assert_array_equal(np.asarray(kept), rgba[::-1])


def test_flags(rgba):
    assert_array_equal(np.asarray(pixcl.from_array(rgba, bgr=True)), rgba[..., [2, 1, 0, 3]])
    half = np.float32([[[0.25, 0.125, 0.5, 0.5]]])
    assert pixcl.from_array(half, premultiplied=True).to_array().tolist() == [[[0.5, 0.25, 1, 0.5]]]
    assert pixcl.from_array(np.array([[True, False]])).to_array().tolist() == [[[255], [0]]]


def test_to_array_scales_and_asarray_casts(rgba):
    image = pixcl.from_array(rgba)
    assert_array_equal(image.to_array(np.uint16, channels=3), rgba[..., :3] * np.uint16(257))
    assert_array_equal(np.asarray(image, np.float32), rgba)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "RGBa", "CMYK", "YCbCr"])
def test_pillow_modes(rgba, mode):
    source = PIL.Image.fromarray(rgba if mode.endswith(("A", "a")) else rgba[..., :3]).convert(mode)
    assert_array_equal(pixcl.from_array(source).to_array(channels=4), source.convert("RGBA"))


def test_pillow_transparency_and_16_bits(rgba):
    palette = PIL.Image.fromarray(rgba[..., :3]).quantize(4)
    palette.info["transparency"] = 2
    assert_array_equal(np.asarray(pixcl.from_array(palette)), palette.convert("RGBA"))
    deep = rgba[..., 0] * np.uint16(251)
    assert_array_equal(np.asarray(pixcl.from_array(PIL.Image.fromarray(deep)))[..., 0], deep)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_to_pillow(rgba, channels):
    array = rgba[..., :channels]
    assert_array_equal(np.atleast_3d(pixcl.from_array(array).to_pillow()), array)


def test_a_notebook_gets_a_png(rgba):
    assert_array_equal(PIL.Image.open(io.BytesIO(pixcl.from_array(rgba)._repr_png_())), rgba)


@pytest.mark.parametrize(
    ("array", "error", "text"),
    [
        (np.zeros((2, 2), np.int64), TypeError, "int64"),
        (np.zeros(5, np.uint8), ValueError, r"\(5,\)"),
        (np.zeros((3, 8, 8), np.uint8), ValueError, "channels"),
        (np.zeros((0, 8), np.uint8), pixcl.Error, "8x0"),
        (np.broadcast_to(np.uint8(0), (1, 2**32 + 1)), pixcl.LimitError, "side"),
    ],
)
def test_bad_arrays(array, error, text):
    with pytest.raises(error, match=text):
        pixcl.from_array(array)
