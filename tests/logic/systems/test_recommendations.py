import random
from collections import Counter

import pytest

from game.logic.model.team_view import team_view
from game.logic.rules import load_rules
from game.logic.scene_builder import build_scene
from game.logic.systems import shop
from game.logic.systems.recommendations import (
    next_goal,
    next_purchase,
    recommended_build,
    roles_by_item,
    spare_slot,
)
from game.logic.systems.threats import Enemy
from tests.logic.arena import Arena

RULES = load_rules()


def answers(hero, enemies, items=()):
    """The reasons, by item."""
    build = recommended_build(RULES, hero, items, tuple(Enemy(*enemy) for enemy in enemies))
    return {advice.item: advice.against for advice in build if advice.against}


@pytest.mark.parametrize(
    ("hero", "enemy", "item", "threat"),
    [
        ("wren", ("lumi", ()), "barbed_cleaver", "healing"),
        ("ignis", ("lumi", ()), "blight_tome", "healing"),
        ("brannoch", ("bolt", ("bloodletter",)), "ashen_censer", "healing"),
        ("ursk", ("thorn", ()), "steady_treads", "control"),
        ("wren", ("thorn", ()), "clearwater_charm", "control"),
        ("bolt", ("ursk", ("thorn_plate",)), "sunder_spear", "armour"),
        ("ignis", ("ursk", ("spirit_mantle",)), "rift_prism", "resistance"),
        ("ursk", ("ignis", ()), "spirit_mantle", "magic"),
        ("ignis", ("bolt", ()), "amber_idol", "physical"),
        ("ursk", ("morrow", ("archmage_crown",)), "spirit_mantle", "magic"),
    ],
)
def test_each_threat_gets_a_counter_that_suits_the_hero(hero, enemy, item, threat):
    assert answers(hero, [enemy])[item] == (threat, (enemy[0],))


def test_a_threat_that_one_enemy_of_five_barely_brings_changes_nothing():
    team = [("kaida", ()), ("morrow", ()), ("bolt", ()), ("ignis", ()), ("brannoch", ())]
    assert answers("wren", team) == {}


def test_a_counter_comes_after_the_core_and_boots_that_are_owned_are_not_swapped():
    build = recommended_build(RULES, "wren", (), (Enemy("lumi", ()),))
    assert [it.item for it in build[:3]] == [*RULES.heroes["wren"].build[:2], "barbed_cleaver"]
    assert "steady_treads" not in answers("ursk", [("thorn", ())], ("iron_greaves",))


def test_a_team_knows_the_items_that_it_saw_and_no_others():
    arena = Arena(gap=5000)
    arena.give(arena.foe, "thorn_plate")
    arena.run(15).place(arena.foe, 40_000)
    arena.give(arena.foe, "thorn_plate", "bloodletter")
    arena.give(arena.heroes[6], "bloodletter")
    view = team_view(build_scene(arena.run(30).world, []), 0)
    assert view.teams[0].enemy_items == (("thorn_plate", "", "", "", "", ""), (), (), (), ())
    assert view.teams[1].enemy_items == ()


@pytest.mark.parametrize("hero", RULES.heroes)
def test_a_build_is_finished_however_the_enemy_changes_meanwhile(hero):
    rng, items, gold, sold = random.Random(hero), [""] * 6, 0, Counter()
    for _ in range(90):
        keys = rng.sample(sorted(RULES.heroes), rng.randint(1, 5))
        enemies = tuple(Enemy(key, RULES.heroes[key].build[: rng.randint(0, 6)]) for key in keys)
        build, gold = recommended_build(RULES, hero, tuple(items), enemies), gold + 250
        assert len({advice.item for advice in build}) == len(build) == 6
        if key := next_purchase(RULES, build, items, gold):
            gold -= RULES.items[key].price - shop.take_parts(RULES, items, key)
            items[items.index("")] = key
        elif (slot := spare_slot(RULES, build, items)) is not None:
            sold[shop.tier(RULES, items[slot])] += 1
            items[slot] = ""
    assert [shop.tier(RULES, key) for key in items] == [shop.FINISHED] * 6
    assert next_goal(RULES, build, items) is None and not sold[shop.FINISHED]


def test_every_item_has_a_role_and_a_part_has_those_of_its_wholes():
    roles = roles_by_item(RULES)
    assert all(roles[key] for key, item in RULES.items.items() if not item.is_supply)
    assert "mage" in roles["wand"] and "marksman" not in roles["wand"]
