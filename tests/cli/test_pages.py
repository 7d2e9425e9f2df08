"""Files that hold several pictures."""

import io
import json
import struct
import zlib

import numpy as np
import pytest
from file_makers import noise, png_chunk, read_pam, waves
from memory import peak_kilobytes
from PIL import Image, ImageSequence

KINDS = ["TIFF", "WEBP", "PNG", "MPO", "PPM"]


def several(kind, pictures, **options):
    if kind == "PPM":
        return b"\n".join(several("ppm", [picture]) for picture in pictures)
    first, *rest = map(Image.fromarray, pictures)
    file = io.BytesIO()
    first.save(file, kind, save_all=bool(rest), append_images=rest, lossless=True, **options)
    return file.getvalue()


def pictures(count=3):
    return [np.roll(waves(24, 32), 5 * i, axis=1) for i in range(count)]


def all_of(pixcl, name, count):
    pixcl("convert", name, "page-%d.pam")
    assert not (pixcl.folder / f"page-{count}.pam").exists()
    return np.stack(
        [read_pam(pixcl.folder / f"page-{i}.pam")[..., :3] for i in range(count)]
    ).astype(int)


@pytest.mark.parametrize("kind", KINDS)
def test_steps_apply_to_every_picture(pixcl, tmp_path, kind):
    name = "in.jpg" if kind == "MPO" else f"in.{kind.lower()}"
    options = {"quality": 98, "subsampling": 0} if kind == "MPO" else {}
    (tmp_path / name).write_bytes(several(kind, pictures(), **options))
    pixcl("batch", name, "--out", "out", "-negate")
    pixcl("convert", name, "-negate", name)
    for result in name, f"out/{name}":
        error = all_of(pixcl, result, 3) - (255 - np.stack(pictures()))
        assert np.abs(error).max() <= (8 if kind == "MPO" else 0)


@pytest.mark.parametrize(
    ("selection", "wanted"),
    [
        ("1-2", [1, 2]),
        ("3-1", [3, 2, 1]),
        ("0,-1,1", [0, 3, 1]),
        ("2--1", [2, 3]),
        ("2-99", [2, 3]),
    ],
)
def test_a_selection(pixcl, tmp_path, selection, wanted):
    (tmp_path / "in.tif").write_bytes(several("TIFF", pictures(4)))
    assert np.array_equal(
        all_of(pixcl, f"in.tif[{selection}]", len(wanted)), np.stack(pictures(4))[wanted]
    )


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("out.jpg", "out-0.jpg out-1.jpg"),
        ("out.png", "out-0.png out-1.png"),
        ("out.apng", "out.apng"),
        ("out-%02d.tif", "out-00.tif out-01.tif"),
        ("+adjoin -scene 7 out.tif", "out-7.tif out-8.tif"),
        ("out", "out"),
        ("-set filename:n %p out%[filename:n].png", "out0.png out1.png"),
        ("-set filename:n %w out%[filename:n].png", "out32-0.png out32-1.png"),
    ],
)
def test_the_names_of_outputs(pixcl, tmp_path, words, names):
    (tmp_path / "in.tif").write_bytes(several("TIFF", pictures(2)))
    pixcl("convert", "in.tif", *words.split())
    assert sorted(path.name for path in tmp_path.glob("out*")) == names.split()


def test_a_batchs_numbered_output_replaces_nothing_of_anothers(pixcl, tmp_path):
    (tmp_path / "a.tif").write_bytes(several("TIFF", pictures(2)))
    (tmp_path / "a-1.tif").write_bytes(several("TIFF", [noise(5, 5, 3)]))
    done = pixcl("batch", "a.tif", "a-1.tif", "--out", "out", "--format", "png", status=2)
    assert "would replace out/a-1.png" in done.stderr
    assert Image.open(tmp_path / "out/a-1.png").size == (5, 5)


def played(path):
    with Image.open(path) as file:
        frames = [
            (np.asarray(each.convert("RGBA")), each.info["duration"])
            for each in ImageSequence.Iterator(file)
        ]
        return (
            np.stack([frame for frame, _ in frames]),
            [delay for _, delay in frames],
            file.info.get("loop"),
        )


