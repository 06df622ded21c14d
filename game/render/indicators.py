"""Indicators on the battlefield: aim, ranges, click markers, pings and a tower's target."""

import math
from itertools import product

from pygame import Vector2

from game.logic.model.scene import Action, Shape, UnitKind, UnitScene
from game.render import icons, palette
from game.render.effects.canvas import CHEST_M, WorldCanvas, ease_out
from game.render.effects.footprint import Footprint, Patch
from game.render.effects.missiles import muzzle_m
from game.render.effects.styles import tint_of
from game.render.effects.telegraphs import DANGER
from game.render.overlays import CLICK_S, PING_COLOURS, PING_S, Aim, Click, Ping
from game.render.sprites import STRUCTURES
from game.render.walls import draw_plan

_AIM = (120, 226, 255)
_AIM_EDGE = (20, 70, 120)
IMAGES = (
    *product(("target", "spark"), map(tint_of, (_AIM, palette.TEXT_DIM))),
    *product(["chevron"], map(tint_of, (palette.DANGER, palette.GOOD))),
    ("target", tint_of(DANGER)),
)
_TOWER_WARNING_MM = 3_500  # a tower's range fades in as the hero comes this near to it


def draw_range(canvas: WorldCanvas, unit: UnitScene, range_mm: int, colour: palette.Colour) -> None:
    middle = canvas.at(unit.x, unit.y)
    canvas.ring(palette.mix(colour, palette.INK, 0.55), middle, range_mm / 1000 + 0.02, 0.07)
    canvas.ring(colour, middle, range_mm / 1000, 0.035)


def draw_aim(canvas: WorldCanvas, hero: UnitScene, aim: Aim) -> None:
    colour = _AIM if aim.ready else palette.TEXT_DIM
    tint = tint_of(colour)
    here = Vector2(hero.x, hero.y)
    way = aim.cursor - here
    if aim.range_mm:
        draw_range(canvas, hero, aim.range_mm, colour)
    for points, radius_mm in aim.walls:
        draw_plan(canvas, points, radius_mm, colour)
    if aim.shape is None:
        return
    if aim.shape == Shape.MISSILE:
        canvas.sprite("target", tint, canvas.at(*aim.cursor), 1.8, canvas.seconds * 90 % 90)
        return
    reach_mm = min(way.length(), aim.range_mm) if aim.shape == Shape.CIRCLE else aim.range_mm
    x, y = here + Vector2(reach_mm, 0).rotate(way.as_polar()[1])
    end = round(x), round(y)
    start = end if aim.shape == Shape.CIRCLE else (hero.x, hero.y)
    area = Footprint(canvas, Patch(aim.shape, start, end, max(aim.radius_mm, 300)))
    area.shade(colour, 0.9)
    area.outline(_AIM_EDGE, 0.14)  # light blue alone is lost on paving
    area.outline(tint.light, 0.06)
    if area.round:
        canvas.sprite("spark", tint, area.start, 0.5)


def draw_click(canvas: WorldCanvas, click: Click) -> None:
    age = click.age_s / CLICK_S
    if 0 <= age < 1:
        tint = tint_of(palette.DANGER if click.attack else palette.GOOD)
        middle = canvas.at(*click.at)
        for angle in (45, 135, 225, 315):
            out = Vector2(canvas.metre * (0.62 - 0.42 * ease_out(age)), 0).rotate(angle)
            canvas.sprite("chevron", tint, middle + out, 0.4 * (1 - age**3), angle - 90)


def draw_ping(canvas: WorldCanvas, ping: Ping) -> None:
    if 0 <= ping.age_s < PING_S and canvas.camera.shows(*ping.at, 3000):
        colour, middle = PING_COLOURS[ping.kind], canvas.at(*ping.at)
        opacity = min(1, 3 * (PING_S - ping.age_s))
        for lag in (0, 0.5):
            wave = (ping.age_s + lag) % 1
            canvas.ring(colour, middle, 0.2 + 1.5 * ease_out(wave), 0.1, opacity * (1 - wave))
        bounce_m = 0.7 + 0.5 * abs(math.sin(ping.age_s * 6)) * math.exp(-1.5 * ping.age_s)
        icon = icons.icon(f"ping_{ping.kind.name.lower()}", canvas.label_metre)
        canvas.put(icon, middle + canvas.up * bounce_m, opacity)


def draw_tower_range(canvas: WorldCanvas, tower: UnitScene, hero: UnitScene) -> None:
    """Amber while the tower is busy with others, and red once it is after this hero."""
    if tower.team == hero.team or not _is_armed(tower) or hero.action == Action.DEAD:
        return
    reach_mm = tower.attack_range + tower.radius + hero.radius
    outside_mm = math.hypot(tower.x - hero.x, tower.y - hero.y) - reach_mm
    if outside_mm < _TOWER_WARNING_MM:
        nearness = min(1, 1.4 * (1 - outside_mm / _TOWER_WARNING_MM))
        colour = DANGER if tower.target in (0, hero.id) and outside_mm < 0 else palette.WARNING
        middle = canvas.at(tower.x, tower.y)
        canvas.ring(colour, middle, reach_mm / 1000, 0.45, 0.2 * nearness)
        canvas.ring(colour, middle, reach_mm / 1000, 0.06 * nearness)


def draw_tower_beam(
    canvas: WorldCanvas, tower: UnitScene, target: UnitScene, viewer_team: int | None
) -> None:
    """Red only on a hero of the viewer's team, since red means danger."""
    if _is_armed(tower) and canvas.camera.shows(target.x, target.y, tower.attack_range):
        urgent = target.kind == UnitKind.HERO and tower.team != viewer_team
        muzzle = canvas.at(tower.x, tower.y) + canvas.up * muzzle_m(tower)
        ends = muzzle, canvas.at(target.x, target.y) + canvas.up * CHEST_M
        canvas.line(DANGER if urgent else palette.TEAM[tower.team], ends, 0.08 if urgent else 0.03)
        if urgent:
            canvas.line(palette.WHITE, ends, 0.02)
            canvas.sprite("target", tint_of(DANGER), ends[1], 1.5, canvas.seconds * 120 % 90)
        canvas.glow(palette.TEAM[tower.team], muzzle, 1.0, 0.7)


def _is_armed(unit: UnitScene) -> bool:
    return unit.kind in STRUCTURES and unit.action != Action.DEAD and unit.attack_range > 0
