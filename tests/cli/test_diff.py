"""pixcl diff as a command: statuses, folders, and the files that it writes."""

import csv
import json
import os
import pty
import subprocess
from xml.etree import ElementTree

import pytest
from PIL import Image

STATUSES = {
    "added.png": "added",
    "broken.png": "unreadable",
    "deep/er/changed.png": "changed",
    "removed.png": "removed",
    "resized.png": "resized",
    "same.png": "same",
    "stored-otherwise.png": "same",
}


def draw(path, spots=0, size=(40, 30), mode="RGB"):
    image = Image.new("RGB", size, "teal")
    image.paste("white", (3, 5, 3 + spots, 6))
    path.parent.mkdir(parents=True, exist_ok=True)
    image.convert(mode).save(path)


@pytest.fixture
def folders(pixcl):
    old, new = pixcl.folder / "old", pixcl.folder / "new"
    for name in STATUSES:
        draw(old / name)
        draw(new / name)
    (old / "added.png").unlink()
    (new / "removed.png").unlink()
    (new / "broken.png").write_bytes((old / "broken.png").read_bytes()[:60])
    draw(new / "deep/er/changed.png", spots=7)
    draw(new / "resized.png", size=(40, 32))
    draw(new / "stored-otherwise.png", mode="RGBA")
    (new / "notes.txt").write_text("not a picture")
    return old, new


def statuses(done):
    return {pair["name"]: pair["status"] for pair in json.loads(done.stdout)["pairs"]}


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.usefixtures("folders")
def test_two_files(pixcl):
    assert pixcl("diff", "old/same.png", "new/same.png").stdout == "same: no pixel differs\n"
    done = pixcl("diff", "old/same.png", "new/deep/er/changed.png", status=1)
    assert done.stdout == "changed: 7 of 1200 pixels differ (0.583%), within 7x1+3+5\n"


def test_standard_streams(pixcl, folders):
    test = (folders[1] / "deep/er/changed.png").read_bytes()
    done = pixcl("diff", "old/same.png", "-", "--mask", "png:-", input=test, text=False, status=1)
    assert done.stdout.startswith(b"\x89PNG")
    assert done.stdout[-8:-4] == b"IEND"
    assert b"7 of 1200" in done.stderr


@pytest.mark.usefixtures("folders")
@pytest.mark.parametrize("baseline", ["old/broken.png", "new/broken.png"])
def test_damage_is_never_equal(pixcl, baseline):
    done = pixcl("diff", baseline, "new/broken.png", "--json", "--mask", "mask.png", status=2)
    assert "new/broken.png" in done.stderr
    assert not done.stdout
    assert not (pixcl.folder / "mask.png").exists()


def test_damage_below_the_overlap_is_found(pixcl):
    tall = pixcl.folder / "tall.png"
    Image.effect_noise((64, 9000), 50).save(tall)
    tall.write_bytes(tall.read_bytes()[:-2000])
    Image.new("L", (64, 8)).save(pixcl.folder / "short.png")
    assert "tall.png" in pixcl("diff", "short.png", "tall.png", status=2).stderr


@pytest.mark.usefixtures("folders")
def test_each_pair_is_reported_as_what_it_is(pixcl):
    done = pixcl("diff", "old", "new", "--json", status=2)
    assert list(statuses(done).items()) == list(STATUSES.items())
    assert "new/broken.png" in done.stderr
    assert json.loads(done.stdout)["counts"]["same"] == 2

    lines = pixcl("diff", "old", "new/", status=2).stdout.splitlines()
    assert [line.split()[0] for line in lines[:-1]] == list(STATUSES.values())[:5]
    assert lines[-1].endswith("2 same, 1 changed, 1 resized, 1 added, 1 removed, 1 unreadable")


@pytest.mark.usefixtures("folders")
@pytest.mark.parametrize(
    ("globs", "names", "status"),
    [
        (["s*"], ["same.png", "stored-otherwise.png"], 0),
        (["deep/*"], ["deep/er/changed.png"], 1),
        (["changed.*", "added*"], ["added.png", "deep/er/changed.png"], 1),
        (["removed.png"], ["removed.png"], 1),
    ],
)
def test_match(pixcl, globs, names, status):
    options = [f"--match={glob}" for glob in globs]
    assert list(statuses(pixcl("diff", "old", "new", "--json", *options, status=status))) == names


def test_no_changed_picture_is_passed_over_for_its_name_or_format(pixcl):
    for spots, side in enumerate([pixcl.folder / "old", pixcl.folder / "new"]):
        draw(side / "spinner.gif", spots)
        (side / "still.psd").write_bytes(b"8BPS\0\1" + bytes(40))
        draw(side / "shot.png", spots)
        (side / "shot.png").rename(side / "shot.001")
        (side / "notes.txt").write_text(str(spots))
    done = pixcl("diff", "old", "new", "--json", status=2)
    assert statuses(done) == {
        "shot.001": "changed",
        "spinner.gif": "changed",
        "still.psd": "unreadable",
    }
    assert "Photoshop files are not supported" in done.stderr


@pytest.mark.usefixtures("folders")
def test_pictures_of_folders(pixcl):
    pixcl("diff", "old", "new", "--mask", "masks", "--output", "out/lays", status=2)
    for folder in ("masks", "out/lays"):
        assert sorted(contents(pixcl.folder / folder)) == ["deep/er/changed.png", "resized.png"]
    assert Image.open(pixcl.folder / "masks/resized.png").getbbox() == (0, 30, 40, 32)


