"""A picture of a relay at one moment, which other threads can read without touching the relay."""

import itertools
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from game.protocol.messages import RoomPhase
from server.relay import Relay
from server.room.room import Room

LISTED_ROOMS = 40  # more than a terminal shows


@dataclass(slots=True)
class DatagramCounts:
    datagrams_in: int = 0
    datagrams_out: int = 0


class MemberStatus(NamedTuple):
    name: str
    seat: int | None
    rtt_ms: int | None  # None while not connected


class RoomStatus(NamedTuple):
    name: str
    phase: RoomPhase
    tick: int
    people: tuple[MemberStatus, ...]


class RelayStatus(NamedTuple):
    at_s: float
    cpu_s: float
    room_count: int
    connections: int
    datagrams_in: int
    datagrams_out: int
    late_ms: Counter[int]
    rooms: tuple[RoomStatus, ...]  # the oldest few


def take_status(relay: Relay, traffic: DatagramCounts) -> RelayStatus:
    rooms = relay.admission.rooms.values()
    return RelayStatus(
        time.perf_counter(),
        time.process_time(),
        len(rooms),
        len(relay.guests),
        traffic.datagrams_in,
        traffic.datagrams_out,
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
    people = tuple(
        MemberStatus(p.name, p.seat, p.peer.rtt_ms if p.peer else None) for p in room.roster
    )
    return RoomStatus(room.name, room.phase, room.match.frames.tick if room.match else 0, people)
