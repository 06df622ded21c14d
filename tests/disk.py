"""A disk that fails on demand, below everything that Lanestep writes with."""

import errno
import os
from pathlib import Path


class FaultyDisk:
    """Counts the writes under `folder`, and fails them while `fault` is set.

    "full" takes half of a write and then raises. "read-only" also refuses to create, replace or
    delete. `on_write` is called before each, so that a test can choose the one at which it begins.
    """

    def __init__(self, monkeypatch, folder):
        self.fault = None
        self.writes = 0
        self.on_write = lambda: None
        self._folder, self._fds = Path(folder), set()
        self._real = {name: getattr(os, name) for name in ("open", "write", "fsync")}
        for name in self._real:
            monkeypatch.setattr(os, name, getattr(self, f"_{name}"))
        for name in ("replace", "unlink", "mkdir", "truncate"):
            monkeypatch.setattr(os, name, self._unless_read_only(getattr(os, name)))

    def _ours(self, path):
        return not isinstance(path, int) and Path(os.fsdecode(path)).is_relative_to(self._folder)

    def _count(self):
        self.writes += 1
        self.on_write()

    def _error(self):
        code = errno.ENOSPC if self.fault == "full" else errno.EROFS
        return OSError(code, os.strerror(code))

    def _open(self, path, flags, *rest, **options):
        writing = self._ours(path) and flags & (os.O_WRONLY | os.O_RDWR)
        if writing:
            self._count()
            if self.fault == "read-only" or (self.fault and not os.path.lexists(path)):
                raise self._error()
        fd = self._real["open"](path, flags, *rest, **options)
        (self._fds.add if writing else self._fds.discard)(fd)
        return fd

    def _write(self, fd, data):
        if fd in self._fds:
            fresh = not self.fault
            self._count()
            if self.fault == "full" and fresh and len(data) > 1:
                return self._real["write"](fd, bytes(data[: len(data) // 2]))
            if self.fault:
                raise self._error()
        return self._real["write"](fd, data)

    def _fsync(self, fd):
        """Skipped, since nothing here loses power. A buffered write fails here at the latest."""
        if fd in self._fds:
            self._count()
            if self.fault:
                raise self._error()

    def _unless_read_only(self, real):
        def guarded(path, *rest, **options):
            exists = real.__name__ == "mkdir" and os.path.lexists(path)
            if self._ours(path) and self.fault == "read-only" and not exists:
                raise self._error()
            return real(path, *rest, **options)

        return guarded
