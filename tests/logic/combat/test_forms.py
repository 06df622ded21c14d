"""A melee dummy whose second form shoots, for 45 ticks."""

import pytest

from game.logic.model.commands import CommandKind, PracticeAction, Slot
from game.logic.model.scene import Action, EventKind
from game.logic.model.team_view import team_view
from game.logic.scene_builder import build_scene
from game.logic.state.slots import ability_in_use, shown_ability
from tests.logic.combat.kits import (
    E,
    Q,
    R,
    W,
    ability,
    around,
    check_rejoin,
    duel,
    hurt,
    lasting,
    on_target,
    rules_with,
    shown,
)


def form_rules(resets):
    step = {"do": "transform", "duration_ms": 3000, "resets_cooldowns": resets}
    return rules_with(
        q=ability("tester_q", around(hurt()), cooldown_ms=10_000),
        w=ability("tester_w", around(hurt(10)), toggle_ms=200),
        e=on_target("tester_e", lasting("stun", 200)),
        r=ability("tester_r", step, windup_ms=130),
        form={
            "key": "beast",
            "name": {"en": "Beast"},
            "art": "ursk",
            "weapon": {"range_mm": 5000, "period_ms": 2000, "missile_mm_s": 30_000},
            "q": ability("beast_q", around(hurt(200)), cooldown_ms=4000),
            "w": ability("beast_w", around(hurt(300)), windup_ms=400),
            "e": ability("beast_e", around(hurt(400))),
        },
    )


RULES, RESETTING = form_rules(False), form_rules(True)


def changed(rules=RULES):
    return duel(rules).cast(R).run(3)


def cast_keys(arena):
    return [event.name for _, event in arena.events(EventKind.CAST, arena.hero)]


def test_the_form_has_its_own_figure_weapon_and_abilities_until_its_time_is_up():
    arena = changed()
    assert (shown(arena, arena.hero).art, arena.hero.attack_range) == ("ursk", 5000)
    x = arena.hero.x
    arena.cast(Q).run(1).attack(arena.foe).run(12).send(arena.hero, CommandKind.STOP)
    assert [it.name for _, it in arena.events(EventKind.ATTACK)] == ["beast"]
    assert ([amount for _, amount in arena.hits(arena.foe)], arena.hero.x) == ([160, 50], x)
    assert arena.run(31).hero.form == "beast"
    assert (shown(arena.run(1), arena.hero).art, arena.hero.attack_range) == ("tester", 1000)


def test_casting_it_again_changes_back():
    assert changed().cast(R).run(3).hero.form == ""


@pytest.mark.parametrize(("rules", "then"), [(RULES, []), (RESETTING, ["beast_q"])])
def test_the_forms_share_cooldowns_unless_the_step_resets_them(rules, then):
    arena = duel(rules).cast(Q).run(1).cast(R).run(3).cast(Q).run(1)
    assert cast_keys(arena) == ["tester_q", "tester_r", *then]


def test_a_cast_queued_in_the_wind_up_is_the_new_forms_unless_it_is_aimed_differently():
    assert cast_keys(duel(RULES).cast(R).run(1).cast(Q).run(4)) == ["tester_r", "beast_q"]
    arena = duel(RULES).cast(R).run(1)
    assert cast_keys(arena.cast(E, target=arena.foe.id).run(4)) == ["tester_r"]


def test_a_wind_up_outlasts_the_form():
    arena = changed().run(42).cast(W).run(4)
    hero = build_scene(arena.world, []).hero(0)
    keys = shown_ability(RULES, hero, W).key, ability_in_use(RULES, hero, W).key
    assert (hero.form, keys) == ("", ("tester_w", "beast_w"))
    check_rejoin(arena, 5)
    assert [amount for _, amount in arena.hits(arena.foe)] == [240]


def test_a_toggle_that_the_form_lacks_goes_off():
    assert not duel(RULES).cast(W).run(1).cast(R).run(4).hero.toggles


def test_a_stun_breaks_the_change_but_not_the_form_and_a_recall_outlasts_it():
    arena = duel(RULES).cast(R).run(1)
    assert not arena.cast(E, arena.foe, target=1).run(8).hero.form
    assert arena.cast(R).run(3).cast(E, arena.foe, target=1).run(8).hero.form
    assert (arena.cast(Slot.RECALL).run(50).hero.action, arena.hero.form) == (Action.RECALL, "")


@pytest.mark.parametrize("end", ["death", "change of hero"])
def test_it_survives_a_rejoin_and_ends(end):
    arena = changed()
    check_rejoin(arena, 3)
    if end == "death":
        arena.slay(arena.hero, arena.foe)
    else:
        arena.send(arena.hero, CommandKind.PRACTICE, slot=PracticeAction.HERO).run(1)
    assert not arena.hero.form and shown(arena, arena.hero).art != "ursk"
    check_rejoin(arena, 3)


def test_the_enemy_knows_the_form_only_while_it_sees_the_hero():
    arena = changed()
    assert team_view(build_scene(arena.world, []), 1).hero(0).form == "beast"
    arena.place(arena.foe, 30_000)
    assert team_view(build_scene(arena.world, []), 1).hero(0).form == ""
