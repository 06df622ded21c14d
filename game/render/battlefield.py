"""Draws a view of the match, layer by layer, and finds the unit under a pixel."""

import time
from collections.abc import Iterator, Sequence

import pygame

from game.logic.model.scene import Action, Shape, Status, UnitKind, UnitScene
from game.logic.rules import Rules
from game.logic.rules.abilities import Dash
from game.presentation.view import View
from game.render import indicators, palette, sprites, unit_renderer
from game.render.bars import Bars
from game.render.camera import Camera, Pixel, pixels_per_metre
from game.render.effects import auras, missiles, sprite_cache, telegraphs
from game.render.effects.bursts import draw_burst
from game.render.effects.canvas import WorldCanvas
from game.render.effects.numbers import draw_number, warm_numbers
from game.render.effects.styles import all_styles, style_of
from game.render.effects.transient import TransientEffects
from game.render.overlays import Overlays
from game.render.sprites import STRUCTURES
from game.render.terrain.fog import Fog
from game.render.terrain.ground import ground_of
from game.render.unit_renderer import PosedUnit, Poser, hover_colour
from game.version import TEAM_SIZE, TICK_RATE

_GROUND_SHARE = 0.25  # of the progress bar
_GROUND_STEPS = 70  # roughly


class Battlefield:
    """`update` advances effects, fog and ground tiles, and `draw` only paints."""

    def __init__(self, rules: Rules, size: Pixel) -> None:
        self._rules = rules
        self.ground = ground_of(rules.terrain)
        self.fog = Fog(rules.terrain)
        self._transient = TransientEffects()
        self._poser = Poser()
        self._bars = Bars()
        self._poses: list[PosedUnit] = []
        self._first_view = True
        self._px_per_m = 0
        self.resize(size)

    def resize(self, size: Pixel) -> None:
        if pixels_per_metre(size) != self._px_per_m:
            self._px_per_m = pixels_per_metre(size)
            self._loading: Iterator[float] | None = None

    def load(self, heroes: Sequence[str] = (), budget_s: float = 0.03) -> float:
        """Works for about `budget_s` on what a match of these heroes, by seat, will show.

        Returns the progress, which is 1 when all is ready. Drawing works without this, but stalls
        whenever it meets something new.
        """
        self._loading = self._loading or self._load(heroes)
        deadline = time.perf_counter() + budget_s
        for progress in self._loading:
            if time.perf_counter() >= deadline:
                return min(progress, 0.99)
        return 1.0

    def update(self, view: View, camera: Camera) -> None:
        """Call it exactly once for every view, before `draw`: a view's events come only once."""
        jumped = self._transient.update(view) or self._first_view
        if jumped:
            self._poser, self._bars = Poser(), Bars()
        vision = None if view.team is None else view.teams[view.team].vision
        self.fog.update(vision, view.tick, jumped)
        self.ground.update(camera, whole=self._first_view)
        self._first_view = False

    def draw(self, surface: pygame.Surface, view: View, camera: Camera, overlays: Overlays) -> None:
        canvas = WorldCanvas(surface, camera, view.tick / TICK_RATE)
        self._poses = self._poser.pose(canvas, view, self._leaping(view))

        self.ground.draw(surface, camera, canvas.seconds)
        self.fog.draw(surface, camera)
        self._draw_ground_effects(canvas, view)
        self._draw_indicators(canvas, view, overlays)
        self._draw_units(canvas, view, overlays.hovered)
        self._draw_air(canvas, view)
        self._bars.draw(canvas, view, self._poses, overlays.names)
        for number in self._transient.numbers:
            draw_number(canvas, number)
        for ping in overlays.pings:
            indicators.draw_ping(canvas, ping)

    def pick(self, pixel: Pixel, avoid_team: int | None = None) -> UnitScene | None:
        """The living unit last drawn under a pixel. Those of `avoid_team` lose to any other."""
        return unit_renderer.pick(self._poses, pixel, self._px_per_m, avoid_team)

    def _load(self, heroes: Sequence[str]) -> Iterator[float]:
        for step, _ in enumerate(self.ground.preparing):
            yield _GROUND_SHARE * min(1, step / _GROUND_STEPS)
        for _ in self.ground.warm(self._px_per_m):
            yield _GROUND_SHARE
        warm_numbers(self._px_per_m)
        for key in all_styles():
            for _ in sprite_cache.warm(*style_of(key, 0)):
                yield _GROUND_SHARE
        cast = [(hero, seat // TEAM_SIZE) for seat, hero in enumerate(heroes)]
        for progress in sprites.warm(cast, self._px_per_m):
            yield _GROUND_SHARE + (1 - _GROUND_SHARE) * progress

    def _draw_ground_effects(self, canvas: WorldCanvas, view: View) -> None:
        for corpse in self._transient.corpses:
            unit_renderer.draw_corpse(canvas, corpse)
        for burst in self._transient.bursts:
            draw_burst(canvas, burst, on_ground=True)
        # Dangers go last, so that nothing friendly hides them.
        for effect in sorted(view.effects, key=lambda one: telegraphs.threatens(one, view.team)):
            if effect.shape == Shape.MISSILE:
                missiles.draw_missile_path(canvas, effect, view.team)
            else:
                telegraphs.draw_ground_effect(canvas, effect, view.team)

    def _draw_indicators(self, canvas: WorldCanvas, view: View, overlays: Overlays) -> None:
        for click in overlays.clicks:
            indicators.draw_click(canvas, click)
        own = None if view.seat is None else self._transient.units.get(view.heroes[view.seat].unit)
        if own is None or own.action == Action.DEAD:
            return
        for unit in view.units:
            if unit.kind in STRUCTURES:
                indicators.draw_tower_range(canvas, unit, own)
        if overlays.attack_range:
            indicators.draw_range(canvas, own, own.attack_range + own.radius, palette.WHITE)
        if overlays.aim:
            indicators.draw_aim(canvas, own, overlays.aim)
        if overlays.ghost and view.ghost:
            unit_renderer.draw_ghost(canvas, own._replace(x=view.ghost[0], y=view.ghost[1]))

    def _draw_units(self, canvas: WorldCanvas, view: View, hovered: int) -> None:
        for pose in self._poses:
            if pose.unit.kind == UnitKind.HERO and pose.unit.action != Action.DEAD:
                auras.draw_underfoot(canvas, pose.unit, pose.feet, self._casting(view, pose.unit))
            unit_renderer.draw_base(canvas, pose)
        for pose in self._poses:
            unit = pose.unit
            outline = hover_colour(unit, view.team) if unit.id == hovered else None
            casting, struck_s = self._casting(view, unit), self._transient.struck_s.get(unit.id)
            unit_renderer.draw_unit(canvas, pose, casting, struck_s, outline)

    def _draw_air(self, canvas: WorldCanvas, view: View) -> None:
        units = self._transient.units
        for unit in view.units:
            if unit.kind in STRUCTURES and unit.target in units:
                indicators.draw_tower_beam(canvas, unit, units[unit.target])
        for burst in self._transient.bursts:
            draw_burst(canvas, burst, on_ground=False)
        for effect in view.effects:
            if effect.shape == Shape.MISSILE:
                origin = self._transient.origins[effect.id]
                missiles.draw_missile(canvas, effect, origin, units.get(effect.source))
            else:
                telegraphs.draw_falling(canvas, effect)

    def _leaping(self, view: View) -> list[int]:
        """Heroes in a dash that clears walls. One that is stunned as well is being hooked."""
        return [
            unit.id
            for unit in view.units
            if unit.action == Action.DASH
            and unit.kind == UnitKind.HERO
            and not unit.status & Status.STUNNED
            for step in self._rules.kits[view.heroes[unit.seat].hero][unit.slot].steps
            if isinstance(step, Dash) and step.over_walls
        ]

    def _casting(self, view: View, unit: UnitScene) -> str:
        if unit.kind != UnitKind.HERO or unit.action != Action.CAST:
            return ""
        return self._rules.kits[view.heroes[unit.seat].hero][unit.slot].key
