"""load_batch() against the same steps in Pillow and NumPy."""

import io

import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pixcl

from .conftest import encoded

MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
BYTES = {"dtype": "uint8", "layout": "NHWC"}


def opened(file, mode="RGB"):
    return PIL.ImageOps.exif_transpose(PIL.Image.open(io.BytesIO(file))).convert(mode)


def resized(files, size, mode="RGB"):
    return np.stack([opened(f, mode).resize(size, PIL.Image.Resampling.BILINEAR) for f in files])


@pytest.mark.parametrize("resample", PIL.Image.Resampling, ids=lambda each: each.name)
def test_crops_boxes_and_flips_are_pillows(context, jpegs, resample):
    random = np.random.default_rng(int(resample))
    size = tuple(random.integers(1, 90, 2).tolist())
    crops, boxes, wanted = [], [], []
    flops, flips = random.random((2, len(jpegs))) < 0.5
    for i, file in enumerate(jpegs):
        picture = opened(file)
        corner = random.integers(0, picture.size)
        crops.append(
            [*corner.tolist(), *random.integers(corner + 1, np.add(picture.size, 1)).tolist()]
        )
        picture = picture.crop(crops[-1])
        box = np.sort(random.uniform(0, picture.size, (2, 2)), 0).ravel().tolist()
        boxes.append(box if i % 2 else [0, 0, *picture.size])
        pixels = np.asarray(picture.resize(size, resample, boxes[-1]))
        wanted.append(pixels[:: -1 if flips[i] else 1, :: -1 if flops[i] else 1])
    batch = pixcl.load_batch(
        jpegs,
        size,
        crop=crops,
        box=boxes,
        flop=flops,
        flip=flips,
        resample=resample,
        context=context,
        **BYTES,
    )
    assert_array_equal(batch.images, wanted)
    assert_array_equal(batch.crops, crops)
    assert_array_equal(batch.sizes, [opened(file).size for file in jpegs])
    assert batch.errors == {}


def test_a_short_side_is_resized_and_the_middle_taken(context, jpegs):
    wanted = []
    for picture in map(opened, jpegs):
        size = [int(37 * side / min(picture.size)) for side in picture.size]
        left, top = round((size[0] - 32) / 2), round((size[1] - 30) / 2)
        picture = picture.resize(size, PIL.Image.Resampling.BICUBIC)
        wanted.append(picture.crop((left, top, left + 32, top + 30)))
    batch = pixcl.load_batch(
        jpegs, (32, 30), short_side=37, resample="bicubic", context=context, **BYTES
    )
    assert_array_equal(batch.images, np.stack(wanted))


@pytest.mark.parametrize(
    ("window", "crop"),
    [
        ((0.25, 1.5, 0, 0), (0, 0, 300, 200)),
        ((0.25, 1.5, 1, 1), (300, 200, 600, 400)),
        ((1, 1, 0.5, 0.5), (100, 0, 500, 400)),
        ((1e-9, 1, 0, 1), (0, 399, 1, 400)),
    ],
)
def test_a_window_is_a_crop_by_shares(photo, window, crop):
    batch = pixcl.load_batch([photo], 16, window=window)
    assert_array_equal(batch.crops, [crop])
    assert_array_equal(batch.images, pixcl.load_batch([photo], 16, crop=crop).images)


@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_other_files_are_converted_as_pillow_does(context, photo, rgba, mode):
    picture = PIL.Image.open(photo).resize((90, 70))
    files = [encoded(picture.convert(each), "PNG") for each in ("RGB", "L", "LA", "P", "1")]
    files += [encoded(PIL.Image.fromarray(rgba), "PNG"), encoded(picture, "TIFF")]
    files += [
        encoded(picture, "WEBP", lossless=True),
        encoded(picture),
        encoded(picture.convert("L")),
    ]
    for orientation in range(2, 9):
        exif = PIL.Image.Exif()
        exif[0x112] = orientation
        files.append(encoded(picture, exif=exif))
    batch = pixcl.load_batch(files, (40, 24), channels=len(mode), context=context, **BYTES)
    assert_array_equal(batch.images, resized(files, (40, 24), mode).reshape(batch.images.shape))


