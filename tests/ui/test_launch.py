import gc
import json
import os
import subprocess
import sys

from game.client.io.hosting import start_private_relay
from game.client.io.udp_client import connect
from game.client.join_request import JoinRequest
from game.logic.rules import load_rules
from game.ui.app import App
from game.ui.launch import open_joined, open_play
from game.ui.match.screen import MatchScreen
from game.ui.screens.main_menu import MainMenu
from tests.ui.player import ROOT


def test_classic_pygame_is_named_with_its_repair(home):
    (home / "pygame.py").write_text("__version__ = '2.6.1'")
    shadowed = os.environ | {"PYTHONPATH": str(home)}
    game = subprocess.run(
        [sys.executable, "-m", "game"], env=shadowed, cwd=ROOT, capture_output=True, text=True
    )
    assert game.returncode == 1
    (line,) = game.stderr.splitlines()
    assert "pip uninstall -y pygame pygame-ce" in line


def test_play_goes_straight_into_a_match(home, monkeypatch):
    seen, frame = [], App.frame

    def frame_until_match(app):
        frame(app)
        if isinstance(app.screens[0], MatchScreen):
            seen.append(app.session.client.match.header)
            app.quit()

    monkeypatch.setattr(App, "frame", frame_until_match)
    open_play(hero="thorn", seed=7)
    assert (seen[0].seed, seen[0].seats[0].hero) == (7, "thorn")


def test_a_joined_window_closes_after_its_last_tick(home):
    address = start_private_relay().own_address
    udp_client = connect(address, JoinRequest("Ann", players=1), load_rules())
    open_joined(udp_client, last_tick=5)
    assert (udp_client.client.match.world.tick, udp_client.client.failure) == (5, "")
    udp_client.close()


def test_no_full_collection_runs_within_a_screen(home):
    class Allocating(MainMenu):
        def compose(self, canvas, widgets):
            kept.extend([] for _ in range(300_000))
            if len(kept) > 1_000_000:
                app.quit()

    def note(phase, details):
        if app.running:
            generations.add(details["generation"])

    app, kept, generations = App((960, 540)), [], set()
    app.show(Allocating(app, {}))
    gc.callbacks.append(note)
    try:
        app.run()
    finally:
        gc.callbacks.remove(note)
    assert generations
    assert 2 not in generations


def test_the_start_benchmark_reaches_the_menu(monkeypatch):
    monkeypatch.delenv("PYGAME_HIDE_SUPPORT_PROMPT", raising=False)
    command = [sys.executable, "-m", "tools", "bench", "start", "--runs", "1", "--json"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    assert json.loads(done.stdout)["start_s"]["p50"] > 0
