#!/usr/bin/env python3
"""Writes the pictures of docs/filters.md, from the filters in examples/effects.svg."""

import argparse
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PHOTOGRAPH = "examples/coffee.jpg -resize 40%"
LOGO = "examples/logo.png -resize 200% -background none -gravity center -extent 240x160"
EFFECT = "-svg-filter examples/effects.svg#"

PICTURES = {
    "paper": f"{PHOTOGRAPH} {EFFECT}paper",
    "duotone": f"{PHOTOGRAPH} {EFFECT}duotone",
    "ripple": f"{PHOTOGRAPH} {EFFECT}ripple",
    "shadow": f"{LOGO} {EFFECT}shadow",
    "outline": f"{LOGO} {EFFECT}outline",
    "bevel": f"{LOGO} {EFFECT}bevel",
    "sepia": f"{PHOTOGRAPH} -css-filter 'sepia(80%) contrast(1.2)'",
    "hue": f"{PHOTOGRAPH} -css-filter 'hue-rotate(0.5turn) blur(1px)'",
    "glow": f"{LOGO} -css-filter 'invert(1) drop-shadow(0 0 6px teal)'",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pixcl", type=Path, default=ROOT / "build" / "pixcl", help="the command")
    parser.add_argument("--out", type=Path, default=ROOT / "docs", help="the folder to write in")
    options = parser.parse_args()

    folder = options.out.resolve() / "filters"
    folder.mkdir(parents=True, exist_ok=True)
    for name, steps in PICTURES.items():
        words = shlex.split(f"{steps} -background white -alpha remove -quality 85")
        command = [str(options.pixcl.resolve()), "convert", *words, str(folder / f"{name}.jpg")]
        subprocess.run(command, cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
