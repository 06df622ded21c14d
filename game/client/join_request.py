"""What a person asks for when joining, and what the handshake needs of it."""

from dataclasses import dataclass

from game.client.handshake import Credentials
from game.client.mod_exchange import packed_mod_of
from game.errors import LanestepError
from game.logic.rules import Rules
from game.protocol.handshake import Join
from game.protocol.limits import DEFAULT_ROOM, MAX_NAME, BotLevel, SyncScheme, plain_text
from game.protocol.match_options import DEFAULT_OPTIONS, MatchOptions
from game.protocol.password import hash_password
from game.version import LOGIC_VERSION


@dataclass(slots=True)
class JoinRequest:
    """The choices from the command line or the menus. Names are checked and cleaned."""

    name: str
    room: str = DEFAULT_ROOM
    hero: str = ""
    password: str = ""
    spectate: bool = False
    players: int = 0  # the room starts by itself once so many are seated
    seed: int | None = None
    bot_level: BotLevel = "normal"
    returning: bool = False  # only the match that was left will do, not a new room
    sync: SyncScheme | None = None  # of a room that this opens; None takes the relay's default
    lag_compensation_ms: int = 0  # of a room that this opens
    create: bool = False  # with a password: open the locked room, if there is none
    options: MatchOptions = DEFAULT_OPTIONS  # of a room that this opens
    choose_seat: bool = False  # in a running match, instead of being given a bot's seat
    accept_mod: bool = False  # receive the room's mod without asking
    spell: str = ""

    def __post_init__(self) -> None:
        self.name, self.room = _checked("name", self.name), _checked("room name", self.room)
        self.hero, self.spell = self.hero.strip().lower(), self.spell.strip().lower()
        seats = len(self.options.open_seats())
        if not 0 <= self.players <= seats:
            raise LanestepError(f"a room seats 1 to {seats} players, not {self.players}")
        if self.seed is not None:
            self.seed %= 2**32


def check_picks(hero: str, spell: str, rules: Rules) -> None:
    if hero and hero not in rules.heroes:
        raise LanestepError(f"there is no hero {hero!r}: choose from {', '.join(rules.heroes)}")
    if spell and spell not in rules.spells:
        raise LanestepError(f"there is no spell {spell!r}: choose from {', '.join(rules.spells)}")


def join_message(request: JoinRequest, rules: Rules, seat_id: bytes, process: bytes) -> Join:
    if not (request.accept_mod or request.returning):  # else it may be a hero of the room's mod
        check_picks(request.hero, request.spell, rules)
    mod = packed_mod_of(rules)
    return Join(
        logic_version=LOGIC_VERSION,
        rules_digest=rules.digest,
        mod=mod.info if mod else None,
        room=request.room,
        name=request.name,
        seat_id=seat_id,
        process=process,
        hero=request.hero,
        spell=request.spell,
        spectate=request.spectate,
        returning=request.returning,
        players=request.players,
        seed=request.seed,
        bot_level=request.bot_level,
        sync=request.sync,
        lag_compensation_ms=request.lag_compensation_ms,
        options=request.options,
        choose_seat=request.choose_seat,
    )


def credentials(request: JoinRequest, private_key: bytes, relay_key: bytes = b"") -> Credentials:
    password_hash = hash_password(request.room, request.password)
    return Credentials(private_key, password_hash, request.create, relay_key)


def _checked(what: str, typed: str) -> str:
    name = plain_text(typed)
    if not 1 <= len(name) <= MAX_NAME:
        raise LanestepError(f"a {what} needs 1 to {MAX_NAME} characters, and this has {len(name)}")
    return name
