"""The own hero as it is drawn at 60 frames a second, through the real client and relay."""

import itertools
import math
import random

import pytest

from game.client.link_model import GRADED_PROFILES, PROFILES, Conditions
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Action, EventKind
from game.logic.rules.values import Stats
from game.logic.state.stats import refresh
from game.logic.state.structs import Buff, BuffKind
from game.presentation.prediction.modes import PredictMode
from tests.presentation.watching import (
    duel,
    learned,
    longest_step,
    on_mid_lane,
    places,
    up_the_lane,
    watch,
    world_of,
)
from tools.scenarios.feel import measure


@pytest.mark.parametrize("profile", GRADED_PROFILES)
def test_a_run_starts_on_the_next_frame_and_never_slides_back_or_races(profile):
    figures, _ = measure(profile, PredictMode.PRESENTATION, seconds=25, seed=3)
    assert figures["first_motion_frames"]["max"] == 1
    assert figures["backward_frames"] == 0
    assert figures["top_speed"] <= 1.5
    assert figures["frozen_percent"] < 0.5


@pytest.mark.parametrize("one_way_ms", [0, 200, 600])
def test_it_sets_off_at_once_at_any_round_trip_and_ends_where_the_logic_does(one_way_ms):
    viewer = watch(Conditions(one_way_ms))
    goal = up_the_lane(viewer)
    steps = list(viewer.run_to(goal, 6))
    assert steps[0].forward > 0.4
    assert min(step.forward for step in steps) > -0.05
    assert viewer.place == viewer.view.ghost == goal
    assert viewer.hero.action is Action.IDLE


def test_without_prediction_the_hero_waits_for_the_round_trip():
    viewer = watch(predict=PredictMode.OFF)
    steps = list(viewer.run_to(up_the_lane(viewer), 1))
    assert 12 <= next(n for n, step in enumerate(steps) if step.speed) <= 18


def test_it_is_never_drawn_in_a_wall_however_the_player_clicks():
    viewer, rng = watch(PROFILES["awful"]), random.Random(5)
    terrain = viewer.node.client.rules.terrain
    drawn = places(viewer, 12, Command(CommandKind.MOVE, 30_000, 70_000))
    for _ in range(70):
        x, y = (axis + rng.randint(-7000, 7000) for axis in viewer.place)
        drawn += places(viewer, rng.uniform(0.1, 0.9), Command(CommandKind.MOVE, x, y))
    assert all(terrain.is_open(*place) for place in drawn)
    assert sum(not terrain.is_open(x + 150, y) or not terrain.is_open(x - 150, y) for x, y in drawn)


def test_in_an_outage_it_leads_by_half_a_second_holds_and_then_blends_back():
    viewer = watch(PROFILES["lan"])
    start, goal = viewer.place, up_the_lane(viewer)
    viewer.node.unplugged = True
    drawn = places(viewer, 1.5, Command(CommandKind.MOVE, *goal))
    assert 0 < math.dist(start, drawn[-1]) <= 7.5 * viewer.view.heroes[0].step_mm
    assert drawn[-1] == drawn[-20]
    assert viewer.node.client.reconnecting
    viewer.node.unplugged = False
    viewer.wait(0.5)
    assert longest_step(places(viewer, 3)) < 120


@pytest.mark.parametrize(
    ("buff", "share"),
    [
        (Buff("kaida_w", BuffKind.SLOW, 1, 0, 9999, 50), 0.5),
        (Buff("kaida_w", BuffKind.BOOST, 1, 0, 9999, 1, Stats(speed_percent=30)), 1.3),
    ],
)
def test_it_runs_at_the_speed_that_slows_and_haste_leave(buff, share):
    viewer = watch()
    world, normal_mm = world_of(viewer), viewer.view.heroes[0].step_mm
    world.heroes[0].buffs.append(buff)
    refresh(world.rules, world.heroes[0])
    viewer.wait(0.5)
    drawn = places(viewer, 0.8, Command(CommandKind.MOVE, *up_the_lane(viewer)))
    expected_mm = normal_mm * share * 15 * 0.8
    assert math.dist(drawn[0], drawn[-1]) == pytest.approx(expected_mm, rel=0.12)


