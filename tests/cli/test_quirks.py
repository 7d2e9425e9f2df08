"""Files that break a rule but whose pixels are intact are read. Their damaged twins are not."""

import io
import re
import struct
import zlib

import numpy as np
import pytest
from file_makers import WIDE, matrix_profile, noise, png, png_chunk, read_pam, waves
from PIL import Image

PROFILE = matrix_profile(WIDE, 2.25)


def saved(pixels, kind, **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()


def tiff_of(block, tags):
    tags = tags | {324 if 322 in tags else 273: 8, 325 if 322 in tags else 279: len(block)}
    block += bytes(len(block) % 2)
    entries = b"".join(
        struct.pack("<HHI2H", tag, 3, 2, *value)
        if isinstance(value, tuple)
        else struct.pack("<HHII", tag, 4, 1, value)
        for tag, value in sorted(tags.items())
    )
    return (
        b"II*\0"
        + struct.pack("<I", 8 + len(block))
        + block
        + struct.pack("<H", len(tags))
        + entries
        + bytes(4)
    )


@pytest.fixture
def read(pixcl, tmp_path):
    def pixels(data, status=0):
        (tmp_path / "in").write_bytes(data)
        message = pixcl("convert", "in", "out.pam", status=status).stderr
        return message if status else read_pam(tmp_path / "out.pam")

    return pixels


def before_restarts(data, spare):
    return re.sub(b"\xff[\xd0-\xd7]", lambda marker: spare + marker[0], data)


QUIRKS = {
    "a zero before restarts": lambda data: before_restarts(data, bytes(1)),
    "some zeros before restarts": lambda data: before_restarts(data, bytes(7)),
    "many zeros before restarts": lambda data: before_restarts(data, bytes(300)),
    "a few bytes after the scan": lambda data: data[:-2] + b"\x81\x12\xc4" + data[-2:],
    "filling after the scan": lambda data: data[:-2] + b"\xaa" * 500 + data[-2:],
    "words after the scan": lambda data: data[:-2] + b"Made by a camera\n" * 9 + data[-2:],
    "bytes among the tables": lambda data: data.replace(b"\xff\xdb", b"junk\xff\xdb", 1),
    "a trailer": lambda data: data + bytes(noise(999)),
    "zeros after the end": lambda data: data + bytes(500),
    "no end": lambda data: data[:-2],
}


@pytest.mark.parametrize("container", ["baseline", "progressive", "TIFF"])
@pytest.mark.parametrize("quirk", QUIRKS)
def test_spare_bytes_in_a_jpeg(read, quirk, container):
    clean = saved(
        noise(64, 80), "JPEG", progressive=container == "progressive", restart_marker_blocks=7
    )
    data = QUIRKS[quirk](clean)
    if container == "TIFF":
        data = tiff_of(data, {256: 80, 257: 64, 258: 8, 259: 7, 262: 1, 278: 64})
    assert np.array_equal(read(data), read(clean))


@pytest.mark.parametrize("in_tiff", [False, True])
def test_spare_bytes_hide_no_damage(read, in_tiff):
    data = QUIRKS["bytes among the tables"](saved(noise(64, 80), "JPEG"))
    data = data[:2000] + data[2400:]
    tags = {256: 80, 257: 64, 258: 8, 259: 7, 262: 1, 278: 64}
    assert "bad JPEG" in read(tiff_of(data, tags) if in_tiff else data, status=2)


@pytest.mark.parametrize("options", [{}, {"optimize": True}, {"progressive": True}])
@pytest.mark.parametrize("share", [0.6, 0.97])
def test_a_jpeg_that_was_cut_and_filled_with_zeros(read, options, share):
    data = saved(noise(200, 240), "JPEG", **options)
    assert "truncated" in read(data[: int(share * len(data))] + bytes(len(data)), status=2)


def test_a_progressive_jpeg_without_its_last_scan(read):
    data = saved(waves(64, 80), "JPEG", progressive=True)
    assert "truncated" in read(data[: data.rindex(b"\xff\xc4")], status=2)


def test_a_lossless_jpeg_is_named(read):
    assert "lossless" in read(
        saved(noise(8, 8), "JPEG").replace(b"\xff\xc0", b"\xff\xc3"), status=2
    )


def fax(coding, width=1728, height=60, change=lambda data: data):
    page = np.zeros((60, 1728), bool)
    page[10:50, 100:900] = noise(40, 100).repeat(8, axis=1) > 128
    data = saved(page, "TIFF", compression=f"group{coding}")
    tags = Image.open(io.BytesIO(data)).tag_v2
    strip = change(data[tags[273][0] :][: tags[279][0]])
    return tiff_of(strip, {256: width, 257: height, 258: 1, 259: coding, 262: 0, 278: height})


@pytest.mark.parametrize(
    ("coding", "width", "height"),
    [(3, 1700, 60), (3, 1734, 60), (3, 1800, 60), (3, 1728, 62), (4, 1700, 60), (4, 1728, 61)],
)
def test_a_fax_whose_header_is_a_little_off(read, coding, width, height):
    got = read(fax(coding, width, height))
    assert np.array_equal(got[:60, :1700], read(fax(coding))[:, :1700])
    assert (got[60:] == 255).all()


@pytest.mark.parametrize("coding", [3, 4])
@pytest.mark.parametrize(
    "change", [lambda data: data[:400] + data[420:], lambda data: data[:400]], ids=["gap", "cut"]
)
def test_a_damaged_fax(read, coding, change):
    assert "bad TIFF" in read(fax(coding, change=change), status=2)


def test_a_whole_page_of_jbig(read):
    stream = struct.pack(">4B3I4B", 0, 0, 1, 0, 1728, 2300, 2300, 0, 0, 0, 0) + b"\xff\x02"
    reversed_bits = bytes(int(f"{byte:08b}"[::-1], 2) for byte in stream)
    assert read(
        tiff_of(reversed_bits, {256: 1728, 257: 2300, 258: 1, 259: 34661, 262: 0, 278: 2300})
    ).shape == (2300, 1728, 1)


def test_small_tiles_of_ycbcr(read):
    tags = {256: 16, 257: 16, 258: 8, 259: 1, 262: 6, 277: 3, 322: 16, 323: 16, 530: (1, 1)}
    assert (read(tiff_of(bytes([100, 128, 128]) * 256, tags)) == 100).all()


@pytest.mark.parametrize(
    "chunk",
    [
        png_chunk(b"pHYs", bytes(9))[:-4] + bytes(4),
        png_chunk(b"tEXt", b"Title\0words")[:-4] + bytes(4),
        png_chunk(b"iCCP", b"icc\0\0" + zlib.compress(PROFILE))[:-4] + bytes(4),
        png_chunk(b"iCCP", b"icc\0\0" + zlib.compress(PROFILE)[:-20]),
    ],
    ids=["resolution", "text", "profile", "cut profile"],
)
def test_a_damaged_tag_costs_only_itself(pixcl, tmp_path, chunk):
    data = png(noise(5, 7, 3), [0])
    (tmp_path / "in.png").write_bytes(data[:33] + chunk + data[33:])
    assert "warning: in.png" in pixcl("convert", "in.png", "out.pam").stderr
    assert np.array_equal(read_pam(tmp_path / "out.pam"), noise(5, 7, 3))


def test_a_jpegs_profile_with_a_part_missing(pixcl, tmp_path):
    data = saved(waves(8, 8), "JPEG", icc_profile=PROFILE)
    (tmp_path / "in.jpg").write_bytes(data.replace(b"ICC_PROFILE\0\1\1", b"ICC_PROFILE\0\1\2"))
    assert "profile" in pixcl("convert", "in.jpg", "out.png").stderr


def test_damaged_transparency_is_an_error(read):
    data, key = png(noise(5, 7, 3), [0]), png_chunk(b"tRNS", bytes(6))
    assert read(data[:33] + key + data[33:]).shape == (5, 7, 4)
    for bad in key[:-1] + bytes([key[-1] ^ 1]), png_chunk(b"tRNS", bytes(4)):
        assert "tRNS" in read(data[:33] + bad + data[33:], status=2)
    assert "tRNS" in read(png(noise(5, 7, 3), [0], late=key), status=2)


def test_a_webp_that_has_lost_its_last_tag(read):
    data = saved(noise(9, 9, 3), "WEBP", lossless=True, xmp=b"<x/>" * 20)
    assert np.array_equal(read(data[:-30]), noise(9, 9, 3))
