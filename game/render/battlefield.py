"""Draws a view of the match, layer by layer, and finds the unit under a pixel."""

import pygame

from game.logic.model.scene import Action, EffectScene, Shape, Status, UnitKind, UnitScene
from game.logic.rules import Rules
from game.logic.rules.abilities import Dash
from game.logic.state.slots import ability_in_use
from game.presentation.view import View
from game.render import indicators, palette, unit_renderer
from game.render.bars import Bars
from game.render.camera import Camera, Pixel
from game.render.draw_list import DrawList
from game.render.effects import auras, missiles, telegraphs
from game.render.effects.bursts import draw_burst
from game.render.effects.canvas import WorldCanvas
from game.render.effects.numbers import draw_number
from game.render.effects.shake import shake_offset
from game.render.effects.transient import TransientEffects, is_allys
from game.render.overlays import Overlays
from game.render.placed import PlacedMarks
from game.render.sprites import STRUCTURES
from game.render.terrain.fog import Fog
from game.render.terrain.ground import ground_of
from game.render.unit_renderer import PosedUnit, Poser, hover_colour
from game.render.walls import draw_walls
from game.version import TICK_RATE


class Battlefield:
    """`update` advances effects, fog and ground tiles, and `draw` only lists what to paint."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.ground = ground_of(rules.terrain)
        self.fog = Fog(rules.terrain)
        self._transient = TransientEffects()
        self._poser = Poser()
        self._bars = Bars()
        self._placed_marks = PlacedMarks(rules)
        self._poses: list[PosedUnit] = []
        self._first_view = True
        self.may_stall = True  # the first frame paints all ground that the image cache lacks
        self.screen_shake = True
        self._new_tiles: list[pygame.Surface] = []

    def update(self, view: View, camera: Camera) -> None:
        """Call it exactly once for every view, before `draw`: a view's events come only once."""
        jumped = self._transient.update(view) or self._first_view
        if jumped:
            self._poser, self._bars = Poser(), Bars()
        shakes = self._transient.shakes if self.screen_shake else []
        camera.shake_to(*shake_offset(shakes, camera, view.tick / TICK_RATE))
        vision = None if view.team is None else view.teams[view.team].vision
        self.fog.update(vision, view.tick, jumped, camera.y)
        self._new_tiles = self.ground.update(camera, self._first_view, self.may_stall)
        self._first_view = False

    def draw(self, frame: DrawList, view: View, camera: Camera, overlays: Overlays) -> None:
        canvas = WorldCanvas(frame, camera, view.tick / TICK_RATE)
        self._poses = self._poser.pose(canvas, view, self._leaping(view), self._transient.hits)
        self._bars.update(self._poses, canvas.seconds)

        frame.upcoming += self._new_tiles
        self.ground.draw(frame, camera, self.fog, canvas.seconds)
        areas = [it for it in view.effects if it.shape not in (Shape.MISSILE, Shape.WALL)]
        areas = [it for it in areas if telegraphs.is_shown(canvas, it)]
        self._draw_ground_effects(canvas, view, areas)
        self._placed_marks.draw(canvas, view)
        draw_walls(canvas, [it for it in view.effects if it.shape == Shape.WALL], view.team)
        self._draw_indicators(canvas, view, overlays)
        self._draw_bases(canvas, view)
        self._draw_standing(canvas, view, areas, overlays)
        for ping in overlays.pings:
            indicators.draw_ping(canvas, ping)

    def pick(
        self, camera: Camera, pixel: Pixel, avoid_team: int | None = None, heroes_only: bool = False
    ) -> UnitScene | None:
        """The living unit last drawn under a pixel. Those of `avoid_team` lose to any other."""
        shaken = pixel[0] + camera.shake[0], pixel[1] + camera.shake[1]
        poses = [pose for pose in self._poses if pose.is_living_hero or not heroes_only]
        return unit_renderer.pick(poses, shaken, camera.px_per_m, avoid_team)

    def _draw_ground_effects(
        self, canvas: WorldCanvas, view: View, areas: list[EffectScene]
    ) -> None:
        for corpse in self._transient.corpses:
            unit_renderer.draw_corpse(canvas, corpse)
        quiet = canvas.quieter()
        for burst in self._transient.bursts:
            draw_burst(quiet if burst.quiet else canvas, burst, on_ground=True)
        # Dangers go last, so that nothing friendly hides them.
        for area in sorted(areas, key=lambda it: telegraphs.threatens(it, view.team)):
            on = quiet if is_allys(view, area.team, area.source) else canvas
            telegraphs.draw_ground_effect(on, area, view.team)
        for effect in view.effects:
            if effect.shape == Shape.MISSILE:
                missiles.draw_missile_path(canvas, effect, view.team)

    def _draw_indicators(self, canvas: WorldCanvas, view: View, overlays: Overlays) -> None:
        for click in overlays.clicks:
            indicators.draw_click(canvas, click)
        own = None if view.seat is None else self._transient.units.get(view.hero(view.seat).unit)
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

    def _draw_bases(self, canvas: WorldCanvas, view: View) -> None:
        for pose in self._poses:
            if pose.is_living_hero:
                auras.draw_underfoot(canvas, pose.unit, pose.ground, self._casting(view, pose.unit))
            unit_renderer.draw_base(canvas, pose)

    def _draw_standing(
        self, canvas: WorldCanvas, view: View, areas: list[EffectScene], overlays: Overlays
    ) -> None:
        """Heroes go over minions, bursts and zones, so that they can be recognised. Only missiles
        and the warnings of what has yet to strike go over heroes."""
        low = [pose for pose in self._poses if pose.is_low]
        tall = [pose for pose in self._poses if not pose.is_low]
        own = tall[-1:] if tall and tall[-1].own else []
        dangers = [area for area in areas if telegraphs.threatens(area, view.team)]
        self._draw_units(canvas, view, low, overlays.hovered)
        self._draw_bursts(canvas, small=False)
        self._bars.draw_plain(canvas, low)
        for area in dangers:
            if telegraphs.has_struck(canvas, area):
                telegraphs.draw_danger_rim(canvas, area)
        self._draw_units(canvas, view, tall[: len(tall) - len(own)], overlays.hovered)
        self._draw_bursts(canvas, small=True)
        self._draw_air(canvas, view)
        for area in dangers:
            if not telegraphs.has_struck(canvas, area):
                telegraphs.draw_danger_rim(canvas, area)
        self._draw_units(canvas, view, own, overlays.hovered)  # over all that could hide it
        unit_renderer.draw_covered(canvas, tall)
        for number in self._transient.numbers:
            draw_number(canvas, number)
        self._bars.draw_plain(canvas, tall)
        self._bars.draw_plates(canvas, view, tall, overlays)

    def _draw_units(
        self, canvas: WorldCanvas, view: View, poses: list[PosedUnit], hovered: int
    ) -> None:
        for pose in poses:
            unit = pose.unit
            outline = hover_colour(unit, view.team) if unit.id == hovered else None
            casting = self._casting(view, unit) if pose.is_living_hero else ""
            unit_renderer.draw_unit(
                canvas, pose, casting, self._transient.hits.get(unit.id), outline
            )

    def _draw_bursts(self, canvas: WorldCanvas, small: bool) -> None:
        quiet = canvas.quieter()
        for burst in self._transient.bursts:
            if burst.is_small == small:
                draw_burst(quiet if burst.quiet or small else canvas, burst, on_ground=False)

    def _draw_air(self, canvas: WorldCanvas, view: View) -> None:
        units, quiet = self._transient.units, canvas.quieter()
        for unit in view.units:
            if unit.kind in STRUCTURES and unit.target in units:
                indicators.draw_tower_beam(canvas, unit, units[unit.target], view.team)
        for effect in view.effects:
            on = quiet if is_allys(view, effect.team, effect.source) else canvas
            if effect.shape == Shape.MISSILE:
                origin = self._transient.origins[effect.id]
                missiles.draw_missile(on, effect, origin, units.get(effect.source))
            elif effect.shape != Shape.WALL:
                telegraphs.draw_falling(on, effect)
                missiles.draw_anchor_tether(on, effect, units.get(effect.source))

    def _leaping(self, view: View) -> list[int]:
        """Heroes in a dash that clears walls. One that is stunned as well is being hooked."""
        return [
            unit.id
            for unit in view.units
            if unit.action == Action.DASH
            and unit.kind == UnitKind.HERO
            and not unit.status & Status.STUNNED
            for step in ability_in_use(self._rules, view.hero(unit.seat), unit.slot).steps
            if isinstance(step, Dash) and step.over_walls
        ]

    def _casting(self, view: View, unit: UnitScene) -> str:
        if unit.kind != UnitKind.HERO or unit.action != Action.CAST:
            return ""
        return ability_in_use(self._rules, view.hero(unit.seat), unit.slot).key
