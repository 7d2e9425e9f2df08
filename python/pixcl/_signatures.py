"""An entry of pixcl_list_operations() as a method's signature and docstring.

The build reads this module too, to write the stubs, so it imports nothing of the package."""

import json
import keyword
import re
import textwrap
from inspect import Parameter, Signature
from typing import Any

Entry = dict[str, Any]

_NUMBERS = "Sequence[float] | NDArray[Any] | str"
_ANNOTATIONS = {
    "number": "float",
    "integer": "int",
    "boolean": "bool",
    "text": "str | PathLike[str]",
    "numbers": _NUMBERS,
    "color": _NUMBERS,
    "geometry": _NUMBERS,
    "kernel": f"Sequence[Sequence[float]] | {_NUMBERS}",
    "image": "ImageLike",
    "images": "Sequence[ImageLike]",
}


def python_name(entry: Entry) -> str:
    name: str = entry["name"]
    return f"{name}_" if keyword.iskeyword(name) else name


def _default(parameter: Entry) -> object:
    text, kind = parameter["default"], parameter["type"]
    if parameter["required"]:
        return Parameter.empty
    if text is not None and kind in ("number", "integer"):
        return int(text) if text.lstrip("-").isdigit() else float(text)
    if text is not None and kind == "boolean":
        return text in ("true", "1")
    return text


def _annotation(parameter: Entry) -> str:
    """A keyword as the reference, CSS or Python would spell it."""
    if parameter["type"] in _ANNOTATIONS or "keywords" not in parameter:
        return _ANNOTATIONS.get(parameter["type"], "str")
    names: list[str] = []
    for name in parameter["keywords"]:
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower()
        names += [name, words.replace("-", ""), words, words.replace("-", "_")]
    return f"Literal[{', '.join(map(json.dumps, dict.fromkeys(names)))}]"


def signature(operation: Entry) -> Signature:
    """From the first parameter that is a setting on the command line, all are given by name. So
    are a radius and a sigma, since other libraries mean the second by a lone number."""
    has_sigma = any(entry["name"] == "sigma" for entry in operation["parameters"])
    parameters = [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)]
    for entry in operation["parameters"]:
        default, last = _default(entry), parameters[-1]
        follows_optional = entry["required"] and last.default is not Parameter.empty
        by_name = entry["setting"] or follows_optional or has_sigma
        kind = Parameter.KEYWORD_ONLY if by_name else last.kind
        annotation = _annotation(entry) + (" | None" if default is None else "")
        parameters.append(
            Parameter(python_name(entry), kind, default=default, annotation=annotation)
        )
    return Signature(parameters, return_annotation="Image")


def docstring(operation: Entry) -> str:
    lines = textwrap.wrap(operation["help"] + ".", 88)
    if operation["parameters"]:
        lines += ["", "Args:"]
    for entry in operation["parameters"]:
        text = f"{python_name(entry)}: {entry['help']}."
        if "keywords" in entry:
            text += f" One of {', '.join(entry['keywords'])}."
        if "min" in entry:
            text += f" From {entry['min']:.10g} to {entry['max']:.10g}."
        lines += textwrap.wrap(text, 88, initial_indent=" " * 4, subsequent_indent=" " * 8)
    return "\n".join(lines)