@pytest.mark.parametrize("layout", ["NCHW", "NHWC"])
def test_each_type_is_normalised_and_rounded(context, jpegs, layout):
    gain = np.random.default_rng(0).uniform(0.5, 1.5, (len(jpegs), 3))
    codes = np.minimum(resized(jpegs, (33, 21)) * gain[:, None, None], 255)
    axes = (0, 3, 1, 2) if layout == "NCHW" else (0, 1, 2, 3)

    def load(dtype, **options):
        options |= {"gain": gain, "dtype": dtype, "layout": layout, "context": context}
        return pixcl.load_batch(jpegs, (33, 21), **options).images

    assert_allclose(load("uint8"), codes.transpose(axes), atol=0.5001)
    floats = load("float32", mean=MEAN, deviation=DEVIATION)
    assert_allclose(floats, ((codes / 255 - MEAN) / DEVIATION).transpose(axes), atol=1e-6)
    assert_array_equal(load(np.float16, mean=MEAN, deviation=DEVIATION), floats.astype(np.float16))
    assert_array_equal(load("float16", deviation=3e4), load("float32", deviation=3e4).astype("f2"))


def test_steps_run_on_every_picture(context, jpegs):
    steps = "-modulate 110,60 -gamma 1.4"
    batch = pixcl.load_batch(jpegs, 20, steps=steps, layout="NHWC", context=context)
    wanted = [pixcl.from_array(each).convert(steps) for each in resized(jpegs, (20, 20))]
    assert_allclose(
        batch.images, np.clip([w.to_array(np.float32) for w in wanted], 0, 1), atol=3e-7
    )


@pytest.mark.parametrize("steps", ["-blur 0x1", "-flip", "-equalize", "-resize 50%", "-roll +0+1"])
def test_steps_that_would_mix_pictures_are_refused(jpegs, steps):
    with pytest.raises(pixcl.ArgumentError):
        pixcl.load_batch(jpegs, 20, steps=steps)


def test_steps_that_go_by_position_are_refused(jpegs, tmp_path):
    path = tmp_path / "clouds.svg"
    path.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><filter id="f">'
        '<feTurbulence baseFrequency="0.1"/></filter></svg>'
    )
    with pytest.raises(pixcl.ArgumentError, match="whatever its place"):
        pixcl.load_batch(jpegs, 20, steps=["-svg-filter", f"{path}#f"])


def test_a_picture_too_long_for_its_short_side_fails_alone(jpegs):
    line = encoded(PIL.Image.new("L", (1, 60_000)), "PNG")
    batch = pixcl.load_batch([line, jpegs[0]], 8, short_side=300)
    assert {i: type(error) for i, error in batch.errors.items()} == {0: pixcl.LimitError}


def test_each_picture_draws_its_own_noise(jpegs):
    first, second = pixcl.load_batch(jpegs[:1] * 2, 20, steps="-seed 1 +noise Gaussian").images
    assert 0.01 < np.std(first - second) < 0.2


