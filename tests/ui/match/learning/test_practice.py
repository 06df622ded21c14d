"""Practice's panel, driven by clicks."""

import pytest

from game.logic.model.commands import CommandKind, PracticeAction, Slot
from game.presentation.prediction.modes import PredictMode
from game.ui.match.panels import practice
from game.ui.match.toolkit.hit_regions import UiActionKind
from game.ui.view_queries import find_dummy, find_unit, own_hero
from tests.ui.match.driver import RIGHT


def press(me, action, amount, then_s=0.4):
    me.click_on(UiActionKind.PRACTICE, amount, action)
    me.wait(then_s)
    return own_hero(me.screen.view)


def dummy(me):
    return find_dummy(me.renderer.rules, me.screen.view)


def stand_by_dummy(me):
    me.hero.x, me.hero.y = dummy(me).x - 4000, dummy(me).y
    me.skip(0.5)


def test_each_button_is_a_command_in_the_log_and_does_what_it_says(start_alone):
    me = start_alone("practice")
    gold = me.hero.gold
    assert 1000 <= press(me, "GOLD", 1000).gold - gold < 1020
    assert [press(me, "LEVEL", to).level for to in (2, 15, 14, 1)] == [2, 15, 14, 1]
    assert me.region(UiActionKind.PRACTICE, 0, "LEVEL") is None
    me.click_on(UiActionKind.LEARN, Slot.Q)
    press(me, "COOLDOWNS", 0)
    me.press("Q")
    me.wait(1)
    hero = own_hero(me.screen.view)
    assert (hero.mana, hero.abilities[Slot.Q].ready_tick) == (hero.max_mana, 0)
    me.skip(10)
    assert me.world.minions
    press(me, "MINIONS", 0)
    assert not me.world.minions
    assert press(me, "HERO", 0).hero == next(iter(me.world.rules.heroes))
    assert [it.kind for it in me.commands()].count(CommandKind.PRACTICE) == 8
    me.click_on(UiActionKind.FOLD_PRACTICE)
    assert me.region(UiActionKind.PRACTICE, 1000, "GOLD") is None


@pytest.mark.parametrize("predict", PredictMode)
def test_the_readout_agrees_with_the_logic_through_changes_of_hero(start_alone, predict):
    me = start_alone("practice", link="mobile")
    me.presenter.predict = predict
    assert me.renderer.hud(me.screen.view).names[5] == "Dummy"
    stand_by_dummy(me)
    for index in (2, 6):
        me.click_on(UiActionKind.LEARN, Slot.Q)
        me.point(me.pixel_of(dummy(me)))
        me.wait(0.4)
        me.press("Q")
        hero = press(me, "HERO", index, 0.8)  # in the middle of the cast
        assert find_unit(me.screen.view, hero.unit).art == list(me.world.rules.heroes)[index]
        me.click(me.pixel_of(dummy(me)), RIGHT)
        me.wait(1.2)
    me.press("S")
    me.wait(1.5)
    assert me.panels.practice.meter.readout.combo == me.hero.hero_damage > 0


def test_a_change_of_hero_is_shown_under_state_sync(start_alone):
    me = start_alone("practice", sync="state")
    hero = press(me, "HERO", 0)
    assert hero.hero == find_unit(me.screen.view, hero.unit).art == "bolt"


def test_the_menu_leads_to_no_lobby(start_alone):
    me = start_alone("practice")
    me.press("ESCAPE")
    assert me.region(UiActionKind.ASK_TO_LEAVE)
    assert me.region(UiActionKind.ASK_TO_REMAKE) is None


def test_other_modes_have_no_panel(start_playing):
    me = start_playing()
    assert (me.panels.practice, me.panels.tutorial) == (None, None)


def test_under_state_sync_the_switches_show_what_another_window_set(start_alone, monkeypatch):
    shown, me = [], start_alone("practice", sync="state")
    monkeypatch.setattr(practice, "_switch", lambda _, on: shown.append(on) or [("", 0, 1, on)])
    me.node.client.issue(practice.practice_command(PracticeAction.COOLDOWNS, 0))
    me.wait(0.6)
    assert shown[-2:] == [False, True]
