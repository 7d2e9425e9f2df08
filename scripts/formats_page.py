#!/usr/bin/env python3
"""Usage: formats_page.py PIXCL > docs/formats.md"""

import json
import subprocess
import sys
from typing import Any

INTRODUCTION = """# Formats

`pixcl help FORMAT` prints one entry, and Python's `pixcl.formats()` lists them all.
[Files](files.md) has what they share: pages, tags, colour profiles and safe output."""

SETTINGS = """## Settings

The libraries take these as options when saving, without the dash. A format ignores those that it
lacks, and all take [`-depth` and `-background`](files.md#settings-for-the-output)."""


def table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def holds(entry: dict[str, Any]) -> str:
    colors = " or ".join(word for key, word in (("gray", "grey"), ("color", "RGB")) if entry[key])
    side = f"; {entry['longest_side']} pixels a side" * (entry["longest_side"] < 1 << 24)
    return f"{colors}{', and alpha' * entry['alpha']}; up to {entry['bits']} bits{side}"


def main() -> None:
    formats = json.loads(subprocess.check_output([sys.argv[1], "help", "--json"]))["formats"]
    rows = [
        [
            entry["name"],
            ", ".join(f"`{extension}`" for extension in entry["extensions"]),
            entry["reads"],
            f"{entry['writes']}: {holds(entry)}",
            entry["tags"] or "None",
        ]
        for entry in formats
    ]
    settings = [
        [f["name"], f"`{p['setting']}`", p["help"]] for f in formats for p in f["parameters"]
    ]
    heads = ["Format", "Extensions", "Reads", "Writes", "Tags"]
    meanings = table(["Format", "Setting", "Meaning"], settings)
    print(INTRODUCTION, table(heads, rows), SETTINGS, meanings, sep="\n\n")


if __name__ == "__main__":
    main()
