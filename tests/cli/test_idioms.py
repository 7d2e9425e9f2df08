"""What scripts for ImageMagick rely on. Printed values are those that version 7.1.2 gives."""

import base64

import numpy as np
import pytest
from PIL import Image

RED, WHITE, BLUE = [255, 0, 0], [255, 255, 255], [0, 0, 255]


def pixels(path, mode="RGB"):
    with Image.open(path) as image:
        return np.asarray(image.convert(mode)).astype(int)


@pytest.fixture
def noise(pixcl):
    values = np.random.default_rng(1).integers(0, 256, (20, 30, 3), np.uint8)
    Image.fromarray(values).save(pixcl.folder / "in.png")
    return values.astype(int)


@pytest.fixture
def result(pixcl):
    def result(words, mode="RGB"):
        pixcl("magick", *(words.split() if isinstance(words, str) else words), "out.png")
        return pixels(pixcl.folder / "out.png", mode)

    return result


@pytest.fixture
def printed(pixcl):
    return lambda words, text: pixcl("magick", *words.split(), "-format", text, "info:").stdout


# Steps before the inputs


@pytest.mark.parametrize(
    ("early", "usual"),
    [
        ("-border 2 -bordercolor red in.png", "in.png -bordercolor red -border 2"),
        ("-resize 300% -filter point in.png", "in.png -filter point -resize 300%"),
        (
            "-bordercolor blue -border 1 -bordercolor red -border 1 in.png",
            "in.png -bordercolor blue -border 1 -bordercolor red -border 1",
        ),
        ("-negate -channel R in.png", "in.png -negate"),
        ("-append -resize x10 in.png in.png", "in.png in.png -resize x10 -append"),
        ("-composite -geometry +5+6 in.png xc:red", "in.png xc:red -geometry +5+6 -composite"),
        ("in.png ( -flip in.png ) +append", "in.png ( in.png -flip ) +append"),
        ("-flop ( in.png -flip ) in.png +append", "( in.png -flip ) in.png -flop +append"),
    ],
)
@pytest.mark.usefixtures("noise")
def test_early_steps(result, early, usual):
    assert np.array_equal(result(early), result(usual))


@pytest.mark.usefixtures("noise")
def test_mogrify_takes_a_setting_that_follows_its_step(pixcl):
    pixcl("mogrify", "-extent", "40x40", "-gravity", "east", "-background", "red", "in.png")
    made = pixels(pixcl.folder / "in.png")
    assert (made[:, :10] == RED).all()
    assert not (made[10:30, 10:] == RED).all(axis=2).any()


@pytest.mark.usefixtures("noise")
def test_an_early_step_is_never_dropped(pixcl):
    done = pixcl("magick", "-flop", "(", ")", "-quiet", "in.png", "out.png", status=1)
    assert "no image yet" in done.stderr


# Regions, masks and textures


def test_a_region_confines_steps_until_it_ends(noise, result):
    want = noise.copy()
    want[12:18, 15:25] = 255 - want[12:18, 15:25]
    start = "in.png -gravity SouthEast -region 10x6+5+2 -negate"
    assert np.array_equal(result(start), want)
    assert np.array_equal(result(f"{start} +region -flip"), want[::-1])
    assert np.array_equal(result(f"{start} in.png -append"), np.vstack([want, noise]))
    want[:1, :2] = 255 - want[:1, :2]
    assert np.array_equal(result(f"{start} +gravity -region 2x1+0+0 -negate"), want)


@pytest.mark.usefixtures("noise")
def test_a_region_refuses_a_change_of_size(pixcl):
    done = pixcl("magick", "in.png", "-region", "5x5+0+0", "-resize", "50%", "out.png", status=1)
    assert "must leave the size" in done.stderr


@pytest.mark.parametrize("word", ["-mask", "-write-mask", "-clip-mask"])
def test_white_in_a_mask_protects(pixcl, result, word):
    Image.fromarray(np.array([[0, 255, 64]], np.uint8)).save(pixcl.folder / "mask.png")
    assert result(f"-size 4x1 xc:black {word} mask.png -negate", "L").tolist() == [
        [255, 0, 191, 255]
    ]


def test_a_tile_is_the_fill_until_there_is_another(noise, result):
    start = ["-size", "60x20", "xc:red", "-tile", "in.png", "-draw", "rectangle 10,0 49,19"]
    want = np.hstack([noise, noise])
    want[:, :10] = want[:, 50:] = RED
    assert np.array_equal(result(start), want)
    want[0, 0] = BLUE
    assert np.array_equal(result([*start, "-fill", "blue", "-draw", "point 0,0"]), want)


@pytest.mark.parametrize("text", ["xc:yellow -annotate +2+24 Hot", "label:Hot"])
@pytest.mark.parametrize("tile", ["-tile xc:", "-fill xc:"])
def test_a_translucent_tile_fills_text(result, text, tile):
    start = "-size 60x30 -background yellow -pointsize 24"
    tiled, filled = (result(f"{start} {fill}#0000ff80 {text}") for fill in (tile, "-fill "))
    assert np.ptp(filled[..., 2]) == 128
    assert np.abs(tiled - filled).max() <= 1


