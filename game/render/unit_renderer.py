"""Units as they stand on the ground: shadow, team ring, figure, and what a click on them hits."""

import math
from collections.abc import Container, Sequence
from functools import lru_cache
from typing import NamedTuple

import pygame
from pygame import Vector2

from game.logic.model.scene import NEUTRAL, Action, Status, UnitKind, UnitScene
from game.render import palette, raster, sprites
from game.render.camera import Pixel
from game.render.effects import auras
from game.render.effects.canvas import WorldCanvas
from game.render.effects.transient import CORPSE_S, FLASH_S, Corpse
from game.render.palette import Colour
from game.version import TICK_RATE

STRUCTURES = (UnitKind.TOWER, UnitKind.CORE, UnitKind.FOUNTAIN)
_RING_FLATTENING = 0.62
_HERO_LIES_S = 3.0  # then the body fades
_FALL_S = 0.6
_TOSS_M = 1.1
_TOSS_S = 0.16
_PICK_SLACK_M = 0.22
_SOLID_ALPHA = 128


class PosedUnit(NamedTuple):
    unit: UnitScene
    feet: Vector2  # on the ground
    lift_m: float
    height_m: float
    image: pygame.Surface
    box: pygame.Rect  # where the image goes
    opacity: float


class Poser:
    """Places the figures. It remembers only how high each unit in the air is."""

    def __init__(self) -> None:
        self._tossed: dict[int, float] = {}
        self._seconds = 0.0

    def pose(
        self, canvas: WorldCanvas, units: Sequence[UnitScene], leaping: Container[int]
    ) -> list[PosedUnit]:
        """Those in the window, from the back to the front."""
        step = abs(canvas.seconds - self._seconds) / _TOSS_S
        tossed, self._tossed, self._seconds = self._tossed, {}, canvas.seconds
        tick = canvas.seconds * TICK_RATE
        bodies = []
        for unit in units:
            if not canvas.camera.shows(unit.x, unit.y - 2000, 4500):
                continue
            if (opacity := _opacity(unit, tick)) <= 0:
                continue
            aloft = unit.id in leaping or (unit.status and unit.status & Status.AIRBORNE)
            rising = 1 if aloft else -1
            height = min(1, max(0, tossed.get(unit.id, 0) + rising * step))
            if height:
                self._tossed[unit.id] = height
            lift_m = _TOSS_M * math.sin(height * math.pi / 2)
            sprite = sprites.unit_sprite(unit, tick, canvas.metre)
            bodies.append(_placed(canvas, unit, sprite, lift_m, opacity))
        heroes = [body for body in bodies if body.unit.kind == UnitKind.HERO]
        bodies = [
            _see_through(body, heroes) if body.unit.kind in STRUCTURES else body for body in bodies
        ]
        # The fallen lie flat, so everyone else stands in front of them.
        return sorted(bodies, key=lambda body: (body.unit.action != Action.DEAD, body.unit.y))


def draw_corpse(canvas: WorldCanvas, corpse: Corpse) -> None:
    unit, age_s = corpse.unit, canvas.seconds - corpse.born_s
    if canvas.camera.shows(unit.x, unit.y, 4000):
        phase = min(1, age_s / _FALL_S)
        sprite = sprites.sprite(unit.art, unit.team, Action.DEAD, phase, unit.facing, canvas.metre)
        body = _placed(canvas, unit, sprite, 0, 2.5 * (1 - age_s / CORPSE_S))
        canvas.put(body.image, Vector2(body.box.center), body.opacity)


def draw_ghost(canvas: WorldCanvas, unit: UnitScene) -> None:
    sprite = sprites.unit_sprite(unit, canvas.seconds * TICK_RATE, canvas.metre)
    body = _placed(canvas, unit, sprite, 0, 0.4)
    canvas.hoop(palette.WHITE, body.feet, unit.radius / 1000, 0.04)
    canvas.put(_silhouette(body.image, palette.WHITE), Vector2(body.box.center), body.opacity)


def draw_footing(canvas: WorldCanvas, body: PosedUnit, own: bool) -> None:
    """The shadow, and for a hero the team's ring with a point that shows where it faces."""
    unit = body.unit
    if unit.action == Action.DEAD or unit.kind == UnitKind.FOUNTAIN:
        return
    radius_m = unit.radius / 1000
    shadow = _shadow(round((radius_m * 1.25 + 0.1) * canvas.metre))
    canvas.put(shadow, body.feet + Vector2(0.06, 0.03) * canvas.metre, body.opacity)
    if unit.kind == UnitKind.HERO:
        colour = side_colour(unit, own)
        turn = round(Vector2(unit.facing).as_polar()[1] / 20) * 20 % 360
        canvas.put(_team_ring(colour, round((radius_m + 0.32) * canvas.metre), turn), body.feet)


