"""The handshake's messages: a client's request to join a room, and the relay's answers."""

import hashlib
from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from game.protocol.limits import (
    BotLevel,
    Count,
    Digest,
    Key,
    LagCompensationMs,
    Name,
    SyncScheme,
    name_key,
)
from game.protocol.messages import Message
from game.version import SEATS

Secret = Annotated[bytes, Meta(min_length=16, max_length=16)]


class Join(Message, frozen=True):
    """A request for a seat in a room, or to watch it. The first to name a room opens it."""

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
    players: Annotated[int, Meta(ge=0, le=SEATS)]  # ready once so many are seated, if not 0
    # These count only from the player who opens the room:
    seed: Count | None
    bot_level: BotLevel
    sync: SyncScheme | None = None  # None takes the relay's default
    lag_compensation_ms: LagCompensationMs = 0


class Welcome(Message, frozen=True):
    """The client is in the room, under this member id."""

    member: Count


class Refusal(StrEnum):
    """Why a join was refused. The game words each reason in the player's language."""

    VERSION = "version"
    RULES = "rules"
    PASSWORD = "password"
    FULL = "full"
    BUSY = "busy"
    NO_ROOM = "no_room"
    NO_SPECTATORS = "no_spectators"
    KICKED = "kicked"
    EJECTED = "ejected"
    REPLACED = "replaced"
    BAD_NAME = "bad_name"
    NO_WORKER = "no_worker"  # for another room under state sync
    WORKER_RULES = "worker_rules"


class Refused(Message, frozen=True):
    """The client is not let in. `text` gives the cause in English."""

    why: Refusal
    text: str


Answer = Welcome | Refused


def room_key(room: str, password: str) -> bytes:
    """A key derived from the password, which itself is never sent."""
    if not password:
        return b""
    salt = b"lanestep room " + name_key(room).encode()
    return hashlib.pbkdf2_hmac("sha256", password.encode(errors="replace"), salt, 200_000)


def secret_for(relay_id: bytes, secret: bytes) -> bytes:
    """Derives a seat secret for each relay, so that none learns one that works on another."""
    return hashlib.blake2b(relay_id, key=secret, digest_size=16).digest()
