"""What tags keep, and what they must not: previews, and facts about other pixels."""

import base64
import hashlib
import struct
import xml.etree.ElementTree as ET
import zlib

import numpy as np
import pytest
from file_makers import noise, png, png_chunk, read_pam, tiff
from PIL import Image, IptcImagePlugin, JpegImagePlugin, PngImagePlugin
from tag_makers import (
    exif,
    exif_segment,
    iptc,
    jpeg,
    photoshop_segment,
    resource,
    segment,
    text,
    xmp,
    xmp_segment,
)

FORMATS = ["jpg", "png", "webp", "tif"]
MAKE, CAMERA, NOTE = 271, 34665, 37500
SECRET = b"SECRET" * 32
PREVIEW = jpeg(segment(0xFE, SECRET), size=(8, 8))
ENCODED = base64.b64encode(PREVIEW).decode()
OWN = {MAKE: text("Maker")}

HIDING_PLACES = {
    "thumbnail": exif_segment(exif(OWN, {513: None, 514: len(PREVIEW)}, tail=PREVIEW)),
    "strips": exif_segment(exif(OWN, {273: None, 279: len(SECRET)}, ">", SECRET)),
    "first directory": exif_segment(exif(OWN | {513: None, 514: 192}, tail=SECRET)),
    "subdirectory": exif_segment(exif(OWN | {330: {273: None, 279: 192}}, tail=SECRET)),
    "slack": exif_segment(exif(OWN) + SECRET),
    "note": exif_segment(exif(OWN | {CAMERA: {NOTE: (7, b"Maker\0" + PREVIEW)}})),
    "raw note": exif_segment(exif(OWN | {CAMERA: {NOTE: (7, SECRET)}})),
    "private tag": exif_segment(exif(OWN | {65000: (7, SECRET)})),
    "xmp element": xmp_segment(
        xmp('xmlns:g="http://ns.adobe.com/xap/1.0/g/img/"', f"<g:image>{ENCODED}</g:image>")
    ),
    "xmp attribute": xmp_segment(xmp(f"xmlns:q='urn:q' q:any='{ENCODED}'")),
    "malformed xmp": xmp_segment(f"<a><b>{ENCODED}</a>".encode()),
    "photoshop": photoshop_segment(resource(0x40C, SECRET) + resource(0x409, SECRET)),
    "iptc": photoshop_segment(resource(0x404, iptc(120, b"Caption") + iptc(202, SECRET))),
    "comment": segment(0xFE, ENCODED.encode()),
}


def everything_in(path):
    data = path.read_bytes()
    if path.suffix == ".png":
        data += "".join(Image.open(path).text.values()).replace("\n", "").encode()
    return data


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("place", HIDING_PLACES)
def test_no_preview_survives_a_crop(pixcl, tmp_path, place, kind):
    (tmp_path / "in.jpg").write_bytes(jpeg(HIDING_PLACES[place]))
    pixcl("convert", "in.jpg", "-crop", "8x8+0+0", f"out.{kind}")
    data = everything_in(tmp_path / f"out.{kind}")
    assert not any(
        sign in data for sign in (b"SECRET", b"SECRET".hex().encode(), ENCODED[:40].encode())
    )
    assert (b"Maker" in data) == (b"Maker" in HIDING_PLACES[place])
    assert (b"Mine" in data) == (b"Mine" in HIDING_PLACES[place])


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("kind", FORMATS)
def test_a_makers_note_stays_where_its_offsets_hold(pixcl, tmp_path, kind, order):
    def note(offset):
        return 7, b"Lens at %08d" % offset + PREVIEW + b"End"

    (tmp_path / "in.jpg").write_bytes(
        jpeg(exif_segment(exif({CAMERA: {NOTE: note}}, None, order, SECRET)))
    )
    pixcl("convert", "in.jpg", "-gamma", "2", f"first.{kind}")
    pixcl("convert", f"first.{kind}", "-resize", "50%", "out.jpg")
    data = Image.open(tmp_path / "out.jpg").info["exif"][6:]
    start = data.index(b"Lens at")
    assert data[start:].startswith(b"Lens at %08d" % start + bytes(len(PREVIEW)) + b"End")
    assert b"SECRET" not in data


