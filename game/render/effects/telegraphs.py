"""Warnings and zones on the ground.

What can hurt the viewer has a red, toothed rim, so it differs by shape as well as by colour. Until
it strikes, the rim is drawn over the heroes too, and the inside, which says which ability it is,
fills up.
"""

import math

from pygame import Vector2

from game.logic.model.scene import EffectScene, Shape
from game.render import palette
from game.render.effects.canvas import WorldCanvas, ease_out, particle_seeds
from game.render.effects.footprint import Footprint, Patch, shows
from game.render.effects.styles import EffectStyle, Tint, style_of
from game.render.effects.swirls import draw_blades, draw_flock, draw_whirlpool
from game.version import TICK_RATE

DANGER = (255, 52, 64)
_DANGER_DARK = (96, 8, 28)
DANGER_TINT = Tint(DANGER, (255, 190, 170))
_DUE = (255, 120, 110)  # the ring that reaches a danger's rim as it strikes
_ONE_BLOW_TICKS = 6  # a single blow stays in the scene briefly, so that its shape is known
_FALL_S = 0.55
_MARKER_M = 1.7
_RAIN_FROM_M = 2.4


def patch_of(effect: EffectScene) -> Patch:
    return Patch(effect.shape, (effect.x, effect.y), (effect.to_x, effect.to_y), effect.radius)


def lasts(effect: EffectScene) -> bool:
    """Whether it stays as a zone once it has struck."""
    return effect.end_tick - effect.strike_tick > _ONE_BLOW_TICKS


def threatens(effect: EffectScene, viewer_team: int | None) -> bool:
    hostile = viewer_team not in (None, effect.team)
    return hostile and not style_of(effect.art, effect.team)[0].harmless


def is_shown(canvas: WorldCanvas, effect: EffectScene) -> bool:
    """A single blow's warning ends as it strikes."""
    return (lasts(effect) or not has_struck(canvas, effect)) and shows(canvas, patch_of(effect))


def draw_ground_effect(canvas: WorldCanvas, effect: EffectScene, viewer_team: int | None) -> None:
    """All of it that lies under the units."""
    style, tint = style_of(effect.art, effect.team)
    area, tick = Footprint(canvas, patch_of(effect)), canvas.seconds * TICK_RATE
    danger = threatens(effect, viewer_team)
    if style.marker and lasts(effect):
        canvas.sprite(style.marker, tint, area.start + canvas.up * 0.4 * _MARKER_M, _MARKER_M)
        return
    if style.harmless:  # no rim, as there is nothing to step out of
        if not style.decal:
            canvas.wave(tint.colour, area.start, area.radius_m, 0.6)
        _decorate(canvas, area, style, tint, 0.55)
        return
    # An ally's fire is as warm in colour as an enemy's, so a rim says whose it is.
    rim = palette.TEAM[effect.team] if viewer_team is None or (area.round and not danger) else None
    if has_struck(canvas, effect):
        grown = ease_out((tick - effect.strike_tick) / 4)
        area.draw_static(_paint_area, tint, 0, rim, style.lit, style.decal)
        if not (area.round and style.decal):
            _decorate(canvas, area, style, tint, 0.9)
        _zone_particles(canvas, area, style, tint, effect.id, grown)
    else:
        due = max(0, tick - effect.start_tick) / max(1, effect.strike_tick - effect.start_tick)
        due = min(due, 1)
        warning = DANGER_TINT if danger else tint
        area.draw_static(_paint_area, warning, 0 if area.round else due, rim, False, "")
        _decorate(canvas, area, style, tint, 0.4 + 0.5 * due)
        if area.round:
            canvas.wave(DANGER if danger else palette.WHITE, area.start, area.radius_m * due, 1)
            if danger:
                canvas.ring(_DUE, area.start, area.radius_m * due, 0.05)


def draw_danger_rim(canvas: WorldCanvas, effect: EffectScene) -> None:
    Footprint(canvas, patch_of(effect)).draw_static(_paint_danger_rim)


def _paint_area(
    canvas: WorldCanvas,
    area: Footprint,
    tint: Tint,
    due: float,
    rim: palette.Colour | None,
    lit: bool,
    decal: str,
) -> None:
    area.shade(tint.colour, 0.9, due)
    if area.round and lit:
        canvas.glow(tint.colour, area.start, area.radius_m * 1.1, 0.6)
    if area.round and decal:
        canvas.decal(decal, tint, area.start, area.radius_m, 0.9)
    if rim:
        area.outline(rim, 0.06)


