"""Effects attached to a unit: buffs, shields, crowd control, a cast's wind-up, a recall."""

import math

from pygame import Vector2

from game.logic.model.scene import Action, Status, UnitScene
from game.render import palette
from game.render.effects.canvas import CHEST_M, WorldCanvas, particle_seeds
from game.render.effects.styles import EffectStyle, Tint, style_of, tint_of
from game.version import TICK_RATE

FLATTENING = 0.5  # of a level circle that belongs to a standing figure
_STUN = Tint(palette.GOLD, (255, 240, 130))
_FROST = tint_of((120, 190, 255))
_SHIELD = tint_of((190, 225, 255))
_WIND = (190, 200, 210)
_ROOTS = tint_of(palette.signature("thorn"))
_ANGER = tint_of((255, 70, 50))
_FRIGHT = tint_of((170, 110, 255))
# As ints, since an enum's operators take ten times as long.
_FEARED = Status.FEARED.value
_HASTED = Status.HASTED.value
_ROOTED = Status.ROOTED.value
_SLOWED = Status.SLOWED.value
_STUNNED = Status.STUNNED.value
_TAUNTED = Status.TAUNTED.value
IMAGES = (
    ("star", _STUN),
    ("briar", _ROOTS),
    ("shard", _FROST),
    ("ward", _SHIELD),
    ("flame", _ANGER),
    ("drop", _FRIGHT),
)


def draw_underfoot(canvas: WorldCanvas, unit: UnitScene, feet: Vector2, casting: str) -> None:
    """`casting` is the key of the ability that it winds up, or ""."""
    if unit.action == Action.RECALL:
        style, tint = style_of("recall", unit.team)
        due = _windup(canvas, unit)
        canvas.halo(tint.colour, feet, 1.4, 0.7)
        canvas.sprite(style.decal, tint, feet, 2.9, canvas.seconds * 70 % 120)
        canvas.wave(palette.WHITE, feet, 1.4 * (1 - due), 0.8)
    elif casting:
        tint = style_of(casting, unit.team)[1]
        canvas.glow(tint.colour, feet, 1.5, 0.3 + 0.5 * _windup(canvas, unit), FLATTENING)
    for key in unit.buffs:
        style, tint = style_of(key, unit.team)
        if style.aura in ("blaze", "circlet"):
            canvas.glow(tint.colour, feet, 1.5, 0.7, 0.6)


def draw_around(
    canvas: WorldCanvas, unit: UnitScene, feet: Vector2, height_m: float, casting: str, front: bool
) -> None:
    """Called before the figure is drawn, and again after it with `front`."""
    girth_m = unit.radius / 1000 + 0.3
    for key in unit.buffs:
        style, tint = style_of(key, unit.team)
        if style.aura == "orbit":
            _orbit(canvas, style.particle, tint, feet + canvas.up * CHEST_M, girth_m, 0.4, front)
        elif style.aura == "circlet":
            _orbit(canvas, style.particle, tint, feet + canvas.up * 0.1, girth_m, 0.36, front)
        elif style.aura == "mound" and front and unit.status & Status.INVULNERABLE:
            size_m = 2.4 * girth_m + 0.1 * math.sin(canvas.seconds * 14)
            canvas.sprite("mound", tint, feet + canvas.up * 0.1, size_m)
        elif style.aura and not front:  # behind the figure, which must stay recognisable
            _rise(canvas, style, tint, feet, height_m, unit.id)
    if unit.status:
        _crowd_control(canvas, unit, feet, height_m, front)
    if not front:
        hasted = unit.action == Action.RUN and unit.status & _HASTED
        if hasted or unit.action == Action.DASH:
            _streaks(canvas, unit, feet, height_m)
        return
    if unit.shield:
        size_m = max(height_m * 1.25, girth_m * 2)
        canvas.sprite("ward", _SHIELD, feet + canvas.up * height_m * 0.45, size_m)
    if unit.action == Action.RECALL:
        style, tint = style_of("recall", unit.team)
        canvas.glow(tint.colour, feet + canvas.up * 1.2, 1, 0.5 * _windup(canvas, unit) ** 2, 2.5)
        _rise(canvas, style, tint, feet, height_m * 1.4, unit.id)
    elif casting and (due := _windup(canvas, unit)) < 1:
        style, tint = style_of(casting, unit.team)
        for heading, _, size in particle_seeds(unit.action_tick, 5):
            place = feet + canvas.up * CHEST_M + heading * canvas.metre * (1.4 - 1.1 * due)
            canvas.sprite(style.particle, tint, place, (0.2 + 0.2 * size) * (0.5 + due))


def _crowd_control(
    canvas: WorldCanvas, unit: UnitScene, feet: Vector2, height_m: float, front: bool
) -> None:
    radius_m = unit.radius / 1000
    if unit.status & _STUNNED:
        _orbit(canvas, "star", _STUN, feet + canvas.up * height_m * 0.98, 0.5, 0.36, front)
    elif unit.status & _TAUNTED:
        _orbit(canvas, "flame", _ANGER, feet + canvas.up * height_m * 0.9, 0.5, 0.55, front)
    elif unit.status & _FEARED:
        _orbit(canvas, "drop", _FRIGHT, feet + canvas.up * height_m * 0.9, 0.6, 0.5, front, 420)
    if unit.status & _ROOTED:
        _orbit(canvas, "briar", _ROOTS, feet + canvas.up * 0.3, radius_m, 0.85, front, 0)
    elif unit.status & _SLOWED:
        _orbit(canvas, "shard", _FROST, feet + canvas.up * 0.1, radius_m, 0.34, front, 50)


def _windup(canvas: WorldCanvas, unit: UnitScene) -> float:
    elapsed = canvas.seconds * TICK_RATE - unit.action_tick
    return min(1, max(0, elapsed / max(1, unit.strike_tick - unit.action_tick)))


def _orbit(
    canvas: WorldCanvas,
    name: str,
    tint: Tint,
    middle: Vector2,
    radius_m: float,
    size_m: float,
    front: bool,
    speed_deg_s: float = 220,
) -> None:
    for third in range(3):
        angle_deg = canvas.seconds * speed_deg_s + third * 120 + 30
        out = Vector2(radius_m * canvas.metre, 0).rotate(angle_deg)
        if (out.y > 0) == front:
            canvas.sprite(name, tint, middle + Vector2(out.x, out.y * FLATTENING), size_m)


def _rise(
    canvas: WorldCanvas, style: EffectStyle, tint: Tint, feet: Vector2, height_m: float, seed: int
) -> None:
    count, size_m = (6, 1.0) if style.aura == "blaze" else (2, 0.3) if style.faint else (3, 0.45)
    for index, (heading, _, _) in enumerate(particle_seeds(seed, count)):
        age = (canvas.seconds * 1.2 + index / count) % 1
        place = feet + Vector2(heading.x * 0.8 * canvas.metre, 0) + canvas.up * height_m * age * 0.9
        canvas.sprite(style.particle, tint, place, size_m * math.sin(math.pi * age))


def _streaks(canvas: WorldCanvas, unit: UnitScene, feet: Vector2, height_m: float) -> None:
    angle_deg, middle = Vector2(unit.facing).angle, feet + canvas.up * height_m * 0.42
    if unit.action == Action.DASH:
        canvas.trail(palette.signature(unit.art), middle, angle_deg, 3.4, height_m)
    else:
        for rise_m in (-0.35, 0.25):
            canvas.trail(_WIND, middle + canvas.up * rise_m, angle_deg, 1.7, 0.16)
