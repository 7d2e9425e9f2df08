"""Codecs that share a picture among threads give the same bytes, and errors, with any number."""

import numpy as np
import pytest
from PIL import Image

TILES = ["-define", "tiff:tile-geometry=176x96"]


def picture(channels, dtype=np.uint8):
    y, x, c = np.ogrid[:1301, :1003, :channels]
    grain = np.random.default_rng(1).integers(0, 3, (1301, 1003, channels))
    return (
        ((x * (c + 1) + 3 * y + grain) * (1 if dtype == np.uint8 else 37)).astype(dtype).squeeze()
    )


@pytest.mark.parametrize(
    ("channels", "dtype", "words"),
    [
        (3, np.uint8, ["-compress", "Zip"]),
        (4, np.uint8, ["-compress", "Zip", *TILES]),
        (2, np.uint8, ["-compress", "Zip", "-define", "tiff:rows-per-strip=7"]),
        (1, np.uint8, ["-compress", "Zip", "-define", "tiff:predictor=1"]),
        (1, np.uint16, ["-compress", "Zip"]),
        (1, np.uint16, ["-compress", "Zip", "-define", "tiff:endian=msb"]),
        (3, np.uint8, ["-compress", "LZW", *TILES]),
        (3, np.uint8, ["-compress", "Zstd"]),
    ],
)
def test_tiff(pixcl, tmp_path, channels, dtype, words):
    pixels = picture(channels, dtype)
    Image.fromarray(pixels).save(tmp_path / "in.png", compress_level=1)
    for threads in 1, 5:
        pixcl("convert", "--threads", threads, "in.png", *words, f"{threads}.tif")
    assert (tmp_path / "1.tif").read_bytes() == (tmp_path / "5.tif").read_bytes()
    assert np.array_equal(Image.open(tmp_path / "5.tif"), pixels)
    pixcl("convert", "--threads", 5, "5.tif", "-quality", 10, "back.png")
    assert np.array_equal(Image.open(tmp_path / "back.png"), pixels)


@pytest.mark.parametrize("words", [["in.png"], ["-compress", "Zip", *TILES, "in.tif"]])
@pytest.mark.parametrize("share", [0.1, 0.8])
def test_damage_is_found(pixcl, tmp_path, words, share):
    Image.fromarray(picture(3)).save(tmp_path / "in.ppm")
    pixcl("convert", "in.ppm", "-type", "TrueColor", *words)
    data = bytearray((tmp_path / words[-1]).read_bytes())
    data[int(share * len(data))] ^= 0x10
    (tmp_path / words[-1]).write_bytes(data)
    errors = {
        pixcl("convert", "--threads", n, words[-1], "out.ppm", status=2).stderr for n in (1, 5)
    }
    assert len(errors) == 1
