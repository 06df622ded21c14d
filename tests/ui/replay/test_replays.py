import contextlib
import shutil
import time
import zlib

import pygame
import pytest
from msgspec.structs import replace

from game.client.io.take_over import take_over
from game.logic.rules import load_rules
from game.logic.state.snapshot import take_snapshot
from game.render import mod_art
from game.render.camera import Camera
from game.replay.format import load_replay, save_replay
from game.replay.resimulate import verify
from game.replay.store import ReplayStore
from game.ui.match.screen import MatchScreen
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.replay.browser import ReplayBrowser
from game.ui.replay.viewer import ViewerScreen
from game.ui.screens.failure import FailureScreen
from game.ui.screens.main_menu import MainMenu
from tests.mods.conftest import TEMPLATE
from tests.replay.recording import TICKS, finished_bytes, record_match
from tests.replay.released import FOLDER
from tools.simulate import play_match


@pytest.fixture
def saved(home, monkeypatch):
    monkeypatch.setattr("game.ui.match.preload.LONGEST_WAIT_S", 0.01)
    monkeypatch.setattr(ReplayStore, "finish_in_background", lambda store: None)
    (home / "replays").mkdir()
    path = home / "replays" / "saved.replay"
    path.write_bytes(finished_bytes())
    return path


def watch(start_game):
    player = start_game()
    player.click("replays")
    player.click("watch")
    player.wait_until(lambda: player.screen.view)
    return player, player.screen


def push(player, key):
    player.click_at(player.screen.transport_bar.buttons[key].rect.center)


def test_deleting_needs_a_second_yes(start_game, saved):
    player = start_game()
    player.click("replays")
    player.click("delete")
    player.press("ESCAPE")
    player.click("delete")
    player.click("keep")
    assert saved.exists()
    player.click("delete")
    player.click("confirm")
    assert (saved.exists(), player.screen.listings) == (False, [])
    player.press("ESCAPE")
    assert isinstance(player.screen, MainMenu)


def test_a_damaged_replay_is_listed_named_and_kept(start_game, saved):
    saved.write_bytes(damaged := finished_bytes()[:-3] + b"???")
    player = start_game()
    player.click("replays")
    player.click("watch")
    assert isinstance(player.screen, FailureScreen)
    assert player.screen.cause.startswith("It is damaged")
    player.click("back")
    assert isinstance(player.screen, ReplayBrowser)
    assert saved.read_bytes() == damaged


def test_the_viewer_scrubs_steps_and_changes_speed_vision_and_camera(start_game, saved):
    player, viewer = watch(start_game)
    transport_bar = viewer.transport_bar
    push(player, "toggle")

    def on_timeline(tick):
        return transport_bar.canvas.px(
            transport_bar.timeline.x_of(tick)
        ), transport_bar.canvas.rect(transport_bar.timeline.box).centery

    player.post(pygame.MOUSEBUTTONDOWN, pos=on_timeline(100), button=1)
    for tick in (350, 200):
        player.post(pygame.MOUSEMOTION, pos=on_timeline(tick), rel=(0, 0), buttons=(1, 0, 0))
        player.run_frames()
        assert viewer.view.tick == tick
    player.post(pygame.MOUSEBUTTONUP, pos=on_timeline(200), button=1)
    push(player, "step_on")
    player.press("PERIOD", ".")
    player.press("COMMA", ",")
    assert (viewer.view.tick, viewer.renderer.followed) == (201, 0)

    push(player, "vision.1")
    assert viewer.view.team == 1
    player.press("V")
    assert viewer.view.team is None
    player.click_at(viewer.renderer.minimap.rect.center)
    assert viewer.renderer.camera.x == pytest.approx(64_000, abs=2000)
    push(player, "camera")
    push(player, "camera")

    for _ in range(6):
        push(player, "faster")
    assert viewer.playback.speed == 32
    player.press("SPACE")
    player.wait_until(lambda: viewer.view.tick == TICKS)
    player.press("ESCAPE")
    assert isinstance(player.screen, ReplayBrowser)


