"""Attacks, orders, blocking and fairness."""

import pytest

from game.logic.model.commands import Command, CommandKind, Slot, encode
from game.logic.model.geometry import distance
from game.logic.model.scene import Action, EventKind
from game.logic.state.structs import Order
from tests.logic.arena import WALL_Y, Arena, X, Y, at


def duel(*items):
    arena = Arena(gap=2000)
    arena.give(arena.hero, *items)
    return arena.attack(arena.foe)


def test_an_attack_lands_after_its_wind_up_and_armour_reduces_it():
    arena = duel().run(35)
    assert (arena.hits(arena.foe), arena.foe.health) == ([(4, 50), (19, 50), (34, 50)], 4850)


def test_a_ranged_attack_flies_and_follows_its_target():
    arena = Arena("wren", 6000)
    arena.attack(arena.foe).send(arena.foe, CommandKind.MOVE, **at(6000, 9000)).run(8)
    assert arena.hits(arena.foe) == [(7, 29)]


def test_attack_timers_keep_fractions_of_a_tick():
    # 12% faster is 13.39 ticks an attack. Rounding each up to 14 would give 72 in this time.
    arena = duel("dagger").run(1000)
    assert len(arena.hits(arena.foe)) == 75


def test_moving_cancels_a_wind_up_and_the_next_attack_need_not_wait():
    arena = duel().run(2)
    arena.send(arena.hero, CommandKind.MOVE, **at(200)).run(2).attack(arena.foe).run(4)
    assert arena.hits(arena.foe) == [(8, 50)]


def test_moving_cancels_the_backswing_but_not_the_hit():
    arena = duel().run(5, watch=True)
    arena.send(arena.hero, CommandKind.MOVE, **at(-9000)).run(1, watch=True)
    assert [unit.action for unit in arena.seen(arena.hero)] == [Action.ATTACK] * 5 + [Action.RUN]
    assert (arena.hits(arena.foe), arena.hero.x) == ([(4, 50)], X - 200)


def test_clicking_the_same_target_again_costs_no_attack():
    arena = duel()
    for _ in range(20):
        arena.attack(arena.foe).run(1)
    assert arena.hits(arena.foe) == [(4, 50), (19, 50)]


def test_critical_hits_come_at_their_chance_and_hit_harder():
    arena = duel("kings_edge")
    for _ in range(20):
        arena.run(134).foe.health = 5000
    criticals = [event.amount for _, event in arena.events(EventKind.CRITICAL_DAMAGE)]
    plain = [event.amount for _, event in arena.events(EventKind.PHYSICAL_DAMAGE)]
    assert (set(criticals), set(plain), len(criticals) + len(plain)) == ({140}, {80}, 200)
    assert 55 <= len(criticals) <= 85


