"""Text, and what drawing costs. Sizes and positions are those that ImageMagick 7.1.2 gives."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from memory import peak_kilobytes
from PIL import Image, ImageCms, ImageDraw, ImageFont

FONTS = Path("/usr/share/fonts/truetype/dejavu")
SANS = ["-font", "DejaVu-Sans"]
FOX = "caption:The quick brown fox jumps"


def gray(pixcl, *words):
    pixcl("convert", *words, "out.png")
    return np.asarray(Image.open(pixcl.folder / "out.png").convert("L"))


def ink(pixels):
    """The box around all that is not white, as ImageMagick's %@ writes it."""
    rows, columns = np.nonzero(pixels < 255)
    return f"{np.ptp(columns) + 1}x{np.ptp(rows) + 1}+{columns.min()}+{rows.min()}"


@pytest.mark.parametrize(
    ("settings", "text", "size", "box"),
    [
        ("Serif -pointsize 72", "label:Open Day", (362, 85), "355x71+5+12"),
        ("Sans", "label:Hello", (30, 16), "28x10+1+2"),
        ("Sans-Bold -pointsize 40", "label:AVATAR jf", (221, 49), "216x40+2+7"),
        ("Sans -pointsize 20 -density 150 -kerning 2", "label:Wide", (111, 50), "107x32+1+8"),
        (
            "Sans-Mono -pointsize 18 -interline-spacing 5 -interword-spacing 30",
            "label:a b\nc",
            (53, 50),
            "50x41+1+3",
        ),
        ("Sans -size 264x", "label:Wave", (264, 113), "253x70+3+20"),
        ("Sans-Mono -size x49", "label:Just", (93, 49), "87x28+2+9"),
        ("Sans -size 120x -pointsize 20", FOX, (120, 75), "100x67+0+4"),
        ("Sans -size 60x -pointsize 20", "caption:internationalization", (60, 100), "50x87+1+4"),
        ("Serif -size 200x100 -gravity center", FOX, (200, 100), "133x89+33+7"),
    ],
)
def test_labels_and_captions_have_imagemagicks_sizes(pixcl, settings, text, size, box):
    pixels = gray(pixcl, "-font", *f"DejaVu-{settings}".split(), text)
    assert (pixels.shape[::-1], ink(pixels)) == (size, box)


@pytest.mark.parametrize(
    ("gravity", "place", "box"),
    [
        ("None", "+10+25", "45x16+12+9"),
        ("NorthWest", "+10+25", "45x16+12+25"),
        ("North", "+10+25", "45x16+68+25"),
        ("East", "+10+25", "45x16+104+77"),
        ("Center", "+10+25", "45x16+68+77"),
        ("SouthWest", "+10+25", "45x16+12+75"),
        ("SouthEast", "+10+25", "45x16+104+75"),
        ("None", "90x90+10+25", "16x45+10+27"),
    ],
)
def test_text_lies_where_imagemagick_puts_it(pixcl, gravity, place, box):
    start = ["-size", "161x121", "xc:", *SANS, "-pointsize", 21, "-gravity", gravity]
    written = gray(pixcl, *start, "-annotate", place, "Held")
    assert ink(written) == box
    if place == "+10+25":
        assert np.array_equal(gray(pixcl, *start, "-draw", "text 10,25 'Held'"), written)


def test_a_glyph_has_pillows_shape(pixcl):
    want = Image.new("L", (200, 220), 255)
    font = ImageFont.truetype(FONTS / "DejaVuSerif.ttf", 200)
    ImageDraw.Draw(want).text((10, 190), "&", 0, font, anchor="ls")
    start = ["-size", "200x220", "xc:", "-font", "DejaVu-Serif", "-pointsize", 200]
    got = gray(pixcl, *start, "-annotate", "+10+190", "&")
    # The two hint differently, which moves edges by a part of a pixel.
    assert np.abs(got - np.asarray(want, float)).sum() < 0.06 * (255.0 - got).sum()


def test_an_outline_and_a_box_surround_the_text(pixcl):
    start = ["-size", "90x70", "xc:", *SANS, "-pointsize", 40]
    plain = gray(pixcl, *start, "-annotate", "+20+50", "H")
    outlined = gray(pixcl, *start, "-stroke", "red", "-strokewidth", 8, "-annotate", "+20+50", "H")
    assert (outlined == 76)[plain < 255].all() and (outlined < 255).sum() > 2 * (plain < 255).sum()
    boxed = gray(pixcl, *start, "-undercolor", "red", "-annotate", "+20+50", "H")
    assert ink(boxed) == "31x49+20+12" and (boxed == 0)[plain == 0].all()


@pytest.mark.parametrize(
    "choice",
    [
        ["-font", "DejaVu-Sans-Bold"],
        ["-font", "dejavu sans bold"],
        ["-font", "DejaVuSans-Bold"],
        ["-font", "mine.ttf"],
        ["-family", "No Such, 'DejaVu Sans'", "-weight", "Bold"],
        ["-family", "DejaVu Sans", "-weight", "700", "-style", "Normal"],
    ],
)
def test_a_font_has_many_names(pixcl, choice):
    shutil.copy(FONTS / "DejaVuSans-Bold.ttf", pixcl.folder / "mine.ttf")
    want = gray(pixcl, "-font", FONTS / "DejaVuSans-Bold.ttf", "label:Name")
    assert np.array_equal(gray(pixcl, *choice, "label:Name"), want)


