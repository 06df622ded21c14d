"""Temporary walls: a warning on the ground, and then a low solid with its team's rim."""

import math
from collections.abc import Sequence
from itertools import pairwise

from pygame import Vector2

from game.logic.model.scene import EffectScene, Point
from game.render import palette
from game.render.effects.canvas import WorldCanvas, ease_out, particle_seeds
from game.render.effects.footprint import shows
from game.render.effects.styles import style_of
from game.render.effects.telegraphs import DANGER, has_struck, patch_of, threatens
from game.render.palette import Colour
from game.version import TICK_RATE

_HEIGHT_M = 0.85  # low, since heroes are drawn over it
_RISE_TICKS, _SINK_TICKS = 3, 4
_MOST_SPROUTS = 8
_CAP_DEGREES = range(-90, 91, 36)


def draw_plan(canvas: WorldCanvas, points: Sequence[Point], radius_mm: int, colour: Colour) -> None:
    """The ground that a wall through these points will cover."""
    for start, end in pairwise(points):
        outline = _outline(canvas, canvas.at(*start), canvas.at(*end), radius_mm / 1000)
        canvas.polygon(colour, outline, 0.35)
        canvas.line(palette.mix(colour, palette.INK, 0.65), [*outline, outline[0]], 0.13)
        canvas.line(colour, [*outline, outline[0]], 0.06)


def draw_walls(canvas: WorldCanvas, walls: Sequence[EffectScene], viewer_team: int | None) -> None:
    """Each layer is drawn for all the parts in turn, so that the parts of one wall join."""
    walls = [wall for wall in walls if shows(canvas, patch_of(wall))]
    standing = [wall for wall in walls if has_struck(canvas, wall)]
    for wall in walls:
        if wall not in standing:
            _draw_warning(canvas, wall, viewer_team)
    for wall in standing:
        canvas.polygon(palette.TEAM[wall.team], _section(canvas, wall, 0, 0.16), 0.85)
    for wall in standing:
        side = palette.mix(_colour(wall), palette.INK, 0.92)
        for share in (0, 0.33, 0.66):
            canvas.polygon(side, _section(canvas, wall, share, 0.02), 1)
    for wall in standing:
        canvas.polygon(palette.TEAM[wall.team], _section(canvas, wall, 1, 0.03), 1)
    for wall in standing:
        top = palette.mix(_colour(wall), palette.INK, 0.76)
        canvas.polygon(top, _section(canvas, wall, 1, -0.04), 1)
    for wall in standing:
        _draw_streaks(canvas, wall)
    for wall in standing:
        _draw_sprouts(canvas, wall)


def _draw_warning(canvas: WorldCanvas, wall: EffectScene, viewer_team: int | None) -> None:
    """It fills from one end to the other as the wall is about to rise."""
    start, end = (wall.x, wall.y), (wall.to_x, wall.to_y)
    colour = DANGER if threatens(wall, viewer_team) else palette.TEAM[wall.team]
    draw_plan(canvas, (start, end), wall.radius, colour)
    age_ticks = canvas.seconds * TICK_RATE - wall.start_tick
    due = min(max(age_ticks / max(1, wall.strike_tick - wall.start_tick), 0), 1)
    first, last = canvas.at(*start), canvas.at(*end)
    filled = _outline(canvas, first, first.lerp(last, due), wall.radius / 1000 * 0.7)
    canvas.polygon(palette.mix(_colour(wall), palette.INK, 0.85), filled, 0.85)


def _draw_streaks(canvas: WorldCanvas, wall: EffectScene) -> None:
    """Light lines along its top. They shorten as its time runs out."""
    start, end = _ends(canvas, wall, 1)
    aside = Vector2(0, wall.radius / 1000 * canvas.metre).rotate((end - start).angle)
    left = (wall.end_tick - canvas.seconds * TICK_RATE) / max(1, wall.end_tick - wall.strike_tick)
    for index, (_, begins, length) in enumerate(particle_seeds(wall.strike_tick, 4)):
        across, first = aside * (index * 0.36 - 0.54), 0.25 * begins
        last = first + (0.45 + 0.3 * length) * min(max(left, 0), 1)
        ends = start.lerp(end, first) + across, start.lerp(end, last) + across
        canvas.line(palette.mix(_colour(wall), palette.INK, 0.5 * length), ends, 0.045)


def _draw_sprouts(canvas: WorldCanvas, wall: EffectScene) -> None:
    """A row along its top, which shows what it is made of."""
    style, tint = style_of(wall.art, wall.team)
    if not style.sprout:
        return
    start, end = sorted(_ends(canvas, wall, 1), key=lambda place: place.y)
    count = min(round(start.distance_to(end) / canvas.metre) + 1, _MOST_SPROUTS)
    for index, (_, phase, size) in enumerate(particle_seeds(wall.strike_tick, count)):
        sway = 0.08 * math.sin(canvas.seconds * 5 + phase * math.tau)
        size_m = (0.85 + 0.3 * size + sway) * _grown(canvas, wall)
        place = start.lerp(end, (index + 0.5) / count) + canvas.up * size_m * 0.3
        canvas.sprite(style.sprout, tint, place, size_m)


def _grown(canvas: WorldCanvas, wall: EffectScene) -> float:
    tick = canvas.seconds * TICK_RATE
    risen, left = (tick - wall.strike_tick) / _RISE_TICKS, (wall.end_tick - tick) / _SINK_TICKS
    return ease_out(min(risen, left))


def _colour(wall: EffectScene) -> Colour:
    return style_of(wall.art, wall.team)[1].colour


def _ends(canvas: WorldCanvas, wall: EffectScene, share: float) -> tuple[Vector2, Vector2]:
    """Of its middle line, at a share of its present height."""
    up = canvas.up * (_HEIGHT_M * _grown(canvas, wall) * share)
    return canvas.at(wall.x, wall.y) + up, canvas.at(wall.to_x, wall.to_y) + up


def _section(canvas: WorldCanvas, wall: EffectScene, share: float, wider_m: float) -> list[Vector2]:
    return _outline(canvas, *_ends(canvas, wall, share), wall.radius / 1000 + wider_m)


def _outline(canvas: WorldCanvas, start: Vector2, end: Vector2, radius_m: float) -> list[Vector2]:
    """A capsule."""
    out = Vector2(radius_m * canvas.metre, 0).rotate((end - start).angle)
    caps = [out.rotate(degrees) for degrees in _CAP_DEGREES]
    return [end + cap for cap in caps] + [start - cap for cap in caps]
