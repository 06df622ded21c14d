"""Impact effects: one short animation for each kind of impact."""

import math
from collections.abc import Callable
from typing import NamedTuple

from pygame import Vector2

from game.logic.model.scene import Shape
from game.render import palette
from game.render.effects.canvas import CHEST_M, WorldCanvas, ease_out, particle_seeds
from game.render.effects.footprint import Footprint, Patch, shows
from game.render.effects.styles import EffectStyle, Impact, Tint
from game.render.effects.swirls import draw_blades

SCAR_S = 1.8
_DUST = Tint((150, 140, 130), (205, 196, 180))


class Burst(NamedTuple):
    style: EffectStyle
    tint: Tint
    patch: Patch  # a radius of 0 means one unit
    born_s: float
    seed: int
    unit: int = 0  # it stays with this unit

    @property
    def life_s(self) -> float:
        return SCAR_S if self.style.scar else _ANIMATIONS[self.style.impact][1]


class _BurstFrame(NamedTuple):
    canvas: WorldCanvas
    style: EffectStyle
    tint: Tint
    area: Footprint
    age: float  # from 0 to 1
    seed: int

    @property
    def radius_m(self) -> float:
        return self.area.radius_m or 0.9

    @property
    def middle(self) -> Vector2:
        """An area bursts on the ground, and a blow at a unit's chest."""
        return self.area.start if self.area.radius_m else self.area.start + self.canvas.up * CHEST_M


def draw_burst(canvas: WorldCanvas, burst: Burst, on_ground: bool) -> None:
    """Called twice a frame: for what lies under the units, and for what flies over them."""
    if not shows(canvas, burst.patch):
        return
    animate, life_s = _ANIMATIONS[burst.style.impact]
    age_s = max(0, canvas.seconds - burst.born_s)
    area = Footprint(canvas, burst.patch)
    frame = _BurstFrame(canvas, burst.style, burst.tint, area, age_s / life_s, burst.seed)
    if on_ground:
        if burst.style.scar and area.round:
            opacity = min(0.75, 3 - 3 * age_s / SCAR_S)
            canvas.decal(burst.style.scar, burst.tint, area.start, frame.radius_m, opacity)
        if frame.age < 1:
            _light(frame)
            _shock(frame)
            _sprouts(frame)
    elif frame.age < 1:
        animate(frame)


def _light(frame: _BurstFrame) -> None:
    """It falls on the ground only: a few flashes over the same figures would bleach them out."""
    canvas, style, tint, area, age, _ = frame
    if style.impact in ("blast", "crown", "collapse") and area.round:
        canvas.glow(tint.colour, area.start, frame.radius_m * 1.4 + 0.4, 0.9 - 1.4 * age)


def _shock(frame: _BurstFrame) -> None:
    """A harmful area flashes over exactly the ground that it hit."""
    canvas, style, tint, area, age, _ = frame
    if area.radius_m and age < 0.7 and style.impact not in ("barrage", "blessing"):
        fade = 1 - age / 0.7
        if fade > 0.4:
            area.fill(tint.light, 0.7 * (fade - 0.4))
        if area.round:
            reach_m = area.radius_m * (0.35 + 0.65 * ease_out(age * 2))
            canvas.ring(tint.light, area.start, reach_m, 0.22 * fade)


def _sprouts(frame: _BurstFrame) -> None:
    canvas, style, tint, area, age, seed = frame
    if not style.sprout or style.impact not in ("quake", "crown"):
        return
    if style.impact == "crown" and area.round:
        count = round(frame.radius_m * 7)
        spoke = Vector2(canvas.metre * frame.radius_m * 0.9, 0)
        places = [(area.start + spoke.rotate(360 * n / count), 0.0) for n in range(count)]
    else:
        count = min(round(area.area_m2 * 0.8) + 3, 18)
        shares = [(index + 0.5) / count for index in range(count)]
        places = [
            (area.place_at(heading, share * 0.9), share * 0.25)
            for share, (heading, _, _) in zip(shares, particle_seeds(seed, count), strict=True)
        ]
    for place, delay in sorted(places, key=lambda pair: pair[0].y):
        grown = min(ease_out((age - delay) * 7), (1 - age) * 4)
        size_m = (1.15 + 0.3 * math.sin(place.x - area.start.x)) * grown
        canvas.sprite(style.sprout, tint, place + canvas.up * size_m * 0.4, size_m)


