"""Orientation, tags, colour profiles and thumbnails."""

import zlib

import numpy as np
import pytest
from file_makers import (
    D50,
    SRGB,
    WIDE,
    gray_profile,
    matrix_profile,
    noise,
    png,
    png_chunk,
    read_pam,
    table_profile,
    tiff,
    to_srgb,
    waves,
)
from PIL import Image, ImageCms, ImageOps, PngImagePlugin

ORIENTATION, MAKE, CAMERA, GPS, TAKEN, PIXEL_WIDTH, XMP = 274, 271, 34665, 34853, 36867, 40962, 700
PHOTOMETRIC = 262
FORMATS = ["jpg", "png", "webp", "tif"]
WIDE_PROFILE = matrix_profile(WIDE, 2.25)


def exif_of(orientation):
    exif = Image.Exif()
    exif.update({ORIENTATION: orientation, MAKE: "Camera maker"})
    exif[CAMERA] = {TAKEN: "2020:01:02 03:04:05", PIXEL_WIDTH: 1}
    exif[GPS] = {1: "N"}
    return exif


def converted(pixcl, *words):
    pixcl("convert", *words, "out.pam")
    return read_pam(pixcl.folder / "out.pam").astype(float)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", FORMATS)
def test_pictures_are_put_upright(pixcl, tmp_path, kind, orientation):
    stored = Image.fromarray(waves(48, 80))
    stored.save(
        tmp_path / f"in.{kind}",
        exif=exif_of(orientation).tobytes(),
        quality=95 if kind != "tif" else None,
    )
    stored.getexif()[ORIENTATION] = orientation
    upright = np.asarray(ImageOps.exif_transpose(stored))
    assert np.abs(converted(pixcl, f"in.{kind}", "-auto-orient") - upright).mean() < 2


def test_exif_after_a_pngs_pixels_counts(pixcl, tmp_path):
    pixels = noise(5, 7, 3)
    (tmp_path / "in.png").write_bytes(
        png(pixels, [0], late=png_chunk(b"eXIf", exif_of(3).tobytes()[6:]))
    )
    assert np.array_equal(converted(pixcl, "in.png"), pixels[::-1, ::-1])


@pytest.fixture
def tagged(tmp_path):
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", '<x tiff:Orientation="6"/>', zip=True)
    Image.fromarray(waves(20, 30)).save(
        tmp_path / "in.png", exif=exif_of(6), icc_profile=WIDE_PROFILE, dpi=(300, 150), pnginfo=text
    )
    return "in.png"


@pytest.mark.parametrize("kind", FORMATS)
def test_tags_are_carried_out_and_back(pixcl, tmp_path, tagged, kind):
    pixcl("convert", tagged, "-blur", "0x1", f"first.{kind}")
    pixcl("convert", f"first.{kind}", "second.jpg")
    for name in f"first.{kind}", "second.jpg":
        image = Image.open(tmp_path / name)
        exif = image.getexif()
        assert image.size == (20, 30)
        assert image.info["icc_profile"] == WIDE_PROFILE
        assert (exif.get(ORIENTATION, 1), exif[MAKE], exif.get_ifd(GPS)[1]) == (
            1,
            "Camera maker",
            "N",
        )
        assert exif.get_ifd(CAMERA) == {TAKEN: "2020:01:02 03:04:05", PIXEL_WIDTH: 20}
        assert b'<x tiff:Orientation="1"/>' in (tmp_path / name).read_bytes()
        assert kind == "webp" or np.allclose(
            np.array(image.info["dpi"], float), (150, 300), atol=0.1
        )


@pytest.mark.parametrize("step", [["-strip"], ["-thumbnail", "10x10"]])
def test_stripping_leaves_no_tags(pixcl, tagged, step):
    data = pixcl("convert", tagged, *step, "png:-", text=False).stdout
    assert not any(chunk in data for chunk in (b"iCCP", b"eXIf", b"iTXt"))


PACKET = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"/>'
RAW_PACKET = f"\nxmp\n{len(PACKET):8}\n{PACKET[:20].hex()}\n{PACKET[20:].hex()}\n".encode()


