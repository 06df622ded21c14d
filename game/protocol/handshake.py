"""The handshake's messages: a client's request to join a room, and the relay's answers."""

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
)
from game.protocol.match_options import DEFAULT_OPTIONS, MatchOptions
from game.protocol.messages import Message
from game.protocol.mods import ModInfo
from game.version import PROTOCOL_VERSION, SEATS

PROLOGUE = b"Lanestep %d" % PROTOCOL_VERSION  # keeps the handshake from passing as another's
RandomId = Annotated[bytes, Meta(min_length=16, max_length=16)]


class Join(Message, frozen=True):
    """A request for a seat in a room, or to watch it. The first to name a room opens it."""

    logic_version: Count
    rules_digest: Digest
    room: Name
    name: Name
    seat_id: RandomId  # the same player with the same id gets the same seat
    process: RandomId  # differs each time the game is started
    hero: Key
    spectate: bool
    returning: bool  # to a match: if that is gone, no new room is wanted
    players: Annotated[int, Meta(ge=0, le=SEATS)]  # ready once so many are seated, if not 0
    # These count only from the player who opens the room:
    seed: Count | None
    bot_level: BotLevel
    sync: SyncScheme | None = None  # None takes the relay's default
    lag_compensation_ms: LagCompensationMs = 0
    options: MatchOptions = DEFAULT_OPTIONS
    choose_seat: bool = False  # in a running match, wait for a `TakeSeat`
    mod: ModInfo | None = None  # that has those rules; it counts only in a join that opens the room
    spell: Key = ""
    # These are set by the handshake:
    has_password: bool = False
    verifier: Digest = b""  # of that password, to open the room; without it, a PAKE follows
    replaces: Digest = b""  # the token of this process's last connection

    @property
    def reconnecting(self) -> bool:
        return bool(self.replaces)


class Welcome(Message, frozen=True):
    """The client is in the room, under this member id."""

    member: Count
    pake_tag: bytes = b""  # the relay's proof of the password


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
    BEGUN = "begun"  # under state sync, with no place to wait as a spectator
    NO_WORKER = "no_worker"  # for another room under state sync
    WORKER_RULES = "worker_rules"
    NOT_LOCKED = "not_locked"
    # The client refuses the relay:
    UNPROVEN = "unproven"
    OTHER_RELAY = "other_relay"


class Refused(Message, frozen=True):
    """The client is not let in. `text` gives the cause in English."""

    why: Refusal
    text: str


Answer = Welcome | Refused


def rules_differ(ours: bytes, rooms: bytes) -> str:
    digests = f"yours are {ours[:4].hex()}, the room's {rooms[:4].hex()}"
    return f"the rules differ: {digests}; use the same rule files"
