"""Figures as cached surfaces. The surfaces are shared: copy one before changing it."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, cast
from weakref import WeakKeyDictionary

import pygame

from game.logic.model.scene import NEUTRAL, Action, UnitKind, UnitScene
from game.render import mod_art, palette, raster, rig
from game.render.sprite_store import Sprite as Sprite
from game.render.sprite_store import SpriteStore
from game.version import TICK_RATE

STRUCTURES = (UnitKind.TOWER, UnitKind.CORE, UnitKind.FOUNTAIN)
STRIKE_PHASE = 0.5  # where in an attack or a cast the wind-up ends
_FOLLOW_THROUGH_TICKS = 4
_CONTOUR_M = 0.028
_OUTLINE_SHARE = 30  # an outline is a pixel wide for this many of its image's height
_UNPACKED_FRAMES = 1000  # about as many as `warm` unpacks
_UNPACKED_LARGE = 64  # of structures and monsters, of which few are in view at once
_UNPACKED_OUTLINES = 112  # the own hero's, and those of others who are covered or pointed at
_MINIONS = ("minion_melee", "minion_ranged", "minion_siege", "minion_super")
_STRUCTURE_ART = ("tower", "core", "fountain")
_MONSTERS = ("wolf", "toad", "beetle", "ember_warden", "frost_warden", "leviathan", "tortoise")
_SUMMONS = ("bee",)
_STILL, _STILL_ACTIONS = ("ward", "snare", "keg"), (Action.IDLE, Action.DEAD)
UNIT_ART = (*_SUMMONS, *_STILL, *_MINIONS, *_STRUCTURE_ART, *_MONSTERS)
_LARGE = frozenset((*_STRUCTURE_ART, *_MONSTERS))
_CREEP_ACTIONS = (Action.IDLE, Action.RUN, Action.ATTACK, Action.DASH, Action.DEAD)
_WEAR: tuple[tuple[Action, rig.Wear], ...] = (
    (Action.DEAD, "ruined"),
    (Action.IDLE, "damaged"),
    (Action.IDLE, "intact"),
)
_SELDOM = Action.RECALL, Action.DEAD

_Heroes = Sequence[tuple[str, int]]  # each one's art and team


class _Frame(NamedTuple):
    art: str
    team: int
    action: Action
    number: int
    wear: rig.Wear
    facing: rig.Facing
    px_per_m: int
    outlined: bool = False  # in its team's colour


def height_m(art: str) -> float:
    """From the feet to the top of the head, where a health bar belongs."""
    return rig.figure(art).height_m


def unit_sprite(unit: UnitScene, tick: float, px_per_m: float, outlined: bool = False) -> Sprite:
    """How a unit looks at a moment of the playout clock."""
    damaged = unit.health * 2 < unit.max_health
    phase, facing = motion_phase(unit, tick), facing_of(unit)
    return sprite(unit.art, unit.team, unit.action, phase, px_per_m, damaged, facing, outlined)


def facing_of(unit: UnitScene) -> rig.Facing:
    """The side view is turned a little toward the viewer, so it serves for most ways down."""
    right, down = unit.facing
    return "up" if -down * 3 > abs(right) * 2 else "down" if down * 2 > abs(right) * 3 else "side"


def faces_left(unit: UnitScene) -> bool:
    """Whether its sprite, which faces right, is drawn flipped."""
    # The margin keeps a unit that walks straight up or down from flipping at every wobble.
    return unit.facing[0] * 8 < -abs(unit.facing[1]) and not rig.figure(unit.art).is_structure


def motion_phase(unit: UnitScene, tick: float) -> float:
    """How far a unit is through its motion, from 0 to 1."""
    if unit.action in (Action.ATTACK, Action.CAST):
        if tick < unit.strike_tick:
            wind_up_ticks = max(1, unit.strike_tick - unit.action_tick)
            return STRIKE_PHASE * max(0.0, 1 - (unit.strike_tick - tick) / wind_up_ticks)
        after = (tick - unit.strike_tick) / _FOLLOW_THROUGH_TICKS
        return min(1.0, STRIKE_PHASE + (1 - STRIKE_PHASE) * after)
    motion_ticks = rig.figure(unit.art).motions[unit.action].seconds * TICK_RATE
    if unit.action == Action.DEAD:
        return min(1.0, max(0.0, (tick - unit.action_tick) / motion_ticks))
    return (tick / motion_ticks + unit.id * 0.37) % 1  # the offset keeps a wave out of step


def sprite(
    art: str,
    team: int,
    action: Action,
    phase: float,
    px_per_m: float,
    damaged: bool = False,
    facing: rig.Facing = "side",
    outlined: bool = False,
) -> Sprite:
    """One frame of a motion. A structure is cracked when `damaged` and a ruin when dead."""
    figure = rig.figure(art)
    wear: rig.Wear = "intact"
    if figure.is_structure:
        wear = "ruined" if action == Action.DEAD else "damaged" if damaged else "intact"
        action = action if action == Action.DEAD else Action.IDLE
    frames = figure.motions[action].frames
    number = min(frames - 1, max(0, int(phase * frames)))
    facing = facing if facing in figure.facings[action] else "side"
    key = art, team, action, number, wear, facing, round(px_per_m), outlined
    # A plain tuple equals the named one, and is made sooner.
    return _store_of(art).peek(cast(_Frame, key)) or _unpack(_Frame(*key))


def outline(image: pygame.Surface) -> pygame.Surface:
    """A white line around the image of a `sprite`, to be tinted."""
    return _outlines.get(_frame_of[image]).image


def warm(heroes: _Heroes, own: _Heroes, px_per_m: int) -> Iterator[pygame.Surface]:
    """Unpacks what these heroes and the common minions show in a fight, and drops all else.
    Other frames are unpacked as they come into view. The outline of those in `own` has another
    colour than their team's, and is a separate image."""
    wanted = []
    for frame in _frames(heroes, px_per_m):
        if (figure := (frame.art, frame.team)) in heroes and frame.action not in _SELDOM:
            wanted.append(frame._replace(outlined=figure not in own))
        elif frame.art in _MINIONS[:2] and frame.action != Action.DASH:
            wanted.append(frame)
    for kept in (_store, _large, _outlines):
        kept.keep_only(set(wanted).__contains__)
    for frame in wanted:
        yield _unpack(frame).image
        if (frame.art, frame.team) in own:
            yield _outlines.get(frame).image


