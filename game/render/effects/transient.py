"""Short-lived effects that events start: bursts, numbers, hit reactions, shakes and corpses.

Ages are on the view's clock, so a pause freezes them.
"""

from typing import NamedTuple

from pygame.math import lerp

from game.logic.model.scene import (
    DAMAGE_EVENTS,
    NEUTRAL,
    Action,
    Event,
    EventKind,
    Point,
    Shape,
    UnitKind,
    UnitScene,
)
from game.presentation.view import View
from game.render.effects.bursts import Burst
from game.render.effects.footprint import Patch
from game.render.effects.numbers import LIFE_S, STYLES, Number, best_place
from game.render.effects.shake import SHAKE_S, Shake
from game.render.effects.styles import style_of
from game.render.effects.telegraphs import lasts, patch_of
from game.render.sprites import STRUCTURES
from game.version import TICK_RATE

CORPSE_S = 1.6
_FLASH_REST_S = 0.4  # a unit under constant fire must not stay white
_FLASH_SHARE = 0.03  # of its health: lesser blows flash only if the viewer dealt them
_HEAVY_SHARE = 0.07  # of a hero's health: such a blow, or a critical one, causes hit-stop
_HIT_STOP_S = 0.06, 0.13  # for the least heavy blow, and for one three times that
_SHAKING_IMPACTS = ("blast", "quake", "surge", "collapse")
_SHAKING_RADIUS_MM = 1_800
_MERGE_S = 0.35  # blows of one kind this close together add up to one number
_FIGHT_S = 2.0  # for this long after a hit between heroes, damage to minions shows no number
_SHAPE_KEPT_S = 0.5  # an impact follows its warning within a few ticks
_MAX_BURSTS = 32  # bounds a frame's work when a replay runs at many times its speed
_MAX_NUMBERS = 24


class Corpse(NamedTuple):
    unit: UnitScene
    born_s: float


class Hit(NamedTuple):
    """How a unit reacts to a blow that it took or, if `flash` is false, dealt."""

    born_s: float
    stop_s: float  # hit-stop: for this long its animation holds still, though it may move
    push: Point  # the direction in which it recoils
    flash: bool = True


