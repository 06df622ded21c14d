"""Any gamepad that SDL knows, as the same controls that the keyboard has, plus two sticks."""

import contextlib
import math

import pygame
from pygame._sdl2 import controller

from game.ui.keys import Control
from game.ui.match.input.command_builder import Direction

_BUTTONS = {
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: (Control.ABILITY_1, "LB"),
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: (Control.ABILITY_2, "RB"),
    pygame.CONTROLLER_BUTTON_A: (Control.ATTACK_MOVE, "A"),
    pygame.CONTROLLER_BUTTON_B: (Control.STOP, "B"),
    pygame.CONTROLLER_BUTTON_X: (Control.BLINK, "X"),
    pygame.CONTROLLER_BUTTON_Y: (Control.HEAL, "Y"),
    pygame.CONTROLLER_BUTTON_DPAD_UP: (Control.LEARN, "↑"),
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: (Control.RECALL, "↓"),
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: (Control.SHOP, "←"),
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: (Control.BUY_RECOMMENDED, "→"),
    pygame.CONTROLLER_BUTTON_BACK: (Control.SCOREBOARD, "Back"),
    pygame.CONTROLLER_BUTTON_START: (Control.MENU, "Start"),
}
_TRIGGERS = {
    pygame.CONTROLLER_AXIS_TRIGGERLEFT: (Control.ABILITY_3, "LT"),
    pygame.CONTROLLER_AXIS_TRIGGERRIGHT: (Control.ULTIMATE, "RT"),
}
LABELS = dict([*_BUTTONS.values(), *_TRIGGERS.values()])

_FULL_TILT = 32767
_DEAD_ZONE = 0.25
_PULLED, _RELEASED = 0.5, 0.3  # apart, so that a trembling finger does not cast


class Gamepad:
    def __init__(self) -> None:
        controller.init()
        self._open: list[controller.Controller] = []  # only an open one sends events
        for index in range(controller.get_count()):
            self._open_device(index)
        self._axes: dict[int, float] = {}
        self._pulled: set[int] = set()

    @property
    def walk(self) -> Direction:
        return self._stick(pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY)

    @property
    def aim(self) -> Direction:
        return self._stick(pygame.CONTROLLER_AXIS_RIGHTX, pygame.CONTROLLER_AXIS_RIGHTY)

    def read(self, event: pygame.Event) -> tuple[Control, bool] | None:
        """The control that went down or up, if any."""
        if event.type == pygame.CONTROLLERDEVICEADDED:
            self._open_device(event.device_index)
        elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            if event.button in _BUTTONS:
                return _BUTTONS[event.button][0], event.type == pygame.CONTROLLERBUTTONDOWN
        elif event.type == pygame.CONTROLLERAXISMOTION:
            tilt = self._axes[event.axis] = event.value / _FULL_TILT
            was_pulled = event.axis in self._pulled
            pulled = tilt > (_RELEASED if was_pulled else _PULLED)
            if event.axis in _TRIGGERS and pulled != was_pulled:
                self._pulled ^= {event.axis}
                return _TRIGGERS[event.axis][0], pulled
        return None

    def release(self) -> None:
        self._axes.clear()
        self._pulled.clear()

    def _open_device(self, index: int) -> None:
        with contextlib.suppress(pygame.error):  # unplugged again, or held by another
            if controller.is_controller(index):
                self._open.append(controller.Controller(index))

    def _stick(self, x_axis: int, y_axis: int) -> Direction:
        x, y = self._axes.get(x_axis, 0), self._axes.get(y_axis, 0)
        tilt = math.hypot(x, y)
        return (x / max(tilt, 1), y / max(tilt, 1)) if tilt > _DEAD_ZONE else (0, 0)
