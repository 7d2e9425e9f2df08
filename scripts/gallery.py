#!/usr/bin/env python3
"""Writes docs/gallery.md and its pictures, by running each step's example on a photograph."""

import argparse
import html
import json
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PHOTOGRAPH = "examples/coffee.jpg -resize 40%"
FINISH = "-background white -alpha remove -quality 85"
COLUMNS = 3

INTRODUCTION = f"""\
# Gallery

Each picture is the first result of this command, with transparency shown as white.
[Steps](steps.md) has the arguments, and `scripts/gallery.py` writes this page.

    pixcl convert {PHOTOGRAPH} STEPS out.jpg
"""

# A repair shows only on a flawed picture.
NOISY = "-seed 1 -attenuate 0.5 +noise Gaussian"
FADED = "-level -60%,160%"
FLAWS = {"-despeckle": NOISY, "-wavelet-denoise": NOISY, "-normalize": FADED}


@dataclass(frozen=True)
class Exhibit:
    name: str
    steps: str

    @property
    def file(self) -> str:
        return f"gallery/{self.name}.jpg"


def run(pixcl: Path, *words: str) -> bytes:
    return subprocess.run([pixcl, *words], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout


def file_name(step: str) -> str:
    return step.replace("+", "plus-").strip("-:")


def list_exhibits(pixcl: Path) -> Iterator[Exhibit]:
    yield Exhibit("original", "")
    catalog = json.loads(run(pixcl, "help", "--json"))
    shown = {each["name"] for each in catalog["operations"] if not each["uses_fonts"]}
    original = run(pixcl, "convert", *shlex.split(PHOTOGRAPH), "pam:-")
    for step in catalog["steps"]:
        if step["operation"] not in shown or not step["example"]:
            continue
        if (
            run(pixcl, "convert", *shlex.split(f"{PHOTOGRAPH} {step['example']}"), "pam:-")
            == original
        ):
            continue
        name, flaw = file_name(step["name"]), FLAWS.get(step["name"])
        if flaw:
            yield Exhibit("noisy" if flaw == NOISY else "faded", flaw)
        yield Exhibit(name, f"{flaw} {step['example']}" if flaw else step["example"])


def cell(exhibit: Exhibit) -> str:
    caption = f"<code>{html.escape(exhibit.steps, quote=False)}</code>"
    return (
        f'<td align="center" valign="top" width="{100 // COLUMNS}%">'
        f'<img src="{exhibit.file}" alt="{exhibit.name}"><br>'
        f"{caption if exhibit.steps else 'No steps'}</td>"
    )


def page(exhibits: list[Exhibit]) -> str:
    lines = [INTRODUCTION, "<table>"]
    for first in range(0, len(exhibits), COLUMNS):
        lines += ["<tr>", *map(cell, exhibits[first : first + COLUMNS]), "</tr>"]
    return "\n".join([*lines, "</table>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pixcl", type=Path, default=ROOT / "build" / "pixcl", help="the command")
    parser.add_argument("--out", type=Path, default=ROOT / "docs", help="the folder to write in")
    options = parser.parse_args()
    pixcl, out = options.pixcl.resolve(), options.out.resolve()

    exhibits = list(dict.fromkeys(list_exhibits(pixcl)))
    (out / "gallery").mkdir(parents=True, exist_ok=True)
    for exhibit in exhibits:
        words = shlex.split(f"{PHOTOGRAPH} {exhibit.steps} -delete 1--1 {FINISH}")
        run(pixcl, "convert", *words, str(out / exhibit.file))
    (out / "gallery.md").write_text(page(exhibits), encoding="utf-8")


if __name__ == "__main__":
    main()
