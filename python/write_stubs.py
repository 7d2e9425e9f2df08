"""Usage: write_stubs.py PIXCL OUTPUT. Writes the stubs of pixcl._operations."""

import json
import re
import runpy
import subprocess
import sys
import textwrap
from pathlib import Path

HEAD = """\
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal

from numpy.typing import NDArray

from pixcl._image import Image, ImageLike

class Operations:
"""


def main(pixcl: str, output: str) -> None:
    rules = runpy.run_path(str(Path(__file__).parent / "pixcl" / "_signatures.py"))
    methods = []
    for operation in json.loads(subprocess.check_output([pixcl, "help", "--json"]))["operations"]:
        # A signature prints its annotations in quotes.
        signature = re.sub(r"(: |-> )'(.*?)'", r"\1\2", str(rules["signature"](operation)))
        text = rules["docstring"](operation).replace("\\", "\\\\")
        body = textwrap.indent(f'"""{text}\n"""', " " * 8)
        methods.append(f"    def {rules['python_name'](operation)}{signature}:\n{body}\n")
    Path(output).write_text(HEAD + "\n".join(methods), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
