"""TIFF's pages, compressions and settings, read back by Pillow."""

import file_makers as make
import numpy as np
import pytest
import tag_makers
from PIL import Image

BITS, COMPRESSION, PHOTOMETRIC, FILL_ORDER, ROWS, PREDICTOR = 258, 259, 262, 266, 278, 317
CAMERA, GPS = 0x8769, 0x8825


def pages(path):
    """Each page's pixels, as RGBA, and its tags."""
    with Image.open(path) as image:
        found = []
        for index in range(image.n_frames):
            image.seek(index)
            found.append((np.asarray(image.convert("RGBA")), dict(image.tag_v2)))
        return found


def rgba(pixels):
    return np.asarray(Image.fromarray(pixels).convert("RGBA"))


def rewritten(pixcl, image, *words, name="in.tif", **options):
    image.save(pixcl.folder / name, **options)
    pixcl("convert", name, *words, "out.tif")
    return pages(pixcl.folder / "out.tif")[0]


def scan(seed=0, height=90, width=203):
    return np.kron(make.noise(height, width, seed=seed) > 60, np.ones((3, 5), bool))[
        :height, :width
    ]


@pytest.mark.parametrize(("output", "start"), [("out.tif", b"II*"), ("TIFF64:out.tif", b"II+")])
def test_each_page_has_its_own_size_type_and_tags(pixcl, output, start):
    pictures = [make.noise(9, 14, 3), scan(), make.noise(5, 3), make.noise(7, 8, 4)]
    compressions = ["tiff_lzw", "group4", "raw", "tiff_adobe_deflate"]
    for i, pixels in enumerate(pictures):
        Image.fromarray(pixels).save(
            pixcl.folder / f"{i}.tif", compression=compressions[i], dpi=(100 + i, 200)
        )
    pixcl("convert", *(f"{i}.tif" for i in range(4)), output)
    assert (pixcl.folder / "out.tif").read_bytes().startswith(start)
    found = pages(pixcl.folder / "out.tif")
    for (got, _), pixels in zip(found, pictures, strict=True):
        assert np.array_equal(got, rgba(pixels))
    assert [(tags[COMPRESSION], tags[282], tags[297][0]) for _, tags in found] == [
        (5, 100, 0),
        (4, 101, 1),
        (1, 102, 2),
        (8, 103, 3),
    ]


def test_pages_go_down_a_pipe(pixcl):
    done = pixcl("convert", "-size", "3x2", "xc:red", "xc:blue", "tif:-", text=False)
    (pixcl.folder / "out.tif").write_bytes(done.stdout)
    assert [tuple(got[0, 0, :3]) for got, _ in pages(pixcl.folder / "out.tif")] == [
        (255, 0, 0),
        (0, 0, 255),
    ]


@pytest.mark.parametrize("endian", ["lsb", "msb"])
def test_later_pages_keep_exif_of_either_byte_order(pixcl, endian):
    for i, order in enumerate("<><"):
        seconds = 5, np.array([1, 50 + i], order + "u4").tobytes()
        exif = tag_makers.exif(
            {
                271: tag_makers.text(f"Maker {i}"),
                CAMERA: {0x829A: seconds, 0xA434: tag_makers.text(f"A long lens {i}")},
                GPS: {0x1D: tag_makers.text(f"2020:01:0{i + 1}")},
            },
            order=order,
        )
        (pixcl.folder / f"{i}.jpg").write_bytes(tag_makers.jpeg(tag_makers.exif_segment(exif)))
    pixcl("convert", "0.jpg", "1.jpg", "2.jpg", "-define", f"tiff:endian={endian}", "out.tif")
    with Image.open(pixcl.folder / "out.tif") as image:
        assert image.tag_v2.prefix == (b"II" if endian == "lsb" else b"MM")
        for i in range(3):
            image.seek(i)
            exif = image.getexif()
            assert exif[271] == f"Maker {i}"
            assert exif.get_ifd(CAMERA)[0x829A].denominator == 50 + i
            assert exif.get_ifd(CAMERA)[0xA434] == f"A long lens {i}"
            assert exif.get_ifd(GPS)[0x1D] == f"2020:01:0{i + 1}"


@pytest.mark.parametrize(("name", "number"), [("group4", 4), ("group3", 3), ("packbits", 32773)])
def test_a_scan_comes_back_as_small(pixcl, name, number):
    pixels = scan(height=600, width=801)
    got, tags = rewritten(pixcl, Image.fromarray(pixels), compression=name)
    assert np.array_equal(got, rgba(pixels))
    assert (tags[COMPRESSION], tags[BITS]) == (number, (1,))
    sizes = [(pixcl.folder / name).stat().st_size for name in ("in.tif", "out.tif")]
    assert sizes[1] < 1.1 * sizes[0]


