"""Impact effects: one short animation for each kind of impact."""

import math
from collections.abc import Callable
from typing import NamedTuple

from pygame import Vector2

from game.logic.model.scene import Shape
from game.render import palette
from game.render.effects.canvas import CHEST_M, WorldCanvas, ease_out, particle_seeds
from game.render.effects.footprint import Footprint, Patch, shows
from game.render.effects.particles import draw_debris, draw_explosion, draw_smoke, draw_sparks
from game.render.effects.styles import DUST, EffectStyle, Impact, Tint
from game.render.effects.swirls import draw_arc, draw_blades

SCAR_S = 1.8
_FLASH_S = 0.34
# Without a GPU, a burst that begins among more others than this has fewer particles, and no glow.
_UNCROWDED, _LEAST_DETAIL = 3, 0.4
_SMALL_MARK_M = 1.5
_LARGEST_SPLASH_M = 5
_BOLT_M = 3.6
# These need an area. On one unit they are a plain strike.
_AREA_IMPACTS = ("sweep", "splash", "pulse", "punch", "lightning")


class Burst(NamedTuple):
    style: EffectStyle
    tint: Tint
    patch: Patch  # a radius of 0 means one unit
    born_s: float
    seed: int
    unit: int = 0  # it stays with this unit
    quiet: bool = False  # an ally's
    crowd: int = 0  # the bursts that there were already when it began

    @property
    def impact(self) -> Impact:
        on_one_unit = not self.patch.radius_mm
        return "strike" if on_one_unit and self.style.impact in _AREA_IMPACTS else self.style.impact

    @property
    def is_small(self) -> bool:
        """Whether it marks a hit on one unit, and would not hide the figure."""
        marks = self.impact in ("strike", "blessing") and self.style.mark_m <= _SMALL_MARK_M
        return marks and not self.patch.radius_mm

    @property
    def life_s(self) -> float:
        return SCAR_S if self.style.scar else _ANIMATIONS[self.impact][1]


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
    animate, life_s = _ANIMATIONS[burst.impact]
    age_s = max(0, canvas.seconds - burst.born_s)
    if not ((on_ground or age_s < life_s) and shows(canvas, burst.patch)):
        return
    if burst.crowd > _UNCROWDED and not canvas.frame.on_gpu:
        detail = max(_UNCROWDED / burst.crowd, _LEAST_DETAIL)
        canvas = WorldCanvas(canvas.frame, canvas.camera, canvas.seconds, detail)
    area = Footprint(canvas, burst.patch)
    frame = _BurstFrame(canvas, burst.style, burst.tint, area, age_s / life_s, burst.seed)
    if on_ground:
        if burst.style.scar and area.round:
            opacity = min(0.75, 3 - 3 * age_s / SCAR_S)
            canvas.decal(burst.style.scar, burst.tint, area.start, frame.radius_m, opacity)
        if age_s < _FLASH_S:
            _flash(frame, age_s / _FLASH_S)
        if frame.age < 1:
            _sprouts(frame)
            _bulk(frame)
    else:
        animate(frame)


def _flash(frame: _BurstFrame, age: float) -> None:
    """Light over the ground that was hit. On the figures, a few at once would bleach them out."""
    canvas, style, tint, area, _, _ = frame
    if style.faint or style.impact in ("barrage", "blessing"):
        return
    light = canvas.detail == 1
    if not area.radius_m:
        canvas.glow(tint.colour, area.start, 1.5, 0.7 * (1 - age) * light, 0.65)
    elif not area.round:
        for share in (0.3, 0.55, 0.8):
            place = area.start + area.ahead * area.length_m * share
            canvas.glow(tint.colour, place, area.radius_m * 0.6 + 1, 0.45 * (1 - age) * light)
    else:
        if style.impact not in ("sweep", "pulse"):
            canvas.rays(tint.colour, area.start, area.radius_m * 1.15, 1.2 * (1 - age))
            canvas.glow(tint.colour, area.start, area.radius_m * 1.2, 0.8 * (age < 0.4) * light)
        reach_m = area.radius_m * (0.45 + 0.55 * ease_out(age * 1.4))
        canvas.wave(palette.WHITE, area.start, reach_m, 1.3 * (1 - age))


