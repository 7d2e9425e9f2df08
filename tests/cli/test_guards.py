"""Nothing is lost: rights, streams, inputs, and other outputs."""

import json
import os
import shutil
import signal
import stat
import struct
import subprocess
import time

import numpy as np
import pytest
from file_makers import noise, read_pam
from PIL import Image

ACL, ANY = "system.posix_acl_access", 0xFFFFFFFF
AS_ROOT = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
WRITERS = {
    "convert": "convert new.pgm kept.pgm",
    "update": "diff kept.pgm new.pgm --update",
    "csv": "diff new.pgm new.pgm --csv kept.pgm",
    "profile": "convert new.pgm other.pgm --profile=kept.pgm",
}


def gray(path, value, side=2):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"P5 %d %d 255\n" % (side, side) + bytes([value]) * side**2)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def start(pixcl, line, prefix=(), **options):
    return subprocess.Popen(
        [*prefix, pixcl.path, *line.split()], cwd=pixcl.folder, env=pixcl.env, **options
    )


def set_acl(path, name=ACL):
    entries = [(1, 6, ANY), (2, 6, 1234), (4, 0, ANY), (0x10, 6, ANY), (0x20, 0, ANY)]
    try:
        os.setxattr(
            path, name, struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *e) for e in entries)
        )
    except OSError:
        pytest.skip("this file system has no ACLs")


def rights(path):
    found = path.stat()
    return (
        found.st_uid,
        found.st_gid,
        found.st_mode,
        {name: os.getxattr(path, name) for name in os.listxattr(path)},
    )


@pytest.mark.parametrize("inherited", [False, True], ids=["its own ACL", "none from its folder"])
@pytest.mark.parametrize("writer", WRITERS)
def test_a_replaced_file_keeps_its_rights(pixcl, tmp_path, writer, inherited):
    kept = tmp_path / "kept.pgm"
    gray(kept, 1)
    gray(tmp_path / "new.pgm", 2)
    if os.geteuid() == 0:
        os.chown(kept, 1234, 5678)
    kept.chmod(0o2640)
    set_acl(*((tmp_path, "system.posix_acl_default") if inherited else (kept,)))
    before, old = rights(kept), kept.read_bytes()
    pixcl(*WRITERS[writer].split(), status=None)
    assert kept.read_bytes() != old
    assert rights(kept) == before


@AS_ROOT
def test_so_does_anothers_that_cannot_be_given_back(pixcl, tmp_path):
    gray(tmp_path / "kept.pgm", 1, side=40)
    gray(tmp_path / "new.pgm", 2)
    os.chown(tmp_path / "kept.pgm", 1234, 5678)
    before = rights(tmp_path / "kept.pgm")
    assert start(pixcl, WRITERS["convert"], ["setpriv", "--bounding-set", "-chown"]).wait() == 0
    assert rights(tmp_path / "kept.pgm") == before
    assert (tmp_path / "kept.pgm").read_bytes() == b"P5\n2 2\n255\n\2\2\2\2"


@pytest.mark.parametrize("closed", [(2,), (1, 2), (0, 1, 2)])
def test_messages_to_a_closed_stream_do_not_land_in_the_picture(pixcl, tmp_path, closed):
    gray(tmp_path / "in.pgm", 7)
    line = "convert --explain in.pgm out.pam"
    assert start(pixcl, line, preexec_fn=lambda: [os.close(each) for each in closed]).wait() == 0
    assert (read_pam(tmp_path / "out.pam") == 7).all()


def test_a_picture_for_a_closed_stream_is_a_failure(pixcl):
    assert start(pixcl, "convert xc:red png:-", preexec_fn=lambda: os.close(1)).wait() == 2


