"""A player who knows nothing of the game: it reads the tutorial's card and follows its arrows."""

import re

import pygame
from pygame import Vector2

from game.logic.model.scene import UnitScene
from game.ui.keys import SCANCODES, key_label
from game.ui.match.panels.tutorial import card
from tests.ui.match.driver import LEFT, RIGHT

LOOK_S = 0.4  # between two looks at the screen
PAD = {
    "A": pygame.CONTROLLER_BUTTON_A,
    "LB": pygame.CONTROLLER_BUTTON_LEFTSHOULDER,
    "RB": pygame.CONTROLLER_BUTTON_RIGHTSHOULDER,
    "R3": pygame.CONTROLLER_BUTTON_RIGHTSTICK,
    "↑": pygame.CONTROLLER_BUTTON_DPAD_UP,
    "↓": pygame.CONTROLLER_BUTTON_DPAD_DOWN,
    "←": pygame.CONTROLLER_BUTTON_DPAD_LEFT,
    "→": pygame.CONTROLLER_BUTTON_DPAD_RIGHT,
}
GOING = "walk (to|closer|up)|follow the arrow|to the ring|at the ring|step back|stand beside"


class Newcomer:
    def __init__(self, me, monkeypatch, gamepad=False):
        self.me, self.gamepad = me, gamepad
        self.words, self.place, self.button = "", None, None  # what the last frame showed
        self.read = []
        self._steering, self._held, self._attack_button = [], set(), RIGHT
        text = card.instruction_text

        def read(*arguments):
            self.words = text(*arguments)
            return self.words

        monkeypatch.setattr(card, "instruction_text", read)
        monkeypatch.setattr(card, "point_at_map", lambda *it: setattr(self, "place", it[3]))
        monkeypatch.setattr(card, "point_at_hud", lambda *it: setattr(self, "button", it[1]))
        if gamepad:
            self._tilt(pygame.CONTROLLER_AXIS_LEFTX, Vector2(1, 0))

    def follow(self, until=lambda: False, patience_s=300):
        """Until the match ends, at most."""
        me, deadline = self.me, self.me.network.now + patience_s
        while True:
            self.words, self.place, self.button = "", None, None
            me.frame(LOOK_S)
            if until() or me.screen.view.winner is not None:
                return
            assert me.network.now < deadline, f"stuck at: {self.words}"
            if self.words not in self.read:
                self.read.append(self.words)
            self._obey(self.words)

    def _obey(self, words):
        def says(pattern):
            return re.search(pattern, words, re.IGNORECASE)

        if keys := says(r"ring with (\S) (\S) (\S) (\S)\."):
            self._steering = keys.groups()
        if click := says("(right|left) click"):
            self._attack_button = RIGHT if click[1].lower() == "right" else LEFT
        key = says(r"(?:press|hold) (\w\w?|\S)[ .!]")
        if self.gamepad and says("attack the|near an orange"):
            key = key or [None, "A"]
        near = self.place and self._way().length() < 4000 and isinstance(self.place, UnitScene)
        walks = says(GOING) or (self.gamepad and says("attack the|near an orange"))
        if says("left click") and self.place:  # which, unlike a right click, does not walk
            walks = self._way().length() >= 9000
        self._walk(self._way() if walks and not near else Vector2())
        if self.gamepad and says("move the cursor"):
            way = Vector2(self.button.center) - self.me.app.mouse
            over = self.button.collidepoint(self.me.app.mouse)
            tilt = Vector2() if over else way.normalize() * min(1, 0.3 + way.length() / 150)
            self._tilt(pygame.CONTROLLER_AXIS_RIGHTX, tilt)
            key = over and key
        if self.button and says(r"click (the \+|each \+|buy)"):
            self._click(self.button.center, LEFT)
        elif key:
            if says("point at"):
                self.me.post(pygame.MOUSEMOTION, pos=self._pixel(), rel=(0, 0))
            self._press(key[1])
        elif self.place and says("(right|left) click|attack the"):
            self._click(self._pixel(), self._attack_button)

    def _way(self):
        at = (self.place.x, self.place.y) if isinstance(self.place, UnitScene) else self.place
        return Vector2(at) - (self.me.screen.hero_input.me.x, self.me.screen.hero_input.me.y)

    def _pixel(self):
        """What is out of sight is not clicked, only walked toward."""
        me, way = self.me, self._way()
        if isinstance(self.place, UnitScene) and way.length() < 9000:
            return me.pixel_of(self.place)
        return me.beside(*way.clamp_magnitude(6000)) if way else me.beside(0, 0)

    def _walk(self, way):
        way = way if way.length() > 1200 else Vector2()
        if self.gamepad:
            self._tilt(pygame.CONTROLLER_AXIS_LEFTX, way and way.normalize())
        elif self._steering:
            sides = (-way.y, -way.x, way.y, way.x)
            wanted = {
                key
                for key, it in zip(self._steering, sides, strict=True)
                if it > way.length() * 0.38
            }
            for key in wanted ^ self._held:
                self.me.key(key, key in wanted)
            self._held = wanted
        elif way:
            self._click(self.me.beside(*way.clamp_magnitude(6000)), RIGHT)

    def _tilt(self, x_axis, tilt):
        for axis, share in enumerate(tilt, x_axis):
            self.me.post(pygame.CONTROLLERAXISMOTION, axis=axis, value=round(share * 32767))

    def _click(self, pixel, button):
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.me.post(kind, pos=pixel, button=button)

    def _press(self, label):
        if self.gamepad:
            for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
                self.me.post(kind, button=PAD[label])
        else:
            assert label in SCANCODES
            assert key_label(label) == label
            self.me.key(label, True)
            self.me.key(label, False)
