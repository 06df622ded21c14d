"""The world that a run of frames starts from: a match's first, or a snapshot from a peer."""

from game.errors import LanestepError
from game.logic.rules import Rules
from game.logic.setup import SeatSetup, create_world
from game.logic.state.snapshot import restore
from game.logic.state.world import World
from game.protocol.log import Header
from game.protocol.snapshots import open_snapshot
from game.version import SEATS, TEAM_SIZE


def match_rules(header: Header, rules: Rules) -> Rules:
    """The rules as this match's mode and map have them."""
    return rules.for_mode(header.options.mode, header.options.map)


def first_world(header: Header, rules: Rules) -> World:
    seats = seat_setups(header)
    return create_world(
        match_rules(header, rules),
        header.seed,
        seats,
        header.lag_compensation_ms,
        header.options.banned,
    )


def seat_setups(header: Header) -> list[SeatSetup | None]:
    options, setups = header.options, list[SeatSetup | None]()
    for seat, (player, kind) in enumerate(zip(header.seats, options.seats, strict=True)):
        hero = "" if options.random_heroes else player.hero
        level = header.bot_level if kind == "bot" else kind
        handicap = options.handicap_percent[seat // TEAM_SIZE]
        setup = SeatSetup(hero, bool(player.name), level, handicap, player.idle, player.spell)
        setups.append(None if kind == "closed" else setup)
    return setups


def heroes_by_seat(heroes: dict[int, str]) -> tuple[str, ...]:
    """With "" for each closed seat."""
    return tuple(heroes.get(seat, "") for seat in range(SEATS))


def load_snapshot(packed: bytes, agreed_hash: bytes, rules: Rules) -> World | None:
    """A snapshot from a peer is decoded only if it is the one that the room agreed on."""
    snapshot = open_snapshot(packed, agreed_hash)
    try:
        return None if snapshot is None else restore(rules, snapshot)
    except LanestepError:
        return None
