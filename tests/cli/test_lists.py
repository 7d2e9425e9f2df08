"""ImageMagick's grammar for lists. Each picture is one grey pixel, whose value names it."""

import numpy as np
import pytest
from file_makers import read_pam, waves
from PIL import Image


@pytest.fixture
def run(pixcl, tmp_path):
    for value in 1, 2, 3:
        Image.new("L", (1, 1), value).save(tmp_path / f"{value}.png")

    def run(words):
        pixcl("convert", *words.split(), "out-%02d.pam")
        return " ".join(str(read_pam(path).flat[0]) for path in sorted(tmp_path.glob("out-*")))

    return run


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("?.png", "1 2 3"),
        ("?.png -reverse", "3 2 1"),
        ("?.png +swap", "1 3 2"),
        ("?.png -swap 0,-1", "3 2 1"),
        ("?.png +delete", "1 2"),
        ("?.png -delete 0,2", "2"),
        ("?.png -delete 1--1", "1"),
        ("1.png -delete 1--1", "1"),
        ("?.png -insert 0", "3 1 2"),
        ("?.png ( -clone 1-0 -negate ) -delete 0", "2 3 253 254"),
        ("1.png 2.png -duplicate 2,0 +duplicate", "1 2 1 1 1"),
        ("?.png -write mpr:all -delete 0--1 mpr:all[2] mpr:all", "3 1 2 3"),
        ("1.png -write kept.png -negate kept.png", "254 1"),
        ("-negate 1.png 2.png -flop 3.png", "254 253 3"),
        ("1.png 2.png null: 3.png -compose Plus -layers Composite", "4 5"),
        ("1.png ( -compose Plus ) 2.png -composite", "3"),
        ("-respect-parentheses 1.png ( -compose Plus ) 2.png -composite", "2"),
        ("-limit memory 1GiB -quiet 1.png -ping", "1"),
    ],
)
def test_words(run, words, wanted):
    assert run(words) == wanted


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("1.png -delete 4", "no picture [4]"),
        ("1.png -clone x", "not images' numbers"),
        ("?.png -swap 1", "two numbers"),
        ("1.png -duplicate 999999999", "limit"),
        ("mpr:absent", "mpr:absent"),
        ("1.png null:", "null:"),
        ("-delay soon 1.png", "soon"),
        ("1.png -layers Sort", "Sort"),
        ("-limit width 0 1.png", "-limit width"),
        ("*.absent", "*.absent"),
        ("-negate", "no image"),
    ],
)
def test_mistakes(pixcl, run, tmp_path, words, message):
    assert message in pixcl("convert", *words.split(), "out.png", status=2).stderr
    assert not list(tmp_path.glob("out*"))


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("in.png[16x16]", "in.png -resize 16x16"),
        ("in.png[0][9x8+3+2]", "in.png -crop 9x8+3+2"),
        ("in.png -resize %[fx:w/4]x", "in.png -resize 8x"),
        ("in.png -set option:size %hx%w xc:red -delete 0", "-size 24x32 xc:red"),
        ("-size 64x24 tile:in.png", "in.png in.png +append"),
    ],
)
def test_two_ways_to_say_it(pixcl, tmp_path, short, long):
    Image.fromarray(waves(24, 32)).save(tmp_path / "in.png")
    pixcl("convert", *short.split(), "a.pam")
    pixcl("convert", *long.split(), "b.pam")
    assert np.array_equal(read_pam(tmp_path / "a.pam"), read_pam(tmp_path / "b.pam"))


def test_what_is_printed(pixcl, run):
    def printed(*words):
        return pixcl("convert", *words).stdout

    assert printed("1.png", "2.png", "-format", r"%f %p/%n\n", "info:") == "1.png 0/2\n2.png 1/2\n"
    assert printed("-label", "<%t>", "3.png", "-print", "%l", "null:") == "<3>"
    assert printed("2.png", "-set", "wide", "%w", "-format", "%[wide]", "-identify", "null:") == "1"
    assert printed("3.png", "txt:-").splitlines()[1].startswith("0,0: (3")


@pytest.mark.parametrize("name", ["upload", "upload.tmp", "a.b/upload"])
def test_an_output_that_names_no_format_keeps_the_inputs(pixcl, tmp_path, name):
    (tmp_path / "a.b").mkdir()
    Image.fromarray(waves(24, 32)).save(tmp_path / "in", "WEBP")
    pixcl("convert", "in", "-flip", name)
    assert Image.open(tmp_path / name).format == "WEBP"
    assert "pdf" in pixcl("convert", "in", "out.pdf", status=2).stderr
    assert "no format" in pixcl("convert", "xc:red", "upload", status=2).stderr


def test_the_stored_orientation_can_be_kept(pixcl, tmp_path):
    exif = Image.Exif()
    exif[0x112] = 6
    Image.fromarray(waves(24, 32)).save(tmp_path / "in.jpg", exif=exif)
    for words, size, orientation in ([], (32, 24), 6), (["-auto-orient"], (24, 32), 1):
        pixcl("convert", "-keep-orientation", "in.jpg", "-negate", *words, "out.jpg")
        with Image.open(tmp_path / "out.jpg") as out:
            assert (out.size, out.getexif()[0x112]) == (size, orientation)


@pytest.mark.parametrize("kind", ["jpg", "tif"])
def test_cmyk_stays_cmyk_until_a_step_needs_rgb(pixcl, tmp_path, kind):
    inks = np.dstack([waves(24, 32), waves(24, 32)[::-1, :, 0]])
    Image.frombytes("CMYK", (32, 24), inks.tobytes()).save(tmp_path / "in.tif")
    pixcl("convert", "in.tif", "-quality", "100", f"copy.{kind}")
    pixcl(
        "convert",
        f"copy.{kind}",
        *["-crop", "20x10+4+2", "+repage", "-rotate", "90", "-strip"],
        f"out.{kind}",
    )
    with Image.open(tmp_path / f"out.{kind}") as out:
        assert out.mode == "CMYK"
        error = np.asarray(out).astype(int) - np.rot90(inks[2:12, 4:24], -1)
    assert np.abs(error).max() <= (6 if kind == "jpg" else 0)
    for words in "-colorspace sRGB", "-modulate 90 -flip", "-channel R -blur 0x1":
        pixcl("convert", f"copy.{kind}", *words.split(), f"out.{kind}")
        assert Image.open(tmp_path / f"out.{kind}").mode == "RGB"


def test_sampling_a_tall_picture_takes_its_very_pixels(pixcl, tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (5003, 9, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "in.ppm")
    pixcl("convert", "in.ppm", "-sample", "9x7!", "out.pam")
    rows = np.ceil((np.arange(7) + 0.5) * 5003 / 7).astype(int) - 1
    assert np.array_equal(read_pam(tmp_path / "out.pam"), pixels[rows])
