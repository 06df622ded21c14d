"""What a person asks for when joining."""

from dataclasses import dataclass

from game.errors import LanestepError
from game.protocol.limits import MAX_NAME, BotLevel, SyncScheme, plain_text
from game.version import SEATS


@dataclass(slots=True)
class JoinRequest:
    name: str
    room: str = "main"
    hero: str = ""
    password: str = ""
    spectate: bool = False
    players: int = 0  # the room starts by itself once so many are seated
    seed: int | None = None
    bot_level: BotLevel = "normal"
    returning: bool = False  # only the match that was left will do, not a new room
    sync: SyncScheme | None = None  # of a room that this opens; None takes the relay's default

    def __post_init__(self) -> None:
        self.name, self.room = _checked("name", self.name), _checked("room name", self.room)
        self.hero = self.hero.strip().lower()
        if not 0 <= self.players <= SEATS:
            raise LanestepError(f"a room seats 1 to {SEATS} players, not {self.players}")
        if self.seed is not None:
            self.seed %= 2**32


def _checked(what: str, typed: str) -> str:
    name = plain_text(typed)
    if not 1 <= len(name) <= MAX_NAME:
        raise LanestepError(f"a {what} needs 1 to {MAX_NAME} characters, and this has {len(name)}")
    return name
