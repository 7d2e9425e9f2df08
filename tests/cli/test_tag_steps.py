"""The steps that change tags: profiles, location, comments and orientation."""

import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin
from tag_makers import (
    exif,
    exif_segment,
    iptc,
    jpeg,
    photoshop_segment,
    resource,
    text,
    xmp,
    xmp_segment,
)

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
MARKS = {"exif": b"Maker", "xmp": b"Mine", "iptc": b"Caption", "8bim": b"example", "icc": b"acsp"}


def convert(pixcl, data, *steps, to="out.jpg"):
    (pixcl.folder / "in").write_bytes(data)
    pixcl("convert", "in", *steps, to)
    return (pixcl.folder / to).read_bytes()


def opened(data):
    return Image.open(io.BytesIO(data))


def noise(**options):
    file = io.BytesIO()
    pixels = np.random.default_rng(1).integers(0, 256, (24, 32, 3), np.uint8)
    Image.fromarray(pixels).save(file, "PNG", **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("names", "left"),
    [
        ("*", ""),
        ("!icc,*", "icc"),
        ("!EXIF,!xmp,*", "exif xmp"),
        ("exif", "xmp iptc 8bim icc"),
        ("icm", "exif xmp iptc 8bim"),
        ("8BIM", "exif xmp iptc icc"),
        ("iptc,x*", "exif 8bim icc"),
        ("app12", "exif xmp iptc 8bim icc"),
    ],
)
def test_removes_profiles_by_name(pixcl, names, left):
    data = jpeg(
        exif_segment(exif({271: text("Maker")})),
        xmp_segment(xmp()),
        photoshop_segment(resource(0x404, iptc(120, b"Caption")) + resource(0x40B, b"example")),
        icc_profile=SRGB,
        comment="Remark",
    )
    out = convert(pixcl, data, "+profile", names)
    assert [name for name, mark in MARKS.items() if mark in out] == left.split()
    assert b"Remark" in out


def test_assigns_a_profile_and_then_converts_as_little_cms_does(pixcl):
    assigned = opened(convert(pixcl, noise(), "-profile", "P3", to="out.png"))
    assert np.array_equal(assigned, opened(noise()))
    wide = assigned.info["icc_profile"]
    (pixcl.folder / "wide.icc").write_bytes(wide)
    got = opened(convert(pixcl, noise(icc_profile=SRGB), "-profile", "icc:wide.icc", to="out.png"))
    want = ImageCms.profileToProfile(opened(noise()), io.BytesIO(SRGB), io.BytesIO(wide))
    assert got.info["icc_profile"] == wide
    assert np.abs(np.asarray(got, int) - want).max() <= 1

    tagged = noise(icc_profile=wide)
    dropped = convert(pixcl, tagged, "+profile", "icc", to="out.png")
    assert dropped == convert(pixcl, tagged, "-strip", to="out.png")


def test_converts_to_a_grey_profile(pixcl):
    file, chunks = io.BytesIO(), PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", struct.pack(">I", 55556))
    Image.new("L", (2, 2)).save(file, "PNG", pnginfo=chunks)
    grey = opened(convert(pixcl, file.getvalue(), to="out.png")).info["icc_profile"]
    (pixcl.folder / "grey.icc").write_bytes(grey)
    got = opened(convert(pixcl, noise(icc_profile=SRGB), "-profile", "grey.icc", to="out.png"))
    coded = np.asarray(opened(noise())) / 255
    light = np.where(coded > 0.04045, ((coded + 0.055) / 1.055) ** 2.4, coded / 12.92)
    want = 255 * (light @ [0.2225, 0.7169, 0.0606]) ** 0.55556
    assert (got.mode, got.info["icc_profile"]) == ("L", grey)
    assert np.abs(np.asarray(got) - want).max() < 1

    (pixcl.folder / "in").write_bytes(noise())
    assert "for grey" in pixcl("convert", "in", "-profile", "grey.icc", "x.png", status=2).stderr


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "empty"), (SRGB[:300], "ICC profile"), (SRGB.replace(b"RGB ", b"CMYK", 1), "CMYK")],
)
@pytest.mark.parametrize("tags", [{}, {"icc_profile": SRGB}])
def test_refuses_a_profile_that_it_cannot_use(pixcl, tags, data, message):
    (pixcl.folder / "in").write_bytes(noise(**tags))
    (pixcl.folder / "bad.icc").write_bytes(data)
    assert message in pixcl("convert", "in", "-profile", "bad.icc", "x.png", status=2).stderr
    assert not (pixcl.folder / "x.png").exists()


