"""HEIC, and the items of the container that it shares with AVIF."""

import itertools
import struct
import subprocess

import heif_makers as hm
import numpy as np
import pillow_heif
import pytest
from file_makers import (
    noise,
    read_pam,
    waves,
)
from late_files import MAKE, ORIENTATION, distance, opened, read, refusal, saved
from PIL import Image


def tiles_of(pixels, *properties):
    cells = itertools.product(range(0, len(pixels), 64), range(0, pixels.shape[1], 64))
    return [hm.hevc(pixels[y : y + 64, x : x + 64], *properties, hidden=True) for y, x in cells]


@pytest.mark.parametrize("threads", [1, 4])
def test_a_phones_photograph_is_one_upright_picture(pixcl, tmp_path, threads):
    """As iOS 18 lays it out: its helpers belong both to the grid and to a tone map."""
    pixels, gray = noise(128, 192, 3), noise(64, 64)
    shown, exif = pixels[:100, :150], Image.Exif()
    exif.update({MAKE: "Phone", ORIENTATION: 6})
    items = [
        *tiles_of(pixels),
        hm.grid(shown, 2, 3, hm.nclx(), hm.irot(3)),
        hm.hevc(gray, hm.auxc(hm.GAIN)),
        hm.Item(b"tmap", b"\0", [hm.ispe(shown)]),
        hm.hevc(gray, hm.auxc(hm.DEPTH)),
        hm.hevc(pixels[:64, :64]),
        hm.Item(b"Exif", struct.pack(">I", 6) + exif.tobytes()),
    ]
    references = [(b"dimg", 7, range(1, 7)), (b"dimg", 9, [7, 8])]
    references += [(kind, n, [7, 9]) for kind, n in [(b"auxl", 10), (b"thmb", 11), (b"cdsc", 12)]]
    data = hm.heif(items, references, primary=7)
    assert np.array_equal(read(pixcl, data, "--threads", threads), np.rot90(shown, 3))
    pixcl("convert", "in", "out.jpg")
    assert dict(Image.open(tmp_path / "out.jpg").getexif()).items() >= {
        (MAKE, "Phone"),
        (ORIENTATION, 1),
    }


@pytest.mark.parametrize("by_tiles", [False, True])
def test_a_grid_has_alpha_as_a_whole_or_by_tiles(pixcl, by_tiles):
    pixels = noise(64, 128, 4)
    items = [*tiles_of(pixels[..., :3], hm.nclx()), hm.grid(pixels, 1, 2)]
    references = [(b"dimg", 3, [1, 2])]
    if by_tiles:
        items += tiles_of(pixels[..., 3], hm.auxc(hm.ALPHA))
        references += [(b"auxl", 4, [1]), (b"auxl", 5, [2])]
    else:
        items += [hm.hevc(pixels[..., 3], hm.auxc(hm.ALPHA))]
        references += [(b"auxl", 4, [3])]
    assert np.array_equal(read(pixcl, hm.heif(items, references, primary=3)), pixels)


@pytest.mark.parametrize("kind", ["heic", "avif"])
def test_crops_turns_and_mirrorings(pixcl, kind):
    stored = noise(64, 80, 3)
    item, stored = hm.av1(stored) if kind == "avif" else (hm.hevc(stored, hm.nclx()), stored)
    own = item.properties
    for quarters, axis in itertools.product(range(4), [None, 0, 1]):
        want = np.rot90(stored[3:44, 10:60], quarters)
        item.properties = [*own, hm.clap(stored.shape, 10, 3, 50, 41), hm.irot(quarters)]
        if axis is not None:
            item.properties.append(hm.imir(axis))
            want = np.flip(want, axis)
        assert distance(read(pixcl, hm.heif([item], brand=kind.encode())), want).max() <= 2


def test_a_derived_picture_is_cropped_after_its_source_is_turned(pixcl):
    stored = noise(64, 80, 3)
    want = np.rot90(stored)[:, ::-1]
    source = hm.hevc(stored, hm.nclx(), hm.irot(1), hm.imir(1), hidden=True)
    derived = hm.Item(b"iden", properties=[hm.ispe(want), hm.clap(want.shape, 5, 20, 30, 11)])
    data = hm.heif([derived, source], [(b"dimg", 1, [2])])
    assert np.array_equal(read(pixcl, data), want[20:31, 5:35])


@pytest.mark.parametrize("kind", ["heic", "avif"])
def test_top_level_pictures_are_pages_with_the_primary_first(pixcl, kind):
    stored = [noise(64, 64 + 8 * i, 3, seed=i) for i in range(3)]
    coded = [hm.av1(p) if kind == "avif" else (hm.hevc(p, hm.nclx()), p) for p in stored]
    data = hm.heif([item for item, _ in coded], primary=2, brand=kind.encode())
    for page, index in enumerate([1, 0, 2]):
        assert distance(read(pixcl, data, page=f"[{page}]"), coded[index][1]).max() <= 2


def test_heic_holds_pages_of_any_size(pixcl, tmp_path):
    pixcl("convert", "-size", "64x70", "xc:red", "-size", "90x64", "xc:blue", "out.heic")
    pages = [np.asarray(page) for page in pillow_heif.open_heif(tmp_path / "out.heic", True, False)]
    assert [page.shape[:2] for page in pages] == [(70, 64), (64, 90)]
    assert [page[9, 9].argmax() for page in pages] == [0, 2]


