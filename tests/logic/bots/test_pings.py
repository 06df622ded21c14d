"""Bots hear a person's ping: they obey and say so, or say why not."""

import pytest

from game.logic.model.callouts import Phrase, PingKind
from game.logic.model.commands import Command, CommandKind, Slot, encode
from game.logic.model.scene import EventKind
from game.logic.model.team_view import team_view
from game.logic.rules import load_rules
from game.logic.setup import SeatSetup, create_world
from game.logic.state.bot_memory import Task
from game.logic.tick import step
from tests.logic.arena import at
from tests.logic.bots.team import SECOND, TeamArena, apart


@pytest.mark.parametrize("level", ["easy", "normal", "hard"])
def test_every_bot_within_15_seconds_sets_off_at_once_to_help(level):
    arena = TeamArena((-8_000, 8_000), (-12_000, 2_000), (-50_000, 50_000), level=level)
    arena.place(arena.hero, 22_000, 26_000)
    before = [apart(bot, arena.hero) for bot in arena.bots]
    arena.ping_at(PingKind.HELP, arena.hero).run(2 * SECOND)
    assert arena.said() == [(1, Phrase.COMING), (2, Phrase.COMING)]
    assert all(apart(arena.bots[n], arena.hero) < before[n] - 3_000 for n in (0, 1))
    arena.run(13 * SECOND)
    assert [apart(bot, arena.hero) < 6_000 for bot in arena.bots] == [True, True, False]


def test_the_other_team_hears_nothing_of_it():
    arena = TeamArena((-20_000, 20_000), gap=3_000).ping(PingKind.HELP, 0).run(1, watch=True)
    kinds = [{event.what for event in team_view(arena.scenes[0], n).events} for n in (0, 1)]
    assert kinds == [{EventKind.PING, EventKind.CALLOUT}, set()]


def hurt(arena, bot):
    bot.health = 100


def dead(arena, bot):
    arena.slay(bot, arena.foe)


def far(arena, bot):
    arena.place(bot, -55_000, 55_000)


def fighting(arena, bot):
    arena.attack(bot, arena.put(arena.foe, bot.x + 1_500, bot.y)).run(SECOND)


def defending(arena, bot):
    arena.raid(arena.tower(0, tier=2), 2)
    arena.run(SECOND + 1)


def finishing(arena, bot):
    core = arena.world.structures[1]
    core.vulnerable = True
    arena.put(bot, core.x - 10_000, core.y + 10_000)


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        (hurt, Phrase.HURT),
        (dead, Phrase.DEAD),
        (far, Phrase.TOO_FAR),
        (fighting, Phrase.FIGHTING),
        (defending, Phrase.DEFENDING),
        (finishing, Phrase.FINISHING),
    ],
)
def test_a_bot_that_will_not_come_says_why(trouble, reason):
    arena = TeamArena((-5_000, -5_000))
    trouble(arena, arena.bots[0])
    arena.log.clear()
    assert arena.ping(PingKind.HELP, 20_000, 2_000).run(1).said() == [(1, reason)]


def test_a_bot_that_is_held_up_on_its_way_says_so():
    arena = TeamArena((-5_000, -5_000)).ping(PingKind.HELP, 20_000, 20_000).run(5)
    fighting(arena, arena.bots[0])
    assert arena.run(8).said() == [(1, Phrase.COMING), (1, Phrase.FIGHTING)]


def test_a_bot_goes_round_an_enemy_tower_and_says_so():
    arena = TeamArena((24_000, -12_000))
    arena.ping(PingKind.HELP, 4_000, -29_000).run(3 * SECOND)
    assert arena.said() == [(1, Phrase.DETOUR)] and not arena.hits(arena.bots[0])


def test_pinging_again_and_again_gets_one_answer():
    arena = TeamArena((-20_000, 20_000))
    for _ in range(4):
        arena.ping(PingKind.HELP, 0).run(SECOND)
    assert arena.said() == [(1, Phrase.COMING)]


def test_attack_on_an_enemy_sends_even_a_bot_that_does_not_roam():
    arena = TeamArena((-8_000, 8_000), level="easy")
    arena.place(arena.hero, 12_000, 18_000)
    arena.place(arena.foe, 16_000, 16_000)
    arena.ping_at(PingKind.ATTACK, arena.foe).run(10 * SECOND)
    assert arena.said(Phrase.ATTACKING) and arena.hits(arena.foe)


def test_attack_on_a_tower_brings_bots_from_anywhere_unless_it_is_protected():
    arena = TeamArena((0, 30_000), (-30_000, 30_000))
    arena.ping_at(PingKind.ATTACK, arena.tower(1, lane=2, tier=1)).run(1)
    assert arena.said() == [(1, Phrase.PROTECTED)]
    tower = arena.tower(1, lane=2)
    tower.attack = 0
    arena.put(arena.minion(0, 0), tower.x - 2_000, tower.y + 2_000).lane = 2
    arena.ping_at(PingKind.ATTACK, tower).run(40 * SECOND)
    assert {it.source for _, it in arena.events(EventKind.PHYSICAL_DAMAGE, tower)} == {2, 3}


