"""An arrow that points at a place on the map, a unit, or a part of the HUD."""

import math

import pygame
from pygame import Vector2

from game.logic.model.scene import Point, UnitKind, UnitScene
from game.render import palette, sprites
from game.render.camera import Camera
from game.ui.match.hud.hero_bar import HEIGHT as BAR_HEIGHT
from game.ui.match.hud.minimap import Minimap
from game.ui.match.toolkit.canvas import HudCanvas

_ARROW_PARTS = (((0, 0), (-26, -20), (-26, 20)), ((-25, -8), (-25, 8), (-48, 8), (-48, -8)))
_PLACE_MM = 1400  # the radius of the ring on the ground
_ABOVE_BAR_MM, _ABOVE_NAME_MM = 400, 1500  # from the top of a head
_TOP, _SIDE = 110, 40  # of the window, where an arrow would be hidden or missed
_FROM_MIDDLE = 210  # of an arrow toward what is out of sight
_DOWN = Vector2(0, 1)


def point_at_map(
    canvas: HudCanvas, camera: Camera, minimap: Minimap, target: Point | UnitScene, now_s: float
) -> None:
    """What is out of sight or under the HUD gets an arrow toward it, and a ring on the minimap."""
    if isinstance(target, UnitScene):
        at, radius_mm = (target.x, target.y), target.radius + 450
        above_mm = _ABOVE_NAME_MM if target.kind == UnitKind.HERO else _ABOVE_BAR_MM
        height_mm = sprites.height_m(target.art) * 1000 + above_mm
    else:
        at, radius_mm, height_mm = target, _PLACE_MM, 0
    feet, pulse = Vector2(camera.to_screen(*at)), now_s % 1
    clear = canvas.rect((_SIDE, 0, canvas.width - 2 * _SIDE, canvas.height - BAR_HEIGHT))
    covered = canvas.region_at(camera.to_screen(*at))
    if covered or not clear.collidepoint(feet) or feet.y < canvas.px(_TOP):
        middle = Vector2(camera.size) / 2
        way = (feet - middle).normalize() if feet != middle else _DOWN
        _draw_arrow(canvas, middle + way * canvas.px(_FROM_MIDDLE), way, now_s)
        canvas.frame.ring(minimap.to_screen(at), canvas.px(8 + 8 * pulse), 2, palette.GOLD)
        return
    for reach, opacity in ((1, 1), (1 + pulse / 2, 1 - pulse)):
        radius_px = camera.to_px(radius_mm * reach)
        canvas.frame.ring(feet, radius_px, canvas.px(3), palette.GOLD, opacity)
    tip = feet - _DOWN * camera.to_px(height_mm)
    if tip.y < canvas.px(_TOP):
        _draw_arrow(canvas, feet + _DOWN * camera.to_px(radius_mm), -_DOWN, now_s)
    else:
        _draw_arrow(canvas, tip, _DOWN, now_s)


def point_at_hud(canvas: HudCanvas, rect: pygame.Rect, now_s: float) -> None:
    margin = canvas.px(8)
    canvas.frame.outline(rect.inflate(margin, margin), palette.GOLD, canvas.px(3))
    _draw_arrow(canvas, Vector2(rect.centerx, rect.top - margin), _DOWN, now_s)


def _draw_arrow(canvas: HudCanvas, tip: Vector2, way: Vector2, now_s: float) -> None:
    tip, angle = tip - way * canvas.px(6 + 6 * math.sin(now_s * 6)), way.as_polar()[1]
    parts = [
        [tip + Vector2(corner).rotate(angle) * canvas.scale for corner in part]
        for part in _ARROW_PARTS
    ]
    for corners in parts:
        canvas.frame.line([*corners, corners[0]], palette.INK, canvas.px(5))
    for corners in parts:
        canvas.frame.polygon(corners, palette.GOLD)
