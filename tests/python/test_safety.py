"""No call quietly gives other numbers, another shape or another picture than was meant."""

import copy
import io
import pickle

import dask.array
import numpy as np
import PIL.Image
import PIL.ImageCms
import PIL.ImageOps
import pytest

import pixcl
import pixcl.dask


def noise(*shape):
    return np.random.default_rng(1).integers(0, 256, shape, np.uint8)


COPIES = {
    "pickle": lambda image: pickle.loads(pickle.dumps(image)),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "keep": lambda image: image.keep(),
}


@pytest.mark.parametrize("way", COPIES)
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("-gamma 0.3", "-gamma 3.3"),
        ("-function Polynomial 4,0", "-function Polynomial 0.25,0"),
        ("-blur 0x1", "-blur 0x1"),
        ("-colorspace RGB -resize 70%", "-colorspace sRGB"),
        ("-crop 9x9+3+2", "-background none -flatten"),
        ("-quality 30 -color-matrix 1,1,1,1,1,1,1,1,1", "-flip"),
    ],
)
def test_a_chain_gives_the_same_after_a_copy(way, before, after):
    image = pixcl.from_array(noise(20, 24, 4)).convert(before)
    direct, copied = image.convert(after), COPIES[way](image).convert(after)
    assert (copied.dtype, copied.channels) == (direct.dtype, direct.channels)
    assert np.array_equal(copied.to_array(np.float32), direct.to_array(np.float32))
    assert copied.encode("jpg") == direct.encode("jpg")


def test_a_pickle_of_the_first_release_opens():
    stored = b"cpixcl._image\nfrom_array\n(" + pickle.dumps(noise(2, 3, 3), 0)[:-1] + b"tR."
    assert np.array_equal(pickle.loads(stored), noise(2, 3, 3))


def test_quality_outlasts_later_operations():
    image = pixcl.from_array(noise(20, 24, 3))
    wanted = image.flip().encode("jpg", quality=30)
    assert image.convert("-quality 30").flip().encode("jpg") == wanted
    assert image.convert("-quality 90").convert("-flip -quality 30").keep().encode("jpg") == wanted


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize(
    ("call", "values"),
    [
        (lambda image, v: image.color_matrix(v), [np.eye(3), np.ones((3, 3)), np.diag([1, 2, 3])]),
        (lambda image, v: image.modulate(saturation=v), [0, 100, 150]),
        (lambda image, v: image.gamma(v, channels="R"), [1, 2]),
        (lambda image, v: image.extent("9x9", background=v), ["white", "gray", "red"]),
        (lambda image, v: image.canvas(v), ["black", "red"]),
        (lambda image, v: image.noise("Gaussian", attenuate=v), [0, 1]),
        (lambda image, v: image.css_filter(f"grayscale({v})"), [0, 0.5, 1]),
        (lambda image, v: image.css_filter(f"sepia({v})"), [0, 0.5, 1]),
        (lambda image, v: image.css_filter(f"brightness({v})"), [0, 1, 2]),
        (lambda image, v: image.css_filter(f"opacity({v})").resize("50%"), [0, 0.5, 1]),
        (lambda image, v: image.css_filter(f"blur({v}px)").extent("9x9"), [0, 1]),
        (lambda image, v: image.fe_offset(v), [0, 1, 99]),
        (lambda image, v: image.fe_flood(*v), [("gray", 1), ("red", 0.5), ("black", 0)]),
        (lambda image, v: image.fe_color_matrix([v], "saturate"), [0, 1]),
        (lambda image, v: image.composite(noise(2, 2, 3), f"+{v}+0"), [0, 99]),
    ],
)
def test_channels_do_not_follow_values(channels, call, values):
    image = pixcl.from_array(noise(6, 6, channels))
    assert len({np.asarray(call(image, value)).shape for value in values}) == 1


def test_gray_stays_gray_through_what_cannot_colour_it():
    image = pixcl.from_array(noise(6, 6)).blur(sigma=1).extent("9x9").negate().sharpen(sigma=1)
    assert (image.channels, pixcl.from_array(noise(6, 6, 3)).colorspace("Gray").channels) == (1, 1)