def draw_body(
    canvas: WorldCanvas,
    body: PosedUnit,
    own: bool,
    casting: str,
    struck_s: float | None,
    outline: Colour | None,
) -> None:
    unit, image = body.unit, body.image
    adorned = unit.kind not in STRUCTURES and unit.action != Action.DEAD
    adorned = adorned and bool(unit.kind == UnitKind.HERO or unit.status or unit.buffs)
    feet = body.feet + canvas.up * body.lift_m
    if adorned:
        auras.draw_around(canvas, unit, feet, body.height_m, casting, front=False)
    if outline:
        image = _outlined(image, outline, round(0.05 * canvas.metre))
    elif unit.kind == UnitKind.HERO and unit.action != Action.DEAD:  # a melee hides the rings
        image = _outlined(image, side_colour(unit, own), max(1, round(0.03 * canvas.metre)))
    if struck_s is not None and canvas.seconds < struck_s + FLASH_S:
        strength = 50 if unit.kind in STRUCTURES else 120
        white = int(strength * (1 - (canvas.seconds - struck_s) / FLASH_S))
        image = image.copy()
        image.fill((white, white, white), special_flags=pygame.BLEND_RGB_ADD)
    canvas.put(image, Vector2(body.box.center), body.opacity)
    if adorned:
        auras.draw_around(canvas, unit, feet, body.height_m, casting, front=True)


def pick(
    bodies: Sequence[PosedUnit], pixel: Pixel, px_per_m: int, avoid_team: int | None
) -> UnitScene | None:
    """A painted pixel beats a near miss, a walker beats a building, and then the front one wins."""
    ranked = []
    for depth, body in enumerate(bodies):
        unit, box = body.unit, body.box
        if unit.action == Action.DEAD or unit.kind == UnitKind.FOUNTAIN:
            continue
        inside = pixel[0] - box.x, pixel[1] - box.y
        painted = box.collidepoint(pixel) and body.image.get_at(inside).a >= _SOLID_ALPHA
        girth = (unit.radius / 1000 + _PICK_SLACK_M) * px_per_m
        crown = body.feet.y - max(0, (body.lift_m + body.height_m) * px_per_m - girth)
        miss = math.dist(pixel, (body.feet.x, min(max(pixel[1], crown), body.feet.y)))
        if painted or miss <= girth:
            closeness = depth if painted else -miss
            rank = unit.team != avoid_team, painted, unit.kind not in STRUCTURES, closeness
            ranked.append((rank, unit))
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def side_colour(unit: UnitScene, own: bool) -> Colour:
    if unit.team == NEUTRAL:
        return palette.WARNING
    return palette.HEALTH if own else palette.TEAM[unit.team]


def hover_colour(unit: UnitScene, viewer_team: int | None) -> Colour:
    if unit.team == NEUTRAL:
        return palette.WARNING
    return palette.WHITE if viewer_team in (None, unit.team) else palette.DANGER


def _see_through(building: PosedUnit, heroes: Sequence[PosedUnit]) -> PosedUnit:
    """Nobody should be able to hide behind a tower."""
    middle = building.box.inflate(-building.box.width // 3, 0)
    hides = any(
        hero.unit.y < building.unit.y and middle.collidepoint(hero.box.center) for hero in heroes
    )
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
    box = sprite.image.get_rect(topleft=feet + canvas.up * lift_m - sprite.anchor)
    return PosedUnit(unit, feet, lift_m, sprites.height_m(unit.art), sprite.image, box, opacity)


def _silhouette(image: pygame.Surface, colour: Colour) -> pygame.Surface:
    silhouette = image.copy()
    silhouette.fill((0, 0, 0), special_flags=pygame.BLEND_RGB_MULT)
    silhouette.fill(colour, special_flags=pygame.BLEND_RGB_ADD)
    return silhouette


@lru_cache(maxsize=24)
def _outlined(image: pygame.Surface, colour: Colour, width_px: int) -> pygame.Surface:
    """Larger by `width_px` on every side. A pose lasts several frames, so it is worth keeping."""
    result = pygame.Surface(
        image.get_rect().inflate(2 * width_px, 2 * width_px).size, pygame.SRCALPHA
    )
    silhouette = _silhouette(image, colour)
    result.fblits([(silhouette, (x, y)) for x in (0, 2 * width_px) for y in (0, 2 * width_px)])
    result.blit(image, (width_px, width_px))
    return result


@lru_cache(maxsize=32)
def _shadow(radius_px: int) -> pygame.Surface:
    ink = palette.to_hex(palette.SHADOW)
    markup = "".join(
        f'<ellipse rx="{size}" ry="{size * 0.55}" fill="{ink}" opacity="0.13"/>'
        for size in (50, 45, 39)
    )
    size = 2 * radius_px, radius_px * 6 // 5 + 1
    return raster.in_screen_format(raster.rasterise(markup, (-50, -30, 100, 60), size))


@lru_cache(maxsize=96)
def _team_ring(colour: Colour, radius_px: int, turn_deg: int) -> pygame.Surface:
    paint, ink = palette.to_hex(colour), palette.to_hex(palette.INK)
    markup = (
        f'<g transform="scale(1 {_RING_FLATTENING}) rotate({turn_deg})">'
        f'<circle r="50" fill="none" stroke="{ink}" stroke-width="12" opacity="0.35"/>'
        f'<circle r="50" fill="{paint}" fill-opacity="0.22" stroke="{paint}" stroke-width="7"/>'
        f'<path d="M48 -17L73 0L48 17Q53 0 48 -17Z" fill="{paint}"/></g>'
    )
    size = 3 * radius_px, 2 * radius_px
    return raster.in_screen_format(raster.rasterise(markup, (-75, -50, 150, 100), size))
