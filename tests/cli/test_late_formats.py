"""What the formats whose libraries are loaded on first use must keep, and refuse."""

import gzip
import io
import itertools
import re
import struct

import heif_makers as hm
import numpy as np
import pytest
from file_makers import (
    WIDE,
    gray_profile,
    matrix_profile,
    noise,
    png,
    png_chunk,
    to_srgb,
    waves,
)
from late_files import (
    MAKE,
    ORIENTATION,
    WRITTEN,
    distance,
    opened,
    read,
    refusal,
    saved,
    smooth,
    svg,
    write,
)
from PIL import Image, ImageOps, ImageSequence
from tag_makers import xmp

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


# Colour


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
