"""The folder of replays: their names, their locks, and the process that finishes them.

A file is named by its date, match and seat, and so by nothing that a player typed. Whoever writes
one holds its lock. Nothing here deletes a replay unless it is asked to.
"""

import contextlib
import errno
import subprocess
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import filelock

from game.errors import LanestepError
from game.io.child_process import launch
from game.io.files import write_atomically
from game.io.home import files_in, home_folder
from game.protocol.log import Header
from game.replay.format import ReplayHeader, Summary, parse_records
from game.version import LOGIC_VERSION

_HEAD_BYTES = 4096  # hold the first two records of a finished replay
_SWAP_S = 0.05  # the indexer holds a lock only to read the file, and to replace it
_MAX_SAME_NAME = 100  # recordings of one seat and match that begin in one minute


class ReplayInUse(LanestepError):
    """Another client or the indexer holds the replay's lock."""


class ReplayListing(NamedTuple):
    """What the list of replays shows of one file."""

    path: Path
    about: ReplayHeader | None  # None for a file that cannot be read
    summary: Summary | None  # None until it is finished
    problem: str = ""  # why it cannot be read, or could not be finished

    @property
    def awaits_track(self) -> bool:
        same_logic = self.about is not None and self.about.header.logic_version == LOGIC_VERSION
        return same_logic and self.summary is None


class ReplayStore:
    """The replays under one home folder."""

    def __init__(self, home: Path | None = None) -> None:
        self.home = (home or home_folder()).absolute()
        self.folder = self.home / "replays"

    def listings(self, earlier: Iterable[ReplayListing] = ()) -> list[ReplayListing]:
        """Newest first. Those of an earlier list that were finished are not read again."""
        finished = {listing.path: listing for listing in earlier if listing.summary}
        found = [finished.get(path) or _listing(path) for path in files_in(self.folder, "*.replay")]
        return sorted(found, key=lambda it: (-(it.about.began_at if it.about else 0), it.path))

    def recordings_of(self, header: Header, seat: int | None) -> list[Path]:
        """Those that this seat has of the match, newest first."""
        return files_in(self.folder, f"*_{_match_and_seat(header, seat)}*.replay")[::-1]

    @contextlib.contextmanager
    def new_name(self, about: ReplayHeader) -> Iterator[Path]:
        """A name that no file has, locked."""
        stem = f"{time.strftime('%Y-%m-%d_%H%M')}_{_match_and_seat(about.header, about.seat)}"
        for suffix in ("", *(f"_{number}" for number in range(2, _MAX_SAME_NAME))):
            path = self.folder / f"{stem}{suffix}.replay"
            with contextlib.suppress(ReplayInUse), self.locked(path, wait_s=0):
                if not path.exists():
                    yield path
                    return
        raise OSError(errno.EACCES, "no new replay can be locked")

    @contextlib.contextmanager
    def locked(self, path: Path, wait_s: float = _SWAP_S) -> Iterator[None]:
        """Raises ReplayInUse, or OSError if the disk cannot hold the lock."""
        folder = self.home / "locks"
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / f"{path.name}.lock", thread_local=False)
        try:
            lock.acquire(timeout=wait_s, poll_interval=_SWAP_S / 5)
        except filelock.Timeout:
            raise ReplayInUse(f"{path.name} is still being recorded") from None
        try:
            yield
        finally:
            lock.release()

    def note_problem(self, path: Path, problem: str) -> None:
        """Why the replay could not be finished, for the list. An empty one clears the note."""
        with contextlib.suppress(OSError):
            if problem:
                write_atomically(_note_of(path), problem.encode(errors="replace"))
            else:
                _note_of(path).unlink(missing_ok=True)

    def delete(self, path: Path) -> None:
        try:
            with contextlib.ExitStack() as held:
                with contextlib.suppress(OSError):  # a full disk is a reason to delete
                    held.enter_context(self.locked(path))
                path.unlink(missing_ok=True)
        except OSError as error:
            raise LanestepError(f"{path.name}: {error.strerror}") from error
        self.note_problem(path, "")

    def resume_finishing(self, listings: Iterable[ReplayListing] | None = None) -> None:
        if any(it.awaits_track for it in (self.listings() if listings is None else listings)):
            self.finish_in_background()

    def finish_in_background(self) -> None:
        """Give every replay its track. Nobody waits for that, and it outlives this process."""
        with contextlib.suppress(OSError):  # the next start tries again
            launch("game.replay", stdout=subprocess.DEVNULL, home=self.home, low_priority=True)


def _match_and_seat(header: Header, seat: int | None) -> str:
    return f"{header.match_id.hex()}_{'spectator' if seat is None else f'seat{seat}'}"


def _note_of(path: Path) -> Path:
    return path.with_suffix(".problem")


def _listing(path: Path) -> ReplayListing:
    try:
        with path.open("rb") as file:
            _, records, _ = parse_records(file.read(_HEAD_BYTES))
    except OSError as error:
        return ReplayListing(path, None, None, str(error.strerror))
    except LanestepError as error:
        return ReplayListing(path, None, None, str(error))
    match records:
        case [ReplayHeader() as about, Summary() as summary, *_]:
            return ReplayListing(path, about, summary)
        case [ReplayHeader() as about, *_]:
            with contextlib.suppress(OSError), _note_of(path).open("rb") as note:
                problem = note.read(_HEAD_BYTES).decode(errors="replace")
                return ReplayListing(path, about, None, problem)
            return ReplayListing(path, about, None)
    return ReplayListing(path, None, None, "it is cut before the match begins")
