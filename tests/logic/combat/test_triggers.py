"""Passives, items and blessings."""

import pytest
from msgspec.structs import asdict

from game.logic.combat.buffs import grant_blessing
from game.logic.model.commands import CommandKind, Slot
from game.logic.model.scene import EventKind
from game.logic.rules import load_rules
from tests.logic.arena import BUSH, Arena, at
from tests.logic.combat.test_shipped_kits import PASSIVES

ITEM_STATS = {
    "boots": {"speed_mm_s": 300},
    "short_sword": {"attack": 12},
    "dagger": {"attack_speed_percent": 12},
    "wand": {"power": 22},
    "leather_vest": {"armour": 16},
    "warding_cloak": {"resistance": 18},
    "ruby": {"health": 140},
    "sapphire": {"mana": 180, "mana_per_5s": 5},
    "longsword": {"attack": 32},
    "leech_fang": {"attack": 15, "life_steal_percent": 9},
    "spellbook": {"power": 58},
    "chainmail": {"armour": 42},
    "swift_boots": {"speed_mm_s": 650},
    "iron_greaves": {"speed_mm_s": 450, "armour": 22, "resistance": 12},
    "kings_edge": {"attack": 60, "attack_speed_percent": 12, "crit_percent": 35},
    "bloodletter": {"attack": 55, "life_steal_percent": 18},
    "storm_bow": {"attack": 15, "attack_speed_percent": 40, "crit_percent": 15},
    "titan_maul": {"health": 380, "attack": 42, "cooldown_percent": 10},
    "archmage_crown": {"power": 175},
    "frost_sceptre": {"health": 280, "power": 80},
    "hourglass": {"mana": 350, "power": 75, "cooldown_percent": 20, "mana_per_5s": 15},
    "thorn_plate": {"health": 280, "armour": 65},
    "spirit_mantle": {"health": 320, "resistance": 55, "cooldown_percent": 10},
    "giants_heart": {"health": 750, "health_per_5s": 15},
}


def test_every_passive_item_and_blessing_has_a_scenario():
    rules = load_rules()
    tested = [*globals()]
    for key in (*rules.triggers, *rules.blessings):
        assert key in PASSIVES or any(name.startswith(f"test_{key}_") for name in tested), key
    assert set(ITEM_STATS) <= set(rules.items)


@pytest.mark.parametrize("key", load_rules().items)
def test_a_bought_item_adds_its_stats(key):
    arena = Arena()
    arena.hero.gold, before = 9000, asdict(arena.hero.stats)
    arena.send(arena.hero, CommandKind.BUY, target=arena.world.rules.item_keys.index(key)).run(1)
    gains = {stat: now - before[stat] for stat, now in asdict(arena.hero.stats).items()}
    listed = {stat: it for stat, it in asdict(load_rules().items[key].stats).items() if it}
    assert {stat: gain for stat, gain in gains.items() if gain} == ITEM_STATS.get(key, listed)


def brawl(hero, *items):
    arena = Arena(hero, 1800)
    arena.give(arena.hero, *items)
    return arena.attack(arena.foe)


def test_brannoch_p_shields_him_only_out_of_combat():
    arena = Arena("brannoch", 1800).run(15)
    assert [buff.amount for buff in arena.hero.buffs] == [80]
    arena.attack(arena.hero, arena.foe).run(4).send(arena.foe, CommandKind.STOP).run(100)
    assert (arena.hero.health, [buff.amount for buff in arena.hero.buffs]) == (760, [80 - 74])
    assert [buff.amount for buff in arena.run(1).hero.buffs] == [80]


@pytest.mark.parametrize(("health", "armour"), [(320, 68), (340, 33)])
def test_morrow_p_hardens_him_when_low(health, armour):
    arena = Arena("morrow")
    arena.hero.health = health
    assert arena.run(15).hero.armour == armour


def test_kaida_p_heals_on_every_third_hit():
    arena = brawl("kaida")
    arena.hero.health = 100
    assert arena.run(95).heals(arena.hero) == [(38, 24), (88, 24)]


def test_ursk_p_stacks_five_times_and_lapses():
    arena = brawl("ursk").run(120)
    assert arena.hero.stats.attack_speed_percent == 45
    assert arena.send(arena.hero, CommandKind.STOP).run(60).hero.stats.attack_speed_percent == 0


@pytest.mark.parametrize(("health", "bonus"), [(2400, [(4, 11)]), (2600, [])])
def test_vesper_p_hurts_the_wounded_more(health, bonus):
    arena = brawl("vesper")
    arena.foe.health = health
    assert arena.run(5).hits(arena.foe, "vesper_p") == bonus


def test_ignis_p_burns_for_three_seconds_after_a_spell():
    arena = Arena("ignis", 6000).cast(Slot.Q, **at(6000)).run(90)
    assert arena.hits(arena.foe, "ignis_p") == [(24, 4), (39, 4), (54, 4)]


def test_wren_p_hastens_her_on_a_hit():
    arena = brawl("wren").run(3)
    assert (arena.hero.step_mm, arena.run(1).hero.step_mm) == (236, 265)


def test_bolt_p_explodes_every_fourth_shot():
    arena = brawl("bolt")
    minion = arena.minion(1, 3500)
    arena.run(100)
    assert (arena.hits(arena.foe, "bolt_p"), arena.hits(minion)) == ([(63, 18)], [(63, 36)])


