"""What the HUD says, read from the texts that it draws."""

import pygame
import pytest

from game.client.client import Phase
from game.logic.model.commands import Slot
from game.logic.model.scene import NEUTRAL, Event, EventKind
from game.logic.state.world import PendingDamage
from game.match_time import clock_text
from game.presentation.announcements import CHAIN_TICKS
from game.protocol.messages import NoticeKind
from game.protocol.turns.turn_messages import TurnMessageKind
from game.render.backends.surface import SurfacePainter
from game.render.draw_list import DrawList
from game.ui.match.hud.death_recap import SPAN_S
from game.ui.match.hud.kill_feed import BANNER_TICKS, KillFeed
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit.canvas import HudCanvas
from game.ui.match.toolkit.hit_regions import UiActionKind
from game.ui.texts import catalogue
from game.ui.view_queries import find_unit
from tests.network import enter, start_match
from tests.server.faults import rewrite_turn_messages, second_thoughts
from tests.ui.match.driver import RIGHT, MatchDriver


@pytest.fixture
def read(monkeypatch):
    """All the words on the screen."""
    words, draw = [], HudCanvas.text

    def recording(canvas, text, *arguments, **named):
        words.append(text)
        return draw(canvas, text, *arguments, **named)

    def read_(me):
        words.clear()
        me.screen.layout(me.app.window.size)  # forgets the cards, so that all is painted anew
        me.frame()
        return list(words)

    monkeypatch.setattr(HudCanvas, "text", recording)
    return read_


def test_the_bar_shows_the_hero_s_own_numbers(start_in_lane, read):
    me = start_in_lane()
    me.hero.ready_ticks[Slot.R], me.hero.cooldown_ticks[Slot.R] = me.world.tick + 15 * 42, 900
    me.skip(0.1)
    words = read(me)
    assert f"{me.hero.health} / {me.hero.max_health}" in words
    assert {str(me.hero.gold), str(me.hero.attack), "42", "0 / 0 / 0"} <= set(words)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_tooltip_has_the_damage_of_this_rank_and_the_next(start_in_lane, read, language):
    me = start_in_lane(language=language)
    me.hero.gold = 9000
    for _ in range(3):
        me.press("G")
        me.skip(0.1)
    me.point(me.region(UiActionKind.CAST, Slot.Q).rect.center)
    ability = me.client.rules.heroes["ignis"].q
    damage = ability.steps[0].effects[0]
    amount = damage.amount(1, me.hero.level, me.hero.stats)
    assert amount > damage.base
    words = set(read(me))
    assert {ability.name.say(language), str(amount)} <= words
    assert {f"{amount} →", str(damage.amount(2, me.hero.level, me.hero.stats))} <= words


def test_a_frame_in_which_nothing_changed_paints_nothing(start_playing, monkeypatch):
    me = start_playing()
    hud = me.renderer.hud(me.screen.view._replace(events=()))
    me.renderer.draw_hud(before := DrawList(me.app.size), hud)
    monkeypatch.setattr(HudCanvas, "text", None)
    me.renderer.draw_hud(after := DrawList(me.app.size), hud)
    assert after.items == before.items


def test_death_greys_the_field_counts_down_and_takes_no_orders(start_in_lane, read):
    me = start_in_lane()
    me.hero.x, me.hero.y = me.client.rules.terrain.fountains[1]
    me.hero.health = 1
    assert me.network.run(5, until=lambda: me.hero.respawn_tick)
    me.wait(0.4)
    left_s = round((me.hero.respawn_tick - me.world.tick) / 15)
    assert {f"Back in {left_s}", f"Back in {left_s + 1}"} & set(read(me))
    assert "p0 has fallen" in read(me)
    red, green, blue, _ = me.app.window.get_surface().get_at((200, 250))
    assert max(red, green, blue) - min(red, green, blue) < 25
    me.click((300, 200), RIGHT)
    assert me.commands() == []


def test_the_recap_says_who_dealt_the_damage_of_the_last_seconds(start_in_lane, read):
    me = start_in_lane()
    foe = me.bring(6)

    def hurt(amount, means):
        me.world.pending_damage.append(
            PendingDamage(foe.id, me.hero, amount, EventKind.MAGIC_DAMAGE, means, "")
        )
        me.wait(0.3)

    hurt(7, "ignis_w")
    me.skip(SPAN_S + 1)
    hurt(30, "")
    hurt(200, "ignis_q")
    me.hero.health = 1
    hurt(1, "ignis_q")
    worst = me.renderer.recap.sources[0]
    assert worst.name == me.renderer.hud(me.screen.view).names[6]
    assert worst.abilities == (("ignis_q", 201), ("", 30))
    assert "-231" in read(me)