class TransientEffects:
    def __init__(self) -> None:
        self._seconds = 0.0
        self._reset()

    def _reset(self) -> None:
        self.bursts: list[Burst] = []
        self.numbers: list[Number] = []
        self.corpses: list[Corpse] = []
        self.hits: dict[int, Hit] = {}  # by unit
        self.shakes: list[Shake] = []
        self.origins: dict[int, Point] = {}  # by missile: where it was first seen
        self.units: dict[int, UnitScene] = {}
        self._shapes: dict[tuple[int, str], tuple[Patch, float]] = {}  # by source and ability
        self._serial = 0
        self._fought_s = -_FIGHT_S  # when damage between heroes was last shown

    def update(self, view: View) -> bool:
        """Consumes the next view's events. Returns whether time jumped."""
        now_s = view.tick / TICK_RATE
        jumped = view.jumped or now_s < self._seconds
        if jumped:
            self._reset()
        self._seconds = now_s
        earlier, self.units = self.units, {unit.id: unit for unit in view.units}
        self._shapes = {key: kept for key, kept in self._shapes.items() if now_s < kept[1]}
        origins = {}
        for effect in view.effects:
            if effect.shape == Shape.MISSILE:
                origins[effect.id] = self.origins.get(effect.id, (effect.x, effect.y))
            elif effect.shape in (Shape.LINE, Shape.CONE):
                self._shapes[effect.source, effect.art] = patch_of(effect), now_s + _SHAPE_KEPT_S
        self.origins = origins
        for event in view.events:
            self._on_event(event, view, earlier)

        bursts = (it for it in self.bursts[-_MAX_BURSTS:] if now_s < it.born_s + it.life_s)
        self.bursts = [self._moved_with_unit(burst) for burst in bursts]
        self.numbers = [it for it in self.numbers[-_MAX_NUMBERS:] if now_s < it.born_s + LIFE_S]
        self.corpses = [corpse for corpse in self.corpses if now_s < corpse.born_s + CORPSE_S]
        self.hits = {id: it for id, it in self.hits.items() if now_s < it.born_s + _FLASH_REST_S}
        self.shakes = [shake for shake in self.shakes if now_s < shake.born_s + SHAKE_S]
        return jumped

    def _on_event(self, event: Event, view: View, earlier: dict[int, UnitScene]) -> None:
        source = self.units.get(event.source) or earlier.get(event.source)
        target = self.units.get(event.target) or earlier.get(event.target)
        place = event.x, event.y
        team = source.team if source else NEUTRAL
        if event.what == EventKind.IMPACT:
            shaped = self._shapes.get((event.source, event.name)) if event.amount else None
            if _is_pulse(event, view):
                return
            quiet = is_allys(view, team, event.source)
            # A skillshot's blast is a circle, though a line warned of the shot.
            if shaped and not event.target and shaped[0].radius_mm == event.amount:
                self._burst(event.name, team, shaped[0], 0, quiet)
            else:
                self._burst(event.name, team, _circle(place, event.amount), event.target, quiet)
        elif event.what == EventKind.TELEPORT:
            self._burst(event.name, team, _circle(place))
        elif target is None:
            return
        elif event.what in STYLES:
            self._on_amount(event, view, source, target)
        elif event.what in (EventKind.LEVEL_UP, EventKind.RESPAWN):
            key = "level_up" if event.what == EventKind.LEVEL_UP else "recall"
            self._burst(key, target.team, _circle((target.x, target.y), 1100), target.id)
        elif event.what == EventKind.STRUCTURE_FALL:
            rubble = _circle((target.x, target.y), target.radius + 2000)
            self._burst("structure_fall", target.team, rubble)
        elif event.what == EventKind.DEATH and target.kind == UnitKind.HERO:
            self._burst("death", target.team, _circle(place, 1600))
        elif event.what == EventKind.DEATH and target.kind not in STRUCTURES:
            self.corpses.append(Corpse(target, self._seconds))

    def _on_amount(
        self, event: Event, view: View, source: UnitScene | None, target: UnitScene
    ) -> None:
        """A player sees the numbers of their own hero, and a spectator those between heroes."""
        hurt = event.what in DAMAGE_EVENTS
        own = 0 if view.seat is None else view.hero(view.seat).unit
        heavy = event.amount >= target.max_health * _FLASH_SHARE
        if hurt and (heavy or event.source == own):
            self._on_hit(event, source, target, own)
        between_heroes = source is not None and source.kind == target.kind == UnitKind.HERO
        if event.amount and (own in (event.source, event.target) if own else between_heroes):
            self._add_number(event, target, taken=hurt and target.id == own)
            if hurt and between_heroes:
                self._fought_s = self._seconds

    def _on_hit(self, event: Event, source: UnitScene | None, target: UnitScene, own: int) -> None:
        weight = event.amount / (target.max_health * _HEAVY_SHARE)
        stop_s, now_s = 0.0, self._seconds
        critical = event.what == EventKind.CRITICAL_DAMAGE
        if target.kind == UnitKind.HERO and (weight >= 1 or critical):
            stop_s = lerp(*_HIT_STOP_S, (weight - 1) / 2)
            if source and source.action in (Action.ATTACK, Action.CAST):
                self.hits.setdefault(source.id, Hit(now_s, stop_s, (0, 0), flash=False))
            if own in (event.source, event.target):
                self.shakes.append(Shake((target.x, target.y), min(0.3 + weight / 8, 0.7), now_s))
        earlier = self.hits.get(target.id)
        if earlier is None or not earlier.flash or (stop_s and not earlier.stop_s):
            push = (target.x - source.x, target.y - source.y) if source else (0, 0)
            self.hits[target.id] = Hit(now_s, stop_s, push)

    def _add_number(self, event: Event, target: UnitScene, taken: bool) -> None:
        what = EventKind.PHYSICAL_DAMAGE if taken else event.what  # all of it is drawn alike
        now_s = self._seconds
        for index, number in enumerate(self.numbers):
            if (number.what, number.unit) == (what, target.id) and now_s < number.born_s + _MERGE_S:
                self.numbers[index] = number._replace(amount=number.amount + event.amount)
                return
        minor = target.kind == UnitKind.MINION and what != EventKind.GOLD
        if minor and now_s < self._fought_s + _FIGHT_S:
            return
        feet = (event.x, event.y) if what == EventKind.GOLD else (target.x, target.y)
        heroes = [(it.x, it.y) for it in self.units.values() if it.kind == UnitKind.HERO]
        place, crowded = best_place(feet, heroes, self.numbers)
        if crowded and what != EventKind.GOLD and event.amount < target.max_health * _FLASH_SHARE:
            return
        self.numbers.append(Number(what, event.amount, target.id, place, now_s, taken, minor))

    def _burst(self, key: str, team: int, patch: Patch, unit: int = 0, quiet: bool = False) -> None:
        style, tint = style_of(key, team)
        # An ability with one area for enemies and one for allies would be twice as bright.
        same = (it for it in self.bursts if it.born_s == self._seconds and it.style is style)
        if patch.radius_mm and any(it.patch == patch for it in same):
            return
        self._serial += 1
        follows = unit if style.impact in ("blessing", "strike") else 0
        begun = self._seconds, self._serial
        self.bursts.append(Burst(style, tint, patch, *begun, follows, quiet, len(self.bursts)))
        if style.impact in _SHAKING_IMPACTS and patch.radius_mm >= _SHAKING_RADIUS_MM:
            self.shakes.append(Shake(patch.start, min(patch.radius_mm / 3_500, 1), self._seconds))

    def _moved_with_unit(self, burst: Burst) -> Burst:
        unit = self.units.get(burst.unit)
        if unit is None:
            return burst
        return burst._replace(patch=_circle((unit.x, unit.y), burst.patch.radius_mm))


def is_allys(view: View, team: int, source: int) -> bool:
    """Whether an effect comes from the viewer's team, but not from the viewer."""
    return view.seat is not None and team == view.team and source != view.hero(view.seat).unit


def _is_pulse(impact: Event, view: View) -> bool:
    """A lasting zone is already moving on the ground, and a burst at each pulse would bury it."""
    zones = [
        zone
        for zone in view.effects
        if (zone.source, zone.art, zone.shape) == (impact.source, impact.name, Shape.CIRCLE)
    ]
    # An ability may end its zone with a single blow, which does burst.
    blow = any(not lasts(zone) and abs(zone.strike_tick - view.tick) <= 1 for zone in zones)
    pulsing = any(lasts(zone) and zone.strike_tick + 2 < view.tick for zone in zones)
    return pulsing and not blow and style_of(impact.name, NEUTRAL)[0].impact != "barrage"


def _circle(middle: Point, radius_mm: int = 0) -> Patch:
    return Patch(Shape.CIRCLE, middle, middle, radius_mm)
