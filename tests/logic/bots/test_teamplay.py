"""What a team of bots plans by itself, and what it says of that."""

import pytest

from game.logic.model.callouts import Phrase
from game.logic.model.commands import Command, CommandKind, encode
from game.logic.model.scene import EventKind, UnitKind
from game.logic.rules import load_rules
from game.logic.setup import SeatSetup, create_world
from game.logic.state.bot_memory import JUNGLE
from game.logic.systems.progression import gain_experience
from game.logic.tick import step
from tests.logic.arena import at
from tests.logic.bots.team import SECOND, TeamArena, apart

GO_HOME = Command(CommandKind.MOVE, 120_000, 8_000)
SPREAD = (0, 0), (-50_000, -30_000), (30_000, 50_000), (-15_000, 15_000)


@pytest.mark.parametrize("level", ["easy", "hard"])
def test_an_attack_on_an_inner_tower_brings_every_bot_and_one_call(level):
    arena = TeamArena(*SPREAD, level=level)
    tower = arena.raid(arena.tower(0, tier=2), 3)
    arena.run(24 * SECOND)
    assert all(apart(bot, tower) < 12_000 for bot in arena.bots)
    assert [phrase for _, phrase in arena.said()] == [Phrase.DEFEND_BASE]
    assert any(arena.hits(foe) for foe in arena.heroes[5:8])


def test_an_enemy_who_only_walks_past_the_base_calls_nobody_home():
    arena = TeamArena(*SPREAD)
    tower = arena.tower(0, tier=2)
    tower.vulnerable = True
    arena.put(arena.foe, tower.x + 9_000, tower.y)
    assert arena.run(3 * SECOND).said() == arena.events(EventKind.CAST) == []


def test_the_first_defender_waits_for_the_others():
    arena = TeamArena((-42_000, 38_000), *SPREAD[:3])
    arena.raid(arena.tower(0, tier=2), 4)
    arena.run(6 * SECOND)
    assert arena.bots[0].id not in [it.source for _, it in arena.events(EventKind.ATTACK)]
    assert 4_000 < apart(arena.bots[0], arena.foe) < 15_000


def test_for_a_falling_core_a_lone_bot_fights_at_any_odds():
    arena = TeamArena((-52_000, 52_000))
    core = arena.raid(arena.world.structures[0], 3)
    core.health //= 2
    assert any(arena.run(SECOND).hits(foe) for foe in arena.heroes[5:8] * 3)


@pytest.mark.parametrize(("core_health", "races"), [(700, True), (8_000, False)])
def test_bots_at_the_enemys_core_stay_only_if_they_win_the_race(core_health, races):
    arena = TeamArena((38_000, -38_000), (39_000, -37_000), minute=12)
    core = arena.world.structures[1]
    core.vulnerable, core.health = True, core_health
    for tier in range(3):
        arena.tower(1, tier=tier).alive = False
    for n in range(2):
        arena.put(arena.minion(0, 0, key="minion_super"), core.x - 3_000, core.y + 1_000 * n)
    for foe in arena.heroes[5:]:
        arena.place(foe, -50_000, -50_000)
    arena.raid(arena.world.structures[0], 3)
    arena.run(9 * SECOND)
    assert (arena.world.winner == 0, bool(arena.said(Phrase.RACE))) == (races, races)
    assert bool(arena.said(Phrase.DEFEND_BASE)) != races


def test_a_group_calls_its_lane_once():
    arena = TeamArena((-8_000, 8_000), (-9_000, 9_000), minute=12)
    for monster in arena.world.monsters:
        monster.respawn_tick = 10**6
    assert arena.run(50 * SECOND).said() == [(1, Phrase.PUSH)]


def test_a_party_leaves_a_boss_to_a_larger_one_and_says_so():
    arena = TeamArena((-22_000, -22_000), (-23_000, -21_000), (-24_000, -20_000), minute=6)
    arena.put(arena.hero, 110_000, 116_000)
    for foe in arena.heroes[5:]:
        arena.put(foe, 112_000, 112_000)  # seen, and too far to count
    arena.run(2 * SECOND)
    for n, foe in enumerate(arena.heroes[5:]):
        arena.put(foe, 36_000 + 1_000 * n, 33_000)
    arena.run(2 * SECOND)
    assert [phrase for _, phrase in arena.said()] == [Phrase.OBJECTIVE, Phrase.ABANDON]