def test_a_camp_counts_down_only_from_a_death_that_was_seen(start_playing):
    me = start_playing()
    rules, view, timers = me.client.rules, me.screen.view, me.renderer.camp_timers
    near, far = (camp.position for camp in rules.terrain.camps if camp.monster == "ember_warden")
    (pit,) = (camp.position for camp in rules.terrain.camps if camp.monster == "leviathan")
    assert {near, far} <= timers.running(view).keys()
    deaths = (
        Event(EventKind.DEATH, 1, 99, near[0] + 2000, near[1], 0, "ember_warden", 1),
        Event(EventKind.BOSS_KILL, 6, 98, 0, 0, 1, "leviathan", 3),
    )
    timers.update(view._replace(tick=9000.0, events=deaths))
    left = timers.running(view._replace(tick=9000.0 + 15 * 10))
    assert left == {
        near: rules.monsters["ember_warden"].respawn_ms // 1000 - 10,
        pit: rules.monsters["leviathan"].respawn_ms // 1000 - 10,
    }
    timers.update(view._replace(tick=8000.0, events=(), jumped=True))
    assert timers.running(view._replace(tick=8000.0)) == {}


def test_each_boss_has_its_own_timer_and_is_marked_under_fog_while_it_lives(start_playing):
    me = start_playing()
    view, timers = me.screen.view, me.renderer.camp_timers
    (pool,) = (it.position for it in me.client.rules.terrain.camps if it.monster == "tortoise")
    assert timers.running(view._replace(tick=15.0 * 60))[pool] == 120
    spawn = Event(EventKind.BOSS_SPAWN, 0, 98, 0, 0, 0, "tortoise", 3)
    timers.update(view._replace(tick=2700.0, events=(spawn,)))
    assert [camp.position for camp in timers.living_bosses()] == [pool]
    timers.update(view._replace(tick=3000.0, events=(spawn._replace(what=EventKind.BOSS_KILL),)))
    assert timers.living_bosses() == []
    respawn_s = me.client.rules.monsters["tortoise"].respawn_ms // 1000
    assert timers.running(view._replace(tick=3000.0 + 15 * (respawn_s - 9)))[pool] == 9


def test_the_end_stops_the_clock_and_takes_the_offers_away(start_playing, read):
    me = start_playing()
    me.world.winner = 0
    me.skip(0.3)
    clock = clock_text(me.screen.view.tick)
    earlier = clock_text(me.screen.view.tick - 8)
    me.skip(3)
    assert {clock, earlier} & set(read(me))
    assert me.region(UiActionKind.LEARN, Slot.Q) is me.region(UiActionKind.BUY_RECOMMENDED) is None


@pytest.mark.parametrize(("players", "words"), [(1, "the match ends"), (2, "A bot plays")])
def test_leaving_says_what_becomes_of_the_match(start_playing, read, players, words):
    me = start_playing(players=players)
    me.press("ESCAPE")
    me.click_on(UiActionKind.ASK_TO_LEAVE)
    assert words in " ".join(read(me))


def test_the_minimap_shows_an_enemy_only_while_it_is_seen(start_in_lane):
    me = start_in_lane()
    foe = me.bring(6, 8000)

    def ring_pixels():
        x, y = me.renderer.minimap.to_screen((foe.x, foe.y))
        patch = me.app.window.get_surface().subsurface((x - 8, y - 8, 16, 16))
        return pygame.mask.from_threshold(patch, (255, 122, 41), (40, 40, 40)).count()

    seen = ring_pixels()
    me.hero.x, me.hero.y = me.client.rules.terrain.fountains[0]
    me.skip(1)
    assert find_unit(me.screen.view, foe.id) is None
    assert ring_pixels() < seen / 4


def test_the_scoreboard_shows_pings_and_who_a_bot_stands_in_for(start_playing, read):
    me = start_playing(players=2, link="mobile")
    me.others[0].unplugged = True
    me.skip(3.5)
    me.hold("TAB")
    assert "Lagging" in read(me)
    me.skip(4)
    words = read(me)
    assert {"p0", "p1", "Away", "p1 is away. A bot plays their hero."} <= set(words)
    assert words.count("Bot") == 8
    me.release("TAB")
    assert "Away" not in read(me)


def test_an_outage_shows_a_banner_that_goes_by_itself(start_playing, read):
    me = start_playing()
    me.node.unplugged = True
    me.skip(1.5)
    assert "Reconnecting..." in read(me)
    me.node.unplugged = False
    me.skip(2)
    assert "Reconnecting..." not in read(me)