def _scatter(
    frame: _BurstFrame, count: int, reach_m: float, size_m: float, hop_m: float = 0
) -> None:
    """Particles thrown outward, which arc if `hop_m` is given."""
    canvas, style, tint, area, age, seed = frame
    middle, flown = frame.middle, ease_out(age)
    upright = style.particle in ("flame", "plus", "chevron", "moth", "drop")
    for heading, far, size in particle_seeds(seed, count):
        if area.round:
            place = middle + heading * (canvas.metre * reach_m * flown * (0.45 + 0.55 * far))
        else:
            place = area.place_at(heading, far) + heading * (canvas.metre * 0.5 * flown)
        place += canvas.up * (hop_m * (0.4 + size) * 4 * age * (1 - age))
        angle = 0 if upright else (far - 0.5) * 720 * age
        shown_m = size_m * (0.6 + 0.6 * size) * (1 - age**2)
        canvas.sprite(style.particle, tint, place, shown_m, angle)


def _strike(frame: _BurstFrame) -> None:
    canvas, style, tint, _, age, seed = frame
    size_m = style.mark_m * (0.5 if style.faint else 1) * (0.6 + 0.5 * ease_out(age * 2.5))
    if not style.faint:
        _scatter(frame, round(style.mark_m * 3), style.mark_m * 0.85, 0.3)
    canvas.sprite(style.mark, tint, frame.middle, size_m, seed * 47 % 60 - 30, 2 - 2.6 * age)


def _fireball(canvas: WorldCanvas, tint: Tint, place: Vector2, radius_m: float, age: float) -> None:
    size_m = radius_m * (0.9 + 1.2 * ease_out(age * 3))
    canvas.sprite("burst", tint, place, min(size_m, 3.4), 0, 2 - 4.5 * age)


def _blast(frame: _BurstFrame) -> None:
    radius_m = frame.radius_m if frame.area.round else 0.9
    _fireball(frame.canvas, frame.tint, frame.middle, radius_m, frame.age)
    _scatter(frame, min(round(5 + radius_m * 4), 18), radius_m * 1.25, 0.45 + radius_m * 0.08, 0.4)


def _nova(frame: _BurstFrame) -> None:
    canvas, _, tint, area, age, _ = frame
    if not area.radius_m:
        canvas.ring(tint.light, frame.middle, 1.1 * ease_out(age), 0.14 * (1 - age), 1 - age)
    _scatter(frame, 9, frame.radius_m * 1.05, 0.42)


def _sweep(frame: _BurstFrame) -> None:
    canvas, _, tint, area, age, _ = frame
    opacity = 2.2 - 2.4 * age
    if not area.radius_m:
        _strike(frame)
    elif area.round:
        middle = area.start + canvas.up * 0.3
        draw_blades(canvas, tint, middle, area.radius_m, 400 * ease_out(age), 1.8 * (1 - age))
    else:
        reach = 0.45 + 0.55 * ease_out(age * 1.6)
        if area.shape == Shape.CONE:
            edge = area.arc(reach)
            for colour, depth in ((tint.colour, 0.24), (tint.light, 0.12), (palette.WHITE, 0.05)):
                back = [
                    point.lerp(area.start, depth * math.sin(math.pi * index / len(edge)))
                    for index, point in enumerate(edge)
                ]
                canvas.polygon(colour, edge + back[::-1], min(opacity, 1) * 0.7)
        else:
            place = area.start + area.ahead * (area.length_m * reach - area.radius_m)
            canvas.sprite("slash", tint, place, 2.4 * area.radius_m, area.angle_deg, opacity)
    _scatter(frame, 6, frame.radius_m, 0.35)


