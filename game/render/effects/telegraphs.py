"""Warnings and zones on the ground.

The rim says whose it is: what can hurt the viewer is red, heavy and toothed, so it differs by shape
as well as by colour. The inside says which ability it is, and fills up until it strikes.
"""

import math

from pygame import Vector2

from game.logic.model.scene import EffectScene, Shape
from game.render import palette
from game.render.effects.canvas import WorldCanvas, ease_out, particle_seeds
from game.render.effects.footprint import Footprint, Patch, shows
from game.render.effects.styles import EffectStyle, Tint, style_of
from game.render.effects.swirls import draw_blades, draw_whirlpool
from game.version import TICK_RATE

DANGER = (255, 52, 64)
_DANGER_DARK = (96, 8, 28)
_FRIENDLY = (190, 236, 255)
_ONE_BLOW_TICKS = 6  # a single blow stays in the scene briefly, so that its shape is known
_FALL_S = 0.55


def patch_of(effect: EffectScene) -> Patch:
    return Patch(effect.shape, (effect.x, effect.y), (effect.to_x, effect.to_y), effect.radius)


def lasts(effect: EffectScene) -> bool:
    """Whether it stays as a zone once it has struck."""
    return effect.end_tick - effect.strike_tick > _ONE_BLOW_TICKS


def threatens(effect: EffectScene, viewer_team: int | None) -> bool:
    hostile = viewer_team not in (None, effect.team)
    return hostile and not style_of(effect.art, effect.team)[0].harmless


def draw_ground_effect(canvas: WorldCanvas, effect: EffectScene, viewer_team: int | None) -> None:
    patch = patch_of(effect)
    tick = canvas.seconds * TICK_RATE
    # The warning of a leap ends where it strikes, and stays for as long as the flight takes.
    struck = effect.strike_tick <= tick and effect.strike_tick < effect.end_tick
    if (struck and not lasts(effect)) or not shows(canvas, patch):
        return
    style, tint = style_of(effect.art, effect.team)
    area = Footprint(canvas, patch)
    danger = threatens(effect, viewer_team)
    rim = DANGER if danger else palette.TEAM[effect.team] if viewer_team is None else _FRIENDLY
    if style.harmless:  # no rim, as there is nothing to step out of
        if not style.decal:
            area.shade(tint.colour, 0.12)
        _decorate(canvas, area, style, tint, 0.5)
        return
    if not struck:
        due = max(0, tick - effect.start_tick) / max(1, effect.strike_tick - effect.start_tick)
        due = min(due, 1)
        paint = DANGER if danger else tint.colour
        if danger or not area.round:
            area.shade(paint, 0.2)
        area.fill(paint, 0.26 if danger else 0.2, due)
        _decorate(canvas, area, style, tint, 0.75)
    else:
        grown = ease_out((tick - effect.strike_tick) / 4)
        if danger or style.sprout or not (style.decal or style.swirl):
            area.shade(tint.colour, 0.22)
        _decorate(canvas, area, style, tint, 1 if danger else 0.75)
        _zone_particles(canvas, area, style, tint, effect.id, grown)
    if danger:
        area.outline(_DANGER_DARK, 0.14)
        _teeth(canvas, area)
    area.outline(rim, 0.08 if danger else 0.04)


def draw_falling(canvas: WorldCanvas, effect: EffectScene) -> None:
    """The meteor or shell on its way down to a warning."""
    style, tint = style_of(effect.art, effect.team)
    left_s = effect.strike_tick / TICK_RATE - canvas.seconds
    if style.falls and 0 < left_s < _FALL_S and shows(canvas, patch_of(effect)):
        way = Vector2(0.45, 1).normalize() * canvas.metre
        away_m = style.missile_m * 0.2 + 11 * left_s / _FALL_S
        place = canvas.at(effect.x, effect.y) - way * away_m
        canvas.glow(tint.colour, place, style.missile_m * 0.7, 0.5)
        canvas.sprite(style.missile, tint, place, style.missile_m, way.as_polar()[1])


def _decorate(
    canvas: WorldCanvas, area: Footprint, style: EffectStyle, tint: Tint, opacity: float
) -> None:
    if not area.round:
        size_m = min(area.radius_m * 1.2, 0.7)
        count = min(round(area.length_m / 1.3), 12)
        for index in range(count):
            share = (index + canvas.seconds * 2 % 1) / count
            place = area.start + area.ahead * (0.5 + (area.length_m - 1) * share)
            canvas.sprite("chevron", tint, place, size_m, area.angle_deg + 90)
    elif style.decal:
        canvas.decal(style.decal, tint, area.start, area.radius_m, opacity)
    elif style.swirl == "blades":
        draw_blades(canvas, tint, area.start, area.radius_m, canvas.seconds * 700, 1)
    elif style.swirl == "whirlpool":
        draw_whirlpool(canvas, tint, area.start, area.radius_m, canvas.seconds * 190)


def _zone_particles(
    canvas: WorldCanvas, area: Footprint, style: EffectStyle, tint: Tint, seed: int, grown: float
) -> None:
    count = min(round(area.area_m2 * 0.7) + 3, 14 if style.sprout else 7)
    for index, (heading, phase, size) in enumerate(particle_seeds(seed, count)):
        place = area.place_at(heading, (index + 0.5) / count * 0.8)
        age = (canvas.seconds * 1.1 + phase) % 1
        if style.sprout:
            size_m = (0.65 + 0.35 * size + 0.07 * math.sin(age * 2 * math.tau)) * grown
            canvas.sprite(style.sprout, tint, place + canvas.up * size_m * 0.4, size_m)
        else:
            size_m = 0.45 * math.sin(math.pi * age) * grown
            canvas.sprite(style.particle, tint, place + canvas.up * age * 0.8, size_m)


def _teeth(canvas: WorldCanvas, area: Footprint) -> None:
    """Points on the rim that face inward."""
    if area.round:
        count = max(8, round(area.radius_m * 6))
        inward = [Vector2(canvas.metre, 0).rotate(360 * n / count) for n in range(count)]
        roots = [(area.start - way * area.radius_m, way) for way in inward]
    elif area.shape == Shape.CONE:
        roots = [(root, (area.start - root) / (area.length_m or 1)) for root in area.arc(1)[1:-1:2]]
    else:
        roots = [
            (area.start + area.ahead * (step + 0.5) - way * area.radius_m, way)
            for step in range(min(int(area.length_m), 30))
            for way in (area.aside, -area.aside)
        ]
    depth_m = min(0.26, area.radius_m * 0.35)
    for root, way in roots:
        across = way.rotate(90) * depth_m * 0.6
        canvas.polygon(DANGER, (root - across, root + way * depth_m, root + across), 1)
