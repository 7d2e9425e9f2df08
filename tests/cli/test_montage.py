"""`pixcl montage`. The sizes and places are those that ImageMagick 7.1.2 gives."""

import numpy as np
import pytest
from PIL import Image

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


@pytest.fixture
def montage(pixcl):
    """R stands for a red picture of 40x30, and B for a blue one of 20x50."""
    Image.new("RGB", (40, 30), RED).save(pixcl.folder / "R", "PNG")
    Image.new("RGB", (20, 50), BLUE).save(pixcl.folder / "B", "PNG")

    def montage(line, *more, mode="RGB"):
        pixcl("montage", *more, *line.split(), "out.png")
        return np.asarray(Image.open(pixcl.folder / "out.png").convert(mode))

    return montage


def box(mask):
    """As x, y, width and height."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1


def place_of(sheet, color):
    return box((sheet == color).all(2))


@pytest.mark.parametrize(
    ("line", "size", "blue"),
    [
        ("R B", (256, 126), (182, 38, 20, 50)),
        ("R R R R B", (384, 252), (182, 164, 20, 50)),
        ("R B -geometry +2+3", (68, 56), (46, 3, 20, 50)),
        ("R B -geometry -5-5", (40, 40), (25, 0, 15, 40)),
        ("R B -mode concatenate -tile 1x", (40, 80), (0, 30, 20, 50)),
        ("R B -tile 4x4 -geometry +1+1", (108, 58), (43, 1, 20, 50)),
        ("R B -tile 2x1+7+9 -geometry +1+1", (71, 61), (50, 10, 20, 50)),
        ("R B -tile 4x -geometry 10x10", (40, 10), (13, 0, 4, 10)),
        ("R B -geometry 1x1<+1+1", (84, 52), (53, 1, 20, 50)),
        ("R B -geometry 100x100+0+0 -gravity SouthEast", (200, 100), (160, 0, 40, 100)),
        ("R null: B -geometry 50x50+0+0 -tile x1", (150, 50), (115, 0, 20, 50)),
        ("R B -geometry +1+1 -border 5", (84, 62), (58, 6, 20, 50)),
        ("R B -geometry +1+1 -shadow", (68, 56), (43, 1, 20, 50)),
    ],
)
def test_layout(montage, line, size, blue):
    sheet = montage(line)
    assert (sheet.shape[1::-1], place_of(sheet, BLUE)) == (size, blue)


def test_tiles_that_do_not_fit_go_on_more_pages(pixcl, montage):
    montage("R")
    pixcl("montage", "R", "B", "R", "-tile", "2x1", "-geometry", "+1+1", "page%d.png")
    assert [Image.open(pixcl.folder / f"page{i}.png").size for i in (0, 1)] == [(64, 52), (84, 32)]


def test_backgrounds_borders_and_shadows(montage):
    clear = montage("R -geometry +1+1 -background none", mode="RGBA")
    assert box(clear[..., 3]) == (1, 1, 40, 30)
    assert place_of(montage("R -geometry +1+1 -texture B"), BLUE) == (0, 0, 42, 32)
    assert place_of(montage("R -geometry +1+1 -border 2 -bordercolor blue"), BLUE) == (1, 1, 44, 34)
    shaded = montage("R -geometry +9+9 -shadow")
    assert (shaded[40, 30, 0] < 220, tuple(shaded[7, 30])) == (True, WHITE)


def test_a_frame_is_lit_from_the_top_left(montage):
    sheet = montage("R -geometry +0+0 -frame 5")[..., 1]
    assert sheet[:, 20].tolist() == [210, 189, 189, 189, 82, *[0] * 30, 210, 189, 189, 189, 82]
    assert sheet[20].tolist() == [221, 189, 189, 189, 100, *[0] * 40, 221, 189, 189, 189, 100]


def test_labels_and_a_title_are_centred_in_rows_of_their_own(montage):
    font = ["-font", "DejaVu-Sans", "-fill", "blue"]
    sheet = montage(r"-label %f\n%w R -geometry +10+1", *font)
    assert sheet.shape[:2] == (70, 60)
    x, y, width, height = box((sheet[..., 2] == 255) & (sheet[..., 0] < 200))
    assert (abs(x + width / 2 - 30) <= 1, 31 < y < 42, height > 20) == (True, True, True)
    assert np.array_equal(sheet, montage(r"-label R\n40 R -geometry +10+1", *font))
    titled = montage("R -geometry +1+1 -title Hg", *font)
    assert (titled.shape[:2], place_of(titled, RED)) == ((64, 42), (1, 33, 40, 30))
    assert (titled[:33] == BLUE).all(2).sum() > 30


def test_what_an_escape_gives_is_not_read_again(pixcl, montage):
    (pixcl.folder / "%w").symlink_to("R")
    assert np.array_equal(montage("-label %f %w"), montage("-label %%w R"))
    assert not np.array_equal(montage("-label %f %w"), montage("-label %w R"))


def test_many_tiles(montage):
    sheet = montage("R B -duplicate 999,0-1 -geometry 4x4!+0+0 -tile 50x")
    assert np.array_equal(sheet[::4, ::4], np.resize([RED, BLUE], (40, 50, 3)))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-tile wide", "-tile: 'wide'"),
        ("-geometry big", "-geometry: 'big'"),
        ("-mode Mosaic", "Mosaic"),
        ("-frame 2x2+2+2", "bevels"),
        ("-tile 9000000x9000000", "limit"),
    ],
)
def test_trouble(pixcl, line, message):
    assert message in pixcl("montage", "xc:", *line.split(), "out.png", status=1).stderr
    assert not (pixcl.folder / "out.png").exists()
