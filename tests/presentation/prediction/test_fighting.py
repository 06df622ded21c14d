"""No pops, slides or stuck poses in what players do all match, whatever the mode."""

import itertools
import math

import pytest

from game.client.link_model import PROFILES
from game.logic.combat.actions import start_forced_move
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Action, EventKind
from game.logic.state.structs import ForcedMove
from game.logic.systems.apply_commands import apply_command
from game.presentation.prediction.modes import PredictMode
from game.protocol.messages import Pause
from tests.presentation.watching import (
    duel,
    events_since,
    learned,
    on_mid_lane,
    own_frames,
    poses,
    steps_of,
    watch,
    world_of,
)

STRIDE_MM = 62  # of a hero, in a drawn frame


@pytest.fixture(params=[*PredictMode, "state"])
def play(request):
    if request.param == "state":
        return lambda hero: watch(PROFILES["awful"], hero, sync="state")
    return lambda hero: watch(PROFILES["awful"], hero, request.param)


def slid_mm(drawn):
    """How far the hero moved in a standing pose, fast enough to notice."""
    standing = (unit.action not in (Action.RUN, Action.DASH) for unit in drawn[1:])
    return sum(mm for mm, still in zip(steps_of(drawn), standing, strict=True) if still and mm > 15)


def test_a_chase_is_one_even_run_even_with_the_button_held(play):
    viewer = play("kaida")
    enemy = duel(viewer, 2900, own_mm=-9000)
    apply_command(world_of(viewer), enemy, Command(CommandKind.MOVE, *on_mid_lane(9000)))
    enemy.step_mm = world_of(viewer).heroes[0].step_mm
    viewer.wait(0.05)
    attack = Command(CommandKind.ATTACK, target=enemy.id)
    drawn = [unit for _ in range(14) for unit in own_frames(viewer, 0.2, attack)[1:]][45:]
    assert poses(drawn) == [Action.RUN]
    assert max(steps_of(drawn)) < 1.5 * STRIDE_MM
    assert sum(mm < 0.4 * STRIDE_MM for mm in steps_of(drawn)) <= 2


def test_an_attack_move_beside_an_enemy_does_not_run_off_and_slide_back(play):
    viewer = play("wren")
    duel(viewer, 5000)
    drawn = own_frames(viewer, 1.5, Command(CommandKind.ATTACK_MOVE, *on_mid_lane(-12_000)))
    assert sum(steps_of(drawn)) == 0
    assert Action.ATTACK in poses(drawn)


def test_clicking_again_and_again_shows_one_swing_for_each_attack(play):
    viewer = play("wren")
    attack, first = Command(CommandKind.ATTACK, target=duel(viewer, 5000).id), len(viewer.views)
    drawn = [unit for _ in range(30) for unit in own_frames(viewer, 0.15, attack)]
    swings = {unit.action_tick for unit in drawn if unit.action is Action.ATTACK}
    assert 0 <= len(swings) - len(events_since(viewer, first, EventKind.ATTACK)) <= 2


def test_kiting_runs_and_shoots_without_sliding(play):
    viewer = play("wren")
    attack, drawn = Command(CommandKind.ATTACK, target=duel(viewer, 3500).id), [viewer.hero]
    for side in (1, -1) * 3:
        drawn += own_frames(viewer, 0.7, attack)[1:]
        drawn += own_frames(
            viewer, 0.6, Command(CommandKind.MOVE, *on_mid_lane(-4000 - side * 5000))
        )[1:]
    assert slid_mm(drawn) < 6 * 200
    assert max(steps_of(drawn)) < 1.6 * 1.3 * STRIDE_MM  # her hits hasten her
    assert poses(drawn).count(Action.ATTACK) == 6


