"""What a client says to be let into a room, and the relay's answers."""

import hashlib
from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from game.protocol.limits import BotLevel, Count, Digest, Key, Name, SyncScheme, name_key
from game.protocol.messages import Message
from game.version import SEATS

Secret = Annotated[bytes, Meta(min_length=16, max_length=16)]


class Join(Message, frozen=True):
    logic_version: Count
    rules_digest: Digest
    room: Name
    name: Name
    secret: Secret  # whoever shows it again gets the same seat
    process: Secret  # differs each time the game is started
    room_key: Digest  # empty without a password
    hero: Key
    spectate: bool
    returning: bool  # to a match: if that is gone, no new room is wanted
    reconnecting: bool  # this process has been in the room before
    # These count only from the player who opens the room:
    players: Annotated[
        int, Meta(ge=0, le=SEATS)
    ]  # start once so many are seated; 0 waits for ready
    seed: Count | None
    bot_level: BotLevel
    sync: SyncScheme | None = None  # None takes the relay's default


class Welcome(Message, frozen=True):
    member: Count


class Refusal(StrEnum):
    VERSION = "version"
    RULES = "rules"
    PASSWORD = "password"
    FULL = "full"
    BUSY = "busy"
    NO_ROOM = "no_room"
    NO_SPECTATORS = "no_spectators"
    KICKED = "kicked"
    DIVERGED = "diverged"
    REPLACED = "replaced"
    BAD_NAME = "bad_name"


class Refused(Message, frozen=True):
    why: Refusal
    text: str


Answer = Welcome | Refused


def room_key(room: str, password: str) -> bytes:
    """Stands in for a password, which itself never leaves the machine where it was typed."""
    if not password:
        return b""
    salt = b"lanestep room " + name_key(room).encode()
    return hashlib.pbkdf2_hmac("sha256", password.encode(errors="replace"), salt, 200_000)


def secret_for(relay_id: bytes, secret: bytes) -> bytes:
    """Each relay is shown a seat secret of its own, so that none learns one for another."""
    return hashlib.blake2b(relay_id, key=secret, digest_size=16).digest()
