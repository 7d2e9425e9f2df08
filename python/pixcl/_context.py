"""Contexts, and the one that a process uses by default."""

import ctypes
import logging
import weakref
from functools import cache
from typing import Any

from pixcl._library import arguments, c, make, make_json

_LOG_WARNING = 1


def _warn(_user: int, _topic: int, message: bytes, _seconds: float) -> None:
    logging.getLogger("pixcl").warning("%s", message.decode(errors="replace"))


_log = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int, ctypes.c_char_p, ctypes.c_double)(
    _warn
)


def release_with(owner: object, release: Any, handle: ctypes.c_void_p) -> None:
    """Not at exit, when other threads may still be using it."""
    weakref.finalize(owner, release, handle).atexit = False


class Context:
    """The threads, the device and the compiled kernels that images share.

    Args:
        device: "auto", "cpu", "gpu", "opencl" or "opencl:N"; by default $PIXCL_DEVICE, or "auto".
        threads: By default $PIXCL_THREADS, or the processors that this process may use.
        device_memory: The most bytes to hold on the device, as a number or as text like "64M".
        max_pixels: The largest image to accept; by default 2^30.
    """

    _refusal = ""  # if set, why its images must not be computed

    def __init__(
        self,
        device: str | None = None,
        *,
        threads: int | None = None,
        device_memory: int | str | None = None,
        max_pixels: int | None = None,
    ) -> None:
        self._options: dict[str, Any] = {
            "device": device,
            "threads": threads,
            "device_memory": device_memory,
            "max_pixels": max_pixels,
        }
        self._handle = make(c.pixcl_context_new, *arguments(self._options.items()))
        release_with(self, c.pixcl_context_release, self._handle)
        c.pixcl_context_set_log(self._handle, _LOG_WARNING, _log, None)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (tuple(self._options.items()),)

    def __copy__(self) -> "Context":
        return self

    def __deepcopy__(self, _memo: object) -> "Context":
        return self

    def devices(self) -> Any:
        """What `pixcl devices --json` prints. This loads OpenCL."""
        return make_json(c.pixcl_list_devices, self._handle)


@cache
def _unpickle(options: tuple[tuple[str, Any], ...]) -> Context:
    """A process's tasks share one, so that its device starts once."""
    return Context(**dict(options))


_default: dict[None, Context] = {}


def or_default(context: Context | None) -> Context:
    # Threads may race to make the default. setdefault() lets one win, with no lock for fork() to
    # inherit.
    return context or _default.get(None) or _default.setdefault(None, Context())
