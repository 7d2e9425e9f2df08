"""HEIC, AVIF, JPEG XL, JPEG 2000 and SVG, whose libraries are loaded on first use."""

import base64
import gzip
import http.server
import io
import itertools
import re
import struct
import subprocess
import threading

import heif_makers as hm
import numpy as np
import pillow_heif
import pillow_jxl  # noqa: F401 (it adds the format to Pillow)
import pytest
from file_makers import (
    WIDE,
    gray_profile,
    matrix_profile,
    noise,
    png,
    png_chunk,
    read_pam,
    to_srgb,
    waves,
)
from PIL import Image, ImageOps, ImageSequence
from tag_makers import xmp

WRITTEN = ["heic", "avif", "jxl"]
MAKE, ORIENTATION = 271, 274


def read(pixcl, data, *steps, page=""):
    (pixcl.folder / "in").write_bytes(data)
    pixcl("convert", *steps, "in" + page, "out.pam")
    return read_pam(pixcl.folder / "out.pam")


def refusal(pixcl, data, *options):
    (pixcl.folder / "bad").write_bytes(data)
    message = pixcl("convert", *options, "bad", "out.png", status=2).stderr
    assert "bad: " in message
    assert not list(pixcl.folder.glob("out*.png"))
    return message


def write(pixcl, pixels, kind, *steps):
    (pixcl.folder / "in.png").write_bytes(png(pixels, [0]))
    assert not pixcl("convert", "in.png", *steps, f"out.{kind}").stderr
    return (pixcl.folder / f"out.{kind}").read_bytes()


def saved(pixels, kind, **options):
    """By Pillow and its plug-ins."""
    image, file = Image.fromarray(pixels), io.BytesIO()
    if kind == "heic":
        pillow_heif.from_pillow(image).save(file, **options)
    else:
        image.save(file, {"jp2": "JPEG2000"}.get(kind, kind), **options)
    return file.getvalue()


def opened(data):
    if data[8:10] == b"he":
        return pillow_heif.open_heif(data).to_pillow()
    return Image.open(io.BytesIO(data))


def distance(a, b):
    a, b = np.atleast_3d(a), np.atleast_3d(b)
    assert a.shape == b.shape
    return np.abs(a.astype(float) - b)


def smooth(channels, height=75, width=101):
    pixels = np.dstack([waves(height, width), waves(height, width)[::-1, :, 0]])
    return pixels[..., :channels] if channels > 1 else pixels[..., 0]


# Pixels


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("kind", [*WRITTEN, "jp2"])
def test_others_files_are_read_as_they_read_them(pixcl, kind, channels):
    data = saved(smooth(channels), kind, quality=80)
    got = read(pixcl, data)
    assert distance(got, opened(data)).mean() < 0.7
    assert distance(got, opened(data)).max() <= 4


@pytest.mark.parametrize("size", [(1, 1), (17, 9), (75, 101)])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("kind", WRITTEN)
def test_lossless_files_keep_every_sample(pixcl, kind, channels, size):
    pixels = noise(*size, channels)
    data = write(pixcl, pixels, kind, "-quality", 100)
    assert distance(read(pixcl, data), pixels).max() == 0
    if channels > 2:
        assert distance(opened(data), pixels).max() == 0
    assert write(pixcl, pixels, kind, "-compress", "Lossless") == data


@pytest.mark.parametrize("kind", WRITTEN)
def test_quality_trades_size_for_error(pixcl, kind):
    pixels = waves(96, 128) + noise(96, 128, 1) // 32
    files = [write(pixcl, pixels, kind, "-quality", quality) for quality in (20, 60, 95)]
    errors = [distance(opened(data), pixels).mean() for data in files]
    assert len(files[0]) < len(files[1]) < len(files[2])
    assert 4 > errors[0] > errors[1] > errors[2]


@pytest.mark.parametrize("kind", WRITTEN)
def test_bytes_do_not_depend_on_the_threads(pixcl, kind):
    pixels = waves(300, 400) + noise(300, 400, 3) // 32
    assert len({write(pixcl, pixels, kind, "--threads", count) for count in (1, 2, 5)}) == 1


