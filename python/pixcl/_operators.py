"""Python's arithmetic on images."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from pixcl._operations import Operations

if TYPE_CHECKING:
    from pixcl._image import Image

Operand: TypeAlias = "Image | float | Sequence[float]"


class Operators(Operations):
    """With a NumPy array, the arithmetic is NumPy's and gives an array."""

    # Above that of NumPy's scalars and below that of its arrays, so that only scalars give way.
    __array_priority__ = -1

    def _combine(self, method: str, other: Any, reverse: bool = False) -> "Image":
        arithmetic: Callable[..., Image] = cast(Any, self).arithmetic  # made at import
        if isinstance(other, Operators):
            return arithmetic(method, source=other, reverse=reverse)
        numbers = list(other) if isinstance(other, list | tuple) else [other]
        if not all(isinstance(number, Real) for number in numbers):
            return NotImplemented  # type: ignore[no-any-return]
        return arithmetic(method, [float(number) for number in numbers], reverse=reverse)

    def __add__(self, other: Operand) -> "Image":
        return self._combine("add", other)

    def __radd__(self, other: Operand) -> "Image":
        return self._combine("add", other, reverse=True)

    def __sub__(self, other: Operand) -> "Image":
        return self._combine("subtract", other)

    def __rsub__(self, other: Operand) -> "Image":
        return self._combine("subtract", other, reverse=True)

    def __mul__(self, other: Operand) -> "Image":
        return self._combine("multiply", other)

    def __rmul__(self, other: Operand) -> "Image":
        return self._combine("multiply", other, reverse=True)

    def __truediv__(self, other: Operand) -> "Image":
        return self._combine("divide", other)

    def __rtruediv__(self, other: Operand) -> "Image":
        return self._combine("divide", other, reverse=True)

    def __pow__(self, other: Operand) -> "Image":
        return self._combine("pow", other)

    def __rpow__(self, other: Operand) -> "Image":
        return self._combine("pow", other, reverse=True)

    def __neg__(self) -> "Image":
        return self._combine("multiply", -1)

    def __abs__(self) -> "Image":
        return self._combine("difference", 0)