@pytest.mark.parametrize("key", ["clip-to-self=true", "outside-overlay=false"])
def test_composing_only_under_the_source(result, key):
    made = result(
        f"-size 2x1 xc:red -size 1x1 xc:blue -compose Src -define compose:{key} -composite"
    )
    assert made.tolist() == [[BLUE, RED]]


# Lists and animations


def test_morph_fades_and_resizes(pixcl):
    pixcl("magick", "-size", "4x2", "xc:black", "-size", "12x6", "xc:white", "-morph", 3, "%d.png")
    frames = [pixels(pixcl.folder / f"{i}.png", "L") for i in range(5)]
    assert [frame.shape for frame in frames] == [(2, 4), (3, 6), (4, 8), (5, 10), (6, 12)]
    assert [frame.mean() for frame in frames] == pytest.approx(np.linspace(0, 255, 5), abs=0.51)


def test_equal_frames_become_one(printed):
    words = "-delay 10 xc:red xc:red xc:red xc:blue xc:red -layers RemoveDups"
    assert printed(words, "%T:%[fx:r],") == "30:1,10:0,10:1,"


def test_a_frame_alone_is_the_rectangle_that_was_stored(pixcl, result, printed):
    frames = ["-size", "20x10", "xc:red", "(", "+clone", "-draw", "rectangle 4,2 9,4", ")"]
    pixcl("magick", *frames, "a.gif")
    assert result("a.gif[1]").shape == (3, 6, 3)
    assert printed("out.png", "%g") == "20x10+4+2"
    assert result("a.gif -coalesce -delete 0").shape == (10, 20, 3)
    pixcl("convert", "a.gif[1]", "own.png")
    assert pixels(pixcl.folder / "own.png").shape == (10, 20, 3)
    for command, size in ("convert", "20x10"), ("magick", "6x3"):
        assert pixcl(command, "a.gif[1]", "-format", "%wx%h", "info:").stdout == size


@pytest.mark.parametrize(("change", "is_borrowed"), [(1, True), (120, False)])
def test_optimize_borrows_only_close_colours(pixcl, change, is_borrowed):
    first = np.zeros((64, 256, 3), np.uint8)
    first[..., 0] = np.arange(256)
    second = first.copy()
    second[5, :200, 1] = change
    for name, frame in ("1.png", first), ("2.png", second):
        Image.fromarray(frame).save(pixcl.folder / name)
    for steps, want in ([], second), (["-layers", "optimize"], first if is_borrowed else second):
        pixcl("magick", "1.png", "2.png", *steps, "out.gif")
        with Image.open(pixcl.folder / "out.gif") as image:
            image.seek(1)
            assert np.array_equal(image.convert("RGB"), want)


# Inputs and outputs


def test_inline_and_extract(pixcl, noise, result):
    data = base64.b64encode((pixcl.folder / "in.png").read_bytes()).decode()
    assert np.array_equal(result([f"inline:data:image/png;base64,{data}"]), noise)
    assert np.array_equal(result("-extract 5x4+3+2 in.png"), noise[2:6, 3:8])


def test_byte_order(pixcl):
    words = ["xc:#123456789abc", "-endian", "MSB", "-depth", "16"]
    pixcl("magick", *words, "-write", "out.tif", "out.rgb")
    assert (pixcl.folder / "out.rgb").read_bytes().hex() == "123456789abc"
    assert (pixcl.folder / "out.tif").read_bytes()[:2] == b"MM"
    again = pixcl("magick", "-size", "1x1", *words[1:], "out.rgb", "txt:").stdout
    assert "#123456789ABC" in again


@pytest.mark.parametrize(("command", "is_png"), [("magick", False), ("convert", True)])
def test_an_icon_of_256_pixels(pixcl, command, is_png):
    pixcl(command, "-size", "256x256", "xc:red", "out.ico")
    assert (b"\x89PNG" in (pixcl.folder / "out.ico").read_bytes()) == is_png


@pytest.mark.usefixtures("noise")
def test_grey_pixels_may_stay_in_colour(pixcl):
    words = ["in.png", "-modulate", "100,0", "-define", "colorspace:auto-grayscale=off"]
    pixcl("magick", *words, "out.png")
    with Image.open(pixcl.folder / "out.png") as image:
        assert image.mode == "RGB"


def test_settings_that_change_nothing(pixcl, noise, result):
    idle = "-define pdf:use-cropbox=true -define registry:temporary-path=. -treedepth 4 -noop"
    assert np.array_equal(result(f"{idle} -quantize YUV -black-point-compensation in.png"), noise)
    for words in ["-quantize", "Gray"], ["-define", "preserve-timestamp=true"]:
        pixcl("magick", "in.png", *words, "out.png", status=1)


