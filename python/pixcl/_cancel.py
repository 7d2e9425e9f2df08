"""Calls that Ctrl-C can stop."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_int
from typing import Any

from pixcl._library import c, call

_POLL_SECONDS = 0.02  # a signal that another thread takes does not end the wait


@contextmanager
def cancelled_by(flag: c_int) -> Iterator[None]:
    c.pixcl_cancel_when(byref(flag))
    try:
        yield
    finally:
        c.pixcl_cancel_when(None)


class _Job(threading.Thread):
    def __init__(self, function: Any, args: tuple[object, ...]) -> None:
        super().__init__(name="pixcl")
        self.function, self.args = function, args
        self.cancel, self.running, self.done = c_int(), threading.Lock(), threading.Event()
        self.error: BaseException | None = None

    def run(self) -> None:
        try:
            with self.running, cancelled_by(self.cancel):
                if not self.cancel.value:
                    call(self.function, *self.args)
        except BaseException as error:
            self.error = error
        self.done.set()

    def stop(self) -> None:
        """Waits through any further signals, since the job uses its caller's memory."""
        self.cancel.value = 1
        while True:
            try:
                with self.running:
                    return
            except BaseException:
                continue


def compute(function: Any, *args: object) -> None:
    """As call(), for one that may take long. Python handles signals only on its main thread and
    only between calls, so that thread hands the call to another and waits."""
    main = threading.main_thread()
    if threading.current_thread() is not main or not main.is_alive():
        return call(function, *args)
    job = _Job(function, args)
    try:
        job.start()
        while not job.done.wait(_POLL_SECONDS):
            pass
    except BaseException:
        job.stop()
        raise
    job.join()
    if job.error:
        try:
            raise job.error
        finally:
            job.error = None  # or the exception and its frames would hold each other
