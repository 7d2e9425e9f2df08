"""Imports the packages that the arguments name, in that order, and has each use its codecs."""

import io
import sys
from pathlib import Path

import numpy as np

PIXELS = np.full((48, 64, 3), 100, np.uint8)
FORMATS = "jpeg", "png", "webp", "tiff", "avif"


def use_pixcl():
    import pixcl

    for name in *FORMATS, "jxl":
        yield pixcl.open(pixcl.from_array(PIXELS).encode(name)).to_array()
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path fill="#646464" '
    yield pixcl.open(svg + b'd="M0 0h9v9H0"/></svg>').to_array()[..., :3]
    assert pixcl.from_array(PIXELS).convert("-annotate +4+20 Text").to_array().min() < 50
    assert "pixcl.libs/pixcl-libavif" in Path("/proc/self/maps").read_text()


def use_pillow():
    from PIL import Image, ImageFont

    for name in *FORMATS, "jpeg2000":
        Image.fromarray(PIXELS).save(file := io.BytesIO(), name)
        yield np.asarray(Image.open(file))
    assert ImageFont.load_default(20).getlength("Text") > 0


def use_opencv():
    import cv2

    for name in FORMATS:
        yield cv2.imdecode(cv2.imencode(f".{name}", PIXELS)[1], cv2.IMREAD_COLOR)


def use_torch():
    import torch

    yield torch.nn.functional.avg_pool2d(torch.from_numpy(PIXELS).float(), 2).numpy()


USES = {"pixcl": use_pixcl, "PIL": use_pillow, "cv2": use_opencv, "torch": use_torch}
for package in sys.argv[1:] * 2:  # the second time, all are loaded
    for result in USES[package]():
        assert np.allclose(result, 100, atol=2), package
