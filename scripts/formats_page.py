#!/usr/bin/env python3
"""Usage: formats_page.py PIXCL > docs/formats.md"""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

INTRODUCTION = """<!-- Generated: scripts/formats_page.py build/pixcl > docs/formats.md -->

# Formats

`pixcl help FORMAT` prints one entry, and Python's `pixcl.formats()` lists them all.
[Files](files.md) has what they share: pages, tags, colour profiles and safe output."""

SETTINGS = """## Settings

The libraries take these when saving, by the name under Option. A format ignores those that it
lacks, and all take [`-depth` and `-background`](files.md#settings-for-the-output)."""


def table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def writes(entry: dict[str, Any]) -> str:
    if not entry["writable"]:
        return "Nothing"
    side = f"; up to {entry['longest_side']} pixels a side" * (entry["longest_side"] < 1 << 24)
    return f"{entry['writes']}{side}"


def settings(formats: list[dict[str, Any]]) -> list[str]:
    """A section for each set of formats that have the same ones."""
    sharing = defaultdict(list)
    for entry in formats:
        rows = tuple(
            (f"`{p['setting']}`", f"`{p['name']}`", p["help"]) for p in entry["parameters"]
        )
        if rows:
            sharing[rows].append(entry["name"])
    return [
        f"### {', '.join(names)}\n\n{table(['Setting', 'Option', 'Meaning'], rows)}"
        for rows, names in sharing.items()
    ]


def main() -> None:
    formats = json.loads(subprocess.check_output([sys.argv[1], "help", "--json"]))["formats"]
    rows = [
        [
            entry["name"],
            ", ".join(f"`{extension}`" for extension in entry["extensions"]),
            entry["reads"],
            writes(entry),
            entry["tags"] or "None",
        ]
        for entry in formats
    ]
    heads = ["Format", "Extensions", "Reads", "Writes", "Tags"]
    print(INTRODUCTION, table(heads, rows), SETTINGS, *settings(formats), sep="\n\n")


if __name__ == "__main__":
    main()
