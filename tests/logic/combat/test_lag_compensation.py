"""Aimed abilities, judged against where their targets were."""

import pytest

from game.logic.combat.lag_compensation import past_position
from game.logic.model.commands import Command, CommandKind, Slot, decode, encode
from game.logic.state.snapshot import restore, take_snapshot
from game.logic.state.structs import ForcedMove
from game.protocol.log import with_latency
from tests.logic.arena import Arena, X, Y, at

FULL_LAG = {"view_delay_ms": 250, "latency_ms": 250}


def runner(hero="wren", limit_ms=250, start=(4000, -1000)):
    """The foe runs downward at 200 mm a tick, and has done so for five ticks."""
    arena = Arena(hero)
    arena.world.lag_compensation_ms = limit_ms
    arena.place(arena.foe, *start)
    return arena.send(arena.foe, CommandKind.MOVE, **at(start[0], 15_000)).run(5)


@pytest.mark.parametrize(
    ("hero", "slot", "start"), [("wren", Slot.Q, (4000, -1200)), ("ignis", Slot.E, (4000, -500))]
)
def test_a_shot_behind_a_runner_hits_only_as_far_as_claim_latency_and_room_all_allow(
    hero, slot, start
):
    def hits(limit_ms=250, **lag):
        arena = runner(hero, limit_ms, start).cast(slot, **at(4000), **FULL_LAG | lag).run(15)
        return bool(arena.hits(arena.foe))

    assert hits()
    assert not hits(limit_ms=0)
    assert not hits(limit_ms=100)
    assert not hits(latency_ms=100)
    assert not hits(view_delay_ms=100)
    assert not hits(view_delay_ms=-250)


def test_the_past_lies_between_ticks_and_survives_a_snapshot():
    arena = runner().run(1)
    world = restore(arena.world.rules, take_snapshot(arena.world))
    world.heroes[5].y += 200  # as in the middle of the next tick
    assert past_position(world, world.heroes[5], 250) == (X + 4000, Y + 400 - 750)


def test_nothing_is_kept_when_it_is_off():
    assert runner(limit_ms=0).world.past_positions == []


@pytest.mark.parametrize("step_mm", [0, 1500], ids=["blink", "dash"])
@pytest.mark.parametrize("ticks_before_the_strike", [0, 1, 3])
def test_a_blink_or_a_dash_out_of_an_area_beats_the_rewind(step_mm, ticks_before_the_strike):
    def hits(escapes):
        arena = Arena("ignis", gap=4000)
        arena.world.lag_compensation_ms = 250
        arena.cast(Slot.E, **at(2000), **FULL_LAG).run(3)
        (zone,) = arena.world.zones
        arena.run(zone.strike_tick - arena.world.tick - 1 - ticks_before_the_strike)
        if escapes:
            arena.foe.forced_move = ForcedMove((X + 7000, Y), step_mm)
            arena.foe.action = arena.foe.action.DASH
        return bool(arena.run(5).hits(arena.foe))

    assert hits(escapes=False)
    assert not hits(escapes=True)


def test_a_hero_that_has_respawned_is_not_rewound_to_where_it_died():
    arena = runner("dummy")
    arena.slay(arena.foe)
    arena.foe.respawn_tick = 0
    arena.run(1)
    assert past_position(arena.world, arena.foe, 250) == arena.world.rules.terrain.spawn_points[5]


def test_every_command_that_claims_a_view_has_its_latency_overwritten():
    claim = Command(CommandKind.CAST, view_delay_ms=250, latency_ms=250)
    for size in range(1, 17):
        decoded = decode(with_latency((encode(claim, 0) + b"\xff" * 3)[:size], 7), 1)
        assert decoded is None or decoded[0].view_delay_ms is None or decoded[0].latency_ms == 7
    assert decode(with_latency(encode(claim, 0), 7), 1) == (claim._replace(latency_ms=7), 1)
