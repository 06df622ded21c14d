"""The world that a run of frames starts from: a match's first, or a snapshot from a peer."""

from game.errors import LanestepError
from game.logic.rules import Rules
from game.logic.setup import SeatSetup, create_world
from game.logic.state.snapshot import restore
from game.logic.state.world import World
from game.protocol.log import Header
from game.protocol.snapshots import open_snapshot


def first_world(header: Header, rules: Rules) -> World:
    seats = [SeatSetup(seat.hero, bool(seat.name), header.bot_level) for seat in header.seats]
    return create_world(rules, header.seed, seats, header.lag_compensation_ms)


def load_snapshot(packed: bytes, agreed_hash: bytes, rules: Rules) -> World | None:
    """A snapshot from a peer is decoded only if it is the one that the room agreed on."""
    snapshot = open_snapshot(packed, agreed_hash)
    try:
        return None if snapshot is None else restore(rules, snapshot)
    except LanestepError:
        return None
