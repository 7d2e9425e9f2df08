"""Each format's pixels, against Pillow and against files made from the specifications."""

import io
import struct
import zlib

import numpy as np
import pytest
from file_makers import noise, png, png_chunk, read_pam, tiff, waves
from PIL import Image, ImageFilter


@pytest.fixture
def decoded(pixcl, tmp_path):
    def decode(data, *steps):
        (tmp_path / "in").write_bytes(data)
        pixcl("convert", "in", *steps, "out.pam")
        return read_pam(tmp_path / "out.pam")

    return decode


def saved(image, kind, **options):
    data = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(data, kind, **options)
    return data.getvalue()


def by_pillow(data, mode="RGB"):
    return np.atleast_3d(Image.open(io.BytesIO(data)).convert(mode))


def blocky(height, width, channels, dtype=np.uint8):
    """Flat areas, repeated rows and specks, as in a screenshot."""
    cells = noise(height // 9 + 1, width // 31 + 1, channels, dtype=dtype)
    pixels = cells.repeat(9, 0).repeat(31, 1)[:height, :width].copy()
    pixels[::23, ::17, -1] ^= 1
    return pixels


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_png_filters(decoded, channels, dtype):
    for pixels in (
        noise(23, 37, channels, dtype=dtype),
        blocky(60, 211, channels, dtype),
        noise(7, 1, channels, dtype=dtype),
    ):
        assert np.array_equal(decoded(png(pixels, [4, 4, 0, 1, 2, 3, 4])), pixels)


@pytest.mark.parametrize("chunk_size", [1, 5, 8192])
def test_png_chunks_may_split_anywhere(decoded, chunk_size):
    pixels = blocky(400, 500, 3)
    assert np.array_equal(decoded(png(pixels, [4], chunk_size)), pixels)


@pytest.mark.parametrize(
    ("mode", "options", "shown"),
    [
        ("P", {}, "RGB"),
        ("P", {"transparency": 3}, "RGBA"),
        ("1", {}, "L"),
        ("L", {"transparency": 127}, "LA"),
    ],
)
def test_rarer_pngs(decoded, mode, options, shown):
    data = saved(Image.fromarray(waves(31, 45)).convert(mode), "PNG", **options)
    assert np.array_equal(decoded(data), by_pillow(data, shown))


@pytest.mark.parametrize("kind", ["noisy", "smooth", "blocky", "blank"])
def test_written_png_is_small_and_the_same_on_any_threads(pixcl, tmp_path, kind):
    photo = Image.fromarray(noise(900, 700, 3))
    pixels = {
        "noisy": np.asarray(photo),
        "smooth": np.asarray(photo.filter(ImageFilter.GaussianBlur(5))),
        "blocky": blocky(700, 1500, 4),
        "blank": np.full((900, 2000, 3), 200, np.uint8),
    }[kind]
    (tmp_path / "in.tif").write_bytes(tiff(pixels))
    one, many = (
        pixcl("convert", "--threads", n, "in.tif", "png:-", text=False).stdout for n in (1, 3)
    )
    assert one == many
    assert np.array_equal(by_pillow(one, "RGBA"[: pixels.shape[2]]), pixels)
    assert len(one) <= 1.15 * len(png(pixels, [4])) + 1000


@pytest.mark.parametrize(
    "options",
    [{"subsampling": 0}, {"subsampling": 2}, {"progressive": True}, {"restart_marker_rows": 1}],
)
def test_jpeg(decoded, options):
    data = saved(waves(75, 101), "JPEG", **options)
    for variant in data, data + b"trailing", data[:-2], data[:-2] + bytes(40) + data[-2:]:
        if "progressive" not in options or variant.startswith(data):
            assert np.abs(decoded(variant) - by_pillow(data).astype(int)).max() <= 2


@pytest.mark.parametrize("big", [False, True])
@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("block", [None, 16])
def test_tiff_layouts(decoded, block, planar, big):
    for channels, dtype, order in (
        (3, np.uint8, "<"),
        (4, np.uint16, ">"),
        (2, np.uint8, ">"),
        (1, np.uint16, "<"),
    ):
        pixels = noise(37, 41, channels, dtype=dtype)
        assert np.array_equal(decoded(tiff(pixels, block, planar, order, big)), pixels)


@pytest.mark.parametrize("settings", ["", "-compress LZW"])
def test_a_tiff_of_one_huge_strip_and_of_many(pixcl, decoded, settings):
    pixels = blocky(1500, 1500, 3)
    data = saved(pixels, "TIFF", compression="tiff_adobe_deflate", strip_size=1 << 30)
    written = pixcl("convert", "-", *settings.split(), "tif:-", input=data, text=False).stdout
    assert np.array_equal(by_pillow(written), pixels)
    assert np.array_equal(decoded(written), pixels)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_float_tiff(decoded, dtype):
    codes = noise(9, 11, 3)
    assert np.array_equal(decoded(tiff((codes / 255).astype(dtype)), "-depth", 8), codes)


@pytest.mark.parametrize(
    ("mode", "compression", "shown", "tolerance"),
    [
        ("RGB", "tiff_lzw", "RGB", 0),
        ("RGBA", "tiff_adobe_deflate", "RGBA", 0),
        ("L", "packbits", "L", 0),
        ("P", "raw", "RGB", 1),
        ("1", "group4", "L", 0),
        ("CMYK", "raw", "RGB", 1),
        ("RGB", "jpeg", "RGB", 2),
        ("YCbCr", "jpeg", "RGB", 2),
    ],
)
def test_tiff_from_pillow(decoded, mode, compression, shown, tolerance):
    data = saved(Image.fromarray(waves(50, 61)).convert(mode), "TIFF", compression=compression)
    assert np.abs(decoded(data) - by_pillow(data, shown).astype(int)).max() <= tolerance


@pytest.mark.parametrize("options", [{"lossless": True, "exact": True}, {"quality": 80}])
def test_webp(decoded, options):
    data = saved(np.dstack([waves(33, 47), noise(33, 47)]), "WEBP", **options)
    assert np.abs(decoded(data) - by_pillow(data, "RGBA").astype(int)).max() <= 1


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"P1 # a comment\r\n3 1\r\n01 0", [255, 0, 255]),
        (b"P2\n3 1\n#\n10\n0 5\t10", [0, 128, 255]),
        (b"P3 1 1 1000 0 500 1000\n", [0, 32768, 65535]),
        (b"P4\n9 1\n\x41\x80", [255, 0, 255, 255, 255, 255, 255, 0, 0]),
        (b"P5 2 1 255\n\n#", [10, 35]),
        (b"P6 1 1 65535\n\1\2\3\4\5\6", [0x102, 0x304, 0x506]),
        (
            b"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE CMYK\nENDHDR\n\xff\0\x33\x33",
            [0, 204, 163],
        ),
    ],
)
def test_pnm(decoded, data, expected):
    assert decoded(data).ravel().tolist() == expected


