"""Every ability at rank 1 and level 1, cast on tick 1 at a dummy to the right."""

from collections import Counter
from typing import NamedTuple

import pytest

from game.logic.model.commands import CommandKind, Slot
from game.logic.model.scene import Action, EventKind, Shape, Status
from game.logic.rules import load_rules
from game.logic.systems import hero_spacing
from tests.logic.arena import BUSH, WALL_Y, Arena, X, Y, at
from tests.logic.bots.test_items import USES
from tests.logic.combat import kits
from tests.logic.combat.test_shipped_kits import ABILITIES

SLOWED, STUNNED, AIRBORNE = Status.SLOWED, Status.STUNNED, Status.AIRBORNE
ROOTED, SILENCED = Status.ROOTED, Status.SILENCED


class Attack(NamedTuple):
    gap: int  # to the dummy
    hits: list  # (tick, damage)
    suffers: dict | None = None  # the dummy's ticks under each status
    moves: int = 0  # where the caster ends
    aim: int | None = None  # if not at the dummy
    drags_to: int | None = None
    dodge: bool = False  # a dummy that walks aside from tick 1 is missed


def pulses(first, period, count, amount):
    return [(first + n * period, amount) for n in range(count)]


ATTACKS = {
    "brannoch_q": Attack(6000, [(9, 73)], {SLOWED: 24}, dodge=True),
    "brannoch_e": Attack(4000, [(6, 42)], {STUNNED: 15}, moves=2700),
    "brannoch_r": Attack(8000, [(10, 144)], {STUNNED: 18, AIRBORNE: 18}, moves=6000, aim=6000),
    "morrow_q": Attack(6000, [(10, 56)], {STUNNED: 9}, drags_to=1100, dodge=True),
    "morrow_w": Attack(3000, pulses(3, 9, 6, 15), {SLOWED: 57}),
    "morrow_e": Attack(4000, [(7, 55)], {SLOWED: 15}),
    "morrow_r": Attack(11000, [(13, 136)], {STUNNED: 21, AIRBORNE: 21}, dodge=True),
    "kaida_q": Attack(3000, [(4, 48)], moves=5000),
    "kaida_e": Attack(3000, [(5, 49)]),
    "kaida_r": Attack(3000, pulses(4, 6, 10, 18)),
    "ursk_q": Attack(3500, [(6, 58)]),
    "ursk_w": Attack(4000, [(5, 43)], {SLOWED: 30}),
    "ursk_e": Attack(6000, [(7, 39)], moves=4500, aim=4500),
    "vesper_q": Attack(6000, [(7, 56)], {SLOWED: 18}, dodge=True),
    "vesper_e": Attack(5000, [(3, 39)], {SILENCED: 18}, moves=6200),
    "vesper_r": Attack(2500, [(7, 75)]),
    "ignis_q": Attack(6000, [(9, 60)], dodge=True),
    "ignis_w": Attack(6000, pulses(7, 9, 6, 14), {SLOWED: 57}),
    "ignis_e": Attack(6000, [(12, 44)], {STUNNED: 18}),
    "ignis_r": Attack(10000, [(20, 200)], {SLOWED: 24}),
    "wren_q": Attack(6000, [(10, 46)], dodge=True),
    "wren_r": Attack(30000, [(30, 98)], {STUNNED: 24}, dodge=True),
    "bolt_q": Attack(6000, [(14, 41)]),
    "bolt_w": Attack(6000, pulses(8, 6, 10, 7), {SLOWED: 63}),
    "bolt_e": Attack(3000, [(3, 35)], moves=-4200),
    "bolt_r": Attack(15000, pulses(15, 6, 7, 30), {SLOWED: 45}),
    "lumi_q": Attack(6000, [(10, 56)], {SLOWED: 24}, dodge=True),
    "thorn_q": Attack(6000, [(10, 56)], {ROOTED: 21}, dodge=True),
    "thorn_w": Attack(6000, pulses(9, 9, 6, 12), {SLOWED: 57}),
    "thorn_r": Attack(6000, [(16, 120)], {STUNNED: 15, AIRBORNE: 15, SILENCED: 36}),
}


class Help(NamedTuple):
    start: int  # the tick on which it takes hold
    lasts: int
    gains: dict  # the receiver's fields that change, with their values meanwhile
    shield: int = 0
    for_ally: bool = False


