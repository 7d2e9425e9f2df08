"""GIF and animated PNG, against Pillow and against files that are made here byte by byte."""

import resource
import struct

import numpy as np
import pytest
from file_makers import noise, read_pam, waves
from numpy.testing import assert_array_equal
from PIL import Image, ImageDraw, ImageSequence

COLORS = np.array([[200, 0, 0], [0, 200, 0], [0, 0, 200], [9, 9, 9]], np.uint8)
LEAVE, CLEAR, RESTORE = 1, 2, 3


def screen(width, height, colors=COLORS):
    flags, table = (0x81, colors.tobytes()) if colors is not None else (0, b"")
    return b"GIF89a" + struct.pack("<HHBBB", width, height, flags, 0, 0) + table


def frame(indexes, x=0, y=0, disposal=LEAVE, clear=None, delay=0, colors=None, interlaced=False):
    """Its codes have 8 bits, since the table is emptied before they would grow."""
    height, width = np.shape(indexes)
    rows = np.array(indexes, np.uint8)
    if interlaced:
        rows = np.concatenate([rows[::8], rows[4::8], rows[2::4], rows[1::2]])
    data = rows.tobytes()
    runs = [b"\x80" + data[i : i + 100] for i in range(0, len(data), 100)] + [b"\x81"]
    control = struct.pack("<BHB", disposal << 2 | (clear is not None), delay, clear or 0)
    flags = (0x81 if colors is not None else 0) | (0x40 if interlaced else 0)
    head = b"!\xf9\4" + control + b"\0," + struct.pack("<HHHHB", x, y, width, height, flags)
    table = b"" if colors is None else colors.tobytes()
    return head + table + b"\7" + b"".join(bytes([len(run)]) + run for run in runs) + b"\0"


def visible(pixels):
    pixels = np.asarray(Image.fromarray(pixels).convert("RGBA"))
    return pixels * (pixels[..., 3:] > 0)


def shown(path):
    """Each frame as Pillow plays it."""
    with Image.open(path) as image:
        return [visible(np.asarray(f.convert("RGBA"))) for f in ImageSequence.Iterator(image)]


def delays(path):
    with Image.open(path) as image:
        return [f.info["duration"] for f in ImageSequence.Iterator(image)]


def read(pixcl, name):
    pixcl("convert", name, "read.pam")
    return visible(read_pam(pixcl.folder / "read.pam"))


def played(width, height, frames):
    canvas, results = np.zeros((height, width, 4), np.uint8), []
    for f in frames:
        before, indexes = canvas.copy(), np.array(f["indexes"])
        x, y = f.get("x", 0), f.get("y", 0)
        part = canvas[y : y + len(indexes), x : x + indexes.shape[1]]
        indexes = indexes[: part.shape[0], : part.shape[1]]
        drawn = indexes != f.get("clear", -1)
        colors = f.get("colors", COLORS)
        part[drawn] = np.column_stack([colors, [255] * len(colors)])[indexes[drawn]]
        results.append(canvas.copy())
        if f.get("disposal") == CLEAR:
            part[:] = 0
        canvas = before if f.get("disposal") == RESTORE else canvas
    return results


FRAMES = [
    {"indexes": noise(17, 20) % 4, "x": 2, "y": 1, "clear": 3, "delay": 1, "interlaced": True},
    {"indexes": noise(5, 6, seed=1) % 4, "x": 3, "y": 4, "disposal": RESTORE, "delay": 7},
    {"indexes": noise(9, 9, seed=2) % 4, "x": 8, "disposal": CLEAR, "clear": 0, "colors": ~COLORS},
    {"indexes": noise(10, 30, seed=3) % 4, "x": 20, "y": 15, "delay": 300, "interlaced": True},
    {"indexes": [[1]], "x": 99, "y": 99, "disposal": CLEAR, "delay": 4},
    {"indexes": noise(4, 4, seed=4) % 4, "clear": 2},
]
ANIMATION = screen(24, 20) + b"".join(frame(**f) for f in FRAMES)


@pytest.mark.parametrize("end", [b";", b"", b"\0;and more"])
def test_frames_are_played(pixcl, end):
    (pixcl.folder / "in.gif").write_bytes(ANIMATION + end)
    for index, want in enumerate(played(24, 20, FRAMES)):
        assert_array_equal(read(pixcl, f"in.gif[{index}]"), want)


@pytest.mark.parametrize("name", ["out.gif", "out.apng"])
@pytest.mark.parametrize("steps", [[], ["-flop"], ["-coalesce"]])
def test_an_animation_plays_as_before(pixcl, name, steps):
    (pixcl.folder / "in.gif").write_bytes(ANIMATION + b";")
    pixcl("convert", "in.gif", *steps, name)
    want = [f[:, ::-1] if "-flop" in steps else f for f in played(24, 20, FRAMES)]
    assert_array_equal(shown(pixcl.folder / name), want)
    assert_array_equal([read(pixcl, f"{name}[{i}]") for i in range(len(want))], want)
    pixcl("convert", name, "again.gif")
    for written in name, "again.gif":
        assert delays(pixcl.folder / written) == [10 * f.get("delay", 0) for f in FRAMES]