@pytest.mark.parametrize(
    ("output", "settings"),
    [
        ("png", ""),
        ("png", "-quality 10"),
        ("png", "-quality 95"),
        ("png", "-compress None"),
        ("tif", ""),
        *[("tif", f"-compress {name}") for name in ("Zip", "LZW", "RLE", "Zstd")],
    ],
)
def test_lossless_round_trips(pixcl, decoded, tmp_path, output, settings):
    for channels, dtype in (1, np.uint8), (2, np.uint16), (3, np.uint16), (4, np.uint8):
        pixels = noise(19, 23, channels, dtype=dtype)
        (tmp_path / "in.tif").write_bytes(tiff(pixels))
        data = pixcl("convert", "in.tif", *settings.split(), f"{output}:-", text=False).stdout
        assert np.array_equal(decoded(data), pixels)
    if "Zstd" not in settings:
        assert np.array_equal(by_pillow(data, "RGBA"), pixels)


@pytest.mark.parametrize(
    ("output", "settings", "mean_error"),
    [
        ("ppm", "", 0),
        ("ppm", "-compress None", 0),
        ("webp", "-quality 100", 0),
        ("webp", "-compress Lossless", 0),
        ("webp", "", 3),
        ("jpg", "", 1),
        ("tif", "-compress JPEG", 1),
    ],
)
def test_pillow_reads_what_is_written(pixcl, output, settings, mean_error):
    pixels = waves(70, 90)
    done = pixcl(
        "convert", "-", *settings.split(), f"{output}:-", input=png(pixels, [0]), text=False
    )
    assert np.abs(by_pillow(done.stdout) - pixels.astype(int)).mean() <= mean_error