HELPS = {
    "brannoch_w": Help(2, 60, {"armour": 49, "resistance": 45}, shield=113),
    "kaida_w": Help(2, 30, {"step_mm": 308}, shield=108),
    "ursk_r": Help(4, 120, {"max_health": 870, "attack": 91, "step_mm": 288}),
    "vesper_w": Help(2, 45, {"step_mm": 316}),
    "wren_w": Help(2, 60, {"attack_period": 12321}),
    "wren_e": Help(5, 45, {"attack": 68}),
    "lumi_e": Help(2, 45, {}, shield=70, for_ally=True),
    "thorn_e": Help(2, 60, {"armour": 130, "resistance": 55, "step_mm": 240}, for_ally=True),
}


def split(key):
    hero, letter = key.split("_")
    return hero, Slot[letter.upper()]


def attack_with(key):
    (hero, slot), case = split(key), ATTACKS[key]
    arena = Arena(hero, case.gap)
    return arena.cast(slot, target=arena.foe.id, **at(case.aim or case.gap))


@pytest.mark.parametrize("key", ATTACKS)
def test_an_attacking_ability_hits_exactly_as_specified(key, monkeypatch):
    monkeypatch.setattr(hero_spacing, "GAP_MM", 0)  # so that each stays where it lands
    arena, case = attack_with(key).run(75, watch=True), ATTACKS[key]
    suffered = Counter(flag for unit in arena.seen(arena.foe) for flag in Status(unit.status))
    assert arena.hits(arena.foe, key) == case.hits
    assert suffered == (case.suffers or {})
    assert (arena.hero.x - X, arena.foe.x - X) == (case.moves, case.drags_to or case.gap)


@pytest.mark.parametrize("key", [key for key, case in ATTACKS.items() if case.dodge])
def test_a_step_aside_dodges(key):
    arena = attack_with(key)
    arena.send(arena.foe, CommandKind.MOVE, **at(ATTACKS[key].gap, 9000)).run(45)
    assert arena.hits(arena.foe) == []


@pytest.mark.parametrize("key", HELPS)
def test_a_helping_ability_gives_exactly_what_is_specified(key):
    (hero, slot), case = split(key), HELPS[key]
    arena = Arena(hero)
    arena.hero.combat_tick = 10**6  # keeps passives out of it
    receiver = arena.place(arena.ally, 0, 7000) if case.for_ally else arena.hero
    before = {name: getattr(receiver, name) for name in case.gains}
    arena.cast(slot, target=receiver.id, **at(9000)).run(case.start - 1)
    assert key not in [buff.key for buff in receiver.buffs]
    arena.run(case.lasts - 1).run(1, watch=True)
    assert {name: getattr(receiver, name) for name in case.gains} == case.gains
    assert arena.seen(receiver)[0].shield == case.shield
    arena.run(1)
    assert {name: getattr(receiver, name) for name in case.gains} == before
    assert key not in [buff.key for buff in receiver.buffs]


def test_every_ability_has_a_scenario():
    named = {
        key for key in load_rules().abilities for n in globals() if n.startswith(f"test_{key}_")
    }
    assert set(load_rules().abilities) == {*ATTACKS, *HELPS, *named, *USES, *ABILITIES}


def test_lumi_w_heals_the_chosen_ally_or_else_herself():
    arena = Arena("lumi")
    arena.place(arena.ally, 7000).health = arena.hero.health = 100
    arena.cast(Slot.W, target=arena.ally.id).run(151).cast(Slot.W).run(5)
    assert (arena.heals(arena.ally), arena.heals(arena.hero)) == ([(4, 70)], [(155, 70)])


def test_lumi_r_heals_allies_in_pulses_and_no_enemy():
    arena = Arena("lumi", 3000)
    arena.place(arena.ally, -5000).health = arena.foe.health = 100
    arena.cast(Slot.R).run(45)
    assert (arena.heals(arena.ally), arena.heals(arena.foe)) == (pulses(6, 9, 5, 45), [])
    assert arena.ally.step_mm == 230