def test_a_comparison_is_no_truth_value():
    with pytest.raises(TypeError, match="different"):
        bool(pixcl.diff(noise(2, 2), noise(2, 2)))


@pytest.mark.parametrize("name", ["blur", "gaussian_blur", "sharpen", "unsharp", "motion_blur"])
def test_radius_and_sigma_are_named(name):
    with pytest.raises(TypeError, match="sigma=2"):
        getattr(pixcl.from_array(noise(4, 4)), name)(5)


def test_tuples_mean_what_they_do_in_pillow_or_are_refused():
    image = pixcl.from_array(noise(100, 400))
    assert [np.shape(image.thumbnail(box))[:2] for box in ((200, 200), (900, 900))] == [
        (50, 200),
        (100, 400),
    ]
    with pytest.raises(pixcl.ArgumentError, match=r"'40x10\+10\+20' for left"):
        image.crop((10, 20, 50, 30))
    with pytest.raises(pixcl.ArgumentError, match=r"'\+10\+20' for a position"):
        image.composite(image, (10, 20))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
def test_pillow_images_keep_their_profile_and_stay_upright(kind):
    profile = PIL.ImageCms.ImageCmsProfile(PIL.ImageCms.createProfile("sRGB")).tobytes()
    exif, file = PIL.Image.Exif(), io.BytesIO()
    exif[274] = 6
    PIL.Image.fromarray(noise(8, 12, 3)).save(file, kind, exif=exif, icc_profile=profile)
    opened, taken = pixcl.open(file.getvalue()), pixcl.from_array(PIL.Image.open(file))
    assert not pixcl.diff(opened, taken).different
    for image in opened, taken, pickle.loads(pickle.dumps(opened.blur(sigma=1))):
        for out in image.to_pillow(), PIL.Image.open(io.BytesIO(image.encode("png"))):
            assert (PIL.ImageOps.exif_transpose(out).size, out.info["icc_profile"]) == (
                (8, 12),
                profile,
            )


def test_mode_i_is_not_clipped():
    numbers = np.int32([[-5, 0, 70000, 1 << 23]])
    image = pixcl.from_array(PIL.Image.fromarray(numbers)).flop()
    for out in (
        image,
        image.keep(),
        pickle.loads(pickle.dumps(image)),
        image.to_pillow(),
        pixcl.open(image.encode("tif")),
    ):
        assert np.ravel(out).tolist() == numbers[0, ::-1].tolist()


def test_a_mask_becomes_alpha():
    array = np.ma.masked_less(np.float32([[1000, -9999], [1000, 1000]]), 0)
    image = pixcl.from_array(array)
    assert np.asarray(image)[..., 1].tolist() == [[1, 0], [1, 1]]
    assert np.asarray(image.resize("1x1", filter="Box")).ravel().tolist() == pytest.approx(
        [1000, 0.75]
    )


def test_float_primitives_do_not_clamp():
    a, b = (pixcl.from_array(np.full((5, 5), v, np.float32)) for v in (3000, 700))
    assert np.asarray(a.fe_morphology(1, "dilate"))[2, 2, 0] == 3000
    assert np.asarray(a.fe_blend(b, "difference", color_space="sRGB"))[2, 2, 0] == 2300
    total = a.fe_composite(b, "arithmetic", k2=1, k3=1, color_space="sRGB")
    assert np.asarray(total)[2, 2].tolist() == pytest.approx([3700, 1])


def test_a_missing_file_is_not_found(tmp_path):
    for call in pixcl.open, pixcl.from_array(noise(2, 2)).save:
        with pytest.raises(FileNotFoundError, match=r"a\.png") as caught:
            call(tmp_path / "none" / "a.png")
        assert isinstance(pickle.loads(pickle.dumps(caught.value)), pixcl.FileError)


def test_pages(tmp_path):
    first, second = noise(4, 4), noise(6, 2)
    PIL.Image.fromarray(first).save(
        tmp_path / "a.tif", save_all=True, append_images=[PIL.Image.fromarray(second)]
    )
    image = pixcl.open(tmp_path / "a.tif")
    assert (image.page_count, np.asarray(image.page(-1))[..., 0].tolist()) == (2, second.tolist())
    with pytest.raises(pixcl.ArgumentError, match=r"a\.tif\[0\]"):
        image.flip().save(tmp_path / "a.tif")
    image.page(0).save(tmp_path / "b.tif")
    assert pixcl.diff(tmp_path / "a.tif", tmp_path / "b.tif").page_counts == (2, 1)


