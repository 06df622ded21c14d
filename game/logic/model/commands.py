"""Player commands and their wire encoding."""

import struct
from collections.abc import Sequence
from enum import IntEnum
from typing import Final, NamedTuple

from game.version import STAMPED_COMMAND_SIZE

# One tick's input, in the order that it applies: (seat, command bytes), or (seat, bool) when
# that seat's player returns (True) or leaves the hero to a bot (False).
Frame = Sequence[tuple[int, bytes | bool]]


class CommandKind(IntEnum):
    """What a command does. The comments name the fields of Command that each kind uses."""

    MOVE = 0  # x, y
    ATTACK = 1  # target
    ATTACK_MOVE = 2  # x, y
    STOP = 3
    CAST = 4  # slot; x, y and target as the ability's aim needs
    LEARN = 5  # slot
    BUY = 6  # target is the item's index in the rules
    SELL = 7  # slot in the inventory
    SURRENDER = 8  # slot is 1 for yes, 0 for no
    PRACTICE = 9  # slot is a PracticeAction, and target its amount; only some modes take it
    PING = 10  # x, y; slot is a PingKind


class PracticeAction(IntEnum):
    """What a PRACTICE command does. The comments say what its amount is."""

    GOLD = 0  # to add
    LEVEL = 1  # to set
    COOLDOWNS = 2  # 0 makes casts free of cooldown and mana, and 1 ends that
    MINIONS = 3  # 0 removes them and stops the waves, and 1 starts those again
    HERO = 4  # the new hero's index in the rules


class Slot(IntEnum):
    """Where a hero has an ability. A command has four bits for it."""

    Q = 0
    W = 1
    E = 2
    R = 3
    BLINK = 4
    SPELL = 5  # the one that its player chose
    RECALL = 6
    ITEM = 7  # the active of the first inventory slot; the other five follow
    TRINKET = 13


class Command(NamedTuple):
    """One input of one player."""

    kind: CommandKind
    x: int = 0  # millimetres
    y: int = 0
    target: int = 0  # a unit's id; ids start at 1
    slot: int = 0
    # For lag compensation, on a cast:
    view_delay_ms: int | None = None  # how far the sender's picture was behind its newest tick
    latency_ms: int = 0  # written by the relay: the longest rewind that the sender's link explains


POINT_STEP_MM: Final = 10  # a point travels as centimetres, so that each coordinate takes two bytes
_HEAD: Final = struct.Struct("<BHHH")  # kind and slot, the low bits of the sender's tick, x, y
_TARGET_BYTES: Final = 3  # follow the head, without their high zeros
_LAG: Final = struct.Struct("<hB")  # view_delay_ms and latency_ms, after a target of full length
_KINDS: Final = tuple(CommandKind)


def encode(command: Command, seen_tick: int) -> bytes:
    x, y = (min(max(mm // POINT_STEP_MM, 0), 0xFFFF) for mm in (command.x, command.y))
    head = _HEAD.pack(command.kind << 4 | command.slot, seen_tick & 0xFFFF, x, y)
    target = command.target.to_bytes(_TARGET_BYTES, "little")
    if command.view_delay_ms is None:
        return head + target.rstrip(b"\0")
    view_delay_ms = min(max(command.view_delay_ms, -0x8000), 0x7FFF)
    return head + target + _LAG.pack(view_delay_ms, command.latency_ms)


def decode(data: bytes, tick: int) -> tuple[Command, int] | None:
    """The command and its age in ticks when it runs at `tick`, or None if it is malformed."""
    lag: tuple[int, ...] = ()
    if len(data) == STAMPED_COMMAND_SIZE:
        data, lag = data[: -_LAG.size], _LAG.unpack(data[-_LAG.size :])
    if not _HEAD.size <= len(data) <= _HEAD.size + _TARGET_BYTES or data[0] >> 4 >= len(_KINDS):
        return None
    first, seen_tick, x, y = _HEAD.unpack_from(data)
    target = int.from_bytes(data[_HEAD.size :], "little")
    kind, x, y = _KINDS[first >> 4], x * POINT_STEP_MM, y * POINT_STEP_MM
    return Command(kind, x, y, target, first & 15, *lag), (tick - seen_tick) & 0xFFFF
