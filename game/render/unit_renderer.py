"""Draws units (shadow, team ring and sprite), and picks the one under a pixel."""

import math
from collections.abc import Container, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import pygame
from pygame import Vector2

from game.logic.model.scene import NEUTRAL, Action, Status, UnitKind, UnitScene
from game.presentation.view import View
from game.render import palette, raster, sprites
from game.render.camera import Pixel
from game.render.draw_list import NO_TINT, Blend
from game.render.effects import auras
from game.render.effects.canvas import WorldCanvas
from game.render.effects.transient import CORPSE_S, FLASH_S, Corpse
from game.render.palette import Colour
from game.render.sprites import STRUCTURES
from game.version import TICK_RATE

_RING_FLATTENING = 0.62
_HERO_LIES_S = 3.0  # then the body fades
_FALL_S = 0.6
_TOSS_M = 1.1
_TOSS_S = 0.16
_PICK_SLACK_M = 0.22
_BODY_SHARE = 0.3  # of a figure's height: half the width of its body
_BASE_PX = 128
_TURN_DEG = 20


class PosedUnit(NamedTuple):
    """A unit with its sprite and its place in the window."""

    unit: UnitScene
    feet: Vector2  # on the ground
    lift_m: float
    height_m: float
    image: pygame.Surface
    box: pygame.Rect  # where the image goes
    flip: bool
    opacity: float
    own: bool = False  # it is the viewer's hero

    @property
    def colour(self) -> Colour:
        if self.unit.team == NEUTRAL:
            return palette.WARNING
        return palette.HEALTH if self.own else palette.TEAM[self.unit.team]


class Poser:
    """Picks and places each unit's sprite. Its only state is the height of airborne units."""

    def __init__(self) -> None:
        self._airborne: dict[int, float] = {}
        self._seconds = 0.0

    def pose(self, canvas: WorldCanvas, view: View, leaping: Container[int]) -> list[PosedUnit]:
        """Those in the window, from the back to the front."""
        step = abs(canvas.seconds - self._seconds) / _TOSS_S
        airborne, self._airborne, self._seconds = self._airborne, {}, canvas.seconds
        tick = canvas.seconds * TICK_RATE
        poses = []
        for unit in view.units:
            if not canvas.camera.shows(unit.x, unit.y - 2000, 4500):
                continue
            if (opacity := _opacity(unit, tick)) <= 0:
                continue
            aloft = unit.id in leaping or (unit.status and unit.status & Status.AIRBORNE)
            rising = 1 if aloft else -1
            height = min(1, max(0, airborne.get(unit.id, 0) + rising * step))
            if height:
                self._airborne[unit.id] = height
            lift_m = _TOSS_M * math.sin(height * math.pi / 2)
            sprite = sprites.unit_sprite(unit, tick, canvas.camera.art_px_per_m)
            pose = _placed(canvas, unit, sprite, lift_m, opacity)
            poses.append(pose._replace(own=True) if unit.seat == view.seat else pose)
        heroes = [pose for pose in poses if pose.unit.kind == UnitKind.HERO]
        poses = [_fade_over(it, heroes) if it.unit.kind in STRUCTURES else it for it in poses]
        # The fallen lie flat, so everyone else stands in front of them.
        return sorted(poses, key=lambda pose: (pose.unit.action != Action.DEAD, pose.unit.y))


def draw_corpse(canvas: WorldCanvas, corpse: Corpse) -> None:
    unit, age_s = corpse.unit, canvas.seconds - corpse.born_s
    if canvas.camera.shows(unit.x, unit.y, 4000):
        phase = min(1, age_s / _FALL_S)
        sprite = sprites.sprite(unit.art, unit.team, Action.DEAD, phase, canvas.camera.art_px_per_m)
        pose = _placed(canvas, unit, sprite, 0, 2.5 * (1 - age_s / CORPSE_S))
        _draw_image(canvas, pose)


