"""`pixcl compare`, against its metrics' definitions in double precision."""

import math
import re

import numpy as np
import pytest
from PIL import Image

METRICS = ["AE", "MAE", "MSE", "RMSE", "PSNR", "PAE", "FUZZ", "NCC", "SSIM", "DSSIM"]


def random_pixels(path, width, height, channels, seed):
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, channels), np.uint8)
    pixels[:5] = 200
    Image.fromarray(pixels.squeeze()).save(path)
    return pixels / 255


def premultiplied(pixels):
    alpha = pixels[..., 3:]
    return np.dstack([pixels[..., :3] * alpha, alpha]) if alpha.size else pixels


def lined_up(*pictures):
    height, width = np.max([p.shape[:2] for p in pictures], axis=0)
    return [
        np.pad(p, ((0, height - len(p)), (0, width - p.shape[1]), (0, 0)), "edge") for p in pictures
    ]


def local_mean(pixels):
    bell = np.exp(-(np.arange(-5, 6) ** 2) / (2 * 1.5**2))
    padded = np.pad(pixels, ((5, 5), (5, 5), (0, 0)), "edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, (11, 11), (0, 1))
    return windows @ bell @ bell / bell.sum() ** 2


def ssim(a, b):
    u, v = local_mean(a), local_mean(b)
    covariance, variances = local_mean(a * b) - u * v, local_mean(a * a + b * b) - u * u - v * v
    return np.mean(
        (2 * u * v + 1e-4) * (2 * covariance + 9e-4) / (u * u + v * v + 1e-4) / (variances + 9e-4)
    )


def reference(a, b, fuzz):
    a, b = lined_up(a, b)
    gap = abs(premultiplied(a) - premultiplied(b))
    past = gap > fuzz * math.sqrt(2) + 1e-9
    x, y = (premultiplied(p) - p.mean((0, 1)) for p in (a, b))
    return {
        "AE": past.any(2).mean(),
        "MAE": gap.mean(),
        "MSE": np.mean(gap**2),
        "RMSE": np.mean(gap**2) ** 0.5,
        "PSNR": -10 * math.log10(np.mean(gap**2)) / 120,
        "PAE": gap.max(),
        "FUZZ": np.mean(gap[past] ** 2),
        "NCC": (1 - np.sum(x * y) / math.sqrt(np.sum(x * x) * np.sum(y * y))) / 2,
        "SSIM": (1 - ssim(a, b)) / 2,
        "DSSIM": (1 - ssim(a, b)) / 2,
    }


def numbers(done):
    return [float(n) for n in re.fullmatch(r"(\S+) \((\S+)\)", done.stderr).groups()]


@pytest.mark.parametrize(
    ("channels", "size", "fuzz"),
    [(1, (24, 20), 0), (3, (24, 20), 30), (4, (24, 20), 10), (3, (31, 9), 0)],
)
def test_metrics(pixcl, channels, size, fuzz):
    a = random_pixels(pixcl.folder / "a.png", 24, 20, channels, 1)
    b = random_pixels(pixcl.folder / "b.png", *size, channels, 2)
    units = {"AE": max(size[0], 24) * 20, "PSNR": 120}
    for metric, want in reference(a, b, fuzz / 100).items():
        done = pixcl(
            "compare", "-metric", metric, "-fuzz", f"{fuzz}%", "a.png", "b.png", "null:", status=1
        )
        assert numbers(done) == pytest.approx([want * units.get(metric, 65535), want], rel=2e-5), (
            metric
        )


@pytest.mark.parametrize("metric", METRICS)
def test_equal_pictures(pixcl, metric):
    random_pixels(pixcl.folder / "a.png", 24, 20, 4, 1)
    pixcl("convert", "a.png", "-depth", 16, "deep.png")
    for pair in (["a.png", "deep.png"], ["xc:red", "xc:red"]):
        done = pixcl("compare", "-metric", metric, *pair, "null:", status=int(metric == "PSNR"))
        assert done.stderr == ("120 (1)" if metric == "PSNR" else "0 (0)")


def test_the_least_change_counts(pixcl):
    pixels = np.full((1200, 1000), 30000, np.uint16)
    Image.fromarray(pixels).save(pixcl.folder / "a.png")
    pixels[700, 3] += 1
    Image.fromarray(pixels).save(pixcl.folder / "b.png")
    for metric, want in (("AE", 1), ("PAE", 1), ("MAE", 1 / 1.2e6), ("RMSE", 1.2e6**-0.5)):
        done = pixcl("compare", "-metric", metric, "a.png", "b.png", "null:", status=1)
        assert numbers(done)[0] == pytest.approx(want, rel=5e-3)


def test_channels_and_their_table(pixcl):
    pair = ["xc:rgb(51,0,0)", "xc:rgb(0,0,102)", "null:"]
    assert pixcl("compare", "-metric", "MAE", "-channel", "G", *pair).stderr == "0 (0)"
    assert pixcl("compare", "-verbose", "-metric", "MAE", *pair, status=1).stderr.splitlines()[
        1:
    ] == [
        "  Channel distortion: MAE",
        "    red: 13107 (0.2)",
        "    green: 0 (0)",
        "    blue: 26214 (0.4)",
        "    all: 13107 (0.2)",
    ]
    done = pixcl(
        "compare", "-metric", "PAE", "-format", "%[distortion]", *pair[:2], "info:", status=1
    )
    assert done.stdout == "0.4"


def test_the_picture(pixcl):
    a = random_pixels(pixcl.folder / "a.png", 24, 20, 3, 1)
    b = random_pixels(pixcl.folder / "b.png", 30, 20, 3, 2)
    differs = (abs(np.subtract(*lined_up(a, b))) > 0.3 * math.sqrt(2)).any(2, keepdims=True)
    pixcl("compare", "-fuzz", "30%", "a.png", "b.png", "out.png", status=1)
    backdrop = np.pad(a, ((0, 0), (0, 6), (0, 0)), constant_values=1) * 255
    want = 0.8 * np.where(differs, (241, 0, 30), 255) + 0.2 * backdrop
    assert abs(np.asarray(Image.open(pixcl.folder / "out.png").convert("RGB")) - want).max() <= 0.51
    colors = ["-highlight-color", "white", "-lowlight-color", "black", "-compose", "src"]
    pixcl("compare", "-fuzz", "30%", "a.png", "b.png", *colors, "mask.png", status=1)
    assert np.array_equal(Image.open(pixcl.folder / "mask.png").convert("L"), differs[..., 0] * 255)


def test_a_device_gives_the_same_numbers(pixcl):
    random_pixels(pixcl.folder / "a.png", 24, 20, 4, 1)
    random_pixels(pixcl.folder / "b.png", 24, 20, 4, 2)
    line = ["-precision", 17, "-metric", "RMSE", "a.png", "b.png", "null:"]
    printed = [
        pixcl("compare", "--device", device, *line, status=1).stderr for device in ("cpu", "opencl")
    ]
    assert printed[0] == printed[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("xc: null:", "needs two pictures"),
        ("xc: missing.png null:", "missing.png"),
        ("-metric PHASH xc: xc: null:", "PHASH"),
        ("-subimage-search xc: xc: null:", "-subimage-search"),
        ("-channel A xc: xc: null:", "channels"),
    ],
)
def test_trouble(pixcl, line, message):
    assert message in pixcl("compare", *line.split(), status=2).stderr
