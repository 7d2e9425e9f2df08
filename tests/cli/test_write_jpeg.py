"""JPEG's settings, against what libjpeg writes through Pillow."""

import file_makers as make
import numpy as np
import pytest
from PIL import Image

PIXELS = make.waves(75, 101)


@pytest.fixture
def written(pixcl):
    """Converts the picture, and gives the result."""
    Image.fromarray(PIXELS).save(pixcl.folder / "in.png")

    def convert(*words, output="out.jpg"):
        pixcl("convert", "in.png", *words, output)
        with Image.open(pixcl.folder / "out.jpg") as image:
            image.load()
            return image

    return convert


def scans(path):
    data = path.read_bytes()
    return data[data.index(b"\xff\xda") :]


@pytest.mark.parametrize("kind", ["Line", "plane", "Partition", "JPEG", "GIF", "PNG", "None"])
def test_progressive_scans_are_libjpeg_s(pixcl, written, kind):
    image = written("-quality", "85%", "-interlace", kind)
    assert ("progressive" in image.info) == (kind != "None")
    theirs = pixcl.folder / "theirs.jpg"
    Image.fromarray(PIXELS).save(theirs, quality=85, optimize=True, progressive=kind != "None")
    assert scans(pixcl.folder / "out.jpg") == scans(theirs)


def test_a_prefix_makes_it_progressive_and_a_source_does_not(pixcl, written):
    assert "progressive" in written(output="PJPEG:out.jpg").info
    pixcl("convert", "out.jpg", "again.jpg")
    with Image.open(pixcl.folder / "again.jpg") as again:
        assert "progressive" not in again.info


@pytest.mark.parametrize(
    ("factor", "expected"),
    [
        ("4:4:4", "1x1 1x1 1x1"),
        ("4:2:2", "2x1 1x1 1x1"),
        ("4:2:0", "2x2 1x1 1x1"),
        ("4:4:0", "1x2 1x1 1x1"),
        ("4:1:1", "4x1 1x1 1x1"),
        ("4:1:0", "4x2 1x1 1x1"),
        ("2", "2x2 1x1 1x1"),
        ("2x1", "2x1 1x1 1x1"),
        ("2x2,1x1,1x1", "2x2 1x1 1x1"),
        ("2x2, 2x1, 1x2", "2x2 2x1 1x2"),
    ],
)
def test_sampling_in_each_spelling(written, factor, expected):
    for words in ["-sampling-factor", factor], ["-define", f"jpeg:sampling-factor={factor}"]:
        image = written("-quality", 95, *words)
        assert " ".join(f"{x}x{y}" for _, x, y, _ in image.layer) == expected
        assert np.abs(np.asarray(image, int) - PIXELS).mean() < 8


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-sampling-factor 4:3:0", "not a ratio"),
        ("-sampling-factor 5x1", "not a ratio"),
        ("-sampling-factor 2x2,", "not a ratio"),
        ("-sampling-factor 3x1,2x1", "must divide"),
        ("-sampling-factor 4x4", "18 blocks"),
        ("-quality 101%", "outside the limits"),
        ("-quality 5%%", "not a number"),
        ("-define jpeg:extent=large", "number of bytes"),
        ("-define jpeg:extent=100", "at the lowest quality"),
        ("-define jpeg:colorspace=CMYK", "not one of"),
    ],
)
def test_a_wrong_setting_is_refused(pixcl, words, cause):
    done = pixcl("convert", "-size", "9x9", "xc:red", *words.split(), "out.jpg", status=2)
    assert cause in done.stderr
    assert not (pixcl.folder / "out.jpg").exists()


@pytest.mark.parametrize(("extent", "most"), [("2000", 2000), ("2.5kb", 2500), ("2KiB", 2048)])
def test_an_extent_takes_the_highest_quality_that_fits(pixcl, written, extent, most):
    def size(*words):
        written(*words)
        return (pixcl.folder / "out.jpg").stat().st_size

    fitted = size("-define", f"jpeg:extent={extent}")
    best = next(bytes_ for q in range(100, 0, -1) if (bytes_ := size("-quality", q)) <= most)
    assert fitted == best
    assert size("-quality", 5, "-define", f"jpeg:extent={extent}") == size("-quality", 5)


@pytest.mark.parametrize(
    ("definition", "marker"),
    [
        ("arithmetic-coding=true", b"\xff\xc9"),
        ("restart-interval=3", b"\xff\xdd\0\4\0\3"),
        ("size=20x20", b"\xff\xc0"),
        ("dct-method=float", b"\xff\xc0"),
        ("fancy-upsampling=off", b"\xff\xc0"),
    ],
)
def test_a_coding_or_a_hint_changes_no_pixel(pixcl, written, definition, marker):
    usual = np.asarray(written())
    pixcl("convert", "in.png", "-define", f"jpeg:{definition}", "other.jpg")
    assert marker in (pixcl.folder / "other.jpg").read_bytes()
    pixcl("convert", "other.jpg", "other.png")
    with Image.open(pixcl.folder / "other.png") as other:
        assert np.array_equal(other, usual)


def test_a_stereo_file_has_a_true_index(pixcl):
    views = [PIXELS, PIXELS[::-1, :60], PIXELS[:9]]
    exif = Image.Exif()
    exif[271] = "Maker"
    for i, view in enumerate(views):
        Image.fromarray(view).save(pixcl.folder / f"{i}.png", exif=exif)
    pixcl("convert", "0.png", "1.png", "2.png", "out.mpo")
    with Image.open(pixcl.folder / "out.mpo") as image:
        sizes = [entry["Size"] for entry in image.mpinfo[0xB002]]
        assert (image.format, sum(sizes)) == ("MPO", (pixcl.folder / "out.mpo").stat().st_size)
        for i, view in enumerate(views):
            image.seek(i)
            assert image.offset == sum(sizes[:i])
            assert np.abs(np.asarray(image, int) - view).mean() < 3
            assert image.getexif()[271] == "Maker"
    pixcl("convert", "0.png", "1.png", "2.png", "view.jpg")
    assert sorted(path.name for path in pixcl.folder.glob("view*")) == [
        f"view-{i}.jpg" for i in range(3)
    ]