@pytest.mark.parametrize(("repeats", "plays"), [(None, 1), (0, 0), (4, 5)])
def test_loops_are_kept(pixcl, repeats, plays):
    loop = b"" if repeats is None else b"!\xff\x0bNETSCAPE2.0\3\1" + bytes([repeats, 0, 0])
    (pixcl.folder / "in.gif").write_bytes(screen(1, 1) + loop + frame([[0]]) + frame([[1]]))
    pixcl("convert", "in.gif", "out.apng")
    pixcl("convert", "out.apng", "out.gif")
    assert Image.open(pixcl.folder / "out.apng").info["loop"] == plays
    assert Image.open(pixcl.folder / "out.gif").info.get("loop") == repeats


def test_the_screen_grows_to_hold_the_first_frame(pixcl):
    (pixcl.folder / "in.gif").write_bytes(screen(0, 2) + frame(noise(5, 3) % 4) + b";")
    assert_array_equal(read(pixcl, "in.gif"), visible(COLORS[noise(5, 3) % 4]))


def test_without_a_palette_it_is_black_and_white(pixcl):
    (pixcl.folder / "in.gif").write_bytes(screen(2, 2, None) + frame([[0, 1], [1, 0]]) + b";")
    assert read(pixcl, "in.gif")[..., 0].tolist() == [[0, 255], [255, 0]]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (ANIMATION[:10], "truncated"),
        (ANIMATION[:200], "truncated"),
        (ANIMATION[:-1], "truncated"),
        (ANIMATION + frame([[0]])[:8], "truncated"),
        (ANIMATION + b"garbage", "no known kind"),
        (screen(4, 4) + b";", "no picture"),
        (screen(2, 2) + frame([[0, 0], [0, 0]]).replace(b"\x80\0\0", b"\x80\0\x81"), "damaged"),
        (screen(65535, 65535) + frame([[0]]), "limit"),
    ],
    ids=range(8),
)
def test_damage_is_an_error(pixcl, file, message):
    (pixcl.folder / "in.gif").write_bytes(file)
    stderr = pixcl("convert", "in.gif", "out.gif", status=2).stderr
    assert "in.gif" in stderr and message in stderr
    assert not (pixcl.folder / "out.gif").exists()


@pytest.mark.parametrize("height", [1, 2, 3, 5, 23])
def test_a_picture_of_256_colours_is_exact(pixcl, height):
    pixels = noise(256, 3)[noise(height, 300)]
    Image.fromarray(pixels).save(pixcl.folder / "in.png")
    pixcl("convert", "in.png", "-interlace", "GIF", "out.gif")
    assert_array_equal(shown(pixcl.folder / "out.gif")[0][..., :3], pixels)


def test_alpha_is_cut_at_a_half(pixcl):
    pixels = np.dstack([waves(64, 256), np.tile(np.arange(256, dtype=np.uint8), (64, 1))])
    Image.fromarray(pixels).save(pixcl.folder / "in.png")
    pixcl("convert", "in.png", "out.gif")
    got = shown(pixcl.folder / "out.gif")[0]
    assert_array_equal(got[..., 3], 255 * (pixels[..., 3] >= 128))
    assert np.abs(got[:, 128:, :3] - pixels[:, 128:, :3].astype(int)).mean() < 2.5


def test_a_long_comment_is_kept(pixcl):
    comment = b"0123456789" * 60
    Image.new("P", (3, 3)).save(pixcl.folder / "in.gif", comment=comment)
    pixcl("convert", "in.gif", "out.gif")
    assert Image.open(pixcl.folder / "out.gif").info["comment"] == comment


@pytest.mark.parametrize("kind", ["sprite", "local palettes", "noise"])
@pytest.mark.parametrize("optimize", [False, True])
def test_a_copy_is_exact_and_hardly_larger(pixcl, kind, optimize):
    frames = []
    for i in range(12):
        indexes = noise(60, 80, seed=i * (kind == "noise")) % (8 if kind == "noise" else 255)
        indexes[5:25, 4 * i : 4 * i + 20] = 100 + i
        frames.append(Image.fromarray(indexes))
        frames[-1].putpalette(noise(768, seed=i * (kind == "local palettes")).tobytes())
    source, copy = pixcl.folder / "in.gif", pixcl.folder / "out.gif"
    frames[0].save(source, save_all=True, append_images=frames[1:], optimize=optimize)
    pixcl("convert", source, copy)
    assert_array_equal(shown(copy), shown(source))
    assert copy.stat().st_size <= 1.1 * source.stat().st_size


@pytest.mark.parametrize("extension", ["gif", "apng"])
def test_only_what_changes_is_stored(pixcl, extension):
    pixels = noise(16, 3)[noise(100, 100) % 16]
    for i in range(10):
        pixels[[10, 90], [i, 99 - i]] = 0
        Image.fromarray(pixels).save(pixcl.folder / f"{i}.png")
    pixcl("convert", "0.png", "1.png", f"two.{extension}")
    pixcl("convert", *(f"{i}.png" for i in range(10)), f"ten.{extension}")
    two, ten = (pixcl.folder / f"{name}.{extension}" for name in ("two", "ten"))
    assert ten.stat().st_size < 1.35 * two.stat().st_size
    assert_array_equal(shown(ten)[-1][..., :3], pixels)


