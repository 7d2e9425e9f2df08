"""WebP's animations and settings, played by Pillow."""

import file_makers as make
import numpy as np
import pytest
from PIL import Image


def play(path):
    """The frames with their colours multiplied by alpha, their delays, and the count of plays."""
    frames, delays = [], []
    with Image.open(path) as image:
        for index in range(image.n_frames):
            image.seek(index)
            frames.append(np.asarray(image.convert("RGBA").convert("RGBa"), int))
            delays.append(image.info["duration"])
        return np.array(frames), delays, image.info["loop"]


def save(path, frames, **options):
    first, *rest = map(Image.fromarray, frames)
    first.save(path, save_all=True, append_images=rest, lossless=True, **options)


def sprites(backdrop_alpha, sprite_alpha, count=40):
    """Two squares cross a backdrop, with much between them that does not change."""
    backdrop = np.dstack([make.waves(61, 83), np.full((61, 83), backdrop_alpha, np.uint8)])
    frames = np.repeat(backdrop[None], count, 0)
    for i, frame in enumerate(frames):
        frame[3:12, i : i + 9] = frame[49:58, 70 - i : 79 - i] = 200, 190, 180, sprite_alpha
    return frames


@pytest.mark.parametrize("alphas", [(255, 255), (128, 255), (0, 255), (255, 0), (60, 170)])
@pytest.mark.parametrize(("words", "most"), [([], 0), (["-quality", 90], 3)])
def test_an_animation_plays_as_before(pixcl, alphas, words, most):
    save(pixcl.folder / "in.webp", sprites(*alphas), duration=list(range(5, 405, 10)), loop=3)
    pixcl("convert", "in.webp", *words, "out.webp")
    want, got = play(pixcl.folder / "in.webp"), play(pixcl.folder / "out.webp")
    assert got[1:] == want[1:]
    assert np.array_equal(got[0][..., 3], want[0][..., 3])
    assert np.abs(got[0] - want[0]).mean(axis=(1, 2, 3)).max() <= most


def test_threads_change_no_byte(pixcl):
    save(pixcl.folder / "in.webp", sprites(255, 255))
    files = [
        pixcl("convert", "--threads", n, "in.webp", "-quality", 70, "webp:-", text=False).stdout
        for n in (1, 3)
    ]
    assert files[0] == files[1]


def test_frames_that_are_alike_stay_apart(pixcl):
    pixcl("convert", "-size", "9x9", "-delay", 7, "xc:red", "xc:red", "xc:red", "out.webp")
    frames, delays, _ = play(pixcl.folder / "out.webp")
    assert delays == [70, 70, 70]
    assert np.abs(frames - [255, 0, 0, 255]).max() <= 3


def test_a_slow_fade_is_not_lost(pixcl):
    """Each step is too small to store, and the corners make every frame a whole one."""
    frames = np.array([np.full((48, 48, 3), 2 * i, np.uint8) for i in range(60)])
    frames[::2, 0, 0] = frames[::2, -1, -1] = 255
    save(pixcl.folder / "in.webp", frames)
    pixcl("convert", "in.webp", "-quality", 75, "out.webp")
    got = play(pixcl.folder / "out.webp")[0]
    assert np.abs(got[..., :3] - frames)[:, 16:32, 16:32].max() <= 8


def test_only_what_changes_is_stored(pixcl):
    frames = sprites(255, 255)
    save(pixcl.folder / "in.webp", frames)
    first, *rest = map(Image.fromarray, frames)
    first.save(
        pixcl.folder / "theirs.webp", save_all=True, append_images=rest, quality=75, method=4
    )
    pixcl("convert", "in.webp", "-quality", 75, "out.webp")
    sizes = [(pixcl.folder / name).stat().st_size for name in ("out.webp", "theirs.webp")]
    assert sizes[0] < 1.1 * sizes[1]


def test_an_animation_keeps_its_tags(pixcl):
    exif = Image.Exif()
    exif[271] = "Maker"
    profile = make.matrix_profile(make.WIDE, 1.8)
    save(pixcl.folder / "in.webp", sprites(255, 255, 2), exif=exif, icc_profile=profile)
    pixcl("convert", "in.webp", "out.webp")
    with Image.open(pixcl.folder / "out.webp") as image:
        assert (image.n_frames, image.getexif()[271]) == (2, "Maker")
        assert image.info["icc_profile"] == profile


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("lossless=true", {"lossless": True}),
        ("lossless=true exact=true", {"lossless": True, "exact": True}),
        ("method=0", {"method": 0}),
        ("method=6 alpha-quality=30", {"method": 6, "alpha_quality": 30}),
    ],
)
def test_settings_give_libwebp_s_picture(pixcl, words, options):
    image = Image.fromarray(np.dstack([make.waves(40, 50), make.noise(40, 50) & 0xF0]))
    image.save(pixcl.folder / "in.png")
    image.save(pixcl.folder / "theirs.webp", **{"quality": 75, "method": 4} | options)
    defined = [word for key in words.split() for word in ("-define", f"webp:{key}")]
    pixcl("convert", "in.png", *defined, "out.webp")
    with (
        Image.open(pixcl.folder / "out.webp") as got,
        Image.open(pixcl.folder / "theirs.webp") as want,
    ):
        mode = "RGBA" if "exact" in options else "RGBa"
        difference = np.asarray(got.convert(mode), int) - np.asarray(want.convert(mode))
        assert np.abs(difference).mean() <= (0 if "lossless" in options else 1)


def test_a_target_size_is_approached(pixcl):
    Image.fromarray(make.noise(100, 100, 3)).save(pixcl.folder / "in.png")
    for target in 4000, 6000, 9000:
        pixcl("convert", "in.png", "-define", f"webp:target-size={target}", "out.webp")
        assert 0.8 < (pixcl.folder / "out.webp").stat().st_size / target < 1.1


def test_a_lossless_source_can_be_made_lossy(pixcl):
    Image.fromarray(make.waves(20, 20)).save(pixcl.folder / "in.webp", lossless=True)
    pixcl("convert", "in.webp", "-define", "webp:lossless=false", "out.webp")
    assert (pixcl.folder / "out.webp").read_bytes()[12:16] == b"VP8 "


def test_a_long_animation_is_the_same_on_any_threads(pixcl, tmp_path):
    first, *rest = (Image.fromarray(make.noise(24, 32, 3, seed=seed)) for seed in range(45))
    first.save(tmp_path / "in.png", save_all=True, append_images=rest)
    for threads in 1, 2, 3:
        pixcl("convert", "--threads", threads, "in.png", "-quality", 100, f"{threads}.webp")
        assert (tmp_path / f"{threads}.webp").read_bytes() == (tmp_path / "1.webp").read_bytes()
    pixcl("diff", "--metric", "exact", "in.png", "3.webp")
    (tmp_path / "cut.png").write_bytes((tmp_path / "in.png").read_bytes()[:-3000])
    pixcl("convert", "--threads", 2, "cut.png", "cut.webp", status=2)
    assert not (tmp_path / "cut.webp").exists()
