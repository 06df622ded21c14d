"""The shop, chat, pings, menu, hints and network panel, driven by input events."""

import math

import pygame
import pytest
from msgspec.structs import replace

from game.client.match_trace import Agreement
from game.logic.model.callouts import PING_BURST, PingKind
from game.logic.model.commands import Command, CommandKind
from game.logic.rules import load_rules
from game.logic.rules.values import ticks
from game.logic.systems import shop
from game.presentation.prediction.modes import PredictMode
from game.protocol.limits import MAX_CHAT
from game.protocol.messages import Pause, Said, Say
from game.render import palette
from game.ui.match.hud.hints import HINTS
from game.ui.match.panels.inspector import graphs
from game.ui.match.screen import OUTCOME_S
from game.ui.match.toolkit.hit_regions import UiActionKind
from game.ui.settings import Settings, load_settings
from game.ui.view_queries import advised_build, surrendered_team
from tests.ui.match.driver import RIGHT


def received(node, kind):
    return [message for message in node.client.take_notifications() if isinstance(message, kind)]


def mate_and_foe(me):
    team = me.client.me.seat // 5
    return sorted(me.others, key=lambda node: node.client.me.seat // 5 != team)


def test_the_shop_offers_every_item_and_builds_and_sells(start_playing):
    me = start_playing()
    rules = me.client.rules
    me.hero.gold = 5000
    me.press("P")
    me.skip(0.1)
    assert all(me.region(UiActionKind.INSPECT, name=item) for item in rules.items)
    me.click(me.region(UiActionKind.INSPECT, name="short_sword").rect.center, RIGHT)
    me.click_on(UiActionKind.INSPECT, name="longsword")
    me.skip(0.1)
    assert me.hero.items[0] == "short_sword"
    me.click_on(UiActionKind.BUY, name="longsword")
    me.skip(0.1)
    assert [item for item in me.hero.items if item] == ["longsword"]
    gold = me.hero.gold
    me.click_on(UiActionKind.SELL, 0)
    me.skip(0.1)
    assert not any(me.hero.items)
    assert me.hero.gold - gold == pytest.approx(shop.sell_price(rules, "longsword"), abs=5)
    me.press("ESCAPE")
    assert me.region(UiActionKind.INSPECT, name="boots") is None
    assert me.panels.menu.page is None


def test_a_double_click_buys_and_a_lack_of_gold_is_named(start_playing):
    me = start_playing()
    me.press("P")
    for item in ("kings_edge", "ruby"):
        pixel = me.region(UiActionKind.INSPECT, name=item).rect.center
        me.click(pixel)
        me.click(pixel)
    assert me.refusal == "gold"
    assert me.commands() == [
        Command(CommandKind.BUY, target=me.client.rules.item_keys.index("ruby"))
    ]


def test_quick_presses_of_the_buy_key_follow_the_build_on_a_slow_link(start_playing):
    me = start_playing(link="awful")
    me.hero.gold = 9000
    me.skip(0.5)
    for _ in range(3):
        me.press("G")
    me.wait(2)
    view = me.screen.view
    build = advised_build(me.client.rules, view, view.hero(view.seat))
    assert me.hero.items[:3] == [advice.item for advice in build[:3]]
    assert len(me.commands()) == 3


def test_text_input_is_on_only_while_chatting_and_letters_then_cast_nothing(start_in_lane):
    me = start_in_lane()
    assert me.app.text_input.field is None
    me.press("RETURN")
    assert me.app.text_input.field
    me.press("Q")
    me.press("ESCAPE")
    assert me.app.text_input.field is None
    assert me.commands() == []
    assert me.panels.menu.page is None


def test_chinese_is_typed_through_an_input_method(start_playing):
    me = start_playing()
    me.press("RETURN")
    me.post(pygame.TEXTEDITING, text="nihao", start=5, length=0)
    me.press("BACKSPACE")
    me.press("RETURN")
    assert me.panels.chat.typing
    me.type("你好吗")
    me.press("BACKSPACE")
    me.press("RETURN")
    me.wait(0.2)
    assert [line.text for line in me.panels.chat.lines if line.speaker] == ["你好"]


def test_chat_goes_to_the_team_unless_all_is_chosen(start_playing):
    me = start_playing(players=3)
    mate, foe = mate_and_foe(me)
    for mod, text in ((0, "ours"), (pygame.KMOD_LSHIFT, "shifted"), (0, "/all typed")):
        me.press("RETURN", mod=mod)
        me.type(text)
        me.press("RETURN")
    me.wait(0.2)
    assert [said.text for said in received(mate, Said)] == ["ours", "shifted", "typed"]
    assert [said.text for said in received(foe, Said)] == ["shifted", "typed"]


def test_players_text_is_shown_as_typed_and_within_the_feed(start_playing):
    me = start_playing(players=2)
    texts = ["<b>{name}</b> {0} %s", "W" * MAX_CHAT, "字" * MAX_CHAT]
    for text in texts:
        me.others[0].client.send(Say(text, False))
        me.wait(0.2)
    assert [line.text for line in me.panels.chat.lines if line.speaker] == texts
    me.press("RETURN")
    me.type("\x1b[31m" + "x" * 500)
    assert me.panels.chat.draft == ("[31m" + "x" * 500)[:MAX_CHAT]


def markers(me):
    return me.renderer.pings.shown(me.screen.view)


def test_an_alt_click_pings_and_a_drag_picks_the_kind(start_playing):
    me = start_playing()
    x, y = me.beside(3000, -1000)
    me.hold("LALT")
    for right, down in ((0, -40), (40, 0), (0, 40), (-40, 0)):
        me.point((x, y))
        me.button(1, True)
        me.point((x + right, y + down))
        me.button(1, False)
    me.wait(0.3)
    kinds = [PingKind.RETREAT, PingKind.ON_MY_WAY, PingKind.HELP, PingKind.MISSING]
    assert [ping.kind for ping in markers(me)] == kinds
    assert math.dist(markers(me)[0].at, (me.hero.x + 3000, me.hero.y - 1000)) < 200
    assert any(line.text.endswith(" asks for help") for line in me.screen.panels.chat.lines)


def test_a_key_pings_without_a_click_and_says_when_there_were_too_many(start_playing):
    me = start_playing()
    me.point(me.beside(3000, -1000))
    for _ in range(PING_BURST + 1):
        me.press("T")
    me.wait(0.3)
    assert [ping.kind for ping in markers(me)].count(PingKind.ATTACK) == PING_BURST
    assert me.screen.panels.issuer.refusal[0] == "pings"


def test_the_menu_pauses_and_the_banner_resumes(start_playing):
    me = start_playing()
    me.press("ESCAPE")
    me.click_on(UiActionKind.PAUSE, 1)
    me.skip(1)
    tick = me.world.tick
    me.click(me.beside(-3000, 0), RIGHT)
    me.skip(1)
    assert (me.world.tick, me.refusal) == (tick, "paused")
    me.click_on(UiActionKind.PAUSE, 0)
    me.skip(1)
    assert me.world.tick > tick
    assert me.commands() == []


def test_anothers_pause_is_resumed_after_five_seconds_and_a_countdown(start_playing):
    me = start_playing(players=2)
    me.others[0].client.send(Pause(True))
    me.skip(1)
    me.click_on(UiActionKind.PAUSE, 0)
    me.skip(0.5)
    assert me.client.room.pause.countdown_s == 0
    me.skip(4)
    me.click_on(UiActionKind.PAUSE, 0)
    me.skip(0.5)
    assert me.client.room.pause.countdown_s == 3
    me.skip(3)
    assert not me.client.paused


def test_leaving_asks_first(start_playing):
    me = start_playing()
    me.press("ESCAPE")
    me.click_on(UiActionKind.ASK_TO_LEAVE)
    assert me.exits == []
    me.click_on(UiActionKind.LEAVE)
    assert me.exits == ["leave"]


@pytest.fixture
def early_surrender(monkeypatch):
    rules = load_rules()
    monkeypatch.setattr(rules, "surrender", replace(rules.surrender, earliest_ms=3000))


@pytest.mark.parametrize("patient", [False, True])
def test_surrender_opens_in_time_and_leads_to_the_result(early_surrender, start_playing, patient):
    me = start_playing()
    me.press("ESCAPE")
    assert me.region(UiActionKind.VOTE, 1) is None
    me.press("ESCAPE")
    me.skip(3)
    me.press("ESCAPE")
    me.skip(0.3)
    assert me.client.paused, "so the vote has to wait until the match goes on"
    me.click_on(UiActionKind.VOTE, 1)
    me.wait(0.5)
    me.skip(0.5)
    assert me.screen.view.winner == 1
    assert surrendered_team(me.screen.view) == 0
    me.skip(1.5)
    assert me.exits == []
    if patient:
        me.skip(OUTCOME_S)
    else:
        me.click_on(UiActionKind.RESULT)
    assert set(me.exits) == {"result"}


def test_a_team_mate_votes_a_surrender_down(early_surrender, start_playing):
    me = start_playing(players=3)
    mate, _ = mate_and_foe(me)
    me.skip(3)
    mate.client.issue(Command(CommandKind.SURRENDER, slot=1))
    me.wait(0.4)
    me.click_on(UiActionKind.VOTE, 0)
    me.wait(0.4)
    assert me.region(UiActionKind.VOTE, 1) is None
    assert me.panels.chat.lines[-1].text == "The team fights on."
    me.press("RETURN")
    me.type("/ff")
    me.press("RETURN")
    assert me.refusal == "too_early"
    assert me.world.tick < ticks(me.client.rules.surrender.again_ms)


def test_hints_go_when_obeyed_or_dismissed_and_stay_gone(start_playing, home):
    me = start_playing(hints_seen=frozenset())
    assert me.panels.hints.current == "move"
    me.click(me.beside(2000, -2000), RIGHT)
    assert me.panels.hints.current == "learn"
    me.click_on(UiActionKind.DISMISS_HINT)
    assert me.panels.hints.current == "buy"
    me.click_on(UiActionKind.DISMISS_ALL_HINTS)
    assert me.region(UiActionKind.DISMISS_HINT) is None
    me.app.settings_store.flush()
    assert load_settings(home / "settings.json", Settings()).hints_seen == set(HINTS)
    me.choose(hints_seen=frozenset())
    me.frame()
    assert me.panels.hints.current == "move"


def test_the_inspector_graphs_the_link_and_switches_techniques(start_playing):
    me = start_playing(link="mobile")
    me.press("F3")
    me.wait(3)
    latest = me.panels.inspector.history.samples[-1]
    assert 50 < latest.rtt_ms < 250
    assert latest.delay_ms > 0
    assert 0.1 < latest.down_kb_s < 10
    for mode in PredictMode:
        me.click_on(UiActionKind.PREDICT, name=mode.value)
        assert me.presenter.predict is mode
    me.click_on(UiActionKind.IMPAIR, name="awful")
    assert me.udp_client.profile == "awful"
    me.click_on(UiActionKind.IMPAIR)
    assert me.udp_client.profile is None


def test_the_inspector_compares_hashes_while_open_and_anyone_can_worsen_the_own_link(start_playing):
    me = start_playing(players=2)
    trace = me.client.match.trace
    assert trace.agreement is Agreement.UNKNOWN
    me.press("F3")
    me.skip(1.2)
    assert trace.agreement is Agreement.AGREED
    me.click_on(UiActionKind.IMPAIR, name="awful")
    assert me.udp_client.profile == "awful"
    me.press("F3")
    me.skip(1.2)
    assert trace.comparison is None


def test_the_inspectors_colours_say_how_good_a_value_is():
    good, felt, bad = palette.GOOD, palette.WARNING, palette.DANGER
    assert [graphs.RTT_MS.colour(ms) for ms in (2, 120, 227)] == [good, felt, bad]
    assert [graphs.LOSS_PERCENT.colour(percent) for percent in (0, 5, 20)] == [good, felt, bad]