@pytest.mark.parametrize("source", ["GIF", "WEBP", "PNG"])
@pytest.mark.parametrize("target", ["gif", "webp", "apng"])
def test_an_animation_plays_as_before(pixcl, tmp_path, source, target):
    frames = np.zeros((4, 20, 30, 4), np.uint8)
    for i, frame in enumerate(frames):
        frame[2 * i : 2 * i + 8, 6 * i : 6 * i + 6] = (60 * i, 200, 9, 255)
    delays = [30, 500, 70, 120]
    options = {"duration": delays, "loop": 0} | ({"disposal": 2} if source == "GIF" else {})
    (tmp_path / "in").write_bytes(several(source, frames, **options))
    pixcl(
        "convert",
        "in",
        "-filter",
        "Point",
        "-resize",
        "200%",
        "-compress",
        "Lossless",
        f"out.{target}",
    )
    got, got_delays, loop = played(tmp_path / f"out.{target}")
    assert np.array_equal(got * (got[..., 3:] > 0), frames.repeat(2, 1).repeat(2, 2))
    assert (got_delays, loop) == (delays, 0)


@pytest.mark.parametrize("coalesces", [[], ["-coalesce"]])
@pytest.mark.parametrize(
    ("disposal", "shown"), [("None", "ABC"), ("Background", "..C"), ("Previous", "AAC")]
)
def test_pictures_are_drawn_over_each_other(pixcl, tmp_path, disposal, shown, coalesces):
    colors = {"A": (255, 0, 0, 255), "B": (0, 255, 0, 255), "C": (0, 0, 255, 255)}
    layers = np.zeros((3, 1, 3, 4), np.uint8)
    layers[0], layers[1, 0, 1], layers[2, 0, 2] = colors["A"], colors["B"], colors["C"]
    for i, layer in enumerate(layers):
        Image.fromarray(layer).save(tmp_path / f"{i}.png")
    words = f"-delay 1x4 0.png -dispose {disposal} -delay 7 1.png 2.png -loop 3".split()
    pixcl("convert", *words, *coalesces, "out.apng")
    got, delays, loop = played(tmp_path / "out.apng")
    assert np.array_equal(
        got[2, 0] * (got[2, 0, :, 3:] > 0), [colors.get(c, (0,) * 4) for c in shown]
    )
    assert (delays, loop) == ([250, 70, 70], 3)


def test_memory_does_not_grow_with_the_pages(pixcl, tmp_path):
    def peak(count):
        (tmp_path / "in.pgm").write_bytes((b"P5 3000 8 255\n" + bytes(24000)) * count)
        words = ["convert", "in.pgm", "-resize", "70%", "-blur", "0x1", "tif:out"]
        kilobytes = peak_kilobytes([pixcl.path, *words], pixcl)
        assert Image.open(tmp_path / "out").n_frames == count
        return kilobytes

    assert peak(2000) - peak(20) < 4000


@pytest.mark.parametrize("kind", KINDS)
def test_a_picture_is_named_by_its_number(pixcl, tmp_path, kind):
    data = (
        several(kind, pictures(), quality=98, subsampling=0)
        if kind == "MPO"
        else several(kind, pictures())
    )
    (tmp_path / "in").write_bytes(data)
    for index in 0, 1, 2, -1:
        assert pixcl("convert", f"in[{index}]", "out.pam").stderr == ""
        error = read_pam(tmp_path / "out.pam")[..., :3] - pictures()[index].astype(int)
        assert np.abs(error).max() <= (4 if kind == "MPO" else 0)
    assert "has 3" in pixcl("convert", "in[3]", "out.pam", status=2).stderr
    pixcl("convert", "-[1]", "piped.pam", input=data, text=False)
    pixcl("batch", "in[1]", "--out", "out", "--format", "pam")
    assert (tmp_path / "out/in.pam").read_bytes() == (tmp_path / "piped.pam").read_bytes()


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("WEBP", {"minimize_size": True}),
        ("PNG", {"default_image": True}),
    ],
)
def test_frames_are_as_a_player_shows_them(pixcl, tmp_path, kind, options):
    frames = [noise(20, 30, 4)]
    frames[0][..., 3] = 255 * (frames[0][..., 3] > 60)
    for i in range(1, 5):
        frames.append(frames[-1].copy())
        frames[-1][2 * i : 3 * i + 4, 4 * i : 6 * i + 2] = (40 * i, 9, 200, 255)
    (tmp_path / "in").write_bytes(several(kind, frames, **options))
    for index, frame in enumerate(ImageSequence.Iterator(Image.open(tmp_path / "in"))):
        pixcl("convert", f"in[{index}]", "out.pam")
        got, want = read_pam(tmp_path / "out.pam"), np.asarray(frame.convert("RGBA"))
        assert np.array_equal(got * (got[..., 3:] > 0), want * (want[..., 3:] > 0)), index