def test_fonts_are_listed(pixcl):
    assert "  Font: DejaVu-Sans-Bold\n" in pixcl("magick", "-list", "font").stdout


def test_text_loses_its_leading_spaces(result):
    plain = result(["label:Hi"])
    assert np.array_equal(result(["label:  Hi"]), plain)
    assert result(["label:\\  Hi"]).shape[1] > plain.shape[1]


# Colours and numbers


def test_grey_is_imagemagicks_only_under_its_names(pixcl, result):
    words = "xc:gray xc:Grey -background grey -splice 1x0 +append"
    assert result(words, "L").tolist() == [[190, 126, 190, 190]]
    pixcl("convert", *words.split(), "own.png")
    assert pixels(pixcl.folder / "own.png", "L").tolist() == [[128] * 4]


def test_bias_and_insert(result):
    assert result("xc:black -bias 20% -convolve 1", "L").tolist() == [[51]]
    assert result("xc:red xc:white xc:blue +insert +append").tolist() == [[BLUE, RED, WHITE]]


def test_unique_colours_are_in_the_order_of_their_bits(result):
    made = result("xc:white xc:blue xc:red xc:blue xc:lime xc:#400000 +append -unique-colors")
    assert made.tolist() == [[[64, 0, 0], RED, [0, 255, 0], BLUE, WHITE]]


def test_one_colour_is_the_exact_mean(noise, printed):
    text = printed("in.png -colors 1 -unique-colors", "%w %h %[fx:255*r] %[fx:255*g] %[fx:255*b]")
    want = [1, 1, *noise.mean(axis=(0, 1))]
    assert [float(word) for word in text.split()] == pytest.approx(want, abs=1e-3)


def test_white_balance(result):
    made = result("xc:#c0a080 xc:#604020 +append -white-balance -depth 8")
    assert np.abs(made - [[[170, 165, 159], [90, 66, 44]]]).max() <= 1


@pytest.mark.parametrize(
    ("space", "name", "function", "numbers"),
    [
        ("HSL", "HSL", "hsl", [30, 50.3937, 50.1961]),
        ("HSB", "HSB", "hsb", [30, 66.6667, 75.2941]),
        ("Lab", "CIELab", "cielab", [58.9869, 18.6525, 43.9348]),
        ("YCbCr", "YCbCr", "ycbcr", [139.807, 84.7008, 164.704]),
        ("RGB", "RGB", "rgb", [52.7115, 21.5861, 5.12695]),
    ],
)
def test_a_colour_is_printed_in_its_own_space(printed, space, name, function, numbers):
    text = printed(f"xc:#c08040 -colorspace {space}", "%[colorspace] %[pixel:p{0,0}]")
    start, _, rest = text.partition("(")
    assert start == f"{name} {function}"
    assert [float(n.strip("%)")) for n in rest.split(",")] == pytest.approx(numbers, abs=0.05)


def test_statistics_are_neither_rounded_nor_clamped(noise, printed):
    faint = printed("in.png -evaluate divide 600", "%[fx:mean]")
    assert float(faint) == pytest.approx(noise.mean() / 255 / 600, rel=1e-2)
    lowest = printed("in.png -channel R -separate -convolve 0,0,0,-1,1,0,0,0,0", "%[fx:255*minima]")
    assert float(lowest) == pytest.approx(np.diff(noise[..., 0]).min(), abs=1e-2)


def test_compare_leaves_its_number(printed):
    words = "xc:black xc:black +append ( xc:black xc:white +append )"
    assert printed(f"{words} -metric MAE -compare", "%[distortion]") == "0.5"
    assert printed(f"{words} -compare", "%[distortion]") == "0.707107"


def test_deskew_leaves_its_angle(pixcl):
    lines = [word for y in range(20, 200, 20) for word in ("-draw", f"line 10,{y} 500,{y}")]
    words = ["-size", "512x220", "xc:white", "-stroke", "black", "-strokewidth", "4", *lines]
    done = pixcl(
        "magick", *words, "-rotate", 2, "-deskew", "40%", "-print", "%[deskew:angle]", "null:"
    )
    assert float(done.stdout) == pytest.approx(-2, abs=0.15)


@pytest.mark.usefixtures("noise")
def test_only_a_picture_that_was_read_has_a_type(pixcl):
    assert " 8-bit TrueColor sRGB " in pixcl("magick", "in.png", "info:").stdout
    assert " 8-bit sRGB " in pixcl("identify", "in.png").stdout


def test_a_gif_has_its_palette_described(pixcl):
    pixcl("magick", "xc:red", "xc:blue", "+append", "in.gif")
    text = pixcl("identify", "-verbose", "in.gif").stdout
    assert (
        "  Colormap:\n    0: (255,0,0,1) #FF0000FF red\n    1: (0,0,255,1) #0000FFFF blue\n" in text
    )
    assert "Iterations" not in text