@pytest.mark.parametrize(
    ("matrix", "red", "blue"), [(1, 0.2126, 0.0722), (6, 0.299, 0.114), (9, 0.2627, 0.0593)]
)
@pytest.mark.parametrize("full", [False, True])
def test_ten_bits_follow_the_matrix_and_range_of_their_grid(pixcl, matrix, red, blue, full):
    stored = (noise(64, 64, 3, dtype=np.uint16) // 4 + 24576) & 0xFFC0
    cr, y, cb = np.moveaxis(stored >> 6, 2, 0).astype(float)
    y = y / 1023 if full else (y - 64) / 876
    cb, cr = ((c - 512) / (1023 if full else 896) for c in (cb, cr))
    r, b = y + 2 * (1 - red) * cr, y + 2 * (1 - blue) * cb
    want = np.dstack([r, (y - red * r - blue * b) / (1 - red - blue), b])
    items = [hm.grid(stored, 1, 1, hm.nclx(matrix=matrix, full=full)), hm.hevc(stored)]
    got = read(pixcl, hm.heif(items, [(b"dimg", 1, [2])]))
    assert distance(got / 65535, want.clip(0, 1)).max() < 1.5 / 1023


def test_gray_in_videos_range_is_stretched(pixcl):
    stored = noise(64, 64)
    got = read(pixcl, hm.heif([hm.hevc(stored, hm.nclx(matrix=6, full=False))]))
    assert distance(got, ((stored - 16.0) * 255 / 219).clip(0, 255)).max() <= 0.51


def test_videos_curve_is_shown_as_browsers_show_it(pixcl):
    stored = waves(64, 64)
    assert np.array_equal(read(pixcl, hm.heif([hm.hevc(stored, hm.nclx(1, 1))])), stored)


def test_unknown_colors_are_not_passed_over(pixcl, tmp_path):
    (tmp_path / "log.heic").write_bytes(hm.heif([hm.hevc(waves(64, 64), hm.nclx(1, 9))]))
    assert "taken for sRGB" in pixcl("convert", "log.heic", "log.png").stderr
    assert "matrix 14" in refusal(pixcl, hm.heif([hm.hevc(waves(64, 64), hm.nclx(9, 16, 14))]))


def test_what_heic_lacks_is_named(pixcl):
    tile = hm.hevc(noise(64, 64, 3))
    overlay = hm.Item(b"iovl", bytes(22), [hm.ispe(noise(64, 64))])
    assert "'iovl'" in refusal(pixcl, hm.heif([overlay, tile], [(b"dimg", 1, [2])]))
    movie = hm.box(b"moov", hm.box(b"trak"))
    assert "sequences" in refusal(pixcl, hm.box(b"ftyp", b"msf1", bytes(4)) + movie)
    (pixcl.folder / "covered.heic").write_bytes(hm.heif([tile]) + movie)
    assert "sequences" in pixcl("convert", "covered.heic", "cover.png").stderr
    assert "covered.heic[0]" in pixcl("convert", "covered.heic", "covered.heic", status=2).stderr
    wide = hm.grid(noise(64, 128), 1, 2)
    assert "tile is missing" in refusal(pixcl, hm.heif([wide, tile], [(b"dimg", 1, [2])]))


@pytest.mark.parametrize("threads", [1, 3])
def test_damage_among_a_heics_pixels_is_found(pixcl, threads):
    data = bytearray(saved(noise(300, 200, 3), "heic"))
    data[len(data) // 2] ^= 0x10
    assert "damaged" in refusal(pixcl, data, "--threads", threads)


def test_a_heic_that_is_larger_than_it_says_is_not_decoded(pixcl):
    item = hm.hevc(noise(64, 400))
    item.properties[1] = hm.ispe(np.empty((64, 64)))
    assert "not as it describes" in refusal(pixcl, hm.heif([item]))


@pytest.mark.parametrize("chroma", [420, 422, 444])
def test_heic_is_the_same_on_any_threads_and_through_libheif(pixcl, tmp_path, chroma):
    (tmp_path / "hide.c").write_text(
        "#include <dlfcn.h>\n#include <string.h>\n"
        "void *dlopen(const char *file, int mode) {"
        '  void *(*own)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");'
        '  return own(file && strstr(file, "de265") ? "absent.so" : file, mode); }'
    )
    subprocess.run(
        ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "hide.c", "-o", "hide.so"],
        cwd=tmp_path,
        check=True,
    )
    data = saved(np.dstack([waves(301, 523), noise(301, 523)]), "heic", chroma=chroma)
    want = read(pixcl, data, "--threads", 1)
    assert np.array_equal(read(pixcl, data, "--threads", 4), want)
    assert distance(want, opened(data)).mean() < 1
    hidden = {"LD_PRELOAD": "./hide.so", "ASAN_OPTIONS": "verify_asan_link_order=0"}
    pixcl("convert", "in", "out.pam", env=hidden)
    assert np.array_equal(read_pam(tmp_path / "out.pam"), want)
