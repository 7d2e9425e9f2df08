"""ImageMagick's names, `pixcl link`, and the tools identify, mogrify and composite."""

import os
import re
import subprocess

import numpy as np
import pytest
from PIL import Image

NAMES = ["compare", "composite", "convert", "identify", "magick", "mogrify", "montage"]


@pytest.fixture
def save(pixcl):
    def save(name, size, color="red", mode="RGB", **options):
        Image.new(mode, size, color).save(pixcl.folder / name, **options)

    return save


@pytest.fixture
def linked(pixcl):
    pixcl("link", "bin")

    def linked(name, *args, status=0):
        done = subprocess.run(
            [pixcl.folder / "bin" / name, *args],
            cwd=pixcl.folder,
            env=pixcl.env,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return done

    return linked


def size_of(path):
    with Image.open(path) as image:
        return image.size


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


# Names and links


def test_links_are_made_again_and_removed(pixcl):
    folder = pixcl.folder / "a" / "bin"
    for _ in range(2):
        pixcl("link", folder)
    assert {path.name: path.resolve() for path in folder.iterdir()} == dict.fromkeys(
        NAMES, pixcl.path
    )
    (folder / "compare").unlink()
    (folder / "compare").write_text("another program")
    pixcl("link", "--remove", folder)
    assert [path.name for path in folder.iterdir()] == ["compare"]


@pytest.mark.parametrize("is_link", [False, True])
def test_links_never_replace_another_program(pixcl, is_link):
    taken = pixcl.folder / "montage"
    if is_link:
        taken.symlink_to("/etc/alternatives/montage")
    else:
        taken.write_text("another program")
    assert "montage is there already" in pixcl("link", ".", status=2).stderr
    assert os.listdir(pixcl.folder) == ["montage"]


def test_link_finds_itself_on_the_path(pixcl):
    env = {**pixcl.env, "PATH": f"/nowhere:{pixcl.path.parent}"}
    subprocess.run(["pixcl", "link", pixcl.folder], env=env, check=True)
    assert (pixcl.folder / "magick").resolve() == pixcl.path


@pytest.mark.parametrize("name", NAMES)
def test_each_name_gives_a_version_help_and_imagemagicks_status(linked, name):
    for word in ("-version", "--version"):
        assert re.match(r"Version: ImageMagick 7\.1\.2-0 .*pixcl \d", linked(name, word).stdout)
    assert linked(name, "-help").stdout.startswith("Usage: pixcl ")
    trouble = 2 if name == "compare" else 1
    assert "no.png" in linked(name, "no.png", "out.png", status=trouble).stderr
    linked(name, status=trouble)


def test_formats_are_listed(linked):
    assert re.search(r"(?m)^      PNG\* rw", linked("convert", "-list", "format").stdout)
    assert "only formats" in linked("magick", "-list", "delegate", status=1).stderr


def test_only_imagemagicks_names_leave_a_picture_as_stored(pixcl, linked, save):
    exif = Image.Exif()
    exif[0x112] = 6
    save("turned.jpg", (30, 20), exif=exif)
    pixcl("convert", "turned.jpg", "0.ppm")
    linked("convert", "turned.jpg", "-auto-orient", "1.ppm")
    linked("convert", "turned.jpg", "2.ppm")
    linked("magick", "turned.jpg", "3.ppm")
    linked("magick", "convert", "turned.jpg", "4.ppm")
    pixcl("magick", "turned.jpg", "5.ppm")
    assert [size_of(pixcl.folder / f"{i}.ppm")[0] for i in range(6)] == [20, 20, 30, 30, 30, 30]
    assert linked("magick", "identify", "-format", "%w", "turned.jpg").stdout == "30"


@pytest.mark.parametrize("command", ["convert", "magick"])
@pytest.mark.parametrize("text", ["--profile=x.json", "--", "-version", "--- draft ---"])
def test_a_steps_text_is_no_option(pixcl, command, text):
    assert pixcl(command, "xc:", "-format", text, "--threads", 1, "info:").stdout == text
    pixcl(command, "xc:", "-annotate", "0", text, "null:")
    assert os.listdir(pixcl.folder) == []


def test_quiet_silences_warnings(pixcl):
    assert "warning" in pixcl("identify", "-format", "%[nothing]", "xc:").stderr
    assert pixcl("identify", "-quiet", "-format", "%[nothing]", "xc:").stderr == ""


# identify


def test_identify_prints_a_line_for_each_picture(pixcl, save):
    save("a.tif", (30, 20), save_all=True, append_images=[Image.new("RGB", (5, 6))])
    lines = pixcl("identify", "a.tif").stdout.splitlines()
    assert [line.split()[:4] for line in lines] == [
        ["a.tif[0]", "TIFF", "30x20", "30x20+0+0"],
        ["a.tif[1]", "TIFF", "5x6", "5x6+0+0"],
    ]
    assert pixcl("identify", "-format", "%w", "*.tif[1]").stdout == "5"
    assert "  Geometry: 30x20+0+0\n" in pixcl("identify", "-verbose", "a.tif[0]").stdout


def test_identify_goes_on_after_a_bad_file(pixcl, save):
    save("a.png", (3, 2))
    save("c.png", (5, 4))
    (pixcl.folder / "b.png").write_text("no picture")
    done = pixcl("identify", "-format", "%f ", "*.png", "-format", "%h", "a.png", status=1)
    assert (done.stdout, "b.png" in done.stderr) == ("a.png c.png 2", True)


def test_identify_finds_damage_if_it_is_asked_to(pixcl):
    path = pixcl.folder / "bad.png"
    Image.effect_noise((200, 200), 50).save(path)
    whole = path.read_bytes()
    path.write_bytes(whole[:9000] + bytes(100) + whole[9100:])
    assert pixcl("identify", "-ping", "-format", "%w", "bad.png").stdout == "200"
    for flag in ("-regard-warnings", "+ping"):
        assert "bad.png" in pixcl("identify", flag, "bad.png", status=1).stderr


# mogrify


def test_mogrify_gives_each_file_the_steps_before_it(pixcl, save):
    names = [f"{i}.png" for i in range(20)]
    for name in [*names, "-last.jpg"]:
        save(name, (40, 20))
    (pixcl.folder / "5.png").write_text("no picture")
    done = pixcl("mogrify", "-resize", "50%", "*.png", "-rotate", 90, "*.jpg", "-flip", status=1)
    assert ("5.png" in done.stderr, "-flip does nothing" in done.stderr) == (True, True)
    assert {size_of(pixcl.folder / name) for name in names if name != "5.png"} == {(20, 10)}
    assert size_of(pixcl.folder / "-last.jpg") == (10, 20)


def test_mogrify_writes_another_format_or_folder(pixcl, save):
    (pixcl.folder / "out").mkdir()
    save("a.b.png", (4, 2))
    save("upload", (4, 2), format="JPEG")
    pixcl("mogrify", "-path", "out", "-format", "webp", "a.b.png[0]", "+format", "upload")
    formats = {path.name: Image.open(path).format for path in (pixcl.folder / "out").iterdir()}
    assert formats == {"a.b.webp": "WEBP", "upload": "JPEG"}
    done = pixcl(
        "mogrify", "-format", "ppm", "-", input=(pixcl.folder / "upload").read_bytes(), text=False
    )
    assert done.stdout.startswith(b"P6")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-format tif a.png a.jpg", "would both be written to a.tif"),
        ("-negate a.png ./a.png", "would both be written"),
        ("-format jpg a.png -format tif a.jpg", "a.jpg is an input"),
        ("-write copy.png a.png a.jpg", "every file would write copy.png"),
        ("-format doc a.png", "-format: "),
        ("-path nowhere a.png", "nowhere is not a folder"),
        ("-negate", "needs a file"),
    ],
)
def test_mogrify_refuses_and_writes_nothing(pixcl, save, line, message):
    save("a.png", (4, 2))
    save("a.jpg", (4, 2))
    before = {path: path.read_bytes() for path in pixcl.folder.iterdir()}
    assert message in pixcl("mogrify", *line.split(), status=1).stderr
    assert {path: path.read_bytes() for path in pixcl.folder.iterdir()} == before


