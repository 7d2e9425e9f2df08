import json
import os
import pty
import subprocess

import pytest
from file_makers import noise, png
from PIL import Image


def put(folder, *names):
    for seed, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(png(noise(24, 32, 3, seed=seed), [0]))


def files(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def statuses(done):
    return {line["input"]: line["status"] for line in map(json.loads, done.stdout.splitlines())}


@pytest.mark.parametrize("count", [2, 20])
def test_each_output_is_what_convert_gives(pixcl, tmp_path, count):
    put(tmp_path, "logo.png", *[f"in/deep/{i}.png" for i in range(count)])
    steps = ["-resize", "200%", "logo.png", "-gravity", "southeast", "-composite", "-quality", "70"]
    done = pixcl("batch", "--threads", 2, "in", "--out", "web", "--format", "webp", *steps)
    assert (done.stdout, done.stderr) == ("", f"{count} converted\n")
    for i in range(count):
        wanted = pixcl("convert", f"in/deep/{i}.png", *steps, "webp:-", text=False).stdout
        assert (tmp_path / f"web/deep/{i}.webp").read_bytes() == wanted


def test_an_image_among_the_steps_is_read_once(pixcl, tmp_path):
    put(tmp_path, "a.png", "b.png")
    logo = png(noise(4, 4, 4), [0])
    pixcl("batch", "a.png", "b.png", "--out", "out", "-", "-composite", input=logo, text=False)
    assert files(tmp_path / "out") == ["a.png", "b.png"]


def test_bad_and_other_files_stop_nothing(pixcl, tmp_path):
    put(tmp_path, "in/a.JPG", "in/unnamed", "in/z.png", os.fsdecode(b'in/"\xff.png'))
    for name in "bad.png", "notes.txt", "._a.JPG":
        (tmp_path / "in" / name).write_text("text")
    (tmp_path / "in" / "loop").symlink_to(".")
    done = pixcl("batch", "in", "missing.png", "--out", "out", "--json", status=2)
    assert statuses(done) == {
        **dict.fromkeys(["in/a.JPG", "in/unnamed", "in/z.png", 'in/"\\xff.png'], "converted"),
        **dict.fromkeys(["in/bad.png", "missing.png"], "failed"),
        **dict.fromkeys(["in/notes.txt", "in/._a.JPG"], "skipped"),
    }
    assert "pixcl: in/bad.png: not a picture" in done.stderr
    assert done.stderr.endswith("4 converted, 2 skipped as other kinds of file, 2 failed\n")
    assert files(tmp_path / "out")[1:] == ["a.JPG", "unnamed.png", "z.png"]
    assert Image.open(tmp_path / "out" / "a.JPG").format == "JPEG"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("in --out out --format webp", "in/a.jpg and in/a.png would both be written to out/a.webp"),
        ("in --out in", " is an input"),
        ("in/b.png --out in/../in", "is an input"),
        ("in/b.png --out . ./b.png -composite", "is an input"),
        ("in --out out -blurr 1", "'-blur'"),
        ("in --out out absent.png -composite", "absent.png"),
        ("in -flip --out out", "steps go after"),
        ("in --out out --format psd", "'psd'"),
        ("in --out out --shard 0/2", "from 1 to N"),
        ("in --out b.png", "not a folder"),
        ("--from absent --out out", "absent"),
        ("--out out", "before --out"),
        ("in", "--out"),
    ],
)
def test_mistakes_are_refused_once_and_before_any_work(pixcl, tmp_path, words, cause):
    put(tmp_path, "b.png", "in/a.jpg", "in/a.png", "in/b.png")
    before = files(tmp_path)
    [message] = pixcl("batch", *words.split(), status=2).stderr.splitlines()
    assert cause in message
    assert files(tmp_path) == before


def test_an_output_folder_inside_the_input_is_not_read_back(pixcl, tmp_path):
    put(tmp_path, "in/a.png")
    for _ in range(2):
        pixcl("batch", "in", "--out", "in/small")
    assert files(tmp_path / "in") == ["a.png", "small/a.png"]


def test_a_list_as_windows_saves_it(pixcl, tmp_path):
    put(tmp_path, "x/a b.png", "folder/sub/c.png")
    (tmp_path / "list").write_bytes(b"\xef\xbb\xbfx/a b.png\r\n\r\nfolder")
    pixcl("batch", "--from", "list", "--out", "out")
    assert files(tmp_path / "out") == ["a b.png", "sub/c.png"]


def test_shards_share_the_list(pixcl, tmp_path):
    names = [f"in/{i}.png" for i in range(7)]
    put(tmp_path, *names)
    shares = [
        statuses(pixcl("batch", "in", "--out", "out", "--json", "--shard", f"{i}/3"))
        for i in (1, 2, 3)
    ]
    assert [len(share) for share in shares] == [3, 2, 2]
    assert sorted(name for share in shares for name in share) == names


def test_a_killed_run_is_resumed(pixcl, tmp_path):
    put(tmp_path, *[f"in/{i}.png" for i in range(40)])
    words = ["batch", "--threads", "2", "in", "--out", "out", "-resize", "1500%", "--json"]
    with subprocess.Popen(
        [pixcl.path, *words], cwd=tmp_path, env=pixcl.env, stdout=subprocess.PIPE
    ) as job:
        job.stdout.readline()
        job.kill()
    finished = list((tmp_path / "out").glob("*.png"))
    for path in finished:
        Image.open(path).load()
    resumed = list(statuses(pixcl(*words, "--skip-existing")).values())
    assert (resumed.count("exists"), resumed.count("converted")) == (
        len(finished),
        40 - len(finished),
    )


def test_a_terminal_gets_a_progress_bar(pixcl, tmp_path):
    put(tmp_path, "in/a.png", "in/b.png")
    screen, terminal = pty.openpty()
    command = [pixcl.path, "batch", "in", "--out", "out"]
    subprocess.run(command, cwd=tmp_path, env=pixcl.env, stderr=terminal, check=True)
    shown = b""
    while b"converted" not in shown:
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"] 0/2" in shown
    assert b"\r\x1b[K2 converted" in shown
