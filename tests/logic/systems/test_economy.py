"""Gold, experience, levels, death, and the shop."""

import pytest

from game.logic.model.commands import CommandKind, Slot
from game.logic.model.scene import EventKind
from game.logic.rules import load_rules
from game.logic.setup import SeatSetup, create_world
from game.logic.systems import shop
from game.logic.systems.progression import gain_experience
from game.logic.systems.recommendations import next_goal, next_purchase, recommended_build
from tests.logic.arena import Arena, frozen_rules

EMPTY = [""] * 6


def test_gold_and_experience_trickle_in_once_the_first_wave_is_out():
    arena = Arena(waves=True).run(225)
    assert (arena.foe.gold, arena.foe.experience) == (400, 0)
    arena.run(225)
    assert (arena.foe.gold, arena.foe.experience) == (460, 45)
    assert arena.world.gold_history == [(0, 2000, 2000), (450, 2300, 2300)]


def test_regeneration_loses_no_remainder():
    arena = Arena("wren")
    arena.hero.health = arena.hero.mana = 100
    assert (arena.run(150).hero.health, arena.hero.mana) == (122, 120)


def test_nearby_heroes_share_a_minion_and_the_last_hit_earns_more():
    arena = Arena()
    near, far = arena.place(arena.ally, 0, 12_000), arena.place(arena.heroes[2], 0, -12_100)
    arena.slay(arena.minion(1, 0))
    earned = [
        (hero.gold - 400, hero.experience, hero.last_hits) for hero in (arena.hero, near, far)
    ]
    assert earned == [(23 + 17, 35, 1), (23, 35, 0), (0, 0, 0)]


def test_a_minion_killed_by_a_minion_still_pays_those_near():
    arena = Arena()
    arena.minion(1, 5000).health = 1
    arena.minion(0, 6000, still=False)
    assert (arena.run(20).hero.gold, arena.hero.experience, arena.hero.last_hits) == (434, 50, 0)


def test_a_hero_who_has_not_attacked_for_ten_seconds_gets_a_fifth_of_its_share_of_gold():
    arena = Arena().run(151)
    bystander = arena.place(arena.ally, 0, 5_000)
    arena.slay(arena.minion(1, 0))
    assert (arena.hero.gold - 400, bystander.gold - 400, bystander.experience) == (23 + 17, 4, 35)


@pytest.mark.parametrize(("wait", "assists"), [(146, 1), (147, 0)])
def test_an_assist_counts_for_ten_seconds(wait, assists):
    arena = Arena(gap=5000)
    arena.place(arena.ally, 5000, 1800)
    arena.attack(arena.foe, arena.ally).run(4).send(arena.ally, CommandKind.STOP).run(wait)
    arena.slay(arena.foe)
    assert (arena.hero.gold, arena.hero.kills, arena.world.teams[0].kills) == (620, 1, 1)
    assert (arena.ally.assists, arena.ally.gold) == (assists, 400 + 132 * assists)
    assert arena.hero.experience == (59 if assists else 85)


def test_shielding_the_killer_is_an_assist():
    arena = Arena("lumi", 5000)
    arena.place(arena.ally, 3000)
    arena.cast(Slot.E, target=arena.ally.id).run(3).slay(arena.foe, arena.ally)
    assert arena.hero.assists == 1


@pytest.mark.parametrize(("streak", "bounty"), [(1, 220), (3, 340), (20, 580)])
def test_a_streak_raises_the_bounty_and_death_ends_it(streak, bounty):
    arena = Arena(gap=5000)
    arena.foe.streak = streak
    arena.slay(arena.foe)
    assert (arena.hero.gold - 400, arena.hero.streak, arena.foe.streak) == (bounty, 1, 0)


@pytest.mark.parametrize("hurt", [True, False])
def test_a_towers_kill_goes_to_the_hero_who_last_hurt_the_victim(hurt):
    arena = Arena(gap=1800)
    if hurt:
        arena.attack(arena.foe)
    arena.run(4).put(arena.foe, arena.tower(0).x + 3000, arena.tower(0).y).health = 1
    [(_, kill)] = arena.run(15).events(EventKind.HERO_KILL)
    assert (kill.source, arena.hero.gold) == ((1, 620) if hurt else (0, 400))


