"""Error smoothing for a predicted world: hides the jump when one prediction replaces another.

What a correction moves stays where it was drawn, and then closes the gap. An effect keeps the id
under which it was first drawn, although each run of the logic may number and time it differently.
"""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from game.logic.map.terrain import Terrain
from game.logic.model.scene import Action, EffectScene, EventKind, Point, Shape, UnitScene
from game.presentation.prediction.smoothing import FASTEST, SNAP_MM, decay_step
from game.presentation.view import View

# The share of a thing's own motion that goes to closing its offset, so it never moves backward.
CORRECTION_SHARE = FASTEST - 1
RUNNING_SLACK_MM = 1200  # the part of a gap beyond this glides away whatever the thing does,
STANDING_SLACK_MM = 250  # or beyond this, if it does not move
MIN_CORRECTION_MM_S = 300  # too slow to look like sliding
MAX_DECAY_MM_S = 36_000  # at most, or a long gap would close in what looks like a jump
SHIFT_TICKS = 4  # an effect that starts this near to a like one of its source's is that one
ENDING_TICKS = 2  # one that vanishes this near to its end has struck, and does not come back

Gap = tuple[float, float]


@dataclass(slots=True)
class _Track:
    id: int
    start_tick: int
    end_tick: int = 0
    drawn_tick: float = 0.0
    drawn_at: Point = (0, 0)


class CorrectionSmoother:
    """The offset of each unit and effect from its predicted position, which decays to zero."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self._places: dict[int, Point] = {}  # of units and effects in the last view, without gaps
        self._gaps: dict[int, Gap] = {}
        self._landings: Mapping[int, Point] = {}  # of the last view
        self._tracks: dict[tuple[int, str, Shape, bool], list[_Track]] = {}
        self._tick = 0.0  # of the last view
        self._last_id = 0

    def correct(self, revised: View, landings: Mapping[int, Point] | None = None) -> None:
        """`revised` is the last view's moment as the new prediction has it."""
        self._landings = landings or {}
        effects = [
            one._replace(id=track.id) for track, one in self._match(revised.effects) if track
        ]
        for key, place in _places(revised.units, effects).items():
            if (old := self._places.get(key, place)) != place:
                x, y = self._gaps.get(key, (0, 0))
                self._gaps[key] = x + old[0] - place[0], y + old[1] - place[1]
                self._places[key] = place

    def smooth(
        self, view: View, elapsed_s: float, landings: Mapping[int, Point] | None = None
    ) -> View:
        """`landings` are where units that dash or blink, or wind up to, will come down."""
        effects, landings = self._identified(view), landings or {}
        landings, self._landings = {**self._landings, **landings}, landings
        for event in view.events:
            if event.what in (EventKind.TELEPORT, EventKind.RESPAWN):
                self._gaps.pop(event.target, None)
        places = _places(view.units, effects)
        missiles = {effect.id for effect in effects if effect.shape is Shape.MISSILE}
        gaps = {}
        for key in self._gaps.keys() & places.keys():
            old, before, place = self._gaps[key], self._places[key], places[key]
            if key in landings and (place == before or _leads(old, before, landings[key])):
                gap = _shrink_by_landing(old, before, place, landings[key])
            else:
                gap = _shrink(old, math.dist(before, place), elapsed_s, key in missiles)
            if gap:
                gaps[key] = gap
        self._places, self._gaps, self._tick = places, gaps, view.tick
        units = [
            self._unit(unit, gaps[unit.id]) if unit.id in gaps else unit for unit in view.units
        ]
        effects = [_effect(one, gaps[one.id]) if one.id in gaps else one for one in effects]
        drawn = _places(effects)
        for track in itertools.chain(*self._tracks.values()):
            track.drawn_at = drawn.get(track.id, track.drawn_at)
        return view._replace(units=tuple(units), effects=tuple(effects))

    def _unit(self, unit: UnitScene, gap: Gap) -> UnitScene:
        x, y = unit.x + round(gap[0]), unit.y + round(gap[1])
        if unit.action is not Action.DASH and self._terrain.is_open(unit.x, unit.y):
            x, y = self._terrain.nearest_open((x, y))
        return unit._replace(x=x, y=y)

    def _match(self, effects: tuple[EffectScene, ...]) -> list[tuple[_Track | None, EffectScene]]:
        taken: set[int] = set()
        matches = []
        for effect in effects:
            near = [
                (shift, track.id, track)
                for track in self._tracks.get(_kind(effect), ())
                if (shift := abs(track.start_tick - effect.start_tick)) <= SHIFT_TICKS
                and track.id not in taken
            ]
            track = min(near)[2] if near else None
            taken.add(track.id if track else 0)
            matches.append((track, effect))
        return matches

    def _identified(self, view: View) -> list[EffectScene]:
        """Their ids are negative, as no unit's is."""
        identified = []
        for track, effect in self._match(view.effects):
            if track is None:
                self._last_id -= 1
                track = _Track(self._last_id, effect.start_tick)
                self._tracks.setdefault(_kind(effect), []).append(track)
            elif track.id not in self._places:  # it was not in the last view
                if track.drawn_tick >= track.end_tick - ENDING_TICKS:
                    continue
                if effect.start_tick != track.start_tick:  # launched again: go on from there
                    self._places[track.id] = effect.x, effect.y
                    self._gaps[track.id] = (
                        track.drawn_at[0] - effect.x,
                        track.drawn_at[1] - effect.y,
                    )
            track.start_tick, track.end_tick = effect.start_tick, effect.end_tick
            track.drawn_tick = view.tick
            identified.append(effect._replace(id=track.id))
        if int(view.tick) != int(self._tick):
            since = view.tick - 2 * SHIFT_TICKS
            self._tracks = {
                kind: kept
                for kind, tracks in self._tracks.items()
                if (kept := [track for track in tracks if track.drawn_tick > since])
            }
        return identified


