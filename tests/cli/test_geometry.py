"""What geometry steps take from files, and leave in them."""

import pytest
from file_makers import noise
from PIL import Image


@pytest.mark.parametrize(
    ("name", "mode", "steps", "expected"),
    [
        ("in.png", "RGB", [], "Lanczos"),
        ("in.png", "P", ["-flip"], "Mitchell"),
        ("in.gif", "P", [], "Mitchell"),
        ("in.png", "P", ["-gamma", "2"], "Lanczos"),
        ("in.jpg", "L", [], "Mitchell"),
        ("in.tif", "L", [], "Lanczos"),
    ],
)
def test_the_automatic_filter_follows_the_file(pixcl, tmp_path, name, mode, steps, expected):
    Image.fromarray(noise(40, 30, 3)).convert(mode).save(tmp_path / name)
    for chosen in "Auto", expected:
        pixcl("convert", name, *steps, "-filter", chosen, "-resize", "50%", f"{chosen}.pam")
    assert (tmp_path / "Auto.pam").read_bytes() == (tmp_path / f"{expected}.pam").read_bytes()


def test_a_trimmed_file_keeps_its_place(pixcl, tmp_path):
    page = Image.new("RGB", (40, 30), "white")
    page.paste("red", (5, 7, 15, 27))
    page.save(tmp_path / "in.png")
    pixcl("convert", "in.png", "-trim", "cut.png")
    pixcl("convert", "cut.png", "-flatten", "out.png")
    with Image.open(tmp_path / "cut.png") as cut, Image.open(tmp_path / "out.png") as out:
        assert cut.size == (10, 20)
        assert out.convert("RGB").tobytes() == page.tobytes()


def test_resample_goes_from_the_stored_density_to_the_new(pixcl, tmp_path):
    Image.new("RGB", (60, 60)).save(tmp_path / "in.jpg", dpi=(300, 150))
    pixcl("convert", "in.jpg", "-resample", "100", "out.jpg")
    with Image.open(tmp_path / "out.jpg") as out:
        assert (out.size, out.info["dpi"]) == ((20, 40), (100, 100))
