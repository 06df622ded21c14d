"""Maps keyboard, mouse and gamepad events to what they mean in a match."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import pygame

from game.logic.model.commands import Command, Slot
from game.presentation.view import View
from game.ui.app import App
from game.ui.double_click import DoubleClick
from game.ui.keys import SLOT_CONTROLS, Control, ControlScheme
from game.ui.match.input import command_builder
from game.ui.match.input.command_builder import Direction, Pointer
from game.ui.match.input.cursors import Cursor
from game.ui.match.input.gamepad import Gamepad
from game.ui.match.input.hero_input import HeroInput
from game.ui.match.input.ping_wheel import PingWheel
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit.hit_regions import HitRegion, UiAction, UiActionKind

FOCUS_EVENTS = (pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED)
_KEY_ACTIONS = {
    Control.SHOP: UiAction(UiActionKind.SHOP),
    Control.BUY_RECOMMENDED: UiAction(UiActionKind.BUY_RECOMMENDED),
    Control.CAMERA_LOCK: UiAction(UiActionKind.CAMERA_LOCK),
    Control.MENU: UiAction(UiActionKind.BACK),
    Control.NETWORK_PANEL: UiAction(UiActionKind.NETWORK_PANEL),
}
_STEERING = (Control.LEFT, Control.RIGHT, Control.UP, Control.DOWN)
_ARROWS = (pygame.KSCAN_LEFT, pygame.KSCAN_RIGHT, pygame.KSCAN_UP, pygame.KSCAN_DOWN)
_TWINS: dict[int, int] = {  # they do what their twin does, unless they are bound themselves
    pygame.KSCAN_RCTRL: pygame.KSCAN_LCTRL,
    pygame.KSCAN_RALT: pygame.KSCAN_LALT,
    pygame.KSCAN_KP_ENTER: pygame.KSCAN_RETURN,
}
_DOWNS = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.CONTROLLERBUTTONDOWN)
_EDGE = 6  # in canvas units
_CURSOR_SPEED = 1100  # canvas units a second
_Drag = Literal["ground", "minimap"]


@dataclass
class Controls:
    """Maps input events to orders for `HeroInput`, camera drags, map pings and UI actions."""

    _app: App
    _renderer: MatchRenderer
    _perform: Callable[[UiAction], None]
    _send: Callable[[Command], None]

    def __post_init__(self) -> None:
        self.hero_input: HeroInput | None = None  # None while the hero takes no orders
        self.ping_wheel = PingWheel()
        self.gamepad = Gamepad()
        self.on_gamepad = False  # it was used last
        self.focused = True
        self.in_window = False  # a menu, a vote or the shop is open: a gamepad moves the cursor
        self.held: set[Control] = set()
        self.drag: _Drag | None = None
        self._arrows: set[int] = set()
        self._released: tuple[int, Pointer] | None = None
        self._mouse_inside = False
        self._frame_s = self._app.now_s
        self._attacking = False  # the WASD scheme's left button is down
        self._double_click = DoubleClick(0.35)

    def release(self) -> None:
        """Let go of everything. Nothing that was being aimed is cast."""
        self.held.clear()
        self._arrows.clear()
        self.gamepad.release()
        self.ping_wheel.close(self._app.mouse, 1)
        self.drag, self._attacking, self._released = None, False, None
        if self.hero_input:
            self.hero_input.cancel()
            self.hero_input.stop_repeating()

    def handle(self, event: pygame.Event) -> None:
        if event.type in _DOWNS:
            self._cast_released()
        if event.type in FOCUS_EVENTS:
            self.focused = event.type == pygame.WINDOWFOCUSGAINED
            self.release()
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self._key(event)
        elif event.type == pygame.MOUSEBUTTONDOWN:
            self.on_gamepad, self.focused = False, True
            self._button_down(event.button)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._button_up(event.button)
        elif event.type == pygame.MOUSEMOTION:
            self._mouse_inside = True
            if self.drag == "ground":
                camera = self._renderer.camera
                camera.pan(-event.rel[0] / camera.px_per_mm, -event.rel[1] / camera.px_per_mm)
            elif self.drag == "minimap":
                self._look_at_minimap()
        elif event.type == pygame.MOUSEWHEEL and not self._solid_region():
            self._renderer.camera.zoom_by(event.y)
        elif event.type == pygame.WINDOWLEAVE:
            self._mouse_inside = False
        elif event.type == pygame.CONTROLLERDEVICEREMOVED:
            self.release()
        elif change := self.gamepad.read(event):
            self.on_gamepad = True
            region = self._region() if self.in_window else None
            if change == (Control.ATTACK_MOVE, True) and region and region.left:
                self._click_region(region, pygame.BUTTON_LEFT)
            else:
                self._control(*change)

    def update(self) -> None:
        """Once a frame, after the events: held buttons, keys and sticks repeat their commands."""
        self._move_cursor_by_stick()
        self._cast_released()
        hero_input = self.hero_input
        if hero_input is None:
            return
        stick = self.gamepad.walk
        self.on_gamepad |= stick != (0, 0)
        pointer = self.pointer()
        if self._attacking or (self.on_gamepad and Control.ATTACK_MOVE in self.held):
            hero_input.repeat_attack(pointer)
        ground = Pointer(self._renderer.camera.to_world(*self._app.mouse))
        hero_input.repeat_order(ground if self._solid_region() else pointer)
        hero_input.steer(stick if stick != (0, 0) else self._steering_keys())

    def pointer(self, slot: int | None = None) -> Pointer:
        """Where the player points. A gamepad's aim depends on the ability in `slot`."""
        hero_input, renderer, mouse = self.hero_input, self._renderer, self._app.mouse
        if hero_input and self.on_gamepad:
            ability = hero_input.ability(hero_input.aiming if slot is None else slot)
            sticks = self.gamepad.aim, self.gamepad.walk
            return command_builder.stick_pointer(hero_input.view, hero_input.me, ability, *sticks)
        region = self._solid_region()
        if region and region.left == UiAction(UiActionKind.MINIMAP):
            return Pointer(renderer.minimap.to_world(mouse))
        avoided = hero_input.team_to_avoid(slot) if hero_input else None
        camera, heroes_only = renderer.camera, Control.HEROES_ONLY in self.held
        unit = None if region else renderer.battlefield.pick(camera, mouse, avoided, heroes_only)
        return Pointer(camera.to_world(*mouse), unit, heroes_only)

    def scrolling(self, view: View) -> Direction:
        x, y = _direction([arrow in self._arrows for arrow in _ARROWS])
        if view.seat is None and (keys := self._steering_keys()) != (0, 0):
            return keys
        if self._mouse_inside and self.focused and (x, y) == (0, 0):
            (across, down), (width, height) = self._app.mouse, self._renderer.camera.size
            edge = self._renderer.canvas.px(_EDGE)
            edges = [across < edge, across >= width - edge, down < edge, down >= height - edge]
            return _direction(edges)
        return x, y

    def cursor(self, pointer: Pointer) -> Cursor:
        hero_input = self.hero_input
        if hero_input is None:
            return Cursor.POINT
        if Control.PING in self.held:
            return Cursor.PING
        if hero_input.aiming is not None:
            return Cursor.AIM
        if hero_input.attack_armed:
            return Cursor.ATTACK_MOVE
        hostile = pointer.unit and command_builder.can_attack(hero_input.me, pointer.unit)
        if hostile:
            return Cursor.ATTACK
        return Cursor.HEROES_ONLY if pointer.heroes_only else Cursor.POINT

    def _cast_released(self) -> None:
        """A release casts only after the frame's other events. SDL reports a loss of focus as
        the release of every key, and only then as what it is."""
        released, self._released = self._released, None
        if released and self.hero_input:
            self.hero_input.cast(*released)

    def _move_cursor_by_stick(self) -> None:
        app, stick = self._app, self.gamepad.aim
        elapsed_s, self._frame_s = app.now_s - self._frame_s, app.now_s
        if self.in_window and stick != (0, 0):
            reach = _CURSOR_SPEED * self._renderer.canvas.scale * min(elapsed_s, 0.1)
            x, y = (
                min(max(round(at + tilt * abs(tilt) * reach), 0), side - 1)
                for at, tilt, side in zip(app.mouse, stick, app.size, strict=True)
            )
            app.mouse = x, y
            pygame.mouse.set_pos(app.display.to_window_units(app.mouse))

    def _region(self) -> HitRegion | None:
        return self._renderer.canvas.region_at(self._app.mouse)

    def _solid_region(self) -> HitRegion | None:
        return self._renderer.canvas.region_at(self._app.mouse, solid_only=True)

    def _steering_keys(self) -> Direction:
        return _direction([control in self.held for control in _STEERING])

    def _key(self, event: pygame.Event) -> None:
        down, bound = event.type == pygame.KEYDOWN, self._app.settings.controls
        self.on_gamepad = False
        control = bound.get(event.scancode) or bound.get(_TWINS.get(event.scancode, 0))
        if control == Control.CHAT and down:
            self._perform(UiAction(UiActionKind.CHAT, bool(event.mod & pygame.KMOD_SHIFT)))
        elif control:
            self._control(control, down)
        elif event.scancode in _ARROWS:
            (self._arrows.add if down else self._arrows.discard)(event.scancode)

    def _control(self, control: Control, down: bool) -> None:
        if down == (control in self.held):
            return  # a repeat, or the release of a key that went down elsewhere
        self.held ^= {control}
        hero_input = self.hero_input
        if control in _KEY_ACTIONS and down:
            self._perform(_KEY_ACTIONS[control])
        elif hero_input and control in SLOT_CONTROLS:
            self._ability_key(hero_input, SLOT_CONTROLS.index(control), down)
        elif hero_input and control == Control.QUICK_PING and down:
            self.ping_wheel.open(self._app.mouse, self.pointer().at)
        elif control == Control.QUICK_PING:
            self._send_ping()
        elif hero_input and down:
            if control == Control.STOP:
                hero_input.stop()
            elif control == Control.LEARN and self.on_gamepad:
                hero_input.learn()
            elif control == Control.ATTACK_MOVE and self.on_gamepad:
                hero_input.attack_nearby(self.pointer())
            elif control == Control.ATTACK_MOVE and self._app.settings.quick_cast:
                hero_input.attack_move(self.pointer())
            elif control == Control.ATTACK_MOVE:
                hero_input.arm_attack()

    def _ability_key(self, hero_input: HeroInput, slot: int, down: bool) -> None:
        if not down:
            if hero_input.aiming == slot:
                self._released = slot, self.pointer(slot)
        elif Control.LEARN in self.held and slot <= Slot.R and not self.on_gamepad:
            hero_input.learn(slot)
        else:
            hero_input.begin_cast(slot, self.pointer(slot), self._app.settings.quick_cast)

    def _button_down(self, button: int) -> None:
        region = self._solid_region() if button == pygame.BUTTON_RIGHT else self._region()
        hero_input = self.hero_input
        on_map = region is not None and region.left == UiAction(UiActionKind.MINIMAP)
        if button == pygame.BUTTON_RIGHT and hero_input and hero_input.cancel():
            return
        if region and not on_map:
            self._click_region(region, button)
        elif button == pygame.BUTTON_RIGHT and hero_input:
            hero_input.right_click(self.pointer(), hold=not on_map)
        elif button == pygame.BUTTON_MIDDLE:
            self._begin_drag("ground")
        elif button == pygame.BUTTON_LEFT:
            self._left_click(self.pointer(), on_map)

    def _click_region(self, region: HitRegion, button: int) -> None:
        action = {pygame.BUTTON_LEFT: region.left, pygame.BUTTON_RIGHT: region.right}.get(button)
        item = action and action.kind == UiActionKind.INSPECT
        if item and self._double_click(action, self._app.now_s):
            action = region.right
        if action:
            self._perform(action)

    def _left_click(self, pointer: Pointer, on_map: bool) -> None:
        hero_input = self.hero_input
        if hero_input and Control.PING in self.held:
            self.ping_wheel.open(self._app.mouse, pointer.at)
        elif hero_input and hero_input.aiming is not None:
            hero_input.cast(hero_input.aiming, pointer)
        elif hero_input and hero_input.attack_armed:
            hero_input.attack_move(pointer)
        elif on_map:
            self._begin_drag("minimap")
            self._look_at_minimap()
        else:
            self._renderer.selected = pointer.unit.id if pointer.unit else 0
            if hero_input and self._app.settings.scheme == ControlScheme.WASD:
                self._attacking = True
                hero_input.attack_nearby(pointer)
            elif pointer.unit and pointer.unit.seat >= 0 and not hero_input:
                self._perform(UiAction(UiActionKind.FOLLOW, pointer.unit.seat))

    def _begin_drag(self, what: _Drag) -> None:
        """Drags act as their events come, since a click may be over before the next frame."""
        self.drag = what
        self._renderer.follow(None)

    def _look_at_minimap(self) -> None:
        self._renderer.camera.look_at(*self._renderer.minimap.to_world(self._app.mouse))

    def _button_up(self, button: int) -> None:
        if button == pygame.BUTTON_RIGHT and self.hero_input:
            self.hero_input.stop_repeating()
        elif button in (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE):
            self.drag, self._attacking = None, False
            self._send_ping()

    def _send_ping(self) -> None:
        if ping := self.ping_wheel.close(self._app.mouse, self._renderer.canvas.scale):
            self._send(ping)


def _direction(pressed: list[bool]) -> Direction:
    left, right, up, down = pressed
    return right - left, down - up
