"""Comparing folders, and applying a review."""

import re

import numpy as np
import pytest

import pixcl


@pytest.fixture
def folders(tmp_path, rgba):
    changed = rgba.copy()
    changed[5:7, 9:12, :3] ^= 0x80
    pictures = {"old/a.png": rgba, "new/a.png": changed, "old/b.png": rgba, "new/b.png": rgba}
    for name, picture in (pictures | {"new/deep/c.png": rgba[:9]}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        pixcl.from_array(picture).save(tmp_path / name)
    (tmp_path / "old/e.png").write_text("no picture")
    return tmp_path / "old", tmp_path / "new"


def test_each_pair_is_as_diff_finds_it(folders, tmp_path):
    options = {"metric": "psnr", "ignore": [(9, 5, 1, 1)]}
    found = pixcl.diff_folders(*folders, mask=tmp_path / "masks", **options)
    changed, same, added, broken = found.pairs
    assert [pair.status for pair in found.pairs] == ["changed", "same", "added", "unreadable"]
    assert changed.comparison == pixcl.diff(*(side / "a.png" for side in folders), **options)
    assert not same.comparison.different
    assert (added.name, added.baseline_size, added.test_size) == ("deep/c.png", None, (53, 9))
    assert "e.png" in broken.error
    assert (found.passed, found.counts["changed"]) == (False, 1)
    assert np.count_nonzero(pixcl.open(tmp_path / "masks/a.png").to_array()) == 5
    with pytest.raises(TypeError, match="passed"):
        bool(found)


def test_match_and_update(folders):
    assert pixcl.diff_folders(*folders, match="b.*").passed
    found = pixcl.diff_folders(*folders, match=["a.png", "deep/*"], update=True)
    assert [pair.updated for pair in found.pairs] == [True, True]
    assert pixcl.diff_folders(*folders, match="[abc].png").passed


def test_a_report_and_its_review(folders, tmp_path):
    old, new = folders
    pixcl.diff_folders(old, new, match="a.png", report=tmp_path / "report")
    name = re.search(r'"id":"(\w+)"', (tmp_path / "report/index.html").read_text())[1]
    done = pixcl.accept(f"{name}:1", tmp_path / "report", old)
    assert done == (pixcl.Accepted("a.png", str(old / "a.png"), "updated"),)
    assert (old / "a.png").read_bytes() == (new / "a.png").read_bytes()
    with pytest.raises(FileNotFoundError):
        pixcl.accept(f"{name}:1", tmp_path, old)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 0.1}, "^threshold: "),
        ({"match": "z*"}, "^match: no picture"),
        ({"output": "old"}, "^output: old would write into the input"),
        ({"report": "new"}, "one of the folders"),
    ],
)
def test_mistakes(folders, monkeypatch, options, message):
    monkeypatch.chdir(folders[0].parent)
    with pytest.raises(pixcl.ArgumentError, match=message):
        pixcl.diff_folders("old", "new", **options)