def test_an_animated_png_keeps_16_bits_and_partial_alpha(pixcl):
    frames = [noise(9, 40, 4, dtype=np.uint16) for _ in range(3)]
    frames[1][2:4, 3:30] = noise(2, 27, 4, dtype=np.uint16, seed=1)
    for i, pixels in enumerate(frames):
        head = b"P7\nWIDTH 40\nHEIGHT 9\nDEPTH 4\nMAXVAL 65535\nTUPLTYPE RGB_ALPHA\nENDHDR\n"
        (pixcl.folder / f"{i}.pam").write_bytes(head + pixels.astype(">u2").tobytes())
    pixcl("convert", "-dispose", "Background", "0.pam", "1.pam", "2.pam", "out.apng")
    for i, pixels in enumerate(frames):
        pixcl("convert", f"out.apng[{i}]", "read.pam")
        assert_array_equal(read_pam(pixcl.folder / "read.pam"), pixels)


@pytest.mark.parametrize("seed", range(12))
def test_random_animations_are_copied(pixcl, seed):
    random = np.random.default_rng(seed)
    frames = [
        {
            "indexes": random.integers(0, random.integers(1, 5), random.integers(1, 7, 2)),
            "x": random.integers(4),
            "y": random.integers(4),
            "disposal": random.choice([LEAVE, CLEAR, RESTORE]),
            **({"clear": random.integers(4)} if random.integers(2) else {}),
            **({"colors": noise(4, 3, seed=i)} if random.integers(2) else {}),
        }
        for i in range(20)
    ]
    (pixcl.folder / "in.gif").write_bytes(screen(9, 9) + b"".join(frame(**f) for f in frames))
    pixcl("convert", "in.gif", *["-flip"] * (seed % 2), "out.gif")
    pixcl("convert", "out.gif", *["-flip"] * (seed % 2), "%d.pam")
    got = [visible(read_pam(pixcl.folder / f"{i}.pam")) for i in range(len(frames))]
    assert_array_equal(got, played(9, 9, frames))


def test_a_resized_drawing_spends_no_colours_on_what_does_not_show(pixcl):
    frames = [Image.new("RGB", (240, 180), "teal") for _ in range(6)]
    for i, frame in enumerate(frames):
        pen = ImageDraw.Draw(frame)
        pen.ellipse((150, 10, 220, 70), "gold", "black")
        pen.ellipse((10 + 25 * i, 90, 70 + 25 * i, 150), "red", "white")
    frames[0].save(pixcl.folder / "in.gif", save_all=True, append_images=frames[1:])
    for name in "out.gif", "exact.apng":
        pixcl("convert", "in.gif", "-resize", "50%", name)
    got, exact = (
        np.array([each.convert("RGB") for each in ImageSequence.Iterator(Image.open(path))], int)
        for path in (pixcl.folder / "out.gif", pixcl.folder / "exact.apng")
    )
    assert np.mean((got - exact) ** 2) < 0.5
    assert abs(got - exact).max() <= 20
    assert len(np.unique(got[0].reshape(-1, 3), axis=0)) < 128


def dots(count, side):
    """Each frame adds one white pixel to those before it."""
    head = b"GIF89a" + struct.pack("<HH3B", side, side, 0x80, 0, 0) + bytes(3) + b"\xff" * 3
    places = (struct.pack("<4H", i % side, i // side % side, 1, 1) for i in range(count))
    return head + b"".join(b"," + place + b"\0\2\2\x4c\1\0" for place in places) + b";"


@pytest.mark.parametrize("steps", ["-reverse", "-auto-level"])
def test_frames_in_any_order_or_twice_do_not_each_replay_the_rest(pixcl, steps):
    count = 4000
    (pixcl.folder / "in.gif").write_bytes(dots(count, 64))
    done = pixcl(
        "convert",
        "in.gif",
        steps,
        "out.pam",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (15, 15)),
    )
    assert not done.stderr
    frames = np.fromfile(pixcl.folder / "out.pam", np.uint8).reshape(count, -1)[:, -64 * 64 * 4 :]
    shown = (frames[:, 3::4] > 0).sum(axis=1)
    assert np.array_equal(shown[::-1] if steps == "-reverse" else shown, np.arange(count) + 1)


def test_an_animations_frames_have_a_limit_together(pixcl):
    (pixcl.folder / "in.gif").write_bytes(dots(20000, 16000))
    assert "20000 frames" in pixcl("convert", "in.gif", "out.gif", status=2).stderr
    (pixcl.folder / "in.gif").write_bytes(dots(300, 10))
    pixcl("convert", "--max-pixels", 100, "in.gif", "out.gif", status=2)
    pixcl("convert", "--max-pixels", 100, "in.gif[0]", "out.gif")