@pytest.mark.usefixtures("folders")
def test_tables(pixcl):
    pixcl("diff", "old", "new", "--csv", "out/r.csv", "--junit", "out/r.xml", status=2)
    with (pixcl.folder / "out/r.csv").open(newline="") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    assert {name: row["status"] for name, row in rows.items()} == STATUSES
    changed = rows["deep/er/changed.png"]
    assert [changed[key] for key in ("different_pixels", "max_red", "box_y")] == ["7", "255", "5"]
    assert rows["broken.png"]["different_pixels"] == ""
    assert "new/broken.png" in rows["broken.png"]["error"]

    suite = ElementTree.parse(pixcl.folder / "out/r.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["7", "4", "1"]
    assert {c.get("name"): c[0].get("type") if len(c) else "same" for c in suite} == STATUSES


@pytest.mark.parametrize(
    ("name", "shown", "cell_prefix"),
    [
        ('=HYPERLINK("x","y").png', None, "'"),
        ("-1+1.png", None, "'"),
        ("<b a='1'>&amp;, 100%s é€😀.png", None, ""),
        ("line\nbreak\x1b.png", r"line\x0abreak\x1b.png", ""),
        (os.fsdecode(b"caf\xe9\xed\xa0\x80.png"), r"caf\xe9\xed\xa0\x80.png", ""),
    ],
)
def test_names_stay_text(pixcl, name, shown, cell_prefix):
    draw(pixcl.folder / "old" / name)
    draw(pixcl.folder / "new" / name, spots=1)
    shown = shown or name
    done = pixcl("diff", "old", "new", "--json", "--csv", "r.csv", "--junit", "r.xml", status=1)
    assert statuses(done) == {shown: "changed"}
    assert ElementTree.parse(pixcl.folder / "r.xml").find(".//testcase").get("name") == shown
    with (pixcl.folder / "r.csv").open(newline="", encoding="utf-8") as file:
        assert [row["name"] for row in csv.DictReader(file)] == [cell_prefix + shown]


def test_update(pixcl, folders):
    old, new = folders
    (new / "added-broken.png").write_bytes((new / "broken.png").read_bytes())
    draw(new / "fresh/folder.png")
    (old / "resized.png").rename(pixcl.folder / "linked.png")
    (old / "resized.png").symlink_to("../linked.png")
    (pixcl.folder / "linked.png").chmod(0o640)
    before, tests = contents(old), contents(new)

    pixcl("diff", "old", "new", "--update", "--report", "report", status=2)
    copied = ["added.png", "deep/er/changed.png", "fresh/folder.png", "resized.png"]
    assert contents(old) == {**before, **{name: tests[name] for name in copied}}
    assert contents(new) == tests
    assert (old / "resized.png").is_symlink()
    assert (pixcl.folder / "linked.png").stat().st_mode & 0o777 == 0o640
    assert before["resized.png"] in contents(pixcl.folder / "report").values()


def test_a_report_replaces_only_its_own_pictures(pixcl, folders):
    report = folders[1] / "report"
    pixcl("diff", "old", "new", "--report", report, status=2)
    draw(report / "pixcl-pictures/mine.png")
    done = pixcl("diff", "old", "new", "--report", report, "--match", "*[es].png", "--json")
    assert set(statuses(done).values()) == {"same"}
    assert list(contents(report / "pixcl-pictures")) == ["mine.png"]


@pytest.mark.usefixtures("folders")
def test_a_progress_bar_is_for_terminals(pixcl):
    leader, follower = pty.openpty()
    command = [pixcl.path, "diff", "old", "old"]
    env = {**pixcl.env, "TERM": "xterm"}
    subprocess.run(command, cwd=pixcl.folder, env=env, stderr=follower, check=True)
    os.write(follower, b"end")
    assert b"0/6" in os.read(leader, 4096)
    os.close(leader)
    os.close(follower)
    assert pixcl("diff", "old", "old").stderr == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("old", "two files or two folders"),
        ("old new/same.png", "old is a folder, but new/same.png is not"),
        ("old/same.png absent.png", "absent.png"),
        ("old new --metric pixelmach", "did you mean pixelmatch"),
        ("old new --threshold 0.1", "--threshold: the metric exact takes none"),
        ("old new --metric oklab --threshold 10", "limits of 0 to 1"),
        ("old new --metric ssim --threshold 0.9 --allow 5", "--allow"),
        ("old new --ignore 1,2,3", "--ignore: expected X,Y,WIDTH,HEIGHT"),
        ("old new --ignore 1,2,-3,4", "negative"),
        ("old new --allow 0.5", "--allow: expected a whole number"),
        ("old new --allow 101%", "--allow"),
        ("old new --match *.jpg", "no picture"),
        ("old new --output old", "would write into the input"),
        ("old new --mask new/masks", "would write into the input"),
        ("old new --report r --csv r/pixcl-pictures/r.csv", "belongs to the report"),
        ("old new --report=", "needs a folder"),
        ("old new --mask=", "--mask needs a path"),
        ("old new --report new", "one of the folders"),
        ("old new --csv r --junit r", "--csv and --junit would both be written to r"),
        ("old new --json --csv -", "only one result"),
        ("old/same.png new/same.png --output ./old/same.png", "old/same.png is an input"),
        ("old/same.png new/same.png --mask png:old/same.png", "old/same.png is an input"),
        ("old/same.png new/notes.txt --update", "same extension"),
        ("old/same.png new/same.png --csv new/notes.txt/r.csv", "r.csv: cannot create"),
    ],
)
@pytest.mark.usefixtures("folders")
def test_mistakes(pixcl, arguments, message):
    before = contents(pixcl.folder)
    assert message in pixcl("diff", *arguments.split(), status=2).stderr
    assert contents(pixcl.folder) == before
