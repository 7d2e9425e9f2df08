"""The command line of pixcl convert: the image list, settings, options and mistakes."""

import json
import os
import re
import shlex

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    Image.new("RGB", (20, 12), RED).save(tmp_path / "red.png")
    Image.new("RGB", (4, 2), BLUE).save(tmp_path / "blue.png")


@pytest.fixture
def convert(pixcl, tmp_path):
    def run(line):
        pixcl("convert", *shlex.split(line), "out.png")
        return np.asarray(Image.open(tmp_path / "out.png").convert("RGB"))

    return run


def box_of(pixels, colour):
    rows, columns = np.nonzero((pixels == colour).all(axis=2))
    return f"{np.ptp(columns) + 1}x{np.ptp(rows) + 1}+{columns.min()}+{rows.min()}"


@pytest.mark.parametrize(
    ("line", "box"),
    [
        ("red.png blue.png -composite", "4x2+0+0"),
        ("red.png blue.png -geometry +5+3 -composite", "4x2+5+3"),
        ("red.png blue.png -geometry -1-1 -composite", "3x1+0+0"),
        ("red.png blue.png -geometry 8x8+1+1 -composite", "8x4+1+1"),
        ("red.png ( blue.png -geometry +3+3 ) -composite", "4x2+3+3"),
        ("red.png ( blue.png -geometry 200% ) -composite", "8x4+0+0"),
        # A geometry stays with the images that were in the list, and a setting with none.
        ("red.png -geometry +5+3 blue.png -composite", "4x2+0+0"),
        ("-gravity center red.png blue.png -composite", "4x2+8+5"),
        ("red.png ( blue.png -gravity south-east ) -composite", "4x2+16+10"),
        ("-gravity East red.png blue.png +gravity -composite", "4x2+0+0"),
        ("red.png blue.png -gravity SouthEast -geometry +1+2 -composite", "4x2+15+8"),
        # A step works on every image of the current list, and on no other.
        ("red.png blue.png -resize 200% -composite", "8x4+0+0"),
        ("red.png ( ) ( ( blue.png ) -resize 50% ) -composite", "2x1+0+0"),
        ("red.png -size 3x5 xc:blue -composite", "3x5+0+0"),
        ("red.png -size 3x5 +size xc:blue -composite", "1x1+0+0"),
        ("red.png ( blue.png ( +clone -resize 50% ) -composite ) -composite", "4x2+0+0"),
    ],
)
def test_where_the_second_image_goes(convert, line, box):
    assert box_of(convert(line), BLUE) == box


def test_a_clone_is_a_copy_of_the_last_image(convert):
    inverted = convert("red.png ( +clone -negate -crop 3x3+0+0 ) -composite")
    assert box_of(inverted, (0, 255, 255)) == "3x3+0+0"
    assert box_of(inverted, RED) == "20x12+0+0"
    mean = convert("xc:red xc:blue +clone -evaluate-sequence mean")
    assert mean.tolist() == [[[85, 0, 170]]]


def test_a_setting_lasts_until_it_is_changed(convert):
    assert convert("xc:red -channel R -negate -channel G -negate").tolist() == [[list(GREEN)]]
    assert convert("( -channel R xc:red ) -negate +channel -negate").min() == 255


def test_a_thousand_steps_and_a_thousand_images(convert):
    assert box_of(convert("red.png" + " -negate -flop" * 500), RED) == "20x12+0+0"
    assert box_of(convert("blue.png " * 1000 + "-evaluate-sequence mean"), BLUE) == "4x2+0+0"


