"""Metadata by name, checked against what Pillow writes and reads."""

import io
import pickle
import struct

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms
from PIL.TiffImagePlugin import IFDRational

import pixcl

Base, IFD = ExifTags.Base, ExifTags.IFD
XMP = (
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-'
    b'syntax-ns#"><rdf:Description dc:rights="Mine" tiff:Orientation="1"/></rdf:RDF></x:xmpmeta>'
)
IPTC = struct.pack(">BBBH", 0x1C, 2, 120, 5) + b"Title"
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.fixture
def plain():
    return pixcl.from_array(np.random.default_rng(1).integers(0, 256, (12, 16, 3), np.uint8))


def written(image, kind="jpg"):
    return Image.open(io.BytesIO(image.encode(kind)))


@pytest.mark.parametrize("order", "<>")
def test_reads_what_pillow_wrote(order):
    exif, file = Image.Exif(), io.BytesIO()
    exif.endian = order
    exif[Base.Make] = "Maker"
    exif[IFD.Exif] = {Base.ExposureTime: IFDRational(1, 250), 37380: IFDRational(-1, 2), 34855: 400}
    exif[IFD.GPSInfo] = {2: (51.0, 30.0, 26.5)}
    Image.new("RGB", (8, 8)).save(
        file, "JPEG", exif=exif, xmp=XMP, icc_profile=SRGB, comment="Hello", dpi=(300, 150)
    )
    found = dict(pixcl.open(file.getvalue()).metadata)
    assert found.pop("exif").startswith(b"II" if order == "<" else b"MM")
    assert found == {
        "icc": SRGB,
        "xmp": XMP,
        "comment": "Hello",
        "density": "300x150",
        "exif:ExposureBiasValue": "-1/2",
        "exif:ExposureTime": "1/250",
        "exif:GPSLatitude": "51/1,30/1,53/2",
        "exif:Make": "Maker",
        "exif:PhotographicSensitivity": "400",
    }


@pytest.mark.parametrize("kind", ["jpg", "png", "webp", "tif"])
def test_pillow_reads_what_was_set(plain, kind):
    fields = {"EXIF:artist": "Ann", "exif:FNumber": 2.8, "exif:GPSLatitude": "51,30,53/2"}
    file = written(plain.with_metadata({"icc": SRGB, "xmp": XMP, **fields}), kind)
    exif = file.getexif()
    assert (file.info["icc_profile"], file.info["xmp"], exif[Base.Artist]) == (SRGB, XMP, "Ann")
    assert float(exif.get_ifd(IFD.Exif)[Base.FNumber]) == 2.8
    assert exif.get_ifd(IFD.GPSInfo)[2] == (51, 30, 26.5)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("iptc", IPTC),
        ("8bim", b"8BIM\x04\x0b\0\0\0\0\0\2ab"),
        ("comment", "Grüße"),
        ("density", "300x150.5"),
        ("exif:UserComment", "plain"),
        ("exif:UserComment", "Grüße ☃ 😀"),
        ("exif:WinXP-Title", "Grüße"),
        ("exif:ExifVersion", "0232"),
        ("exif:GPSVersionID", "2, 3, 0, 0"),
        ("exif:TimeZoneOffset", "-5"),
        ("exif:ISOSpeedRatings", "100, 200"),
        ("exif:DateTimeOriginal", "2024:05:17 09:30:00"),
    ],
)
def test_sets_and_removes(plain, name, value):
    image = plain.with_metadata({name: value})
    assert image.metadata[name] == value
    assert name not in plain.metadata
    assert not dict(image.with_metadata({name: None}).metadata)
    if name != "density":
        assert pixcl.open(image.encode("jpg")).metadata[name] == value


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("exif", b"not EXIF", "not whole EXIF"),
        ("exif", b"II*\0\x08\0\0\0\x02\0", "not whole EXIF"),
        ("exif", b"II*\0\x08\0\0\0\1\0\x0f\1\2\0\x09\0\0\0\xff\0\0\0\0\0\0\0", "not whole EXIF"),
        ("xmp", XMP[:-3], "well-formed"),
        ("xmp", b"<html/>", "well-formed"),
        ("iptc", IPTC[:-1], "IPTC"),
        ("8bim", IPTC, "Photoshop"),
        ("icc", SRGB[:200], "usable"),
        ("comment", "a\0b", "null byte"),
        ("density", "300x", "pixels an inch"),
        ("density", "-1", "out of range"),
        ("exif:Mkae", "x", "Make"),
        ("exif:Flash", "65536", "1 unsigned integer of 16 bits"),
        ("exif:GPSLatitude", "1,2", "3 unsigned fractions"),
        ("exif:DateTime", "2024-05-17 09:30:00", "a time like"),
        ("exif:Orientation", "9", "1 to 8"),
        ("exif:PixelXDimension", "9", "size"),
        ("exif:XResolution", "9", "density"),
        ("other", "x", "expected icc"),
    ],
)
def test_refuses_what_is_malformed(plain, name, value, message):
    with pytest.raises(pixcl.ArgumentError, match=f"{name}: .*{message}"):
        plain.with_metadata({name: value})


def test_tags_that_are_set_agree_with_the_pixels(plain):
    exif = Image.Exif()
    exif[Base.Orientation] = 6
    exif[Base.XResolution] = exif[Base.YResolution] = 72.0
    exif[IFD.Exif] = {Base.ExifImageWidth: 99, Base.MakerNote: bytes(range(1, 200))}
    image = plain.with_metadata({"exif": exif.tobytes()}).crop("8x4+0+0").rotate(90)
    file = written(image.density(100, 50, "PixelsPerCentimeter"))
    assert file.info["dpi"] == (254, 127)
    exif = file.getexif()
    assert [exif[tag] for tag in (274, 282, 283, 296)] == [1, 254, 127, 2]
    assert exif.get_ifd(IFD.Exif) == {Base.ExifImageWidth: 4}


def test_a_profile_is_assigned_but_removing_it_converts(plain):
    wide = plain.profile("sRGB").profile("P3")
    assigned = plain.with_metadata({"icc": wide.metadata["icc"]})
    assert np.array_equal(assigned, plain)
    assert not np.array_equal(wide, plain)
    back = wide.with_metadata({"icc": None})
    assert np.abs(back.to_array(np.float32) - plain.to_array(np.float32)).max() < 1 / 255


def test_a_pickle_keeps_the_orientation_and_the_timing(plain):
    stored = pickle.loads(pickle.dumps(plain.with_metadata({"exif:Orientation": 6})))
    assert np.array_equal(stored.auto_orient(), np.rot90(plain.to_array(), -1))

    file, frames = io.BytesIO(), [Image.new("RGB", (4, 4), color) for color in ("red", "blue")]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=250)
    frame = pixcl.open(file.getvalue()).page(1)
    properties = pickle.loads(pickle.dumps(frame))._properties()
    assert (properties["timing"][:2], properties["codec"]) == ([0.25, 1], "gif")
    assert properties == frame._properties()