@pytest.mark.parametrize(
    ("kind", "setting"),
    [
        *itertools.product(["heic", "avif"], ["heic:speed=9", "heic:chroma=444"]),
        ("jxl", "jxl:effort=2"),
        ("jxl", "jxl:distance=1"),
    ],
)
def test_defines_reach_the_encoder(pixcl, kind, setting):
    pixels = waves(64, 64) + noise(64, 64, 3) // 32
    data = write(pixcl, pixels, kind, "-define", setting)
    assert data != write(pixcl, pixels, kind)
    assert distance(opened(data), pixels).mean() < 3


@pytest.mark.parametrize(("kind", "bits"), [*itertools.product(WRITTEN, [10, 12]), ("jxl", 16)])
def test_deep_samples_are_kept(pixcl, kind, bits):
    pixels, top = noise(64, 64, 4, dtype=np.uint16), 2**bits - 1
    want = np.round(np.round(pixels / 65535 * top) / top * 65535)
    data = write(pixcl, pixels, kind, "-depth", bits, "-quality", 100)
    assert distance(read(pixcl, data), want).max() <= (bits < 16)
    pixcl("convert", f"out.{kind}", "-flop", "-quality", 100, f"again.{kind}")
    again = read(pixcl, (pixcl.folder / f"again.{kind}").read_bytes())
    assert distance(again[:, ::-1], want).max() <= (bits < 16)


def test_jxl_keeps_floats_and_stays_lossless(pixcl, tmp_path):
    pixels = np.linspace(-2, 9, 600, dtype=np.float32).reshape(20, 30)
    Image.fromarray(pixels).save(tmp_path / "in.tif")
    pixcl("convert", "in.tif", "-quality", 100, "first.jxl")
    pixcl("convert", "first.jxl", "second.jxl")
    pixcl("convert", "second.jxl", "out.tif")
    assert np.array_equal(Image.open(tmp_path / "out.tif"), pixels)


