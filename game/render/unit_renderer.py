"""Draws units (shadow, team ring and sprite), and picks the one under a pixel."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import pygame
from pygame import Vector2

from game.logic.model.scene import NEUTRAL, TRAPS_AND_WARDS, Action, Status, UnitKind, UnitScene
from game.presentation.view import View
from game.render import palette, raster, sprites
from game.render.camera import Pixel
from game.render.draw_list import NO_TINT, Blend
from game.render.effects import auras
from game.render.effects.canvas import WorldCanvas
from game.render.effects.transient import CORPSE_S, Corpse, Hit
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
_COVERED_SHARE = 0.3  # of a hero's body: with more behind others, it shows an outline
_COVERED_OPACITY = 0.55  # of that outline, which must not hide the figure in front
_LUNGE_M = 0.34
_MELEE_MM = 3_000
_FLASH_S = 0.08
_RECOIL_M = 0.16
_RECOIL_S = 0.22
_BASE_PX = 128
_TURN_DEG = 20
_LOW = UnitKind.MINION, UnitKind.SUMMON, *TRAPS_AND_WARDS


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
    def is_living_hero(self) -> bool:
        return self.unit.kind == UnitKind.HERO and self.unit.action != Action.DEAD

    @property
    def is_low(self) -> bool:
        """Whether it is small, as a minion is, or has fallen."""
        return self.unit.kind in _LOW or self.unit.action == Action.DEAD

    def body(self, metre: int) -> pygame.Rect:
        """The figure without its weapon."""
        half, top = self.height_m * _BODY_SHARE * metre, (self.height_m + self.lift_m) * metre
        return pygame.Rect(self.feet.x - half, self.feet.y - top, 2 * half, self.height_m * metre)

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

    def pose(
        self, canvas: WorldCanvas, view: View, leaping: Container[int], hits: Mapping[int, Hit]
    ) -> list[PosedUnit]:
        """Those in the window, from the back to the front, and then the own hero."""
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
            hit = hits.get(unit.id)
            stopped = hit and canvas.seconds < hit.born_s + hit.stop_s
            pose_tick = hit.born_s * TICK_RATE if hit and stopped else tick
            sprite = sprites.unit_sprite(unit, pose_tick, canvas.camera.art_px_per_m)
            pose = _placed(canvas, unit, sprite, lift_m, opacity)
            if unit.kind not in STRUCTURES:
                if unit.action in (Action.ATTACK, Action.CAST):
                    pose.box.move_ip(_lunge_m(unit, pose_tick) * canvas.metre)
                if hit and any(hit.push):
                    pose.box.move_ip(_recoil_m(hit, canvas.seconds) * canvas.metre)
            poses.append(pose._replace(own=True) if unit.seat == view.seat else pose)
        heroes = [pose for pose in poses if pose.unit.kind == UnitKind.HERO]
        poses = [_fade_over(it, heroes) if it.unit.kind in STRUCTURES else it for it in poses]
        # The fallen lie flat, so everyone else stands in front of them.
        return sorted(
            poses, key=lambda pose: (pose.unit.action != Action.DEAD, pose.own, pose.unit.y)
        )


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
    _draw_image(canvas, pose)
    _draw_outline(canvas, pose._replace(opacity=1), palette.WHITE)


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
        radius = round((radius_m + 0.24) * canvas.metre)
        size = 3 * radius, 2 * radius
        canvas.frame.image(_team_ring(turn), pose.feet - Vector2(size) / 2, size, 1, pose.colour)


def warm() -> Iterator[pygame.Surface]:
    yield _shadow()
    yield from map(_team_ring, range(0, 360, _TURN_DEG))


def draw_unit(
    canvas: WorldCanvas,
    pose: PosedUnit,
    casting: str,
    hit: Hit | None,
    outline: Colour | None,
) -> None:
    unit = pose.unit
    adorned = unit.kind not in STRUCTURES and unit.action != Action.DEAD
    adorned = adorned and bool(unit.kind == UnitKind.HERO or unit.status or unit.buffs)
    feet = pose.feet + canvas.up * pose.lift_m
    if adorned:
        auras.draw_around(canvas, unit, feet, pose.height_m, casting, front=False)
    if unit.action == Action.DASH and unit.kind == UnitKind.HERO:
        _draw_afterimages(canvas, pose)
    if outline or pose.is_living_hero:  # a melee hides the rings
        _draw_outline(canvas, pose, outline or pose.colour)
    _draw_image(canvas, pose)
    if hit and hit.flash and canvas.seconds < hit.born_s + max(hit.stop_s, _FLASH_S):
        _draw_image(canvas, pose._replace(opacity=0.6 if hit.stop_s else 0.2), Blend.ADD)
    if adorned:
        auras.draw_around(canvas, unit, feet, pose.height_m, casting, front=True)


def draw_covered(canvas: WorldCanvas, poses: Sequence[PosedUnit]) -> None:
    """Shows each hero that stands behind others as an outline over them. `poses` are in the
    order in which they were drawn."""
    bodies = [pose.body(canvas.metre) for pose in poses]
    for depth, pose in enumerate(poses):
        if pose.is_living_hero:
            body, in_front = bodies[depth], bodies[depth + 1 :]
            parts = (body.clip(in_front[index]) for index in body.collidelistall(in_front))
            if sum(part.w * part.h for part in parts) > _COVERED_SHARE * body.w * body.h:
                faint = pose._replace(opacity=_COVERED_OPACITY * pose.opacity)
                _draw_outline(canvas, faint, palette.TEAM_LIGHT[pose.unit.team])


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
    if unit.kind in TRAPS_AND_WARDS:  # these are small, and as faint as a hero they would be lost
        return 0.75
    if unit.kind == UnitKind.HERO and unit.status & Status.INVULNERABLE:
        return 0.3
    return 0.4 if unit.status & Status.STEALTHED else 0.78 if unit.status & Status.IN_BUSH else 1


def _lunge_m(unit: UnitScene, tick: float) -> Vector2:
    """A figure draws back in a wind-up, and leans into the blow in the direction that it faces."""
    phase = sprites.motion_phase(unit, tick) / sprites.STRIKE_PHASE
    lean = -0.3 * phase if phase < 0.75 else 1 - abs(phase - 1) * (4.9 if phase < 1 else 1)
    reach_m = _LUNGE_M if unit.attack_range < _MELEE_MM else _LUNGE_M / 3
    return Vector2(lean * reach_m, 0).rotate(Vector2(unit.facing).angle)


def _recoil_m(hit: Hit, now_s: float) -> Vector2:
    """It is held pushed back during the hit-stop, and then returns."""
    left = min(max(1 - (now_s - hit.born_s - hit.stop_s) / _RECOIL_S, 0), 1)
    return Vector2(hit.push).normalize() * (_RECOIL_M * left * left * (1 if hit.stop_s else 0.5))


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


def _draw_outline(canvas: WorldCanvas, pose: PosedUnit, colour: Colour) -> None:
    line = sprites.outline(pose.image)
    wider = (line.width - pose.image.width) * canvas.camera.zoom
    box = pose.box.inflate(wider, wider)
    canvas.frame.image(line, box.topleft, box.size, pose.opacity, colour, pose.flip)


def _draw_afterimages(canvas: WorldCanvas, pose: PosedUnit) -> None:
    back = Vector2(-0.6 * canvas.metre, 0).rotate(Vector2(pose.unit.facing).angle)
    for steps, opacity in ((2, 0.18), (1, 0.36)):
        _draw_image(canvas, pose._replace(box=pose.box.move(back * steps), opacity=opacity))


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
