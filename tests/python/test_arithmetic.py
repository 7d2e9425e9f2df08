"""Operators and statistics against NumPy's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pixcl


@pytest.mark.parametrize(
    "formula",
    [
        lambda a, b: a + b,
        lambda a, b: abs(a - b) * 3,
        lambda a, b: (a - (0.4, 0.5, 0.6)) / [0.2, 0.3, 0.4],
        lambda a, b: 1 - a * b,
        lambda a, b: np.float64(1) - np.float32(0.5) * a + np.int64(2) * b,
        lambda a, b: -a / (b + 1),
        lambda a, b: 2 / (0.5 + a) + 2 * b,
        lambda a, b: a**2.2 + 2**b,
        lambda a, b: (a - b) ** 2 + (a - b) ** 3,
    ],
)
def test_operators(context, rgba, formula):
    a, b = rgba[..., :3], rgba[::-1, :, 1:]
    got = formula(*(pixcl.from_array(each, context=context) for each in (a, b)))
    assert_allclose(got.to_array(np.float32), formula(a / 255, b / 255), rtol=1e-5, atol=1e-6)


def test_alpha_is_kept_unless_it_has_a_number(rgba):
    image = pixcl.from_array(rgba)
    assert_array_equal((1 - image).to_array(), np.dstack([255 - rgba[..., :3], rgba[..., 3]]))
    assert_array_equal((image * (1, 1, 1, 0) + (0, 1)).to_array()[..., 3], 255)


def test_other_operands(rgba):
    image = pixcl.from_array(rgba)
    assert_array_equal(image - rgba, 0)
    assert isinstance(rgba + image, np.ndarray)
    with pytest.raises(TypeError):
        image + "1"
    with pytest.raises(pixcl.ArgumentError, match="the source is 5x5"):
        image + image.resize((5, 5))


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize(("dtype", "full"), [("uint8", 255), ("uint16", 65535), ("float32", 1)])
def test_statistics(context, dtype, full, channels):
    random = np.random.default_rng(channels)
    shares = random.normal(0.5, 0.4, (61, 47, channels))
    pixels = (shares if full == 1 else np.clip(shares, 0, 1) * full).astype(dtype)
    found = pixcl.from_array(pixels, context=context).statistics()
    numbers = pixels.reshape(-1, channels).astype(float) / full
    for got, wanted in [
        (found.minimum, numbers.min(0)),
        (found.maximum, numbers.max(0)),
        (found.mean, numbers.mean(0)),
        (found.deviation, numbers.std(0)),
    ]:
        assert_allclose(got, wanted, rtol=1e-9)
    steps = np.clip(numbers * 256, 0, 255).astype(int)
    assert_array_equal(found.histogram, [np.bincount(one, minlength=256) for one in steps.T])


def test_statistics_leave_out_what_is_not_finite(context):
    pixels = np.array([[1e30, np.nan, -1e30, np.inf, 3]], np.float32)
    found = pixcl.from_array(pixels, context=context).statistics()
    assert (found.minimum, found.maximum) == ((np.float32(-1e30),), (np.float32(1e30),))
    assert_allclose(found.mean, 1)
    assert found.histogram.sum() == 3


def test_statistics_of_arithmetic_are_not_clamped(rgba):
    moved = pixcl.from_array(rgba[..., :3]) - 0.5
    for image in moved, moved.keep():
        assert_allclose(image.statistics().mean, rgba[..., :3].mean((0, 1)) / 255 - 0.5, atol=1e-6)
