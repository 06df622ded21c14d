"""The own hero under state sync, as it is drawn at 60 frames a second."""

import itertools
import math

import pytest

from game.client.link_model import Conditions
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Action, EventKind, Shape
from game.logic.rules import load_rules
from game.logic.state.slots import ability_of
from game.logic.systems.apply_commands import apply_command
from game.presentation.prediction.modes import PredictMode
from tests.presentation.watching import (
    SLOW_LINK,
    duel,
    events_since,
    on_mid_lane,
    own_frames,
    poses,
    steps_of,
    watch,
    world_of,
)

ROUND_TRIP_FRAMES = 12  # of SLOW_LINK


def facing_an_enemy(hero, apart_mm, link=SLOW_LINK):
    """With every ability learned, and an enemy who survives them."""
    viewer = watch(link, hero, sync="state", wait_s=1)
    own, enemy = world_of(viewer).heroes[0], world_of(viewer).heroes[5]
    own.ranks[:4], own.mana = [1] * 4, 250
    enemy.health = enemy.max_health = 50_000
    enemy.stunned_until = enemy.rooted_until = 9999
    duel(viewer, apart_mm, wait_s=0.7)
    return viewer, own, enemy


def own_events(viewer, first, kind):
    return [(frame, it) for frame, it in events_since(viewer, first, kind) if it.source == 1]


@pytest.mark.parametrize("hero", load_rules().heroes)
def test_every_ability_starts_once_on_the_key_press_and_the_hero_ends_where_the_logic_has_it(hero):
    viewer, own, enemy = facing_an_enemy(hero, 3000)
    for slot in (Slot.Q, Slot.W, Slot.R, Slot.E):
        ability, first, own.mana = ability_of(load_rules(), own, slot), len(viewer.views), 250
        viewer.wait(0.3)
        target = enemy.id if ability.aim == "unit" else 0
        viewer.frame(Command(CommandKind.CAST, enemy.x, enemy.y, target, slot))
        assert viewer.hero.action is Action.CAST
        viewer.wait(0.08)  # the server has yet to hear of it
        predicted = viewer.view.heroes[0]
        assert predicted.mana == pytest.approx(own.mana - ability.cost(1), abs=3)  # it regenerates
        viewer.wait(1.3)
        anchored = ability.recast and ability.recast.aim == "anchor"  # its window is not predicted
        assert anchored or predicted.abilities[slot] == viewer.view.heroes[0].abilities[slot]
        assert [it.name for _, it in own_events(viewer, first, EventKind.CAST)] == [ability.key]
        viewer.frame(Command(CommandKind.STOP))
    enemy.x, enemy.y = on_mid_lane(30_000)  # or the two would still be making room for each other
    viewer.wait(0.7)
    assert viewer.place == (own.x, own.y)


def test_a_key_works_as_soon_as_the_hud_shows_it_ready():
    viewer, own, _ = facing_an_enemy("ignis", 30_000)
    own.ready_ticks[Slot.Q] = world_of(viewer).tick + 12
    viewer.wait(0.3)
    while viewer.view.heroes[0].abilities[Slot.Q].ready_tick > viewer.view.tick:
        viewer.frame()
    assert world_of(viewer).tick < own.ready_ticks[Slot.Q]
    assert Action.CAST in poses(own_frames(viewer, 0.02, Command(CommandKind.CAST, slot=Slot.Q)))
    viewer.wait(0.4)
    assert own.ready_ticks[Slot.Q] > world_of(viewer).tick


def test_a_dash_begins_before_the_server_knows_of_it_and_needs_no_correction():
    viewer, own, _ = facing_an_enemy("wren", 30_000)
    drawn = own_frames(viewer, 1.2, Command(CommandKind.CAST, *on_mid_lane(9000), slot=Slot.E))
    assert drawn[ROUND_TRIP_FRAMES].x > drawn[0].x + 500
    assert poses(drawn).count(Action.DASH) == 1
    assert min(b.x - a.x for a, b in itertools.pairwise(drawn)) >= 0
    assert viewer.place == (own.x, own.y)


