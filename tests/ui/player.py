"""A person at the window, who has only a mouse and a keyboard."""

import subprocess
import time
from pathlib import Path

import pygame

from game.ui.keys import SCANCODES

ROOT = Path(__file__).parents[2]
PATIENCE_S = 60


class Player:
    def __init__(self, app):
        self.app = app
        self.others = []  # connections of people elsewhere, kept alive while this one waits

    @property
    def screen(self):
        return self.app.screens[-1]

    @property
    def client(self):
        return self.app.session.client

    @property
    def widgets(self):
        return self.screen.widgets.elements

    def run_frames(self, frames=2):
        for _ in range(frames):
            for udp_client in self.others:
                udp_client.pump()
            self.app.frame()

    def wait_until(self, condition):
        deadline = time.perf_counter() + PATIENCE_S
        while not condition():
            assert time.perf_counter() < deadline, f"still on {self.screen}"
            self.run_frames(1)
            time.sleep(0.03)
        self.run_frames(1)

    def wait_for(self, screen_type):
        self.wait_until(lambda: isinstance(self.screen, screen_type))

    def click(self, key):
        self.run_frames(1)
        self.click_at(self.widgets[key].rect.center)

    def click_at(self, pixel):
        self.post(pygame.MOUSEMOTION, pos=pixel, rel=(0, 0), buttons=(0, 0, 0))
        self.post(pygame.MOUSEBUTTONDOWN, pos=pixel, button=1)
        self.post(pygame.MOUSEBUTTONUP, pos=pixel, button=1)
        self.run_frames()

    def press(self, key, printed=None):
        """`key` is the place on the keyboard, and `printed` what the layout has there."""
        code = pygame.key.key_code(printed or key.lower())
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            self.post(kind, key=code, scancode=SCANCODES[key], mod=0, unicode="")
        self.run_frames()

    def type(self, text):
        """As with a real keyboard, text arrives only while text input is on."""
        if self.app.text_input.field:
            self.post(pygame.TEXTINPUT, text=text)
        self.run_frames()

    def erase(self, field):
        self.click(field)
        self.press("END")
        while self.screen.typed[field]:
            self.press("BACKSPACE")

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))


class XPlayer(Player):
    """Sends its input through the X server, so that SDL handles it too."""

    def click_at(self, pixel):
        x, y = (str(a + b) for a, b in zip(self.app.window.position, pixel, strict=True))
        self._do("mousemove", x, y, "click", "1")

    def press(self, key, printed=None):
        self._do("key", key.title())

    def type(self, text):
        self._do("type", text)

    def _do(self, *arguments):
        subprocess.run(["xdotool", *arguments], check=True)
        time.sleep(0.1)
        self.run_frames(3)
