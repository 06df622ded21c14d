"""The long-term private keys of a home folder: its player's, and its relays'."""

import contextlib
import functools
import logging
import math
import secrets
from pathlib import Path
from time import perf_counter
from typing import Annotated, Literal

import filelock
import msgspec

from game.errors import LanestepError
from game.io.files import write_atomically
from game.io.home import home_folder
from game.protocol.key_exchange import KEY_SIZE

LOCK_WAIT_S = 2.0
RETRY_S = 2.0  # between two tries to store one that the disk refused

log = logging.getLogger(__name__)


class _StoredKey(msgspec.Struct):
    version: Literal[1]
    private_key: Annotated[bytes, msgspec.Meta(min_length=KEY_SIZE, max_length=KEY_SIZE)]


@functools.cache
def _new_key(path: Path) -> bytes:
    """One for the whole run, so that a seat can be regained even if the disk refuses the key."""
    return secrets.token_bytes(KEY_SIZE)


class KeyFile:
    """A key that is made on first use."""

    def __init__(self, owner: Literal["player", "relay"]) -> None:
        self.path = home_folder() / "keys" / f"{owner}.json"
        self.private_key, self._retry_at = _new_key(self.path), math.inf
        try:
            self.private_key = self._read_or_create()
        except OSError as error:  # which a lock's timeout is too
            self._retry_at = 0.0
            log.warning(
                "a crash would lose the match, as the %s's key is not stored: %s", owner, error
            )

    def retry(self) -> None:
        """Store the key that is in use, if the disk takes it now and no other has been stored."""
        if perf_counter() >= self._retry_at:
            self._retry_at = perf_counter() + RETRY_S
            with contextlib.suppress(OSError, LanestepError):
                self._read_or_create()
                self._retry_at = math.inf

    def _read_or_create(self) -> bytes:
        if not self.path.exists():
            self.path.parent.mkdir(
                0o700, parents=True, exist_ok=True
            )  # Windows obeys this mode too
            with filelock.FileLock(self.path.with_suffix(".lock"), LOCK_WAIT_S):
                if not self.path.exists():  # two clients may start together
                    write_atomically(
                        self.path, msgspec.json.encode(_StoredKey(1, self.private_key))
                    )
        try:
            return msgspec.json.decode(self.path.read_bytes(), type=_StoredKey).private_key
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise LanestepError(
                f"{self.path} holds no key ({error}): delete it for a new one"
            ) from None
