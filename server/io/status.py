"""A copy of a relay's state at one moment, which the console and metrics threads can read."""

import itertools
import time
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from game.protocol.messages import RoomPhase
from server.relay import Relay
from server.room.room import Room

LISTED_ROOMS = 40  # more than a terminal shows


class MemberStatus(NamedTuple):
    """One player or spectator."""

    name: str
    seat: int | None
    rtt_ms: int | None  # None while not connected


class RoomStatus(NamedTuple):
    """One room."""

    name: str
    phase: RoomPhase
    tick: int
    members: tuple[MemberStatus, ...]


class RelayStatus(NamedTuple):
    """The whole relay, with totals since it started."""

    at_s: float
    cpu_s: float
    room_count: int
    connections: int
    datagrams_in: int
    datagrams_out: int
    late_ms: Counter[int]
    rooms: tuple[RoomStatus, ...]  # the oldest few


def take_status(relay: Relay, datagrams_in: int, datagrams_out: int) -> RelayStatus:
    rooms = relay.rooms.values()
    return RelayStatus(
        time.perf_counter(),
        time.process_time(),
        len(rooms),
        len(relay.sessions),
        datagrams_in,
        datagrams_out,
        relay.scheduler.late_ms.copy(),
        tuple(map(_room_status, itertools.islice(rooms, LISTED_ROOMS))),
    )


def counted_percentile(counts: Mapping[int, float], percent: float) -> int:
    """Of values that are given with how often each occurred, and 0 for none."""
    rank = sum(counts.values()) * percent / 100
    values = sorted(value for value in counts if counts[value])
    so_far = itertools.accumulate(counts[value] for value in values)
    return next((value for value, count in zip(values, so_far, strict=True) if count >= rank), 0)


def _room_status(room: Room) -> RoomStatus:
    members = tuple(
        MemberStatus(p.name, p.seat, p.peer.rtt_ms if p.peer else None) for p in room.roster
    )
    return RoomStatus(room.name, room.phase, room.match.frames.tick if room.match else 0, members)
