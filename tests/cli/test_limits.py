"""A job past a stated limit is refused before any work, and a lack of memory is an error."""

import os
import resource

import pytest

SMALL = ["-size", "8x8", "xc:gray"]


def one_second():
    """Of processor time, which other jobs on the machine do not use up."""
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        (["huge.ppm"], "1073741824 pixels (max-pixels)"),
        (["-size", "40000x40000", "xc:gray"], "1073741824 pixels (max-pixels)"),
        ([*SMALL, "-resize", "40000x40000"], "1073741824 pixels (max-pixels)"),
        ([*SMALL, "-extent", "40000x40000"], "1073741824 pixels (max-pixels)"),
        (["--max-pixels", "63", *SMALL], "63 pixels (max-pixels)"),
        (["-size", "16777217x1", "xc:gray"], "16777216"),
        ([*SMALL, "-blur", "1e9x1"], "outside the limits"),
        ([*SMALL, "-blur", "0x1e9"], "outside the limits"),
        ([*SMALL, "-morphology", "Convolve", "300x300:1"], "limit of 65536"),
        ([*SMALL, *["-negate"] * 20000], "limit of 20000"),
        ([*SMALL, *["-despeckle"] * 9000], "limit of 100000 stages"),
        ([*["("] * 257, *SMALL, *[")"] * 257], "256 nested parentheses"),
        (["--device-memory", "1K", *SMALL], "limits of 65536"),
        (["--threads", "5000", *SMALL], "limits of 1 to 1024"),
    ],
    ids=lambda value: value if isinstance(value, str) else " ".join(value[:6]),
)
def test_a_limit_is_named_at_once(pixcl, tmp_path, words, limit):
    (tmp_path / "huge.ppm").write_bytes(b"P6 40000 40000 255\n" + bytes(99))
    done = pixcl("convert", *words, "out.png", status=2, preexec_fn=one_second)
    assert limit in done.stderr
    assert not (tmp_path / "out.png").exists()


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="that build reserves terabytes")
def test_a_lack_of_memory_spares_the_old_output(pixcl, tmp_path):
    def allow_little():
        resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))

    (tmp_path / "out.webp").write_text("old")
    job = ["--threads=2", "-size", "16000x16000", "xc:red", "out.webp"]  # WebP needs it whole
    assert "memory" in pixcl("convert", *job, status=2, preexec_fn=allow_little).stderr
    assert (tmp_path / "out.webp").read_text() == "old"
    assert [path.name for path in tmp_path.iterdir()] == ["out.webp"]
