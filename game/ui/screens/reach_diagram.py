"""An ability's reach and shape on a strip of ground, to scale with the hero who casts it."""

import math
from functools import lru_cache

import pygame

from game.logic.model.scene import Action, Shape
from game.logic.rules.abilities import Ability, Wall
from game.render import palette, raster
from game.ui.canvas import Box, MenuCanvas
from game.ui.screens.figures import draw_figure

_UNITS_PER_M = 20
_TILT = 0.3  # the ground is seen at a slant
_MARGIN = 30
_LOOP_S = 1.8


def draw_reach(
    canvas: MenuCanvas, box: Box, ability: Ability, figure: str, team: int, time_s: float
) -> None:
    left, top, width, height = box
    shape, radius_mm = ability.footprint
    radius = radius_mm * _UNITS_PER_M / 1000
    overshoot = radius if shape == Shape.CIRCLE else 0
    start = _MARGIN if ability.range_mm and not ability.strikes_from_start else width / 2
    reach = min(ability.range_mm * _UNITS_PER_M / 1000, width - start - _MARGIN - overshoot)
    phase = time_s / _LOOP_S % 1
    grown = min(8, math.ceil(phase * 20)) / 8  # in a few steps, each of which is drawn only once
    colour = palette.to_hex(palette.signature(ability.key))
    ground = height * 0.62
    strikes_at = 0 if ability.strikes_from_start else reach
    outline, fill = (_outline(shape, strikes_at, radius, share) for share in (1, grown))
    walls = " ".join(_wall_path(step, reach) for step in ability.steps if isinstance(step, Wall))
    markup = (
        f'<g transform="translate({start} {ground}) scale(1 {_TILT})" fill="{colour}">'
        f'<path d="M0 0H{reach}" stroke="{colour}" stroke-width="3" stroke-dasharray="4 5"/>'
        f'<path d="{outline}" fill-opacity="0.18" stroke="{colour}" stroke-width="2"/>'
        f'<path d="{fill}" fill-opacity="0.45"/>'
        f'<path d="{walls}" fill="none" stroke="{colour}" stroke-width="{14 * grown}"/></g>'
    )
    canvas.plate(box, palette.BACKDROP, 170)
    rect = canvas.rect(box)
    canvas.surface.blit(_diagram_image(markup, width, rect.size), rect)
    if reach and ability.aim != "direction":
        target = ("minion_melee", 1 - team) if ability.aim != "ally" else ("kaida", team)
        draw_figure(canvas, *target, (left + start + reach, top + ground), _UNITS_PER_M, 0, -1)
    action = Action.CAST if phase < 0.4 else Action.IDLE
    feet = (left + start, top + ground)
    draw_figure(canvas, figure, team, feet, _UNITS_PER_M, phase * _LOOP_S, 1, action)


def _outline(shape: Shape, reach: float, radius: float, share: float) -> str:
    """An SVG path of the footprint, grown to `share` of its size."""
    if shape == Shape.LINE:
        return f"M0 {-max(radius, 6)}H{reach * share}V{max(radius, 6)}H0Z"
    if shape == Shape.CONE:
        return f"M0 0L{reach * share} {-radius * share}V{radius * share}Z"
    size = max(radius, _UNITS_PER_M) * share
    return f"M{reach - size} 0a{size} {size} 0 0 0 {2 * size} 0a{size} {size} 0 0 0 {-2 * size} 0Z"


def _wall_path(wall: Wall, reach: float) -> str:
    origin, scale = reach if wall.at == "aim" else 0, _UNITS_PER_M / 1000
    return "M" + "L".join(f"{origin + x * scale} {y * scale}" for x, y in wall.points_mm)


@lru_cache(maxsize=9)
def _diagram_image(markup: str, width: float, size: tuple[int, int]) -> pygame.Surface:
    return raster.rasterise(markup, (0, 0, width, width * size[1] / size[0]), size)
