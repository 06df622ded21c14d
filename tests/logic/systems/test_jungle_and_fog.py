import pytest

from game.logic.model.commands import CommandKind, Slot
from game.logic.model.scene import EventKind, Status
from game.logic.state.structs import Order
from tests.logic.arena import BUSH, WALL_Y, Arena, X, at


def at_camp(key, hero="dummy"):
    arena = Arena(hero)
    monster = arena.monster(key)
    arena.put(arena.hero, monster.x + monster.radius + 1000, monster.y)
    return arena, monster


def test_camps_appear_at_thirty_seconds_and_the_boss_at_six_minutes():
    arena = Arena().run(449)
    assert not any(monster.alive for monster in arena.world.monsters)
    assert {m.key for m in arena.run(1).world.monsters if not m.alive} == {"leviathan"}
    arena.world.tick = 5398
    assert [tick for tick, _ in arena.run(3).events(EventKind.BOSS_SPAWN)] == [5400]


def test_a_monster_sleeps_until_it_is_hurt():
    arena, wolf = at_camp("wolf")
    arena.hero.order = Order.IDLE
    assert arena.run(30).hits(arena.hero) == arena.hits(wolf) == []
    arena.attack(wolf).run(10)
    assert (arena.hits(wolf), arena.hits(arena.hero)) == ([(35, 90)], [(41, 12)])


def test_a_monster_led_too_far_goes_home_healed():
    arena, wolf = at_camp("wolf")
    arena.attack(wolf).run(4).send(arena.hero, CommandKind.MOVE, x=wolf.x + 20_000, y=wolf.y).run(
        32
    )
    assert (wolf.health, wolf.vulnerable, wolf.x > wolf.home[0]) == (530, True, True)
    arena.run(6)
    assert (wolf.health, wolf.vulnerable) == (620, False)
    arena.run(40)
    assert ((wolf.x, wolf.y), wolf.vulnerable, wolf.target) == (wolf.home, True, 0)


def test_a_camp_pays_its_killer_and_returns_stronger_after_a_minute():
    arena, wolf = at_camp("wolf")
    arena.slay(wolf)
    assert (arena.hero.gold, arena.hero.experience) == (490, 95)
    arena.run(899)
    assert not wolf.alive
    arena.run(1)
    assert wolf.health == 669


def test_the_boss_cannot_be_controlled():
    arena, boss = at_camp("leviathan", "brannoch")
    arena.cast(Slot.E, x=boss.x, y=boss.y).run(6)
    assert (arena.hits(boss), boss.stunned_until) == ([(5, 60)], 0)


@pytest.mark.parametrize(("gap", "seen_by"), [(12_000, 0b11), (13_000, 0b10)])
def test_a_hero_sees_twelve_metres(gap, seen_by):
    assert Arena(gap=gap).run(3).foe.seen_by == seen_by


def test_a_team_shares_what_its_minions_see():
    arena = Arena(gap=20_000)
    arena.minion(0, 14_000)
    assert arena.run(3).foe.seen_by == 0b11


def test_a_wall_blocks_sight():
    arena = Arena()
    arena.place(arena.hero, 13_000, WALL_Y - 3000)
    arena.place(arena.foe, 13_000, WALL_Y + 3000)
    assert (arena.run(3).hero.seen_by, arena.foe.seen_by) == (0b01, 0b10)


def ambush(hero="dummy"):
    arena = Arena(hero, foe="wren")
    arena.place(arena.foe, *BUSH)
    arena.place(arena.hero, BUSH[0] - 5000, BUSH[1])
    return arena


def test_a_bush_hides_until_an_enemy_steps_into_it():
    arena = ambush().run(3, watch=True)
    assert (arena.hero.seen_by, arena.foe.seen_by) == (0b11, 0b10)
    assert arena.seen(arena.foe)[-1].status == Status.IN_BUSH
    arena.send(arena.hero, CommandKind.MOVE, **at(BUSH[0] - 1200, BUSH[1])).run(24)
    assert arena.foe.seen_by == 0b11


def test_attacking_reveals_until_a_second_and_a_half_after_the_hit():
    arena = ambush()
    arena.attack(arena.hero, arena.foe).run(4, watch=True)
    arena.send(arena.foe, CommandKind.STOP).run(30, watch=True)
    [(hit_tick, _)] = arena.hits(arena.hero)
    shown = [tick for tick, unit in enumerate(arena.seen(arena.foe), 1) if unit.seen_by == 0b11]
    assert shown == [*range(4, hit_tick + 23)]


def test_what_is_hidden_cannot_be_attacked_or_cast_at():
    arena = ambush("bolt")
    arena.attack(arena.foe).cast(Slot.Q, target=arena.foe.id).run(30)
    assert (arena.log, arena.hero.x - X, arena.hero.target) == ([], BUSH[0] - 5000, 0)


def test_what_happens_in_the_fog_is_not_reported_to_the_other_team():
    arena = Arena("ignis").cast(Slot.W, **at(0, 3000)).run(30, watch=True)
    effects = [effect for scene in arena.scenes for effect in scene.effects]
    assert {thing.seen_by for thing in (*effects, *(event for _, event in arena.log))} == {0b01}


def test_a_chase_ends_where_the_target_was_last_seen():
    arena = Arena()
    arena.place(arena.hero, BUSH[0] - 11_000, BUSH[1])
    arena.place(arena.foe, BUSH[0] - 4000, BUSH[1])
    arena.attack(arena.foe).send(arena.foe, CommandKind.MOVE, **at(BUSH[0] + 1000, BUSH[1])).run(90)
    assert (arena.hero.target, arena.hero.order, arena.hits(arena.foe)) == (0, Order.IDLE, [])
    assert BUSH[0] - 3000 < arena.hero.x - X < BUSH[0] - 2000
