"""What fog hides must make no difference to a team's view."""

import random

import pytest

from game.logic.model.team_view import team_view
from game.logic.rules import load_rules
from game.logic.scene_builder import build_scene
from game.logic.state.snapshot import copy_world
from game.logic.tick import step
from tests.logic.brawl import create_brawl, random_frame
from tools.simulate import play_match


def change_hidden_state(world, team, rng):
    own_bit, enemy_bit, enemy = 1 << team, 2 >> team, world.teams[1 - team]
    hidden = [unit for unit in world.units.values() if not unit.seen_by & own_bit]

    def anywhere():
        return world.rules.terrain.nearest_open((rng.randrange(128_000), rng.randrange(128_000)))

    for unit in world.units.values():
        unit.seen_by = unit.seen_by & own_bit | enemy_bit * rng.randrange(2)
        if any(unit.target == other.id for other in hidden):
            unit.target = rng.choice(hidden).id
    for unit in hidden:
        (unit.x, unit.y), unit.facing, unit.route = anywhere(), anywhere(), (anywhere(),)
        unit.health, unit.step_mm, unit.buffs = rng.randint(1, 99), rng.randint(1, 400), []
        unit.target = rng.choice(hidden).id
    for hero in world.heroes[5 - 5 * team :][:5]:
        hero.gold, hero.experience = rng.randrange(9000), rng.randrange(100)
        hero.ready_ticks = [rng.randrange(30_000) for _ in hero.ready_ticks]
        hero.ranks[:4] = rng.sample(hero.ranks[:4], 4)
        hero.route = hero.route and (anywhere(), anywhere())
        if not hero.seen_by & own_bit:
            hero.mana = rng.randrange(100)
    enemy.vision = rng.randbytes(len(enemy.vision))
    enemy.votes, enemy.vote_end_tick = [(5 - 5 * team, True)], world.tick + 100
    enemy.next_vote_tick = rng.randrange(30_000)


def moments(seed):
    """A wild fight, and a match of bots with much of the map in fog."""
    rng, fight, match = random.Random(seed), create_brawl(seed), play_match(load_rules(), seed, 900)
    for tick in range(240):
        pairs = (fight, step(fight, random_frame(fight, rng))), (match, step(match, ()))
        yield from pairs if tick % 12 == 0 else ()


@pytest.mark.parametrize("team", [0, 1])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_changing_anything_hidden_leaves_the_view_equal(seed, team):
    rng = random.Random(seed)
    for world, events in moments(seed):
        other = copy_world(world)
        change_hidden_state(other, team, rng)
        other_events = [
            event._replace(seen_by=event.seen_by ^ (2 >> team))
            for event in events
            if event.seen_by >> team & 1
        ]
        scene, other_scene = build_scene(world, events), build_scene(other, other_events)
        assert scene != other_scene
        assert team_view(scene, team) == team_view(other_scene, team)


@pytest.mark.parametrize("team", [0, 1])
def test_all_that_a_team_sees_and_the_scoreboard_are_in_its_view(team):
    for world, events in moments(1):
        scene = build_scene(world, events)
        view = team_view(scene, team)
        seen = [(unit.id, unit.x, unit.health) for unit in scene.units if unit.seen_by >> team & 1]
        assert [(unit.id, unit.x, unit.health) for unit in view.units] == seen
        assert view.heroes[5 * team :][:5] == scene.heroes[5 * team :][:5]
        assert view.teams[team] == scene.teams[team]
        for shown, hero in zip(view.heroes, scene.heroes, strict=True):
            assert (shown.level, shown.items, shown.kills) == (hero.level, hero.items, hero.kills)
        assert team_view(scene, None) is scene
