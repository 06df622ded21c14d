"""The predicted world, without a network."""

import pytest

from game.logic.model.commands import Command, CommandKind, Slot, encode
from game.logic.model.scene import EventKind
from game.logic.model.team_view import team_view
from game.logic.rules import load_rules
from game.logic.scene_builder import build_scene
from game.logic.setup import SeatSetup, create_world
from game.logic.state.snapshot import copy_world, take_snapshot
from game.logic.tick import step
from game.presentation.prediction.predicted_world import PredictedWorld, PredictionCosts
from tools.simulate import play_match


def predicted(world, seat, ticks, *commands):
    newest = team_view(build_scene(world, []), seat // 5)
    prediction = PredictedWorld(world, newest, seat // 5, PredictionCosts())
    prediction.step([(sender, encode(command, world.tick)) for sender, command in commands])
    for _ in range(ticks - 1):
        prediction.step([])
    return list(prediction.scenes.values())


def test_a_copy_runs_like_its_original_and_shares_nothing_with_it():
    world = play_match(load_rules(), 1, 900)
    copy, before = copy_world(world), take_snapshot(world)
    events = [step(copy, []) for _ in range(100)]
    assert take_snapshot(world) == before
    assert [step(world, []) for _ in range(100)] == events
    assert take_snapshot(world) == take_snapshot(copy)


def test_predicting_never_changes_the_confirmed_world_or_fails_at_any_stage_of_a_match():
    world = play_match(load_rules(), 2, 1)
    for tick in range(4000):
        step(world, [])
        if tick % 97 == 0:
            before = take_snapshot(world)
            move = tick % 10, Command(CommandKind.MOVE, 64_000, 64_000)
            scenes = predicted(world, tick % 10, 10, move)
            assert [scene.tick - world.tick for scene in scenes] == list(range(1, 11))
            assert take_snapshot(world) == before


@pytest.mark.parametrize("probe", [CommandKind.MOVE, CommandKind.CAST])
def test_walking_or_shooting_into_a_bush_looks_the_same_whether_or_not_someone_is_in_it(probe):
    rules = load_rules()
    terrain = rules.terrain
    bush = next(bush.points[0] for bush in terrain.bushes if terrain.is_open(*bush.points[0]))
    near = ((bush[0] + dx, bush[1] + dy) for dx in range(-2500, 2500, 500) for dy in (-2000, 2000))
    outside = next(p for p in near if terrain.clear_line(bush, p) and not terrain.bush_at(*p))
    pictures, met = [], []
    for lurking in (True, False):
        world = create_world(rules, 1, [SeatSetup("ignis", True, "normal")] * 10)
        hero, enemy = world.heroes[0], world.heroes[5]
        (hero.x, hero.y), hero.ranks[Slot.Q] = outside, 1
        if lurking:
            enemy.x, enemy.y = bush
        for _ in range(3):
            step(world, [])
        assert not enemy.seen_by & 1
        command = Command(probe, *bush)
        enemy.ranks[Slot.Q], shot = 1, Command(CommandKind.CAST, *outside)  # as if forwarded
        scenes = predicted(world, 0, 15, (0, command), *[(5, shot)] * lurking)
        pictures.append([(s.units, s.effects, s.events) for s in scenes])
        frames = [[(0, encode(command, world.tick))]] + [[]] * 14
        events = [event for frame in frames for event in step(world, frame)]
        met.append(enemy.seen_by & 1 or any(e.what is EventKind.MAGIC_DAMAGE for e in events))
    assert met == [True, False]
    assert pictures[0] == pictures[1]