def test_both_teams_come_to_the_tortoise_and_the_one_that_stays_is_blessed():
    world = create_world(load_rules(), 2, [SeatSetup()] * 10)
    tortoise = next(monster for monster in world.monsters if monster.key == "tortoise")
    world.tick = tortoise.respawn_tick - 13 * SECOND
    for hero in world.heroes:
        gain_experience(world, hero, 900)
        x, y = 66_000 + hero.seat % 5 * 2_000, 116_000
        hero.x, hero.y = (y, x) if hero.team else (x, y)
    present = set()
    for _ in range(14 * SECOND):
        step(world, ())
        present |= {hero.id for hero in world.heroes if apart(hero, tortoise) < 15_000}
    assert min(len(present & set(ids)) for ids in (range(1, 6), range(6, 11))) >= 2

    for foe in world.heroes[5:]:
        step(world, [(foe.seat, True), (foe.seat, encode(GO_HOME, world.tick))])
    while tortoise.alive and world.tick < 5 * 60 * SECOND:
        step(world, ())
    blessed = {it.team for it in world.heroes for buff in it.buffs if buff.key == "tortoise_buff"}
    assert blessed == {0}


def test_the_jungler_tells_a_person_that_it_is_coming():
    arena = TeamArena((-20_000, 5_000), gap=5_000)
    (bot,) = arena.bots
    bot.memory.lane_role, bot.level = JUNGLE, 3
    arena.run(10 * SECOND)
    assert arena.said() == [(1, Phrase.GANK)] and arena.hits(arena.foe)


def test_bots_punish_an_enemy_who_stands_still_and_not_one_who_keeps_moving():
    def first_hit(level, paces):
        arena = TeamArena((-18_000, 18_000), level=level)
        arena.place(arena.hero, -40_000, 40_000)
        arena.place(arena.foe, 8_000, 4_000)
        arena.minion(0, 11_000, 8_000).lane = 0  # which sees it
        for second in range(22):
            if paces:
                arena.send(arena.foe, CommandKind.MOVE, **at(8_000 + second % 2 * 2_000, 4_000))
            arena.run(SECOND)
        return next((tick for tick, _ in arena.hits(arena.foe)), None)

    assert first_hit("hard", paces=True) is None
    assert first_hit("hard", paces=False) + 4 * SECOND < first_hit("easy", paces=False)


def test_a_newcomer_is_told_once_which_lane_is_free_and_no_bot_takes_it():
    world = create_world(load_rules(), 1, [SeatSetup("ignis", human=True)] + [SeatSetup()] * 9)
    person, advice = world.heroes[0], []
    for tick in range(12 * SECOND):
        person.route = ((64_000, 64_000),) if tick == 5 * SECOND else person.route
        advice += [(tick, it) for it in step(world, ()) if it.what is EventKind.CALLOUT]
    ((tick, event),) = advice
    assert (event.amount, event.target, event.seen_by) == (Phrase.LANE_FREE, person.id, 1)
    assert tick >= 5 * SECOND and abs(event.x + event.y - 128_000) < 100  # in the middle lane
    assert [hero.memory.lane_role for hero in world.heroes[:5]].count(1) == 1


def test_a_latecomer_is_told_where_the_group_is():
    arena = TeamArena((-8_000, 8_000), minute=12).run(2 * SECOND)
    arena.send(arena.hero, CommandKind.MOVE, **at(-20_000, 20_000)).run(2 * SECOND)
    assert arena.said(Phrase.JOIN_PUSH) == [(1, Phrase.JOIN_PUSH)]


def test_a_laner_wards_a_bush_of_the_river_and_its_partner_does_not_ward_it_again():
    seats = [SeatSetup("wren"), SeatSetup("lumi"), *[None] * 3, SeatSetup(human=True), *[None] * 4]
    world = create_world(load_rules(), 1, seats)
    for hero in world.heroes[:2]:
        hero.x, hero.y = 100_000, 112_000 + 1_000 * hero.seat
    for _ in range(6 * SECOND):
        step(world, ())
    (ward,) = (unit for unit in world.placed if unit.kind is UnitKind.WARD)
    assert ward.x == ward.y and world.rules.terrain.bush_at(ward.x, ward.y)
