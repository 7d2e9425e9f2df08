"""The plugin for pytest, in projects of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap

import pytest
from release.examples import blocks

import pixcl

from .conftest import ROOT

SNAPSHOTS = "__image_snapshots__"


@pytest.fixture
def run(tmp_path):
    """Runs pytest in tmp_path/project, and checks that it leaves no scratch files."""
    (tmp_path / "project").mkdir()
    (tmp_path / "scratch").mkdir()

    def run(*args, status=0, ci=""):
        env = {**os.environ, "CI": ci, "TMPDIR": str(tmp_path / "scratch")}
        env |= {"PYTHONPATH": str(ROOT / "build/python"), "PYTHONDONTWRITEBYTECODE": "1"}
        env |= {
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_PLUGINS": "pytest_pixcl,xdist.plugin",
        }
        command = [sys.executable, "-m", "pytest", *args]
        done = subprocess.run(
            command, cwd=tmp_path / "project", env=env, capture_output=True, text=True, check=False
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert not list(tmp_path.glob("scratch/pixcl-*"))
        return done.stdout

    return run


@pytest.fixture
def project(run, tmp_path):
    return tmp_path / "project"


@pytest.fixture
def example(project):
    skipped = shutil.ignore_patterns("pixcl-report", "__pycache__")
    return shutil.copytree(ROOT / "examples/pytest", project, ignore=skipped, dirs_exist_ok=True)


def write(path, code):
    path.write_text("import numpy as np, pytest\n" + textwrap.dedent(code))


def baselines(project):
    return {path.name: path.read_bytes() for path in project.glob(f"{SNAPSHOTS}/*/*")}


def results(folder):
    page = (folder / "index.html").read_text()
    return json.loads(re.search('application/json">(.*?)</script>', page)[1])


def test_the_example_from_a_change_to_its_approval(run, example):
    assert "5 same" in run(ci="true")
    before = baselines(example)
    charts = example / "charts.py"
    charts.write_text(charts.read_text().replace("47, 95, 224", "224, 95, 47"))
    output = run("-n2", status=1)
    assert "3 failed, 1 passed" in output
    assert re.search(r"test_sorting.rising.png: \d+ of 28800 pixels differ", output)
    assert baselines(example) == before

    found = results(example / "pixcl-report")
    assert (found["counts"]["changed"], found["counts"]["same"]) == (3, 1)
    assert {each["metric"] for each in found["settings"]} == {"exact", "pixelmatch"}
    review, folder = f"{found['review']['id']}:1", example / found["review"]["baselines"]
    (done,) = pixcl.accept(review, example / "pixcl-report", folder)
    assert done.outcome == "updated"
    assert len(baselines(example).items() - before.items()) == 1

    assert "baselines written: 3" in run("-n2", "--update-snapshots", "test_charts.py", ci="1")
    assert "5 same" in run(ci="true")


def test_a_missing_baseline_fails_in_ci_and_is_created_locally(run, example):
    shutil.rmtree(example / SNAPSHOTS)
    assert "is missing" in run("--pixcl-report", "out/here", ci="true", status=1)
    assert not baselines(example)
    assert all(pair["review"] for pair in results(example / "out/here")["pairs"])
    assert "5 added; baselines written: 5" in run(ci="false")
    assert "5 same" in run(ci="true")


def test_every_snapshot_has_a_safe_name_of_its_own(run, project):
    write(
        project / "test_names.py",
        """
        IDS = ["a", "A", "a/b", "a-b", "a b", "../../x", "é", "e\\u0301", "", "x" * 300, "x" * 301]
        NAMES = ["a", "A", "..", "/", "a.b", "png:", "\\0", ""]

        def gray(level):
            return np.full((2, 2), level, np.uint8)

        @pytest.mark.parametrize("level", range(len(IDS)), ids=IDS)
        def test_ids(pixcl_snapshot, level):
            pixcl_snapshot(gray(level))

        def test_several(pixcl_snapshot):
            for level, name in enumerate([None, None, *NAMES]):
                pixcl_snapshot(gray(100 + level), name)
            with pytest.raises(ValueError, match="already has"):
                pixcl_snapshot(gray(0), "2")

        class TestClass:
            def test_several(self, pixcl_snapshot):
                pixcl_snapshot(gray(200))
        """,
    )
    run("-n2")
    names = list(baselines(project))
    assert len({name.lower() for name in names}) == len(set(baselines(project).values())) == 22
    assert all(re.fullmatch(r"\w[\w.-]{,120}\.png", name, re.ASCII) for name in names)
    assert {"test_several.png", "test_several.2.png", "test_several.a.png"} < set(names)
    assert "22 same" in run(ci="1")


def test_nothing_of_a_picture_is_lost(run, project, photo):
    code = f"""
        import pathlib, PIL.Image
        def test_kinds(pixcl_snapshot):
            pixcl_snapshot({str(photo)!r}, "path")
            pixcl_snapshot(pathlib.Path({str(photo)!r}).read_bytes(), "bytes")
            pixcl_snapshot(PIL.Image.new("RGBA", (2, 2), (1, 2, 3, 4)), "pillow")
            pixcl_snapshot(np.full((2, 2), 7.0, np.float32), "floats")
        """
    write(project / "test_kinds.py", code)
    run()
    assert baselines(project)["test_kinds.bytes.jpg"] == photo.read_bytes()
    write(project / "test_kinds.py", code.replace("7.0", "7.001"))
    assert "test_kinds.floats.tif: 4 of 4" in run(status=1)


def test_a_baseline_that_cannot_be_written_fails_the_run(run, example):
    shutil.rmtree(example / SNAPSHOTS)
    (example / SNAPSHOTS).symlink_to("nowhere")
    assert "error: " in run(status=1)


@pytest.mark.parametrize("option", ["action='store_true'", "choices=['all']"])
def test_other_projects_are_left_alone(run, project, option):
    code = f"def pytest_addoption(parser): parser.addoption('--update-snapshots', {option})"
    (project / "conftest.py").write_text(code)
    code = "import sys\ndef test_it(): assert not {'pixcl', 'numpy'} & set(sys.modules)"
    (project / "test_it.py").write_text(code)
    assert "pixcl snapshots" not in run()
    run("--update-snapshots", *["all"] * ("all" in option))
    assert not (project / "pixcl-report").exists()


def test_pixcl_does_not_import_pytest():
    code = "import sys, pixcl.testing; assert 'pytest' not in sys.modules"
    env = {**os.environ, "PYTHONPATH": str(ROOT / "build/python")}
    subprocess.run([sys.executable, "-c", code], env=env, check=True)


def test_the_manuals_example(run, project):
    [code] = blocks(ROOT / "docs/pytest.md", "python")
    browser = """
        from unittest.mock import Mock

        @pytest.fixture
        def page():
            page = Mock()
            page.locator.return_value = page
            page.screenshot.return_value = np.zeros((40, 1280, 3), np.uint8)
            return page
        """
    write(project / "test_pages.py", textwrap.dedent(browser) + code)
    run()
    assert baselines(project).keys() == {"test_shop.png", "test_shop.product.png"}
    assert "2 same" in run(ci="true")
