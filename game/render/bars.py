"""Health bars. A hero's also carries its shield, mana, level, name and crowd control."""

from collections.abc import Sequence
from functools import cache

from pygame import Rect, Surface, Vector2

from game.logic.model.scene import Action, HeroScene, Status, UnitKind, UnitScene
from game.presentation.view import View
from game.render import icons, palette, text
from game.render.draw_list import DrawList
from game.render.effects.canvas import WorldCanvas
from game.render.sprites import STRUCTURES
from game.render.unit_renderer import PosedUnit

_SIZES_M = {
    UnitKind.HERO: (1.6, 0.19),
    UnitKind.MINION: (0.8, 0.07),
    UnitKind.MONSTER: (1.4, 0.12),
    UnitKind.TOWER: (2.2, 0.17),
    UnitKind.CORE: (3.2, 0.2),
}
_PLATE_M = (1.85, 0.56)  # a hero's bar with its level and name
_MOST_RAISED_M = 1.6
_GLIDE_S = 0.12
_NOTCH_HEALTH = 250  # a hero's bar is notched, so that a tank looks like one
_DRAIN_PER_S = 0.45  # of the whole bar: lost health lingers, which shows the size of a blow
_EMPTY = (52, 48, 66)
_LOST = (255, 236, 200)
_mixed = cache(palette.mix)
CROWD_CONTROL = {  # by the key of its icon, the most severe first
    "stunned": Status.STUNNED | Status.AIRBORNE,
    "rooted": Status.ROOTED,
    "silenced": Status.SILENCED,
    "slowed": Status.SLOWED,
}


class Bars:
    def __init__(self) -> None:
        self._lingering: dict[int, float] = {}  # by unit: the health that its bar drains from
        self._raised_m: dict[int, float] = {}  # by hero: how far its plate has made way
        self._seconds = 0.0

    def draw(
        self, canvas: WorldCanvas, view: View, poses: Sequence[PosedUnit], names: Sequence[Surface]
    ) -> None:
        elapsed_s, self._seconds = canvas.seconds - self._seconds, canvas.seconds
        earlier, self._lingering = self._lingering, {}
        poses = [pose for pose in poses if _has_bar(pose.unit)]
        self._stack_plates(canvas, poses, elapsed_s)
        # Heroes' bars go over the others, and the own hero's over all.
        for pose in sorted(poses, key=lambda it: (it.unit.kind == UnitKind.HERO, it.own)):
            unit, is_hero = pose.unit, pose.unit.kind == UnitKind.HERO
            drained = earlier.get(unit.id, 0) - unit.max_health * _DRAIN_PER_S * elapsed_s
            self._lingering[unit.id] = lingering = max(unit.health, drained)
            bar = Rect((0, 0), Vector2(_SIZES_M[unit.kind]) * canvas.label_metre)
            if unit.kind == UnitKind.MONSTER:
                bar.width = max(bar.width, canvas.camera.to_px(2 * unit.radius))
            clearance_m = 0.3 + self._raised_m[unit.id] if is_hero else pose.height_m * 0.1
            top = pose.feet + canvas.up * (pose.height_m + pose.lift_m + clearance_m)
            bar.midbottom = round(top.x), round(top.y)

            if is_hero:
                bar.x += round(0.17 * canvas.label_metre)
                name = names[unit.seat] if unit.seat < len(names) else None
                _draw_plate(canvas, pose, view.heroes[unit.seat], bar, name)
            else:
                edge_m = 0.02 if unit.kind == UnitKind.MINION else 0.035
                edge = max(1, round(canvas.label_metre * edge_m))
                canvas.frame.fill(bar.inflate(2 * edge, 2 * edge), palette.INK)
            _draw_health(canvas.frame, pose, bar, lingering)
            if unit.kind in STRUCTURES and unit.status & Status.INVULNERABLE:
                canvas.put(
                    icons.icon("lock", round(0.42 * canvas.label_metre)), Vector2(bar.center)
                )

    def _stack_plates(
        self, canvas: WorldCanvas, poses: Sequence[PosedUnit], elapsed_s: float
    ) -> None:
        """Plates that would overlap glide upward into a stack, from the lowest on."""
        metre = canvas.metre
        wide_m, high_m = (side * canvas.label_metre / metre for side in _PLATE_M)
        heads = [
            (it.feet.y / metre - it.height_m - it.lift_m, it.feet.x / metre, it.unit.id)
            for it in poses
            if it.unit.kind == UnitKind.HERO
        ]
        earlier, self._raised_m = self._raised_m, {}
        stacked: list[tuple[float, float]] = []
        for head_y, x, unit in sorted(heads, reverse=True):
            y = head_y
            for other_y, other_x in sorted(stacked, reverse=True):
                if abs(x - other_x) < wide_m and abs(y - other_y) < high_m:
                    y = other_y - high_m
            y = max(y, head_y - _MOST_RAISED_M)
            stacked.append((y, x))
            raised_m = earlier.get(unit, head_y - y)
            self._raised_m[unit] = raised_m + (head_y - y - raised_m) * min(1, elapsed_s / _GLIDE_S)


