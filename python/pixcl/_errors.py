"""An exception for each pixcl_status."""

import errno


class Error(Exception):
    """Any failure that the library reports, but for MemoryError."""

    __module__ = "pixcl"


class ArgumentError(Error, ValueError):
    """An unknown name, or a malformed or out-of-range value."""

    __module__ = "pixcl"


class FileError(Error, OSError):
    """A file could not be opened, read or written."""

    __module__ = "pixcl"


class FormatError(Error, ValueError):
    """A file is damaged, or in a format that pixcl lacks."""

    __module__ = "pixcl"


class LimitError(Error, ValueError):
    """The job is past a stated limit."""

    __module__ = "pixcl"


class DeviceError(Error, RuntimeError):
    """The chosen device is missing, failed or was lost."""

    __module__ = "pixcl"


class _NotFoundError(FileError, FileNotFoundError):
    pass


class _PermissionError(FileError, PermissionError):
    pass


class _IsAFolderError(FileError, IsADirectoryError):
    pass


class _NotAFolderError(FileError, NotADirectoryError):
    pass


_BY_ERRNO: dict[int, type[FileError]] = {
    errno.ENOENT: _NotFoundError,
    errno.EACCES: _PermissionError,
    errno.EPERM: _PermissionError,
    errno.EISDIR: _IsAFolderError,
    errno.ENOTDIR: _NotAFolderError,
}
_BY_STATUS: dict[int, type[Exception]] = {
    1: ArgumentError,
    2: FileError,
    3: FormatError,
    4: LimitError,
    5: MemoryError,
    6: DeviceError,
}


def exception(status: int, message: str, system_error: int) -> Exception:
    """A FileError is also what Python's own open() would raise."""
    if system_error:
        return _BY_ERRNO.get(system_error, FileError)(system_error, message)
    return _BY_STATUS.get(status, Error)(message)
