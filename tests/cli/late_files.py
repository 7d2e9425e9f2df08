"""Makes and reads files in the formats whose libraries are loaded on first use."""

import io

import numpy as np
import pillow_heif
import pillow_jxl  # noqa: F401 (it adds the format to Pillow)
from file_makers import (
    png,
    read_pam,
    waves,
)
from PIL import Image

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


def svg(size='width="40" height="20"', body='<rect width="20" height="20" fill="red"/>'):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xi="http://www.w3.org/2001/XInclude"'
    return f"<svg {names} {size}>{body}</svg>".encode()
