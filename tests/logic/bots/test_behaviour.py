"""Bots in small scenes on the test arena, whose middle lane runs up and to the right."""

import pytest

from game.logic.bots.decide import think
from game.logic.bots.perception import Perception
from game.logic.combat.targeting import in_reach
from game.logic.model.commands import CommandKind, Slot
from game.logic.model.geometry import distance, within
from game.logic.model.scene import EventKind
from game.logic.state.bot_memory import JUNGLE
from game.logic.systems.recommendations import recommended_build
from tests.logic.arena import Arena, at

SECOND = 15

TOP, MIDDLE = 0, 1


def scene(hero="wren", level="hard", lane_role=MIDDLE, **options):
    arena = Arena(hero, **options)
    hand_over(arena.hero, level, lane_role)
    arena.hero.gold = 0
    return arena


def hand_over(hero, level="hard", lane_role=MIDDLE):
    hero.bot, hero.bot_level, hero.memory.lane_role = True, level, lane_role


def place(unit):
    return unit.x, unit.y


def casts(arena):
    return [event.name for _, event in arena.events(EventKind.CAST)]


def test_it_spends_its_skill_points_and_follows_its_build():
    arena = scene()
    arena.hero.level, arena.hero.gold = 4, 20_000
    arena.run(14 * SECOND)
    assert arena.hero.ranks[:4] == [1, 1, 1, 1]
    enemies = Perception(arena.world, 0).enemy_team()
    build = recommended_build(arena.world.rules, "wren", (), enemies)
    assert arena.hero.items == [advice.item for advice in build]


def test_it_takes_the_last_hit_rather_than_the_nearest_minion():
    arena = scene()
    healthy, dying = arena.minion(1, 2_000, -2_000), arena.minion(1, 3_500, -3_500)
    dying.health = 20
    arena.run(SECOND)
    assert (arena.hero.last_hits, dying.alive, arena.hits(healthy)) == (1, False, [])


def test_it_leaves_last_hits_to_a_person_beside_it():
    arena = scene()
    arena.place(arena.ally, -1_000, 1_000)
    dying = arena.minion(1, 3_000, -3_000)
    dying.health = 20
    arena.run(2 * SECOND)
    assert dying.alive


def test_it_attacks_a_tower_only_behind_minions():
    arena = scene()
    tower = arena.tower(1)
    arena.put(arena.hero, tower.x - 5_000, tower.y + 5_000)
    arena.run(3 * SECOND)
    assert not in_reach(tower, arena.hero) and arena.hits(tower) == []

    arena.put(arena.hero, tower.x - 7_000, tower.y + 7_000)
    for n in range(3):
        arena.put(arena.minion(0, 0), tower.x - 2_500, tower.y + 1_000 * n)
    arena.run(4 * SECOND)
    assert len(arena.hits(tower)) >= 2


def test_it_kills_a_weak_enemy_with_its_abilities_but_not_under_a_tower():
    arena = scene("kaida", foe="ignis", gap=4_000)
    arena.foe.health = 200
    arena.run(5 * SECOND)
    assert not arena.foe.alive and "kaida_e" in casts(arena)

    arena = scene("kaida", foe="ignis")
    tower = arena.tower(1)
    arena.put(arena.foe, tower.x + 1_000, tower.y + 2_000).health = 400
    arena.put(arena.hero, tower.x - 6_000, tower.y + 8_000)
    arena.run(5 * SECOND)
    assert arena.hits(arena.hero) == arena.hits(arena.foe) == []


def test_it_backs_away_from_three_enemies():
    arena = scene()
    for n, foe in enumerate(arena.heroes[5:8]):
        arena.place(foe, 3_000 + 1_000 * n, -3_000)
    arena.run(2 * SECOND)
    assert arena.hero.x < arena.hero.y
    assert distance(place(arena.hero), place(arena.foe)) > 9_000


def test_hurt_it_recalls_heals_and_walks_back_to_its_lane():
    arena = scene()
    arena.hero.health = 60
    arena.run(10 * SECOND)
    assert "recall" in casts(arena)
    assert within(place(arena.hero), arena.world.rules.terrain.spawn_points[0], 2_000)
    arena.run(25 * SECOND)
    assert arena.hero.health == arena.hero.max_health
    assert within(place(arena.hero), place(arena.tower(0)), 6_000)


def hit_by_meteor(level):
    arena = scene("wren", level, foe="ignis", gap=11_000)
    arena.minion(1, 0, -4_000, "minion_super")  # keeps the bot standing where it is
    arena.hero.memory.plan_tick = 10**6  # and rating the even fight as even
    arena.cast(Slot.R, arena.foe, **at(2_800)).run(2 * SECOND)
    return bool(arena.hits(arena.hero, "ignis_r"))


def test_a_hard_bot_steps_out_of_a_warning_that_an_easy_one_is_too_slow_for():
    assert (hit_by_meteor("hard"), hit_by_meteor("easy")) == (False, True)


