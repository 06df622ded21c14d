"""What lies on the ground under summons, traps and wards, and the circle of true sight."""

import math

from pygame import Vector2

from game.logic.model.scene import Action, PlacedScene, UnitKind, UnitScene
from game.logic.rules import Rules
from game.logic.rules.abilities import Ward
from game.logic.rules.effects import TrueSight
from game.presentation.view import View
from game.render import palette
from game.render.effects.canvas import WorldCanvas
from game.render.effects.telegraphs import DANGER, DANGER_TINT
from game.version import TICK_RATE

_PLACED = UnitKind.SUMMON, UnitKind.TRAP, UnitKind.WARD
_TRUE_SIGHT = (255, 150, 220)
_TIMER_STEPS = 24


class PlacedMarks:
    def __init__(self, rules: Rules) -> None:
        self._true_sight_mm: dict[str, int] = {}  # by the key in a unit's `buffs`
        for key, steps in rules.steps.items():
            for step in steps:
                if isinstance(step, Ward) and step.true_sight_mm:
                    self._true_sight_mm[key] = step.true_sight_mm
                for effect in step.effects:
                    if isinstance(effect, TrueSight):
                        self._true_sight_mm[key] = effect.radius_mm

    def draw(self, canvas: WorldCanvas, view: View) -> None:
        """A view has the timers of its own team's units only."""
        timers = {it.unit: it for hero in view.heroes for it in hero.placed}
        for unit in view.units:
            if unit.kind in _PLACED and canvas.camera.shows(unit.x, unit.y, 2500):
                _draw_base(canvas, unit, timers.get(unit.id), view.team)
            for key in unit.buffs:
                if key in self._true_sight_mm and unit.action != Action.DEAD:
                    _draw_true_sight(canvas, unit, self._true_sight_mm[key])


def _draw_base(
    canvas: WorldCanvas, unit: UnitScene, timer: PlacedScene | None, viewer_team: int | None
) -> None:
    """A ring in its team's colour, whose bright part is the time that it has left.

    A trap's ring is the circle that springs it. It grows as the trap arms, and an enemy's is red.
    """
    middle, tick = canvas.at(unit.x, unit.y), canvas.seconds * TICK_RATE
    radius_m = unit.radius / 1000 + (0 if unit.kind == UnitKind.TRAP else 0.12)
    if unit.kind == UnitKind.TRAP and viewer_team not in (None, unit.team):
        canvas.ring(DANGER, middle, radius_m, radius_m, 0.2)
        canvas.decal("teeth", DANGER_TINT, middle, radius_m, 1)
        canvas.ring(DANGER, middle, radius_m, 0.07)
        return
    colour = palette.TEAM[unit.team]
    canvas.ring(palette.TEAM_DARK[unit.team] if timer else colour, middle, radius_m + 0.04, 0.08)
    if timer and tick < timer.armed_tick:
        armed_m = radius_m * _share(tick, timer.start_tick, timer.armed_tick)
        canvas.ring(palette.WHITE, middle, armed_m, armed_m, 0.35)
    elif timer:
        canvas.ring(colour, middle, radius_m, radius_m, 0.2)
        left = 1 - _share(tick, timer.start_tick, timer.end_tick)
        steps = math.ceil(left * _TIMER_STEPS) or 1
        top = canvas.up * radius_m
        arc = [middle + top.rotate(-360 * left * step / steps) for step in range(steps + 1)]
        canvas.line(palette.TEAM_LIGHT[unit.team], arc, 0.07)


def _draw_true_sight(canvas: WorldCanvas, unit: UnitScene, radius_mm: int) -> None:
    if canvas.camera.shows(unit.x, unit.y, radius_mm):
        middle, radius_m = canvas.at(unit.x, unit.y), radius_mm / 1000
        canvas.ring(_TRUE_SIGHT, middle, radius_m, 0.06)
        if unit.kind == UnitKind.HERO:  # a beam sweeps round, as on a radar
            beam = Vector2(radius_m * canvas.metre, 0).rotate(canvas.seconds * 240)
            for behind in (8, 16, 28):
                fan = middle, middle + beam, middle + beam.rotate(-behind)
                canvas.polygon(_TRUE_SIGHT, fan, 0.09)


def _share(tick: float, start_tick: int, end_tick: int) -> float:
    return min(max((tick - start_tick) / max(1, end_tick - start_tick), 0), 1)
