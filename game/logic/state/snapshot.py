"""A world as canonical bytes: MessagePack of every field of `State`, in the order declared."""

from typing import Final

import msgspec

from game.errors import LanestepError
from game.logic.rules import Rules
from game.logic.state.spatial_hash import SpatialHash
from game.logic.state.stored import STATE_FIELDS, STORED_STATE, UNIT_LISTS, state_fields
from game.logic.state.units import Row, Unit
from game.logic.state.validate import first_violation
from game.logic.state.world import State, World, index_units
from game.state_hash import state_hash
from game.version import LOGIC_VERSION

MAX_SNAPSHOT_BYTES: Final = 1 << 20  # a full fight takes about a fiftieth of this
SNAPSHOT_HEADER: Final = msgspec.msgpack.encode(LOGIC_VERSION)

_ENCODER: Final = msgspec.msgpack.Encoder()
_DECODER: Final = msgspec.msgpack.Decoder(STORED_STATE)


def take_snapshot(world: State) -> bytes:
    values = [
        _rows(getattr(world, name)) if name in UNIT_LISTS else getattr(world, name)
        for name in STATE_FIELDS
    ]
    return SNAPSHOT_HEADER + _ENCODER.encode(values)


def world_hash(world: State) -> bytes:
    return state_hash(take_snapshot(world))


def read_state(snapshot: bytes) -> State:
    """The named fields of a snapshot. Their types are checked, but their values may be anything."""
    if len(snapshot) > MAX_SNAPSHOT_BYTES:
        raise LanestepError(f"the snapshot is larger than {MAX_SNAPSHOT_BYTES} bytes")
    if not snapshot.startswith(SNAPSHOT_HEADER):
        raise LanestepError(f"the snapshot is not from logic version {LOGIC_VERSION}")
    try:
        return State(**state_fields(_DECODER.decode(snapshot[len(SNAPSHOT_HEADER) :])))
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise LanestepError(f"the snapshot cannot be read: {error}") from None


def restore(rules: Rules, data: bytes) -> World:
    """Load an untrusted snapshot. Any world that this returns can be stepped and drawn."""
    state = read_state(data)
    fault = first_violation(rules, state) if take_snapshot(state) == data else "it is not canonical"
    if fault:
        raise LanestepError(f"the snapshot cannot be used: {fault}")
    return _world_of(rules, state)


def copy_world(world: World) -> World:
    """A deep copy that shares only the rules. The original is trusted, so it is not validated."""
    return _world_of(world.rules, read_state(take_snapshot(world)))


def _world_of(rules: Rules, state: State) -> World:
    units = index_units(state)
    by_seat, grid = {hero.seat: hero for hero in state.heroes}, SpatialHash(units.values())
    values = {name: getattr(state, name) for name in STATE_FIELDS}
    return World(**values, rules=rules, by_seat=by_seat, units=units, grid=grid)


def _rows(units: list[Unit]) -> list[Row]:
    return [unit.row() for unit in units]