def test_vesper_r_adds_a_part_of_the_missing_health():
    arena = attack_with("vesper_r")
    arena.foe.health = 3000
    assert arena.run(10).hits(arena.foe) == [(7, (151 + 600) // 2)]


def test_vesper_w_hides_her_until_she_comes_close():
    arena = Arena("vesper", 5000).cast(Slot.W).run(2)
    assert arena.hero.seen_by == 0b01
    arena.send(arena.hero, CommandKind.MOVE, **at(4000)).run(7)
    assert (arena.hero.x - X, arena.hero.seen_by) == (2212, 0b01)
    assert arena.run(1).hero.seen_by == 0b11


def test_vesper_w_ends_when_she_casts():
    arena = Arena("vesper", 5000).cast(Slot.W).run(2).cast(Slot.Q, **at(0, 5000)).run(3)
    assert arena.hero.seen_by == 0b01
    assert arena.run(1).hero.seen_by == 0b11


def test_wren_e_covers_its_whole_range_wherever_the_cursor_is():
    assert Arena("wren").cast(Slot.E, **at(0, -100)).run(6).hero.y - Y == -3600


@pytest.mark.parametrize(
    ("key", "struck"),
    [("vesper_q", [1, 0]), ("wren_q", [1, 1]), ("lumi_q", [1, 1]), ("wren_r", [0, 1])],
)
def test_a_minion_blocks_a_skillshot_unless_it_pierces_or_seeks_heroes(key, struck):
    arena = attack_with(key)
    minion = arena.minion(1, 3000)
    arena.run(35)
    assert [len(arena.hits(unit)) for unit in (minion, arena.foe)] == struck


@pytest.mark.parametrize(("key", "damage"), [("ignis_q", 75), ("bolt_q", 83)])
def test_a_blast_reaches_those_beside_its_target(key, damage):
    arena = attack_with(key)
    beside, away = arena.minion(1, 6000, 1500), arena.minion(1, 6000, -2000)
    arena.run(20)
    assert ([hit for _, hit in arena.hits(beside, key)], arena.hits(away)) == ([damage], [])


def test_a_cone_misses_those_behind_and_beside():
    arena = Arena("ursk")
    minions = [arena.minion(1, *place) for place in ((3000, 2400), (1500, 2400), (-1500, 0))]
    arena.cast(Slot.Q, **at(1000)).run(8)
    assert [arena.hits(minion) for minion in minions] == [[(6, 116)], [], []]


def test_damage_grows_with_rank_and_power_and_so_do_cost_and_cooldown():
    arena = Arena("ignis", 6000)
    arena.give(arena.hero, "archmage_crown")
    arena.cast(Slot.Q, rank=3, **at(6000)).run(9)
    assert arena.hits(arena.foe) == [(9, (75 + 2 * 45 + 122) * 4 // 5)]
    assert (arena.hero.mana, arena.hero.ready_ticks[Slot.Q]) == (420 - 55, 1 + 63)


@pytest.mark.parametrize(
    ("hero", "slot", "ends"), [("kaida", Slot.Q, -1600), ("ursk", Slot.E, 2500)]
)
def test_a_wall_stops_a_dash_but_not_a_leap(hero, slot, ends):
    arena = Arena(hero)
    arena.place(arena.hero, 13_000, WALL_Y - 3500)
    arena.cast(slot, **at(13_000, WALL_Y + 2500)).run(15)
    assert arena.hero.y - Y - WALL_Y == pytest.approx(ends, abs=125)


def test_blink_crosses_a_wall_at_once_and_stops_at_its_range():
    arena = Arena()
    arena.place(arena.hero, 13_000, WALL_Y - 2000)
    arena.cast(Slot.BLINK, **at(13_000, WALL_Y + 9000)).run(1)
    assert (arena.hero.y - Y - WALL_Y, arena.hero.ready_ticks[Slot.BLINK]) == (2200, 1801)
    [(_, left)] = arena.events(EventKind.TELEPORT)
    assert (left.y - Y - WALL_Y, left.name) == (-2000, "blink")


def test_heal_reaches_nearby_allies_and_works_in_silence():
    arena = Arena()
    arena.place(arena.ally, 4000).health = arena.hero.health = 100
    arena.hero.level, arena.hero.silenced_until = 3, 99
    arena.cast(Slot.SPELL).run(1)
    assert (arena.hero.health, arena.ally.health, arena.ally.step_mm) == (222, 222, 240)


def test_recall_takes_seven_seconds():
    arena = Arena().cast(Slot.RECALL).run(105)
    assert (arena.hero.x, arena.hero.action) == (X, Action.RECALL)
    assert (arena.run(1).hero.x, arena.hero.y) == arena.world.rules.terrain.spawn_points[0]


@pytest.mark.parametrize("by_damage", [True, False])
def test_recall_is_broken_by_damage_or_moving(by_damage):
    arena = Arena(gap=1500).cast(Slot.RECALL).run(100)
    if by_damage:
        arena.attack(arena.hero, arena.foe)
    else:
        arena.send(arena.hero, CommandKind.MOVE, **at(0, 200))
    assert arena.run(20).hero.x == X


def test_a_stun_breaks_a_wind_up_and_nothing_is_spent():
    arena = Arena("wren", 1000, foe="brannoch").cast(Slot.R, **at(9000))
    arena.cast(Slot.E, arena.foe, **at(0)).run(14)
    assert (arena.hits(arena.foe), arena.hero.mana, arena.hero.ready_ticks[Slot.R]) == ([], 270, 4)


def test_a_cast_holds_the_walk_which_then_goes_on():
    arena = Arena("ignis")
    arena.send(arena.hero, CommandKind.MOVE, **at(9000)).cast(Slot.Q, **at(0, 9000)).run(
        4, watch=True
    )
    assert (arena.hero.x, arena.scenes[0].heroes[0].held_until_tick) == (X, 5)
    assert arena.run(2).hero.x == X + 2 * 233


def test_a_cast_ordered_during_another_follows_it():
    arena = Arena("ignis").cast(Slot.Q, **at(9000)).run(1).cast(Slot.E, **at(5000))
    arena.send(arena.hero, CommandKind.MOVE, **at(0, 9000)).run(9)
    assert [(t, e.name) for t, e in arena.events(EventKind.CAST)] == [
        (1, "ignis_q"),
        (5, "ignis_e"),
    ]


def test_a_cast_at_a_unit_walks_into_range_unless_called_off():
    arena, called_off = Arena("bolt", 10_000), Arena("bolt", 10_000)
    for one in (arena, called_off):
        one.cast(Slot.Q, target=one.foe.id).run(3)
    called_off.send(called_off.hero, CommandKind.MOVE, **at(9000)).run(30)
    assert [tick for tick, _ in arena.run(30).events(EventKind.CAST)] == [12]
    assert called_off.events(EventKind.CAST) == []


@pytest.mark.parametrize(
    "state",
    [{"mana": 29}, {"ready_ticks": [99] * 7}, {"silenced_until": 99}, {"rooted_until": 99}],
)
def test_a_hero_that_cannot_cast_does_not_dash(state):
    arena = Arena("wren")
    for name, value in state.items():
        setattr(arena.hero, name, value)
    assert arena.cast(Slot.E, **at(9000)).run(14).hero.x == X


def test_an_area_before_a_dash_is_announced_where_the_caster_stands():
    steps = kits.around(kits.hurt(), radius_mm=2200), {"do": "dash", "speed_mm_s": 9000}
    skate = kits.ability("tester_q", *steps, aim="direction", range_mm=4000, windup_ms=200)
    arena = kits.duel(kits.rules_with(q=skate)).cast(Slot.Q, **at(-9000)).run(12, watch=True)
    assert arena.hero.x == X - 4000
    assert {(e.x, e.radius) for s in arena.scenes for e in s.effects} == {(X, 2200)}


def test_the_enemy_is_warned_from_the_start_of_the_wind_up():
    arena = attack_with("ignis_r").run(19, watch=True)
    warnings = {(e.shape, e.x - X, e.radius, e.seen_by) for s in arena.scenes for e in s.effects}
    assert all(scene.effects for scene in arena.scenes)
    assert warnings == {(Shape.CIRCLE, 10_000, 3500, 0b11)}


def test_a_skillshot_hits_someone_hidden_in_a_bush():
    arena = Arena("vesper")
    arena.place(arena.foe, *BUSH)
    arena.place(arena.hero, BUSH[0] - 6000, BUSH[1])
    assert arena.cast(Slot.Q, **at(*BUSH)).run(9).hits(arena.foe) == [(7, 56)]
    assert arena.foe.seen_by == 0b10
