import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_array_equal

import pixcl


@pytest.mark.parametrize("resample", PIL.Image.Resampling, ids=lambda each: each.name)
def test_every_sample_is_pillows(context, resample):
    random = np.random.default_rng(int(resample))
    for case in range(200 if context._options["device"] == "cpu" else 6):
        width, height, *size = random.integers(1, random.choice([4, 40, 200], 4)).tolist()
        pixels = random.integers(0, 256, (height, width, 1 + case % 4), np.uint8)
        if case % 3 == 0:  # edges that overshoot
            pixels = pixels // 128 * np.uint8(255)
        box = np.sort(random.uniform(0, (width, height), (2, 2)), 0).ravel().tolist()
        box = box if case % 5 < 3 else None
        picture = PIL.Image.fromarray(pixels[..., 0] if case % 4 == 0 else pixels)
        got = pixcl.from_array(pixels, context=context).pillow_resize(size, resample.name, box)
        assert_array_equal(got.to_array(), np.atleast_3d(picture.resize(size, resample, box)))


def test_a_box_outside_the_picture_is_refused(rgba):
    with pytest.raises(pixcl.ArgumentError, match="not within 53x37"):
        pixcl.from_array(rgba).pillow_resize((8, 8), box=(0, 0, 54, 37))