def _bulk(frame: _BurstFrame) -> None:
    """An area's fire, dust or water lies behind the figures, or it would hide those it hits."""
    canvas, style, tint, area, age, seed = frame
    if area.radius_m and style.impact == "blast":
        draw_explosion(canvas, tint, area.start, area.radius_m if area.round else 0.9, age, seed)
    elif area.radius_m and area.round and style.impact == "quake":
        draw_smoke(canvas, DUST, area.start, 6, area.radius_m, 1.5, age, seed)
    elif area.radius_m and style.impact == "splash":
        middle = area.start if area.round else area.start + area.ahead * area.length_m * 0.6
        size_m = min(2 * area.radius_m, _LARGEST_SPLASH_M) * (0.5 + 0.5 * ease_out(age * 4))
        canvas.sprite(style.mark, tint, middle, size_m, 0, 2 - 2.4 * age)
    elif area.radius_m and style.impact == "pulse":
        for lag in (0, 0.2) if style.faint else (0, 0.14, 0.28):
            if (share := (age - lag) / (1 - lag)) > 0:
                reach_m, width_m = area.radius_m * ease_out(share), 0.13 if style.faint else 0.26
                colour = tint.light if lag else tint.colour
                canvas.ring(colour, area.start, reach_m, width_m, 1.3 * (1 - share))
    elif style.impact == "surge":
        size_m = min(2.2 * frame.radius_m, 4.4)
        for lag in (0.22, 0):
            if (share := age * 1.7 - lag) > 0:
                place = area.start + area.ahead * area.length_m * min(share, 1) + canvas.up * 0.3
                opacity = min(1 - 2 * lag, 5 * (1.15 - share))
                canvas.sprite(style.missile, tint, place, size_m, area.angle_deg, opacity)


def _sprouts(frame: _BurstFrame) -> None:
    canvas, style, tint, area, age, seed = frame
    if not style.sprout or style.impact not in ("quake", "crown"):
        return
    if style.impact == "crown" and area.round:
        count = round(frame.radius_m * 6)
        spoke = Vector2(canvas.metre * frame.radius_m * 0.9, 0)
        places = [(area.start + spoke.rotate(360 * n / count), 0.0) for n in range(count)]
    else:
        count = min(round(area.area_m2 * 0.8) + 3, 14)
        shares = [(index + 0.5) / count for index in range(count)]
        places = [
            (area.place_at(heading, share * 0.9), share * 0.25)
            for share, (heading, _, _) in zip(shares, particle_seeds(seed, count), strict=True)
        ]
    for place, delay in sorted(places, key=lambda pair: pair[0].y):
        grown = min(ease_out((age - delay) * 7), (1 - age) * 4)
        size_m = (1.35 + 0.3 * math.sin(place.x - area.start.x)) * grown
        canvas.sprite(style.sprout, tint, place + canvas.up * size_m * 0.4, size_m)


def _scatter(
    frame: _BurstFrame, count: int, reach_m: float, size_m: float, hop_m: float = 0
) -> None:
    """The style's particles and its debris, from the middle of a circle or all over a line."""
    canvas, style, tint, area, age, seed = frame
    origins = [frame.middle] * count
    if not area.round:
        origins = [area.place_at(way, far) for way, far, _ in particle_seeds(seed + 3, count)]
        reach_m = 0.9
    draw_debris(canvas, style.particle, tint, origins, reach_m, size_m, hop_m, age, seed)
    if style.debris:
        draw_debris(canvas, style.debris, tint, origins[::2], reach_m, 0.45, 1.9, age, seed + 1)


def _sparks(frame: _BurstFrame, count: int, reach_m: float, speed: float = 1) -> None:
    canvas, _, tint, _, age, seed = frame
    draw_sparks(canvas, tint, frame.middle, count, reach_m, age * speed, seed)


def _strike(frame: _BurstFrame) -> None:
    canvas, style, tint, _, age, seed = frame
    size_m = style.mark_m * (0.5 if style.faint else 1) * (0.75 + 0.3 * ease_out(age * 2.5))
    if not style.faint:
        _sparks(frame, round(style.mark_m * 3), style.mark_m * 1.1)
        _scatter(frame, 2, style.mark_m * 0.8, 0.32, 0.4)
    canvas.sprite(style.mark, tint, frame.middle, size_m, seed % 3 * 30 - 30, 2 - 3 * age)