def test_attaches_other_blocks_from_files(pixcl):
    (pixcl.folder / "a.xmp").write_bytes(xmp())
    (pixcl.folder / "a.iptc").write_bytes(iptc(120, b"Caption"))
    out = convert(pixcl, jpeg(), "-profile", "a.xmp", "-profile", "iptc:a.iptc")
    assert xmp() in out
    assert resource(0x404, iptc(120, b"Caption")) in out


@pytest.mark.parametrize("to", ["out.jpg", "out.png", "out.tif", "out.webp"])
def test_strips_location_and_keeps_the_rest(pixcl, to):
    attributes = (
        'exif:GPSLatitude="Secret" photoshop:City="Secret" drone-dji:GpsLongtitude="Secret" '
        'Iptc4xmpCore:CountryCode="Secret" crs:Opacity="Kept1" exif:SubjectLocation="Kept2"'
    )
    elements = (
        "<Iptc4xmpExt:LocationShown><rdf:Bag><rdf:li>Secret</rdf:li></rdf:Bag>"
        "</Iptc4xmpExt:LocationShown><geo:lat>Secret</geo:lat><dc:title>Kept3</dc:title>"
        f"<GImage:Data>/9j/Secret{'A' * 50}</GImage:Data>"
    )
    tags = {271: text("Kept4"), 34665: {37500: (7, b"Secret note")}, 34853: {18: text("Secret")}}
    records = iptc(90, b"Secret") + iptc(120, b"Kept5") + iptc(101, b"Secret")
    data = jpeg(
        exif_segment(exif(tags)),
        xmp_segment(xmp(attributes, elements)),
        photoshop_segment(resource(0x404, records)),
    )
    convert(pixcl, data, "-strip-location", to=to)
    again = convert(pixcl, (pixcl.folder / to).read_bytes(), to="again.jpg")
    assert b"Secret" not in again + (pixcl.folder / to).read_bytes()
    for number in range(1, 5 if to == "out.webp" else 6):
        assert b"Kept%d" % number in again


def test_strips_location_from_text_and_from_xmp_that_it_cannot_edit(pixcl):
    chunks = PngImagePlugin.PngInfo()
    for keyword in ("exif:GPSLatitude", "Location", "Title"):
        chunks.add_text(keyword, "x")
    chunks.add_itxt("XML:com.adobe.xmp", xmp("broken exif:GPSLatitude='1'").decode())
    out = convert(pixcl, noise(pnginfo=chunks), "-strip-location", to="out.png")
    assert opened(out).text == {"Title": "x"}


def test_replaces_the_comment(pixcl):
    data = jpeg(comment="Old")
    assert opened(convert(pixcl, data, "-comment", "@new")).info["comment"] == b"@new"
    assert "comment" not in opened(convert(pixcl, data, "+comment")).info
    tiff = convert(pixcl, data, to="out.tif")
    assert opened(convert(pixcl, tiff, "-comment", "New", to="new.tif")).tag_v2[270] == "New"


@pytest.mark.parametrize("to", ["out.jpg", "out.png", "out.webp"])
def test_writes_an_orientation_and_moves_no_pixel(pixcl, to):
    data = jpeg(xmp_segment(xmp('tiff:Orientation="1"')))
    out = convert(pixcl, data, "-orient", "right-top", "-resize", "50%", to=to)
    assert (opened(out).size, opened(out).getexif()[274]) == ((32, 24), 6)
    assert b'tiff:Orientation="6"' in out


@pytest.mark.parametrize("between", [[], ["-strip"], ["+profile", "*"], ["-strip", "-strip"]])
def test_a_dropped_orientation_is_not_written_but_can_still_be_applied(pixcl, between):
    steps = ["-orient", "RightTop", *between]
    kept = opened(convert(pixcl, noise(), *steps, to="out.png"))
    assert (kept.getexif().get(274), kept.text) == (None if between else 6, {})
    turned = opened(convert(pixcl, noise(), *steps, "-auto-orient", "-auto-orient", to="out.png"))
    assert np.array_equal(turned, np.rot90(opened(noise()), -1))
    assert not turned.getexif()


def test_a_thumbnail_after_turning_starts_in_the_decoder(pixcl):
    file, steps = io.BytesIO(), ["-thumbnail", "20x20"]
    opened(noise()).resize((320, 240)).save(file, "JPEG")
    plain = file.getvalue()
    tagged = plain[:20] + exif_segment(exif({274: 6})) + plain[20:]
    late = convert(pixcl, plain, "-orient", "RightTop", "-auto-orient", *steps)
    assert late == convert(pixcl, tagged, *steps)