def test_a_resized_fax_stays_one_unless_a_depth_is_given(pixcl):
    fax = Image.fromarray(scan())
    gray, tags = rewritten(pixcl, fax, "-resize", "50%", "-depth", 8, compression="group4")
    assert (tags[COMPRESSION], tags[BITS]) == (8, (8,))
    assert len(np.unique(gray)) > 20
    got, tags = rewritten(pixcl, fax, "-resize", "50%", compression="group4")
    assert (tags[COMPRESSION], tags[BITS]) == (4, (1,))
    assert np.array_equal(got > 0, gray > 127)


def test_colour_on_a_fax_is_kept(pixcl):
    words = ["-size", "4x4", "xc:red", "-composite"]
    got, tags = rewritten(pixcl, Image.fromarray(scan()), *words, compression="group4")
    assert tuple(got[0, 0]) == (255, 0, 0, 255)
    assert tags[COMPRESSION] == 8


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize(("name", "number"), [("Group4", 4), ("Fax", 3)])
def test_a_fax_is_luma_on_white_cut_at_half(pixcl, channels, name, number):
    pixels = make.noise(31, 45, channels).squeeze()
    got, tags = rewritten(pixcl, Image.fromarray(pixels), "-compress", name, name="in.png")
    full = rgba(pixels).astype(float)
    shown = 255 - (255 - full[..., :3] @ [0.212656, 0.715158, 0.072186]) * full[..., 3] / 255
    clear = abs(shown - 127.5) > (1.5 if channels > 1 else 0)
    assert np.array_equal((got[..., 0] > 0)[clear], (shown > 127.5)[clear])
    assert (tags[COMPRESSION], tags[BITS], tags[PHOTOMETRIC]) == (number, (1,), 0)


@pytest.mark.parametrize(
    ("words", "number"), [([], 1), (["-define", "tiff:preserve-compression=true"], 7)]
)
def test_a_lossy_compression_is_repeated_only_on_request(pixcl, words, number):
    _, tags = rewritten(pixcl, Image.fromarray(make.waves(32, 48)), *words, compression="jpeg")
    assert tags[COMPRESSION] == number


@pytest.mark.parametrize("words", ["-compress None", "-define tiff:preserve-compression=false"])
def test_a_compression_can_be_dropped(pixcl, words):
    image = Image.fromarray(make.noise(8, 8, 3))
    assert rewritten(pixcl, image, *words.split(), compression="tiff_lzw")[1][COMPRESSION] == 1


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("words", ["-compress LZMA", "-compress WebP -quality 100"])
def test_rarer_compressions_lose_nothing(pixcl, channels, words):
    pixels = make.noise(40, 50, channels).squeeze() | 1
    Image.fromarray(pixels).save(pixcl.folder / "in.png")
    pixcl("convert", "in.png", *words.split(), "out.tif")
    pixcl("convert", "out.tif", "back.png")
    with Image.open(pixcl.folder / "back.png") as back:
        assert np.array_equal(back.convert("RGBA"), rgba(pixels))


@pytest.mark.parametrize(("quality", "photometric"), [(80, 6), (95, 2)])
def test_jpeg_compression_halves_chroma_at_low_qualities(pixcl, quality, photometric):
    pixels = make.waves(70, 90)
    got, tags = rewritten(pixcl, Image.fromarray(pixels), "-compress", "JPEG", "-quality", quality)
    assert tags[PHOTOMETRIC] == photometric
    assert np.abs(got.astype(int) - rgba(pixels)).mean() < 3


