#!/usr/bin/env python3
"""Checks the includes: each layer uses only those below it, and nothing goes in a circle.

A module is a .c file with the headers of its name, so that two files which each call the other
count as a circle, though their headers alone make none.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# From the bottom. Those in one group do not use each other.
LAYERS = (
    "base graph cpu,opencl engine params,tensor color codecs ops svg,diff,text steps loader "
    "selftest api cli"
)
LEVELS = {name: level for level, group in enumerate(LAYERS.split()) for name in group.split(",")}

# What only Linux or its C library has.
SYSTEM = re.compile(
    r'<linux/|"/proc/|"/sys/|\.so\.\d|\b(O_TMPFILE|MADV_\w+|sched_\w+|\w*xattr|fallocate|sync_file_range|fopencookie'
    r"|mempcpy|memrchr|strerror_r)\b"
)

PUBLIC = re.compile(r"^\w[^(\n]*\bpixcl_\w+(?=\()(?!.*;)", re.MULTILINE)

Include = tuple[Path, Path]


def layer(path: Path) -> str:
    return path.parts[path.parts[0] == "src"]


def includes_of(root: Path, path: Path) -> list[Include]:
    names = re.findall(r'^#include "(.+)"', (root / path).read_text(), re.MULTILINE)
    places = [place / name for name in names for place in (path.parent, Path("cli"), Path("src"))]
    return [(path, place) for place in places if (root / place).exists()]


def circle(includes: list[Include], unit: Callable[[Path], Path]) -> list[str]:
    graph = defaultdict(set)
    for user, used in includes:
        if unit(user) != unit(used):
            graph[unit(user)].add(unit(used))
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return ["a circle: " + " > ".join(map(str, reversed(error.args[1])))]
    return []


def faults(root: Path) -> list[str]:
    paths = [p.relative_to(root) for top in ("src", "cli") for p in (root / top).rglob("*.[ch]")]
    includes = [include for path in sorted(paths) for include in includes_of(root, path)]
    found = [
        f"{user} includes {used}, which is not below it"
        for user, used in includes
        if layer(user) != layer(used) and LEVELS[layer(used)] >= LEVELS[layer(user)]
    ]
    found += [
        f"{path} uses {match[0]}, which belongs in src/base/system/"
        for path in sorted(paths)
        if path.parent.name != "system" and (match := SYSTEM.search((root / path).read_text()))
    ]
    found += [
        f"{path} has {match[0]}, which is public and belongs in src/api/"
        for path in sorted(paths)
        if layer(path) not in ("api", "cli") and (match := PUBLIC.search((root / path).read_text()))
    ]
    found += circle(includes, lambda path: path)
    found += circle(includes, lambda path: path.with_suffix(""))
    return found + circle(includes, lambda path: path.parent)


if __name__ == "__main__":
    sys.exit(
        "\n".join(faults(Path(sys.argv[1] if sys.argv[1:] else __file__ + "/../..").resolve()))
        or None
    )
