"""One method for each of the library's operations. The build writes this module's stubs."""

from collections.abc import Callable
from typing import Any

from pixcl._library import c, make_json
from pixcl._signatures import Entry, docstring, python_name, signature


class Operations:
    def _apply(self, name: str, given: list[tuple[Entry, Any]]) -> Any:
        raise NotImplementedError


def _method(operation: Entry) -> Callable[..., Any]:
    expected = signature(operation)
    entries = {python_name(entry): entry for entry in operation["parameters"]}

    def method(self: Operations, /, *args: object, **kwargs: object) -> Any:
        try:
            given = expected.bind(self, *args, **kwargs).arguments
        except TypeError as error:
            raise TypeError(f"{method.__name__}(): {error}") from None
        pairs = [(entry, given[name]) for name, entry in entries.items() if name in given]
        return self._apply(operation["name"], pairs)

    method.__name__ = python_name(operation)
    method.__qualname__ = f"Image.{method.__name__}"
    method.__doc__ = docstring(operation)
    vars(method)["__signature__"] = expected
    return method


for _operation in make_json(c.pixcl_list_operations)["operations"]:
    setattr(Operations, python_name(_operation), _method(_operation))
