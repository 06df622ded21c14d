"""Charges, recasts, toggles, forms, taunts, fears and untargetability under every predictor."""

import itertools
import math

import pytest

from game.client.link_model import Conditions
from game.logic.combat.ability_steps import run_steps
from game.logic.combat.forced_orders import start_forced_order
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import FORCED_ORDER, Action, EventKind
from game.logic.state.slots import shown_ability
from game.logic.state.structs import Cast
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

WAYS = pytest.mark.parametrize(
    ("predict", "sync"),
    [
        (PredictMode.PRESENTATION, "optimistic"),
        (PredictMode.PRESENTATION, "state"),
        (PredictMode.ROLLBACK, "optimistic"),
        (PredictMode.TRAILING, "optimistic"),
    ],
)
DASH_FRAME_MM = 18_000 / 60  # of the fastest dash here


def ready(hero, predict, sync, apart_mm=30_000, link=SLOW_LINK):
    """With every ability learned."""
    viewer = watch(link, hero, predict, sync, wait_s=1)
    own = world_of(viewer).heroes[0]
    own.ranks[:4] = [1] * 4
    return viewer, own, duel(viewer, apart_mm, wait_s=0.6)


def cast(slot, along_mm=9000):
    return Command(CommandKind.CAST, *on_mid_lane(along_mm), slot=slot)


def own_casts(viewer, first):
    return [it.name for _, it in events_since(viewer, first, EventKind.CAST) if it.source == 1]


def changes(viewer, first, read):
    """The values that the HUD went through."""
    heroes = [view.heroes[0] for _, view in viewer.views[first - 1 :]]
    return [value for value, _ in itertools.groupby(map(read, heroes))]


def longest_step_back(drawn):
    """Against the lane's direction."""
    along = [(unit.x - unit.y) / 2**0.5 for unit in drawn]
    return max(a - b for a, b in itertools.pairwise(along))


@WAYS
@pytest.mark.parametrize(("hero", "slot", "count"), [("jory", Slot.E, 2), ("orla", Slot.R, 3)])
def test_dashes_in_a_row_from_one_slot_are_each_drawn_once(predict, sync, hero, slot, count):
    viewer, own, _ = ready(hero, predict, sync)
    first, drawn = len(viewer.views), []
    for _ in range(count):
        drawn += own_frames(viewer, 0.75, cast(slot, 20_000))
    drawn += own_frames(viewer, 0.6)
    assert len(own_casts(viewer, first)) == poses(drawn).count(Action.DASH) == count
    assert max(steps_of(drawn)) < 1.6 * DASH_FRAME_MM and longest_step_back(drawn) < 10
    assert viewer.place == (own.x, own.y)


@pytest.mark.parametrize(
    ("predict", "sync", "one_way_ms"),
    [
        (PredictMode.PRESENTATION, "state", 100),
        (PredictMode.ROLLBACK, "optimistic", 100),
        (PredictMode.ROLLBACK, "optimistic", 28),  # the correction comes as the blink is redone
    ],
)
@pytest.mark.parametrize("slot", [Slot.E, Slot.BLINK])
def test_a_jump_whose_command_comes_late_is_drawn_once_and_never_backward(
    predict, sync, one_way_ms, slot
):
    viewer, own, _ = ready("jory", predict, sync, link=Conditions(one_way_ms))
    viewer.node.up.conditions = Conditions(one_way_ms + 120)
    drawn = own_frames(viewer, 0.9, cast(slot))
    assert poses(drawn).count(Action.DASH) == (slot == Slot.E)
    assert longest_step_back(drawn) < 10
    assert viewer.place == (own.x, own.y) != (drawn[0].x, drawn[0].y)


def test_under_trailing_a_cast_whose_command_comes_late_is_one_pose():
    viewer, _, _ = ready("tansy", PredictMode.TRAILING, "optimistic", link=Conditions(10))
    viewer.node.up.conditions = Conditions(10 + 60)
    assert poses(own_frames(viewer, 0.6, cast(Slot.Q))).count(Action.CAST) == 1


def test_under_state_sync_a_charge_that_stops_at_a_hero_is_not_drawn_past_it():
    viewer, _, _ = ready("cirrus", PredictMode.PRESENTATION, "state", 3300)
    own_frames(viewer, 0.5, cast(Slot.R))
    drawn = own_frames(viewer, 0.6, cast(Slot.E))
    charge = [drawn[0], *[unit for unit in drawn if unit.action is Action.DASH]]
    assert 1700 < sum(steps_of(charge)) <= 2000  # two ticks of it, of six and a half