@pytest.mark.parametrize("mode", ["ab", "wb"])
@pytest.mark.parametrize(
    "option", ["--csv=/dev/stderr", "--junit=/dev/fd/2", "--profile=/proc/self/fd/2"]
)
def test_a_log_is_added_to(pixcl, tmp_path, option, mode):
    gray(tmp_path / "a.pgm", 1)
    with (tmp_path / "log").open(mode, buffering=0) as log:
        log.write(b"before\n")
        assert (
            start(pixcl, f"diff a.pgm a.pgm {option}", stderr=log, stdout=subprocess.DEVNULL).wait()
            == 0
        )
        log.write(b"after\n")
    lines = (tmp_path / "log").read_text().splitlines()
    assert (lines[0], lines[-1], len(lines) > 3) == ("before", "after", True)


def test_a_file_reached_through_proc_is_replaced(pixcl, tmp_path):
    gray(tmp_path / "a.pgm", 1)
    gray(tmp_path / "b.pgm", 2)
    pixcl("convert", "a.pgm", "/proc/self/cwd/b.pgm")
    pixcl("diff", "a.pgm", "b.pgm")


@pytest.mark.parametrize("line", ["convert -size 500x500 xc:red ppm:-", "help --json"])
def test_a_non_blocking_pipe_gets_everything(pixcl, line):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    job = start(pixcl, line, stdout=writer)
    os.close(writer)
    time.sleep(0.3)
    with open(reader, "rb") as pipe:
        assert pipe.read() == pixcl(*line.split(), text=False).stdout
    assert job.wait() == 0


@pytest.mark.parametrize(
    ("line", "data"),
    [("convert - out/a.pgm", b"P2 1 1 255 9\n"), ("batch --from - --out out", b"a.pgm\n")],
)
def test_a_non_blocking_pipe_is_waited_for(pixcl, tmp_path, line, data):
    gray(tmp_path / "a.pgm", 9)
    (tmp_path / "out").mkdir()
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    job = start(pixcl, line, stdin=reader)
    time.sleep(0.3)
    os.write(writer, data)
    os.close(writer)
    os.close(reader)
    assert job.wait() == 0
    assert (tmp_path / "out/a.pgm").read_bytes().endswith(b"\x09")


def test_an_input_that_is_rewritten_meanwhile(pixcl, tmp_path):
    path = tmp_path / "live.pgm"
    gray(path, 0, side=6000)
    old = path.stat()
    job = start(pixcl, "convert live.pgm pgm:-", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    os.read(job.stdout.fileno(), 1)
    with path.open("r+b") as file:
        file.seek(-6000, os.SEEK_END)
        file.write(b"\xff" * 6000)
    os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert b"overwritten" in job.communicate()[1]
    assert job.returncode == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("batch a --out new/../a", "is an input"),
        ("batch a --out link", "is an input"),
        ("batch a/x.pgm --out hard", "is an input"),
        ("batch b/x.pgm --out a pgm:a/x.pgm[0] -composite", "is an input"),
        ("batch a --out dangling", "would both be written"),
        ("batch a --out c --profile=a/../b/../a/x.pgm", "is an input"),
        ("convert a/x.pgm out.pgm --profile=link/x.pgm", "is an input"),
        ("convert a/x.pgm out.pgm --profile=./out.pgm", "would be overwritten"),
        ("diff a b --output .", "would write into the input"),
        ("diff a b --mask new/../link", "would write into the input"),
        ("diff a b --csv link/y.pgm --match x.pgm", "is an input"),
        ("diff a b --mask m --output n/../m", "would both be written"),
        ("diff a b --report r --csv r/index.html", "would both be written"),
        ("diff a/x.pgm b/x.pgm --junit new/../b/x.pgm", "is an input"),
    ],
)
def test_files_are_guarded_however_they_are_spelt(pixcl, tmp_path, line, cause):
    for name in "x.pgm", "y.pgm", "a/z.pgm":
        gray(tmp_path / "a" / name, 1)
        gray(tmp_path / "b" / name, 2)
    (tmp_path / "link").symlink_to("a")
    for folder in "hard", "dangling":
        (tmp_path / folder).mkdir()
    os.link(tmp_path / "a/x.pgm", tmp_path / "hard/x.pgm")
    (tmp_path / "dangling/x.pgm").symlink_to("y.pgm")
    before = contents(tmp_path)
    assert cause in pixcl(*line.split(), status=2).stderr
    assert contents(tmp_path) == before