@pytest.mark.parametrize("kind", ["jpg", "png", "tif"])
def test_iptc_and_comments_stay_until_they_are_stripped(pixcl, tmp_path, kind):
    records = resource(0x404, iptc(120, b"A caption") + iptc(25, b"word"))
    (tmp_path / "in.jpg").write_bytes(jpeg(photoshop_segment(records), comment="Café"))
    pixcl("convert", "in.jpg", "-resize", "50%", f"first.{kind}")
    pixcl("convert", f"first.{kind}", "out.jpg")
    out = Image.open(tmp_path / "out.jpg")
    assert IptcImagePlugin.getiptcinfo(out) == {(2, 120): b"A caption", (2, 25): b"word"}
    assert "Café".encode() in (tmp_path / "out.jpg").read_bytes()
    stripped = pixcl("convert", "in.jpg", "-strip", "jpg:-", text=False).stdout
    assert b"caption" not in stripped
    assert b"Caf" not in stripped


def test_png_text_stays(pixcl, tmp_path):
    kept = {"Title": "Plain", "Author": "Zoë", "Source": "日本語", "parameters": "long " * 900}
    info = PngImagePlugin.PngInfo()
    for key, value in (kept | {"Thumb::Image::Width": "4", "exif:Orientation": "6"}).items():
        info.add_text(key, value, zip=key == "Title")
    Image.fromarray(noise(4, 4, 3)).save(tmp_path / "in.png", pnginfo=info)
    pixcl("convert", "in.png", "-resize", "200%", "out.png")
    assert Image.open(tmp_path / "out.png").text == kept


def test_tags_too_large_for_one_jpeg_segment(pixcl, tmp_path):
    packet = xmp(elements=f"<dc:description>{'word ' * 30000}</dc:description>")
    data = exif({270: text("x" * 70000)})
    late = png_chunk(b"iTXt", b"XML:com.adobe.xmp\0\0\0\0\0" + packet) + png_chunk(b"eXIf", data)
    (tmp_path / "in.png").write_bytes(png(noise(4, 4, 3), [0], late=late))
    assert pixcl("convert", "in.png", "out.jpg").stderr == ""
    digest = hashlib.md5(packet).hexdigest().upper().encode()
    assert digest in Image.open(tmp_path / "out.jpg").info["xmp"]
    pixcl("convert", "out.jpg", "back.webp")
    back = Image.open(tmp_path / "back.webp")
    assert (back.info["xmp"], back.getexif()[270]) == (packet, "x" * 70000)


def test_extended_xmp_joins_the_rest(pixcl, tmp_path):
    more = xmp('dc:title="More"')
    label = b"http://ns.adobe.com/xmp/extension/\0" + b"0" * 32 + struct.pack(">II", len(more), 0)
    main = xmp('xmlns:n="http://ns.adobe.com/xmp/note/" n:HasExtendedXMP="0"')
    (tmp_path / "in.jpg").write_bytes(jpeg(xmp_segment(main), segment(0xE1, label + more)))
    pixcl("convert", "in.jpg", "out.webp")
    descriptions = ET.fromstring(Image.open(tmp_path / "out.webp").info["xmp"])[0]
    assert [sorted(each.attrib.values()) for each in descriptions] == [["Mine"], ["Mine", "More"]]


@pytest.mark.parametrize(
    ("steps", "width", "has_regions", "panorama"),
    [
        ("-negate", 64, True, "128"),
        ("-resize 50%", 32, True, "64"),
        ("-crop 9x9+1+1", 9, False, None),
        ("-rotate 90", 48, False, None),
    ],
)
def test_xmp_describes_the_new_pixels(pixcl, tmp_path, steps, width, has_regions, panorama):
    packet = xmp(
        "xmlns:t=\"http://ns.adobe.com/tiff/1.0/\" t:ImageWidth = '64' "
        'xmlns:p="http://ns.google.com/photos/1.0/panorama/" p:FullPanoWidthPixels="128" '
        'p:CroppedAreaImageWidthPixels="64" '
        'xmlns:h="http://ns.adobe.com/hdr-gain-map/1.0/" h:Version="1"',
        '<r:Regions xmlns:r="http://www.metadataworkinggroup.com/schemas/regions/"><r:A/></r:Regions>',
    )
    (tmp_path / "in.jpg").write_bytes(jpeg(xmp_segment(packet)))
    pixcl("convert", "in.jpg", *steps.split(), "out.jpg")
    description = ET.fromstring(Image.open(tmp_path / "out.jpg").info["xmp"])[0][0]
    values = {name.split("}")[1]: value for name, value in description.attrib.items()}
    assert (values["ImageWidth"], values["rights"], values.get("Version")) == (
        str(width),
        "Mine",
        None,
    )
    assert (len(description), values.get("FullPanoWidthPixels")) == (has_regions, panorama)


