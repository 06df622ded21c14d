"""The folder of replays: their names, their locks, and the process that finishes them.

A file is named by its date, match and seat, and so by nothing that a player typed. Whoever writes
one holds its lock. Nothing here deletes a replay unless it is asked to.
"""

import contextlib
import itertools
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import filelock

from game.errors import LanestepError
from game.io.child_process import launch
from game.io.home import home_folder
from game.protocol.log import Header
from game.replay.format import ReplayHeader, Summary, parse_records
from game.version import LOGIC_VERSION

_HEAD_BYTES = 4096  # hold the first two records of a finished replay
_SWAP_S = 0.05  # the indexer holds a lock only while it swaps the file


class ReplayListing(NamedTuple):
    """What the list of replays shows of one file."""

    path: Path
    about: ReplayHeader | None  # None for a file that cannot be read
    summary: Summary | None  # None until it is finished
    problem: str = ""

    @property
    def awaits_track(self) -> bool:
        same_logic = self.about is not None and self.about.header.logic_version == LOGIC_VERSION
        return same_logic and self.summary is None


class ReplayStore:
    """The replays under one home folder."""

    def __init__(self, home: Path | None = None) -> None:
        self.home = (home or home_folder()).absolute()
        self.folder = self.home / "replays"

    def listings(self) -> list[ReplayListing]:
        """Newest first."""
        found = [_listing(path) for path in self.folder.glob("*.replay")]
        return sorted(found, key=lambda it: (-(it.about.began_at if it.about else 0), it.path))

    def names_for(self, header: Header, seat: int | None) -> Iterator[Path]:
        """First the recordings that this seat has of the match already, then new names."""
        ours = f"{header.match_id.hex()}_{'spectator' if seat is None else f'seat{seat}'}"
        yield from sorted(self.folder.glob(f"*_{ours}*.replay"))
        stem = f"{time.strftime('%Y-%m-%d_%H%M')}_{ours}"
        for number in itertools.count(1):
            yield self.folder / (f"{stem}.replay" if number == 1 else f"{stem}_{number}.replay")

    def try_lock(self, name: str) -> filelock.BaseFileLock | None:
        folder = self.home / "locks"
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / f"{name}.lock", thread_local=False)
        try:
            lock.acquire(timeout=_SWAP_S, poll_interval=_SWAP_S / 5)
        except filelock.Timeout:
            return None
        return lock

    @contextlib.contextmanager
    def locked(self, path: Path) -> Iterator[None]:
        lock = self.try_lock(path.name)
        if lock is None:
            raise LanestepError(f"{path.name} is still being recorded")
        try:
            yield
        finally:
            lock.release()

    def delete(self, path: Path) -> None:
        try:
            with self.locked(path):
                path.unlink(missing_ok=True)
        except OSError as error:
            raise LanestepError(f"{path.name}: {error.strerror}") from error

    def resume_finishing(self) -> None:
        if any(_listing(path).awaits_track for path in self.folder.glob("*.replay")):
            self.finish_in_background()

    def finish_in_background(self) -> None:
        """Give every replay its track. Nobody waits for that, and it outlives this process."""
        with contextlib.suppress(OSError):  # the next start tries again
            launch("game.replay", stdout=subprocess.DEVNULL, home=self.home, low_priority=True)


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
            return ReplayListing(path, about, None)
    return ReplayListing(path, None, None, "it is cut before the match begins")
