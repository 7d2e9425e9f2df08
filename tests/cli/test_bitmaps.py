"""BMP and ICO, against Pillow and against files that are made here byte by byte."""

import struct

import numpy as np
import pytest
from file_makers import WIDE, matrix_profile, noise, read_pam, waves
from numpy.testing import assert_array_equal
from PIL import Image

COLORS = noise(16, 3)
TABLE = np.pad(COLORS[:, ::-1], ((0, 0), (0, 1))).tobytes()


def bmp(width, height, bits, data, method=0, size=40, fields=b"", table=b""):
    """`fields` follow the first 40 bytes of the header, whether or not that has room for them."""
    header = struct.pack("<IiiHHII8xI4x", size, width, height, 1, bits, method, 0, len(table) // 4)
    header = (header + fields).ljust(size, b"\0") + table
    return b"BM" + struct.pack("<I4xI", 0, 14 + len(header)) + header + data


def padded(rows):
    return b"".join(row.tobytes().ljust(-(-row.nbytes // 4) * 4, b"\0") for row in rows)


def read(pixcl, file):
    if isinstance(file, bytes):
        (pixcl.folder / "in").write_bytes(file)
    pixcl("convert", "in" if isinstance(file, bytes) else file, "out.pam")
    return read_pam(pixcl.folder / "out.pam")


def as_rgba(pixels):
    return np.asarray(Image.fromarray(np.squeeze(pixels)).convert("RGBA"))


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA"])
def test_what_pillow_writes(pixcl, mode):
    image = Image.fromarray(noise(7, 13, 4 if mode == "RGBA" else 3)).convert(mode)
    image.save(pixcl.folder / "in.bmp")
    assert_array_equal(as_rgba(read(pixcl, "in.bmp")), image.convert("RGBA"))


@pytest.mark.parametrize("bits", [2, 4])
def test_packed_indexes_from_the_top(pixcl, bits):
    indexes = noise(5, 11) >> (8 - bits)
    rows = np.packbits(np.unpackbits(indexes[..., None], 2)[..., -bits:].reshape(5, -1), 1)
    file = bmp(11, -5, bits, padded(rows), table=TABLE[: 4 << bits])
    assert_array_equal(read(pixcl, file), COLORS[indexes])


@pytest.mark.parametrize(
    ("bits", "method", "size", "masks"),
    [
        (16, 0, 40, [0x7C00, 0x3E0, 0x1F]),
        (16, 3, 40, [0xF800, 0x7E0, 0x1F]),
        (16, 6, 40, [0xF00, 0xF0, 0xF, 0xF000]),
        (32, 3, 108, [0xFF000000, 0xFF0000, 0xFF00, 0xFF]),
        (32, 3, 124, [0x3FF00000, 0xFFC00, 0x3FF]),
    ],
)
def test_bit_fields(pixcl, bits, method, size, masks):
    words = noise(4, 5, dtype=np.uint16 if bits == 16 else np.uint32)
    fields = struct.pack(f"<{len(masks)}I", *masks) if method else b""
    got = read(pixcl, bmp(5, 4, bits, padded(words[::-1]), method, size, fields))
    full = 65535 if 0x3FF in masks else 255
    assert_array_equal(got, np.dstack([np.round((words & m) / m * full) for m in masks]))


def test_a_fourth_byte_that_is_always_zero_is_not_alpha(pixcl):
    assert read(pixcl, bmp(2, 1, 32, b"\1\2\3\0\4\5\6\0")).tolist() == [[[3, 2, 1], [6, 5, 4]]]


@pytest.mark.parametrize(
    ("bits", "runs", "bottom"),
    [
        (8, "0207 0003010203 00", [7, 7, 1, 2, 3]),
        (4, "0278 0003 1230", [7, 8, 1, 2, 3]),
    ],
)
def test_runs(pixcl, bits, runs, bottom):
    moves_and_overruns = f"0000 0002 0301 09{'05' if bits == 8 else '55'} 0001"
    file = bmp(5, 3, bits, bytes.fromhex(runs + moves_and_overruns), 8 // bits, table=TABLE)
    assert_array_equal(read(pixcl, file), COLORS[np.array([[0, 0, 0, 5, 5], [0] * 5, bottom])])


def test_a_profile_and_the_density_are_kept(pixcl):
    profile = matrix_profile(WIDE, 2.2)
    fields = bytes(16) + b"DEBM" + bytes(52) + struct.pack("<II", 124 + 4, len(profile))
    (pixcl.folder / "in.bmp").write_bytes(bmp(1, 1, 24, bytes(4) + profile, 0, 124, fields))
    pixcl("convert", "in.bmp", "out.png")
    assert Image.open(pixcl.folder / "out.png").info["icc_profile"] == profile
    Image.new("RGB", (2, 2)).save(pixcl.folder / "in.bmp", dpi=(300, 150))
    pixcl("convert", "in.bmp", "out.bmp")
    assert Image.open(pixcl.folder / "out.bmp").info["dpi"] == pytest.approx((300, 150), abs=0.1)


def icon(*entries):
    offset, directory = 6 + 16 * len(entries), b""
    for entry in entries:
        directory += struct.pack("<8xII", len(entry), offset)
        offset += len(entry)
    return struct.pack("<HHH", 0, 1, len(entries)) + directory + b"".join(entries)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (bmp(4, 4, 24, bytes(47)), "truncated"),
        (bmp(4, 4, 8, b"\4\1\0\0", 1, table=TABLE), "truncated"),
        (bmp(4, 4, 24, b"")[:30], "truncated"),
        (bmp(4, 4, 8, bytes(16)), "palette is missing"),
        (bmp(-4, 4, 24, bytes(48)), "negative"),
        (bmp(4, 4, 7, bytes(48)), "not supported"),
        (bmp(4, 4, 0, bytes(48), 4), "not supported"),
        (bmp(10**6, 10**6, 8, b"\0\1", 1, table=TABLE), "limit"),
        (icon(bmp(4, 8, 24, bytes(48 + 16))[14:])[:-1], "truncated"),
        (icon(bmp(4, 8, 24, bytes(48))[14:]), "truncated"),
    ],
    ids=range(10),
)
def test_damage_is_an_error(pixcl, file, message):
    (pixcl.folder / "in").write_bytes(file)
    assert message in pixcl("convert", "in", "out.png", status=2).stderr


def few(count, stretch=1):
    return noise(count, 3)[noise(21, 37, seed=1) % count].repeat(stretch, 1)


@pytest.mark.parametrize(
    ("pixels", "words", "header", "bits", "method"),
    [
        (few(2), ["out.bmp"], 124, 1, 0),
        (few(16), ["out.bmp"], 124, 4, 0),
        (few(99), ["out.bmp"], 124, 8, 0),
        (np.hstack([few(99, 9), few(99), few(99, 300)]), ["out.bmp"], 124, 8, 1),
        (few(99, 9), ["-compress", "None", "out.bmp"], 124, 8, 0),
        (few(2), ["-type", "TrueColor", "BMP3:out.bmp"], 40, 24, 0),
        (noise(21, 37, 3), ["out.bmp"], 124, 24, 0),
        (noise(21, 37, 4), ["out.bmp"], 124, 32, 3),
        (few(99, 9), ["BMP2:out.bmp"], 12, 8, None),
        (noise(21, 37, 3), ["-define", "bmp:format=bmp2", "out.bmp"], 12, 24, None),
    ],
)
def test_writing(pixcl, pixels, words, header, bits, method):
    Image.fromarray(pixels).save(pixcl.folder / "in.png")
    pixcl("convert", "in.png", *words)
    file = (pixcl.folder / "out.bmp").read_bytes()
    form = (file[14], file[24], None) if header == 12 else (file[14], file[28], file[30])
    assert form == (header, bits, method)
    assert int.from_bytes(file[2:6], "little") == len(file)
    assert_array_equal(Image.open(pixcl.folder / "out.bmp").convert("RGBA"), as_rgba(pixels))
    assert_array_equal(read(pixcl, "out.bmp"), pixels)


@pytest.mark.parametrize("kind", ["png", "bmp"])
def test_the_icons_that_pillow_writes(pixcl, kind):
    path = pixcl.folder / "in.ico"
    Image.fromarray(noise(48, 48, 4)).save(path, sizes=[(16, 16), (48, 48)], bitmap_format=kind)
    for index, side in enumerate([16, 48]):
        want = Image.open(path).ico.getimage((side, side))
        assert_array_equal(read(pixcl, f"in.ico[{index}]"), want)


def test_an_icon_of_several_pictures(pixcl):
    holed = as_rgba(noise(5, 3)[noise(20, 20) % 5]).copy()
    holed[3:9, 2:5] = 0
    pictures = [holed, noise(33, 33, 4), noise(48, 48, 3), waves(256, 256)]
    for i, pixels in enumerate(pictures):
        Image.fromarray(pixels).save(pixcl.folder / f"{i}.png")
    pixcl("convert", *(f"{i}.png" for i in range(4)), "out.ico")
    entries = Image.open(pixcl.folder / "out.ico").ico
    assert sorted(entry.bpp for entry in entries.entry) == [4, 24, 32, 32]
    for i, pixels in enumerate(pictures):
        assert_array_equal(entries.getimage(pixels.shape[:2]), as_rgba(pixels))
        assert_array_equal(read(pixcl, f"out.ico[{i}]"), as_rgba(pixels))


def test_a_cursor(pixcl):
    Image.fromarray(noise(32, 32, 4)).save(pixcl.folder / "in.png")
    pixcl("convert", "in.png", "out.cur")
    assert Image.open(pixcl.folder / "out.cur").format == "CUR"
    assert_array_equal(read(pixcl, "out.cur"), noise(32, 32, 4))


@pytest.mark.parametrize(
    ("value", "sides"), [("=32,16", [32, 16]), ("", [256, 192, 128, 96, 64, 48, 40, 32, 24, 16])]
)
def test_an_icon_of_several_sizes(pixcl, value, sides):
    Image.fromarray(waves(600, 600)).save(pixcl.folder / "in.png")
    assert "512" in pixcl("convert", "in.png", "out.ico", status=2).stderr
    pixcl("convert", "in.png", "-define", f"icon:auto-resize{value}", "out.ico")
    pixcl("convert", "in.png", "-resize", "16x16", "small.png")
    entries = Image.open(pixcl.folder / "out.ico").ico
    assert entries.sizes() == {(side, side) for side in sides}
    small = Image.open(pixcl.folder / "small.png").convert("RGBA")
    assert_array_equal(entries.getimage((16, 16)), small)