def draw_ghost(canvas: WorldCanvas, unit: UnitScene) -> None:
    sprite = sprites.unit_sprite(unit, canvas.seconds * TICK_RATE, canvas.camera.art_px_per_m)
    pose = _placed(canvas, unit, sprite, 0, 0.4)
    canvas.ring(palette.WHITE, pose.feet, unit.radius / 1000, 0.04)
    _draw_silhouette(canvas, pose, palette.WHITE, ((0, 0),))


def draw_base(canvas: WorldCanvas, pose: PosedUnit) -> None:
    """The shadow, and for a hero the team's ring with a point that shows where it faces."""
    unit = pose.unit
    if unit.action == Action.DEAD or unit.kind == UnitKind.FOUNTAIN:
        return
    radius_m = unit.radius / 1000
    width = round((radius_m * 2.5 + 0.2) * canvas.metre)
    size = width, width * 3 // 5
    corner = pose.feet + Vector2(0.06, 0.03) * canvas.metre - Vector2(size) / 2
    canvas.frame.image(_shadow(), corner, size, pose.opacity)
    if unit.kind == UnitKind.HERO:
        turn = round(Vector2(unit.facing).as_polar()[1] / _TURN_DEG) * _TURN_DEG % 360
        radius = round((radius_m + 0.32) * canvas.metre)
        size = 3 * radius, 2 * radius
        canvas.frame.image(_team_ring(turn), pose.feet - Vector2(size) / 2, size, 1, pose.colour)


def warm() -> Iterator[pygame.Surface]:
    yield _shadow()
    yield from map(_team_ring, range(0, 360, _TURN_DEG))


def draw_unit(
    canvas: WorldCanvas,
    pose: PosedUnit,
    casting: str,
    struck_s: float | None,
    outline: Colour | None,
) -> None:
    unit = pose.unit
    adorned = unit.kind not in STRUCTURES and unit.action != Action.DEAD
    adorned = adorned and bool(unit.kind == UnitKind.HERO or unit.status or unit.buffs)
    feet = pose.feet + canvas.up * pose.lift_m
    if adorned:
        auras.draw_around(canvas, unit, feet, pose.height_m, casting, front=False)
    if outline:
        _draw_outline(canvas, pose, outline, 0.05)
    elif unit.kind == UnitKind.HERO and unit.action != Action.DEAD:  # a melee hides the rings
        _draw_outline(canvas, pose, pose.colour, 0.03)
    _draw_image(canvas, pose)
    if struck_s is not None and canvas.seconds < struck_s + FLASH_S:
        strength = (0.4 if unit.kind in STRUCTURES else 1) * pose.opacity
        flash = pose._replace(opacity=strength * (1 - (canvas.seconds - struck_s) / FLASH_S))
        _draw_image(canvas, flash, Blend.ADD)
    if adorned:
        auras.draw_around(canvas, unit, feet, pose.height_m, casting, front=True)


def pick(
    poses: Sequence[PosedUnit], pixel: Pixel, px_per_m: int, avoid_team: int | None
) -> UnitScene | None:
    """A unit is an upright capsule. A hit on it beats a near miss, a walker beats a building, and
    then the front one wins."""
    ranked = []
    for depth, pose in enumerate(poses):
        unit, feet = pose.unit, pose.feet
        if unit.action == Action.DEAD or unit.kind == UnitKind.FOUNTAIN:
            continue
        radius_m = unit.radius / 1000
        body = min(radius_m, pose.height_m * _BODY_SHARE) * px_per_m
        crown = feet.y - max(0, (pose.lift_m + pose.height_m) * px_per_m - body)
        miss = math.dist(pixel, (feet.x, min(max(pixel[1], crown), feet.y)))
        if miss <= (radius_m + _PICK_SLACK_M) * px_per_m:
            hit = miss <= body and pixel[1] <= feet.y
            rank = (
                unit.team != avoid_team,
                hit,
                unit.kind not in STRUCTURES,
                depth if hit else -miss,
            )
            ranked.append((rank, unit))
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def hover_colour(unit: UnitScene, viewer_team: int | None) -> Colour:
    if unit.team == NEUTRAL:
        return palette.WARNING
    return palette.WHITE if viewer_team in (None, unit.team) else palette.DANGER


