"""An output appears whole or not at all, and memory follows the width."""

import os
import resource
import signal
import stat
import subprocess
import threading

import numpy as np
import pytest
from file_makers import noise, png, read_pam, tiff
from memory import peak_kilobytes
from PIL import Image


@pytest.fixture
def pixels(tmp_path):
    pixels = noise(300, 400, 3)
    (tmp_path / "in.png").write_bytes(png(pixels, [0]))
    return pixels


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_output_may_be_the_input(pixcl, tmp_path, pixels):
    (tmp_path / "in.png").chmod(0o640)
    pixcl("convert", "in.png", "-flip", "pam:in.png")
    assert np.array_equal(read_pam(tmp_path / "in.png"), pixels[::-1])
    assert stat.S_IMODE((tmp_path / "in.png").stat().st_mode) == 0o640
    assert names(tmp_path) == ["in.png"]


def test_a_link_survives(pixcl, tmp_path, pixels):
    (tmp_path / "link.pam").symlink_to("target.pam")
    for _ in range(2):
        pixcl("convert", "in.png", "link.pam")
        assert (tmp_path / "link.pam").is_symlink()
        assert np.array_equal(read_pam(tmp_path / "target.pam"), pixels)


@pytest.mark.usefixtures("pixels")
@pytest.mark.parametrize("kind", ["png", "tif"])
def test_a_pipe_is_written_in_place(pixcl, tmp_path, kind):
    pipe, received = tmp_path / f"pipe.{kind}", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()), daemon=True)
    reader.start()
    pixcl("convert", "in.png", pipe)
    reader.join()
    pixcl("convert", "in.png", f"file.{kind}")
    assert pipe.is_fifo()
    assert received == [(tmp_path / f"file.{kind}").read_bytes()]
    assert pixcl("convert", "in.png", f"{kind}:/dev/stdout", text=False).stdout == received[0]


@pytest.mark.usefixtures("pixels")
@pytest.mark.parametrize("kind", ["jpg", "png", "webp", "tif", "ppm"])
def test_a_full_disk_spares_the_old_output(pixcl, tmp_path, kind):
    def allow_little():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    (tmp_path / f"out.{kind}").write_text("old")
    done = pixcl("convert", "in.png", f"out.{kind}", status=2, preexec_fn=allow_little)
    assert f"out.{kind}: cannot write: File too large" in done.stderr
    assert (tmp_path / f"out.{kind}").read_text() == "old"
    assert names(tmp_path) == ["in.png", f"out.{kind}"]


@pytest.mark.usefixtures("pixels")
@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("absent/out.png", "No such file"),
        ("out.psd", "'psd'"),
        ("png:.", "directory"),
    ],
)
def test_a_bad_output_is_named(pixcl, output, cause):
    assert cause in pixcl("convert", "in.png", output, status=2).stderr


@pytest.mark.usefixtures("pixels")
def test_damage_sends_nothing_to_standard_output(pixcl, tmp_path):
    pixcl("convert", "in.png", "-resize", "400%", "in.jpg")
    data = (tmp_path / "in.jpg").read_bytes()[:-999]
    assert pixcl("convert", "-", "ppm:-", input=data, text=False, status=2).stdout == b""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_job_leaves_nothing(pixcl, tmp_path, number):
    try:
        os.close(os.open(tmp_path, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("this file system has no unnamed files")
    slow = ["-size", "9000x9000", "xc:gray", "+noise", "Gaussian", "-blur", "0x3", "out.png"]
    command = [pixcl.path, "convert", "--explain", *slow]
    # A shell makes its background jobs ignore Ctrl-C, and their children would inherit that.
    command = ["env", "--default-signal=INT", *command]
    with subprocess.Popen(command, cwd=tmp_path, env=pixcl.env, stderr=subprocess.PIPE) as job:
        job.stderr.readline()  # the output is open by the time that passes are explained
        job.send_signal(number)
        job.wait()
    assert job.returncode == -number
    assert names(tmp_path) == []


@pytest.mark.parametrize(
    "steps",
    [
        ["-resize", "90%", "-unsharp", "0x1"],
        ["-resize", "8x8!"],
        ["-thumbnail", "1x1"],
        ["-sample", "3x3!"],
    ],
)
def test_memory_does_not_follow_the_height(pixcl, tmp_path, steps):
    def peak(height):
        (tmp_path / "in.tif").write_bytes(tiff(noise(128, 1024, 3).repeat(height // 128, 0), 128))
        command = [pixcl.path, "convert", "--threads", "2", "in.tif", *steps, "tif:out"]
        return peak_kilobytes(command, pixcl)

    assert peak(20480) - peak(2048) < 15000  # the taller picture has 56 MB more


@pytest.mark.parametrize("words", [[], ["-define", "jpeg:optimize-coding=false"]])
def test_a_jpegs_memory_does_not_grow_with_its_height(pixcl, tmp_path, words):
    """Even the shorter one has more symbols than are held in memory."""

    def peak(height):
        pixels = np.tile(noise(128, 1024, 3), (height // 128, 1, 1))
        Image.fromarray(pixels).save(tmp_path / "in.jpg", quality=100, subsampling=0)
        command = [pixcl.path, "convert", "--threads", "2", "in.jpg", *words, "jpg:out"]
        return peak_kilobytes(command, pixcl)

    assert peak(16384) - peak(4096) < 15000  # the taller file has 50 MB more


def test_a_batchs_memory_follows_its_threads_and_not_their_square(pixcl, tmp_path):
    def peak(threads):
        command = [pixcl.path, "batch", f"--threads={threads}", "in", "--out", "out"]
        return peak_kilobytes([*command, "-thumbnail", "50x50"], pixcl)

    (tmp_path / "in").mkdir()
    Image.fromarray(noise(1200, 1600, 3)).save(tmp_path / "in/0.jpg", quality=95)
    for i in range(1, 24):
        os.link(tmp_path / "in/0.jpg", tmp_path / f"in/{i}.jpg")
    assert peak(16) - peak(2) < 14 * 6000


@pytest.mark.parametrize("prefix", ["PTIF:", "psd:"])
def test_a_prefix_that_pixcl_lacks_is_not_taken_for_a_name(pixcl, tmp_path, prefix):
    done = pixcl("convert", "xc:red", f"{prefix}out.png", status=2)
    assert f"cannot write the format '{prefix}'" in done.stderr
    assert not list(tmp_path.glob("*out.png"))


def test_a_name_may_look_like_a_prefix(pixcl):
    pixcl("convert", "xc:red", "./png:a.png")
    pixcl("convert", "xc:blue", "a.png")
    pixcl("diff", "png:a.png", "a.png", status=1)
    pixcl("convert", "xc:red", "shot:1.png")
