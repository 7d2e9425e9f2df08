"""Tensors in and out, by DLPack."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import c_char_p, c_int, c_int64, c_void_p, py_object
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pixcl._context import Context, release_with
from pixcl._errors import ArgumentError
from pixcl._library import c, c_text, make

HOST = 1
_DEVICES = {HOST: "cpu", 2: "cuda", 4: "opencl"}


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


class _Head(ctypes.Structure):
    """The start of a DLTensor."""

    _fields_ = (("data", c_void_p), ("device_type", c_int), ("device_id", c_int))


def _python_function(name: str, result: Any, *parameters: Any) -> Any:
    """Not pythonapi's own attribute, whose types other packages set as they like."""
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


_new_capsule = _python_function("PyCapsule_New", py_object, c_void_p, c_void_p, c_void_p)
_pointer_of = _python_function("PyCapsule_GetPointer", c_void_p, py_object, c_char_p)
_rename = _python_function("PyCapsule_SetName", c_int, py_object, c_char_p)
_USED = b"used_dltensor"

# DLPack prescribes what a capsule's destructor does, so NumPy's serves. One written in Python
# could not run while an exception is being raised.
_MODEL = np.empty(1).__dlpack__()
_NAME = _python_function("PyCapsule_GetName", c_void_p, py_object)(_MODEL)
_DESTRUCTOR = _python_function("PyCapsule_GetDestructor", c_void_p, py_object)(_MODEL)


class Tensor:
    """Numbers that NumPy cannot hold: on a GPU, or in bfloat16. A framework's from_dlpack() takes
    them with no copy. They are complete, so any stream may use them at once."""

    def __init__(self, context: Context, shape: Sequence[int], dtype: str, device: str) -> None:
        sizes = (c_int64 * len(shape))(*shape)
        self._handle = make(
            c.pixcl_tensor_new, context._handle, c_text(device), c_text(dtype), len(shape), sizes
        )
        release_with(self, c.pixcl_tensor_release, self._handle)
        self.shape, self.dtype = tuple(shape), dtype

    @property
    def device(self) -> str:
        kind, number = self.__dlpack_device__()
        return "cpu" if kind == HOST else f"{_DEVICES[kind]}:{number}"

    def __dlpack_device__(self) -> tuple[int, int]:
        head = _Head.from_address(self._handle.value or 0)
        return head.device_type, head.device_id

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: object = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError(f"the tensor is shared where it is, on {self.device}")
        return _new_capsule(c.pixcl_tensor_retain(self._handle), _NAME, _DESTRUCTOR)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if self.device != "cpu" or self.dtype == "bfloat16":
            raise TypeError(f"NumPy cannot hold {self!r}; take it with a framework's from_dlpack()")
        return (np.array if copy else np.asarray)(np.from_dlpack(self), dtype)

    def __reduce__(self) -> Any:
        raise TypeError(
            f"a {self.dtype} tensor on {self.device} cannot leave its process; "
            "use it there, or ask for a NumPy array"
        )

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<pixcl.Tensor {'x'.join(map(str, self.shape))} {self.dtype} on {self.device}>"


Numbers: TypeAlias = NDArray[Any] | Tensor


def type_name(dtype: DTypeLike) -> str:
    """PyTorch's types print as "torch.float16"."""
    name = str(dtype).removeprefix("torch.")
    return name if name == "bfloat16" or name != str(dtype) else np.dtype(dtype).name


def empty(context: Context, shape: Sequence[int], dtype: DTypeLike, device: object) -> Numbers:
    name = type_name(dtype)
    if str(device) == "cpu" and name != "bfloat16":
        return np.empty(shape, name)
    return Tensor(context, shape, name, str(device))


class Lent(NamedTuple):
    handle: c_void_p
    capsule: object

    def hand_over(self) -> None:
        """The library now owns the reference."""
        _rename(self.capsule, _USED)


@contextmanager
def lent(tensor: Any) -> Iterator[Lent]:
    if not hasattr(tensor, "__dlpack__"):
        raise TypeError(f"{type(tensor).__name__} is not an array or a tensor")
    try:
        capsule = tensor.__dlpack__()
    except BufferError as error:
        raise ArgumentError(f"the tensor cannot be shared: {error}") from None
    yield Lent(c_void_p(_pointer_of(capsule, b"dltensor")), capsule)


def is_on_device(value: Any) -> bool:
    pinned = 3  # host memory that CUDA knows
    return hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] not in (
        HOST,
        pinned,
    )