@pytest.mark.parametrize("seed", range(4))
def test_apng_disposal_and_blending_follow_the_specification(pixcl, tmp_path, seed):
    """Pillow is no reference here: it restores a canvas from before the last frame was cleared."""
    random = np.random.default_rng(seed)
    canvas, shown, chunks = np.zeros((12, 12, 4), np.uint8), [], []
    for index in range(7):
        x, y, width, height = random.integers(1, 7, 4).tolist() if index else (0, 0, 12, 12)
        disposal, blends = random.integers(3).item(), random.integers(2).item()
        pixels = random.integers(256, size=(height, width, 4), dtype=np.uint8)
        pixels[..., 3] = 255 * (pixels[..., 3] > 80)
        control = struct.pack(">4I2H2B", width, height, x, y, 1, 10, disposal, blends)
        rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
        chunks.append(png_chunk(b"fcTL", struct.pack(">I", max(2 * index - 1, 0)) + control))
        number = struct.pack(">I", 2 * index)
        chunks.append(png_chunk(b"fdAT", number + rows) if index else png_chunk(b"IDAT", rows))

        area = canvas[y : y + height, x : x + width]
        before = area.copy()
        area[:] = np.where(pixels[..., 3:] > 0, pixels, before) if blends else pixels
        shown.append(canvas.copy())
        area[:] = (area, 0, before)[disposal]
    head = png_chunk(b"IHDR", struct.pack(">2I5B", 12, 12, 8, 6, 0, 0, 0))
    head += png_chunk(b"acTL", struct.pack(">2I", len(shown), 0))
    end = png_chunk(b"IEND", b"")
    (tmp_path / "in.png").write_bytes(b"\x89PNG\r\n\x1a\n" + head + b"".join(chunks) + end)
    for index, want in enumerate(shown):
        pixcl("convert", f"in.png[{index}]", "out.pam")
        got = read_pam(tmp_path / "out.pam")
        assert np.array_equal(got * (got[..., 3:] > 0), want * (want[..., 3:] > 0)), index


@pytest.mark.parametrize("kind", KINDS)
def test_diff_compares_every_page(pixcl, tmp_path, kind):
    changed = pictures()
    changed[2] = changed[2].copy()
    changed[2][8:16, 8:16] = 0
    for name, each in {"a": pictures(), "b": changed, "c": pictures(2)}.items():
        (tmp_path / name).write_bytes(several(kind, each))
    assert pixcl("diff", "a", "a").stderr == ""
    result = json.loads(pixcl("diff", "a", "b", "--json", "--report", "report", status=1).stdout)
    assert (result["page"], result["baseline_pages"], result["total_pixels"]) == (2, 3, 3 * 24 * 32)
    shown = np.asarray(Image.open(next(tmp_path.glob("report/pixcl-pictures/*-test.png"))))
    assert shown[10:14, 10:14, :3].max() < 20
    for pair in ("a", "c"), ("c", "a"):
        assert "pictures became" in pixcl("diff", *pair, "--allow", "100%", status=1).stdout
    pixcl("diff", "a[1]", "b[1]")


def test_damage_in_a_later_page_is_found(pixcl, tmp_path):
    data = bytearray(several("PNG", pictures()))
    data[data.rindex(b"fdAT") + 20] ^= 1
    (tmp_path / "a.png").write_bytes(data)
    assert "CRC" in pixcl("diff", "a.png", "a.png", status=2).stderr


def test_a_tiffs_smaller_copies_are_no_pages(pixcl, tmp_path):
    small = Image.fromarray(noise(6, 8, 3))
    small.encoderinfo = {"tiffinfo": {254: 1}}
    Image.fromarray(waves(24, 32)).save(tmp_path / "in.tif", save_all=True, append_images=[small])
    pixcl("convert", "in.tif", "out.pam")
    assert np.array_equal(read_pam(tmp_path / "out.pam"), waves(24, 32))