@pytest.mark.parametrize(("level", "leads"), [("hard", True), ("easy", False)])
def test_only_a_good_shot_leads_a_running_target(level, leads):
    arena = scene("lumi", level, foe="ignis")
    aims, levels = [], arena.world.rules.bots.levels
    for _ in range(12):
        arena.place(arena.hero, 0).ranks[Slot.Q] = 1
        arena.hero.ready_ticks[Slot.Q], arena.hero.mana = 0, arena.hero.max_mana
        arena.place(arena.foe, 7_000).health = 300
        arena.foe.route, arena.foe.facing = ((arena.foe.x, 100_000),), (0, 1)
        orders = think(Perception(arena.world, 0), arena.hero, arena.hero.memory, levels[level])
        aims += [order.y - arena.foe.y for order in orders if order.kind is CommandKind.CAST]
    assert aims
    assert (sum(aims) / len(aims) > 1_500) == leads


def test_a_support_heals_the_team_mate_who_needs_it():
    arena = scene("lumi")
    arena.hero.ranks[Slot.W] = 1
    arena.place(arena.ally, -2_000, 2_000).health = 1_000
    arena.run(SECOND)
    assert casts(arena) == ["lumi_w"] and arena.heals(arena.ally)


def test_it_comes_to_a_person_who_is_fighting_nearby():
    arena = scene("kaida")
    arena.place(arena.ally, 14_000, 14_000)
    arena.place(arena.foe, 15_500, 14_000)
    arena.attack(arena.foe, arena.ally).run(9 * SECOND)
    sources = {event.source for _, event in arena.events(EventKind.PHYSICAL_DAMAGE, arena.foe)}
    assert arena.hero.id in sources


def test_the_jungler_clears_its_own_camps_one_after_another():
    arena = scene("ursk", lane_role=JUNGLE)
    arena.run(75 * SECOND)
    slain = [event for _, event in arena.events(EventKind.DEATH)]
    assert len(slain) >= 2 and all(event.x < event.y for event in slain)


def test_it_takes_over_the_lane_that_a_person_left_for_its_own():
    arena = scene()
    for hero, lane_role in zip(arena.heroes[1:5], (0, 2, 2, 3), strict=True):
        hero.memory.lane_role = lane_role
    arena.place(arena.ally, -2_000, 2_000)
    arena.run(12 * SECOND)
    assert (arena.ally.memory.lane_role, arena.hero.memory.lane_role) == (
        MIDDLE,
        TOP,
    )


def test_it_leaves_its_lane_to_save_the_core():
    arena = scene()
    core = arena.world.structures[0]
    core.vulnerable = True
    raider = arena.put(arena.minion(1, 0), core.x + 9_000, core.y + 3_000)
    arena.run(30 * SECOND)
    assert not raider.alive


def test_late_in_a_match_the_team_gathers_and_takes_the_boss():
    arena = Arena("wren")
    arena.world.tick = 12 * 60 * SECOND
    for n, hero in enumerate(arena.heroes[:5]):
        hand_over(arena.place(hero, -3_000 * n, 3_000 * n))
    arena.run(70 * SECOND)
    assert [event.amount for _, event in arena.events(EventKind.BOSS_KILL)] == [0]


def test_it_does_not_go_for_a_minion_whose_way_leads_through_a_towers_range():
    arena = scene("kaida")
    tower = arena.tower(1)
    arena.put(arena.hero, tower.x - 8_000, tower.y - 3_000)
    arena.put(arena.minion(1, 0), tower.x - 8_000, tower.y + 5_500)
    targets = [arena.run(1).hero.target for _ in range(SECOND // 2)]
    assert not any(targets)


def test_caught_between_two_towers_it_runs_for_home():
    arena = scene("brannoch")
    outer, middle = arena.tower(1), arena.tower(1, tier=1)
    arena.put(arena.hero, (outer.x + middle.x) // 2, (outer.y + middle.y) // 2)
    arena.run(5 * SECOND)
    assert arena.hero.alive and not in_reach(outer, arena.hero) and not in_reach(middle, arena.hero)


def test_it_gives_up_chasing_a_hurt_enemy_who_is_as_fast():
    arena = scene("dummy", gap=4_000)
    arena.hero.ready_ticks[:4], arena.foe.health = [10**6] * 4, 500
    arena.send(arena.foe, CommandKind.MOVE, **at(50_000, 52_000)).run(4 * SECOND)
    assert distance(place(arena.hero), place(arena.foe)) < 6_000
    assert distance(place(arena.run(7 * SECOND).hero), place(arena.foe)) > 12_000


def test_it_finishes_a_weak_tower_without_minions():
    arena = scene("dummy")
    tower = arena.tower(1)
    tower.health = 200
    arena.put(arena.hero, tower.x - 7_000, tower.y + 7_000)
    assert not arena.run(15 * SECOND).tower(1).alive


def test_a_bot_that_gets_nowhere_for_two_seconds_tries_another_way():
    arena, fled = scene(), []
    for _ in range(3 * SECOND):
        arena.place(arena.hero, 0)
        fled.append(arena.run(1).hero.memory.flee_until > arena.world.tick)
    assert not any(fled[: 2 * SECOND]) and fled[-1]
