"""Draws units (shadow, team ring and sprite), and picks the one under a pixel."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache

import pygame
from msgspec import Struct
from msgspec.structs import replace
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
_COLOURS = {0: palette.TEAM[0], 1: palette.TEAM[1], NEUTRAL: palette.WARNING}
_CLEAR_M = 1.3  # to the side of another, a hero in the air hides none of it
# As ints, and out of their classes: each unit asks in each frame, and an enum is slow to answer.
_AIRBORNE, _UNTARGETABLE = Status.AIRBORNE.value, Status.INVULNERABLE.value
_STEALTHED, _IN_BUSH = Status.STEALTHED.value, Status.IN_BUSH.value
_HERO, _DEAD, _STRIKES = UnitKind.HERO, Action.DEAD, (Action.ATTACK, Action.CAST)


class PosedUnit(Struct, gc=False):
    """A unit with its sprite and its place in the window."""

    unit: UnitScene
    ground: Vector2  # under it
    feet: Vector2  # of the figure, which may be in the air
    height_m: float
    body: pygame.Rect  # the figure without its weapon
    image: pygame.Surface
    box: pygame.Rect  # where the image goes
    flip: bool
    opacity: float
    own: bool  # it is the viewer's hero
    outlined: bool  # the image has its team's outline
    is_living_hero: bool
    is_low: bool  # it is small, as a minion is, or has fallen
    colour: Colour


class Poser:
    """Picks and places each unit's sprite. Its only state is where airborne units are."""

    def __init__(self) -> None:
        self._airborne: dict[int, tuple[float, float]] = {}  # a share of the height; metres aside
        self._seconds = 0.0

    def pose(
        self,
        canvas: WorldCanvas,
        view: View,
        leaping: Container[int],
        hits: Mapping[int, Hit],
    ) -> list[PosedUnit]:
        """Those in the window, from the back to the front, and then the own hero."""
        now_s, shows = canvas.seconds, canvas.camera.shows
        step = abs(now_s - self._seconds) / _TOSS_S
        airborne, self._airborne, self._seconds = self._airborne, {}, now_s
        tick = now_s * TICK_RATE
        poses = []
        for unit in view.units:
            if not shows(unit.x, unit.y - 2000, 4500) or (opacity := _opacity(unit, tick)) <= 0:
                continue
            # One who is untargetable is drawn sunk, and so passes under a wall.
            leaps = unit.id in leaping and not unit.status & _UNTARGETABLE
            offset_m, aloft = (0.0, 0.0), unit.status & _AIRBORNE or leaps
            if aloft or unit.id in airborne:
                height, aside_m = airborne.get(unit.id, (0, 0))
                if (height := min(1, height + (step if aloft else -step))) > 0:
                    if unit.status & _AIRBORNE and unit.kind == _HERO:
                        aside_m += (_room_aside_m(unit, view) - aside_m) * min(1, step * 2)
                    self._airborne[unit.id] = height, aside_m
                    share = math.sin(height * math.pi / 2)
                    offset_m = aside_m * share, -_TOSS_M * share
            hit = hits.get(unit.id)
            pose_tick = hit.born_s * TICK_RATE if hit and now_s < hit.born_s + hit.stop_s else tick
            own = unit.seat == view.seat
            outlined = unit.kind == _HERO and not own and unit.action != _DEAD
            sprite = sprites.unit_sprite(unit, pose_tick, canvas.camera.art_px_per_m, outlined)
            pose = _placed(canvas, unit, sprite, opacity, offset_m, own, outlined)
            if unit.kind not in STRUCTURES:
                if unit.action in _STRIKES:
                    pose.box.move_ip(_lunge_m(unit, pose_tick) * canvas.metre)
                if hit and any(hit.push):
                    pose.box.move_ip(_recoil_m(hit, now_s) * canvas.metre)
            poses.append(pose)
        for pose in poses:
            if pose.unit.kind in STRUCTURES and _hides_a_hero(pose, poses):
                pose.opacity = 0.6
        # The fallen lie flat, so everyone else stands in front of them.
        return sorted(poses, key=lambda pose: (pose.unit.action != _DEAD, pose.own, pose.unit.y))