@pytest.mark.parametrize(("level", "wait"), [(1, 105), (15, 630)])
def test_respawn_time_grows_with_level(level, wait):
    arena = Arena(gap=5000)
    arena.foe.level, home = level, arena.world.rules.terrain.spawn_points[5]
    arena.slay(arena.foe)
    assert not arena.run(wait - 1).foe.alive
    assert (arena.run(1).foe.health, (arena.foe.x, arena.foe.y)) == (5000, home)


def test_levels_raise_stats_and_stop_at_fifteen():
    arena = Arena("wren")
    gain_experience(arena.world, arena.hero, 180 + 245 + 7)
    hero = arena.hero
    assert (hero.level, hero.experience, hero.health, hero.attack) == (3, 7, 730, 66)
    gain_experience(arena.world, hero, 10**6)
    assert (hero.level, hero.experience, hero.skill_points) == (15, 0, 15)


def test_each_level_gives_a_point_and_ranks_wait_for_their_levels():
    arena, ranks = Arena(), []
    for level in range(1, 16):
        arena.hero.level = level
        for slot in (Slot.BLINK, Slot.R, Slot.Q, Slot.W, Slot.E):
            arena.send(arena.hero, CommandKind.LEARN, slot=slot)
        ranks.append("".join(map(str, arena.run(1).hero.ranks[:4])))
    assert ranks[:8] == ["1000", "1100", "2100", "2101", "3101", "3201", "4201", "4202"]
    assert (ranks[10:12], ranks[-1]) == (["4412", "4413"], "4443")


def buy(arena, key):
    return arena.send(
        arena.hero, CommandKind.BUY, target=arena.world.rules.item_keys.index(key)
    ).run(1)


def test_parts_at_any_depth_go_into_an_item_and_lower_its_price():
    arena = Arena()
    arena.give(arena.hero, "short_sword", "ruby", "short_sword", "dagger", "wand", "wand")
    arena.hero.gold = 1219
    assert "kings_edge" not in buy(arena, "kings_edge").hero.items
    arena.hero.gold = 1220
    assert buy(arena, "kings_edge").hero.items == ["kings_edge", "ruby", "", "", "wand", "wand"]
    assert arena.hero.gold == 0


def test_six_slots_and_one_pair_of_boots_are_the_limit():
    rules = frozen_rules()
    assert not shop.has_room(rules, ["wand"] * 6, "ruby")
    assert not shop.has_room(rules, ["swift_boots", *EMPTY[1:]], "iron_greaves")
    assert shop.has_room(rules, ["boots", *["wand"] * 5], "iron_greaves")


def test_an_item_sells_for_seventy_percent_even_while_dead():
    arena = Arena(gap=5000)
    arena.give(arena.foe, "ruby", "longsword")
    arena.slay(arena.foe)
    for slot in (1, 1, 9):
        arena.send(arena.foe, CommandKind.SELL, slot=slot).run(1)
    assert (arena.foe.gold, arena.foe.attack, arena.foe.health) == (960, 100, 0)


@pytest.mark.parametrize("key", load_rules().heroes)
def test_one_key_buys_the_whole_recommended_build_at_its_list_price(key):
    rules = load_rules()
    world = create_world(rules, 0, [SeatSetup(key, True)] * 10)
    hero = world.heroes[0]
    hero.gold = 0
    income, build = 0, recommended_build(rules, key, (), ())
    while next_goal(rules, build, hero.items):
        hero.gold, income = hero.gold + 300, income + 300
        if wanted := next_purchase(rules, build, hero.items, hero.gold):
            assert shop.buy(world, hero, rules.item_keys.index(wanted))
    assert sorted(hero.items) == sorted(rules.heroes[key].build)
    assert income - hero.gold == sum(rules.items[item].price for item in hero.items)


def test_tiers_follow_the_build_trees():
    tiers = [shop.tier(frozen_rules(), key) for key in ("ruby", "longsword", "titan_maul")]
    assert tiers == [0, 1, 2]
