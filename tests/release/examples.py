"""Finds the examples in a page of the manual."""

import re
import textwrap

PICTURE = re.compile(r"[\w./-]+\.(?:jpe?g|png|webp|tiff?|p[pna]m)\b", re.IGNORECASE)
FOLDER = re.compile(r"""(?<= )\w+(?=/(?:\s|$|\*))|(?<=Path\(")\w+""")


def blocks(page, language):
    return re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```", page.read_text())


def commands(page):
    """Lines of code that start with `pixcl`, but for synopses and those that need a GPU."""
    text = page.read_text().replace("\\\n", " ")
    indented = re.findall(r"(?m)^ {4}.*", re.sub(r"(?ms)^ *```.*?^ *```", "", text))
    fenced = [block for _, block in re.findall(r"(?ms)^ *```(\w*)\n(.*?)^ *```", text)]
    for line in "\n".join(indented + fenced).splitlines():
        line = line.strip().removeprefix("$ ")
        if re.match(r"(\w+=\S+ )*(build/)?pixcl ", line) and not re.search(
            r"\[|\.\.\.|\bgpu", line
        ):
            yield line


def python_program(page):
    return "import pixcl\n" + "\n".join(map(textwrap.dedent, blocks(page, "python")))


def c_programs(page):
    return [block for block in blocks(page, "c") if "<pixcl.h>" in block]


def pictures(text):
    """The pictures that an example expects to find."""
    names = PICTURE.findall(text) + [f"{folder}/1.jpg" for folder in FOLDER.findall(text)]
    return [name for name in names if not name.startswith("/") and ".." not in name]