def draw_corpse(canvas: WorldCanvas, corpse: Corpse) -> None:
    unit, age_s = corpse.unit, canvas.seconds - corpse.born_s
    if canvas.camera.shows(unit.x, unit.y, 4000):
        phase = min(1, age_s / _FALL_S)
        sprite = sprites.sprite(unit.art, unit.team, Action.DEAD, phase, canvas.camera.art_px_per_m)
        _draw_image(canvas, _placed(canvas, unit, sprite, 1), 2.5 * (1 - age_s / CORPSE_S))


def draw_ghost(canvas: WorldCanvas, unit: UnitScene) -> None:
    sprite = sprites.unit_sprite(unit, canvas.seconds * TICK_RATE, canvas.camera.art_px_per_m)
    pose = _placed(canvas, unit, sprite, 1)
    canvas.ring(palette.WHITE, pose.feet, unit.radius / 1000, 0.04)
    _draw_image(canvas, pose, 0.4)
    _draw_outline(canvas, pose, palette.WHITE, 1)


def draw_base(canvas: WorldCanvas, pose: PosedUnit) -> None:
    """The shadow, and for a hero the team's ring with a point that shows where it faces."""
    unit, (x, y), metre = pose.unit, pose.ground, canvas.metre
    if unit.action == _DEAD or unit.kind == UnitKind.FOUNTAIN:
        return
    radius_m = unit.radius / 1000
    width = round((radius_m * 2.5 + 0.2) * metre)
    height = width * 3 // 5
    corner = x + 0.06 * metre - width / 2, y + 0.03 * metre - height / 2
    canvas.frame.image(_shadow(), corner, (width, height), pose.opacity)
    if pose.is_living_hero:
        turn = round(Vector2(unit.facing).angle / _TURN_DEG) * _TURN_DEG % 360
        radius = round((radius_m + 0.24) * metre)
        corner = x - 1.5 * radius, y - radius
        canvas.frame.image(_team_ring(turn), corner, (3 * radius, 2 * radius), 1, pose.colour)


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
    unit, hero = pose.unit, pose.is_living_hero
    adorned = hero or (
        (unit.status or unit.buffs) and unit.kind not in STRUCTURES and unit.action != _DEAD
    )
    if adorned:
        auras.draw_around(canvas, unit, pose.feet, pose.height_m, casting, front=False)
    if hero and unit.action == Action.DASH:
        _draw_afterimages(canvas, pose)
    _draw_image(canvas, pose, pose.opacity)
    if outline or (hero and not pose.outlined):  # a melee hides the rings
        _draw_outline(canvas, pose, outline or pose.colour, pose.opacity)
    if hit and hit.flash and canvas.seconds < hit.born_s + max(hit.stop_s, _FLASH_S):
        _draw_image(canvas, pose, 0.6 if hit.stop_s else 0.2, Blend.ADD)
    if adorned:
        auras.draw_around(canvas, unit, pose.feet, pose.height_m, casting, front=True)


def draw_covered(canvas: WorldCanvas, poses: Sequence[PosedUnit]) -> None:
    """Shows each hero that stands behind others as an outline over them. `poses` are in the
    order in which they were drawn."""
    bodies = [pose.body for pose in poses]
    for depth, pose in enumerate(poses):
        if pose.is_living_hero:
            body, in_front = bodies[depth], bodies[depth + 1 :]
            parts = (body.clip(in_front[index]) for index in body.collidelistall(in_front))
            if sum(part.w * part.h for part in parts) > _COVERED_SHARE * body.w * body.h:
                colour = palette.TEAM_LIGHT[pose.unit.team]
                _draw_outline(canvas, pose, colour, _COVERED_OPACITY * pose.opacity)


def pick(
    poses: Sequence[PosedUnit], pixel: Pixel, px_per_m: int, avoid_team: int | None
) -> UnitScene | None:
    """A unit is an upright capsule. A hit on it beats a near miss, a walker beats a building, and
    then the front one wins."""
    ranked = []
    for depth, pose in enumerate(poses):
        unit, (x, feet_y), ground_y = pose.unit, pose.feet, pose.ground.y
        reach = (unit.radius / 1000 + _PICK_SLACK_M) * px_per_m
        if abs(pixel[0] - x) > reach or unit.action == _DEAD or unit.kind == UnitKind.FOUNTAIN:
            continue
        body = min(unit.radius / 1000, pose.height_m * _BODY_SHARE) * px_per_m
        crown = min(ground_y, feet_y - pose.height_m * px_per_m + body)
        miss = math.dist(pixel, (x, min(max(pixel[1], crown), ground_y)))
        if miss <= reach:
            hit = miss <= body and pixel[1] <= ground_y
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


