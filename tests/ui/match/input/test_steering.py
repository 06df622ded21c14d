"""The second scheme: WASD, and a gamepad."""

import math

import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.logic.model.commands import CommandKind, Slot
from game.logic.rules import load_rules
from game.logic.scene_builder import build_scene
from game.logic.setup import SeatSetup, create_world
from game.ui.keys import Control, ControlScheme
from game.ui.match.input.command_builder import Pointer, cast_order, steering_goal
from game.ui.match.toolkit.hit_regions import UiActionKind

FULL = 32767
RULES = load_rules()


@pytest.fixture(scope="module")
def unit():
    world = create_world(RULES, 1, [SeatSetup("", True, "normal")] * 10)
    return build_scene(world, []).units[0]


def tilt(me, axis, value):
    me.post(pygame.CONTROLLERAXISMOTION, axis=axis, value=value)
    me.frame()


def tap(me, button):
    for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
        me.post(kind, button=button)
    me.frame()


def test_keys_steer_and_letting_go_stops(start_in_lane):
    me = start_in_lane(scheme=ControlScheme.WASD)
    me.key("W", True)
    me.hold("D")
    me.wait(1)
    me.key("W", False)
    me.release("D")
    commands = me.commands()
    assert len(commands) <= 7
    assert commands[-1].kind == CommandKind.STOP
    assert me.hero.x - 61_000 == pytest.approx(67_000 - me.hero.y, abs=200)
    assert me.hero.x > 63_000
    assert me.hero.route == ()


@pytest.mark.parametrize("interruption", ["focus", "chat", "cast"])
def test_the_hero_never_runs_on_after_the_key_is_up(start_in_lane, interruption):
    me = start_in_lane(scheme=ControlScheme.WASD, quick_cast=True)
    me.hold("D")
    if interruption == "focus":
        me.post(pygame.WINDOWFOCUSLOST)
    else:
        me.key("RETURN" if interruption == "chat" else "Q", True)
        me.key("D", False)
    me.wait(0.1)
    assert me.commands()[-1].kind == CommandKind.STOP


def test_attacks_land_while_steering(start_in_lane):
    me = start_in_lane("wren", scheme=ControlScheme.WASD)
    foe = me.bring(6)
    me.point(me.beside(3000, -1000))
    me.hold("W")
    me.button(1, True)
    me.wait(1.2)
    assert me.hero.offence_victim == foe.id
    assert me.hero.y < 66_000


def test_a_stick_steers_and_unplugging_stops(start_in_lane):
    me = start_in_lane()
    tilt(me, pygame.CONTROLLER_AXIS_LEFTX, 3000)
    assert me.commands() == []
    tilt(me, pygame.CONTROLLER_AXIS_LEFTX, FULL)
    me.wait(0.5)
    assert me.hero.x > 62_000
    assert me.renderer.labels[Control.ULTIMATE] == "RT"
    me.post(pygame.CONTROLLERDEVICEREMOVED, instance_id=0)
    me.frame()
    assert me.commands()[-1].kind == CommandKind.STOP


def test_a_gamepad_aims_with_its_right_stick_or_else_at_an_enemy_hero(start_in_lane):
    me = start_in_lane()
    foe = me.bring(6)
    tap(me, pygame.CONTROLLER_BUTTON_LEFTSHOULDER)
    tilt(me, pygame.CONTROLLER_AXIS_RIGHTY, FULL)
    for pull in (FULL, 12_000, FULL, 0):
        tilt(me, pygame.CONTROLLER_AXIS_TRIGGERRIGHT, pull)
    first, second = me.commands()
    assert first.slot == Slot.Q
    assert math.dist((first.x, first.y), (foe.x, foe.y)) < 20
    assert (second.slot, second.x) == (Slot.R, 61_000)
    assert second.y > 70_000


def test_a_gamepad_learns_buys_and_uses_the_menu(start_playing):
    me = start_playing()
    tap(me, pygame.CONTROLLER_BUTTON_DPAD_UP)
    tap(me, pygame.CONTROLLER_BUTTON_DPAD_RIGHT)
    assert [command.kind for command in me.commands()] == [CommandKind.LEARN, CommandKind.BUY]
    tap(me, pygame.CONTROLLER_BUTTON_START)
    button = me.region(UiActionKind.SETTINGS).rect
    me.point((button.centerx, 0))
    tilt(me, pygame.CONTROLLER_AXIS_RIGHTY, FULL // 2)
    while me.app.mouse[1] < button.top + 2:
        me.frame()
    tap(me, pygame.CONTROLLER_BUTTON_A)
    assert me.exits == ["settings"]


@settings(derandomize=True, deadline=None)
@given(st.tuples(st.integers(0, 128_000), st.integers(0, 128_000)), st.floats(0, math.tau))
def test_steering_never_goes_backward_or_around_a_wall(unit, place, heading):
    x, y = RULES.terrain.nearest_open(place)
    direction = math.cos(heading), math.sin(heading)
    goal = steering_goal(RULES.terrain, unit._replace(x=x, y=y), direction)
    assert RULES.terrain.is_open(*goal)
    assert (goal[0] - x) * direction[0] + (goal[1] - y) * direction[1] >= 0


def test_aiming_off_the_edge_of_the_map_keeps_the_direction(unit):
    me = unit._replace(x=2000, y=50_000)
    cast = cast_order(None, me, RULES.heroes["wren"].q, Slot.Q, Pointer((-6000, 42_000)))
    assert math.dist((cast.x, cast.y), (0, 48_000)) < 5