def test_a_blink_is_one_jump_with_one_flash_before_the_server_knows_of_it():
    viewer, own, _ = facing_an_enemy("kaida", 30_000)
    first = len(viewer.views)
    drawn = own_frames(viewer, 1, Command(CommandKind.CAST, *on_mid_lane(9000), slot=Slot.BLINK))
    assert [(it.x, it.y) for it in drawn[2:]] == [(own.x, own.y)] * (len(drawn) - 2)
    assert [frame < 2 for frame, _ in own_events(viewer, first, EventKind.TELEPORT)] == [True]


def test_a_dash_that_the_server_refuses_glides_back_and_costs_nothing():
    viewer, own, _ = facing_an_enemy("wren", 30_000)
    start = viewer.place
    own.stunned_until = own.rooted_until = world_of(viewer).tick + 30
    drawn = own_frames(viewer, 1.5, Command(CommandKind.CAST, *on_mid_lane(9000), slot=Slot.E))
    assert Action.DASH in poses(drawn)
    assert max(steps_of(drawn)) < 450
    assert viewer.place == start
    assert viewer.view.heroes[0].abilities[Slot.E].ready_tick < viewer.view.tick


@pytest.mark.parametrize(("hero", "apart_mm"), [("kaida", 1500), ("wren", 5000)])
def test_a_hit_is_shown_early_only_on_a_short_round_trip_and_its_damage_never(hero, apart_mm):
    def frames_until(one_way_ms):
        viewer, _, enemy = facing_an_enemy(hero, apart_mm, Conditions(one_way_ms))
        first = len(viewer.views)
        own_frames(viewer, 1.1, Command(CommandKind.ATTACK, target=enemy.id))
        kinds = EventKind.ATTACK, EventKind.IMPACT, EventKind.PHYSICAL_DAMAGE
        (attack,), (impact,), (damage,) = (own_events(viewer, first, kind) for kind in kinds)
        shots = [[it for it in view.effects if it.source == 1] for _, view in viewer.views[first:]]
        assert max(map(len, shots)) == (hero == "wren")
        assert len({it.id for shown in shots for it in shown if it.shape is Shape.MISSILE}) <= 1
        return attack[0], impact[0], damage[0]

    attack, impact, damage = frames_until(100)
    assert attack <= impact <= damage - ROUND_TRIP_FRAMES + 2
    attack, impact, damage = frames_until(120)
    assert attack <= impact == damage


def test_an_attack_that_a_move_cancels_shows_no_hit():
    viewer, _, enemy = facing_an_enemy("wren", 3000)
    first = len(viewer.views)
    own_frames(viewer, 0.05, Command(CommandKind.ATTACK, target=enemy.id))
    own_frames(viewer, 1, Command(CommandKind.MOVE, *on_mid_lane(-12_000)))
    assert not own_events(viewer, first, EventKind.IMPACT)


@pytest.mark.parametrize("predict", [PredictMode.OFF, PredictMode.PRESENTATION])
def test_others_run_on_while_updates_are_late_and_glide_to_where_they_turned(predict):
    viewer = watch(Conditions(delay_ms=20), "kaida", predict, "state", wait_s=1)
    enemy = duel(viewer, 6000, wait_s=0.7)
    apply_command(world_of(viewer), enemy, Command(CommandKind.MOVE, *on_mid_lane(-9000)))
    viewer.wait(0.5)
    first, viewer.node.unplugged = len(viewer.views), True
    apply_command(world_of(viewer), enemy, Command(CommandKind.STOP))
    viewer.wait(0.2)
    viewer.node.unplugged = False
    viewer.wait(2)
    drawn = [it for _, view in viewer.views[first:] for it in view.units if it.id == enemy.id]
    assert min(steps_of(drawn[:13])) > 40
    assert max(steps_of(drawn)) < 100
    assert math.dist((drawn[-1].x, drawn[-1].y), (enemy.x, enemy.y)) == 0