def _places(*groups: Iterable[UnitScene | EffectScene]) -> dict[int, Point]:
    return {thing.id: (thing.x, thing.y) for group in groups for thing in group}


def _kind(effect: EffectScene) -> tuple[int, str, Shape, bool]:
    """A wind-up's warning, whose id is negative, is not the zone that follows it."""
    return effect.source, effect.art, effect.shape, effect.id < 0


def _shrink(gap: Gap, moved_mm: float, elapsed_s: float, flies: bool) -> Gap | None:
    size_mm, least_mm = math.hypot(*gap), MIN_CORRECTION_MM_S * elapsed_s
    left_mm = size_mm - CORRECTION_SHARE * moved_mm
    if not flies:
        slack_mm = RUNNING_SLACK_MM if moved_mm > least_mm else STANDING_SLACK_MM
        decay_mm = min(
            decay_step(max(size_mm - slack_mm, 0), elapsed_s), MAX_DECAY_MM_S * elapsed_s
        )
        left_mm = min(left_mm, size_mm - least_mm) - decay_mm
    if left_mm <= 0 or size_mm > SNAP_MM:
        return None
    return gap[0] * left_mm / size_mm, gap[1] * left_mm / size_mm


def _leads(gap: Gap, place: Point, landing: Point) -> bool:
    return gap[0] * (landing[0] - place[0]) + gap[1] * (landing[1] - place[1]) > 0


def _shrink_by_landing(gap: Gap, before: Point, place: Point, landing: Point) -> Gap | None:
    """A jump that was drawn too early: the gap closes in step with it, or it would overshoot."""
    if place == before:
        return gap
    size_mm = math.hypot(*gap)
    share = min(math.dist(place, landing) / math.dist(before, landing), 1)
    share = max(share, 1 - math.dist(before, place) / size_mm)  # never backward
    return (gap[0] * share, gap[1] * share) if share * size_mm >= 1 else None


def _effect(effect: EffectScene, gap: Gap) -> EffectScene:
    dx, dy = round(gap[0]), round(gap[1])
    moved = effect._replace(x=effect.x + dx, y=effect.y + dy)
    if effect.shape is Shape.MISSILE:
        return moved
    return moved._replace(to_x=effect.to_x + dx, to_y=effect.to_y + dy)
