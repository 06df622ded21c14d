"""Things in flight, with their trails, tethers and shadows."""

import math

from pygame import Vector2

from game.logic.model.scene import EffectScene, Point, Shape, UnitScene
from game.render import palette, sprites
from game.render.effects.canvas import CHEST_M, WorldCanvas, particle_seeds
from game.render.effects.footprint import Footprint, Patch
from game.render.effects.styles import EffectStyle, Tint, style_of
from game.render.effects.telegraphs import DANGER, lasts, threatens

_TRAIL_PARTICLES = 5
_PATH_SHOWN_MM = 4_500
_TRAIL_LENGTHS = 2.2  # of its missile
_LONGEST_TRAIL_M = 4.5
_ROPE = (217, 189, 134)


def muzzle_m(unit: UnitScene) -> float:
    """How far above the ground a unit's missiles leave."""
    return sprites.height_m(unit.art) * 0.85 if unit.kind in sprites.STRUCTURES else CHEST_M


def draw_missile_path(canvas: WorldCanvas, effect: EffectScene, viewer_team: int | None) -> None:
    """Red arrows on the ground ahead of a skillshot, as wide as what it hits."""
    way = Vector2(effect.to_x - effect.x, effect.to_y - effect.y)
    if effect.radius and way and threatens(effect, viewer_team):
        x, y = way.clamp_magnitude(_PATH_SHOWN_MM) + (effect.x, effect.y)  # noqa: RUF005
        patch = Patch(Shape.LINE, (effect.x, effect.y), (round(x), round(y)), effect.radius)
        area = Footprint(canvas, patch)
        area.shade(DANGER, 0.7, 1)
        area.outline(DANGER, 0.05)


def draw_missile(
    canvas: WorldCanvas, effect: EffectScene, origin: Point, source: UnitScene | None
) -> None:
    """`origin` is where the viewer first saw it."""
    style, tint = style_of(effect.art, effect.team)
    if not canvas.camera.shows(effect.x, effect.y, 12_000 if style.tether else 5_000):
        return
    here = Vector2(effect.x, effect.y)
    way = Vector2(effect.to_x, effect.to_y) - here
    flown_m = here.distance_to(origin) / 1000
    left_m = way.length() / 1000
    drop_m = muzzle_m(source) - CHEST_M if source else 0
    height_m = drop_m * left_m / (left_m + flown_m or 1)
    heading = way / 1000 + (0, height_m) if left_m > 0.1 else here - origin
    angle = heading.as_polar()[1]
    ahead = Vector2(canvas.metre, 0).rotate(angle)
    place = canvas.at(effect.x, effect.y) + canvas.up * (CHEST_M + height_m)

    if style.tether and source:
        _tether(canvas, style, tint, canvas.at(source.x, source.y) + canvas.up * CHEST_M, place)
    if not style.faint:
        canvas.glow(tint.colour, canvas.at(effect.x, effect.y), style.missile_m * 0.8, 0.4, 0.6)
        length_m = min(style.missile_m * _TRAIL_LENGTHS, _LONGEST_TRAIL_M, math.ceil(flown_m))
        canvas.trail(tint.colour, place, angle, length_m, style.missile_m * 0.5)
    if style.missile_m >= 1.4 and not style.tether:
        _shed_particles(canvas, effect, place, ahead, flown_m)
    middle = place - ahead * style.missile_m * 0.2
    canvas.sprite(style.missile, tint, middle, style.missile_m, angle)


def draw_anchor_tether(canvas: WorldCanvas, zone: EffectScene, source: UnitScene | None) -> None:
    """A unit hides the marker that is in it, so the tether is what shows where a recast goes."""
    style, tint = style_of(zone.art, zone.team)
    if style.marker and style.tether and source and zone.id > 0 and lasts(zone):
        caster, anchor = canvas.at(source.x, source.y), canvas.at(zone.x, zone.y)
        _tether(canvas, style, tint, caster + canvas.up * CHEST_M, anchor + canvas.up * CHEST_M)


def _shed_particles(
    canvas: WorldCanvas, effect: EffectScene, place: Vector2, ahead: Vector2, flown_m: float
) -> None:
    """Particles stay where the missile emitted them, a fixed distance apart."""
    style, tint = style_of(effect.art, effect.team)
    gap_m = style.missile_m * 0.36
    newest = int(flown_m / gap_m)
    for index in range(max(0, newest - _TRAIL_PARTICLES + 1), newest + 1):
        heading, size, _ = next(particle_seeds(effect.id + index, 1))
        behind_m = flown_m - index * gap_m
        age = behind_m / (gap_m * _TRAIL_PARTICLES)
        at = place - ahead * behind_m + heading * canvas.metre * style.missile_m * 0.22 * age
        canvas.sprite(style.particle, tint, at, (0.35 + 0.3 * size) * (1 - age))


def _tether(
    canvas: WorldCanvas, style: EffectStyle, tint: Tint, caster: Vector2, head: Vector2
) -> None:
    links = max(2, round(caster.distance_to(head) / canvas.metre / 0.26))
    across = Vector2(0, canvas.metre).rotate((head - caster).as_polar()[1])
    sway_m = 0.13 if style.tether == "vine" else 0
    points = [
        head.lerp(caster, n / links) + across * sway_m * math.sin(n * 0.9) for n in range(links + 1)
    ]
    canvas.line(palette.INK, points, 0.08 if style.tether == "chain" else 0.14)
    if style.tether == "rope":
        canvas.line(_ROPE, points, 0.07)
    elif style.tether == "vine":
        canvas.line(tint.colour, points, 0.08)
        for index, point in enumerate(points[2::3]):
            leaf = point + across * 0.16 * (-1) ** index
            canvas.sprite(style.particle, tint, leaf, 0.36, index * 90)
    else:
        for point in points:
            canvas.ring(palette.INK, point, 0.14, 0.1)
            canvas.ring(palette.SHIELD, point, 0.115, 0.05)