@pytest.mark.parametrize("family", ["Helvetica", "Arial", "Times", "Courier-New"])
def test_the_standard_fonts_have_stand_ins(pixcl, family):
    plain, bold = (gray(pixcl, "-font", name, "label:Name") for name in (family, f"{family}-Bold"))
    assert (255.0 - bold).sum() > 1.1 * (255.0 - plain).sum() > 0


def test_other_scripts_are_shaped_and_ordered(pixcl):
    def label(text, font="DejaVu-Sans"):
        return gray(pixcl, "-font", font, "-pointsize", 40, f"label:{text}")

    alef, bet = label("\u05d0"), label("\u05d1")
    assert np.array_equal(label("\u05d0\u05d1")[:, : bet.shape[1] - 2], bet[:, :-2])
    assert label("\u05d0\u05d1").shape[1] > alef.shape[1]
    assert label("\u0628" * 4).shape[1] < 3 * label("\u0628").shape[1]  # joined forms are narrow
    assert ink(label("e\u0301")) == ink(label("\u00e9"))
    # This font has no Hebrew, and two letters would look alike if they were both missing.
    assert ink(label("\u05d5", "DejaVu-Serif")) != ink(label("\u05dc", "DejaVu-Serif"))


def test_text_is_only_text(pixcl):
    (pixcl.folder / "note").write_text("a long line that must never be drawn")
    assert gray(pixcl, *SANS, "label:@note").shape[1] < 50
    assert gray(pixcl, *SANS, "label:<b>a</b>").shape[1] > 50


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["label:caf\udce9"], "not UTF-8, from byte 4"),
        (["label:" + "x" * 70000], "limit of 65536 bytes"),
        (["-font", "No-Such", "label:a"], "'No-Such' is not installed"),
        (["-family", "No Such", "label:a"], "'No Such' is not installed"),
        (["-font", "absent.ttf", "label:a"], "absent.ttf: cannot open"),
        (["-font", __file__, "label:a"], "it is not a font"),
        (["-pointsize", "20000", "label:a"], "limit of 16384"),
        (["-pointsize", "16000", "label:" + "W" * 99], "max-pixels"),
        (["xc:", "-annotate", "left", "a"], "cannot read 'left'"),
    ],
)
def test_mistakes_are_named(pixcl, words, message):
    done = pixcl("convert", *words, "out.png", status=2, text=False)
    assert message.encode() in done.stderr and not (pixcl.folder / "out.png").exists()


def test_an_image_is_drawn_between_shapes(pixcl):
    Image.new("L", (2, 2), 100).save(pixcl.folder / "stamp.png")
    primitives = "rectangle 0,0 9,0 image Over 1,0 4,2 'stamp.png' point 2,0"
    got = gray(pixcl, "-size", "6x2", "xc:", "-draw", primitives)
    assert got.tolist() == [[0, 100, 0, 100, 100, 0], [255, 100, 100, 100, 100, 255]]


def test_depth_profile_and_other_pixels_are_kept(pixcl):
    deep = np.arange(60 * 40, dtype=np.uint16).reshape(40, 60) * 27
    Image.fromarray(deep).save(pixcl.folder / "deep.png")
    pixcl("convert", "deep.png", "-annotate", "+2+14", "Hi", "out.png")
    got = np.asarray(Image.open(pixcl.folder / "out.png"))
    assert np.array_equal(got[16:], deep[16:]) and not np.array_equal(got, deep)

    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.new("RGB", (9, 9)).save(pixcl.folder / "tagged.jpg", icc_profile=profile)
    pixcl("convert", "tagged.jpg", "-draw", "fill red circle 4,4 4,1", "out.jpg")
    assert Image.open(pixcl.folder / "out.jpg").info["icc_profile"] == profile


def test_a_thousand_steps_are_one_stage(pixcl):
    steps = [word for i in range(1000) for word in ("-draw", f"point {i % 40},{i // 40}")]
    done = pixcl("convert", "--explain", "-size", "40x26", "xc:", *steps, "out.png")
    assert (done.stdout + done.stderr).count("source_over") == 1
    assert ink(np.asarray(Image.open(pixcl.folder / "out.png").convert("L"))) == "40x25+0+0"


def test_a_drawing_streams(pixcl):
    def peak(height):
        line = f"stroke red line 0,0 2000,{height} text 9,20 'Top'"
        words = ["convert", "-size", f"2000x{height}", "xc:", "-draw", line, "jpg:out"]
        return peak_kilobytes([pixcl.path, *words], pixcl)

    # The extra rows of the layer alone would take 125,000 kB.
    assert peak(10000) - peak(2000) < 40000


def test_shaping_keeps_no_memory(pixcl):
    def peak(count):
        steps = ["-annotate", "+1+12", "\u05d0"] * count
        return peak_kilobytes([pixcl.path, "convert", "xc:", *steps, "png:out"], pixcl)

    # Each step's list of fonts takes over 200 kB.
    assert peak(170) - peak(20) < 15000
