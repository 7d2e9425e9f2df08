"""Writers of files and profiles, made from the specifications and apart from the codecs."""

import struct
import zlib

import numpy as np

D50 = np.array([0.9642, 1.0, 0.8249])
# Each column is a primary in XYZ, adapted to D50.
SRGB = np.array(
    [[0.43607, 0.38515, 0.14307], [0.22249, 0.71687, 0.06061], [0.01392, 0.09708, 0.71410]]
)
WIDE = np.array(
    [[0.60974, 0.20528, 0.14919], [0.31111, 0.62567, 0.06322], [0.01947, 0.06087, 0.74457]]
)


def noise(*shape, dtype=np.uint8, seed=0):
    return np.random.default_rng(seed).integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def waves(height, width):
    y, x = np.mgrid[:height, :width]
    planes = [np.sin(x / (40 + 9 * c) + c) + np.cos(y / (50 - 7 * c)) for c in range(3)]
    return (127 + 60 * np.dstack(planes)).astype(np.uint8)


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_predictions(pixels):
    """What each of the five filters predicts for each byte, in the shape (5, rows, bytes)."""
    raw = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder(">")).view(np.uint8)
    padded = np.pad(raw.astype(int), ((1, 0), (1, 0), (0, 0)))
    a, b, c = padded[1:, :-1], padded[:-1, 1:], padded[:-1, :-1]
    nearest = np.argmin([abs(b - c), abs(a - c), abs(a + b - 2 * c)], axis=0)
    predictions = np.stack([0 * a, a, b, (a + b) // 2, np.choose(nearest, [a, b, c])])
    return raw.reshape(len(raw), -1), predictions.reshape(5, len(raw), -1)


def png(pixels, filters, chunk_size=1 << 20, late=b""):
    """Row y takes filters[y % len(filters)]. `late` is chunks to put after the pixels."""
    height, width, channels = pixels.shape
    raw, predictions = png_predictions(pixels)
    kinds = np.resize(filters, height)
    rows = np.column_stack([kinds, raw - predictions[kinds, np.arange(height)]])
    data = zlib.compress(rows.astype(np.uint8).tobytes())
    header = struct.pack(
        ">IIBBBBB", width, height, 8 * pixels.itemsize, [0, 4, 2, 6][channels - 1], 0, 0, 0
    )
    parts = [png_chunk(b"IDAT", data[i : i + chunk_size]) for i in range(0, len(data), chunk_size)]
    return b"".join(
        [b"\x89PNG\r\n\x1a\n", png_chunk(b"IHDR", header), *parts, late, png_chunk(b"IEND", b"")]
    )


def tiff(pixels, block=None, planar=False, order="<", big=False, tags=None):
    """Uncompressed, in tiles of `block` pixels a side, or else in strips of five rows."""
    height, width, channels = pixels.shape
    rows, columns = (block, block) if block else (5, width)
    stored = pixels.astype(pixels.dtype.newbyteorder(order))
    if block:
        stored = np.pad(stored, ((0, -height % block), (0, -width % block), (0, 0)))
    planes = [stored[..., c] for c in range(channels)] if planar else [stored]
    blocks = [
        plane[y : y + rows, x : x + columns].tobytes()
        for plane in planes
        for y in range(0, height, rows)
        for x in range(0, width, columns)
    ]
    word, start = ("Q", 16) if big else ("I", 8)
    sizes = [len(data) for data in blocks]
    offsets = [start + sum(sizes[:i]) for i in range(len(sizes))]
    fields = {256: [width], 257: [height], 258: [8 * pixels.itemsize] * channels, 277: [channels]}
    fields |= {
        262: [1 + (channels > 2)],
        284: [1 + planar],
        339: [1 + "uif".index(pixels.dtype.kind)] * channels,
    }
    fields |= {338: [2]} if channels % 2 == 0 else {}
    fields |= (
        {322: [block], 323: [block], 324: offsets, 325: sizes}
        if block
        else {278: [rows], 273: offsets, 279: sizes}
    )
    fields = {tag: values for tag, values in (fields | (tags or {})).items() if values}

    body, entries, room = b"".join(blocks), b"", struct.calcsize(word)
    for tag, values in sorted(fields.items()):
        data = struct.pack(f"{order}{len(values)}I", *values)
        if len(data) > room:
            data, body = struct.pack(order + word, start + len(body)), body + data
        entries += struct.pack(f"{order}HH{word}", tag, 4, len(values)) + data.ljust(room, b"\0")
    version = struct.pack(order + "HHH", 43, 8, 0) if big else struct.pack(order + "H", 42)
    header = (
        (b"II" if order == "<" else b"MM") + version + struct.pack(order + word, start + len(body))
    )
    return (
        header
        + body
        + struct.pack(order + ("Q" if big else "H"), len(fields))
        + entries
        + bytes(room)
    )


def read_tiff(path):
    """A little-endian one, in uncompressed strips."""
    data, fields = path.read_bytes(), {}
    (first,) = struct.unpack_from("<I", data, 4)
    for at in range(first + 2, first + 2 + 12 * data[first], 12):
        tag, kind, count, offset = struct.unpack_from("<HHII", data, at)
        if kind in (3, 4):
            form = f"<{count}{'HI'[kind - 3]}"
            fields[tag] = struct.unpack_from(
                form, data, offset if struct.calcsize(form) > 4 else at + 8
            )
    strips = b"".join(
        data[at : at + size] for at, size in zip(fields[273], fields[279], strict=True)
    )
    dtype = f"<{'uif'[fields[339][0] - 1]}{fields[258][0] // 8}"
    return np.frombuffer(strips, dtype).reshape(fields[257][0], fields[256][0], -1)


def read_pam(path):
    header, _, data = path.read_bytes().partition(b"ENDHDR\n")
    fields = dict(line.split() for line in header.decode().splitlines()[1:])
    shape = [int(fields[name]) for name in ("HEIGHT", "WIDTH", "DEPTH")]
    return np.frombuffer(data, np.uint8 if fields["MAXVAL"] == "255" else ">u2").reshape(shape)


def _fixed(numbers):
    return np.round(np.ravel(numbers) * 65536).astype(">i4").tobytes()


def _profile(kind, space, tags):
    tags = {b"wtpt": b"XYZ \0\0\0\0" + _fixed(D50), **tags}
    table, body, start = b"", b"", 132 + 12 * len(tags)
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xI", start + len(body), 0x02100000) + kind + space + b"XYZ "
    header = ((header + bytes(12) + b"acsp").ljust(68, b"\0") + _fixed(D50)).ljust(128, b"\0")
    return header + struct.pack(">I", len(tags)) + table + body


def _gamma(gamma):
    return b"curv" + struct.pack(">4xIH", 1, round(gamma * 256))


def gray_profile(gamma):
    return _profile(b"mntr", b"GRAY", {b"kTRC": _gamma(gamma)})


def matrix_profile(primaries, gamma):
    tags = {c + b"TRC": _gamma(gamma) for c in (b"r", b"g", b"b")}
    for c, primary in zip((b"r", b"g", b"b"), primaries.T, strict=True):
        tags[c + b"XYZ"] = b"XYZ \0\0\0\0" + _fixed(primary)
    return _profile(b"mntr", b"RGB ", tags)


def table_profile(space, to_xyz, side=9):
    """A profile that holds only a table of `to_xyz`, which takes rows of device values."""
    inputs = len(space.strip())
    grid = np.indices([side] * inputs).reshape(inputs, -1).T / (side - 1)
    table = np.round(to_xyz(grid) * 32768).astype(">u2").tobytes()
    line = b"\0\0\xff\xff"
    head = (
        b"mft2"
        + struct.pack(">4xBBBx", inputs, 3, side)
        + _fixed(np.eye(3))
        + struct.pack(">HH", 2, 2)
    )
    return _profile(b"scnr", space, {b"A2B0": head + line * inputs + table + line * 3})


def to_srgb(xyz):
    """Code values from 0 to 255, with each channel clipped."""
    light = np.clip(xyz @ np.linalg.inv(SRGB).T, 0, 1)
    return 255 * np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
