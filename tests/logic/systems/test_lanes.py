"""The map, structures, tower aim, minions, and the end of a match."""

from collections import Counter
from itertools import combinations, pairwise

import pytest

from game.logic.map.pathfinding import plan_route
from game.logic.model.commands import CommandKind
from game.logic.model.geometry import distance
from game.logic.model.scene import EventKind
from game.logic.rules import load_rules
from tests.logic.arena import Arena, X


def under_tower(arena, unit, x=3000, y=0, team=1):
    tower = arena.tower(team)
    return arena.put(unit, tower.x + x, tower.y + y)


def test_the_walk_from_the_fountain_to_the_middle_takes_about_25_seconds():
    terrain = load_rules().terrain
    middle = terrain.size_mm // 2, terrain.size_mm // 2
    for start in terrain.fountains:
        route = (start, *plan_route(terrain, start, middle))
        assert 20 <= sum(distance(a, b) for a, b in pairwise(route)) / 3550 <= 27


def test_towers_then_the_core_become_vulnerable_in_order_and_the_core_ends_the_match():
    arena = Arena()
    chain = [*(arena.tower(1, tier=tier) for tier in range(3)), arena.world.structures[1]]
    for index, structure in enumerate(chain):
        assert [one.vulnerable for one in chain[index:]] == [True] + [False] * (3 - index)
        assert arena.world.winner is None
        arena.slay(structure)
    assert (arena.world.winner, arena.world.teams[0].towers) == (0, 3)
    assert arena.ally.gold == 400 + 120 + 140 + 160
    assert [event.amount for _, event in arena.events(EventKind.VICTORY)] == [0]
    assert not arena.tower(1, lane=0, tier=1).vulnerable


def test_after_the_end_only_the_tick_moves():
    arena = Arena()
    arena.world.winner = 1
    arena.send(arena.hero, CommandKind.MOVE, x=0, y=0).run(5)
    assert (arena.world.tick, arena.hero.x, arena.log) == (5, X, [])


def test_a_structure_whose_turn_has_not_come_cannot_be_attacked():
    arena = Arena()
    tower = arena.tower(1, tier=1)
    arena.put(arena.hero, tower.x + 2000, tower.y)
    assert arena.attack(tower).run(20).hits(tower) == []


@pytest.mark.parametrize(("escort", "damage"), [(False, 24), (True, 71)])
def test_a_tower_resists_when_no_enemy_minion_is_near(escort, damage):
    arena = Arena()
    under_tower(arena, arena.hero, 2000)
    if escort:
        under_tower(arena, arena.minion(0, 0), 9000)
    assert arena.attack(arena.tower(1)).run(4).hits(arena.tower(1)) == [(4, damage)]


def test_the_fountain_heals_friends_and_kills_intruders():
    arena = Arena(foe="wren")
    arena.put(arena.hero, 8000, 120_000).health = 100
    arena.hero.mana = 0
    arena.put(arena.foe, 12_000, 120_000)
    arena.run(15)
    assert (arena.hero.health, arena.hero.mana, arena.foe.alive) == (850, 150, False)


def test_a_tower_hits_a_hero_harder_with_each_shot():
    arena = Arena()
    under_tower(arena, arena.hero)
    hits = arena.run(110).hits(arena.hero)
    assert hits == list(zip(range(9, 110, 18), (82, 111, 140, 169, 198, 198), strict=True))


def test_a_tower_prefers_minions_but_keeps_its_target():
    arena = Arena()
    under_tower(arena, arena.hero)
    first = under_tower(arena, arena.minion(0, 0), 0, 6000)
    arena.run(5)
    second = under_tower(arena, arena.minion(0, 0), 0, 2000)
    arena.run(45)
    assert (len(arena.hits(first)), arena.hits(second), arena.hits(arena.hero)) == (3, [], [])

    arena = Arena()
    under_tower(arena, arena.hero)
    arena.run(5)
    latecomer = under_tower(arena, arena.minion(0, 0), 0, 2000)
    assert (arena.run(40).tower(1).target, arena.hits(latecomer)) == (arena.hero.id, [])


def test_a_tower_turns_at_once_on_a_hero_who_hurts_its_hero():
    arena = Arena()
    minion = under_tower(arena, arena.minion(0, 0), 0, 3000)
    under_tower(arena, arena.hero, 5000)
    under_tower(arena, arena.foe, 3000)
    assert arena.run(5).attack(arena.foe).run(4).tower(1).target == minion.id
    assert arena.run(1).tower(1).target == arena.hero.id


def spawned(arena, ticks):
    """(tick, key) of the minions that set out for team 0 in the middle lane."""
    found = []
    for _ in range(ticks):
        known = arena.world.next_id
        fresh = [m for m in arena.run(1).world.minions if m.id >= known]
        found += [(arena.world.tick, m.key[7:]) for m in fresh if (m.team, m.lane) == (0, 1)]
    return found


def test_waves_start_at_fifteen_seconds_and_every_third_has_a_siege_minion():
    arena = Arena(waves=True)
    arena.put(arena.hero, 8000, 120_000)
    column = ["melee", "melee", "melee", "ranged", "ranged"]
    assert spawned(arena, 300) == list(zip(range(225, 262, 9), column, strict=True))
    assert Counter((m.team, m.lane) for m in arena.world.minions) == dict.fromkeys(
        [(team, lane) for team in (0, 1) for lane in range(3)], 5
    )
    assert [key for _, key in spawned(arena, 900)] == [*column, *column[:3], "siege", *column[3:]]
    assert [(t, e.amount) for t, e in arena.events(EventKind.WAVE)] == [
        (225, 1),
        (675, 2),
        (1125, 3),
    ]


def test_losing_a_lanes_last_tower_brings_super_minions_down_that_lane():
    arena = Arena(waves=True)
    for tier in range(3):
        arena.slay(arena.tower(1, tier=tier))
    arena.put(arena.hero, 8000, 120_000)
    supers = [m for m in arena.run(290).world.minions if m.key == "minion_super"]
    assert [(m.team, m.lane, m.health) for m in supers] == [(0, 1, 1400)]


def test_minions_grow_with_time():
    arena = Arena()
    arena.world.tick = 10 * 60 * 15
    minion = arena.minion(0, 5000)
    assert (minion.max_health, minion.attack) == (640, 25)


def test_minions_spread_around_a_target_and_all_reach_it():
    arena = Arena()
    pack = [arena.minion(1, 3000 + 500 * n, still=False) for n in range(6)]
    arena.run(120)
    assert {event.source for _, event in arena.events(EventKind.ATTACK)} == {m.id for m in pack}
    assert min(distance((a.x, a.y), (b.x, b.y)) for a, b in combinations(pack, 2)) > 600


def test_minions_fight_minions_until_a_hero_hurts_their_hero():
    arena = Arena(gap=1800)
    friend, enemy = arena.minion(0, 0, 3000), arena.minion(1, 0, 1500, still=False)
    arena.run(6)
    assert enemy.target == friend.id
    arena.attack(arena.foe).run(4).send(arena.hero, CommandKind.STOP).run(20)
    assert enemy.target == arena.hero.id
    arena.run(30)
    assert enemy.target == friend.id
