#!/usr/bin/env python3
"""Print docs/imagemagick.md, made from the tables of a pixcl program.

scripts/magick_page.py build/pixcl > docs/imagemagick.md
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from steps_page import Entry, paragraph, prose, steps_of, table

HEAD = Path(__file__).with_name("magick_head.md")
NOTICE = "<!-- Generated: scripts/magick_page.py build/pixcl > docs/imagemagick.md -->"
TOOLS = ["identify", "mogrify", "composite", "montage", "compare"]


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(set(names), key=lambda n: (n.lstrip("+-"), n)))


def tool_row(program: Path, tool: str) -> list[str]:
    page = subprocess.check_output([program, "help", tool], encoding="utf-8")
    _, summary, *rest = page.partition("\nOptions of every command")[0].split("\n\n")
    options = re.findall(r"(?m)^  ([-+][\w-]+)", "".join(rest))
    return [f"`{tool}`", prose(" ".join(summary.split())), listed(options)]


def departure_rows(catalog: Entry) -> Iterator[list[str]]:
    for operation in catalog["operations"]:
        names = [step["name"] for step in steps_of(catalog, operation["name"])]
        if names and operation.get("departures"):
            yield [listed(names), prose(operation["departures"])]


def page_blocks(program: Path) -> Iterator[str]:
    catalog = json.loads(subprocess.check_output([program, "help", "--json"]))
    settings = [setting["setting"] for setting in catalog["settings"]]
    keys = [name.removeprefix("-define ") for name in settings if name.startswith("-define ")]
    yield NOTICE
    yield HEAD.read_text(encoding="utf-8").rstrip()
    yield "## Tools"
    yield "Each takes every step and setting, and these options of its own."
    yield table(["Tool", "What it does", "Options"], (tool_row(program, tool) for tool in TOOLS))
    yield "## Steps"
    yield "[The reference](steps.md) describes each of these, and the settings."
    yield paragraph(listed(step["name"] for step in catalog["steps"]))
    yield "## Settings"
    yield paragraph(listed(name for name in settings if not name.startswith("-define ")))
    yield paragraph(f"The keys of `-define`: {listed(keys)}")
    yield "## Where results differ"
    rows = sorted(departure_rows(catalog), key=lambda row: row[0].lstrip("`+-"))
    yield table(["Steps", "Departures from ImageMagick"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pixcl", type=Path, help="the pixcl program")
    sys.stdout.buffer.write(("\n\n".join(page_blocks(parser.parse_args().pixcl)) + "\n").encode())


if __name__ == "__main__":
    main()