def _surge(frame: _BurstFrame) -> None:
    canvas, style, tint, area, age, _ = frame
    size_m = min(2.3 * frame.radius_m, 3.1)
    for lag in (0.3, 0.15, 0):
        if (share := age * 1.7 - lag) > 0:
            place = area.start + area.ahead * area.length_m * min(share, 1) + canvas.up * 0.3
            opacity = min(1 - 2 * lag, 5 * (1.15 - share))
            canvas.sprite(style.missile, tint, place, size_m, area.angle_deg, opacity)
    _scatter(frame, 16, frame.radius_m, 0.4, 1.3)


def _barrage(frame: _BurstFrame) -> None:
    canvas, style, tint, area, age, seed = frame
    for index, (heading, far, _) in enumerate(particle_seeds(seed, 4)):
        place, since = area.place_at(heading, far * 0.7), (age - index * 0.14) / 0.58
        if 0 <= since < 1:
            _fireball(canvas, tint, place, 1.1, since)
        elif -0.4 < since < 0:
            canvas.sprite(style.missile, tint, place - canvas.up * since * 12, style.missile_m, 90)
    _scatter(frame, 8, frame.radius_m, 0.35, 0.8)


def _blessing(frame: _BurstFrame) -> None:
    canvas, style, tint, area, age, seed = frame
    swell = min(age * 8, 1 - age)
    canvas.glow(tint.colour, area.start + canvas.up * 1.2, 1.0, 0.55 * swell, tall=2.4)
    for heading, far, size in particle_seeds(seed, min(round(4 + frame.radius_m * 2), 12)):
        out = heading * (canvas.metre * frame.radius_m * (0.4 + 0.55 * far))
        place = area.start + out + canvas.up * (0.3 + (1 + size * 1.3) * age)
        canvas.sprite(style.particle, tint, place, (0.35 + 0.25 * size) * min(1, 2 * swell))


def _smoke(frame: _BurstFrame, tint: Tint, count: int, reach_m: float, size_m: float) -> None:
    canvas, age = frame.canvas, frame.age
    for heading, far, size in particle_seeds(frame.seed + 5, count):
        out = heading * (canvas.metre * reach_m * (0.3 + 0.7 * far) * ease_out(age * 1.5 + 0.1))
        place = frame.middle + out + canvas.up * age * reach_m * size
        canvas.sprite("smoke", tint, place, size_m * (0.6 + 0.5 * size) * (1 - age**2), 0, 0.85)


def _puff(frame: _BurstFrame) -> None:
    _smoke(frame, frame.tint, 6, 0.9, 0.8)
    _scatter(frame, 7, 1.5, 0.42)


def _collapse(frame: _BurstFrame) -> None:
    canvas, _, tint, area, age, _ = frame
    _smoke(frame, _DUST, 14, area.radius_m, 2.0)
    _fireball(canvas, tint, area.start + canvas.up * 2.2, area.radius_m * 0.7, min(1, age * 2))
    _scatter(frame, 20, area.radius_m * 1.3, 0.7, 2.6)


# How each impact is drawn, and how many seconds it takes.
_ANIMATIONS: dict[Impact, tuple[Callable[[_BurstFrame], None], float]] = {
    "strike": (_strike, 0.3),
    "blast": (_blast, 0.55),
    "nova": (_nova, 0.45),
    "sweep": (_sweep, 0.36),
    "quake": (lambda frame: _scatter(frame, 12, frame.radius_m, 0.4, 1.2), 0.85),
    "crown": (lambda frame: _scatter(frame, 8, frame.radius_m, 0.35, 0.8), 0.85),
    "surge": (_surge, 0.7),
    "barrage": (_barrage, 0.6),
    "blessing": (_blessing, 0.85),
    "puff": (_puff, 0.5),
    "collapse": (_collapse, 1.5),
}