def test_blocks_get_the_steps_as_they_were():
    pixels, results = noise(60, 50, 3), []
    array = dask.array.from_array(pixels, chunks=((0, 30, 0, 30), (25, 25, 0), 3))
    for sigma in 0, 1, 4:
        results.append(pixcl.dask.map_overlap(lambda image: image.blur(sigma=sigma), array))  # noqa: B023
    for sigma, result in zip((0, 1, 4), results, strict=True):
        assert np.array_equal(result.compute(), pixcl.from_array(pixels).blur(sigma=sigma))


def test_blocks_of_a_masked_array():
    pixels = np.ma.masked_less(noise(40, 40), 30)
    result = pixcl.dask.map_overlap("-blur 0x1", dask.array.from_array(pixels, chunks=20))
    assert np.array_equal(result.compute(), pixcl.from_array(pixels).blur(sigma=1))


def test_later_pages_are_never_passed_over(tmp_path):
    path, pages = tmp_path / "scan.tif", [PIL.Image.fromarray(noise(4, 4 + i)) for i in range(3)]
    pages[0].save(path, save_all=True, append_images=pages[1:])
    opened = pixcl.open(path)
    for image in pixcl.open(path.read_bytes()), pickle.loads(pickle.dumps(opened)):
        with pytest.raises(pixcl.ArgumentError, match="3 pictures"):
            image.save(path)
    with pytest.raises(pixcl.ArgumentError, match="3 pictures"):
        pixcl.diff(opened.negate(), opened.negate())
    assert pixcl.diff(path, pages[0]).different
    assert not pixcl.diff(opened.page(0).keep(), pages[0]).different


def test_a_pillow_image_brings_its_colours_and_no_other_tag():
    exif, file = PIL.Image.Exif(), io.BytesIO()
    exif[271] = "Maker"
    exif[0x8769] = {40961: 0xFFFF, 40965: {1: "R03"}}
    PIL.Image.new("RGB", (4, 4), (40, 160, 90)).save(file, "JPEG", exif=exif)
    image = pixcl.from_array(PIL.Image.open(file))
    assert np.array_equal(image.strip(), pixcl.open(file.getvalue()).strip())
    assert not np.array_equal(image.strip(), image)
    assert b"Maker" not in image.encode("jpg")


@pytest.mark.parametrize("top", [65535, 70000])
def test_mode_i_has_one_scale_whatever_its_numbers(top):
    numbers = np.int32([[0, 100, 40001, 65534, top]])
    image = pixcl.from_array(PIL.Image.fromarray(numbers))
    assert np.array_equal(image.to_pillow(), numbers)
    assert np.array_equal(
        pixcl.open(image.encode("png")).to_array()[..., 0], numbers.clip(0, 65535)
    )


@pytest.mark.parametrize("dtype", [np.float64, np.int32])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_arrays_are_compared_in_all_their_bits(dtype, channels):
    old = np.full((3, 5, channels), 1 << 24, dtype)
    new = old.copy()
    new[2, 1, 0] += 1
    assert (pixcl.diff(old, old.copy()).different, pixcl.diff(old, new).box) == (
        False,
        (1, 2, 1, 1),
    )


def test_masked_values_are_not_counted():
    values = np.arange(64, dtype=np.float32).reshape(8, 8)
    masked = np.ma.masked_equal(np.where(np.eye(8), -9999, values).astype(np.float32), -9999)
    assert 0.4 < pixcl.from_array(masked).normalize().to_array()[3, 6, 0] < 0.6


def test_every_listed_format_is_written_and_read():
    for each in pixcl.formats():
        for extension in each["extensions"] * each["writable"]:
            image = pixcl.open(pixcl.from_array(noise(3, 5, 4)).encode(extension))
            assert (image.channels % 2 == 0) == (
                each["alpha"] and extension not in ("png24", "png48")
            )