@pytest.mark.parametrize(
    "line",
    [
        "--threads 1 --device cpu red.png -resize 50% out.png",
        "red.png --threads=1 -resize 50% --device=cpu out.png",
        "red.png -resize 50% out.png --device cpu --threads 1",
        "--threads 1 --device cpu -- red.png -resize 50% out.png",
    ],
)
def test_options_go_anywhere(pixcl, tmp_path, line):
    done = pixcl("convert", "--explain", *line.split(), env={"PIXCL_DEVICE": "gpu"})
    assert re.search(r"device: cpu \(.*1 thread", done.stderr)
    assert Image.open(tmp_path / "out.png").size == (10, 6)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "a command is missing"),
        ("covnert red.png out.png", "unknown command 'covnert'; did you mean 'convert'?"),
        ("convert", "needs an input and an output"),
        ("convert red.png -negate", "the output is missing after '-negate'"),
        ("convert red.png -resize out.png", "-resize: its argument is missing"),
        ("convert red.png -reisze 50% out.png", "unknown step '-reisze'; did you mean '-resize'?"),
        ("convert red.png -gravty east out.png", "did you mean '-gravity'?"),
        ("convert red.png -gravity centr out.png", "-gravity centr: "),
        ("convert red.png -blur soft out.png", "(usage: -blur "),
        ("convert red.png --explian out.png", "did you mean '--explain'?"),
        ("convert red.png out.png --threads", "--threads needs N"),
        ("convert red.png out.png --threads many", "--threads: "),
        ("convert red.png out.png --explain=yes", "--explain takes no value"),
        ("convert red.png out.png --device tpu", "--device: "),
        ("convert red.png out.png --max-pixels 239", "past the limit of 239 pixels"),
        ("convert missing.png out.png", "missing.png: cannot open"),
        ("convert -quality 80 out.png", "there is no input"),
        ("convert -resize 50% out.png", "put an input before it"),
        ("convert red.png ( -negate ) out.png", "put an input before it"),
        ("convert red.png -geometry +5+ out.png", "'+5+' is not a geometry"),
        ("convert red.png -composite out.png", "two or three images, and the list has 1"),
        ("convert +clone out.png", "no image to copy"),
        ("convert red.png ( ( +clone ) ) out.png", "no image to copy"),
        ("convert ( red.png out.png", "never closed"),
        ("convert red.png ) out.png", "no parenthesis is open"),
        pytest.param("convert " + "( " * 257 + "out.png", "limit of 256 nested", id="nesting"),
        pytest.param("convert " + "-flip " * 20001 + "out.png", "limit of 20000", id="length"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(pixcl, tmp_path, line, message):
    done = pixcl(*line.split(), status=2)
    assert done.stderr.startswith("pixcl: ")
    assert done.stderr.count("\n") == 1
    assert message in done.stderr
    assert not done.stdout
    assert sorted(os.listdir(tmp_path)) == ["blue.png", "red.png"]


def test_success_is_silent(pixcl):
    done = pixcl("convert", "red.png", "-blur", "0x1", "out.png")
    assert done.stdout == done.stderr == ""


def test_version(pixcl):
    assert re.fullmatch(r"pixcl \d+\.\d+\.\d+\n", pixcl("--version").stdout)


def test_explain_lists_the_passes_and_the_device(pixcl):
    done = pixcl("convert", "--explain", "red.png", "-resize", "50%", "-blur", "2x1", "out.png")
    first, second, device = done.stderr.splitlines()
    assert first.startswith("pass 1: u8x3 > [resample ")
    assert re.match(r"pass 2: pass 1 > .*\[separable 5x5 on 3\].* > u8x3", second)
    assert device.startswith("device: cpu")


def test_profile_prints_or_saves_the_phases(pixcl, tmp_path):
    printed = pixcl("convert", "--profile", "red.png", "-negate", "out.png").stderr
    assert not pixcl("convert", "--profile=times.json", "red.png", "-negate", "out.png").stderr
    phases = json.loads((tmp_path / "times.json").read_text())
    assert {"decode", "pass 1", "encode", "total"} <= phases.keys()
    assert phases["total"] == max(phases.values())
    assert re.findall(r"^(.*?) +[\d.]+ ms$", printed, re.MULTILINE) == list(phases)


PHOTO, LOGO = ROOT / "examples" / "coffee.jpg", ROOT / "examples" / "logo.png"
MATRIX = "0 1 0  0 0 1  1 0 0"
MAIN_JOB = [PHOTO, "-resize", "50%", "-unsharp", "0x1", "-color-matrix", MATRIX]
MAIN_JOB += [LOGO, "-gravity", "southeast", "-composite"]


def halved_and_sharpened(band):
    size = ((band.width + 1) // 2, (band.height + 1) // 2)
    plane = blurred = np.asarray(band.convert("F").resize(size, Image.Resampling.LANCZOS), float)
    bell = sum(np.exp(-0.5 * (np.arange(-4, 5) + third / 3) ** 2) for third in (-1, 0, 1))
    for _ in range(2):
        padded = np.pad(blurred, ((0, 0), (4, 4)), mode="edge")
        blurred = np.array([np.convolve(row, bell / bell.sum(), "valid") for row in padded]).T
    detail = plane - blurred
    return np.where(np.abs(2 * detail) < 0.05 * 255, plane, plane + detail)


def test_a_photo_through_the_whole_chain(pixcl, tmp_path):
    red, green, blue = map(halved_and_sharpened, Image.open(PHOTO).split())
    want = np.dstack([green, blue, red])
    logo = np.asarray(Image.open(LOGO).convert("RGBA"), float)
    corner = want[-logo.shape[0] :, -logo.shape[1] :]
    corner += (logo[..., :3] - corner) * logo[..., 3:] / 255
    want = want.clip(0, 255)

    pixcl("convert", *MAIN_JOB, "out.png")
    # A sample on the threshold of -unsharp may fall on either side.
    assert (np.abs(np.asarray(Image.open(tmp_path / "out.png")) - want) > 1).mean() < 1e-3
    pixcl("convert", *MAIN_JOB, "out.jpg")
    assert np.abs(np.asarray(Image.open(tmp_path / "out.jpg")) - want).mean() < 4


@pytest.mark.skipif("PIXCL_TEST_CPU_ONLY" in os.environ, reason="needs OpenCL")
def test_that_chain_gives_the_same_file_on_opencl(pixcl, tmp_path):
    pixcl("convert", *MAIN_JOB, "cpu.jpg")
    done = pixcl("convert", "--device", "opencl", "--explain", *MAIN_JOB, "opencl.jpg")
    assert re.search(r"^device: (?!cpu \()", done.stderr, re.MULTILINE)
    assert (tmp_path / "opencl.jpg").read_bytes() == (tmp_path / "cpu.jpg").read_bytes()