def test_depth(decoded):
    ramp = png(np.arange(256, dtype=np.uint8).reshape(1, 256, 1), [0])
    assert np.array_equal(decoded(ramp, "-depth", 16).ravel(), np.arange(256) * 257)
    assert np.array_equal(decoded(ramp, "-depth", 2).ravel(), np.round(np.arange(256) / 85) * 85)


def test_jpeg_quality_is_given_or_kept(pixcl):
    data = saved(waves(40, 40), "JPEG", quality=60)
    for settings, quality in ([], 60), (["-quality", 83], 83):
        written = pixcl("convert", "-", *settings, "jpg:-", input=data, text=False).stdout
        wanted = saved(waves(8, 8), "JPEG", quality=quality)
        assert (
            Image.open(io.BytesIO(written)).quantization
            == Image.open(io.BytesIO(wanted)).quantization
        )


@pytest.mark.parametrize(
    ("settings", "shown"), [([], (255, 127, 127)), (["-background", "blue"], (128, 0, 127))]
)
def test_alpha_is_flattened_over_the_background(pixcl, settings, shown):
    data = png(np.full((8, 8, 4), (255, 0, 0, 128), np.uint8), [0])
    written = pixcl("convert", "-", *settings, "jpg:-", input=data, text=False).stdout
    assert np.abs(by_pillow(written) - np.array(shown)).max() <= 2


def refusal(pixcl, data):
    (pixcl.folder / "bad.jpg").write_bytes(data)
    message = pixcl("convert", "bad.jpg", "out.png", status=2).stderr
    assert message.startswith("pixcl: bad.jpg: ")
    assert [path.name for path in pixcl.folder.iterdir()] == ["bad.jpg"]
    return message


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "PPM"])
def test_a_truncated_file_is_refused(pixcl, kind):
    data = saved(noise(60, 80, 3), kind)
    for size in 14, len(data) // 2, len(data) - 40:
        assert "truncated" in refusal(pixcl, data[:size])


@pytest.mark.parametrize("rows", [20, 20000])
def test_a_tiff_whose_deflated_strip_fails_its_checksum(pixcl, tmp_path, rows):
    pixels = noise(rows, 120, 1)
    stream = zlib.compress(pixels.tobytes() + b"surplus" * 9)
    tags = {259: [8], 273: [8], 278: [rows], 279: [len(stream)]}
    room = np.frombuffer(stream + bytes(-len(stream) % 120), np.uint8).reshape(-1, 120, 1)
    data = bytearray(tiff(room, tags={**tags, 257: [rows]}))
    (tmp_path / "in.tif").write_bytes(data)
    pixcl("convert", "in.tif", "out.pam")
    assert np.array_equal(read_pam(tmp_path / "out.pam"), pixels)
    data[8 + len(stream) - 1] ^= 1
    (tmp_path / "in.tif").write_bytes(data)
    assert "in.tif: bad TIFF" in pixcl("convert", "in.tif", "out.pam", status=2).stderr


def test_damage_is_refused(pixcl):
    good = png(noise(30, 30, 3), [1])
    assert "PNG" in refusal(pixcl, good[:500] + bytes([good[500] ^ 1]) + good[501:])
    for rows in b"\5" + bytes(91 * 30 - 1), bytes(91 * 29):
        assert "PNG" in refusal(
            pixcl, good[:33] + png_chunk(b"IDAT", zlib.compress(rows)) + good[-12:]
        )
    jpeg = saved(noise(64, 64, 3), "JPEG")
    assert "JPEG" in refusal(pixcl, jpeg[:1000] + jpeg[1500:])
    assert "JPEG" in refusal(pixcl, jpeg[:1500] + jpeg[1000:])
    assert "above the maximum" in refusal(pixcl, b"P5 1 1 9\n\x0a")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"8BPS" + bytes(30), "Photoshop"),
        (b"\0\0\0\x18ftypheic" + bytes(30), "damaged"),
        (b"Not a picture", "known format"),
        (b"P6 60000 60000 255\n", "limit"),
        (tiff(noise(1, 1, 1), 16, tags={322: [1 << 20], 323: [1 << 10]}), "TIFF"),
        (
            b"\x89PNG\r\n\x1a\n"
            + png_chunk(b"IHDR", struct.pack(">IIB4x", 1 << 30, 1 << 30, 8))
            + png_chunk(b"IDAT", b""),
            "limit",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_of_a_refusal_is_named(pixcl, data, cause):
    assert cause in refusal(pixcl, data)
