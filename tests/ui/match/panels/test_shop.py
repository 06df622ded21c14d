"""The shop's search, filter and reasons, and the keys of items."""

import pygame

from game.logic.model.commands import CommandKind, Slot
from game.logic.systems.threats import TeamThreat
from game.ui.match.toolkit.advice import reason_text
from game.ui.match.toolkit.canvas import HudCanvas
from game.ui.match.toolkit.hit_regions import UiActionKind
from game.ui.view_queries import advised_build
from tests.ui.match.driver import RIGHT


def listed(me):
    """The catalogue's items: under the filters, and left of the details."""
    corner = me.region(UiActionKind.SHOP_ROLE, name="support").rect.bottomright
    return {
        region.left.name
        for region in me.renderer.canvas.regions
        if region.left and region.left.kind == UiActionKind.INSPECT
        if region.rect.top > corner[1] and region.rect.left < corner[0]
    }


def buy(me, *items):
    me.hero.gold = 20_000
    me.skip(0.1)
    for item in items:
        me.panels.shop.buy(me.screen.hero_input.hero, item)
    me.skip(0.1)
    me.commands()


def test_search_takes_text_only_while_it_has_the_focus_and_in_either_language(start_playing):
    me = start_playing()
    me.press("P")
    assert me.app.text_input.field is None
    me.click_on(UiActionKind.SHOP_SEARCH, 1)
    for key in "PGB1":
        me.press(key)
    me.type("PENETRATION")
    assert (listed(me), me.commands()) == ({"sunder_spear", "rift_prism"}, [])
    me.press("ESCAPE")
    assert (listed(me), me.app.text_input.field) == (set(me.client.rules.items), None)
    me.click_on(UiActionKind.SHOP_SEARCH, 1)
    me.type("药水法")
    assert listed(me) == set()
    me.press("BACKSPACE")
    me.click(me.region(UiActionKind.INSPECT, name="mana_potion").rect.center, RIGHT)
    assert (listed(me), me.app.text_input.field) == ({"health_potion", "mana_potion"}, None)
    assert [command.kind for command in me.commands()] == [CommandKind.BUY]
    me.click_on(UiActionKind.SHOP_SEARCH, 1)
    me.click_on(UiActionKind.SHOP)
    assert me.app.text_input.field is None


def test_a_role_shows_its_items_and_each_answer_says_why(start_playing):
    me = start_playing()
    rules, view = me.client.rules, me.screen.view
    me.press("P")
    me.click_on(UiActionKind.SHOP_ROLE, name="marksman")
    assert {"kings_edge", "dagger", "health_potion"} <= listed(me)
    assert not {"archmage_crown", "wand"} & listed(me)
    canvas = me.renderer.canvas
    notes = {(it.tip.about, it.tip.note) for it in canvas.regions if it.tip}
    for item, against in advised_build(rules, view, view.hero(view.seat)):
        assert (item, reason_text(canvas, rules, against) if against else "") in notes
    healing = TeamThreat("healing", ("lumi", "kaida"))
    assert reason_text(canvas, rules, healing) == "Against healing from Lumi and Kaida"
    assert "露米和" in reason_text(HudCanvas((9, 9), 1, "zh"), rules, healing)


def test_number_keys_clicks_and_a_gamepad_use_items(start_in_lane):
    me = start_in_lane()
    buy(me, "wand", "war_horn", "health_potion", "winter_bulwark")
    me.press("1")
    assert (me.refusal, me.commands()) == ("no_active", [])
    me.press("2")
    me.click_on(UiActionKind.CAST, Slot.ITEM + 2)
    shift, fourth = pygame.CONTROLLER_BUTTON_LEFTSTICK, pygame.CONTROLLER_BUTTON_Y
    for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
        for button in (shift, fourth):
            me.post(kind, button=button)
    me.frame()
    me.press("C")
    assert [it.slot - Slot.ITEM for it in me.commands()] == [1, 2, 3, 6]
    me.skip(0.3)
    me.press("2")
    assert (me.refusal, me.commands()) == ("cooldown", [])


def test_selling_the_item_that_is_being_aimed_ends_the_aiming(start_in_lane):
    me = start_in_lane()
    buy(me, "gale_sabre")
    me.hold("1")
    assert me.screen.hero_input.aiming == Slot.ITEM
    me.panels.shop.sell(0)
    me.skip(0.2)
    me.release("1")
    assert [command.kind for command in me.commands()] == [CommandKind.SELL]
