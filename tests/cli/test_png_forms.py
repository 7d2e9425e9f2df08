"""How a PNG stores its pixels: as small as they allow, or as it is told to."""

import numpy as np
import pytest
from file_makers import noise, png, read_pam, waves
from numpy.testing import assert_array_equal
from PIL import Image, PngImagePlugin

GRAY, RGB, PALETTE, GRAY_ALPHA, RGBA = 0, 2, 3, 4, 6


def written(pixcl, pixels, *steps, prefix=""):
    """The file's bits and colour type, and the pixels that pixcl reads back."""
    (pixcl.folder / "in.png").write_bytes(png(pixels, [0]))
    pixcl("convert", "in.png", *steps, f"{prefix}out.png")
    pixcl("convert", "out.png", "out.pam")
    file = (pixcl.folder / "out.png").read_bytes()
    return (file[24], file[25]), read_pam(pixcl.folder / "out.pam")


def as_rgba(path):
    return np.asarray(Image.open(path).convert("RGBA"))


def few(count, channels, height=67, width=83):
    return noise(count, channels)[noise(height, width, seed=1).astype(int) % count]


def grays(bits):
    return (noise(67, 83, 1) >> (8 - bits)) * np.uint8(255 // (2**bits - 1))


def with_alpha(pixels, alpha=255):
    return np.dstack([pixels, np.full(pixels.shape[:2], alpha, np.uint8)])


def with_hole(pixels, color):
    pixels = with_alpha(pixels)
    pixels[5:9, 7:20] = [*color, 0]
    return pixels


def ending_with(pixels, color):
    pixels[-1, -1] = color
    return pixels


CASES = {
    "2 colours": (few(2, 3), (1, PALETTE)),
    "4 colours": (few(4, 3), (2, PALETTE)),
    "16 colours with alpha": (few(16, 4), (4, PALETTE)),
    "256 colours": (few(256, 3), (8, PALETTE)),
    "opaque alpha": (with_alpha(few(5, 3)), (4, PALETTE)),
    "a 257th colour at the end": (ending_with(few(256, 3), [1, 2, 3]), (8, RGB)),
    "a palette that would not pay": (noise(8, 8, 3), (8, RGB)),
    "1-bit grey": (grays(1), (1, GRAY)),
    "2-bit grey": (grays(2), (2, GRAY)),
    "4-bit grey": (grays(4), (4, GRAY)),
    "one odd grey": (ending_with(grays(1), 3), (8, GRAY)),
    "grey with a hole": (with_hole(grays(8) | 1, [0]), (8, GRAY)),
    "grey whose hole is not the only black": (with_hole(grays(1), [0]), (8, GRAY_ALPHA)),
    "colour with a hole": (with_hole(noise(67, 83, 3), [1, 2, 3]), (8, RGB)),
    "colour without one": (with_alpha(noise(67, 83, 3)), (8, RGB)),
    "the hole's colour shows": (
        ending_with(with_hole(noise(67, 83, 3), [1, 2, 3]), [1, 2, 3, 255]),
        (8, RGBA),
    ),
    "two hidden colours": (ending_with(with_hole(noise(67, 83, 3), [1, 2, 3]), 0), (8, RGBA)),
    "several pieces": (few(200, 3, 1100, 1030), (8, PALETTE)),
}


@pytest.mark.parametrize("steps", [[], ["-interlace", "PNG"]])
@pytest.mark.parametrize("name", CASES)
def test_the_smallest_form_that_loses_nothing(pixcl, name, steps):
    pixels, form = CASES[name]
    got_form, got = written(pixcl, pixels, *steps)
    assert got_form == form
    assert_array_equal(got, pixels, strict=True)
    assert_array_equal(as_rgba(pixcl.folder / "out.png"), as_rgba(pixcl.folder / "in.png"))
    assert Image.open(pixcl.folder / "out.png").info.get("interlace", 0) == bool(steps)


@pytest.mark.parametrize("size", [(1, 1), (1, 9), (9, 1), (2, 3), (5, 4)])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_interlacing_with_empty_passes(pixcl, size, dtype):
    pixels = noise(*size, 4, dtype=dtype)
    assert_array_equal(written(pixcl, pixels, "-interlace", "Line")[1], pixels)


def test_rows_that_wait_in_a_file(pixcl):
    pixels = np.zeros((5200, 5000, 1), np.uint8)
    pixels[::7, ::5] = 255
    form, got = written(pixcl, pixels)
    assert form == (1, GRAY)
    assert np.array_equal(got, pixels)


@pytest.mark.parametrize(
    ("bits", "form"), [(24, (8, RGB)), (32, (8, RGBA)), (48, (16, RGB)), (64, (16, RGBA))]
)
@pytest.mark.parametrize("by_prefix", [False, True])
def test_a_named_form(pixcl, bits, form, by_prefix):
    steps = [] if by_prefix else ["-define", f"png:format=png{bits}"]
    got_form, got = written(pixcl, grays(2), *steps, prefix=f"PNG{bits}:" * by_prefix)
    want = grays(2).repeat(3, 2)
    want = with_alpha(want) if form[1] == RGBA else want
    assert got_form == form
    assert_array_equal(got, want.astype(int) * (257 if form[0] == 16 else 1))


def test_png8(pixcl):
    pixels = np.dstack([waves(67, 83), noise(67, 83)])
    form, got = written(pixcl, pixels, prefix="png8:")
    shows = pixels[..., 3] >= 128
    assert form == (8, PALETTE)
    assert_array_equal(got[..., 3], 255 * shows)
    assert np.abs(got[shows][:, :3] - pixels[shows][:, :3].astype(int)).mean() < 2.5


@pytest.mark.parametrize("kind", [GRAY, RGB, PALETTE, GRAY_ALPHA, RGBA])
def test_a_named_colour_type(pixcl, kind):
    pixels = grays(8).repeat(3, 2)
    assert written(pixcl, pixels, "-define", f"png:color-type={kind}")[0] == (8, kind)
    assert_array_equal(as_rgba(pixcl.folder / "out.png"), with_alpha(pixels))


@pytest.mark.parametrize(
    ("pixels", "bits", "form"),
    [(grays(1), 8, GRAY), (grays(2), 2, GRAY), (few(3, 3), 4, PALETTE), (few(3, 3), 16, RGB)],
)
def test_a_named_depth(pixcl, pixels, bits, form):
    got_form, got = written(pixcl, pixels, "-define", f"png:bit-depth={bits}")
    assert got_form == (bits, form)
    assert_array_equal(got, pixels.astype(int) * (257 if bits == 16 else 1))


def test_true_colour_stays_so(pixcl):
    assert written(pixcl, grays(1), "-type", "TrueColor")[0] == (8, RGB)
    assert written(pixcl, few(2, 3), "-type", "TrueColorAlpha")[0] == (8, RGBA)
    assert written(pixcl, grays(1), "-type", "TrueColor", "-type", "Bilevel")[0] == (1, GRAY)


@pytest.mark.parametrize("kind", range(5))
def test_a_named_filter_and_level(pixcl, kind):
    pixels = waves(1, 100).repeat(4, 0)
    defines = [f"png:compression-filter={kind}", "png:compression-level=0"]
    _, got = written(
        pixcl, pixels, *(word for d in defines for word in ("-define", d)), prefix="png24:"
    )
    file = (pixcl.folder / "out.png").read_bytes()
    first_row = file.index(b"IDAT") + 4 + 2 + 5  # past zlib's header, and a stored block's
    assert list(file[first_row::301][:4]) == [kind] * 4
    assert_array_equal(got, pixels)


@pytest.mark.parametrize(
    ("define", "left"),
    [
        ("exclude-chunk=date,time", {"dpi", "Title"}),
        ("exclude-chunks=tEXt", {"dpi"}),
        ("exclude-chunk=all", set()),
        ("include-chunk=none,text", {"Title"}),
    ],
)
def test_chunks_can_be_left_out(pixcl, define, left):
    texts = PngImagePlugin.PngInfo()
    texts.add_text("Title", "A title")
    Image.new("RGB", (4, 4)).save(pixcl.folder / "in.png", dpi=(96, 96), pnginfo=texts)
    pixcl("convert", "in.png", "-define", f"png:{define}", "out.png")
    assert set(Image.open(pixcl.folder / "out.png").info) == left


def test_pictures_follow_one_another_in_a_pnm(pixcl):
    pictures = [noise(3, 4, 3), noise(5, 2, 3)]
    for i, pixels in enumerate(pictures):
        Image.fromarray(pixels).save(pixcl.folder / f"{i}.ppm")
    pixcl("convert", "0.ppm", "1.ppm", "both.ppm")
    first, second, both = ((pixcl.folder / f"{n}.ppm").read_bytes() for n in (0, 1, "both"))
    assert both == first + second