@pytest.mark.parametrize(
    "chunk",
    [
        png_chunk(b"tEXt", b"XML:com.adobe.xmp\0" + PACKET),
        png_chunk(b"zTXt", b"XML:com.adobe.xmp\0\0" + zlib.compress(PACKET)),
        png_chunk(b"tEXt", b"Raw profile type xmp\0" + RAW_PACKET),
        png_chunk(b"zTXt", b"Raw profile type xmp\0\0" + zlib.compress(RAW_PACKET)),
    ],
    ids=["plain", "deflated", "raw", "deflated raw"],
)
def test_xmp_as_other_programs_put_it_in_png(pixcl, tmp_path, chunk):
    (tmp_path / "in.png").write_bytes(png(noise(4, 4, 3), [0], late=chunk))
    pixcl("convert", "in.png", "out.webp")
    assert Image.open(tmp_path / "out.webp").info["xmp"] == PACKET


@pytest.fixture
def wide(tmp_path):
    """Writes wide.png, and gives its samples and the sRGB that they stand for."""
    pixels = noise(40, 50, 3)
    Image.fromarray(pixels).save(tmp_path / "wide.png", icc_profile=WIDE_PROFILE)
    return pixels, to_srgb((pixels / 255) ** 2.25 @ WIDE.T)


def stored(pixcl, *words):
    pixcl("convert", *words, "out.png")
    return np.asarray(Image.open(pixcl.folder / "out.png")).astype(float)


def test_samples_are_converted_only_where_the_profile_is_left_behind(pixcl, wide):
    assert np.array_equal(stored(pixcl, "wide.png"), wide[0])
    assert np.abs(converted(pixcl, "wide.png") - wide[1]).max() < 1
    assert np.abs(converted(pixcl, "wide.png", "-strip") - wide[1]).max() < 1


def test_an_srgb_profile_changes_nothing(pixcl, tmp_path):
    pixels, profile = noise(30, 30, 3), ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
    Image.fromarray(pixels).save(tmp_path / "in.png", icc_profile=profile.tobytes())
    assert np.array_equal(converted(pixcl, "in.png", "-strip"), pixels)


def test_a_profile_of_tables(pixcl, tmp_path):
    def to_xyz(rgb):
        return (0.1 + 0.9 * rgb[..., ::-1]) @ SRGB.T

    pixels = noise(30, 30, 3)
    pixels[0, 0] = 0
    Image.fromarray(pixels).save(tmp_path / "in.png", icc_profile=table_profile(b"RGB ", to_xyz))
    got = converted(pixcl, "in.png", "-strip")
    # Black point compensation takes away the floor, and the table swaps red and blue.
    errors = np.abs(got - to_srgb(pixels[..., ::-1] / 255 @ SRGB.T))
    assert np.median(errors) < 0.5
    assert errors[pixels[..., ::-1] > 16].max() < 1.5


def test_a_gray_profile(pixcl, tmp_path):
    ramp = np.arange(256, dtype=np.uint8)[None]
    Image.fromarray(ramp).save(tmp_path / "in.png", icc_profile=gray_profile(1.75))
    wanted = to_srgb((ramp[..., None] / 255) ** 1.75 * D50)[..., 1:2]
    assert np.abs(converted(pixcl, "in.png", "-strip") - wanted).max() < 1
    assert (
        np.abs(
            converted(pixcl, "in.png", "-size", "1x1", "xc:none", "-composite")[..., :1] - wanted
        ).max()
        < 1
    )