def _blast(frame: _BurstFrame) -> None:
    canvas, _, tint, area, age, seed = frame
    radius_m = frame.radius_m if area.round else 0.9
    if not area.radius_m:
        draw_explosion(canvas, tint, frame.middle, 0.5, age, seed)
    _sparks(frame, min(round(3 + radius_m * 3), 12), radius_m * 1.5, 1.8)
    _scatter(frame, min(round(2 + radius_m * 3), 10), radius_m * 1.2, 0.42, 0.9)


def _nova(frame: _BurstFrame) -> None:
    canvas, _, tint, area, age, _ = frame
    if not area.radius_m:
        canvas.wave(tint.light, frame.middle, 1.1 * ease_out(age), 1 - age)
    _sparks(frame, 8, frame.radius_m * 1.1)
    _scatter(frame, 6, frame.radius_m, 0.42, 0.3)


def _sweep(frame: _BurstFrame) -> None:
    canvas, _, tint, area, age, _ = frame
    opacity, middle = 2.2 - 2.4 * age, area.start + canvas.up * 0.3
    if area.round:
        draw_blades(canvas, tint, middle, area.radius_m, 400 * ease_out(age), opacity)
    elif area.shape == Shape.CONE:
        turn_deg = area.angle_deg - 24 + 32 * ease_out(age * 1.5)
        for share, fade in ((1, 1), (0.8, 0.7), (0.55, 0.45)):
            draw_arc(canvas, tint, middle, area.length_m * share, turn_deg, opacity * fade)
    else:
        reach_m = area.length_m * (0.45 + 0.55 * ease_out(age * 1.6)) - 2 * area.radius_m
        behind = middle + area.ahead * reach_m
        draw_arc(canvas, tint, behind, 2 * area.radius_m, area.angle_deg, opacity)
    _scatter(frame, 6, frame.radius_m, 0.35, 0.4)


def _pulse(frame: _BurstFrame) -> None:
    """Particles ride outward on the rings, which `_bulk` draws."""
    canvas, style, tint, area, age, seed = frame
    for heading, far, size in particle_seeds(seed, 3 if style.faint else 9):
        out = heading * (canvas.metre * area.radius_m * (0.5 + 0.4 * far) * ease_out(age))
        size_m = (0.45 + 0.25 * size) * min(1, 3 * (1 - age))
        canvas.sprite(style.particle, tint, area.start + out + canvas.up * (0.5 + age), size_m)


def _punch(frame: _BurstFrame) -> None:
    """The missile's image flies the length of a line or a cone, and the mark flashes at its end."""
    canvas, style, tint, area, age, _ = frame
    start = area.start + canvas.up * CHEST_M
    way = area.ahead * max(0, area.length_m - style.missile_m * 0.5)
    if age > 0.2:
        size_m = style.mark_m * (0.7 + 0.4 * age)
        canvas.sprite(style.mark, tint, start + way + area.ahead * 0.4, size_m, 0, 2.5 * (1 - age))
    place = start + way * (0.3 + 0.7 * ease_out(age * 2.5))
    canvas.sprite(style.missile, tint, place, style.missile_m, area.angle_deg, 2.4 - 3 * age)


def _lightning(frame: _BurstFrame) -> None:
    """Bolts strike into a circle one after another, or one runs along a line or a cone."""
    canvas, style, tint, area, age, seed = frame
    if area.round:
        for index, (heading, far, _) in enumerate(particle_seeds(seed, 5)):
            if 0 <= (since := (age - index * 0.1) / 0.4) < 1:
                place = area.place_at(heading, 0.35 + 0.5 * far) + canvas.up * _BOLT_M * 0.47
                canvas.sprite(style.missile, tint, place, _BOLT_M, 0, 2 - 2 * since, wide=0.6)
    elif age < 0.7:
        start, joints = area.start + canvas.up * CHEST_M, max(3, round(area.length_m * 1.3))
        points = [start]
        for index, (_, far, _) in enumerate(particle_seeds(seed + int(age * 8), joints), 1):
            aside = area.aside * area.radius_m * (0.15 + 0.6 * far) * (-1) ** index
            points.append(start + area.ahead * area.length_m * index / joints + aside)
        canvas.line(tint.colour, points, 0.3 * (1 - age))
        canvas.line(palette.WHITE, points, 0.13 * (1 - age))
    _scatter(frame, 6, frame.radius_m, 0.5, 0.5)


