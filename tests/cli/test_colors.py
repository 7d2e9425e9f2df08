"""Colours that files describe by numbers, and colours that users name on a wide gamut."""

import struct

import numpy as np
import pytest
from file_makers import WIDE, gray_profile, matrix_profile, noise, png, png_chunk, read_pam, to_srgb
from PIL import Image
from tag_makers import exif, exif_segment, jpeg, text

D65 = 0.3127, 0.3290
SRGB = (0.64, 0.33), (0.30, 0.60), (0.15, 0.06)
P3 = (0.68, 0.32), (0.265, 0.69), (0.15, 0.06)
ADOBE = (0.64, 0.33), (0.21, 0.71), (0.15, 0.06)
BT2020 = (0.708, 0.292), (0.170, 0.797), (0.131, 0.046)
PROFILE = matrix_profile(WIDE, 2.25)


def to_xyz(primaries):
    columns = np.array([[x / y, 1, (1 - x - y) / y] for x, y in (*primaries, D65)]).T
    return columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3])


def decoded(v):
    return np.where(v > 0.04045, ((v + 0.055) / 1.055) ** 2.4, v / 12.92)


def shown(light, primaries):
    light = np.clip(light @ np.linalg.solve(to_xyz(SRGB), to_xyz(primaries)).T, 0, 1)
    return 255 * np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)


def gamma(value):
    return png_chunk(b"gAMA", struct.pack(">I", round(1e5 / value)))


def chromaticities(primaries):
    return png_chunk(
        b"cHRM", struct.pack(">8I", *np.rint(1e5 * np.ravel([D65, *primaries])).astype(int))
    )


def code_points(*numbers):
    return png_chunk(b"cICP", bytes(numbers))


def seen(pixcl, *words):
    pixcl("convert", *words, "-strip", "seen.pam")
    return read_pam(pixcl.folder / "seen.pam").astype(float)


@pytest.mark.parametrize("through", ["png", "tif", "ppm"])
@pytest.mark.parametrize(
    ("chunks", "curve", "primaries"),
    [
        (gamma(1), lambda v: v, SRGB),
        (gamma(1.8) + chromaticities(ADOBE), lambda v: v**1.8, ADOBE),
        (chromaticities(P3), decoded, P3),
        (gamma(2.2) + chromaticities(SRGB), decoded, SRGB),
        (gamma(1) + png_chunk(b"sRGB", b"\0"), decoded, SRGB),
        (gamma(1) + code_points(12, 13, 0, 1), decoded, P3),
        (code_points(9, 8, 0, 1), lambda v: v, BT2020),
        (code_points(1, 8, 0, 0), lambda v: np.clip((255 * v - 16) / 219, 0, 1), SRGB),
        (gamma(1) + code_points(2, 2, 0, 1), lambda v: v, SRGB),
    ],
)
def test_a_pngs_colours_look_the_same_after_conversion(
    pixcl, tmp_path, chunks, curve, primaries, through
):
    pixels = noise(16, 16, 3) // 2 + 100
    data = png(pixels, [0])
    (tmp_path / "in.png").write_bytes(data[:33] + chunks + data[33:])
    pixcl("convert", "in.png", f"out.{through}")
    assert np.abs(seen(pixcl, f"out.{through}") - shown(curve(pixels / 255), primaries)).max() < 1.5


@pytest.mark.parametrize("transfer", [16, 18], ids=["PQ", "HLG"])
def test_hdr_keeps_its_code_points_and_shows_its_greys(pixcl, tmp_path, transfer):
    """BT.2408 puts a grey card at 26 cd/m^2 and white at 203: 38% of HLG's signal and of PQ's."""
    data = png(np.full((1, 1, 3), round(65535 * 0.38), np.uint16), [0])
    (tmp_path / "in.png").write_bytes(data[:33] + code_points(9, transfer, 0, 1) + data[33:])
    assert code_points(9, transfer, 0, 1) in pixcl("convert", "in.png", "png:-", text=False).stdout
    assert np.abs(seen(pixcl, "in.png") / 257 - shown(np.full(3, 26 / 203), SRGB)).max() < 2


def test_adobe_rgb_by_exif_is_converted_once(pixcl, tmp_path):
    tags = exif({34665: {40961: 65535, 40965: {1: text("R03")}}})
    (tmp_path / "in.jpg").write_bytes(jpeg(exif_segment(tags), color=(200, 60, 60), quality=100))
    wanted = shown((np.array([200, 60, 60]) / 255) ** 2.2, ADOBE)
    pixcl("convert", "in.jpg", "out.png")
    assert np.abs(seen(pixcl, "out.png") - wanted).max() < 2
    pixcl("convert", "in.jpg", "-colorspace", "Gray", "gray.png")
    assert "icc_profile" not in Image.open(tmp_path / "gray.png").info
    assert np.array_equal(seen(pixcl, "gray.png")[..., 0], Image.open(tmp_path / "gray.png"))


FLOOD = """<filter><feFlood flood-color="#33aa77"/>
<feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge></filter>"""


