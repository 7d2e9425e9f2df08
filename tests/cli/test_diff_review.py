"""pixcl diff --accept, and what a report holds for its page."""

import json
import os
import re
import shutil

import numpy as np
import pytest
from PIL import Image
from test_diff import contents, draw

RESULTS = re.compile(r'(?<=type="application/json">).*?(?=</script>)')


def results(pixcl):
    return json.loads(RESULTS.search((pixcl.folder / "report/index.html").read_text())[0])


def review(pixcl, *names):
    found = results(pixcl)
    places = [str(i) for i, pair in enumerate(found["pairs"], 1) if pair["name"] in names]
    return f"{found['review']['id']}:{','.join(places)}"


def accept(pixcl, *names, status=0):
    token, baselines = review(pixcl, *names), results(pixcl)["review"]["baselines"]
    done = pixcl("diff", "--accept", token, "report", baselines, "--json", status=status)
    return {p["name"]: p.get("error", p["outcome"]) for p in json.loads(done.stdout)["pairs"]}


@pytest.fixture
def folders(pixcl):
    old, new = pixcl.folder / "old", pixcl.folder / "new"
    for spots, name in enumerate(
        ["a.png", "b.png", "deep/c.jpg", os.fsdecode(b"%41\xff\n.png")], 1
    ):
        draw(old / name)
        draw(new / name, spots)
    draw(old / "same.png")
    draw(new / "same.png")
    draw(old / "removed.png")
    draw(new / "fresh/added.webp")
    pixcl("diff", old, new, "--report", "report", status=1)
    return old, new


def test_exactly_the_accepted_baselines_change(pixcl, folders):
    old, new = folders
    before, tests = contents(old), contents(new)
    shutil.rmtree(new)
    assert results(pixcl)["review"]["baselines"] == "old"
    names = ["a.png", "deep/c.jpg", "fresh/added.webp", r"%41\xff\x0a.png", "removed.png"]
    assert accept(pixcl, *names) == dict.fromkeys(names, "updated") | {"removed.png": "removed"}
    assert contents(old) == tests | {"b.png": before["b.png"]}
    assert accept(pixcl, *names) == dict.fromkeys(names, "unchanged")


@pytest.mark.parametrize(
    ("name", "changed", "message"),
    [
        ("a.png", "old/a.png", "old/a.png has changed"),
        ("a.png", "new/a.png", "new/a.png has changed"),
        ("fresh/added.webp", "old/fresh/added.webp", "has changed"),
        ("removed.png", "old/removed.png", "has changed"),
        ("removed.png", "new/removed.png", "has changed"),
        ("a.png", "report", "not the picture that was compared"),
    ],
)
def test_a_pair_that_has_changed_since_is_refused(pixcl, folders, name, changed, message):
    if changed == "report":
        (pair,) = (pair for pair in results(pixcl)["pairs"] if pair["name"] == name)
        changed = f"report/{pair['pictures']['test']}"
    draw(pixcl.folder / changed, 20)
    before = contents(folders[0])
    outcomes = accept(pixcl, name, "b.png", status=2)
    assert message in outcomes[name]
    assert contents(folders[0]) == before | {"b.png": (folders[1] / "b.png").read_bytes()}


def test_a_baseline_that_another_pair_shares_is_refused(pixcl, folders):
    (folders[0] / "same.png").unlink()
    (folders[0] / "same.png").symlink_to("a.png")
    pixcl("diff", "old", "new", "--report", "report", status=1)
    assert "same file as old/same.png" in accept(pixcl, "a.png", status=2)["a.png"]


def test_two_files(pixcl, folders):
    pixcl("diff", "old/deep/c.jpg", "new/deep/c.jpg", "--report", "report", status=1)
    assert accept(pixcl, "new/deep/c.jpg") == {"new/deep/c.jpg": "updated"}
    assert contents(folders[0] / "deep") == contents(folders[1] / "deep")
    pixcl("diff", "old/a.png", "new/deep/c.jpg", "--report", "report", status=1)
    assert "review" not in results(pixcl)["pairs"][0]


@pytest.mark.usefixtures("folders")
@pytest.mark.parametrize(
    "file",
    ["../outside.webp", "%2e%2e/outside.webp", "a/../../x.webp", "/x.webp", "conftest.py", ""],
)
def test_a_report_names_only_pictures_among_the_baselines(pixcl, file):
    page = pixcl.folder / "report/index.html"
    page.write_text(page.read_text().replace('"file":"fresh/added.webp"', f'"file":"{file}"'))
    before = contents(pixcl.folder)
    accept(pixcl, "fresh/added.webp", status=2)
    assert contents(pixcl.folder) == before


@pytest.mark.usefixtures("folders")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(
            (f"ID:{ranges} report old", "not a review")
            for ranges in ["", "0", "8", "2-1", "1,", "2,1", "1-", "1x"]
        ),
        ("ID report old", "not a review"),
        ("ID:1-7 report old", "nothing to accept"),
        ("000000000000:1 report old", "another report"),
        ("ID:1 new old", "new/index.html"),
        ("ID:1 report elsewhere", "is not there"),
        ("ID:1 report", "the folder of baselines"),
        ("ID:1 report old --update", "takes no --update"),
    ],
)
def test_mistakes(pixcl, arguments, message):
    before = contents(pixcl.folder)
    words = arguments.replace("ID", results(pixcl)["review"]["id"]).split()
    assert message in pixcl("diff", "--accept", *words, status=2).stderr
    assert contents(pixcl.folder) == before


@pytest.mark.parametrize("count", [1, 40, 3000])
def test_the_changed_areas_hold_every_different_pixel(pixcl, count):
    random = np.random.default_rng(count)
    old, new = np.zeros((2, 3000, 2100), np.uint8)
    new[random.integers(0, 3000, count), random.integers(0, 2100, count)] = 255
    Image.fromarray(old).save(pixcl.folder / "old.png")
    Image.fromarray(new).save(pixcl.folder / "new.png")
    pixcl("diff", "old.png", "new.png", "--report", "report", status=1)
    areas = results(pixcl)["pairs"][0]["areas"]
    assert len(areas) <= 100
    assert count > 100 or len(areas) >= 0.9 * count
    for area in areas:
        inside = np.s_[
            area["y"] : area["y"] + area["height"], area["x"] : area["x"] + area["width"]
        ]
        assert all(edge.any() for edge in (*new[inside][[0, -1]], *new[inside].T[[0, -1]]))
        old[inside] = 255
    assert (old >= new).all()