def test_a_tiff_whose_pages_loop(pixcl, tmp_path):
    data = bytearray(several("TIFF", pictures(1)))
    (first,) = struct.unpack_from("<I", data, 4)
    struct.pack_into("<I", data, first + 2 + 12 * data[first], first)
    (tmp_path / "in.tif").write_bytes(data)
    pixcl("convert", "in.tif", "out.pam")


@pytest.mark.parametrize("helper", ["preview", "gain map", "gone"])
def test_a_jpegs_helpers_are_no_pictures(pixcl, tmp_path, helper):
    xmp = b'<x xmlns:h="http://ns.adobe.com/hdr-gain-map/1.0/"/>' if helper == "gain map" else b""
    data = bytearray(several("MPO", pictures(2), comment=xmp))
    second = data.index(b"\xff\xd8\xff", 2)
    if helper == "preview":
        struct.pack_into("<I", data, data.index(struct.pack("<II", 0x30000, second)) + 16, 0x10001)
    (tmp_path / "in.jpg").write_bytes(data[:second] if helper == "gone" else data)
    assert pixcl("convert", "in.jpg", "out.png").stderr == ""


@pytest.mark.parametrize(
    "description", ['{"shape": [3, 12, 8], "truncated": true}', "ImageJ=1.54\nimages=3\n"]
)
def test_a_stack_in_one_directory_is_refused(pixcl, tmp_path, description):
    file = io.BytesIO()
    Image.fromarray(noise(12, 8)).save(file, "TIFF", description=description, tiffinfo={278: 4})
    (tmp_path / "in.tif").write_bytes(file.getvalue() + bytes(2 * 12 * 8))
    assert "stack" in pixcl("convert", "in.tif", "in.tif", status=2).stderr


@pytest.mark.parametrize(("width", "count"), [(8, 2), (4, 1)])
def test_a_subdirectory_is_a_page_unless_it_is_smaller(pixcl, tmp_path, width, count):
    def directory(side, *more):
        fields = [(256, side), (257, side), (258, 8), (262, 1), (273, 8), (279, side**2), *more]
        entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in fields)
        return struct.pack("<H", len(fields)) + entries + bytes(4)

    below = directory(width)
    start = b"II*\0" + struct.pack("<I", 72 + len(below)) + bytes(range(64))
    (tmp_path / "in.tif").write_bytes(start + below + directory(8, (330, 72)))
    pixcl("convert", "in.tif", "out.png")
    assert len(list(tmp_path.glob("out*"))) == count
    pixcl("diff", "in.tif", "in.tif")


def test_pages_that_are_cut_off_are_missed(pixcl, tmp_path):
    whole = several("TIFF", pictures())
    (tmp_path / "cut.tif").write_bytes(whole[: struct.unpack("<I", whole[4:8])[0] + 2900])
    pixcl("convert", "cut.tif[0]", "first.png")
    pixcl("convert", "cut.tif", "out.png", status=2)
    assert pixcl("diff", "first.png", "cut.tif", status=2).stderr


@pytest.mark.parametrize(("kind", "mark"), [("PNG", b"fcTL"), ("TIFF", b"\0\1\4\0\1\0\0\0")])
def test_a_file_that_is_cut_where_a_page_starts_is_refused(pixcl, tmp_path, kind, mark):
    whole = several(kind, pictures())
    for past in range(-6, 44, 7):
        (tmp_path / "cut").write_bytes(whole[: whole.rindex(mark) + past])
        assert "cut" in pixcl("convert", "cut", "out.tif", status=2).stderr
    pixcl("convert", "cut[0]", "first.png")


@pytest.mark.parametrize(
    ("kind", "trails"), [("gif", 1), ("apng", 1), ("webp", 0), ("avif", 0), ("jxl", 0)]
)
def test_what_shows_through_a_frame_is_as_in_imagemagick(pixcl, tmp_path, kind, trails):
    for i, alpha in enumerate(np.eye(2, dtype=np.uint8)):
        Image.fromarray(np.dstack([[255 * alpha]] * 4)).save(tmp_path / f"{i}.png")
    pixcl("convert", "0.png", "1.png", "-quality", "100", f"out.{kind}")
    pixcl("convert", f"out.{kind}[1]", "png32:last.png")
    assert np.asarray(Image.open(tmp_path / "last.png"))[0, :, 3].tolist() == [255 * trails, 255]


