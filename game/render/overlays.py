"""Feedback for the local player's input: aim, hover, clicks and pings. It is not match state."""

from collections.abc import Sequence
from typing import NamedTuple

import pygame

from game.logic.model.callouts import PingKind
from game.logic.model.scene import Point, Shape
from game.render import palette

CLICK_S = 0.45  # how long each is drawn; older ones may be dropped
PING_S = 3.0
PING_COLOURS = {
    PingKind.ATTACK: palette.TEAM_LIGHT[0],
    PingKind.RETREAT: palette.DANGER,
    PingKind.HELP: palette.MAGIC,
    PingKind.MISSING: palette.WARNING,
    PingKind.ON_MY_WAY: palette.GOOD,
}


class Aim(NamedTuple):
    """The preview of an ability that the own hero is about to cast.

    LINE and CONE run `range_mm` from the hero toward the cursor, `radius_mm` to each side (a cone
    at its far end). CIRCLE lies under the cursor but within range, so range 0 centres it on the
    hero. MISSILE is a reticle for a chosen unit. None shows the range alone.
    """

    shape: Shape | None
    range_mm: int
    radius_mm: int
    cursor: Point
    ready: bool = True  # grey when it cannot be cast
    walls: tuple[tuple[tuple[Point, ...], int], ...] = ()  # the points and the radius of each


class Click(NamedTuple):
    at: Point
    age_s: float
    attack: bool = False


class Ping(NamedTuple):
    at: Point
    age_s: float
    kind: PingKind


class Overlays(NamedTuple):
    aim: Aim | None = None
    hovered: int = 0  # the id of the unit to outline
    clicks: Sequence[Click] = ()
    pings: Sequence[Ping] = ()
    attack_range: bool = False  # ring the own hero's reach
    ghost: bool = False  # show View.ghost, where the logic has the own hero
    names: Sequence[pygame.Surface] = ()  # rendered, by seat, to stand above the heroes' bars
    hud: Sequence[pygame.Rect] = ()  # what the HUD covers, which those bars keep out of


NO_OVERLAYS = Overlays()