def test_a_stunned_hero_does_not_answer_a_click():
    viewer = watch()
    hero = world_of(viewer).heroes[0]
    hero.stunned_until = hero.rooted_until = world_of(viewer).tick + 45
    viewer.wait(0.3)
    assert len(set(places(viewer, 1, Command(CommandKind.MOVE, *up_the_lane(viewer))))) == 1


def test_a_stun_in_mid_run_blends_the_hero_back_to_where_it_was_caught():
    viewer = watch()
    places(viewer, 0.6, Command(CommandKind.MOVE, *up_the_lane(viewer)))
    hero = world_of(viewer).heroes[0]
    hero.stunned_until = hero.rooted_until = world_of(viewer).tick + 45
    drawn = places(viewer, 1.2)
    assert drawn[-1] == (hero.x, hero.y)
    assert longest_step(drawn) < 1.5 * viewer.view.heroes[0].step_mm / 4


def test_a_dash_is_followed_smoothly_but_never_foreseen():
    viewer = watch(hero="wren")
    learned(viewer, Slot.E)
    drawn = places(viewer, 1.5, Command(CommandKind.CAST, *up_the_lane(viewer), slot=Slot.E))
    assert len(set(drawn[:11])) == 1
    assert math.dist(drawn[0], drawn[-1]) > 2000
    assert drawn[-1] == viewer.view.ghost
    assert longest_step(drawn) < 500


def test_a_blink_is_one_jump():
    viewer = watch()
    duel(viewer, 30_000)  # so that it lands beside nobody
    drawn = places(viewer, 1, Command(CommandKind.CAST, *on_mid_lane(0), slot=Slot.BLINK))
    assert len(set(drawn)) == 2


def test_a_wind_up_starts_on_the_key_press_and_runs_into_the_real_one_without_a_restart():
    viewer = watch(hero="ignis")
    learned(viewer, Slot.Q)
    first = len(viewer.views)
    places(viewer, 1.5, Command(CommandKind.CAST, *up_the_lane(viewer), slot=Slot.Q))
    heroes = [view.units[0] for _, view in viewer.views[first:]]
    assert [action for action, _ in itertools.groupby(h.action for h in heroes)] == [
        Action.CAST,
        Action.IDLE,
    ]
    assert len({hero.action_tick for hero in heroes if hero.action is Action.CAST}) == 1


def test_a_cast_that_cannot_happen_shows_no_wind_up():
    viewer = watch(hero="ignis")
    viewer.frame(Command(CommandKind.CAST, *up_the_lane(viewer), slot=Slot.R))
    assert viewer.hero.action is Action.IDLE


def test_a_swing_starts_on_the_click_but_the_hit_waits_for_the_logic():
    viewer = watch(hero="kaida")
    hero, enemy = world_of(viewer).heroes[0], world_of(viewer).heroes[5]
    hero.x, hero.y, enemy.x, enemy.y, enemy.bot = 63_500, 64_500, 64_300, 63_700, False
    enemy.route, enemy.stunned_until, enemy.rooted_until = (), 9999, 9999
    viewer.frame(Command(CommandKind.STOP))
    viewer.wait(2.5)
    first = len(viewer.views)
    viewer.frame(Command(CommandKind.ATTACK, target=enemy.id))
    assert viewer.hero.action is Action.ATTACK
    viewer.wait(1)
    hits = [
        frame
        for frame, (_, view) in enumerate(viewer.views[first:])
        for event in view.events
        if event.what is EventKind.PHYSICAL_DAMAGE and event.source == hero.id
    ]
    assert hits[0] > 12


def test_recall_stops_the_run_at_once_and_a_click_breaks_it_at_once():
    viewer = watch()
    goal = up_the_lane(viewer)
    places(viewer, 0.5, Command(CommandKind.MOVE, *goal))
    drawn = places(viewer, 1.5, Command(CommandKind.CAST, slot=Slot.RECALL))
    assert math.dist(drawn[0], drawn[-1]) < 250
    assert viewer.hero.action is Action.RECALL
    assert next(viewer.run_to(goal, 1)).forward > 0.4
    assert viewer.hero.action is Action.RUN
