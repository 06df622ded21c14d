"""One tick of the simulation: apply the frame's commands, then run each system in order."""

from collections.abc import Callable, Sequence
from typing import Final

from game.logic.bots.driver import bot_commands
from game.logic.combat.buffs import age_buffs
from game.logic.combat.lag_compensation import record_positions
from game.logic.combat.recasts import move_anchors
from game.logic.model.commands import Frame
from game.logic.model.scene import Event
from game.logic.state.world import World
from game.logic.systems.apply_commands import apply_command, apply_frame
from game.logic.systems.deaths import resolve_deaths, revive
from game.logic.systems.heroes import drive_heroes
from game.logic.systems.idle import track_idle
from game.logic.systems.minions import drive_minions, send_waves
from game.logic.systems.missiles import fly_missiles, land_dashes
from game.logic.systems.monsters import drive_monsters
from game.logic.systems.movement import move_units
from game.logic.systems.placed import expire_placed, spring_traps
from game.logic.systems.practice import tend_dummies, waive_costs
from game.logic.systems.progression import tick_income
from game.logic.systems.resolve_hits import resolve_hits
from game.logic.systems.scouting import note_enemy_items
from game.logic.systems.summons import drive_summons
from game.logic.systems.towers import drive_towers
from game.logic.systems.victory import apply_victory_rule, check_victory, decay_cores
from game.logic.systems.vision import update_vision
from game.logic.systems.vision_score import score_vision
from game.logic.systems.walls import push_out_of_walls, steer_round_walls
from game.logic.systems.zones import pulse_zones


def play_bots(world: World) -> None:
    for seat, command in bot_commands(world):
        apply_command(world, world.by_seat[seat], command)


SYSTEMS: Final = (
    # Every unit decides, from the same state,
    play_bots,
    drive_heroes,
    drive_minions,
    drive_towers,
    drive_monsters,
    drive_summons,
    # then units spawn and move,
    revive,
    send_waves,
    steer_round_walls,
    move_units,
    # hits are collected,
    land_dashes,
    push_out_of_walls,
    fly_missiles,
    pulse_zones,
    spring_traps,
    age_buffs,
    tick_income,
    # and all of them are applied together.
    resolve_hits,
    tend_dummies,
    waive_costs,
    decay_cores,
    apply_victory_rule,
    resolve_deaths,
    expire_placed,
    update_vision,
    move_anchors,
    score_vision,
    note_enemy_items,
    record_positions,
    check_victory,
)


def step(
    world: World, frame: Frame, systems: Sequence[Callable[[World], None]] = ()
) -> list[Event]:
    """Advance one tick and return its events. Only rollback prediction passes `systems`."""
    world.tick += 1
    world.events, world.refused = [], []
    if world.winner is None:
        track_idle(world, frame)
        apply_frame(world, frame)
        for system in systems or SYSTEMS:
            system(world)
    return world.events