def _has_bar(unit: UnitScene) -> bool:
    if unit.action == Action.DEAD or unit.kind == UnitKind.FOUNTAIN:
        return False
    return unit.kind != UnitKind.MINION or unit.health < unit.max_health


def _draw_health(frame: DrawList, pose: PosedUnit, bar: Rect, lingering: float) -> None:
    unit, colour = pose.unit, pose.colour
    whole = max(unit.max_health, unit.health + unit.shield, 1)

    def part(health: float) -> Rect:
        return Rect(bar.topleft, (max(1, round(bar.width * min(1, health / whole))), bar.height))

    frame.fill(bar, _EMPTY)
    frame.fill(part(lingering), _LOST)
    if unit.shield:
        frame.fill(part(unit.health + unit.shield), palette.SHIELD)
    filled = part(unit.health)
    frame.fill(filled, colour)
    if unit.kind == UnitKind.MINION:
        return
    filled.height = bar.height // 3
    frame.fill(filled, _mixed(colour, palette.WHITE, 0.35))
    notch = _mixed(colour, palette.INK, 0.6)
    step = whole // 5 + 1 if unit.kind in STRUCTURES else max(_NOTCH_HEALTH, whole // 20)
    for health in range(step, unit.health, step):
        x = bar.x + bar.width * health // whole
        frame.fill((x, bar.y, 1, bar.height * 2 // 3), notch)


def _draw_plate(
    canvas: WorldCanvas, pose: PosedUnit, hero: HeroScene, bar: Rect, name: Surface | None
) -> None:
    frame, edge = canvas.frame, max(1, round(0.03 * canvas.label_metre))
    mana = Rect(bar.x, bar.bottom + edge, bar.width, max(2, round(0.06 * canvas.label_metre)))
    plate = bar.union(mana).inflate(2 * edge, 2 * edge)
    badge = Rect(0, 0, plate.height + 2 * edge, plate.height + 2 * edge)
    badge.midright = bar.left, plate.centery
    frame.fill(plate, palette.INK)
    frame.fill(badge, palette.INK)
    inner = badge.inflate(-2 * edge, -2 * edge)
    frame.fill(inner, _mixed(pose.colour, palette.INK, 0.5))
    level = text.digits(str(hero.level), round(0.24 * canvas.label_metre), palette.WHITE)
    level.draw(frame, badge.center)
    frame.fill(mana, _EMPTY)
    mana.width = mana.width * hero.mana // max(1, hero.max_mana)
    frame.fill(mana, palette.MANA)
    if name:
        tag = text.inked(name)
        place = tag.get_rect(midbottom=(badge.union(plate).centerx, plate.top + edge))
        frame.image(tag, place.topleft)
    mark = next((key for key, bits in CROWD_CONTROL.items() if pose.unit.status & bits.value), None)
    if mark:
        icon = icons.icon(mark, round(0.42 * canvas.label_metre))
        frame.image(icon, (plate.right + edge, plate.centery - icon.height // 2))
