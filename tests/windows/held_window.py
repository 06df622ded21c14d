"""`lanestep` on Windows, for a player who holds the title bar for longer than the relay waits."""

import ctypes
import faulthandler
import threading
import time

import pygame

from game.ui.app import App
from game.ui.match.screen import MatchScreen
from game.version import TICK_RATE
from server.match.presence import ABSENT_AFTER_S
from tests.processes import wait_until
from tools.cli import main

WM_KEYDOWN, WM_SYSCOMMAND, SC_MOVE, VK_ESCAPE = 0x100, 0x112, 0xF010, 0x1B
HELD_TICKS = (ABSENT_AFTER_S + 1) * TICK_RATE
PATIENCE_S = 180


def hold(app):
    """The window menu's Move runs the same modal loop as a drag, and needs no mouse."""
    user32, client = ctypes.windll.user32, app.session.client
    window = user32.FindWindowW(None, app.window.title)
    wait_until(lambda: client.me.present)
    user32.PostMessageW(window, WM_SYSCOMMAND, SC_MOVE, 0)
    wait_until(lambda: app._events._blocked and time.perf_counter() - app.now_s > 0.5)
    last_frame_s, until_tick = app.now_s, client.match.world.tick + HELD_TICKS
    wait_until(lambda: client.match.world.tick > until_tick)
    print(f"held: {app.now_s == last_frame_s}, present: {client.me.present}", flush=True)
    while app.now_s == last_frame_s:
        user32.PostMessageW(window, WM_KEYDOWN, VK_ESCAPE, 0)
        time.sleep(0.2)
    wait_until(lambda: app.screens[0].view and app.screens[0].view.tick > until_tick)
    app.quit()


def frame_until_the_match_is_drawn(app, frame=App.frame):
    frame(app)
    if isinstance(app.screens[0], MatchScreen) and app.screens[0].view:
        print(f"driver: {pygame.display.get_driver()}", flush=True)
        App.frame = frame
        threading.Thread(target=hold, args=(app,), daemon=True).start()


if __name__ == "__main__":
    faulthandler.dump_traceback_later(PATIENCE_S, exit=True)  # needs no GIL
    App.frame = frame_until_the_match_is_drawn
    main()
