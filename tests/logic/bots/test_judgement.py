"""When bots recall, give up a chase, guard their base, and keep an ability for later."""

import pytest

from game.logic.bots.bot import Bot
from game.logic.bots.fighting import face_enemies
from game.logic.bots.items import use_item_or_spell
from game.logic.bots.perception import Perception
from game.logic.bots.spells import cast_in_fight
from game.logic.model.commands import CommandKind, Slot
from game.logic.model.geometry import toward
from game.logic.model.scene import Action, EventKind
from game.logic.state.bot_memory import JUNGLE, Task
from tests.logic.arena import Arena, at
from tests.logic.bots.team import MIDDLE, SECOND, TeamArena, apart


def recalls(arena):
    return [tick for tick, event in arena.events(EventKind.CAST) if event.name == "recall"]


def is_home(arena, bot):
    x, y = arena.world.rules.terrain.fountains[0]
    return abs(bot.x - x) + abs(bot.y - y) < 12_000


def hurt_bot():
    arena = TeamArena((-3_000, 3_000))
    arena.bots[0].health = arena.bots[0].max_health // 10
    return arena, arena.bots[0]


def context(arena):
    world, hero = arena.world, arena.hero
    return Bot(Perception(world, 0), hero, hero.memory, world.rules.bots.hard)


def test_it_walks_out_of_an_enemys_reach_before_it_recalls():
    arena, bot = hurt_bot()
    arena.place(arena.foe, 7_000, -7_000)
    while not recalls(arena.run(1)):
        assert arena.world.tick < 5 * SECOND
    assert apart(bot, arena.foe) > 17_000


def test_it_finishes_a_recall_though_an_enemy_and_a_minion_come_into_view():
    arena, bot = hurt_bot()
    arena.run(4 * SECOND).place(arena.foe, 2_000, -2_000)
    arena.minion(1, 1_000, -1_000)
    assert len(recalls(arena.run(5 * SECOND))) == 1 and is_home(arena, bot)


def test_it_breaks_off_a_recall_for_an_enemy_who_runs_at_it():
    arena, bot = hurt_bot()
    arena.run(3 * SECOND).place(arena.foe, 2_000, -2_000)
    assert bot.action is Action.RECALL
    arena.attack(bot, arena.foe).run(12)
    assert bot.route and not arena.hits(bot)


def test_it_finishes_a_recall_though_it_has_regained_some_health():
    arena, bot = hurt_bot()
    arena.run(4 * SECOND)
    bot.health = bot.max_health * 7 // 10
    assert is_home(arena.run(5 * SECOND), bot)


@pytest.mark.parametrize(("offset", "percent"), [(-42_000, 50), (-10_000, 30)])
def test_a_hurt_bot_on_its_own_half_heals_first_even_with_enemies_dead(offset, percent):
    arena = TeamArena((offset, -offset), minute=12)
    (bot,) = arena.bots
    for foe in arena.heroes[5:7]:
        arena.slay(foe)
    bot.health, bot.combat_tick = bot.max_health * percent // 100, 0
    assert arena.run(SECOND + 1).bots[0].memory.task is Task.HOME


def test_when_the_inner_tower_falls_defenders_still_recall_and_stand_before_the_core():
    arena = TeamArena((30_000, 50_000), minute=12)
    tower = arena.raid(arena.tower(0, lane=0, tier=2), 3)
    arena.run(2 * SECOND)
    tower.health = 1
    arena.run(7 * SECOND)
    assert not tower.alive and len(recalls(arena)) == 1
    assert apart(arena.bots[0], arena.world.structures[0]) < 15_000
    for foe in arena.heroes[5:8]:
        arena.place(foe, -56_000, -20_000)
    assert apart(arena.run(7 * SECOND).bots[0], tower) < 16_000


@pytest.mark.parametrize(("core_percent", "lane"), [(100, MIDDLE), (30, 0)])
def test_with_its_core_half_destroyed_a_group_takes_the_lane_that_is_open(core_percent, lane):
    arena = TeamArena((-8_000, 8_000), (-9_000, 9_000), minute=12)
    for monster in arena.world.monsters:
        monster.respawn_tick = 10**6
    for tier in range(3):
        arena.tower(0, lane=0, tier=tier).alive = False
    core = arena.world.structures[0]
    core.health = core.max_health * core_percent // 100
    assert [bot.memory.lane for bot in arena.run(SECOND).bots] == [lane, lane]


def chases(arena, goal):
    """Whether the hero, who is in a fight, goes after a hurt foe who runs to the goal."""
    arena.foe.health = arena.foe.max_health // 10
    arena.send(arena.foe, CommandKind.MOVE, x=goal[0], y=goal[1]).run(1)
    arena.hero.memory.fight_until, arena.hero.memory.boldness_percent = 10**6, 500
    return CommandKind.ATTACK in [it.kind for it in face_enemies(context(arena)) or []]


@pytest.mark.parametrize(("past_mm", "chased"), [(-3_000, True), (3_000, False)])
def test_it_does_not_chase_an_enemy_past_its_tower(past_mm, chased):
    arena = Arena()
    tower, home = arena.tower(1), arena.world.rules.terrain.fountains[1]
    tower.attack = 1
    arena.put(arena.foe, *toward((tower.x, tower.y), home, past_mm))
    arena.put(arena.hero, arena.foe.x - 4_000, arena.foe.y + 1_000)
    assert chases(arena, home) == chased


@pytest.mark.parametrize(("pit_mm", "chased"), [(0, True), (-12_000, False)])
def test_a_party_does_not_leave_its_boss_to_chase_an_enemy(pit_mm, chased):
    arena = Arena(gap=4_000)
    memory = arena.hero.memory
    memory.task, memory.place = Task.BOSS, tuple(at(pit_mm).values())
    assert chases(arena, tuple(at(12_000).values())) == chased


def test_a_jungler_that_has_just_given_up_a_hunt_still_helps_a_team_mate_under_attack():
    arena = TeamArena((-12_000, 12_000), gap=1_500)
    (bot,) = arena.bots
    bot.memory.lane_role, bot.memory.hunt_tick = JUNGLE, 10**6
    assert arena.attack(arena.hero, arena.foe).run(8 * SECOND).hits(arena.foe)


def test_purify_is_kept_while_it_is_untargetable():
    arena = Arena(gap=3_000)
    hero = arena.hero
    hero.spell, hero.rooted_until, hero.combat_tick = "purify", 30, arena.world.tick
    assert use_item_or_spell(context(arena))
    hero.vulnerable = False
    assert not use_item_or_spell(context(arena))


def test_it_drinks_no_potion_on_its_way_home():
    arena = Arena()
    arena.give(arena.hero, "health_potion")
    arena.hero.health = 500
    assert use_item_or_spell(context(arena))
    arena.hero.memory.task = Task.HOME
    assert not use_item_or_spell(context(arena))


@pytest.mark.parametrize(("friends", "spent"), [(1, True), (3, False)])
def test_four_against_one_keep_their_ultimates(friends, spent):
    arena = Arena("ignis", gap=4_000)
    arena.hero.ranks[Slot.R], arena.foe.health = 1, arena.foe.max_health // 2
    for n in range(friends):
        arena.place(arena.heroes[1 + n], -2_000, 1_000 * n)
    orders = cast_in_fight(context(arena), arena.foe) or []
    assert (Slot.R in [it.slot for it in orders]) == spent