def test_attack_on_a_boss_starts_it():
    arena = TeamArena((-8_000, 8_000), level="easy")
    boss = arena.monster("leviathan")
    assert arena.ping_at(PingKind.ATTACK, boss).run(20 * SECOND).hits(boss)


def test_retreat_breaks_off_a_fight_that_the_bots_were_winning():
    arena = TeamArena((-1_000, 1_000), (-2_000, 2_000), gap=2_000).run(2 * SECOND)
    assert arena.hits(arena.foe)
    arena.ping(PingKind.RETREAT, 0).run(4 * SECOND)
    assert arena.said() == [(1, Phrase.RETREATING), (2, Phrase.RETREATING)]
    assert all(apart(bot, arena.foe) > 10_000 for bot in arena.bots)


def test_missing_brings_a_bot_back_across_the_river_for_a_while():
    arena = TeamArena((4_000, -4_000))
    (bot,) = arena.bots
    arena.minion(1, 5_000, -5_000, "minion_super")
    arena.ping(PingKind.MISSING, -50_000, -40_000).run(6 * SECOND)
    assert arena.said() == [(1, Phrase.CAREFUL)] and bot.x < bot.y


def test_on_my_way_makes_a_bot_wait_for_the_person_and_then_fight():
    def first_hit_s(pings):
        arena = TeamArena((0, 0), minute=9)
        arena.place(arena.hero, -16_000, 16_000)
        arena.place(arena.foe, 4_000, -4_000).health = 3_000
        arena.minion(0, 3_000, -3_000)
        if pings:
            arena.ping(PingKind.ON_MY_WAY, 0)
        arena.send(arena.hero, CommandKind.MOVE, **at(0)).run(9 * SECOND)
        assert arena.said(Phrase.WAITING) == [(1, Phrase.WAITING)] * pings
        return arena.hits(arena.foe, "")[0][0] / SECOND - 9 * 60

    assert first_hit_s(False) + 2 < first_hit_s(True)


@pytest.mark.parametrize("mode", ["classic", "brawl"])
def test_a_team_of_two_on_the_second_side_answers_in_each_mode(mode):
    pair = [SeatSetup(human=True), SeatSetup(), None, None, None]
    world = create_world(load_rules().for_mode(mode), 1, pair * 2)
    person, bot = world.by_seat[5], world.by_seat[6]
    for _ in range(8 * SECOND):
        step(world, ())
    ping = Command(CommandKind.PING, person.x, person.y, slot=PingKind.HELP)
    assert apart(bot, person) > 20_000
    said = [it for it in step(world, [(5, encode(ping, world.tick))]) if it.source == bot.id]
    assert [(it.amount, it.seen_by) for it in said] == [(Phrase.COMING, 2)]
    for _ in range(9 * SECOND):
        step(world, ())
    assert apart(bot, person) < 6_000


def recalling(arena, bot, ticks_left):
    """With the bot in charge again from the next tick, but not due to decide."""
    bot.bot = False
    arena.cast(Slot.RECALL, bot).run(1)
    arena.run(bot.strike_tick - arena.world.tick - ticks_left)
    bot.bot, bot.memory.think_tick = True, 10**6


@pytest.mark.parametrize("ticks_left", [1, 5])
def test_a_bot_that_agrees_breaks_off_its_recall_at_once(ticks_left):
    arena = TeamArena((-15_000, 15_000), level="easy")
    recalling(arena, arena.bots[0], ticks_left)
    arena.ping(PingKind.HELP, 0).run(2 * SECOND)
    assert arena.said() == [(1, Phrase.COMING)] and apart(arena.bots[0], arena.hero) < 17_000


def test_a_bot_whose_recall_brings_it_near_just_then_answers_too():
    arena = TeamArena((50_000, 50_000))
    (bot,) = arena.bots
    recalling(arena, bot, 1)
    arena.put(arena.hero, 40_000, 118_000)
    arena.ping_at(PingKind.HELP, arena.hero).run(1)
    before = apart(bot, arena.hero)
    assert arena.run(2 * SECOND).said()[-1] == (1, Phrase.COMING)
    assert apart(bot, arena.hero) < before - 3_000


def test_a_bot_that_dies_before_it_gets_going_says_so():
    arena = TeamArena((-15_000, 15_000)).ping(PingKind.HELP, 0).run(2)
    dead(arena, arena.bots[0])
    assert arena.run(2 * SECOND).said() == [(1, Phrase.COMING), (1, Phrase.DEAD)]


def test_a_bot_that_was_held_for_most_of_two_seconds_says_so_and_still_comes():
    arena = TeamArena((-15_000, 15_000)).ping(PingKind.HELP, 0).run(2)
    arena.bots[0].rooted_until = arena.world.tick + 26
    assert arena.run(2 * SECOND).said() == [(1, Phrase.COMING), (1, Phrase.FIGHTING)]
    assert apart(arena.run(6 * SECOND).bots[0], arena.hero) < 6_000