def _hides_a_hero(building: PosedUnit, poses: Sequence[PosedUnit]) -> bool:
    """It then fades, as nobody should be able to hide behind a tower."""
    middle = building.box.inflate(-building.box.width // 3, 0)
    behind = (it for it in poses if it.unit.kind == _HERO and it.unit.y < building.unit.y)
    return any(middle.collidepoint(hero.box.center) for hero in behind)


def _room_aside_m(hero: UnitScene, view: View) -> float:
    """How far to the right a hero in the air is drawn, so that it and the heroes whom the toss
    lifts it in front of stay in sight. Its ring stays at its true place."""
    aside_m = 0.0
    for other in view.units:
        if other.kind == _HERO and other.id != hero.id and other.action != _DEAD:
            aloft = other.status & _AIRBORNE
            right_m, down_m = (hero.x - other.x) / 1000, (hero.y - other.y) / 1000
            if abs(right_m) < _CLEAR_M and abs(down_m - (0 if aloft else _TOSS_M)) < _CLEAR_M:
                room_m = (_CLEAR_M - abs(right_m)) / (2 if aloft else 1)
                aside_m += math.copysign(room_m, right_m or hero.id - other.id)
    return min(max(aside_m, -_CLEAR_M), _CLEAR_M)


def _opacity(unit: UnitScene, tick: float) -> float:
    if unit.action == _DEAD and unit.kind not in STRUCTURES:
        return min(1, _HERO_LIES_S + 1 - (tick - unit.action_tick) / TICK_RATE)
    if not unit.status:
        return 1
    if unit.kind in TRAPS_AND_WARDS:  # these are small, and as faint as a hero they would be lost
        return 0.75
    if unit.kind == _HERO and unit.status & _UNTARGETABLE:
        return 0.3
    return 0.4 if unit.status & _STEALTHED else 0.78 if unit.status & _IN_BUSH else 1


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
    canvas: WorldCanvas,
    unit: UnitScene,
    sprite: sprites.Sprite,
    opacity: float,
    offset_m: tuple[float, float] = (0, 0),
    own: bool = False,
    outlined: bool = False,
) -> PosedUnit:
    ground, metre, zoom = canvas.at(unit.x, unit.y), canvas.metre, canvas.camera.zoom
    x, y = ground.x + offset_m[0] * metre, ground.y + offset_m[1] * metre
    (image, (anchor_x, anchor_y)), flip = sprite, sprites.faces_left(unit)
    (width, height), height_m = image.size, sprites.height_m(unit.art)
    left = x - (width - anchor_x if flip else anchor_x) * zoom
    box = pygame.Rect(left, y - anchor_y * zoom, width * zoom, height * zoom)
    tall = height_m * metre
    body = pygame.Rect(x - tall * _BODY_SHARE, y - tall, 2 * tall * _BODY_SHARE, tall)
    dead = unit.action == _DEAD
    hero, low = unit.kind == _HERO and not dead, dead or unit.kind in _LOW
    colour = palette.HEALTH if own else _COLOURS[unit.team]
    figure = height_m, body, image, box, flip, opacity
    return PosedUnit(unit, ground, Vector2(x, y), *figure, own, outlined, hero, low, colour)


def _draw_image(
    canvas: WorldCanvas, pose: PosedUnit, opacity: float, blend: Blend = Blend.NORMAL
) -> None:
    box = pose.box
    canvas.frame.image(pose.image, box.topleft, box.size, opacity, NO_TINT, pose.flip, blend)


def _draw_outline(canvas: WorldCanvas, pose: PosedUnit, colour: Colour, opacity: float) -> None:
    line = sprites.outline(pose.image)
    wider = (line.width - pose.image.width) * canvas.camera.zoom
    box = pose.box.inflate(wider, wider)
    canvas.frame.image(line, box.topleft, box.size, opacity, colour, pose.flip)


def _draw_afterimages(canvas: WorldCanvas, pose: PosedUnit) -> None:
    back = Vector2(-0.6 * canvas.metre, 0).rotate(Vector2(pose.unit.facing).angle)
    for steps, opacity in ((2, 0.18), (1, 0.36)):
        _draw_image(canvas, replace(pose, box=pose.box.move(back * steps)), opacity)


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