def test_mogrifys_numbered_files_replace_no_other_result(pixcl, save):
    save("a.tif", (4, 2), save_all=True, append_images=[Image.new("RGB", (5, 6))])
    save("a-1.tif", (7, 7))
    assert "a-1.png" in pixcl("mogrify", "-format", "png", "a.tif", "a-1.tif", status=1).stderr
    assert size_of(pixcl.folder / "a-1.png") == (7, 7)


def test_verbose_describes_what_is_written(pixcl, save):
    save("a.jpg", (40, 20))
    printed = pixcl("mogrify", "-verbose", "-format", "tif", "-resize", "50%", "a.jpg").stdout
    size = (pixcl.folder / "a.tif").stat().st_size
    assert printed.startswith(f"a.jpg=>a.tif JPEG 40x20=>20x10 20x10+0+0 8-bit sRGB {size}B ")


# composite


@pytest.fixture
def composed(pixcl, save):
    save("top.png", (4, 2), (200, 0, 0))
    save("back.png", (10, 5), (0, 0, 100))

    def composed(options, mask=""):
        pixcl("composite", *f"{options} top.png back.png {mask} out.png".split())
        return pixels(pixcl.folder / "out.png")

    return composed


@pytest.mark.parametrize(
    ("options", "where", "color"),
    [
        ("", np.s_[:2, :4], (200, 0, 0)),
        ("-geometry +3+1", np.s_[1:3, 3:7], (200, 0, 0)),
        ("-gravity SouthEast -geometry 2x1+1+0", np.s_[4:, 7:9], (200, 0, 0)),
        ("-compose Plus", np.s_[:2, :4], (200, 0, 100)),
        ("-dissolve 25", np.s_[:2, :4], (50, 0, 75)),
        ("-dissolve 25% -tile", np.s_[:], (50, 0, 75)),
        ("-blend 50x100 -tile", np.s_[:], (100, 0, 100)),
    ],
)
def test_composite(composed, options, where, color):
    want = np.full((5, 10, 3), (0, 0, 100))
    want[where] = color
    assert np.array_equal(composed(options), want)


def test_a_watermark_changes_only_lightness(pixcl, composed, save):
    save("top.png", (4, 2), "white")
    got = composed("-watermark 30")
    assert got[0, 0, 2] > 150
    assert (got[0, 0, 0], got[4, 9].tolist()) == (got[0, 0, 1], [0, 0, 100])


def test_composite_takes_a_mask(pixcl, composed):
    mask = Image.new("L", (10, 5))
    mask.putpixel((1, 1), 255)
    mask.save(pixcl.folder / "mask.png")
    assert np.argwhere(composed("", "mask.png")[..., 0]).tolist() == [[1, 1]]


def test_composite_takes_no_second_page_for_a_mask(pixcl, save):
    save("a.tif", (4, 2), save_all=True, append_images=[Image.new("RGB", (4, 2))])
    assert "name one" in pixcl("composite", "xc:", "a.tif", "out.png", status=1).stderr