def test_lumi_p_regenerates_only_allies_near_her():
    arena = Arena("lumi", 3000)
    near, far = arena.place(arena.ally, -6000), arena.place(arena.heroes[2], 0, 7000)
    near.health = far.health = arena.foe.health = 100
    arena.run(90, watch=True)
    assert (near.health, far.health, arena.foe.health) == (115, 100, 100)
    assert not any(scene.effects for scene in arena.scenes)


def test_thorn_p_is_faster_beside_an_ally_or_in_a_bush():
    alone, accompanied, hidden = Arena("thorn"), Arena("thorn"), Arena("thorn")
    accompanied.place(accompanied.ally, 6000)
    hidden.place(hidden.hero, *BUSH)
    assert [one.run(15).hero.step_mm for one in (alone, accompanied, hidden)] == [233, 261, 261]


def test_storm_bow_adds_magic_damage_once_however_many_are_held():
    arena = brawl("dummy", "storm_bow", "storm_bow").run(4)
    assert arena.hits(arena.foe, "storm_bow") == [(2, 12)]


def test_frost_sceptre_makes_spells_slow_but_not_attacks():
    arena = brawl("kaida", "frost_sceptre").run(6)
    assert arena.foe.step_mm == 200
    assert arena.cast(Slot.E).run(5).foe.step_mm == 160


def test_thorn_plate_answers_attacks_without_an_endless_echo():
    arena = brawl("dummy", "thorn_plate")
    arena.give(arena.foe, "thorn_plate")
    arena.run(5)
    assert (arena.hits(arena.foe), arena.hits(arena.hero)) == ([(4, 37)], [(4, 51)])


def test_giants_heart_heals_only_out_of_combat():
    arena = brawl("dummy", "giants_heart")
    arena.hero.health = 100
    arena.run(4).send(arena.hero, CommandKind.STOP).run(116)
    assert arena.heals(arena.hero) == [(105, 172), (120, 172)]


def test_ember_buff_makes_attacks_burn_and_slow():
    arena = Arena()
    arena.slay(arena.monster("ember_warden"))
    arena.place(arena.hero, 0)
    arena.place(arena.foe, 1800)
    arena.attack(arena.foe).run(15)
    assert arena.foe.step_mm == 170
    arena.send(arena.hero, CommandKind.STOP).run(60)
    assert arena.hits(arena.foe, "ember_buff") == [(35, 4), (50, 4)]


def test_frost_buff_shortens_cooldowns_for_seventy_seconds():
    arena = Arena()
    arena.slay(arena.monster("frost_warden"))
    stats = arena.run(1049).hero.stats
    assert (stats.cooldown_percent, stats.mana_per_5s) == (15, 40)
    assert arena.run(1).hero.stats.cooldown_percent == 0


def test_boss_buff_pays_and_strengthens_the_team_and_its_waves():
    arena = Arena()
    arena.slay(arena.monster("leviathan"))
    assert [(hero.attack, hero.gold) for hero in arena.heroes] == [(130, 580)] * 5 + [
        (100, 400)
    ] * 5
    assert (arena.minion(0, 0).health, arena.minion(1, 0).health) == (720, 400)
    assert [event.amount for _, event in arena.events(EventKind.BOSS_KILL)] == [0]


def test_tortoise_buff_hardens_the_whole_team_for_a_while():
    arena = Arena()
    grant_blessing(arena.world, arena.hero, "tortoise_buff", whole_team=True)
    defences = [(hero.armour, hero.resistance) for hero in arena.heroes]
    assert defences == [(118, 43)] * 5 + [(100, 25)] * 5
    arena.world.tick += 90 * 15
    assert arena.run(1).ally.armour == 100


def heals_of_foe(arena):
    """What its Heal gives it now, and what it gives 70 ticks later."""
    arena.send(arena.hero, CommandKind.STOP).foe.health = 1000
    for _ in range(2):
        arena.foe.ready_ticks[Slot.SPELL] = 0
        arena.cast(Slot.SPELL, arena.foe).run(70)
    return [amount for _, amount in arena.heals(arena.foe)]


def test_barbed_cleaver_halves_healing_for_a_while():
    assert heals_of_foe(brawl("dummy", "barbed_cleaver").run(5)) == [45, 90]


def test_blight_tome_wounds_with_an_ability_and_two_wounds_do_not_add_up():
    arena = brawl("dummy", "blight_tome")
    arena.hero.spell = "smite"
    assert heals_of_foe(arena.cast(Slot.SPELL, target=arena.foe.id).run(1)) == [45, 90]
    arena = brawl("dummy", "barbed_cleaver").run(5)
    arena.hero.spell = "scorch"
    assert heals_of_foe(arena.cast(Slot.SPELL, target=arena.foe.id).run(1)) == [45, 90]


def test_ashen_censer_burns_and_wounds_only_in_combat():
    arena = Arena(gap=1500)
    arena.give(arena.hero, "ashen_censer")
    assert arena.run(32).hits(arena.foe) == []
    assert len(arena.attack(arena.hero, arena.foe).run(32).hits(arena.foe, "ashen_censer")) == 2
    assert heals_of_foe(arena)[0] == 45