def test_outputs_that_are_hard_links_of_each_other_are_two(pixcl, tmp_path):
    gray(tmp_path / "a/x.pgm", 1)
    gray(tmp_path / "a/y.pgm", 2)
    gray(tmp_path / "png:out/x.pgm", 3)
    os.link(tmp_path / "png:out/x.pgm", tmp_path / "png:out/y.pgm")
    pixcl("batch", "a", "--out", "png:out")
    pixcl("diff", "a", "png:out")


def test_an_exact_path_matches_that_pair_alone(pixcl, tmp_path):
    for name in "home.pgm", "mobile/home.pgm", "[1].pgm":
        gray(tmp_path / "old" / name, 1)
        gray(tmp_path / "new" / name, 2)
    pixcl("diff", "old", "new", "--update", "--match", "home.pgm", "--match", "[1].pgm", status=1)
    assert (
        json.loads(pixcl("diff", "old", "new", "--json", status=1).stdout)["counts"]["changed"] == 1
    )
    pixcl("diff", "old/mobile/home.pgm", "new/mobile/home.pgm", status=1)


@pytest.mark.parametrize("pair", [("old", "new"), ("old/deep/a.pgm", "new/a.pgm")])
def test_an_update_makes_the_first_baseline(pixcl, tmp_path, pair):
    gray(tmp_path / "new/a.pgm", 2)
    pixcl("diff", *pair, status=2)
    assert "added" in pixcl("diff", *pair, "--update", status=1).stdout
    pixcl("diff", *pair)


def test_an_update_spares_a_baseline_that_another_pair_shares(pixcl, tmp_path):
    for path, value in ("old/a.pgm", 1), ("new/a.pgm", 1), ("new/b.pgm", 2):
        gray(tmp_path / path, value)
    (tmp_path / "old/b.pgm").symlink_to("a.pgm")
    assert "same file as old/a.pgm" in pixcl("diff", "old", "new", "--update", status=2).stderr
    pixcl("diff", "old/a.pgm", "new/a.pgm")
    gray(tmp_path / "new/a.pgm", 2)
    pixcl("diff", "old", "new", "--update", status=1)
    pixcl("diff", "old", "new")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_update_leaves_nothing_behind(pixcl, tmp_path, number):
    for i in range(200):
        gray(tmp_path / f"new/{i}.pgm", 2)
    for attempt in range(8):
        for i in range(200):
            gray(tmp_path / f"old/{i}.pgm", 1)
        job = start(
            pixcl,
            "diff old new --update",
            stdout=subprocess.DEVNULL,
            preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
        )
        while job.poll() is None and (tmp_path / f"old/1{attempt}.pgm").read_bytes()[-1] == 1:
            pass
        job.send_signal(number)
        job.wait()
        assert len(os.listdir(tmp_path / "old")) == 200


@pytest.mark.parametrize(
    ("name", "data", "is_picture"),
    [
        ("a.gif", b"GIF89a", True),
        ("IMG.HEIC", b"", True),
        ("upload", b"\0\0\0\x18ftypheic", True),
        ("scan.001", b"\x89PNG\r\n\x1a\n", True),
        ("notes.txt", b"P1 bugs to fix", False),
        ("paper.pdf", b"%PDF-1.4", False),
        ("clip.mp4", b"\0\0\0\x18ftypisom", False),
        ("._a.png", b"\0\5\x16\7", False),
    ],
)
def test_a_picture_that_cannot_be_read_is_a_failure(pixcl, tmp_path, name, data, is_picture):
    gray(tmp_path / "a/fine.pgm", 1)
    (tmp_path / "a" / name).write_bytes(data)
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    for line in "batch a --out out", "diff a b":
        assert (name in pixcl(*line.split(), status=2 * is_picture).stderr) == is_picture