@pytest.fixture
def half_green(tmp_path):
    """Green outside sRGB on the left, and nothing on the right."""
    pixels = np.zeros((8, 16, 4), np.uint8)
    pixels[:, :8] = 0, 255, 0, 255
    Image.fromarray(pixels).save(tmp_path / "in.png", icc_profile=PROFILE)
    Image.new("RGB", (8, 8), "#33aa77").save(tmp_path / "other.png")
    (tmp_path / "flood.svg").write_text(FLOOD)
    (tmp_path / "image.svg").write_text(
        FLOOD.replace(
            'feFlood flood-color="#33aa77"', 'feImage href="other.png" preserveAspectRatio="none"'
        )
    )


@pytest.mark.usefixtures("half_green")
@pytest.mark.parametrize(
    "steps",
    [
        ["-background", "#33aa77", "-flatten"],
        ["-background", "#33aa77", "-alpha", "remove"],
        ["-background", "#33aa77", "-extent", "16x9"],
        ["other.png", "-geometry", "+8+0", "-composite"],
        ["-size", "8x8", "xc:#33aa77", "-geometry", "+8+0", "-composite"],
        ["-css-filter", "drop-shadow(8px 0 0 #33aa77)"],
        ["-svg-filter", "flood.svg"],
        ["-svg-filter", "image.svg"],
    ],
    ids=" ".join,
)
def test_what_is_brought_to_a_wide_gamut_looks_right(pixcl, tmp_path, steps):
    pixcl("convert", "in.png", *steps, "out.png")
    out = Image.open(tmp_path / "out.png")
    assert (out.info["icc_profile"], out.getpixel((2, 2))[:3]) == (PROFILE, (0, 255, 0))
    assert np.abs(seen(pixcl, "out.png")[4, 12, :3] - [0x33, 0xAA, 0x77]).max() <= 2


@pytest.mark.usefixtures("half_green")
def test_so_does_a_jpegs_background(pixcl, tmp_path):
    pixcl("convert", "in.png", "-background", "#33aa77", "-quality", "100", "out.jpg")
    pixcl("convert", "in.png", "-background", "#33aa77", "-alpha", "remove", "flat.png")
    pixcl("convert", "flat.png", "-quality", "100", "flat.jpg")
    got, want = (np.asarray(Image.open(tmp_path / name)) for name in ("out.jpg", "flat.jpg"))
    assert np.array_equal(got, want)


@pytest.mark.parametrize(
    "functions", ["sepia(0.8)", "hue-rotate(70deg) contrast(1.3)", "invert(1) opacity(0.5)"]
)
def test_css_functions_work_in_srgb(pixcl, tmp_path, functions):
    pixels = noise(12, 12, 3) // 4 + 100
    Image.fromarray(pixels).save(tmp_path / "in.png", icc_profile=PROFILE)
    Image.fromarray(to_srgb((pixels / 255) ** 2.25 @ WIDE.T).round().astype(np.uint8)).save(
        tmp_path / "srgb.png"
    )
    got, want = (seen(pixcl, name, "-css-filter", functions) for name in ("in.png", "srgb.png"))
    assert np.abs(got - want).max() <= 2


def test_a_colour_on_a_gray_profile(pixcl, tmp_path):
    Image.new("L", (4, 4), 99).save(tmp_path / "in.png", icc_profile=gray_profile(1))
    got = seen(pixcl, "in.png", "-background", "#33aa77", "-extent", "8x4")
    assert got[0, [0, 7]].tolist() == [
        [round(shown(np.full(3, 99 / 255), SRGB)[0])] * 3,
        [0x33, 0xAA, 0x77],
    ]


def test_a_wide_colour_keeps_its_numbers_in_its_own_gamut(pixcl, tmp_path):
    plain = png(noise(2, 2, 3), [0])
    (tmp_path / "in.png").write_bytes(plain[:33] + code_points(12, 13, 0, 1) + plain[33:])
    color = "color(display-p3 0.2 0.8 0.4)"
    pixcl("convert", "in.png", "-background", color, "-extent", "3x3", "out.png")
    got = Image.open(tmp_path / "out.png").getpixel((2, 2))
    assert np.abs(np.subtract(got, (51, 204, 102))).max() <= 1


@pytest.mark.parametrize("step", ["-opaque", "-floodfill +0+0"])
def test_a_named_colour_is_found_in_a_wide_gamut_file(pixcl, tmp_path, step):
    pixcl("convert", "xc:#1ea05a", "xc:#1ea25a", "+append", "-depth", "8", "plain.png")
    pixcl("convert", "plain.png", "-profile", "sRGB", "-profile", "P3", "PNG24:in.png")
    pixcl("convert", "in.png", "-fill", "black", *step.split(), "#1ea05a", "PNG24:out.png")
    before, after = (np.asarray(Image.open(tmp_path / name))[0] for name in ("in.png", "out.png"))
    assert after.tolist() == [[0, 0, 0], before[1].tolist()]
