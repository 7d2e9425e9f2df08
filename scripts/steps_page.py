#!/usr/bin/env python3
"""Print docs/steps.md, made from the tables of a pixcl program.

scripts/steps_page.py build/pixcl > docs/steps.md
"""

import argparse
import json
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

RULES = Path(__file__).with_name("steps_rules.md")
NOTICE = "<!-- Generated: scripts/steps_page.py build/pixcl > docs/steps.md -->"


def prose(text: str) -> str:
    """Keep a table's plain text from being read as Markdown or HTML."""
    return re.sub(r"([\\*_`<\[])", r"\\\1", text)


def paragraph(text: str) -> str:
    wrapped = textwrap.fill(text, 100, break_on_hyphens=False, break_long_words=False)
    return re.sub(r"^([-+>]) ", r"\\\1 ", wrapped, flags=re.MULTILINE)


def table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    cells = ([cell.replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def accepted(param: Entry) -> str:
    if "keywords" in param:
        return ", ".join(f"`{keyword}`" for keyword in param["keywords"])
    if "min" in param:
        return f"{param['type']}, {param['min']:.10g} to {param['max']:.10g}"
    return str(param["type"])


def default(param: Entry) -> str:
    if param["required"]:
        return "required"
    return f"`{param['default']}`" if param.get("default") else ""


def usage(step: Entry) -> str:
    return f"{step['name']}{' ' if step['words'] else ''}{step.get('syntax') or ''}"


def parameter_row(param: Entry, has_steps: bool) -> list[str]:
    name = f"`{param['name']}`"
    if has_steps and param.get("setting"):
        return [name, f"as [`{param['setting']}`](#settings)", default(param), prose(param["help"])]
    return [name, accepted(param), default(param), prose(param["help"])]


def step_blocks(step: Entry, summary: str) -> Iterator[str]:
    own_help = "" if step["help"] == summary else step["help"].removeprefix(f"{summary}. ")
    meaning = f": {prose(own_help)}." if own_help else ""
    yield paragraph(f"`{usage(step)}`{meaning}")
    if step.get("example"):
        yield f"    pixcl convert in.png {step['example']} out.png"


def operation_blocks(operation: Entry, steps: list[Entry]) -> Iterator[str]:
    yield f"### {operation['name']}"
    yield paragraph(f"{prose(operation['help'])}.")
    for step in steps:
        yield from step_blocks(step, operation["help"])
    if operation["parameters"]:
        rows = (parameter_row(param, bool(steps)) for param in operation["parameters"])
        yield table(["Parameter", "Values", "Default", "Meaning"], rows)
    if operation.get("departures"):
        yield paragraph(f"**Departures from ImageMagick.** {prose(operation['departures'])}")


def steps_of(catalog: Entry, operation: str | None) -> list[Entry]:
    return [step for step in catalog["steps"] if step.get("operation") == operation]


def readers(catalog: Entry, setting: str) -> str:
    def reads(params: list[Entry]) -> bool:
        return any(param.get("setting") == setting for param in params)

    names = [
        f"`{step['name']}`"
        for operation in catalog["operations"]
        if reads(operation["parameters"])
        for step in steps_of(catalog, operation["name"])
    ]
    return ", ".join(names + ["the output"] * reads(catalog["save_options"]))


def setting_row(catalog: Entry, param: Entry) -> list[str]:
    name = param["setting"]
    meaning = prose(param["help"])
    return [f"`{name}`", accepted(param), default(param), meaning, readers(catalog, name)]


def index_row(step: Entry) -> list[str]:
    anchor = step.get("operation") or "list-steps"
    return [f"[`{step['name']}`](#{anchor})", prose(step["help"].split(". ")[0])]


def page_blocks(catalog: Entry) -> Iterator[str]:
    yield NOTICE
    yield RULES.read_text(encoding="utf-8").rstrip()
    yield "## Settings"
    settings = (setting_row(catalog, param) for param in catalog["settings"])
    yield table(["Setting", "Values", "Default", "Meaning", "Read by"], settings)
    yield "## Index"
    yield table(["Step", "What it does"], map(index_row, catalog["steps"]))
    yield "## List steps"
    for step in steps_of(catalog, None):
        yield from step_blocks(step, "")
    for heading, spelled in (("Operations", True), ("Operations of the library alone", False)):
        chosen = [
            op for op in catalog["operations"] if bool(steps_of(catalog, op["name"])) == spelled
        ]
        if chosen:
            yield f"## {heading}"
        for operation in chosen:
            yield from operation_blocks(operation, steps_of(catalog, operation["name"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pixcl", type=Path, help="the pixcl program")
    program = parser.parse_args().pixcl
    catalog = json.loads(subprocess.check_output([program, "help", "--json"]))
    sys.stdout.buffer.write(("\n\n".join(page_blocks(catalog)) + "\n").encode())


if __name__ == "__main__":
    main()