def test_a_cut_replay_says_where_it_stops(start_game, saved):
    saved.write_bytes(finished_bytes()[:-200])
    _, viewer = watch(start_game)
    assert viewer._status() == "Cut short: it stops at 0:19"


def test_a_released_replay_is_drawn_under_other_logic_but_not_taken_over(
    start_game, saved, monkeypatch
):
    shutil.copyfile(FOLDER / "format-1.replay", saved)
    monkeypatch.setattr("game.replay.resimulate.LOGIC_VERSION", 999)
    player, viewer = watch(start_game)
    for _ in range(4):
        player.press("L")
    push(player, "vision.0")
    push(player, "take_over")
    assert isinstance(player.screen, ViewerScreen)
    assert viewer.view.tick >= 600
    assert viewer.transport_bar.buttons["take_over"].hint == "replay.needs_same_logic"


def test_taking_over_plays_on_from_that_tick_and_is_a_replay_of_its_own(start_game, saved):
    player, viewer = watch(start_game)
    player.press("SPACE")
    viewer.playback.seek(300)
    push(player, "take_over")
    watched = viewer.view
    player.click("seat.7")
    player.click("play")
    player.wait_until(lambda: isinstance(player.screen, MatchScreen) and player.screen.view)
    player.wait_until(lambda: player.client.paused)
    match = player.client.match
    view = match.scene(match.tick)  # the screen's is mirrored, for a player of team 1
    assert (match.seat, int(player.screen.view.tick) - 300 < 5) == (7, True)
    assert [hero.bot for hero in view.heroes] == [seat != 7 for seat in range(10)]
    assert [hero.items for hero in view.heroes] == [hero.items for hero in watched.heroes]

    resume = next(
        it
        for it in player.screen.renderer.canvas.regions
        if it.left == UiAction(UiActionKind.PAUSE)
    )
    player.click_at(resume.rect.center)
    player.wait_until(lambda: player.client.match.world.tick > 310)
    replay_writer = player.app.session.udp_client.replay_writer
    player.app.end_session()
    own, original = load_replay(replay_writer.path), load_replay(saved)
    assert (own.tick_hashes[300], verify(own).first_bad_tick) == (original.tick_hashes[300], None)
    assert saved.read_bytes() == finished_bytes()


def test_taking_over_starts_from_a_stored_state_and_still_records_the_whole_log(saved):
    original = load_replay(saved)
    original.states[280] = zlib.compress(take_snapshot(play_match(load_rules(), 5, 280)))
    save_replay(saved, original)
    with contextlib.closing(take_over(original, 300, 7, "Ann")) as udp_client:
        client, ticks, deadline = udp_client.client, [], time.monotonic() + 30
        client.after_tick.append(lambda match: ticks.append(match.tick))
        while 301 not in ticks and time.monotonic() < deadline:
            udp_client.wait()
            udp_client.pump()
    own = load_replay(udp_client.replay_writer.path)
    assert (ticks[0], own.cut, own.log[:300]) == (281, False, original.log[:300])
    assert (own.tick_hashes[300], verify(own).first_bad_tick) == (original.tick_hashes[300], None)


def test_the_viewer_uses_the_images_of_a_live_match(start_game, saved):
    player, viewer = watch(start_game)
    assert viewer.renderer.camera.art_px_per_m == Camera(player.app.size).art_px_per_m


def test_drawing_the_viewer_again_gives_the_same_pixels(
    start_game, saved, assert_draws_twice_alike
):
    player, viewer = watch(start_game)
    viewer.playback.seek(200)
    player.run_frames()
    assert_draws_twice_alike(player.app)


def test_the_list_shows_a_mods_heroes_from_the_replays_own_art(start_game, saved, monkeypatch):
    rules = load_rules(TEMPLATE)
    replay = record_match(rules, 5, 2)[1]
    replay.about = replace(replay.about, heroes=("sleet", *replay.about.heroes[1:]))
    save_replay(saved, replay)
    unknown = []
    monkeypatch.setattr(
        "game.ui.replay.browser.draw_portrait",
        lambda _, rules, hero, *rest: unknown.append(hero not in rules.heroes),
    )
    start_game().click("replays")
    assert unknown and not any(unknown)
    assert not mod_art.shown().figures
