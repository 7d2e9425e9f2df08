"""HEIF files put together from the specification, around pictures that others have coded."""

import io
import struct
from dataclasses import dataclass, field

import numpy as np
import pillow_heif
from PIL import Image

ALPHA = b"urn:mpeg:hevc:2015:auxid:1"
DEPTH = b"urn:mpeg:hevc:2015:auxid:2"
GAIN = b"urn:com:apple:photo:2020:aux:hdrgainmap"


def box(kind, *parts):
    return struct.pack(">I", 8 + sum(map(len, parts))) + kind + b"".join(parts)


def full_box(kind, *parts, version=0, flags=0):
    return box(kind, struct.pack(">I", version << 24 | flags), *parts)


def first_box(file, kind):
    start = file.index(kind) - 4
    return file[start : start + struct.unpack_from(">I", file, start)[0]]


def ispe(pixels):
    return full_box(b"ispe", struct.pack(">II", pixels.shape[1], pixels.shape[0]))


def nclx(primaries=1, transfer=13, matrix=0, full=True):
    return box(b"colr", b"nclx", struct.pack(">HHHB", primaries, transfer, matrix, full << 7))


def irot(quarters):
    return box(b"irot", bytes([quarters]))


def imir(axis):
    return box(b"imir", bytes([axis]))


def clap(shape, left, top, width, height):
    shifts = 2 * left + width - shape[1], 2 * top + height - shape[0]
    return box(b"clap", struct.pack(">4IiIiI", width, 1, height, 1, shifts[0], 2, shifts[1], 2))


def auxc(kind):
    return full_box(b"auxC", kind + b"\0")


@dataclass
class Item:
    kind: bytes
    data: bytes = b""
    properties: list = field(default_factory=list)
    hidden: bool = False


def hevc(pixels, *properties, hidden=False):
    """Coded without loss, with green as luma. Of 16 bits, it keeps the highest 10."""
    mode = ("RGB" if pixels.ndim == 3 else "L") + (";16" if pixels.dtype == np.uint16 else "")
    file = io.BytesIO()
    options = {"quality": -1, "chroma": 444, "matrix_coefficients": 0} if pixels.ndim == 3 else {}
    pillow_heif.encode(
        mode, pixels.shape[1::-1], pixels.tobytes(), file, **{"quality": -1} | options
    )
    coding, data = (first_box(file.getvalue(), kind) for kind in (b"hvcC", b"mdat"))
    return Item(b"hvc1", data[8:], [coding, ispe(pixels), *properties], hidden)


def av1(pixels, *properties):
    """The item, and the pixels that Pillow decodes from it."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "AVIF", quality=90, subsampling="4:4:4", speed=10)
    coding, colors, data = (first_box(file.getvalue(), k) for k in (b"av1C", b"colr", b"mdat"))
    item = Item(b"av01", data[8:], [coding, colors, ispe(pixels), *properties])
    return item, np.asarray(Image.open(file))


def grid(pixels, rows, columns, *properties):
    data = struct.pack(">2xBBHH", rows - 1, columns - 1, pixels.shape[1], pixels.shape[0])
    return Item(b"grid", data, [ispe(pixels), *properties])


def heif(items, references=(), primary=1, brand=b"heic"):
    """Items are numbered from 1. A reference is its kind, its source and its targets."""
    properties = list(dict.fromkeys(p for item in items for p in item.properties))
    head = box(b"ftyp", brand, bytes(4), b"mif1", brand)
    offset, entries, places, uses = len(head) + 8, b"", b"", b""
    for number, item in enumerate(items, 1):
        name = struct.pack(">H2x", number) + item.kind + b"\0"
        entries += full_box(b"infe", name, version=2, flags=item.hidden)
        places += struct.pack(">H2xHII", number, 1, offset, len(item.data) or 1)
        uses += struct.pack(">HB", number, len(item.properties))
        for own in item.properties:
            is_essential = own[4:8] in b"hvcC av1C irot imir clap"
            uses += bytes([is_essential << 7 | properties.index(own) + 1])
        offset += len(item.data)
    links = [
        box(kind, struct.pack(f">{len(to) + 2}H", source, len(to), *to))
        for kind, source, to in references
    ]
    count = struct.pack(">H", len(items))
    meta = full_box(
        b"meta",
        full_box(b"hdlr", bytes(4), b"pict", bytes(13)),
        full_box(b"pitm", struct.pack(">H", primary)),
        full_box(b"iinf", count, entries),
        full_box(b"iloc", b"\x44\0", count, places),
        full_box(b"iref", *links),
        box(b"iprp", box(b"ipco", *properties), full_box(b"ipma", bytes(2), count, uses)),
    )
    return head + box(b"mdat", *(item.data for item in items)) + meta