def test_cmyk_goes_through_its_profile_with_its_black_at_zero(pixcl, tmp_path):
    black = np.array([0.02, 0.02, 0.03])

    def paper(inks):
        return ((1 - 0.8 * inks[..., :3]) * (1 - inks[..., 3:])) @ SRGB.T

    def to_xyz(inks):
        return black + paper(inks) * (D50 - black) / D50

    inks = noise(20, 20, 4)
    inks[..., 3] //= 2
    Image.frombytes("CMYK", (20, 20), inks.tobytes()).save(
        tmp_path / "in.tif", icc_profile=table_profile(b"CMYK", to_xyz)
    )
    assert np.abs(converted(pixcl, "in.tif") - to_srgb(paper(inks / 255))).max() < 2


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [3, 4])
def test_lab_becomes_srgb(pixcl, tmp_path, dtype, channels):
    samples, full = noise(20, 30, channels, dtype=dtype), np.iinfo(dtype).max
    (tmp_path / "lab.tif").write_bytes(tiff(samples, tags={PHOTOMETRIC: [8]}))
    signed = samples.view(f"i{samples.itemsize}") * (256 / (full + 1))
    y = (samples[..., 0] / full * 100 + 16) / 116
    roots = np.dstack([y + signed[..., 1] / 500, y, y - signed[..., 2] / 200])
    xyz = D50 * np.where(roots > 6 / 29, roots**3, (roots - 4 / 29) * 108 / 841)
    got = converted(pixcl, "lab.tif")
    assert np.abs(got[..., :3] * 255 / full - to_srgb(xyz)).max() < 1
    assert np.array_equal(got[..., 3:], samples[..., 3:])


def test_a_damaged_profile_is_ignored_with_a_warning(pixcl, tmp_path):
    pixels = noise(4, 4, 3)
    Image.fromarray(pixels).save(tmp_path / "in.png", icc_profile=WIDE_PROFILE[:140])
    assert "profile" in pixcl("convert", "in.png", "-strip", "out.pam").stderr
    assert np.array_equal(read_pam(tmp_path / "out.pam"), pixels)


def test_profiles_are_matched_before_compositing_and_comparing(pixcl, tmp_path, wide):
    assert (
        np.abs(
            converted(pixcl, "-size", "50x40", "xc:red", "wide.png", "-composite") - wide[1]
        ).max()
        < 1
    )
    pixcl("convert", "wide.png", "-strip", "srgb.png")
    inside = ((wide[1] > 60) & (wide[1] < 254)).all(2)
    assert np.abs(stored(pixcl, "wide.png", "srgb.png", "-composite") - wide[0])[inside].max() <= 1
    Image.fromarray(wide[0]).save(tmp_path / "untagged.png")
    pixcl("diff", "untagged.png", "wide.png", status=1)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("color", "status"), [((150, 120, 90), 0), ((0, 255, 0), 1)])
def test_clipping_to_a_gamut_is_a_difference(pixcl, tmp_path, order, color, status):
    Image.new("RGB", (8, 8), color).save(tmp_path / "wide.png", icc_profile=WIDE_PROFILE)
    pixcl("convert", "wide.png", "-strip", "srgb.png")
    pair = ["srgb.png", "wide.png"][::order]
    pixcl("diff", "--metric", "psnr", "--threshold", 45, *pair, status=status)


@pytest.mark.parametrize("orientation", [1, 3, 6, 7])
@pytest.mark.parametrize("size", ["40x40", "101x101", "300x300", "900x900"])
def test_a_thumbnail_is_close_to_a_resize(pixcl, tmp_path, size, orientation):
    Image.fromarray(waves(501, 803)).save(
        tmp_path / "in.jpg", exif=exif_of(orientation), quality=95
    )
    error = converted(pixcl, "in.jpg", "-thumbnail", size) - converted(
        pixcl, "in.jpg", "-resize", size
    )
    assert np.abs(error).mean() < 0.6


def test_only_a_thumbnail_of_the_whole_file_shrinks_while_decoding(pixcl, tmp_path):
    Image.fromarray(noise(1040, 1040, 3)).save(tmp_path / "in.jpg")
    stages = ["-sample", "80", "-scale", "40", "-filter", "LanczosSharp", "-resize"]
    for steps in [], ["-flip"], ["-negate"], ["-crop", "300x300+0+0"], ["-flip", "-flop"]:
        quick, exact = (
            converted(pixcl, "in.jpg", *steps, *way, "20x20") for way in (["-thumbnail"], stages)
        )
        assert np.array_equal(quick, exact) == bool(steps)
