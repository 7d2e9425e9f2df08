"""JPEG as the command writes it, against Pillow's libjpeg-turbo. tests/unit has the sweeps."""

import io
import resource

import numpy as np
import pytest
from PIL import Image, ImageFile


def noise(width, height):
    return Image.fromarray(np.random.default_rng(1).integers(0, 256, (height, width, 3), np.uint8))


def pillows(image, **options):
    file = io.BytesIO()
    image.save(file, "JPEG", **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("words", "optimize"),
    [
        ([], True),
        (["-define", "jpeg:optimize-coding=false"], False),
        (["-DEFINE", "JPEG:Optimize-Coding=0"], False),
        (["-define", "jpeg:optimize-coding=false", "+define", "jpeg:optimize-coding"], True),
    ],
)
def test_tables_are_optimised_unless_that_is_turned_off(pixcl, tmp_path, words, optimize):
    image = noise(75, 50)
    image.save(tmp_path / "in.ppm")
    pixcl("convert", "in.ppm", *words, "-quality", "80", "out.jpg")
    assert (tmp_path / "out.jpg").read_bytes() == pillows(image, quality=80, optimize=optimize)


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("jpeg:q-table=a.xml", "no such key"),
        ("jpeg:optimize-coding=perhaps", "perhaps"),
        ("", "no such key"),
    ],
)
def test_a_wrong_definition_is_named(pixcl, word, cause):
    message = pixcl("convert", "-size", "2x2", "xc:red", "-define", word, "a.jpg", status=2).stderr
    assert f"-define {word}".strip() in message
    assert cause in message


@pytest.mark.parametrize("trouble", ["none", "no folder", "no room"])
def test_symbols_that_outgrow_memory_give_the_same_bytes(pixcl, tmp_path, monkeypatch, trouble):
    """Noise at quality 100 has a symbol for each sample, which here makes 36 MB."""

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    image = noise(2000, 2000)
    image.save(tmp_path / "in.ppm")
    (tmp_path / "spool").mkdir()
    folder = tmp_path / ("missing" if trouble == "no folder" else "spool")
    written = pixcl(
        *["convert", "in.ppm", "-quality", "100", "jpg:-"],
        env={"TMPDIR": str(folder)},
        text=False,
        preexec_fn=limit_files if trouble == "no room" else None,
    ).stdout
    monkeypatch.setattr(ImageFile, "MAXBLOCK", 1 << 25)
    assert written == pillows(image, quality=100, subsampling=0, optimize=True)
    assert not any((tmp_path / "spool").iterdir())