def test_the_screen_names_who_is_waited_for_and_who_forfeited(start_playing, read):
    me = start_playing(players=3, sync="committed")
    silent, liar = me.others
    silent.unplugged = True
    me.skip(1.5)
    assert "Waiting for p1" in read(me)
    assert "Reconnecting..." not in read(me)
    silent.unplugged = False
    rewrite_turn_messages(liar, TurnMessageKind.REVEAL, second_thoughts)
    me.skip(2)
    assert "Waiting for p1" not in read(me)
    assert "Forfeited to a bot: p2" in read(me)


def test_a_computer_that_cannot_keep_up_is_told_so(start_playing, read):
    me = start_playing()
    me.node.tick_cost_s = 0.1
    assert me.network.run(60, until=lambda: me.client.match.catch_up.too_slow)
    assert "This computer is falling behind" in read(me)


def test_catching_up_shows_progress_and_discards_input(network, open_window, read):
    first, _ = start_match(network, 2)
    network.run(20)
    first.dead = True
    node = enter(network, "p0")
    node.runs_logic = False
    assert network.run(5, until=lambda: node.client.phase is Phase.CATCHING_UP)
    me = MatchDriver(open_window(), network, node)
    assert "Catching up with the match" in read(me)
    me.click((300, 100), RIGHT)
    me.hold("D")
    node.runs_logic = True
    me.wait_until_live()
    me.release("D")
    assert me.commands() == []


def test_a_spectator_follows_a_hero_frees_the_camera_and_picks_a_vision(network, open_window):
    start_match(network, 1)
    me = MatchDriver(open_window(), network, enter(network, "eye", spectate=True))
    me.wait_until_live()
    me.click_on(UiActionKind.FOLLOW, 7)
    assert me.camera.x == find_unit(me.screen.view, 8).x
    me.hold("LEFT")
    assert me.renderer.followed is None
    me.click_on(UiActionKind.FOLLOW, 7)
    me.click(me.renderer.minimap.to_screen((30_000, 30_000)))
    assert me.camera.shows(30_000, 30_000)
    me.click_on(UiActionKind.FOLLOW, 7)
    me.post(pygame.MOUSEBUTTONDOWN, pos=me.renderer.minimap.to_screen((30_000, 30_000)), button=1)
    me.post(pygame.MOUSEMOTION, pos=me.renderer.minimap.to_screen((90_000, 90_000)), rel=(0, 0))
    me.post(pygame.MOUSEBUTTONUP, pos=me.renderer.minimap.to_screen((90_000, 90_000)), button=1)
    me.wait(0.1)  # a whole drag within one frame
    assert me.camera.shows(90_000, 90_000)
    me.click_on(UiActionKind.VISION, 0)
    assert find_unit(me.screen.view, 8) is None
    me.click_on(UiActionKind.VISION, NEUTRAL)
    assert find_unit(me.screen.view, 8)


def test_the_renderer_needs_nothing_but_views(start_playing):
    me = start_playing()
    view, size = me.screen.view, me.app.window.size
    renderer, surface = MatchRenderer(me.client.rules, size), pygame.Surface(size)
    renderer.update(view)
    renderer.draw(frame := DrawList(size), view)
    SurfacePainter().paint(frame, surface)
    portrait = me.region(UiActionKind.FOLLOW, 3).rect.inflate(-14, -14)
    shown = [image.subsurface(portrait) for image in (surface, me.app.window.get_surface())]
    assert pygame.image.tobytes(shown[0], "RGB") == pygame.image.tobytes(shown[1], "RGB")


def test_kills_are_announced_by_what_they_mean(start_playing):
    me = start_playing()
    kill_feed, hud = KillFeed(), me.renderer.hud(me.screen.view)._replace(names="ABCDEFGHIJ")
    heroes = me.screen.view.heroes

    def kill(tick, killer, victim, streak, kills):
        event = Event(EventKind.HERO_KILL, killer + 1, victim + 1, 0, 0, streak, "", 3)
        scored = (heroes[0]._replace(kills=kills), *heroes[1:])
        view = hud.view._replace(tick=tick, events=(event,), heroes=scored)
        kill_feed.update(hud._replace(view=view))
        return kill_feed.announcements[-1].headline

    assert kill(1000, 1, 5, 1, 1) == "B takes the first kill!"
    assert kill(1000 + BANNER_TICKS, 1, 6, 2, 2) == "B: double kill!"
    assert kill(1100 + CHAIN_TICKS, 1, 7, 3, 3) == "B is on a roll!"
    assert kill(2000, 0, 7, 1, 4) == "You defeated H!"
    assert kill(3000, 9, 0, 1, 5) == "J defeated you"
    assert len(kill_feed.feed) == 1
    kill_feed.update(hud._replace(view=hud.view._replace(tick=3001, events=(), jumped=True)))
    assert not kill_feed.feed
    assert not kill_feed.announcements


def test_every_notice_has_words():
    assert {f"hud_notice.{topic}" for topic in NoticeKind} <= catalogue("en").keys()