def store(heroes: _Heroes, px_per_m: int) -> Iterator[None]:
    """Rasterises into the image cache every figure and outline that a match of them shows."""
    for frame in _frames(heroes, px_per_m):
        _store.store(frame)
        _outlines.store(frame)
        if (frame.art, frame.team) in heroes and frame.action != Action.DEAD:
            _store.store(frame._replace(outlined=True))
        yield


def _store_of(art: str) -> SpriteStore[_Frame]:
    return _large if art in _LARGE else _store


def _unpack(frame: _Frame) -> Sprite:
    unpacked = _store_of(frame.art).get(frame)
    _frame_of[unpacked.image] = frame._replace(outlined=False)
    return unpacked


def _frames(heroes: _Heroes, px_per_m: int) -> Iterator[_Frame]:
    wanted: list[tuple[str, int, Action, rig.Wear]] = [
        *((art, team, action, "intact") for action in Action for art, team in heroes),
        *((art, team, *state) for art in _STRUCTURE_ART for team in (0, 1) for state in _WEAR),
        *((art, team, a, "intact") for art in _MINIONS for team in (0, 1) for a in _CREEP_ACTIONS),
        *((art, team, a, "intact") for art in _SUMMONS for team in (0, 1) for a in _CREEP_ACTIONS),
        *((art, team, a, "intact") for art in _STILL for team in (0, 1) for a in _STILL_ACTIONS),
        *((art, NEUTRAL, action, "intact") for art in _MONSTERS for action in _CREEP_ACTIONS),
    ]
    for art, team, action, wear in wanted:
        figure = rig.figure(art)
        for facing, number in product(figure.facings[action], range(figure.motions[action].frames)):
            yield _Frame(art, team, action, number, wear, facing, px_per_m)


def _draw(frame: _Frame) -> Sprite:
    if frame.outlined:
        return _draw_outlined(frame._replace(outlined=False))
    figure = rig.figure(frame.art)
    scale = frame.px_per_m * figure.height_m / rig.UNITS_TALL
    # Whole pixels around the feet, so that the anchor is exact.
    left, top, width, height = (math.floor(edge * scale) for edge in figure.canvas)
    markup = rig.pose(figure, frame.team, frame.action, frame.number, frame.wear, frame.facing)
    box = (left / scale, top / scale, width / scale, height / scale)
    image = raster.rasterise(markup, box, (width, height))
    used = image.get_bounding_rect()
    contour_px = max(1, round(_CONTOUR_M * frame.px_per_m))
    anchor = (contour_px - left - used.x, contour_px - top - used.y)
    return Sprite(raster.contoured(image.subsurface(used), contour_px), anchor)


def _draw_outline(frame: _Frame) -> Sprite:
    image = _store.read(frame).image
    return Sprite(raster.outline(image, min(max(2, round(image.height / _OUTLINE_SHARE)), 5)))


def _draw_outlined(plain: _Frame) -> Sprite:
    (figure, (x, y)), image = _store.read(plain), _outlines.read(plain).image.copy()
    margin = (image.width - figure.width) // 2
    image.fill(palette.TEAM[plain.team], None, pygame.BLEND_RGB_MULT)
    image.blit(figure, (margin, margin))
    return Sprite(image, (x + margin, y + margin))


def _mod_hash(frame: _Frame) -> str:
    return mod_art.figure_hash(frame.art)


_store = SpriteStore("figure", _draw, _UNPACKED_FRAMES, _mod_hash)
_large = SpriteStore("figure", _draw, _UNPACKED_LARGE, _mod_hash)  # it shares the stored images
_outlines = SpriteStore("outline", _draw_outline, _UNPACKED_OUTLINES, _mod_hash)
_frame_of: WeakKeyDictionary[pygame.Surface, _Frame] = WeakKeyDictionary()