@pytest.mark.parametrize("other", ["out-1.png", "./out-1.png[0]", "out-*.png"])
def test_a_number_that_was_not_asked_for_replaces_no_input(pixcl, tmp_path, other):
    (tmp_path / "in.tif").write_bytes(several("TIFF", pictures()))
    (tmp_path / "out-1.png").write_bytes(old := several("PNG", pictures(1)))
    assert "out-1.png" in pixcl("convert", "in.tif", other, "out.png", status=2).stderr
    assert [file.read_bytes() for file in tmp_path.glob("out*")] == [old]
    pixcl("convert", "in.tif", other, "out-%d.png")


def test_a_batch_names_numbered_outputs_and_resumes_among_them(pixcl, tmp_path):
    def resume():
        words = "batch in.tif --out out --format png --json --skip-existing"
        return json.loads(pixcl(*words.split()).stdout)

    (tmp_path / "in.tif").write_bytes(several("TIFF", pictures()))
    names = [f"out/in-{i}.png" for i in range(3)]
    found = {"input": "in.tif", "output": names[0], "outputs": names, "status": "exists"}
    converted = found | {"status": "converted", "width": 32, "height": 24}
    assert resume() == converted
    assert resume() == found
    (tmp_path / names[0]).write_bytes(b"retouched")
    (tmp_path / names[2]).unlink()
    assert resume() == converted
    assert (tmp_path / names[0]).read_bytes() == b"retouched"
    assert np.array_equal(Image.open(tmp_path / names[2]).convert("RGB"), pictures()[2])


def test_a_second_page_is_not_taken_for_a_source_or_a_mask(pixcl, tmp_path):
    (tmp_path / "two.tif").write_bytes(several("TIFF", pictures(2)))
    (tmp_path / "one.png").write_bytes(several("PNG", pictures(1)))
    for words in (
        "batch two.tif --out out one.png -composite",
        "convert one.png two.tif -composite out.png",
    ):
        assert "-layers composite" in pixcl(*words.split(), status=2).stderr
    pixcl("convert", "two.tif[0]", "two.tif[1]", "one.png", "-composite", "out.png")


def test_an_expression_of_one_picture_applies_to_each_page(pixcl, tmp_path):
    (tmp_path / "in.tif").write_bytes(several("TIFF", pictures()))
    pixcl("convert", "in.tif", "-fx", "u[2]", "one.tif")
    assert np.array_equal(all_of(pixcl, "one.tif", 1), pictures()[2:])
    for expression in "1-u", "1-p{i,j}*w/32":
        pixcl("batch", "in.tif", "--out", "out", "-fx", expression)
        assert np.array_equal(all_of(pixcl, "out/in.tif", 3), 255 - np.stack(pictures()))
    pixcl("mogrify", "-fx", "1-u", "out/in.tif")
    assert np.array_equal(all_of(pixcl, "out/in.tif", 3), pictures())


@pytest.mark.parametrize(
    ("kind", "timing", "page"),
    [
        ("WEBP", {"duration": 100, "loop": 2}, None),
        ("TIFF", {}, None),
        ("PNG", {"duration": [100, 101, 100], "loop": 2}, 1),
        ("WEBP", {"duration": 100, "loop": 0}, 0),
    ],
)
def test_animations_that_play_differently_differ(pixcl, tmp_path, kind, timing, page):
    (tmp_path / "old").write_bytes(several("PNG", pictures(), duration=100, loop=2))
    (tmp_path / "new").write_bytes(several(kind, pictures(), **timing))
    differs = page is not None
    found = json.loads(pixcl("diff", "old", "new", "--json", status=int(differs)).stdout)
    assert (found["different_pixels"], found["page"]) == (0, page or 0)
    assert found.get("retimed", False) == differs
    said = pixcl("diff", "old", "new", "--allow", "9", status=int(differs)).stdout
    assert ("another delay or loop count" in said) == differs