def test_life_steal_returns_a_part_of_the_damage_dealt():
    arena = duel("bloodletter")
    arena.hero.health = 100
    assert arena.run(4).heals(arena.hero) == [(4, 77 * 18 // 100)]


@pytest.mark.parametrize(("count", "cooldown"), [(0, 120), (1, 96), (3, 72)])
def test_cooldown_reduction_stops_at_forty_percent_and_spares_blink(count, cooldown):
    arena = Arena()
    arena.give(arena.hero, *["hourglass"] * count)
    arena.cast(Slot.BLINK, **at(100)).run(1).cast(Slot.Q, **at(9000)).run(1)
    assert (arena.hero.cooldown_ticks[Slot.Q], arena.hero.cooldown_ticks[4]) == (cooldown, 1800)


def test_only_the_strongest_slow_counts():
    arena = Arena("morrow", 3000).cast(Slot.W).run(3).cast(Slot.E, **at(3000)).run(7)
    assert arena.foe.step_mm == 120


def test_two_heroes_kill_each_other_on_one_tick_and_are_paid_alike():
    arena = duel()
    arena.hero.health = arena.foe.health = 50
    arena.attack(arena.hero, arena.foe).run(4)
    for hero in (arena.hero, arena.foe):
        assert (hero.kills, hero.deaths, hero.gold, hero.respawn_tick) == (1, 1, 620, 109)


def test_two_heroes_stun_each_other_on_one_tick():
    arena = Arena("thorn", 6000, foe="thorn").cast(Slot.R, **at(6000))
    arena.cast(Slot.R, arena.foe, **at(0)).run(16)
    assert arena.hero.stunned_until == arena.foe.stunned_until == 32


def test_an_attack_order_chases_to_the_edge_of_its_reach():
    arena = Arena(gap=5000)
    arena.attack(arena.foe).run(20)
    assert (arena.hero.x - X, arena.hits(arena.foe)) == (3000, [(19, 50)])


def test_an_attack_move_fights_what_it_meets_and_then_walks_on():
    arena = Arena()
    minion = arena.minion(1, 6000, 1000)
    arena.send(arena.hero, CommandKind.ATTACK_MOVE, **at(12_000)).run(130)
    assert (len(arena.hits(minion)), minion.alive) == (4, False)
    assert (arena.hero.x - X, arena.hero.y - Y, arena.hero.order) == (12_000, 0, Order.IDLE)


def test_an_idle_hero_attacks_what_is_in_reach_until_told_to_stop():
    arena = Arena(gap=2000)
    arena.hero.order = Order.IDLE
    arena.run(10).send(arena.hero, CommandKind.STOP).run(60)
    assert arena.hits(arena.foe) == [(6, 50)]


def test_a_move_goes_around_a_wall():
    arena = Arena()
    arena.place(arena.hero, 13_000, WALL_Y - 3000)
    arena.send(arena.hero, CommandKind.MOVE, **at(13_000, WALL_Y + 3000)).run(80, watch=True)
    assert (arena.hero.x - X, arena.hero.y - Y) == (13_000, WALL_Y + 3000)
    assert all(arena.world.rules.terrain.is_open(u.x, u.y) for u in arena.seen(arena.hero))


def test_heroes_who_overlap_drift_apart():
    arena = Arena(gap=200).run(30)
    assert (arena.hero.x - X, arena.foe.x - X) == (-840, 1040)


def test_a_walking_hero_keeps_its_exact_course_through_minions_and_allies():
    arena = Arena()
    minion = arena.minion(0, 2000, 100)
    minion.rooted_until, minion.route = 0, ()
    arena.place(arena.ally, 4000, -100)
    arena.send(arena.hero, CommandKind.MOVE, **at(9000)).run(30)
    assert (arena.hero.x - X, arena.hero.y - Y) == (6000, 0)
    assert minion.y - Y > 100


def test_an_enemy_hero_in_the_way_slows_a_walker_but_does_not_jam_it():
    arena = Arena(gap=2000)
    arena.foe.rooted_until = 999
    arena.send(arena.hero, CommandKind.MOVE, **at(9000)).run(10)
    assert distance((X, Y), (arena.hero.x, arena.hero.y)) < 2000
    assert arena.run(45).hero.x - X == 9000


@pytest.mark.parametrize(("age", "blinks"), [(15, True), (16, False)])
def test_a_cast_over_a_second_old_is_ignored_but_a_move_is_not(age, blinks):
    arena = Arena().run(30)
    for command in (
        Command(CommandKind.CAST, slot=Slot.BLINK, **at(4000)),
        Command(CommandKind.MOVE, X, 0),
    ):
        arena.frame.append((0, encode(command, 31 - age)))
    arena.run(2)
    assert (arena.hero.x > X + 3000, arena.hero.y < Y) == (blinks, True)


def test_a_bot_takes_and_returns_a_seat_on_the_tick_of_the_entry():
    arena = Arena("wren")
    arena.frame.append((0, False))
    assert arena.run(1).hero.bot
    arena.frame.append((0, True))
    assert not arena.run(1).hero.bot


def test_the_seats_of_illegal_commands_are_listed_for_one_tick():
    arena = Arena()
    arena.attack(arena.ally)
    arena.send(arena.ally, CommandKind.STOP).frame.append((7, b"nonsense" * 2))
    assert arena.run(1).world.refused == [0, 7]
    assert arena.run(1).world.refused == []
