"""Pillow's images as pixels and properties, and back."""

import io
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

# As a datatype: signed, of 4 bytes, and white at 16 bits, as Pillow has it when it opens or saves.
_MODE_I = [1, 4, 16]
_BLOBS = {"icc_profile": "icc", "exif": "exif", "xmp": "xmp"}
_EXIF_LABEL = b"Exif\0\0"


def is_image(value: object) -> bool:
    pillow = sys.modules.get("PIL.Image")
    return pillow is not None and isinstance(value, pillow.Image)


def upright(image: Any) -> Any:
    import PIL.ExifTags
    import PIL.ImageOps

    image.load()  # which turns a TIFF
    is_turned = image.getexif().get(PIL.ExifTags.Base.Orientation, 1) != 1
    return PIL.ImageOps.exif_transpose(image) if is_turned else image


def as_tiff(image: Any) -> bytes:
    """For inks, which the library converts as it decodes them."""
    file = io.BytesIO()
    image.copy().save(file, "TIFF", compression="raw", icc_profile=image.info.get("icc_profile"))
    return file.getvalue()


def _plain(image: Any) -> Any:
    """The array of a palette image holds indices."""
    if image.mode in ("F", "I") or image.mode.startswith("I;16"):
        return image
    if image.mode == "La":
        return image.convert("LA")
    has_alpha = "transparency" in image.info or image.mode.endswith(("A", "a"))
    if image.mode == "P":
        has_alpha = has_alpha or image.palette.mode == "RGBA"
    mode = ("L" if image.mode in ("1", "L", "LA") else "RGB") + ("A" if has_alpha else "")
    return image if image.mode == mode else image.convert(mode)


def _colors_of(image: Any) -> bytes:
    """EXIF that holds only its mark for Adobe RGB. The rest may describe another framing, or say
    where its owner lives."""
    import PIL.ExifTags
    import PIL.Image

    ifd, exif, marked = PIL.ExifTags.IFD, image.getexif(), PIL.Image.Exif()
    if ifd.Interop not in exif.get_ifd(ifd.Exif) or exif.get_ifd(ifd.Interop).get(1) != "R03":
        return b""
    marked[ifd.Exif] = {PIL.ExifTags.Base.ColorSpace: 0xFFFF, ifd.Interop: {1: "R03"}}
    return marked.tobytes().removeprefix(_EXIF_LABEL)


def split(image: Any) -> tuple[NDArray[Any], dict[str, object]]:
    info = image.info
    icc = info.get("icc_profile") or b""
    properties: dict[str, object] = {"icc": icc.hex(), "exif": _colors_of(image).hex()}
    for key in ("dpi",) if "srgb" in info else ("dpi", "gamma", "chromaticity"):
        numbers = np.asarray(info.get(key, np.nan), float)
        if np.all((numbers >= 0) & (numbers <= 1e5)):
            properties[key] = numbers.tolist()

    pixels = np.asarray(_plain(image))
    if image.mode == "I":
        return pixels.astype(np.float32), properties | {"datatype": _MODE_I}
    return pixels, properties


def holds_integers(channels: int, properties: dict[str, Any]) -> bool:
    return channels == 1 and properties["datatype"][:2] == _MODE_I[:2]


def join(pixels: NDArray[Any], properties: dict[str, Any]) -> Any:
    import PIL.Image

    if pixels.dtype == np.float32:
        limits = np.iinfo(np.int32)
        pixels = np.rint(pixels.astype(float)).clip(limits.min, limits.max).astype(np.int32)
    image = PIL.Image.fromarray(pixels[:, :, 0] if pixels.shape[2] == 1 else pixels)
    for key, name in _BLOBS.items():
        if name in properties:
            image.info[key] = (_EXIF_LABEL if key == "exif" else b"") + bytes.fromhex(
                properties[name]
            )
    if properties["dpi"][0]:
        image.info["dpi"] = tuple(properties["dpi"])
    return image
