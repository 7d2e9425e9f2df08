"""`pixcl help`, and the reference page that is made from the same tables."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def catalog(pixcl):
    return json.loads(pixcl("help", "--json").stdout)


def flowed(text):
    return " ".join(text.split())


def test_the_overview_lists_every_step_and_setting(pixcl, catalog):
    overview = pixcl("help").stdout
    labels = {line.split()[0] for line in overview.splitlines() if line.startswith("  ")}
    assert {"convert", "help", "--device"} <= labels
    assert {step["name"] for step in catalog["steps"]} <= labels
    assert {setting["setting"].split()[0] for setting in catalog["settings"]} <= labels
    assert max(map(len, overview.splitlines())) <= 80
    assert pixcl("--help").stdout == pixcl("-h").stdout == overview


def test_each_step_shows_its_grammar_parameters_example_and_departures(pixcl, catalog):
    operations = {operation["name"]: operation for operation in catalog["operations"]}
    for step in catalog["steps"]:
        page = flowed(pixcl("help", step["name"]).stdout)
        operation = operations.get(step.get("operation"), {})
        assert page.startswith(f"Usage: {step['name']}")
        texts = [step.get("syntax"), step["help"], step["example"], operation.get("departures")]
        texts += [param["help"] for param in operation.get("parameters", [])]
        for text in filter(None, texts):
            assert flowed(text) in page


def test_every_operation_and_setting_has_help(pixcl, catalog):
    for operation in catalog["operations"]:
        page = flowed(pixcl("help", operation["name"]).stdout)
        assert all(flowed(param["help"]) in page for param in operation["parameters"])
    for setting in catalog["settings"]:
        assert flowed(setting["help"]) in flowed(pixcl("help", setting["setting"]).stdout)


def test_ranges_defaults_and_readers_are_shown(pixcl):
    assert "From 0 to 2000. Default: 1." in flowed(pixcl("help", "blur").stdout)
    gravity = flowed(pixcl("help", "+gravity").stdout)
    assert "One of NorthWest, North," in gravity
    assert {"-crop", "-extent", "-composite"} <= set(gravity.split("Read by: ")[1].split())


@pytest.mark.parametrize("name", ["color-matrix", "color_matrix", "-Color-Matrix"])
def test_a_step_is_found_however_it_is_spelled(pixcl, name):
    assert pixcl("help", name).stdout == pixcl("help", "-color-matrix").stdout


def test_a_command_describes_itself(pixcl):
    page = pixcl("help", "convert").stdout
    assert page.startswith("Usage: pixcl convert [OPTION]...")
    assert "--profile[=FILE.json]" in page
    assert pixcl("convert", "--help").stdout == page


@pytest.mark.parametrize(
    ("typed", "meant"), [("-resise", "-resize"), ("-gravty", "-gravity"), ("convrt", "convert")]
)
def test_a_mistyped_name_suggests_the_nearest(pixcl, typed, meant):
    done = pixcl("help", typed, status=2)
    assert f"'{typed}'; did you mean '{meant}'?" in done.stderr
    assert done.stdout == ""


def test_every_example_runs(pixcl, catalog):
    (pixcl.folder / "examples").symlink_to(ROOT / "examples")
    pixcl("convert", "-size", "320x240", "xc:teal", "-seed", "1", "+noise", "Gaussian", "in.png")
    for number, step in enumerate(catalog["steps"]):
        words = shlex.split(step["example"])
        assert any(word.startswith(step["name"]) for word in words)
        pixcl("convert", "in.png", *words, f"{number}.png")
        assert (pixcl.folder / f"{number}.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["steps", "formats", "imagemagick"])
def test_the_reference_page_is_current(pixcl, name):
    script = ROOT / "scripts" / f"{name.removeprefix('image')}_page.py"
    page = subprocess.check_output([sys.executable, script, pixcl.path], encoding="utf-8")
    current = page == (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    assert current, f"run: scripts/{script.name} build/pixcl > docs/{name}.md"


def test_a_format_is_a_topic(pixcl):
    assert "WebP" in pixcl("help").stdout
    text = pixcl("help", "webp").stdout
    assert (".webp" in text, "-quality" in text) == (True, True)


def test_each_setting_is_listed_once_and_define_gives_every_key(pixcl):
    names = [entry["setting"] for entry in json.loads(pixcl("help", "--json").stdout)["settings"]]
    assert len(names) == len(set(names))
    keys = [name for name in names if name.startswith("-define ")]
    assert pixcl("help", "-define").stdout.count("Usage: -define ") == len(keys) > 1