@WAYS
def test_the_leap_to_an_anchor_goes_there_wherever_the_cursor_is(predict, sync):
    viewer, own, _ = ready("orla", predict, sync)
    own_frames(viewer, 1, cast(Slot.Q))
    (anchor,) = [(it.x, it.y) for it in viewer.view.effects if it.art == "orla_q2"]
    drawn = own_frames(viewer, 1.1, cast(Slot.Q, -20_000))
    assert max(steps_of(drawn)) < 1.6 * DASH_FRAME_MM and longest_step_back(drawn) < 10
    assert viewer.place == (own.x, own.y) == anchor


@WAYS
def test_the_leap_to_an_anchor_in_a_hero_ends_beside_it(predict, sync):
    viewer, own, enemy = ready("orla", predict, sync, 7000)
    own_frames(viewer, 1, cast(Slot.Q))
    drawn = own_frames(viewer, 0.55, cast(Slot.Q))
    assert min(math.dist((it.x, it.y), (enemy.x, enemy.y)) for it in drawn) > 1150
    drawn += own_frames(viewer, 1)
    assert max(steps_of(drawn)) < 1.6 * DASH_FRAME_MM and poses(drawn).count(Action.DASH) == 1
    assert viewer.place == (own.x, own.y)


@WAYS
def test_a_toggle_switches_once_for_each_press_and_the_run_goes_on(predict, sync):
    viewer, own, _ = ready("tambor", predict, sync)
    own_frames(viewer, 0.3, Command(CommandKind.MOVE, *on_mid_lane(15_000)))
    first = len(viewer.views)
    drawn = own_frames(viewer, 1.2, cast(Slot.E)) + own_frames(viewer, 0.6, cast(Slot.E))
    assert changes(viewer, first, lambda it: it.abilities[Slot.E].on) == [False, True, False]
    assert max(steps_of(drawn)) < 1.5 * own.step_mm / 4 and longest_step_back(drawn) <= 0


@WAYS
def test_a_cast_just_after_a_change_of_form_is_the_new_forms(predict, sync):
    viewer, own, _ = ready("cirrus", predict, sync)
    first, rules = len(viewer.views), world_of(viewer).rules
    drawn = own_frames(viewer, 0.25, cast(Slot.R)) + own_frames(viewer, 1.2, cast(Slot.E))
    assert own_casts(viewer, first) == ["cirrus_r", "cirrus_ram_e"]
    in_slot = changes(viewer, first, lambda it: shown_ability(rules, it, Slot.E).key)
    assert in_slot == ["cirrus_e", "cirrus_ram_e"]
    assert [art for art, _ in itertools.groupby(it.art for it in drawn)] == ["cirrus", "cirrus_ram"]
    assert max(steps_of(drawn)) < 1.6 * DASH_FRAME_MM and longest_step_back(drawn) < 10
    assert viewer.place == (own.x, own.y)


@WAYS
@pytest.mark.parametrize("feared", [False, True])
def test_a_taunted_or_feared_hero_is_drawn_obeying_while_its_player_clicks(predict, sync, feared):
    viewer, own, enemy = ready("kaida", predict, sync, 8000)
    world, goal = world_of(viewer), on_mid_lane(-12_000 if not feared else 0)
    start_forced_order(world, own, enemy, world.tick + 22, feared)
    drawn = own_frames(viewer, 0.4)
    for _ in range(4):
        drawn += own_frames(viewer, 0.2, Command(CommandKind.MOVE, *goal))
    obeying = [unit for unit in drawn if unit.status & FORCED_ORDER]
    assert longest_step_back(obeying[::-1] if feared else obeying) < 10
    assert sum(steps_of(obeying)) > 3000
    drawn += own_frames(viewer, 1.2)
    assert max(steps_of(drawn)) < 2 * own.step_mm / 4
    assert viewer.hero.action is Action.RUN and own.goal == tuple(mm // 10 * 10 for mm in goal)


def test_under_state_sync_a_recasts_icon_shows_on_the_key_press_and_stays():
    viewer, _, _ = ready("orla", PredictMode.PRESENTATION, "state")
    first = len(viewer.views)
    own_frames(viewer, 0.08, cast(Slot.E))
    assert viewer.view.heroes[0].abilities[Slot.E].recast == "orla_e2"
    own_frames(viewer, 0.7)
    own_frames(viewer, 0.7, cast(Slot.E))
    assert changes(viewer, first, lambda it: it.abilities[Slot.E].recast) == ["", "orla_e2", ""]


def test_under_state_sync_no_hit_is_shown_on_a_hero_who_became_untargetable():
    viewer, _, enemy = ready("wren", PredictMode.PRESENTATION, "state", 6000)
    world, first = world_of(viewer), len(viewer.views)
    run_steps(world, Cast("zuri_w", enemy.id, 1, 0, 0))
    own_frames(viewer, 0.9, Command(CommandKind.ATTACK, target=enemy.id))
    assert not [it for _, it in events_since(viewer, first, EventKind.IMPACT) if it.source == 1]