@pytest.mark.parametrize(
    "description", ["ImageJ=1.53\nunit=um", '{"shape": [6, 8]}', '<OME SizeX="8"/>']
)
def test_a_tiffs_layout_and_place_hold_only_for_its_own_pixels(pixcl, tmp_path, description):
    tags = {270: description, 33550: (0.5, 0.5, 0.0), 315: "Artist"}
    Image.fromarray(noise(6, 8)).save(tmp_path / "in.tif", tiffinfo=tags)
    pixcl("convert", "in.tif", "-compress", "Zip", "same.tif")
    pixcl("convert", "in.tif", "-resize", "50%", "half.tif")
    same, half = (Image.open(tmp_path / name).tag_v2 for name in ("same.tif", "half.tif"))
    assert {tag: same[tag] for tag in tags} == tags
    assert [half.get(tag) for tag in tags] == [None, None, "Artist"]


def test_exif_in_a_bigtiff(pixcl, tmp_path):
    Image.fromarray(noise(6, 8)).save(
        tmp_path / "in.tif", big_tiff=True, tiffinfo={CAMERA: {36867: "2020:01:02"}}
    )
    assert (tmp_path / "in.tif").read_bytes()[2] == 43
    pixcl("convert", "in.tif", "out.jpg")
    assert Image.open(tmp_path / "out.jpg").getexif().get_ifd(CAMERA) == {36867: "2020:01:02"}


def raw_profile(kind, data):
    body = f"\n{kind}\n{len(data):8}\n{data.hex()}\n".encode()
    return png_chunk(b"zTXt", f"Raw profile type {kind}\0\0".encode() + zlib.compress(body))


TURNED_XMP = xmp('xmlns:o="http://ns.adobe.com/tiff/1.0/"', "<o:Orientation> 6 </o:Orientation>")


@pytest.mark.parametrize(
    "chunk",
    [
        png_chunk(b"orNT", b"\6"),
        raw_profile("exif", b"Exif\0\0" + exif({274: 6})),
        raw_profile("APP1", b"Exif\0\0" + exif({274: 6})),
        raw_profile("xmp", TURNED_XMP),
        None,
    ],
    ids=["orNT", "raw EXIF", "raw APP1", "XMP", "XMP in a TIFF"],
)
def test_an_orientation_is_honoured_once_wherever_it_is(pixcl, tmp_path, chunk):
    pixels = noise(5, 7, 3)
    if chunk:
        (tmp_path / "in").write_bytes(png(pixels, [0], late=chunk))
    else:
        Image.fromarray(pixels).save(tmp_path / "in", "TIFF", tiffinfo={700: TURNED_XMP})
    pixcl("convert", "in", "once.png")
    pixcl("convert", "once.png", "out.pam")
    assert np.array_equal(read_pam(tmp_path / "out.pam"), np.rot90(pixels, -1))


@pytest.mark.parametrize(
    ("sampling", "steps", "factors"),
    [
        (0, "", (1, 1)),
        (1, "", (2, 1)),
        (2, "-quality 95", (2, 2)),
        (1, "-quality 70", (2, 1)),
        (0, "-quality 70", (2, 2)),
        (1, "-rotate 90", (1, 2)),
    ],
)
def test_a_jpeg_keeps_the_detail_of_its_colour(pixcl, tmp_path, sampling, steps, factors):
    (tmp_path / "in.jpg").write_bytes(jpeg(subsampling=sampling, quality=80))
    pixcl("convert", "in.jpg", *steps.split(), "out.jpg")
    out = Image.open(tmp_path / "out.jpg")
    assert isinstance(out, JpegImagePlugin.JpegImageFile)
    assert out.layer[0][1:3] == factors


def test_a_lossless_webp_stays_so_unless_a_quality_is_given(pixcl, tmp_path):
    Image.fromarray(noise(20, 20, 3)).save(tmp_path / "in.webp", lossless=True)
    pixcl("convert", "in.webp", "-strip", "same.webp")
    pixcl("convert", "in.webp", "-quality", "80", "lossy.webp")
    pixcl("diff", "in.webp", "same.webp")
    pixcl("diff", "in.webp", "lossy.webp", status=1)


def test_turning_swaps_the_resolution(pixcl, tmp_path):
    Image.fromarray(noise(4, 6, 3)).save(tmp_path / "in.tif", dpi=(200, 100))
    pixcl("convert", "in.tif", "-rotate", "90", "out.tif")
    assert Image.open(tmp_path / "out.tif").info["dpi"] == (100, 200)


