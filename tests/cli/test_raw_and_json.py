"""Raw pixels and json:, which ImageMagick's clients use."""

import json

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

PIXELS = np.random.default_rng(1).integers(1, 256, (5, 7, 4), np.uint8)


@pytest.mark.parametrize(
    ("kind", "order"), [("RGB", [0, 1, 2]), ("rgba", [0, 1, 2, 3]), ("bgra", [2, 1, 0, 3])]
)
def test_raw_pixels_go_out_and_come_back(pixcl, kind, order):
    Image.fromarray(PIXELS).save(pixcl.folder / "in.png")
    raw = pixcl("convert", "in.png", f"{kind}:-", text=False).stdout
    assert raw == PIXELS[..., order].tobytes()
    pixcl("convert", "-size", "7x5", "-depth", 8, f"{kind}:-", "out.png", input=raw, text=False)
    assert np.array_equal(Image.open(pixcl.folder / "out.png"), PIXELS[..., : len(order)])


def test_a_raw_file_may_hold_several_deep_pictures(pixcl):
    frames = np.arange(2 * 3 * 4, dtype=np.uint16).reshape(2, 3, 4) * 2001
    frames.tofile(pixcl.folder / "in.gray")
    pixcl("convert", "-size", "4x3", "in.gray", "-reverse", "-flop", "out.gray")
    assert (pixcl.folder / "out.gray").read_bytes() == frames[::-1, :, ::-1].tobytes()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("-depth 8", "need -size"),
        ("-size 2x2 -depth 8", "has 13 bytes, and a picture takes 12"),
        ("-size 2x2 -depth 32", "-depth"),
        ("-size 99999x99999", "limit"),
    ],
)
def test_raw_pixels_must_be_described(pixcl, settings, message):
    (pixcl.folder / "in").write_bytes(bytes(13))
    assert message in pixcl("convert", *settings.split(), "rgb:in", "out.png", status=2).stderr


def test_json(pixcl):
    info = PngImagePlugin.PngInfo()
    info.add_text("Comment", comment := 'a "b"\n  Artifacts:\n  Format: GIF')
    Image.fromarray(PIXELS).save(pixcl.folder / "a.png", pnginfo=info, dpi=(254, 127))
    first, second = (
        i["image"] for i in json.loads(pixcl("magick", "a.png", "xc:", "json:").stdout)
    )
    assert (first["name"], first["format"], first["depth"]) == ("a.png", "PNG", 8)
    assert first["geometry"] == {"width": 7, "height": 5, "x": 0, "y": 0}
    assert first["resolution"] == {"x": 100, "y": 50}
    red = first["channelStatistics"]["red"]
    assert red["mean"] == pytest.approx(PIXELS[..., 0].mean(), rel=1e-5)
    assert comment in first["properties"].values()
    assert second["pixels"] == 1
