"""Each metric's numbers, masks and overlays against diff_reference.py."""

import json

import diff_reference as reference
import numpy as np
import pytest
from PIL import Image, ImageCms

SIZES = [(1, 1), (9, 1), (1, 9), (2, 3), (67, 43)]
AREAS = [
    (5, 3, 12, 9),
    (10, 8, 20, 4),
    (-4, 30, 9, 500),
    (60, 0, 1, 1),
    (40, 20, 0, 7),
    (66, 42, 9, 9),
]
IGNORE = [f"--ignore={x},{y},{w},{h}" for x, y, w, h in AREAS]


def scene(width, height, seed):
    """Two pictures of blocks with soft edges, in few colours so that there are ties."""
    random = np.random.default_rng(seed)
    palette = random.integers(0, 256, (12, 4), np.uint8)
    palette[:6, 3], palette[6:8, 3], palette[8:10, :3] = 255, 0, 255
    palette[0, :3] //= 32
    choices = random.integers(0, 12, (height // 4 + 1, width // 5 + 1))
    a = palette[choices.repeat(4, 0).repeat(5, 1)[:height, :width]]
    a[:, 5::5] = a[:, 4:-1:5] // 2 + a[:, 5::5] // 2
    b = a.copy()
    b[:, 5::10] = b[:, 4:-1:10] // 4 * 3 + b[:, 5::10] // 4
    replaced, nudged = random.random((2, height, width)) < [[[0.08]], [[0.15]]]
    b[replaced] = palette[random.integers(0, 12, replaced.sum())]
    b[nudged, :3] ^= random.integers(0, 16, (nudged.sum(), 3), np.uint8)
    return a, b


def heeded(width, height):
    kept = np.ones((height, width), bool)
    for x, y, w, h in AREAS:
        kept[max(y, 0) : y + h, max(x, 0) : x + w] = False
    return kept


def diff(pixcl, a, b, *options):
    """The JSON result, with the mask and the overlay."""
    Image.fromarray(a).save(pixcl.folder / "a.png")
    Image.fromarray(b).save(pixcl.folder / "b.png")
    pictures = ["--mask", "mask.png", "--output", "overlay.png"]
    done = pixcl("diff", "a.png", "b.png", "--json", *pictures, *options, status=None)
    result = json.loads(done.stdout)
    assert done.returncode == (result["status"] != "same")
    mask = np.array(Image.open(pixcl.folder / "mask.png"))
    overlay = np.array(Image.open(pixcl.folder / "overlay.png").convert("RGB"))
    assert np.isin(mask, [0, 255]).all()
    return {**result, "mask": mask == 255, "overlay": overlay}


def expect_pixels(result, baseline, counted, excused):
    assert np.array_equal(result["mask"], counted)
    assert result["different_pixels"] == counted.sum()
    assert result["antialiased_pixels"] == excused.sum()
    assert result["total_pixels"] == counted.size
    assert result["similarity"] == pytest.approx(1 - counted.mean(), abs=1e-12)
    ys, xs = np.nonzero(counted)
    if counted.any():
        box = [xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1]
        assert [result["box"][key] for key in ("x", "y", "width", "height")] == box
    else:
        assert result["box"] is None

    want = np.full((*counted.shape, 3), 255.0)
    luma = reference.over(baseline, 255) @ reference.YIQ[0]
    want[: luma.shape[0], : luma.shape[1]] += (luma[..., None] - 255) / 10
    want[counted], want[excused] = (255, 0, 0), (255, 255, 0)
    assert abs(result["overlay"] - want).max() < 0.501


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_exact(pixcl, width, height):
    a, b = scene(width, height, 1)
    result = diff(pixcl, a, b, *IGNORE)
    counted = reference.exact(a, b) & heeded(width, height)
    expect_pixels(result, a, counted, np.zeros_like(counted))
    largest = abs(a.astype(int) - b)[counted].max(0, initial=0)
    assert list(result["max_difference"].values()) == list(largest)
    assert "score" not in result


@pytest.mark.parametrize(("width", "height"), SIZES)
@pytest.mark.parametrize("metric", ["pixelmatch", "oklab"])
@pytest.mark.parametrize("threshold", [None, 0, 0.03])
def test_colour_distances(pixcl, metric, width, height, threshold):
    a, b = scene(width, height, width + 2)
    find = reference.oklab_candidates if metric == "oklab" else reference.yiq_candidates
    candidates = find(a, b, 0.1 if threshold is None else threshold) & heeded(width, height)
    excused = reference.antialiased(a, b, candidates, alpha_breaks_ties=metric == "oklab")
    assert excused.any() or width < 10
    options = ["--metric", metric, *IGNORE]
    if threshold is not None:
        options += ["--threshold", threshold]
    expect_pixels(diff(pixcl, a, b, *options), a, candidates & ~excused, excused)
    expect_pixels(diff(pixcl, a, b, *options, "--include-aa"), a, candidates, excused & False)


@pytest.mark.parametrize(("width", "height"), [*SIZES, (1500, 20)])
@pytest.mark.parametrize("dimming", [1, 6, 40])
def test_perceptual(pixcl, width, height, dimming):
    a, b = (picture // np.uint8([dimming] * 3 + [1]) for picture in scene(width, height, 3))
    mask = diff(pixcl, a, b, "--metric", "perceptual")["mask"]
    assert (reference.perceptual(a, b, strictness=0.999) <= mask).all()
    assert (mask <= reference.perceptual(a, b, strictness=1.001)).all()


def test_perceptual_finds_no_contrast_in_wide_flat_areas(pixcl):
    a = np.full((1, 9000, 4), 255, np.uint8)
    a[..., :3] = (np.arange(9000) // 100 + 60)[:, None]
    b = a + np.uint8([9, 9, 9, 0])
    middles = np.s_[:, 50::100]
    want = reference.perceptual(a, b)[middles]
    assert want.any()
    assert np.array_equal(diff(pixcl, a, b, "--metric", "perceptual")["mask"][middles], want)


@pytest.mark.parametrize(("metric", "tolerance"), [("psnr", 1e-5), ("ssim", 2e-6)])
@pytest.mark.parametrize(("width", "height"), [(11, 30), (67, 43)])
def test_scores(pixcl, metric, tolerance, width, height):
    a, b = scene(width, height, 4)
    score = getattr(reference, metric)(a, b, heeded(width, height))
    options = ["--metric", metric, *IGNORE]
    result = diff(pixcl, a, b, *options)
    assert result["score"] == pytest.approx(score, abs=tolerance)
    assert np.array_equal(result["mask"], reference.exact(a, b) & heeded(width, height))
    assert diff(pixcl, a, b, *options, "--threshold", score - 0.001)["status"] == "same"
    assert diff(pixcl, a, b, *options, "--threshold", score + 0.001)["status"] == "changed"
    perfect = diff(pixcl, a, a, *options, "--threshold", 1)
    assert (perfect["status"], perfect["score"]) == ("same", {"psnr": None, "ssim": 1}[metric])


@pytest.mark.parametrize("shades", [(255, 254), (255, 128), (3, 0), (200, 90)])
def test_ssim_of_flat_pictures(pixcl, shades):
    a, b = (np.full((12, 12, 4), (shade, shade, shade, 255), np.uint8) for shade in shades)
    want = reference.ssim(a, b, np.ones((12, 12), bool))
    assert diff(pixcl, a, b, "--metric", "ssim")["score"] == pytest.approx(want, abs=1e-4)


def test_the_last_of_sixteen_bits_counts(pixcl):
    a = np.full((20, 20), 257 * 200, np.uint16)
    b = a.copy()
    b[7, 9] += 1
    result = diff(pixcl, a, b, "--metric", "psnr")
    assert result["different_pixels"] == 1
    assert result["max_difference"]["red"] == pytest.approx(1 / 257)
    assert result["score"] == pytest.approx(10 * np.log10(400 * 65535**2), abs=1e-4)
    assert diff(pixcl, a, b, "--metric", "pixelmatch", "--threshold", 0)["status"] == "same"
    assert diff(pixcl, a, (a // 257).astype(np.uint8))["status"] == "same"


@pytest.mark.parametrize("metric", ["exact", "oklab", "ssim"])
def test_different_sizes_share_a_canvas(pixcl, metric):
    a, b = scene(67, 43, 5)
    result = diff(pixcl, a[:, :58], b[:33], "--metric", metric, "--allow", "100%", *IGNORE)
    overlap = np.s_[:33, :58]
    counted, excused = np.ones((43, 67), bool), np.zeros((43, 67), bool)
    counted[overlap] = reference.exact(a[overlap], b[overlap])
    if metric == "oklab":
        counted[overlap] = reference.oklab_candidates(a[overlap], b[overlap], 0.1)
        excused[overlap] = reference.antialiased(a[overlap], b[overlap], counted[overlap], True)
    kept = heeded(67, 43)
    expect_pixels(result, a[:, :58], counted & ~excused & kept, excused & kept)
    assert result["status"] == "resized"
    assert result.get("score") is None


@pytest.mark.parametrize(
    ("allowed", "status"),
    [("29", "same"), ("28", "changed"), ("0.29%", "same"), ("0.28%", "changed")],
)
def test_allowance(pixcl, allowed, status):
    a = np.zeros((100, 100), np.uint8)
    b = a.copy()
    b[50, :29] = 9
    result = diff(pixcl, a, b, "--allow", allowed)
    assert (result["status"], result["different_pixels"]) == (status, 29)


def test_an_overlay_is_the_same_with_and_without_a_palette(pixcl):
    diff(pixcl, *scene(67, 43, 6), "--metric", "pixelmatch")
    pixcl("diff", "a.png", "b.png", "--metric", "pixelmatch", "--output", "overlay.ppm", status=1)
    pixcl("diff", "overlay.png", "overlay.ppm")


def test_a_profile_is_part_of_the_picture(pixcl):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    a = scene(20, 20, 7)[0][..., :3]
    Image.fromarray(a).save(pixcl.folder / "plain.png")
    Image.fromarray(a).save(pixcl.folder / "same-samples.png", icc_profile=swapped)
    Image.fromarray(a[..., ::-1]).save(pixcl.folder / "same-colours.png", icc_profile=swapped)
    pixcl("diff", "plain.png", "same-samples.png", "--metric", "pixelmatch", status=1)
    pixcl("diff", "plain.png", "same-colours.png", "--metric", "pixelmatch", "--threshold", 0.01)