@pytest.mark.parametrize("through", ["", "piece.png", "piece.tif"])
@pytest.mark.parametrize(
    ("steps", "box"),
    [
        ("", (30, 20, 40, 26)),
        ("-resize 50%", (15, 10, 20, 13)),
        ("-flop", (20, 20, 30, 26)),
        ("-rotate 90", (24, 30, 30, 40)),
        ("+repage", (0, 0, 10, 6)),
    ],
)
def test_a_stored_offset_places_a_layer(pixcl, tmp_path, steps, box, through):
    page = png_chunk(b"caNv", struct.pack(">4i", 60, 50, 30, 20))
    (tmp_path / "in.png").write_bytes(png(np.full((6, 10, 1), 255, np.uint8), [0], late=page))
    layer = ["(", "in.png", *steps.split(), ")"]
    if through:
        pixcl("convert", *layer, through)
    pixcl(
        "convert",
        "-size",
        "60x60",
        "xc:black",
        *([through] if through else layer),
        "-flatten",
        "out.png",
    )
    assert Image.open(tmp_path / "out.png").getbbox() == box


def test_the_bytes_of_a_tiffs_own_tags_are_not_carried(pixcl, tmp_path):
    (tmp_path / "in.tif").write_bytes(tiff(noise(6, 8, 3)))
    assert b"Exif" not in pixcl("convert", "in.tif", "jpg:-", text=False).stdout


@pytest.mark.parametrize(
    ("steps", "size", "stays"),
    [
        (["-blur", "0x9"], 600, False),
        (["-size", "9x9", "xc:black", "-composite"], 600, False),
        (["-css-filter", "blur(9px)"], 600, False),
        (["-resize", "50%", "-unsharp", "0x1"], 600, True),
        (["-crop", "9x9+0+0"], 40, True),
    ],
)
def test_a_note_goes_if_it_could_show_what_is_hidden(pixcl, tmp_path, steps, size, stays):
    note = noise(1, size).tobytes()
    (tmp_path / "in.jpg").write_bytes(jpeg(exif_segment(exif({CAMERA: {NOTE: (7, note)}}))))
    pixcl("convert", "in.jpg", *steps, "out.jpg")
    assert (note in (tmp_path / "out.jpg").read_bytes()) == stays


def test_text_that_only_resembles_a_layout_stays(pixcl, tmp_path):
    info = PngImagePlugin.PngInfo()
    info.add_text("workflow", '{"nodes": [{"shape": 3}]}')
    tags = Image.Exif()
    tags[MAKE] = "Aperio Image Scanner"
    Image.new("L", (8, 8)).save(tmp_path / "in.png", pnginfo=info, exif=tags)
    pixcl("convert", "in.png", "-resize", "50%", "out.png")
    out = Image.open(tmp_path / "out.png")
    assert ("workflow" in out.text, out.getexif()[MAKE]) == (True, "Aperio Image Scanner")


def test_what_gives_a_tiffs_numbers_their_meaning_stays(pixcl, tmp_path):
    items = '<Item name="STATISTICS_MEAN">7</Item><Item name="SCALE">0.01</Item>'
    Image.new("F", (8, 8)).save(
        tmp_path / "in.tif", tiffinfo={42112: items}, resolution_unit=1, resolution=2.5
    )
    pixcl("convert", "in.tif", "-blur", "0x1", "out.tif")
    tags = Image.open(tmp_path / "out.tif").tag_v2
    assert (tags[42112].strip(), tags[282], tags[296]) == ('<Item name="SCALE">0.01</Item>', 2.5, 1)


@pytest.mark.parametrize(
    ("steps", "stays"),
    [
        ("-resize 25%", True),
        ("-scale 400% -level 5%", True),
        ("-scale 25% -scale 400%", False),
        ("-resize 25% -sample 400%", False),
        ("-resize 25% -resize 400%", False),
        ("-region 4x4+0+0 -level 99%,100%", False),
        ("-threshold 90%", False),
        ("-charcoal 1", False),
    ],
)
def test_blotting_out_drops_a_note_that_may_hold_a_raw_preview(pixcl, tmp_path, steps, stays):
    note = exif({CAMERA: {NOTE: (7, b"raw pixels" * 600)}})
    (tmp_path / "in.jpg").write_bytes(jpeg(exif_segment(note)))
    data = pixcl("convert", "in.jpg", *steps.split(), "jpg:-", text=False).stdout
    assert (b"raw pixels" in data) == stays
