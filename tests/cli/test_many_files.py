"""Commands that read hundreds of files for one picture."""

import os
import resource

import numpy as np
import pytest
from memory import peak_kilobytes
from PIL import Image


def write_files(folder, count, shape, extension="png"):
    pictures = np.random.default_rng(count).integers(0, 256, (count, *shape), np.uint8)
    names = [f"{i:04}.{extension}" for i in range(count)]
    for name, pixels in zip(names, pictures, strict=True):
        Image.fromarray(pixels).save(folder / name)
    return names, pictures


def few_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))


@pytest.mark.parametrize(
    ("method", "device"), [("Mean", "cpu"), ("Max", "cpu"), ("Mean", "opencl")]
)
def test_a_stack_is_merged_in_parts(pixcl, tmp_path, method, device):
    names, pictures = write_files(tmp_path, 150, (20, 30, 3))
    steps = ["-evaluate-sequence", method, "-crop", "20x9+7+5", "-flop"]
    pixcl("convert", "--device", device, *names, *steps, "out.ppm")
    expected = (np.mean if method == "Mean" else np.max)(pictures, axis=0)[5:14, 26:6:-1]
    assert np.abs(np.asarray(Image.open(tmp_path / "out.ppm")) - expected).max() <= 0.501


def test_layers_are_flattened_in_their_order(pixcl, tmp_path):
    names, pictures = write_files(tmp_path, 70, (9, 11, 4))
    pixcl("convert", *names, "-background", "black", "-flatten", "out.ppm")
    expected = 0
    for layer in pictures.astype(float):
        expected += (layer[..., :3] - expected) * layer[..., 3:] / 255
    assert np.abs(np.asarray(Image.open(tmp_path / "out.ppm")) - expected).max() <= 0.501


def test_a_survey_of_a_stack_sees_all_of_it(pixcl, tmp_path):
    names, _ = write_files(tmp_path, 70, (20, 30))
    steps = ["convert", *names, "-evaluate-sequence", "Mean", "-equalize"]
    pixcl(*steps, "whole.pgm")
    pixcl(*steps, "-crop", "4x3+9+8", "part.pgm")
    whole, part = (np.asarray(Image.open(tmp_path / name)) for name in ("whole.pgm", "part.pgm"))
    assert np.ptp(whole) > 250
    assert (part == whole[8:11, 9:13]).all()


@pytest.mark.parametrize("device", ["cpu", "opencl"])
def test_a_strip_is_read_file_by_file_and_damage_is_named(pixcl, tmp_path, device):
    names, pictures = write_files(tmp_path, 40, (300, 400), "pgm")
    words = ["convert", "--device", device, *names, "-append", "out.pnm"]
    pixcl(*words, preexec_fn=few_descriptors if device == "cpu" else None)
    assert (np.asarray(Image.open(tmp_path / "out.pnm")) == np.vstack(pictures)).all()
    os.truncate(tmp_path / names[25], 100_000)
    assert names[25] in pixcl(*words, status=2).stderr


def test_a_file_that_is_replaced_before_its_turn_is_an_error(pixcl, tmp_path):
    (name,), _ = write_files(tmp_path, 1, (1000, 1000), "pgm")
    words = [*[name] * 50, "(", "-size", "1000x1000", "xc:", "-write", name, ")"]
    done = pixcl("convert", *words, "-average", "out.pgm", status=2, preexec_fn=few_descriptors)
    assert f"{name}: the file was overwritten" in done.stderr
    assert not (tmp_path / "out.pgm").exists()


@pytest.mark.parametrize("steps", [["-evaluate-sequence", "Mean"], ["-append"]])
def test_memory_does_not_grow_with_the_files(pixcl, tmp_path, steps):
    names, _ = write_files(tmp_path, 1, (200, 200, 3), "ppm")

    def peak(count):
        words = ["convert", "--threads", "2", *names * count, *steps, "pam:out"]
        return peak_kilobytes([pixcl.path, *words], pixcl)

    assert peak(1200) - peak(300) < 25000  # the files have 108 MB more


def test_a_stack_of_large_files_is_read_in_thin_bands(pixcl, tmp_path):
    names, _ = write_files(tmp_path, 1, (1500, 2000), "pgm")

    def peak(count):
        words = ["convert", "--threads", "4", *names * count, "-average", "pam:out"]
        return peak_kilobytes([pixcl.path, *words], pixcl)

    assert peak(60) - peak(10) < 50000  # the files have 150 MB more
