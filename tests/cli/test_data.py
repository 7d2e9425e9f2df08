"""Floats and wide integers, which may hold measurements in any range."""

import json
import struct

import numpy as np
import pytest
from file_makers import noise, read_pam, read_tiff, tiff
from PIL import Image

EXTRA_SAMPLES, PHOTOMETRIC = 338, 262
ODD = [0, 1000, -0.0, np.nan, np.inf, -np.inf, 5e12, -3e38, 1e-35, 1e-42, 0.1, 70000.5]


@pytest.fixture
def run(pixcl, tmp_path):
    def convert(pictures, *steps):
        for i, pixels in enumerate(pictures):
            (tmp_path / f"{i}.tif").write_bytes(tiff(np.atleast_3d(pixels)))
        pixcl("convert", *(f"{i}.tif" for i in range(len(pictures))), *steps, "out.tif")
        return read_tiff(tmp_path / "out.tif")

    return convert


def data(seed=0, shape=(20, 30)):
    return np.random.default_rng(seed).uniform(0, 4000, shape).astype(np.float32)


@pytest.mark.parametrize("device", ["cpu", "opencl"])
@pytest.mark.parametrize(
    "steps", [[], ["-rotate", "90"], ["-flop", "-crop", "3x3+1+0"]], ids=" ".join
)
def test_floats_that_are_only_moved_keep_their_bits(run, device, steps):
    pixels = np.float32(ODD).reshape(3, 4)
    want = pixels if not steps else np.rot90(pixels, -1) if len(steps) == 2 else pixels[:, 2::-1]
    assert run([pixels], "--device", device, *steps).tobytes() == want.tobytes()


@pytest.mark.parametrize("device", ["cpu", "opencl"])
def test_arithmetic_keeps_nan_infinity_and_large_values(run, device):
    pixels = np.float32(ODD).reshape(3, 4)
    assert np.array_equal(
        run([pixels], "--device", device, "-negate")[..., 0], 1 - pixels, equal_nan=True
    )
    assert np.allclose(
        run([np.full((9, 9), 6e22, np.float32)], "--device", device, "-blur", "0x1"), 6e22
    )


@pytest.mark.parametrize("layout", [{}, {"planar": True, "order": ">"}, {"block": 16}])
@pytest.mark.parametrize("dtype", ["u4", "i4", "i2", "i1", "u8", "i8", "f8"])
def test_wide_and_signed_samples_come_out_as_they_went_in(pixcl, tmp_path, dtype, layout):
    pixels = (
        noise(18, 20, 3, dtype=np.uint64).astype(dtype)
        if dtype != "f8"
        else data(shape=(18, 20, 3)) / np.float64(7)
    )
    (tmp_path / "in.tif").write_bytes(tiff(pixels, **layout))
    pixcl("convert", "in.tif", "out.tif")
    out = read_tiff(tmp_path / "out.tif")
    assert out.dtype == pixels.dtype
    assert np.array_equal(out, pixels)