def test_a_cast_on_the_run_is_one_pose_that_does_not_skate(play):
    viewer = play("ignis")
    learned(viewer, Slot.Q)
    duel(viewer, 30_000, own_mm=-9000)
    own_frames(viewer, 1, Command(CommandKind.MOVE, *on_mid_lane(9000)))
    drawn = own_frames(viewer, 1.5, Command(CommandKind.CAST, *on_mid_lane(0), slot=Slot.Q))
    assert [pose for pose in poses(drawn) if pose] == [Action.RUN, Action.CAST, Action.RUN]
    assert slid_mm(drawn) < 300


def test_a_dash_on_the_run_goes_straight_and_ends_on_its_feet(play):
    viewer = play("wren")
    learned(viewer, Slot.E)
    duel(viewer, 30_000)
    own_frames(viewer, 1, Command(CommandKind.MOVE, *on_mid_lane(9000)))
    drawn = own_frames(viewer, 1.2, Command(CommandKind.CAST, *on_mid_lane(-12_000), slot=Slot.E))
    assert poses(drawn).count(Action.DASH) == 1
    assert drawn[-1].action is Action.RUN
    assert slid_mm(drawn) < 400
    assert max(steps_of(drawn)) < 450


def test_a_hook_in_mid_run_drags_the_hero_without_a_jump(play):
    viewer = play("kaida")
    duel(viewer, 30_000)
    own_frames(viewer, 1, Command(CommandKind.MOVE, *on_mid_lane(9000)))
    world = world_of(viewer)
    hero, to = world.heroes[0], on_mid_lane(-6000)
    hero.stunned_until = hero.rooted_until = world.tick + 40
    start_forced_move(world, hero, ForcedMove(to, 900))
    drawn = own_frames(viewer, 2)
    assert max(steps_of(drawn)) < 1100
    assert ((drawn[-1].x, drawn[-1].y), drawn[-1].action) == (to, Action.IDLE)


def test_a_hero_killed_in_mid_run_falls_once_and_does_not_jump(play):
    viewer = play("kaida")
    enemy = duel(viewer, 0, own_mm=-12_000)
    world = world_of(viewer)
    world.heroes[0].health, enemy.attack_range, enemy.attack = 1, 20_000, 500
    own_frames(viewer, 0.5, Command(CommandKind.MOVE, *on_mid_lane(9000)))
    apply_command(world, enemy, Command(CommandKind.ATTACK, target=1))
    drawn = own_frames(viewer, 3)
    assert poses(drawn)[-1] is Action.DEAD
    assert poses(drawn).count(Action.DEAD) == 1
    assert max(steps_of(drawn)) < 300
    assert math.dist(viewer.place, viewer.view.ghost) == 0


def test_a_pause_holds_the_picture_and_the_run_goes_on_after_it(play):
    viewer = play("kaida")
    duel(viewer, 30_000, own_mm=-9000)
    own_frames(viewer, 0.7, Command(CommandKind.MOVE, *on_mid_lane(9000)))
    viewer.node.client.send(Pause(True))
    drawn = own_frames(viewer, 3)
    assert set(steps_of(drawn[90:])) == {0}
    viewer.node.client.send(Pause(False))
    drawn += own_frames(viewer, 3)
    assert max(steps_of(drawn)) < 1.6 * STRIDE_MM
    assert min(b.x - a.x for a, b in itertools.pairwise(drawn)) >= -2
    assert steps_of(drawn)[-1] > 0.8 * STRIDE_MM


def test_after_an_outage_in_mid_run_the_hero_hurries_on_without_a_jump(play):
    viewer = play("kaida")
    duel(viewer, 30_000, own_mm=-9000)
    own_frames(viewer, 0.7, Command(CommandKind.MOVE, *on_mid_lane(9000)))
    viewer.node.unplugged = True
    drawn = own_frames(viewer, 1.5)
    viewer.node.unplugged = False
    drawn += own_frames(viewer, 5)
    assert max(steps_of(drawn)) < 4 * STRIDE_MM
    assert min(b.x - a.x for a, b in itertools.pairwise(drawn)) >= -2
    assert viewer.place == viewer.view.ghost
