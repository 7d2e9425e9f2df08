import ast
import inspect
import io
import pickle
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_array_equal

import pixcl
from pixcl._operations import Operations


@pytest.mark.parametrize(
    ("method", "steps"),
    [
        (lambda image: image.resize("25%").blur(sigma=2), "-resize 25% -blur 0x2"),
        (lambda image: image.resize((20, 10), filter="box"), "-filter Box -resize 20x10!"),
        (
            lambda image: image.unsharp(radius=0, sigma=2, gain=1.5, threshold=0),
            "-unsharp 0x2+1.5+0",
        ),
        (lambda image: image.contrast(increase=False), "+contrast"),
        (lambda image: image.gamma(np.float32(2), channels="RG"), "-channel RG -gamma 2"),
        (lambda image: image.convolve([[1, 2, 3], [4, 5, 9]]), "-convolve 3x2:1,2,3,4,5,9"),
        (lambda image: image.function("Polynomial", [2, -1, 0]), "-function Polynomial 2,-1,0"),
        (
            lambda image: image.alpha("remove", background=(1, 0, 0)),
            "-background red -alpha remove",
        ),
        (lambda image: image.composite(image.flip()), "( +clone -flip ) -composite"),
        (
            lambda image: image.evaluate_sequence("mean", [image.flip(), image]),
            "( +clone -flip ) ( +clone -flip ) -evaluate-sequence mean",
        ),
    ],
)
def test_methods_match_steps(rgba, method, steps):
    image = pixcl.from_array(rgba)
    assert_array_equal(method(image).to_array(), image.convert(steps).to_array())
    assert not np.array_equal(method(image).to_array(), rgba)


def test_convolve_against_numpy(rgba):
    grey = rgba[..., 0] / 255
    padded = np.pad(grey, ((0, 0), (1, 1)), "edge")
    expected = (padded[:, :-2] + 2 * padded[:, 1:-1] + 5 * padded[:, 2:]) / 8
    got = pixcl.from_array(grey).convolve(np.array([[1, 2, 5]])).to_array()
    np.testing.assert_allclose(got[..., 0], expected, atol=1e-6)


def test_steps_take_named_images(rgba):
    image = pixcl.from_array(rgba).convert(["top", "-compose", "Src", "-composite"], top=rgba[::-1])
    assert_array_equal(image.to_array(), rgba[::-1])


def test_every_operation_has_a_stub_and_a_docstring():
    stubs = ast.parse(Path(pixcl.__file__).with_name("_operations.pyi").read_text())
    declared = {method.name: method for method in stubs.body[-1].body}
    assert set(declared) == {name for name in vars(Operations) if not name.startswith("_")}
    assert not set(declared) & set(vars(pixcl.Image))
    for name, stub in declared.items():
        method = getattr(pixcl.Image, name)
        parameters = [argument.arg for argument in stub.args.args + stub.args.kwonlyargs]
        assert parameters == list(inspect.signature(method).parameters)
        assert all(f"{parameter}: " in method.__doc__ for parameter in parameters[1:])
        assert ast.get_docstring(stub).strip() == method.__doc__


def test_files_bytes_and_streams(rgba, tmp_path):
    path = tmp_path / "café 1.png"
    pixcl.from_array(rgba).save(path)
    assert_array_equal(PIL.Image.open(path), rgba)
    data = pixcl.from_array(rgba).encode("png")
    for source in (path, str(path), data, io.BytesIO(data)):
        assert_array_equal(pixcl.open(source).to_array(), rgba)


def test_encoder_options(photo):
    image = pixcl.open(photo)
    assert len(image.encode("jpg", quality=20)) < len(image.encode("jpg", quality=90)) / 2


def test_errors_are_ordinary_exceptions(photo, tmp_path):
    image = pixcl.open(photo)
    with pytest.raises(OSError, match=r"absent\.png"):
        pixcl.open(tmp_path / "absent.png")
    with pytest.raises(pixcl.FormatError):
        pixcl.open(photo.read_bytes()[:9000]).to_array()
    with pytest.raises(ValueError, match="null"):
        image.save(tmp_path / "a.png\0b.png")
    with pytest.raises(TypeError, match=r"blur.*sgima"):
        image.blur(sgima=2)
    with pytest.raises(TypeError, match="sigma"):
        image.blur(sigma={})
    with pytest.raises(pixcl.LimitError):
        pixcl.open(photo, context=pixcl.Context(max_pixels=100))
    with pytest.raises(ValueError, match="contexts"):
        image.composite(pixcl.open(photo, context=pixcl.Context()))
    with pytest.raises(ValueError, match="sigma") as caught:
        image.blur(sigma=-1)
    assert type(pickle.loads(pickle.dumps(caught.value))) is pixcl.ArgumentError


def test_diff(rgba, tmp_path):
    rgba[..., 3] = 255
    changed = rgba.copy()
    changed[5:8, 10:14, 0] ^= 128
    pixcl.from_array(rgba).save(tmp_path / "a.png")

    found = pixcl.diff(tmp_path / "a.png", changed, pictures=True)
    assert (found.different, found.different_pixels, found.total_pixels) == (True, 12, 37 * 53)
    assert (found.box, found.max_difference, found.score) == ((10, 5, 4, 3), (128, 0, 0, 0), None)
    assert_array_equal(found.mask.to_array()[..., 0] == 255, (rgba != changed).any(axis=2))
    assert pixcl.diff(rgba, changed, ignore=[(10, 5, 1, 3), (13, 0, 9, 9)]).different_pixels == 6
    assert not pixcl.diff(rgba, changed, allow=12).different
    assert not pixcl.diff(rgba, changed, metric="pixelmatch", threshold=1).different
    psnr = -10 * np.log10(12 * (128 / 255) ** 2 / (37 * 53 * 3))
    assert pixcl.diff(rgba, changed, metric="psnr").score == pytest.approx(psnr, abs=1e-3)