@pytest.mark.parametrize("dtype", ["u4", "i4", "i2"])
def test_integers_go_through_steps_in_their_own_type(run, pixcl, tmp_path, dtype):
    pixels = (data() - (1000 if dtype != "u4" else 0)).astype(dtype)
    assert np.array_equal(run([pixels], "-flip")[..., 0], pixels[::-1])
    assert np.array_equal(run([pixels, pixels], "-evaluate-sequence", "add")[..., 0], 2 * pixels)
    floats = run([pixels], "-depth", "32")
    assert (floats.dtype, floats[..., 0].tolist()) == (np.float32, pixels.tolist())
    pixcl("diff", "0.tif", "out.tif")
    full = np.iinfo(dtype).max
    assert run([np.array([[0, full // 2, full]], dtype)], "-depth", "8").ravel().tolist() in (
        [0, 127, 255],
        [0, 128, 255],
    )


def test_half_floats_that_are_not_numbers(run):
    assert np.array_equal(
        run([np.float16([[np.nan, -np.inf, 2.5]])]).ravel(), [np.nan, -np.inf, 2.5], equal_nan=True
    )


@pytest.mark.parametrize(
    ("mode", "formula"),
    [
        ("Plus", np.add),
        ("Multiply", np.multiply),
        ("Darken", np.minimum),
        ("Lighten", np.maximum),
        ("Difference", lambda a, b: abs(a - b)),
        ("Over", lambda a, b: b),
    ],
)
def test_arithmetic_blends_do_not_clamp(run, mode, formula):
    a, b = data(1), data(2)
    assert np.array_equal(run([a, b], "-compose", mode, "-composite")[..., 0], formula(a, b))
    part = run([a, b[:5, :5]], "-compose", mode, "-composite")[..., 0]
    assert np.array_equal(part[5:], a[5:])
    assert np.array_equal(part[:5, :5], formula(a, b)[:5, :5])


@pytest.mark.parametrize(("operator", "extreme"), [("erode", np.min), ("dilate", np.max)])
def test_morphology_does_not_clamp(run, tmp_path, operator, extreme):
    (tmp_path / "f.svg").write_text(
        f'<filter><feMorphology operator="{operator}" radius="1"/></filter>'
    )
    want = extreme(np.lib.stride_tricks.sliding_window_view(data(), (3, 3)), axis=(2, 3))
    assert np.array_equal(run([data()], "-svg-filter", "f.svg")[1:-1, 1:-1, 0], want)


@pytest.mark.parametrize(
    ("scale", "offset"), [(1, 0), (1, -9000), (1e-9, 0), (1e-3, 1000), (1e15, 0)]
)
def test_histogram_steps_use_the_pictures_own_range(run, scale, offset):
    pixels = data(shape=(100, 100)) * np.float32(scale) + np.float32(offset)
    pixels[:30] = np.nan
    pixels[30, 0] = 1e25
    values = np.sort(pixels[30:].ravel()).astype(float)
    low, high = values[140], values[-71]
    got = run([pixels], "-normalize")[..., 0]
    assert np.isnan(got[:30]).all()
    assert np.abs(got[30:] - np.clip((pixels[30:] - low) / (high - low), 0, 1)).max() < 1e-3
    pixels[30, 0] = values[-1] = values[-2]
    ranks = np.searchsorted(values, pixels[30:], "right") / values.size
    assert np.abs(run([pixels], "-equalize")[30:, :, 0] - ranks).max() < 2e-3


def compared(pixcl, a, b, *options, tags=None):
    for name, pixels in ("a.tif", a), ("b.tif", b):
        (pixcl.folder / name).write_bytes(tiff(np.atleast_3d(pixels), tags=tags))
    return json.loads(pixcl("diff", "a.tif", "b.tif", "--json", *options, status=None).stdout)


@pytest.mark.parametrize("device", ["cpu", "opencl"])
@pytest.mark.parametrize(
    ("dtype", "a", "b", "count"),
    [
        ("f4", [np.nan, 5e12, np.inf, 0, 0, 1e35], [0, 6e12, 3e38, 1e-35, 1e-44, 2e35], 6),
        ("f4", [np.nan, np.inf, 0, 7], [-np.nan, np.inf, -0.0, 7], 0),
        ("u4", [2**30, 5, 2**32 - 1], [2**30 + 1, 5, 2**32 - 2], 2),
        ("f8", [0.1, 1e300, np.nan], [0.1 + 1e-15, 2e300, np.nan], 2),
    ],
)
def test_exact_sees_every_number(pixcl, device, dtype, a, b, count):
    result = compared(pixcl, np.array([a], dtype), np.array([b], dtype), "--device", device)
    assert result["different_pixels"] == count


@pytest.mark.parametrize(
    ("photometric", "a", "b"),
    [(5, [0, 0, 0, 255], [255, 255, 255, 255]), (8, [255, 127, 127], [255, 126, 127])],
    ids=["CMYK", "Lab"],
)
def test_exact_sees_colours_that_give_one_rgb(pixcl, photometric, a, b):
    tags = {PHOTOMETRIC: [photometric], EXTRA_SAMPLES: []}
    assert (
        compared(pixcl, np.uint8([[a, a]]), np.uint8([[a, b]]), tags=tags)["different_pixels"] == 1
    )


@pytest.mark.parametrize("scale", [1, 1e6])
def test_scores_take_floats_as_they_are(pixcl, scale):
    a = data() * np.float32(scale)
    b = a + data(1) * np.float32(scale / 10)
    result = compared(pixcl, a, b, "--metric", "psnr", "--threshold", 30)
    assert result["status"] == "changed"
    assert result["score"] == pytest.approx(
        -10 * np.log10(((a - b).astype(float) ** 2).mean()), abs=1e-3
    )
    assert result["max_difference"]["red"] == pytest.approx(255 * abs(a - b).max(), rel=1e-4)
    assert compared(pixcl, a, data(2) * np.float32(scale), "--metric", "ssim")["score"] < 0.2


@pytest.mark.parametrize("metric", ["psnr", "ssim"])
def test_no_score_excuses_nan(pixcl, metric):
    a = np.zeros((20, 20), np.float32)
    b = a.copy()
    b[0, 0] = np.nan
    assert compared(pixcl, a, b, "--metric", metric, "--threshold", 0.5)["status"] == "changed"
    assert compared(pixcl, b, b.copy(), "--metric", metric, "--threshold", 0.5)["status"] == "same"


@pytest.mark.parametrize("color", ["black", "#101018"])
def test_perceptual_sees_a_dark_logo_vanish(pixcl, tmp_path, color):
    picture = Image.new("RGBA", (60, 60))
    picture.save(tmp_path / "empty.png")
    picture.paste(color, (20, 20, 40, 40))
    picture.save(tmp_path / "logo.png")
    done = pixcl("diff", "logo.png", "empty.png", "--metric", "perceptual", "--json", status=1)
    assert json.loads(done.stdout)["different_pixels"] == 400


@pytest.mark.parametrize(
    ("bands", "extras", "photometric"),
    [(2, [0], 1), (3, [0, 0], 1), (4, [0], 2), (4, [], 2), (5, [2, 0], 2)],
)
@pytest.mark.parametrize("planar", [False, True])
def test_no_band_is_dropped_or_taken_for_alpha(pixcl, tmp_path, bands, extras, photometric, planar):
    tags = {EXTRA_SAMPLES: extras, PHOTOMETRIC: [photometric]}
    (tmp_path / "in.tif").write_bytes(tiff(noise(4, 4, bands), planar=planar, tags=tags))
    assert (
        f"in.tif: a TIFF of {bands} bands" in pixcl("convert", "in.tif", "out.png", status=2).stderr
    )


def test_nor_is_one_of_a_pam(pixcl, tmp_path):
    header = b"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\n%sENDHDR\n" + struct.pack(
        "4B", 1, 2, 3, 4
    )
    (tmp_path / "in.pam").write_bytes(header % b"")
    assert "4 bands" in pixcl("convert", "in.pam", "out.pam", status=2).stderr
    (tmp_path / "in.pam").write_bytes(header % b"TUPLTYPE RGB_ALPHA\n")
    pixcl("convert", "in.pam", "out.pam")
    assert read_pam(tmp_path / "out.pam").ravel().tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("first", [np.int32, np.float32, np.int16])
@pytest.mark.parametrize("second", [np.uint32, np.float64, np.int16])
def test_numbers_of_different_types_meet_as_numbers(run, first, second):
    a, b = data(1).round(), data(2).round()
    got = run([a.astype(first), b.astype(second)], "-compose", "Difference", "-composite")
    assert np.allclose(got[..., 0], abs(a - b), atol=0.01)


def test_despeckle_keeps_fine_integers(run):
    pixels = data().astype(np.int32)
    assert np.array_equal(run([pixels], "-despeckle")[..., 0], pixels)


def test_an_svg_blend_does_not_clamp_data(run, tmp_path):
    (tmp_path / "f.svg").write_text(
        '<filter color-interpolation-filters="sRGB"><feBlend in2="SourceGraphic" mode="darken"/>'
        "</filter>"
    )
    assert np.allclose(run([data()], "-svg-filter", "f.svg")[..., 0], data())


@pytest.mark.parametrize(
    "options",
    [["psnr", "--threshold", "60"], ["ssim", "--threshold", "0.9"], ["oklab"], ["perceptual"]],
    ids=" ".join,
)
@pytest.mark.parametrize("dtype", [np.int32, np.float32])
def test_no_metric_passes_unrelated_data(pixcl, tmp_path, options, dtype):
    for seed in range(2):
        (tmp_path / f"{seed}.tif").write_bytes(tiff(np.atleast_3d(data(seed) + 2).astype(dtype)))
    pixcl("diff", "0.tif", "1.tif", "--metric", *options, status=1)
    pixcl("diff", "0.tif", "0.tif", "--metric", *options)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_wide_numbers_are_exact_any_way_up(pixcl, tmp_path, orientation):
    upright = 2_000_000_000 + np.arange(15, dtype=np.int32).reshape(3, 5, 1)
    stored = upright[:: -1 if orientation in (3, 4, 7, 8) else 1]
    stored = stored[:, :: -1 if orientation in (2, 3, 6, 7) else 1]
    stored = stored.transpose(1, 0, 2) if orientation > 4 else stored
    (tmp_path / "turned.tif").write_bytes(tiff(stored, tags={274: [orientation]}))
    (tmp_path / "upright.tif").write_bytes(tiff(upright))
    pixcl("convert", "turned.tif", "copy.tif")
    pixcl("diff", "upright.tif", "copy.tif")
    upright[0, 1] += 1
    (tmp_path / "upright.tif").write_bytes(tiff(upright))
    for pair in ("upright.tif", "copy.tif"), ("copy.tif", "upright.tif"):
        box = json.loads(pixcl("diff", *pair, "--json", status=1).stdout)["box"]
        assert box == {"x": 1, "y": 0, "width": 1, "height": 1}


def test_a_turned_picture_that_loses_its_type_is_upright(pixcl, tmp_path):
    stored = data(shape=(3, 5, 1)).astype(np.float64)
    (tmp_path / "in.tif").write_bytes(tiff(stored, tags={274: [6]}))
    pixcl("convert", "in.tif", "-depth", "32", "out.tif")
    assert np.array_equal(read_tiff(tmp_path / "out.tif"), np.rot90(stored, -1))
