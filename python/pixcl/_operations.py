"""One method for each of the library's operations. The build writes this module's stubs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pixcl._errors import ArgumentError
from pixcl._library import c, make_json
from pixcl._signatures import Entry, docstring, python_name, signature


class Operations:
    def _apply(self, name: str, given: list[tuple[Entry, Any]]) -> Any:
        raise NotImplementedError


def _geometry(name: str, value: Any, by_name: bool) -> Any:
    """Numbers mean what they do in Pillow, or are refused where it means something else by them."""
    numbers = [] if isinstance(value, str) or value is None else np.ravel(value).tolist()
    if name == "thumbnail" and len(numbers) == 2:
        return "{}x{}>".format(*numbers)
    if name == "crop" and len(numbers) == 4:
        a, b, x, y = numbers
        raise ArgumentError(
            f"crop: four numbers are ambiguous; write '{x - a}x{y - b}{a:+}{b:+}' for left, top, "
            f"right and bottom, or '{a}x{b}{x:+}{y:+}' for width, height, x and y"
        )
    if name == "composite" and len(numbers) in (2, 4) and not by_name:
        raise ArgumentError(
            f"composite: numbers are ambiguous; write '{numbers[0]:+}{numbers[1]:+}' for a "
            "position, or pass geometry=(width, height[, x, y])"
        )
    return value


def _method(operation: Entry) -> Callable[..., Any]:
    expected = signature(operation)
    entries = {python_name(entry): entry for entry in operation["parameters"]}

    def method(self: Operations, /, *args: object, **kwargs: object) -> Any:
        try:
            given = expected.bind(self, *args, **kwargs).arguments
        except TypeError as error:
            hint = "; name them, as in sigma=2" if args and "sigma" in entries else ""
            raise TypeError(f"{method.__name__}(): {error}{hint}") from None
        if "geometry" in given:
            given["geometry"] = _geometry(
                operation["name"], given["geometry"], "geometry" in kwargs
            )
        pairs = [(entry, given[name]) for name, entry in entries.items() if name in given]
        return self._apply(operation["name"], pairs)

    method.__name__ = python_name(operation)
    method.__qualname__ = f"Image.{method.__name__}"
    method.__doc__ = docstring(operation)
    vars(method)["__signature__"] = expected
    return method


for _operation in make_json(c.pixcl_list_operations)["operations"]:
    setattr(Operations, python_name(_operation), _method(_operation))
