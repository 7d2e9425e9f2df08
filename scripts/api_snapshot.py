#!/usr/bin/env python3
"""Checks that everything released is still there: tests/release/api.txt, one promise a line.

Run it after `make test`. With --record it also adds what is new to the file. It never takes a line
out: that is done by hand, with an upgrade step in the changelog."""

import argparse
import dataclasses
import hashlib
import importlib
import inspect
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
SNAPSHOT = ROOT / "tests/release/api.txt"

# Each prints JSON, or writes it to out.json, in a folder that json_fields() lays out.
JSON_COMMANDS = {
    "help": "help --json",
    "devices": "devices --json",
    "selftest": "selftest --device cpu --json",
    "profile": "convert a/1.jpg -negate out.png --profile=out.json",
    "diff": "diff a/1.jpg b/1.jpg --metric psnr --json",
    "diff-folders": "diff a b --json",
    "batch": "batch b --out c -negate --json",
}
# Their keys are data, not fields.
MAPPINGS = ("phases", "faults")


def pixcl(command: str, folder: Path = ROOT) -> str:
    words = [str(BUILD / "pixcl"), *command.split()]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False).stdout


def c_interface() -> Iterator[str]:
    symbols = subprocess.check_output(
        ["nm", "-Dj", "--defined-only", BUILD / "libpixcl.so"], text=True
    )
    yield from (f"symbol {name}" for name in symbols.split())

    header = re.sub(r"/\*.*?\*/", "", (ROOT / "include/pixcl.h").read_text(), flags=re.DOTALL)
    yield from (f"macro {text}" for text in re.findall(r"#define (PIXCL_\w+\(.*)", header))
    header = " ".join(re.sub(r"(?m)^#.*", "", header).split())
    yield from (f"function {text}" for text in re.findall(r"PIXCL_API (.*?);", header))
    yield from (f"callback {text}" for text in re.findall(r"typedef (\w+ \w+_fn\(.*?);", header))
    yield from (f"constant {text}" for text in re.findall(r"PIXCL_\w+ = \w+", header))
    for name, body in re.findall(r"struct (\w+) \{(.*?)\}", header):
        for index, member in enumerate(body.split(";")[:-1]):
            yield f"member {name} {index}{member}"

    client = SNAPSHOT.with_name("client.c")
    yield f"unedited {client.name} {hashlib.sha256(client.read_bytes()).hexdigest()}"


def parameter_promises(owner: str, parameter: dict[str, Any]) -> Iterator[str]:
    head = f"parameter {owner} {parameter['name']}"
    yield f"{head} {parameter['type']}"
    if not parameter["required"]:
        yield f"{head} default {json.dumps(parameter['default'])}"
    if parameter["setting"]:
        yield f"{head} setting {parameter['setting']}"
    yield from (f"{head} keyword {keyword}" for keyword in parameter.get("keywords", []))


def operations() -> Iterator[str]:
    catalog = json.loads(pixcl("help --json"))
    for operation in catalog["operations"]:
        name, parameters = operation["name"], operation["parameters"]
        # As one line, so that a new required parameter is a change and not an addition.
        yield f"operation {name} requires {[p['name'] for p in parameters if p['required']]}"
        for parameter in parameters:
            yield from parameter_promises(name, parameter)
    for parameter in catalog["save_options"]:
        yield from parameter_promises("(saving)", parameter)
    yield from (f"step {step['name']} takes {step['words']}" for step in catalog["steps"])


def flags() -> Iterator[str]:
    listing = pixcl("help").partition("Commands:\n")[2].partition("\n\n")[0]
    for command in re.findall(r"(?m)^  (\w+)", listing):
        yield f"command {command}"
        for flag in re.findall(r"(?m)^  (--[\w-]+)", pixcl(f"help {command}")):
            yield f"flag {command} {flag}"


def paths_in(value: Any, path: str) -> Iterator[str]:
    yield path
    if isinstance(value, list):
        for item in value:
            yield from paths_in(item, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith(MAPPINGS):
        for key, item in value.items():
            yield from paths_in(item, f"{path}.{key}")


def json_fields() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in "ab":
            (folder / name).mkdir()
            shutil.copy(ROOT / "examples/coffee.jpg", folder / name / "1.jpg")
            (folder / name / "damaged.png").write_text(name)
        pixcl("convert a/1.jpg -blur 0x1 b/1.jpg", folder)
        for name, command in JSON_COMMANDS.items():
            text = pixcl(command, folder) or (folder / "out.json").read_text()
            while text := text.lstrip():
                value, end = json.JSONDecoder().raw_decode(text)
                yield from paths_in(value, f"json {name}")
                text = text[end:]
            (folder / "out.json").unlink(missing_ok=True)


def python_promises(name: str, value: Any) -> Iterator[str]:
    yield f"python {name}"
    if dataclasses.is_dataclass(value):
        yield from (f"python {name}.{field.name}" for field in dataclasses.fields(value))
    elif inspect.isclass(value) and not issubclass(value, Exception):
        for member in dir(value):
            if not member.startswith("_") or f"{name}.{member}" == "pixcl.Context.__init__":
                yield from python_promises(f"{name}.{member}", getattr(value, member))
    elif inspect.isfunction(value):
        for index, parameter in enumerate(inspect.signature(value).parameters.values()):
            yield f"python {name}({parameter.name})"
            if parameter.kind not in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD):
                yield f"python {name}({parameter.name}) position {index}"


def python_interface() -> Iterator[str]:
    sys.path.insert(0, str(BUILD / "python"))
    for module in map(importlib.import_module, ("pixcl", "pixcl.dask")):
        for name in module.__all__:
            yield from python_promises(f"{module.__name__}.{name}", getattr(module, name))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true", help="add what is new to the snapshot")
    record = parser.parse_args().record

    released = set(SNAPSHOT.read_text().splitlines())
    present = {*c_interface(), *operations(), *flags(), *json_fields(), *python_interface()}
    for line in sorted(released - present):
        print(f"removed or changed: {line}")
    print(f"{len(released & present)} promises are kept, and {len(present - released)} are new.")
    if record:
        SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(released | present)))
    elif present - released:
        print("Before a release, add the new ones with --record.")
    return 1 if released - present else 0


if __name__ == "__main__":
    sys.exit(main())
