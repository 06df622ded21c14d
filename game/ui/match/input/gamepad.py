"""Any gamepad that SDL knows, as the same controls that the keyboard has, plus two sticks."""

import contextlib
import math

import pygame
from pygame._sdl2 import controller

from game.ui.keys import ITEM_CONTROLS, Control
from game.ui.match.input.command_builder import Direction

_BUTTONS = {
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: (Control.ABILITY_1, "LB"),
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: (Control.ABILITY_2, "RB"),
    pygame.CONTROLLER_BUTTON_A: (Control.ATTACK_MOVE, "A"),
    pygame.CONTROLLER_BUTTON_B: (Control.STOP, "B"),
    pygame.CONTROLLER_BUTTON_X: (Control.BLINK, "X"),
    pygame.CONTROLLER_BUTTON_Y: (Control.SPELL, "Y"),
    pygame.CONTROLLER_BUTTON_DPAD_UP: (Control.LEARN, "↑"),
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: (Control.RECALL, "↓"),
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: (Control.SHOP, "←"),
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: (Control.BUY_RECOMMENDED, "→"),
    pygame.CONTROLLER_BUTTON_BACK: (Control.SCOREBOARD, "Back"),
    pygame.CONTROLLER_BUTTON_START: (Control.MENU, "Start"),
    pygame.CONTROLLER_BUTTON_RIGHTSTICK: (Control.TRINKET, "R3"),
}
_ITEM_SHIFT = pygame.CONTROLLER_BUTTON_LEFTSTICK  # while it is held, these buttons use the items
_ITEM_BUTTONS = dict(
    zip(
        (
            *(pygame.CONTROLLER_BUTTON_A, pygame.CONTROLLER_BUTTON_B),
            *(pygame.CONTROLLER_BUTTON_X, pygame.CONTROLLER_BUTTON_Y),
            *(pygame.CONTROLLER_BUTTON_LEFTSHOULDER, pygame.CONTROLLER_BUTTON_RIGHTSHOULDER),
        ),
        ITEM_CONTROLS,
        strict=True,
    )
)
_TRIGGERS = {
    pygame.CONTROLLER_AXIS_TRIGGERLEFT: (Control.ABILITY_3, "LT"),
    pygame.CONTROLLER_AXIS_TRIGGERRIGHT: (Control.ULTIMATE, "RT"),
}
LABELS = dict([*_BUTTONS.values(), *_TRIGGERS.values()]) | {
    control: f"L3+{_BUTTONS[button][1]}" for button, control in _ITEM_BUTTONS.items()
}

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
        self._down: dict[int, Control | None] = {}  # by button: what it meant as it went down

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
        elif event.type == pygame.CONTROLLERBUTTONDOWN:
            control = self._down[event.button] = self._meaning(event.button)
            return (control, True) if control else None
        elif event.type == pygame.CONTROLLERBUTTONUP:
            control = self._down.pop(event.button, None)
            return (control, False) if control else None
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
        self._down.clear()

    def _meaning(self, button: int) -> Control | None:
        if _ITEM_SHIFT in self._down and button in _ITEM_BUTTONS:
            return _ITEM_BUTTONS[button]
        return _BUTTONS[button][0] if button in _BUTTONS else None

    def _open_device(self, index: int) -> None:
        with contextlib.suppress(pygame.error):  # unplugged again, or held by another
            if controller.is_controller(index):
                self._open.append(controller.Controller(index))

    def _stick(self, x_axis: int, y_axis: int) -> Direction:
        x, y = self._axes.get(x_axis, 0), self._axes.get(y_axis, 0)
        tilt = math.hypot(x, y)
        return (x / max(tilt, 1), y / max(tilt, 1)) if tilt > _DEAD_ZONE else (0, 0)