@pytest.mark.parametrize("kind", ["heic", "avif"])
def test_premultiplied_alpha_is_divided_out(pixcl, kind):
    pixels = np.full((64, 64, 4), (200, 100, 40, 128), np.uint8)
    if kind == "avif":
        data = saved(pixels, kind, quality=100, alpha_premultiplied=True)
    else:
        items = [
            hm.hevc(pixels[..., :3] // 2, hm.nclx()),
            hm.hevc(pixels[..., 3], hm.auxc(hm.ALPHA)),
        ]
        data = hm.heif(items, [(b"auxl", 2, [1]), (b"prem", 1, [2])])
    assert distance(read(pixcl, data), pixels).max() <= 3


# HEIF's items


def tiles_of(pixels, *properties):
    cells = itertools.product(range(0, len(pixels), 64), range(0, pixels.shape[1], 64))
    return [hm.hevc(pixels[y : y + 64, x : x + 64], *properties, hidden=True) for y, x in cells]


@pytest.mark.parametrize("threads", [1, 4])
def test_a_phones_photograph_is_one_upright_picture(pixcl, tmp_path, threads):
    """As iOS 18 lays it out: its helpers belong both to the grid and to a tone map."""
    pixels, gray = noise(128, 192, 3), noise(64, 64)
    shown, exif = pixels[:100, :150], Image.Exif()
    exif.update({MAKE: "Phone", ORIENTATION: 6})
    items = [
        *tiles_of(pixels),
        hm.grid(shown, 2, 3, hm.nclx(), hm.irot(3)),
        hm.hevc(gray, hm.auxc(hm.GAIN)),
        hm.Item(b"tmap", b"\0", [hm.ispe(shown)]),
        hm.hevc(gray, hm.auxc(hm.DEPTH)),
        hm.hevc(pixels[:64, :64]),
        hm.Item(b"Exif", struct.pack(">I", 6) + exif.tobytes()),
    ]
    references = [(b"dimg", 7, range(1, 7)), (b"dimg", 9, [7, 8])]
    references += [(kind, n, [7, 9]) for kind, n in [(b"auxl", 10), (b"thmb", 11), (b"cdsc", 12)]]
    data = hm.heif(items, references, primary=7)
    assert np.array_equal(read(pixcl, data, "--threads", threads), np.rot90(shown, 3))
    pixcl("convert", "in", "out.jpg")
    assert dict(Image.open(tmp_path / "out.jpg").getexif()).items() >= {
        (MAKE, "Phone"),
        (ORIENTATION, 1),
    }


@pytest.mark.parametrize("by_tiles", [False, True])
def test_a_grid_has_alpha_as_a_whole_or_by_tiles(pixcl, by_tiles):
    pixels = noise(64, 128, 4)
    items = [*tiles_of(pixels[..., :3], hm.nclx()), hm.grid(pixels, 1, 2)]
    references = [(b"dimg", 3, [1, 2])]
    if by_tiles:
        items += tiles_of(pixels[..., 3], hm.auxc(hm.ALPHA))
        references += [(b"auxl", 4, [1]), (b"auxl", 5, [2])]
    else:
        items += [hm.hevc(pixels[..., 3], hm.auxc(hm.ALPHA))]
        references += [(b"auxl", 4, [3])]
    assert np.array_equal(read(pixcl, hm.heif(items, references, primary=3)), pixels)


@pytest.mark.parametrize("kind", ["heic", "avif"])
def test_crops_turns_and_mirrorings(pixcl, kind):
    stored = noise(64, 80, 3)
    item, stored = hm.av1(stored) if kind == "avif" else (hm.hevc(stored, hm.nclx()), stored)
    own = item.properties
    for quarters, axis in itertools.product(range(4), [None, 0, 1]):
        want = np.rot90(stored[3:44, 10:60], quarters)
        item.properties = [*own, hm.clap(stored.shape, 10, 3, 50, 41), hm.irot(quarters)]
        if axis is not None:
            item.properties.append(hm.imir(axis))
            want = np.flip(want, axis)
        assert distance(read(pixcl, hm.heif([item], brand=kind.encode())), want).max() <= 2


def test_a_derived_picture_is_cropped_after_its_source_is_turned(pixcl):
    stored = noise(64, 80, 3)
    want = np.rot90(stored)[:, ::-1]
    source = hm.hevc(stored, hm.nclx(), hm.irot(1), hm.imir(1), hidden=True)
    derived = hm.Item(b"iden", properties=[hm.ispe(want), hm.clap(want.shape, 5, 20, 30, 11)])
    data = hm.heif([derived, source], [(b"dimg", 1, [2])])
    assert np.array_equal(read(pixcl, data), want[20:31, 5:35])


@pytest.mark.parametrize("kind", ["heic", "avif"])
def test_top_level_pictures_are_pages_with_the_primary_first(pixcl, kind):
    stored = [noise(64, 64 + 8 * i, 3, seed=i) for i in range(3)]
    coded = [hm.av1(p) if kind == "avif" else (hm.hevc(p, hm.nclx()), p) for p in stored]
    data = hm.heif([item for item, _ in coded], primary=2, brand=kind.encode())
    for page, index in enumerate([1, 0, 2]):
        assert distance(read(pixcl, data, page=f"[{page}]"), coded[index][1]).max() <= 2


def test_heic_holds_pages_of_any_size(pixcl, tmp_path):
    pixcl("convert", "-size", "64x70", "xc:red", "-size", "90x64", "xc:blue", "out.heic")
    pages = [np.asarray(page) for page in pillow_heif.open_heif(tmp_path / "out.heic", True, False)]
    assert [page.shape[:2] for page in pages] == [(70, 64), (64, 90)]
    assert [page[9, 9].argmax() for page in pages] == [0, 2]


# Colour


@pytest.mark.parametrize(
    ("matrix", "red", "blue"), [(1, 0.2126, 0.0722), (6, 0.299, 0.114), (9, 0.2627, 0.0593)]
)
@pytest.mark.parametrize("full", [False, True])
def test_ten_bits_follow_the_matrix_and_range_of_their_grid(pixcl, matrix, red, blue, full):
    stored = (noise(64, 64, 3, dtype=np.uint16) // 4 + 24576) & 0xFFC0
    cr, y, cb = np.moveaxis(stored >> 6, 2, 0).astype(float)
    y = y / 1023 if full else (y - 64) / 876
    cb, cr = ((c - 512) / (1023 if full else 896) for c in (cb, cr))
    r, b = y + 2 * (1 - red) * cr, y + 2 * (1 - blue) * cb
    want = np.dstack([r, (y - red * r - blue * b) / (1 - red - blue), b])
    items = [hm.grid(stored, 1, 1, hm.nclx(matrix=matrix, full=full)), hm.hevc(stored)]
    got = read(pixcl, hm.heif(items, [(b"dimg", 1, [2])]))
    assert distance(got / 65535, want.clip(0, 1)).max() < 1.5 / 1023


def test_gray_in_videos_range_is_stretched(pixcl):
    stored = noise(64, 64)
    got = read(pixcl, hm.heif([hm.hevc(stored, hm.nclx(matrix=6, full=False))]))
    assert distance(got, ((stored - 16.0) * 255 / 219).clip(0, 255)).max() <= 0.51


def with_code_points(pixels, primaries, transfer):
    data = png(pixels, [0])
    return data[:33] + png_chunk(b"cICP", bytes([primaries, transfer, 0, 1])) + data[33:]


@pytest.mark.parametrize("points", [(12, 13), (9, 16), (9, 18)], ids=["P3", "PQ", "HLG"])
def test_code_points_mean_what_they_do_in_png(pixcl, points):
    stored = waves(64, 64)
    want = read(pixcl, with_code_points(stored, *points))
    assert distance(want, stored).mean() > 3
    for kind in WRITTEN:
        pixcl("convert", "in", "-quality", 100, f"out.{kind}")
    files = [(pixcl.folder / f"out.{kind}").read_bytes() for kind in WRITTEN]
    assert all(hm.nclx(*points) in data for data in files[:2])
    for data in *files, hm.heif([hm.hevc(stored, hm.nclx(*points))]):
        assert distance(read(pixcl, data), want).max() <= 1


def test_videos_curve_is_shown_as_browsers_show_it(pixcl):
    stored = waves(64, 64)
    assert np.array_equal(read(pixcl, hm.heif([hm.hevc(stored, hm.nclx(1, 1))])), stored)


def test_unknown_colors_are_not_passed_over(pixcl, tmp_path):
    (tmp_path / "log.heic").write_bytes(hm.heif([hm.hevc(waves(64, 64), hm.nclx(1, 9))]))
    assert "taken for sRGB" in pixcl("convert", "log.heic", "log.png").stderr
    assert "matrix 14" in refusal(pixcl, hm.heif([hm.hevc(waves(64, 64), hm.nclx(9, 16, 14))]))


@pytest.mark.parametrize("quality", [95, 100])
@pytest.mark.parametrize("kind", WRITTEN)
def test_tags_go_both_ways(pixcl, tmp_path, kind, quality):
    pixels = np.full((64, 64, 4), (30, 220, 60, 200), np.uint8)  # past sRGB's gamut
    pixels[:32] = 150, 120, 90, 255
    profile, exif = matrix_profile(WIDE, 2.2), Image.Exif()
    exif[MAKE] = "Camera"
    Image.fromarray(pixels).save(
        tmp_path / "in.webp", lossless=True, icc_profile=profile, exif=exif, xmp=xmp()
    )
    pixcl("convert", "in.webp", "-quality", quality, f"out.{kind}")
    data = (tmp_path / f"out.{kind}").read_bytes()
    pixcl("convert", f"out.{kind}", "back.png")
    back = Image.open(tmp_path / "back.png")
    assert np.median(distance(back.convert("RGBA"), pixels), axis=1).mean() < 1.5
    assert back.info["icc_profile"] == profile or (kind, quality) == ("jxl", 95)
    assert back.getexif()[MAKE] == opened(data).getexif()[MAKE] == "Camera"
    assert b"Mine" in back.info["xmp"]
    want = to_srgb((pixels[9, 9, :3] / 255) ** 2.2 @ WIDE.T)
    assert distance(read(pixcl, data)[9, 9, :3], want).max() < 3


@pytest.mark.parametrize("gamma", [2.2, 0.8], ids=["as numbers", "as it is"])
@pytest.mark.parametrize("channels", [1, 3])
def test_lossy_jxl_is_read_in_its_own_profile(pixcl, tmp_path, channels, gamma):
    pixels = np.full((64, 64, 3), (30, 220, 60), np.uint8)[..., -channels:].squeeze()
    profile = matrix_profile(WIDE, gamma) if channels == 3 else gray_profile(gamma)
    Image.fromarray(pixels).save(tmp_path / "in.png", icc_profile=profile)
    pixcl("convert", "in.png", "-quality", 99, "out.jxl")
    pixcl("convert", "out.jxl", "back.png")
    back = Image.open(tmp_path / "back.png")
    assert distance(back.convert("RGB" if channels == 3 else "L"), pixels).max() <= 2
    if gamma < 1:
        assert back.info["icc_profile"] == profile
    else:
        assert distance(Image.open(tmp_path / "out.jxl"), pixels).max() <= 2


def test_jxl_boxes_may_be_compressed(pixcl, tmp_path):
    exif = Image.Exif()
    exif[MAKE] = "Camera" * 2000
    data = saved(smooth(3), "jxl", exif=exif.tobytes(), xmp=xmp(), compress_metadata=True)
    assert b"brob" in data
    (tmp_path / "in.jxl").write_bytes(data)
    pixcl("convert", "in.jxl", "out.png")
    assert Image.open(tmp_path / "out.png").getexif()[MAKE] == exif[MAKE]


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("kind", WRITTEN)
def test_a_pending_orientation_is_written_and_applied_once(pixcl, tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    Image.fromarray(noise(65, 81, 4)).save(tmp_path / "in.png", exif=exif)
    want = ImageOps.exif_transpose(Image.open(tmp_path / "in.png"))
    pixcl("convert", "-keep-orientation", "in.png", "-quality", 100, f"out.{kind}")
    data = (tmp_path / f"out.{kind}").read_bytes()
    assert kind == "jxl" or b"irot" in data or b"imir" in data
    assert np.array_equal(read(pixcl, data), want)
    theirs = opened(data)
    assert np.array_equal(ImageOps.exif_transpose(theirs) if kind == "avif" else theirs, want)


# Animations


def frames(count=4):
    return [np.roll(waves(48, 64), 16 * i, axis=1) for i in range(count)]


def animation(kind, **options):
    first, *rest = frames()
    more = {"save_all": True, "append_images": [Image.fromarray(frame) for frame in rest]}
    return saved(first, kind, duration=[40, 250, 70, 1000], **more, **options)


def played(data):
    image = opened(data)
    return [
        (np.asarray(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(image)
    ]


def test_an_avif_animation_is_read_in_any_order(pixcl):
    data = animation("avif", quality=90, subsampling="4:4:4")
    theirs = played(data)
    for index in 3, 0, 2:
        assert distance(read(pixcl, data, page=f"[{index}]"), theirs[index][0]).max() <= 2
    pixcl("convert", "in[3-0]", "-quality", 100, "out.webp")
    ours = played((pixcl.folder / "out.webp").read_bytes())
    for (got, delay), (want, wanted_delay) in zip(ours, theirs[::-1], strict=True):
        assert distance(got, want).max() <= 2
        assert delay == wanted_delay


@pytest.mark.parametrize("loop", [0, 1, 3])
@pytest.mark.parametrize("kind", ["avif", "jxl"])
def test_an_animation_plays_as_before(pixcl, tmp_path, kind, loop):
    source = animation("webp", lossless=True, loop=loop)
    (tmp_path / "in.webp").write_bytes(source)
    pixcl("convert", "in.webp", "-quality", 100, f"out.{kind}")
    pixcl("convert", f"out.{kind}", "-quality", 100, "back.webp")
    back, data = (tmp_path / "back.webp").read_bytes(), (tmp_path / f"out.{kind}").read_bytes()
    assert opened(back).info["loop"] == loop
    for file in [back, data] if kind == "avif" else [back]:
        for (got, delay), (want, wanted_delay) in zip(played(file), played(source), strict=True):
            assert np.array_equal(got, want)
            assert delay == wanted_delay
    assert np.array_equal(read(pixcl, data, page="[2]")[..., :3], frames()[2])


# JPEG 2000


@pytest.mark.parametrize("options", [{}, {"no_jp2": True}, {"tile_size": (32, 32)}])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_jpeg_2000_is_read_exactly(pixcl, channels, options):
    pixels = noise(45, 67, channels).squeeze()
    assert distance(read(pixcl, saved(pixels, "jp2", **options)), pixels).max() == 0


@pytest.mark.parametrize("signed", [False, True])
def test_jpeg_2000_in_16_bits(pixcl, signed):
    pixels = noise(20, 30, dtype=np.uint16) >> 1
    data = saved(pixels, "jp2", signed=signed)
    assert distance(read(pixcl, data), opened(data)).max() == 0


@pytest.mark.parametrize("mode", ["YCbCr", "CMYK"])
def test_jpeg_2000_in_other_spaces(pixcl, mode):
    image, file = Image.fromarray(waves(40, 50)).convert(mode), io.BytesIO()
    image.save(file, "JPEG2000")
    assert distance(read(pixcl, file.getvalue()), image.convert("RGB")).max() <= 1


def test_jpeg_2000_with_a_palette(pixcl):
    indexes, palette = noise(20, 30), noise(256, 3)
    data = saved(indexes, "jp2")
    header = hm.box(
        b"jp2h",
        hm.first_box(data, b"ihdr"),
        hm.box(b"colr", struct.pack(">B2xI", 1, 16)),
        hm.box(b"pclr", struct.pack(">H4B", 256, 3, 7, 7, 7), palette.tobytes()),
        hm.box(b"cmap", *(struct.pack(">HBB", 0, 1, c) for c in range(3))),
    )
    data = data.replace(hm.first_box(data, b"jp2h"), header)
    assert np.array_equal(read(pixcl, data), palette[indexes])


# SVG


def svg(size='width="40" height="20"', body='<rect width="20" height="20" fill="red"/>'):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xi="http://www.w3.org/2001/XInclude"'
    return f"<svg {names} {size}>{body}</svg>".encode()


@pytest.mark.parametrize(
    "data",
    [
        svg(),
        gzip.compress(svg()),
        b'\xef\xbb\xbf<?xml version="1.0"?>\n<!-- <b> -->\n' + svg(),
        svg('viewBox="0 0 40 20"'),
        svg('width="30pt" height="15pt"'),
    ],
    ids=["plain", "svgz", "prologue", "view box", "points"],
)
@pytest.mark.parametrize("scale", [1, 3])
def test_svg_is_drawn_at_its_density_on_nothing(pixcl, data, scale):
    got = read(pixcl, data, *(["-density", 96 * scale] if scale > 1 else []))
    want = np.zeros((20 * scale, 40 * scale, 4))
    want[:, : 20 * scale] = 255, 0, 0, 255
    assert np.array_equal(got, want)


def test_svg_without_a_size_is_as_large_as_what_it_draws(pixcl):
    body = '<rect x="5" y="2" width="20" height="10" fill="#f80" opacity="0.5"/>'
    got = read(pixcl, svg("", body))
    assert got.shape == (12, 25, 4)
    assert distance(got[5, 10], [255, 136, 0, 128]).max() <= 1


def test_svg_follows_no_link(pixcl, tmp_path):
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    Image.new("RGB", (40, 20), "red").save(tmp_path / "red.png")
    (tmp_path / "red.svg").write_bytes(svg(body='<rect id="r" width="40" height="20"/>'))
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        body = ""
        for place in (
            "",
            f"{tmp_path}/",
            f"file://{tmp_path}/",
            f"http://127.0.0.1:{server.server_port}/",
        ):
            body += f'<image href="{place}red.png" width="40" height="20"/>'
            body += f'<use href="{place}red.svg#r"/>'
            body += f'<xi:include href="{place}red.svg"><xi:fallback/></xi:include>'
        (tmp_path / "in.svg").write_bytes(svg(body=body))
        message = pixcl("convert", "in.svg", "out.pam").stderr
        server.shutdown()
    assert "left out" in message
    assert not asked
    assert not read_pam(tmp_path / "out.pam").any()


@pytest.mark.parametrize(("kind", "is_sure"), [("png", True), ("jpeg", True), ("webp", False)])
def test_svg_warns_of_a_picture_that_needs_a_plug_in(pixcl, tmp_path, kind, is_sure):
    pixcl("convert", "xc:red", f"red.{kind}")
    data = base64.b64encode((tmp_path / f"red.{kind}").read_bytes()).decode()
    body = f'<image href="data:image/{kind};base64,{data}" width="40" height="20"/>'
    (tmp_path / "in.svg").write_bytes(svg(body=body))
    assert ("may be left out" in pixcl("convert", "in.svg", "out.pam").stderr) != is_sure


# Refusals


def samples():
    pixels = noise(64, 64, 3)
    return {
        **{kind: saved(pixels, kind) for kind in [*WRITTEN, "jp2"]},
        "boxed jxl": saved(pixels, "jxl", use_container=True, xmp=xmp()),
        "j2k": saved(pixels, "jp2", no_jp2=True, tile_size=(32, 32)),
        "avifs": animation("avif"),
        "svg": svg(),
        "svgz": gzip.compress(svg(body="<g/>" * 999)),
    }


def test_a_cut_file_is_refused(pixcl):
    for data in samples().values():
        for end in 20, len(data) // 4, len(data) // 2, len(data) * 3 // 4, len(data) - 3:
            refusal(pixcl, data[:end])


def test_damage_gives_a_picture_or_an_error(pixcl, tmp_path):
    random = np.random.default_rng(1)
    for data in samples().values():
        for _ in range(8):
            damaged = bytearray(data)
            damaged[random.integers(12, min(len(data), 500))] ^= 1 << random.integers(8)
            (tmp_path / "in").write_bytes(damaged)
            done = pixcl("convert", "--max-pixels", 99999, "in", "out.tif", status=None)
            assert done.returncode in (0, 2)
            assert done.returncode == 0 or "pixcl: in" in done.stderr.splitlines()[-1]


def test_sizes_are_checked_before_decoding(pixcl):
    for data in samples().values():
        assert "max-pixels" in refusal(pixcl, data, "--max-pixels", 500)
    huge = np.broadcast_to(0, (16000, 16000))
    tile = hm.hevc(noise(64, 64, 3), hm.clap(huge.shape, 0, 0, 9, 9))
    tile.properties[1] = hm.ispe(huge)
    assert "hidden" in refusal(pixcl, hm.heif([tile]))
    assert "limit" in refusal(pixcl, svg('width="1e9" height="1"'))
    data = animation("avif")
    count = data.index(b"stts") + 12
    assert "limit" in refusal(pixcl, data[:count] + b"\x7f\0\0\0" + data[count + 4 :])


def test_what_heic_lacks_is_named(pixcl):
    tile = hm.hevc(noise(64, 64, 3))
    overlay = hm.Item(b"iovl", bytes(22), [hm.ispe(noise(64, 64))])
    assert "'iovl'" in refusal(pixcl, hm.heif([overlay, tile], [(b"dimg", 1, [2])]))
    movie = hm.box(b"moov", hm.box(b"trak"))
    assert "sequences" in refusal(pixcl, hm.box(b"ftyp", b"msf1", bytes(4)) + movie)
    (pixcl.folder / "covered.heic").write_bytes(hm.heif([tile]) + movie)
    assert "sequences" in pixcl("convert", "covered.heic", "cover.png").stderr
    assert "covered.heic[0]" in pixcl("convert", "covered.heic", "covered.heic", status=2).stderr
    wide = hm.grid(noise(64, 128), 1, 2)
    assert "tile is missing" in refusal(pixcl, hm.heif([wide, tile], [(b"dimg", 1, [2])]))


@pytest.mark.parametrize(
    ("kind", "library", "package"),
    [
        ("heic", "de265", "libheif"),
        ("avif", "avif", "libavif1"),
        ("jxl", "jxl", "libjxl0."),
        ("jp2", "openjp2", "libopenjp2-7"),
        ("svg", "rsvg-2", "librsvg2-2"),
    ],
)
def test_a_missing_library_names_its_package(pixcl, tmp_path, kind, library, package):
    (tmp_path / "in").write_bytes(samples()[kind])
    trace = pixcl("convert", "in", "out.png", env={"LD_DEBUG": "files"}).stderr
    name = re.search(rf"file=(lib{library}\.so[.\d]*) .*dynamically loaded", trace)[1]
    (tmp_path / name).write_bytes(b"")
    done = pixcl("convert", "in", "out.png", env={"LD_LIBRARY_PATH": str(tmp_path)}, status=2)
    assert f"needs the package {package}" in done.stderr


@pytest.mark.parametrize("kind", WRITTEN)
def test_a_lossless_file_stays_so_only_in_its_own_format(pixcl, kind):
    pixels = noise(40, 48, 3)
    write(pixcl, pixels, kind, "-quality", "100")
    pixcl("convert", f"out.{kind}", "-flip", f"again.{kind}")
    assert np.array_equal(read(pixcl, (pixcl.folder / f"again.{kind}").read_bytes()), pixels[::-1])
    pixcl("convert", f"out.{kind}", "out.webp")
    assert b"VP8 " in (pixcl.folder / "out.webp").read_bytes()[:40]


@pytest.mark.parametrize("kind", ["heic", "avif", "jp2"])
def test_a_download_that_left_zeros_is_refused(pixcl, kind):
    data = saved(noise(130, 140, 3), kind)
    for kept in len(data) // 2, len(data) - 200:
        refusal(pixcl, data[:kept].ljust(len(data), b"\0"))


@pytest.mark.parametrize("threads", [1, 3])
def test_damage_among_a_heics_pixels_is_found(pixcl, threads):
    data = bytearray(saved(noise(300, 200, 3), "heic"))
    data[len(data) // 2] ^= 0x10
    assert "damaged" in refusal(pixcl, data, "--threads", threads)


def test_a_heic_that_is_larger_than_it_says_is_not_decoded(pixcl):
    item = hm.hevc(noise(64, 400))
    item.properties[1] = hm.ispe(np.empty((64, 64)))
    assert "not as it describes" in refusal(pixcl, hm.heif([item]))


@pytest.mark.parametrize("chroma", [420, 422, 444])
def test_heic_is_the_same_on_any_threads_and_through_libheif(pixcl, tmp_path, chroma):
    (tmp_path / "hide.c").write_text(
        "#include <dlfcn.h>\n#include <string.h>\n"
        "void *dlopen(const char *file, int mode) {"
        '  void *(*own)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");'
        '  return own(file && strstr(file, "de265") ? "absent.so" : file, mode); }'
    )
    subprocess.run(
        ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "hide.c", "-o", "hide.so"],
        cwd=tmp_path,
        check=True,
    )
    data = saved(np.dstack([waves(301, 523), noise(301, 523)]), "heic", chroma=chroma)
    want = read(pixcl, data, "--threads", 1)
    assert np.array_equal(read(pixcl, data, "--threads", 4), want)
    assert distance(want, opened(data)).mean() < 1
    hidden = {"LD_PRELOAD": "./hide.so", "ASAN_OPTIONS": "verify_asan_link_order=0"}
    pixcl("convert", "in", "out.pam", env=hidden)
    assert np.array_equal(read_pam(tmp_path / "out.pam"), want)


@pytest.mark.parametrize(
    ("sides", "shape"),
    [
        ('width="100"', (50, 100)),
        ('height="1in"', (96, 192)),
        ('width="50%" height="30"', (30, 60)),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
def test_svg_with_one_side_takes_the_other_from_its_view_box(pixcl, sides, shape, encoding):
    text = f'<svg xmlns="http://www.w3.org/2000/svg" {sides} viewBox="0 0 20 10">'
    text += '<rect width="10" height="10"/></svg>'
    mark = "\ufeff" * encoding.endswith("be")
    alpha = read(pixcl, (mark + text).encode(encoding))[..., 3]
    assert np.array_equal(alpha, np.tile(255 * (np.arange(shape[1]) < shape[0]), (shape[0], 1)))


@pytest.mark.parametrize("kind", ["apng", "avif", "jxl"])
def test_a_gray_animation_with_a_profile_keeps_its_tones(pixcl, tmp_path, kind):
    first, second = (Image.fromarray(noise(16, 24, seed=seed)) for seed in (1, 2))
    first.save(
        tmp_path / "in.png", save_all=True, append_images=[second], icc_profile=gray_profile(1.8)
    )
    pixcl("convert", "in.png", "-quality", "100", f"out.{kind}")
    for page in "[0]", "[1]":
        want, got = (
            read(pixcl, (tmp_path / name).read_bytes(), page=page)
            for name in ("in.png", f"out.{kind}")
        )
        assert distance(np.atleast_3d(got)[..., 0], np.atleast_3d(want)[..., 0]).max() == 0


@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.encode())])
@pytest.mark.parametrize("length", [4060, 4065, 4068, 100_000])
def test_a_long_comment_may_come_before_an_svg(pixcl, tmp_path, pack, length):
    prolog = f"<?xml version='1.0'?><!--{'x' * length}-->"
    drawing = "<svg xmlns='http://www.w3.org/2000/svg' width='3' height='2'/>"
    (tmp_path / "in").write_bytes(pack(prolog + drawing))
    assert pixcl("identify", "-format", "%m %wx%h", "in").stdout == "SVG 3x2"
    (tmp_path / "in").write_bytes(pack(f"{prolog}<html>{drawing}</html>"))
    assert "pixcl reads" in pixcl("convert", "in", "out.png", status=2).stderr
