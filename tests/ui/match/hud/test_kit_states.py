"""Charges, recasts, toggles, forms and taunts, as the player presses keys and reads the bar."""

from game.logic.combat.forced_orders import start_forced_order
from game.logic.model.commands import Slot
from game.ui.match.toolkit.hit_regions import UiActionKind
from tests.ui.match.hud.test_hud import read  # noqa: F401


def icon_in(me, slot):
    return me.region(UiActionKind.CAST, slot).tip[0]


def test_the_bar_counts_charges(start_in_lane, read):  # noqa: F811
    me = start_in_lane("jory")
    before = read(me)
    me.press("Q")
    me.wait(0.9)
    after = read(me)
    assert [after.count(it) - before.count(it) for it in "32"] == [-1, 1]


def test_a_recast_takes_the_icon_and_an_anchored_one_needs_no_aim(start_in_lane):
    me = start_in_lane("orla")
    me.point(me.beside(3000, -3000))
    me.press("Q")
    me.wait(1)
    assert icon_in(me, Slot.Q) == "orla_q2"
    x = me.hero.x
    me.hold("Q")
    me.wait(1)
    assert icon_in(me, Slot.Q) == "orla_q" and me.hero.x > x + 4000


def test_a_toggle_says_that_it_is_on(start_in_lane, read):  # noqa: F811
    me = start_in_lane("tambor")
    for shown in (True, False):
        me.press("W")
        me.wait(1.2)
        assert ("ON" in read(me)) == shown


def test_a_form_brings_its_icons_and_a_taunt_is_named(start_in_lane):
    me = start_in_lane("cirrus")
    me.press("R")
    me.wait(0.6)
    assert [icon_in(me, slot) for slot in (Slot.Q, Slot.R)] == ["cirrus_ram_q", "cirrus_r"]
    start_forced_order(me.world, me.hero, me.bring(5), me.world.tick + 30, feared=False)
    me.wait(0.3)
    me.press("W")
    assert me.refusal == "taunted"