def _fade_over(building: PosedUnit, heroes: Sequence[PosedUnit]) -> PosedUnit:
    """Nobody should be able to hide behind a tower."""
    middle = building.box.inflate(-building.box.width // 3, 0)
    behind = (hero for hero in heroes if hero.unit.y < building.unit.y)
    hides = any(middle.collidepoint(hero.box.center) for hero in behind)
    return building._replace(opacity=0.6) if hides else building


def _opacity(unit: UnitScene, tick: float) -> float:
    if unit.action == Action.DEAD and unit.kind not in STRUCTURES:
        return min(1, _HERO_LIES_S + 1 - (tick - unit.action_tick) / TICK_RATE)
    if not unit.status:
        return 1
    return 0.4 if unit.status & Status.STEALTHED else 0.62 if unit.status & Status.IN_BUSH else 1


def _placed(
    canvas: WorldCanvas, unit: UnitScene, sprite: sprites.Sprite, lift_m: float, opacity: float
) -> PosedUnit:
    feet = canvas.at(unit.x, unit.y)
    (image, (x, y)), zoom, flip = sprite, canvas.camera.zoom, sprites.faces_left(unit)
    left = feet.x - (image.width - x if flip else x) * zoom
    top = feet.y - lift_m * canvas.metre - y * zoom
    box = pygame.Rect(left, top, image.width * zoom, image.height * zoom)
    return PosedUnit(unit, feet, lift_m, sprites.height_m(unit.art), image, box, flip, opacity)


def _draw_image(canvas: WorldCanvas, pose: PosedUnit, blend: Blend = Blend.NORMAL) -> None:
    box = pose.box
    canvas.frame.image(pose.image, box.topleft, box.size, pose.opacity, NO_TINT, pose.flip, blend)


def _draw_outline(canvas: WorldCanvas, pose: PosedUnit, colour: Colour, width_m: float) -> None:
    by = max(1, round(width_m * canvas.metre))
    faint = pose._replace(opacity=pose.opacity**4)  # four copies add up behind a translucent figure
    _draw_silhouette(canvas, faint, colour, ((-by, -by), (by, -by), (-by, by), (by, by)))


def _draw_silhouette(
    canvas: WorldCanvas, pose: PosedUnit, colour: Colour, offsets: Sequence[Pixel]
) -> None:
    white, box = sprites.silhouette(pose.image), pose.box
    for x, y in offsets:
        canvas.frame.image(white, (box.x + x, box.y + y), box.size, pose.opacity, colour, pose.flip)


@cache
def _shadow() -> pygame.Surface:
    ink = palette.to_hex(palette.SHADOW)
    markup = "".join(
        f'<ellipse rx="{size}" ry="{size * 0.55}" fill="{ink}" opacity="0.13"/>'
        for size in (50, 45, 39)
    )
    size = _BASE_PX, _BASE_PX * 3 // 5 + 1
    return raster.in_screen_format(raster.rasterise(markup, (-50, -30, 100, 60), size))


@cache
def _team_ring(turn_deg: int) -> pygame.Surface:
    """White, to be tinted."""
    ink = palette.to_hex(palette.INK)
    markup = (
        f'<g transform="scale(1 {_RING_FLATTENING}) rotate({turn_deg})">'
        f'<circle r="50" fill="none" stroke="{ink}" stroke-width="12" opacity="0.35"/>'
        '<circle r="50" fill="#fff" fill-opacity="0.22" stroke="#fff" stroke-width="7"/>'
        '<path d="M48 -17L73 0L48 17Q53 0 48 -17Z" fill="#fff"/></g>'
    )
    size = _BASE_PX * 3 // 2, _BASE_PX
    return raster.in_screen_format(raster.rasterise(markup, (-75, -50, 150, 100), size))