@pytest.mark.parametrize("polarity", ["min-is-black", "min-is-white"])
@pytest.mark.parametrize("bits", [1, 2, 4])
def test_narrow_grey_is_packed(pixcl, bits, polarity):
    pixels, top = make.noise(6, 21), 2**bits - 1
    words = ["-depth", bits, "-define", f"quantum:polarity={polarity}"]
    got, tags = rewritten(pixcl, Image.fromarray(pixels), *words)
    assert (tags[BITS], tags[PHOTOMETRIC]) == ((bits,), polarity == "min-is-black")
    assert np.array_equal(got[..., 0], np.round(pixels / 255 * top) * (255 // top))
    pixcl("convert", "out.tif", "-flop", "-flop", "again.tif")
    again, tags = pages(pixcl.folder / "again.tif")[0]
    assert np.array_equal(again, got)
    assert tags[BITS] == (bits,)


def paletted(colors):
    image = Image.fromarray((make.noise(60, 71).astype(int) % colors).astype(np.uint8))
    image.putpalette(make.noise(colors, 3, seed=1).tobytes())
    return image


@pytest.mark.parametrize(("colors", "bits"), [(2, 1), (3, 2), (16, 4), (17, 8), (256, 8)])
def test_a_palette_is_kept_in_the_fewest_bits(pixcl, colors, bits):
    image = paletted(colors)
    got, tags = rewritten(pixcl, image, "-flop", name="in.gif")
    assert (tags[PHOTOMETRIC], tags[BITS]) == (3, (bits,))
    assert np.array_equal(got, np.asarray(image.convert("RGBA"))[:, ::-1])
    pixcl("convert", "out.tif", "again.tif")
    assert (pixcl.folder / "again.tif").read_bytes() == (pixcl.folder / "out.tif").read_bytes()


@pytest.mark.parametrize(("how", "alpha"), [("Over", 255), ("DstOut", 0)])
def test_a_palette_gives_way_at_the_last_pixel(pixcl, how, alpha):
    image = paletted(256)
    words = ["-size", "1x1", "xc:#010203", "-gravity", "SouthEast", "-compose", how, "-composite"]
    got, tags = rewritten(pixcl, image, *words, name="in.gif")
    assert tags[PHOTOMETRIC] == 2
    assert np.array_equal(got.reshape(-1, 4)[:-1], np.reshape(image.convert("RGBA"), (-1, 4))[:-1])
    assert got[-1, -1, 3] == alpha
    assert not alpha or tuple(got[-1, -1, :3]) == (1, 2, 3)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("-define tiff:rows-per-strip=7", {ROWS: 7}),
        ("-define tiff:tile-geometry=32x20", {322: 32, 323: 32}),
        ("-define tiff:tile-geometry=256 -compress Zip", {322: 256, 323: 256}),
        ("-define tiff:tile-geometry=16x16 -compress Group4", {322: 16, COMPRESSION: 4}),
        ("-compress LZW", {PREDICTOR: 2}),
        ("-compress LZW -define tiff:predictor=1", {PREDICTOR: None}),
        ("-compress Fax -define tiff:fill-order=lsb", {FILL_ORDER: 2}),
        ("-define tiff:fill-order=lsb", {FILL_ORDER: 2}),
    ],
)
def test_a_layout_changes_no_pixel(pixcl, words, expected):
    pixels = scan().astype(np.uint8) * 255
    got, tags = rewritten(pixcl, Image.fromarray(pixels), *words.split())
    assert np.array_equal(got, rgba(pixels))
    assert {tag: tags.get(tag) for tag in expected} == expected


@pytest.mark.parametrize("endian", ["lsb", "msb"])
@pytest.mark.parametrize("predictor", [1, 2, 3])
def test_floats_survive_each_predictor(pixcl, endian, predictor):
    pixels = np.random.default_rng(0).normal(size=(9, 13, 3)).astype(np.float32)
    (pixcl.folder / "in.tif").write_bytes(make.tiff(pixels))
    defined = ["-define", f"tiff:predictor={predictor}", "-define", f"tiff:endian={endian}"]
    pixcl("convert", "in.tif", "-compress", "Zip", *defined, "out.tif")
    pixcl("convert", "out.tif", "-compress", "None", "-define", "tiff:endian=lsb", "back.tif")
    assert np.array_equal(make.read_tiff(pixcl.folder / "back.tif"), pixels)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_associated_alpha_multiplies_the_colours(pixcl, dtype):
    pixels = make.noise(5, 9, 4, dtype=dtype)
    (pixcl.folder / "in.tif").write_bytes(make.tiff(pixels))
    pixcl("convert", "in.tif", "-define", "tiff:alpha=associated", "out.tif")
    got = make.read_tiff(pixcl.folder / "out.tif")
    alpha = pixels[..., 3:] / np.iinfo(dtype).max
    assert np.array_equal(got, np.dstack([np.round(pixels[..., :3] * alpha), pixels[..., 3]]))
    assert pages(pixcl.folder / "out.tif")[0][1][338] == (1,)


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("tiff:tile-geometry=50%", "a tile's size"),
        ("tiff:tile-geometry=9000x16", "a tile's size"),
        ("tiff:rows-per-strip=0", "outside the limits"),
        ("quantum:format=floating-point", "-depth 32"),
    ],
)
def test_a_wrong_setting_is_refused(pixcl, definition, cause):
    done = pixcl("convert", "-size", "2x2", "xc:red", "-define", definition, "out.tif", status=2)
    assert cause in done.stderr
    assert not (pixcl.folder / "out.tif").exists()


def test_an_orientation_that_is_not_applied_is_written(pixcl):
    pixels = make.noise(4, 7, 3)
    (pixcl.folder / "in.tif").write_bytes(make.tiff(pixels, tags={274: [6]}))
    pixcl("convert", "-keep-orientation", "in.tif", "-negate", "out.tif")
    assert np.array_equal(make.read_tiff(pixcl.folder / "out.tif"), 255 - pixels)
    with Image.open(pixcl.folder / "out.tif") as image:
        assert image.tag_v2[274] == 6
