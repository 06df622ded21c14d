"""Lag compensation: an aimed ability hits enemies where its caster saw them.

A player aims at a picture that is older than the tick on which the cast runs. The state keeps the
last ticks' positions, and the ability is tested against those of that much earlier. The rewind
follows from the command and the state alone, so every machine gets the same hits.
"""

from copy import copy

from game.logic.combat.targeting import is_victim, victims_near
from game.logic.model.commands import Command
from game.logic.model.geometry import Point, div, within
from game.logic.model.scene import UnitKind
from game.logic.state.structs import Cast
from game.logic.state.units import SUBTICKS, Unit
from game.logic.state.world import World
from game.version import TICK_RATE


def rewind_ms(world: World, command: Command, age_ticks: int) -> int:
    """What the sender claims, within the latency that the relay measured and the room's limit.

    A command that runs on the tick after the one that its sender saw is not late at all.
    """
    if command.view_delay_ms is None:
        return 0
    claimed_ms = (age_ticks - 1) * 1000 // TICK_RATE + command.view_delay_ms
    return max(min(claimed_ms, command.latency_ms, world.lag_compensation_ms), 0)


def record_positions(world: World) -> None:
    """The dead, the untargetable and those in a dash are left out. No rewind passes such a gap."""
    if world.lag_compensation_ms:
        summons = [unit for unit in world.placed if unit.kind is UnitKind.SUMMON]
        walkers = (*world.heroes, *world.monsters, *world.minions, *summons)
        positions = {
            u.id: (u.x, u.y) for u in walkers if u.alive and u.vulnerable and u.forced_move is None
        }
        kept_ticks = world.lag_compensation_ms * TICK_RATE // 1000
        world.past_positions = [positions, *world.past_positions[:kept_ticks]]


def forget_position(world: World, unit: Unit) -> None:
    """Leave a gap for a blink, which begins and ends within one tick."""
    if world.past_positions:
        world.past_positions[0].pop(unit.id, None)


def rewound_victims(world: World, cast: Cast, team: int, at: Point, reach_mm: int) -> list[Unit]:
    """As `victims_near`. With a rewind they are copies at their past positions, for a hit test."""
    if not cast.rewind_ms:
        return victims_near(world, team, *at, reach_mm)
    found = []
    for unit in world.units.values():
        if unit.team != team and unit.alive and is_victim(unit):
            position = past_position(world, unit, cast.rewind_ms)
            if within(position, at, reach_mm + unit.radius):
                found.append(rewound := copy(unit))
                rewound.x, rewound.y = position
    return found


def past_position(world: World, unit: Unit, ago_ms: int) -> Point:
    """Interpolated between two ticks, as the picture is. It stops at a blink, dash or death."""
    x, y = unit.x, unit.y
    if unit.forced_move is not None:
        return x, y
    left = ago_ms * TICK_RATE * SUBTICKS // 1000
    for positions in world.past_positions:
        if unit.id not in positions:
            break
        past_x, past_y = positions[unit.id]
        if left <= SUBTICKS:
            return x + div((past_x - x) * left, SUBTICKS), y + div((past_y - y) * left, SUBTICKS)
        x, y, left = past_x, past_y, left - SUBTICKS
    return x, y