def _barrage(frame: _BurstFrame) -> None:
    canvas, style, tint, area, age, seed = frame
    for index, (heading, far, _) in enumerate(particle_seeds(seed, 3)):
        place, since = area.place_at(heading, far * 0.7), (age - index * 0.17) / 0.66
        if 0 <= since < 1:
            canvas.glow(tint.colour, place, 1.7, 0.9 * (1 - since))
            draw_explosion(canvas, tint, place, 0.7, since, seed + index)
        elif -0.4 < since < 0:
            canvas.sprite(style.missile, tint, place - canvas.up * since * 12, style.missile_m, 90)
    _scatter(frame, 6, frame.radius_m, 0.35, 0.8)


def _blessing(frame: _BurstFrame) -> None:
    canvas, style, tint, area, age, seed = frame
    swell = min(age * 8, 1 - age)
    canvas.glow(tint.colour, area.start + canvas.up * 1.2, 1.0, 0.4 * swell, tall=2.2)
    for heading, far, size in particle_seeds(seed, min(round(4 + frame.radius_m * 2), 12)):
        out = heading * (canvas.metre * frame.radius_m * (0.4 + 0.55 * far))
        place = area.start + out + canvas.up * (0.3 + (1 + size * 1.3) * age)
        canvas.sprite(style.particle, tint, place, (0.35 + 0.25 * size) * min(1, 2 * swell))


def _puff(frame: _BurstFrame) -> None:
    canvas, _, tint, _, age, seed = frame
    draw_smoke(canvas, tint, frame.middle, 5, 0.8, 1.2, age, seed)
    _scatter(frame, 6, 1.5, 0.42)


def _death(frame: _BurstFrame) -> None:
    """A light in the team's colour leaves the body."""
    canvas, _, tint, area, age, _ = frame
    head = area.start + canvas.up * (0.8 + 4.5 * age * age)
    canvas.trail(tint.colour, head, -90, 3 * min(1, 3 * (1 - age)), 1.2)
    canvas.sprite(frame.style.mark, tint, head, 1.3 * min(1, 3 * (1 - age)))
    _sparks(frame, 10, 2.6, 2)
    _scatter(frame, 6, 1.8, 0.4, 1.2)


def _collapse(frame: _BurstFrame) -> None:
    canvas, _, tint, area, age, seed = frame
    draw_smoke(canvas, DUST, area.start, 12, area.radius_m, 2.4, age, seed)
    draw_explosion(canvas, tint, area.start + canvas.up * 2.2, area.radius_m * 0.7, age, seed)
    _scatter(frame, 20, area.radius_m * 1.3, 0.7, 2.8)


# How each impact is drawn, and how many seconds it takes.
_ANIMATIONS: dict[Impact, tuple[Callable[[_BurstFrame], None], float]] = {
    "strike": (_strike, 0.3),
    "blast": (_blast, 0.8),
    "nova": (_nova, 0.45),
    "sweep": (_sweep, 0.4),
    "quake": (lambda frame: _scatter(frame, 12, frame.radius_m, 0.42, 1.4), 0.95),
    "crown": (lambda frame: _scatter(frame, 8, frame.radius_m, 0.35, 0.8), 0.85),
    "surge": (lambda frame: _scatter(frame, 12, frame.radius_m, 0.4, 1.3), 0.7),
    "barrage": (_barrage, 0.7),
    "blessing": (_blessing, 0.85),
    "puff": (_puff, 0.5),
    "splash": (lambda frame: _scatter(frame, 10, frame.radius_m, 0.6, 1.2), 0.7),
    "pulse": (_pulse, 0.7),
    "punch": (_punch, 0.36),
    "lightning": (_lightning, 0.55),
    "death": (_death, 1.0),
    "collapse": (_collapse, 1.5),
}