def test_a_bad_file_fails_alone(context, jpegs, tmp_path, caplog):
    whole = max(jpegs[:4], key=len)
    files = [jpegs[0], whole[: len(whole) // 2], tmp_path / "absent.jpg", b"", b"text", jpegs[1]]
    batch = pixcl.load_batch(files, 12, mean=0.5, layout="NHWC", context=context)
    assert list(batch.errors) == [1, 2, 3, 4]
    assert isinstance(batch.errors[1], pixcl.FormatError)
    assert isinstance(batch.errors[2], FileNotFoundError)
    assert "absent.jpg" in caplog.text
    assert not batch.images[1:5].any()
    assert_allclose(batch.images[::5], resized(jpegs[:2], (12, 12)) / 255 - 0.5, atol=1e-6)


def test_damage_gives_what_opening_the_file_does(context, jpegs):
    random, files = np.random.default_rng(5), []
    for file in jpegs * 4:
        damaged = np.frombuffer(file, np.uint8).copy()
        damaged[random.integers(len(file) // 2, len(file), 2)] = random.integers(0, 256, 2)
        files.append(damaged.tobytes())
    batch = pixcl.load_batch(files, 9, crop=(1, 2, 8, 9), context=context, **BYTES)
    assert 0 < len(batch.errors) < len(files)
    for i, file in enumerate(files):
        try:
            pixels = pixcl.open(file).to_array(channels=3)[2:9, 1:8]
        except pixcl.Error:
            assert i in batch.errors
        else:
            wanted = PIL.Image.fromarray(pixels).resize((9, 9), PIL.Image.Resampling.BILINEAR)
            assert_array_equal(batch.images[i], wanted)


def test_a_crop_outside_one_picture_fails_it_alone(photo, jpegs):
    batch = pixcl.load_batch([photo, jpegs[0]], 8, crop=(0, 0, 400, 400))
    assert list(batch.errors) == [1]
    assert "(0, 0, 400, 400)" in str(batch.errors[1])


def test_every_kind_of_file(photo):
    data = photo.read_bytes()
    files = [photo, str(photo), data, bytearray(data), memoryview(data), io.BytesIO(data)]
    assert_array_equal(
        pixcl.load_batch(iter(files), 8, **BYTES).images, resized([data] * 6, (8, 8))
    )


def test_what_is_not_a_file_is_named(photo):
    with pytest.raises(TypeError, match=r"a file is a path.* not Image"):
        pixcl.load_batch([pixcl.open(photo)], 8)


def test_a_device_takes_a_long_list_in_parts(opencl, jpegs):
    small = min(jpegs[:4], key=len)
    files = [small, jpegs[6], b"bad"] * 700
    batch = pixcl.load_batch(files, 4, context=opencl, **BYTES)
    assert list(batch.errors) == list(range(2, 2100, 3))
    wanted = [*resized([small, jpegs[6]], (4, 4)), np.zeros((4, 4, 3))]
    assert_array_equal(batch.images, wanted * 700)


def test_out_is_filled(context, jpegs):
    out = np.empty((len(jpegs), 3, 10, 14), np.float16)
    assert pixcl.load_batch(jpegs, out=out, context=context).images is out
    assert_array_equal(out, pixcl.load_batch(jpegs, (14, 10), dtype="float16").images)


def test_a_small_device_takes_several_rounds(opencl, jpegs):
    for memory in "2M", "8M":
        small = pixcl.Context("opencl", device_memory=memory)
        got = pixcl.load_batch(jpegs * 3, 16, context=small, **BYTES)
        assert_array_equal(got.images, resized(jpegs * 3, (16, 16)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 0}, "size must be"),
        ({"size": (8.5, 8)}, "size must be"),
        ({"size": None}, "either a size or out"),
        ({"crop": [0, 0, 4]}, "crop: 3 numbers"),
        ({"crop": [0, 0, 4.5, 4]}, "not a whole"),
        ({"crop": []}, "crop: 0 numbers"),
        ({"crop": np.transpose([[0, 1, 8, 9]] * 2)}, r"shape \(4, 2\) is not \(2, 4\)"),
        ({"flop": [1, 0, 1]}, "flop: 3 numbers"),
        ({"flop": 0.5}, "flop: 0.5 is not"),
        ({"window": [0, 1, 0, 0]}, "window"),
        ({"mean": [0.5, 0.5]}, "one for each channel"),
        ({"mean": [123.675, 116.28, 103.53]}, "full scale"),
        ({"deviation": 0}, "deviation"),
        ({"mean": 0.5, "dtype": "uint8"}, "tensor of floats"),
        ({"dtype": "float64"}, "type"),
        ({"channels": 2}, "C 1 or 3"),
        ({"short_side": 7}, "cannot cover"),
        ({"resample": "linear"}, "Bilinear"),
        ({"device": "mps"}, "mps"),
        ({"size": None, "out": np.empty((3, 3, 8, 8), "f")}, "N 2"),
        ({"size": None, "out": np.empty((2, 3, 8, 16), "f")[..., ::2]}, "contiguous"),
        ({"size": None, "out": np.broadcast_to(np.float32(0), (2, 3, 8, 8))}, "shared"),
    ],
)
def test_bad_arguments_are_named(jpegs, options, message):
    with pytest.raises(pixcl.ArgumentError, match=message):
        pixcl.load_batch(jpegs[:2], **{"size": 8} | options)