def test_a_bot_that_a_heros_wall_holds_up_says_so():
    arena = TeamArena((0, 0), hero="quill", foe="wren", others="wren", rules=load_rules())
    (bot,) = arena.bots
    bot.bot = False
    arena.place(arena.hero, -3_000, -3_000)
    arena.cast(Slot.R, x=bot.x - 1_500, y=bot.y - 1_500).run(SECOND)
    bot.bot = True
    arena.ping(PingKind.HELP, 20_000, 20_000).run(2 * SECOND + 1)
    assert arena.said(Phrase.COMING, Phrase.DETOUR) == [(1, Phrase.COMING), (1, Phrase.DETOUR)]


def test_a_bot_that_turns_back_for_the_base_says_so():
    arena = TeamArena((-5_000, -5_000)).ping(PingKind.HELP, 30_000, 30_000).run(3 * SECOND)
    defending(arena, arena.bots[0])
    assert (1, Phrase.DEFENDING) in arena.said()


def test_a_reason_given_on_the_way_does_not_silence_the_answer_to_the_next_ping():
    arena = TeamArena((-5_000, -5_000)).ping(PingKind.HELP, 30_000, 30_000).run(3 * SECOND)
    hurt(arena, arena.bots[0])
    arena.run(SECOND).ping(PingKind.HELP, 30_000, 30_000).run(1)
    assert arena.said() == [(1, Phrase.COMING), (1, Phrase.HURT), (1, Phrase.HURT)]


def test_enemies_behind_it_who_leave_it_alone_are_no_reason_to_stay():
    arena = TeamArena((0, 0))
    arena.place(arena.hero, 20_000, 20_000)
    for n in range(2):
        arena.place(arena.heroes[5 + n], -5_000 - 1_000 * n, -5_000)
    arena.ping_at(PingKind.HELP, arena.hero).run(2 * SECOND)
    assert arena.said() == [(1, Phrase.COMING)] and apart(arena.bots[0], arena.hero) < 24_000


def test_a_fast_bot_walks_to_a_ping_near_home_rather_than_stand_and_recall():
    arena = TeamArena((-8_000, 8_000))
    (bot,) = arena.bots
    bot.step_mm = 300
    arena.put(arena.hero, 11_000, 117_000)
    before = apart(bot, arena.hero)
    arena.ping_at(PingKind.HELP, arena.hero).run(2 * SECOND)
    assert 60_000 < before < 300 * 15 * SECOND and apart(bot, arena.hero) < before - 3_000


def test_a_bot_behind_a_wall_keeps_going_to_a_pinged_tower():
    seats = [None] * 5 + [SeatSetup(human=True), SeatSetup("kaida"), None, None, None]
    seats[0] = SeatSetup(human=True)
    world = create_world(load_rules(), 1, seats)
    bot = world.by_seat[6]
    bot.x, bot.y = 16_600, 75_800
    tower = next(it for it in world.structures if (it.team, it.lane, it.tier) == (0, 1, 2))
    for other in world.structures:
        other.alive = other.team == 1 or other.lane < 0 or other.innermost
    tower.vulnerable = True
    ping = Command(CommandKind.PING, tower.x, tower.y, slot=PingKind.ATTACK)
    step(world, [(5, encode(ping, world.tick))])
    for _ in range(4 * SECOND):
        step(world, ())
    assert apart(bot, tower) < 16_000


def test_a_bot_walks_round_a_tower_to_the_side_that_was_pinged():
    arena = TeamArena((0, 0))
    (bot,), tower = arena.bots, arena.tower(1)
    arena.put(bot, tower.x - 10_500, tower.y)
    arena.put(arena.hero, tower.x + 1_000, tower.y + 7_500)
    tower.attack = 0
    arena.ping_at(PingKind.HELP, arena.hero)
    for _ in range(6 * SECOND):
        assert apart(arena.run(1).bots[0], tower) > tower.attack_range + tower.radius + bot.radius
    assert apart(bot, arena.hero) < 6_000


def test_a_bot_that_is_coming_does_not_chase_an_enemy_the_other_way():
    arena = TeamArena((0, 0), level="hard")
    (bot,) = arena.bots
    arena.place(arena.hero, -45_000, 0)
    arena.ping_at(PingKind.HELP, arena.hero).run(31)
    arena.put(arena.foe, bot.x + 3000, bot.y)
    arena.foe.health = 1500
    arena.attack(bot, arena.foe).run(11)
    arena.send(arena.foe, CommandKind.MOVE, **at(30_000, 30_000)).run(14 * SECOND)
    assert apart(bot, arena.hero) < 12_000


@pytest.mark.parametrize("what", ["tower", "boss"])
def test_a_bot_gives_up_a_ping_whose_subject_has_fallen(what):
    arena = TeamArena((-30_000, 30_000), minute=8)
    subject = arena.tower(1) if what == "tower" else arena.monster("leviathan")
    arena.run(1).ping_at(PingKind.ATTACK, subject).run(SECOND)
    assert arena.bots[0].memory.task is Task.RALLY
    arena.slay(subject)
    assert arena.run(3 * SECOND).bots[0].memory.task is not Task.RALLY