def test_so_is_a_file_that_cannot_be_opened(pixcl, tmp_path):
    for name in "a/fine.pgm", "a/scan.001", "b/fine.pgm", "b/scan.001":
        gray(tmp_path / name, 1)
    for side in "ab":
        (tmp_path / side / "scan.001").chmod(stat.S_IWUSR)
    prefix = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    assert [start(pixcl, line, prefix).wait() for line in ("batch a --out out", "diff a b")] == [
        2,
        2,
    ]


def test_empty_folders_and_a_damaged_new_picture_are_trouble(pixcl, tmp_path):
    for side in "ab":
        (tmp_path / side).mkdir()
    assert "neither folder" in pixcl("diff", "a", "b", status=2).stderr
    (tmp_path / "b/new.pgm").write_bytes(b"P5 9 9 255\n123")
    assert "unreadable new.pgm" in pixcl("diff", "a", "b", status=2).stdout


def test_a_listed_path_may_have_spaces_or_quotes_around_it(pixcl, tmp_path):
    for name in "a.pgm", "b c.pgm", "d.pgm ":
        gray(tmp_path / name, 1)
    pixcl("batch", "--from", "-", "--out", "out", input='a.pgm \r\n"b c.pgm"\r\nd.pgm \n')
    assert sorted(os.listdir(tmp_path / "out")) == ["a.pgm", "b c.pgm", "d.pgm .png"]


@pytest.mark.parametrize("steps", ["( logo.jpg -thumbnail 20x20 )", "logo.tif"])
def test_a_shared_picture_gives_what_convert_would(pixcl, tmp_path, steps):
    Image.fromarray(noise(300, 400, 3)).save(tmp_path / "logo.jpg")
    Image.fromarray(noise(20, 20, 4)).save(tmp_path / "logo.tif")
    straight = struct.pack("<HHIH", 338, 3, 1, 2)
    (tmp_path / "logo.tif").write_bytes(
        (tmp_path / "logo.tif").read_bytes().replace(straight, straight[:-2] + b"\1\0")
    )
    gray(tmp_path / "in.pam", 99, side=24)
    pixcl("convert", "in.pam", *steps.split(), "-composite", "one.pam")
    pixcl("batch", "in.pam", "--out", "out", *steps.split(), "-composite")
    assert np.array_equal(read_pam(tmp_path / "one.pam"), read_pam(tmp_path / "out/in.pam"))


def test_a_batch_says_that_it_cannot_take_a_filter_from_a_pipe(pixcl, tmp_path):
    gray(tmp_path / "a.pgm", 1)
    assert (
        "real file"
        in pixcl(
            "batch", "a.pgm", "--out", "out", "-svg-filter", "-", input="<filter/>", status=2
        ).stderr
    )


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ("out%04d.png", "out0000.png"),
        ("%d.png", "0.png"),
        ("a%%d.png", "a%d.png"),
        ("50%.png", "50%.png"),
        ("my%20dog.png", "my%20dog.png"),
    ],
)
def test_an_output_is_numbered(pixcl, tmp_path, pattern, name):
    pixcl("convert", "xc:red", pattern)
    assert os.listdir(tmp_path) == [name]


def test_batch_spares_a_picture_that_its_filter_draws(pixcl, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/f.svg").write_text('<filter><feImage href="a.png"/></filter>')
    for path in "a.png", "out/a.png":
        pixcl("convert", "xc:red", path)
    done = pixcl("batch", "a.png", "--out", "out", "-svg-filter", "out/f.svg", status=2)
    assert "is an input" in done.stderr


def test_standard_input_is_guarded_as_the_file_that_it_is(pixcl, tmp_path):
    pixcl("convert", "xc:red", "a.png")
    pixcl("convert", "xc:blue", "b.png")
    with (tmp_path / "b.png").open("rb") as file:
        command = [pixcl.path, "diff", "-", "a.png", "--output", "b.png"]
        done = subprocess.run(command, stdin=file, cwd=tmp_path, capture_output=True, check=False)
    assert (done.returncode, b"is an input" in done.stderr) == (2, True)