def _paint_danger_rim(canvas: WorldCanvas, area: Footprint) -> None:
    width_m = max(0.07, 2 / canvas.metre)
    area.outline(_DANGER_DARK, 2 * width_m)
    if area.round:
        canvas.decal("teeth", DANGER_TINT, area.start, area.radius_m, 1)
    else:
        _teeth(canvas, area)
    area.outline(DANGER, width_m)


def draw_falling(canvas: WorldCanvas, effect: EffectScene) -> None:
    """The meteor or shell on its way down to a warning."""
    style, tint = style_of(effect.art, effect.team)
    left_s = effect.strike_tick / TICK_RATE - canvas.seconds
    if style.falls and 0 < left_s < _FALL_S and shows(canvas, patch_of(effect)):
        way = Vector2(0.45, 1).normalize() * canvas.metre
        away_m = style.missile_m * 0.2 + 11 * left_s / _FALL_S
        place = canvas.at(effect.x, effect.y) - way * away_m
        canvas.trail(tint.colour, place, way.angle, style.missile_m * 1.8, style.missile_m * 0.8)
        canvas.sprite(style.missile, tint, place, style.missile_m, way.angle)


def has_struck(canvas: WorldCanvas, effect: EffectScene) -> bool:
    # The warning of a leap ends where it strikes, and stays for as long as the flight takes.
    return effect.strike_tick <= canvas.seconds * TICK_RATE and effect.strike_tick < effect.end_tick


def _decorate(
    canvas: WorldCanvas, area: Footprint, style: EffectStyle, tint: Tint, opacity: float
) -> None:
    if not area.round:
        _drift(canvas, area, style, tint)
    elif style.decal:
        canvas.decal(style.decal, tint, area.start, area.radius_m, opacity)
    elif style.swirl == "blades":
        draw_blades(canvas, tint, area.start, area.radius_m, canvas.seconds * 700, 1)
    elif style.swirl == "whirlpool":
        draw_whirlpool(canvas, tint, area.start, area.radius_m, canvas.seconds * 190)
    elif style.swirl == "flock":
        draw_flock(canvas, style.missile, tint, area.start, area.radius_m, canvas.seconds * 170)


def _drift(canvas: WorldCanvas, area: Footprint, style: EffectStyle, tint: Tint) -> None:
    """The ability's particles run along a line or a cone, which shows what it is."""
    for index, (heading, _, size) in enumerate(particle_seeds(0, 5)):
        share = (index / 5 + canvas.seconds * 1.2) % 1
        size_m = (0.4 + 0.2 * size) * math.sin(math.pi * share)
        canvas.sprite(style.particle, tint, area.place_at(heading, share), size_m)


def _zone_particles(
    canvas: WorldCanvas, area: Footprint, style: EffectStyle, tint: Tint, seed: int, grown: float
) -> None:
    count = min(round(area.area_m2 * 0.7) + 3, 11 if style.sprout or style.rains else 6)
    for index, (heading, phase, size) in enumerate(particle_seeds(seed, count)):
        place = area.place_at(heading, (index + 0.5) / count * 0.8)
        age = (canvas.seconds * 1.1 + phase) % 1
        if style.rains:
            fallen = (canvas.seconds * 2 + phase) % 1
            size_m = 0.55 * min(1, 5 * fallen) * grown
            canvas.sprite(
                style.particle, tint, place + canvas.up * _RAIN_FROM_M * (1 - fallen), size_m
            )
        elif style.sprout:
            size_m = (0.65 + 0.35 * size + 0.07 * math.sin(age * 2 * math.tau)) * grown
            canvas.sprite(style.sprout, tint, place + canvas.up * size_m * 0.4, size_m)
        else:
            size_m = 0.45 * math.sin(math.pi * age) * grown
            canvas.sprite(style.particle, tint, place + canvas.up * age * 0.8, size_m)


def _teeth(canvas: WorldCanvas, area: Footprint) -> None:
    """Points on the rim of a line or a cone that face inward."""
    if area.shape == Shape.CONE:
        roots = [(root, (area.start - root) / (area.length_m or 1)) for root in area.arc(1)[1:-1]]
    else:
        roots = [
            (area.start + area.ahead * (step + 0.7) - way * area.radius_m, way)
            for step in range(0, min(int(area.length_m), 30), 2)
            for way in (area.aside, -area.aside)
        ]
    depth_m = min(0.26, area.radius_m * 0.35)
    for root, way in roots:
        across = way.rotate(90) * depth_m * 0.6
        canvas.polygon(DANGER, (root - across, root + way * depth_m, root + across), 1)
