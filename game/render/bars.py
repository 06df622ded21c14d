"""Health bars. A hero's also carries its face, shield, mana, level, name and crowd control.

Marks are counted in a row under any unit's bar.
"""

import string
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pygame import Rect, Surface, Vector2

from game.logic.model.scene import TRAPS_AND_WARDS, Action, HeroScene, Status, UnitKind, UnitScene
from game.presentation.view import View
from game.render import icons, mod_art, palette, raster, text
from game.render.draw_list import NO_TINT, DrawList
from game.render.effects.canvas import WorldCanvas
from game.render.overlays import Overlays
from game.render.plate_layout import PlateLayout, PlateRequest
from game.render.sprites import STRUCTURES
from game.render.unit_renderer import PosedUnit

_SIZES_M = {
    UnitKind.HERO: (1.2, 0.17),
    UnitKind.MINION: (0.7, 0.08),
    UnitKind.MONSTER: (1.4, 0.12),
    UnitKind.TOWER: (2.2, 0.17),
    UnitKind.CORE: (3.2, 0.2),
    UnitKind.SUMMON: (0.8, 0.1),
    UnitKind.TRAP: (0.6, 0.1),
    UnitKind.WARD: (0.6, 0.1),
}
_BAR_ONCE_HURT = UnitKind.MINION, UnitKind.TRAP
_BADGE_M = 0.36
_SMALLEST_BADGE_PX = 17  # the level must be legible at 720p
_FACE_M, _SMALLEST_FACE_PX = 0.6, 26
_MARK_PITCH = 0.85  # of a mark's side
_NOTCH_HEALTH = 400  # a hero's bar is notched, so that a tank looks like one
_DRAIN_PER_S = 0.45  # of the whole bar: lost health lingers, which shows the size of a blow
_LOST = (255, 236, 200)
_mixed = cache(palette.mix)
CROWD_CONTROL = {  # by the key of its icon, the most severe first
    "stunned": Status.STUNNED | Status.AIRBORNE,
    "taunted": Status.TAUNTED,
    "feared": Status.FEARED,
    "rooted": Status.ROOTED,
    "silenced": Status.SILENCED,
    "slowed": Status.SLOWED,
}
_SHOWN = {"untargetable": Status.INVULNERABLE.value}  # beside a plate; a slow is too common
_SHOWN |= {key: bits.value for key, bits in CROWD_CONTROL.items() if key != "slowed"}


class Bars:
    def __init__(self) -> None:
        self._lingering: dict[int, float] = {}  # by unit: the health that its bar drains from
        self._layout = PlateLayout()
        self._seconds = 0.0

    def update(self, poses: Sequence[PosedUnit], now_s: float) -> None:
        elapsed_s, self._seconds = now_s - self._seconds, now_s
        earlier, self._lingering = self._lingering, {}
        for unit in (pose.unit for pose in poses):
            if _has_bar(unit):
                drained = earlier.get(unit.id, 0) - unit.max_health * _DRAIN_PER_S * elapsed_s
                self._lingering[unit.id] = max(unit.health, drained)

    def draw_plain(self, canvas: WorldCanvas, poses: Sequence[PosedUnit]) -> None:
        """The bars of those who are not heroes."""
        for pose in poses:
            if pose.unit.id in self._lingering and pose.unit.kind != UnitKind.HERO:
                _draw_bar(canvas, pose, self._lingering[pose.unit.id])

    def draw_plates(
        self, canvas: WorldCanvas, view: View, poses: Sequence[PosedUnit], overlays: Overlays
    ) -> None:
        heroes, names = [pose for pose in poses if pose.is_living_hero], overlays.names
        tags = {it.unit.id: text.inked(names[it.unit.seat]) for it in heroes if names}
        requests = [_request(canvas, pose, tags.get(pose.unit.id)) for pose in heroes]
        placed = self._layout.place(requests, canvas.seconds, overlays.hud)
        for request, pose, (plate, _) in zip(requests, heroes, placed, strict=True):
            if plate != request.plate:
                _draw_pointer(canvas, pose.colour, plate, Vector2(request.body.midtop))
        for pose, (plate, tag_corner) in zip(heroes, placed, strict=True):
            hero = view.hero(pose.unit.seat)
            _draw_plate(canvas, pose, hero, plate, self._lingering[hero.unit])
            if tag_corner:
                canvas.frame.image(tags[hero.unit], tag_corner, tint=_name_colour(pose))
        for pose, (plate, _) in zip(heroes, placed, strict=True):  # over a neighbour's plate
            if pose.unit.marks:
                _draw_marks(canvas, pose.unit.marks, plate.move(0, -plate.height // 6).midbottom, 1)


def warm(label_metre: int, heroes: Sequence[tuple[str, int]]) -> Iterator[Surface]:
    yield from _level_digits(label_metre, string.digits).glyphs
    for art, team in heroes:
        for colour in (palette.TEAM[team], palette.HEALTH):
            yield _face(art, team, colour, _face_px(label_metre))


def _level_digits(label_metre: int, level: str) -> text.Digits:
    return text.digits(level, round(_badge_px(label_metre) * 0.72), palette.WHITE)


@mod_art.cached(32)
def _face(art: str, team: int, colour: palette.Colour, side_px: int) -> Surface:
    """It says who a hero is even where the figure is covered, or the name is a player's."""
    ink, rim = palette.to_hex(palette.INK), palette.to_hex(colour)
    discs = f'<circle r="50" fill="{ink}"/><circle r="47" fill="{rim}"/>'
    image = raster.in_screen_format(raster.rasterise(discs, (-50, -50, 100, 100), (side_px,) * 2))
    inset = max(2, round(side_px * 0.08))
    image.blit(icons.portrait(art, side_px - 2 * inset, team, True), (inset, inset))
    return image


def _face_px(label_metre: int) -> int:
    return max(_SMALLEST_FACE_PX, round(_FACE_M * label_metre))


def _badge_px(label_metre: int) -> int:
    return max(_SMALLEST_BADGE_PX, round(_BADGE_M * label_metre))


@cache
def _plate_size(label_metre: int) -> tuple[int, int]:
    face = _face_px(label_metre)
    return face + int(_SIZES_M[UnitKind.HERO][0] * label_metre) + _badge_px(label_metre), face


def _request(canvas: WorldCanvas, pose: PosedUnit, tag: Surface | None) -> PlateRequest:
    plate, body = Rect((0, 0), _plate_size(canvas.label_metre)), pose.body
    plate.midbottom = body.centerx, body.top - round(0.04 * canvas.metre)
    return PlateRequest(pose.unit.id, plate, body, tag.size if tag else None, pose.own)


def _name_colour(pose: PosedUnit) -> palette.Colour:
    return NO_TINT if pose.own else palette.TEAM_LIGHT[pose.unit.team]


def _draw_bar(canvas: WorldCanvas, pose: PosedUnit, lingering: float) -> None:
    unit = pose.unit
    bar = Rect((0, 0), Vector2(_SIZES_M[unit.kind]) * canvas.label_metre)
    if unit.kind == UnitKind.MONSTER:
        bar.width = max(bar.width, canvas.camera.to_px(2 * unit.radius))
    top = pose.feet + canvas.up * (pose.height_m * 1.1)
    bar.midbottom = round(top.x), round(top.y)
    edge = max(1, round(canvas.label_metre * (0.02 if unit.kind == UnitKind.MINION else 0.035)))
    canvas.frame.fill(bar.inflate(2 * edge, 2 * edge), palette.INK)
    _draw_full_health(canvas.frame, bar, unit.kind, pose.colour, _whole(unit))
    _draw_missing_health(canvas.frame, bar, unit, lingering)
    if unit.marks:
        _draw_marks(canvas, unit.marks, bar.midbottom, 0.7)
    if unit.kind in STRUCTURES and unit.status & Status.INVULNERABLE.value:
        canvas.put(icons.icon("lock", round(0.42 * canvas.label_metre)), Vector2(bar.center))


def _draw_marks(canvas: WorldCanvas, marks: int, top: tuple[int, int], scale: float) -> None:
    side = round(_badge_px(canvas.label_metre) * scale)
    for index in range(marks):
        left = top[0] + round((index - marks / 2) * side * _MARK_PITCH)
        canvas.frame.image(icons.icon("marked", side), (left, top[1]))


def _has_bar(unit: UnitScene) -> bool:
    if unit.kind in _BAR_ONCE_HURT and unit.health >= unit.max_health and not unit.marks:
        return False
    return unit.action != Action.DEAD and unit.kind != UnitKind.FOUNTAIN


def _whole(unit: UnitScene) -> int:
    """The health that a bar's length stands for."""
    return max(unit.max_health, unit.health + unit.shield, 1)


def _draw_full_health(
    frame: DrawList, bar: Rect, kind: UnitKind, colour: palette.Colour, whole: int
) -> None:
    x, y, width, height = bar
    frame.fill(bar, colour)
    if kind == UnitKind.MINION:
        return
    frame.fill((x, y, width, height // 3), _mixed(colour, palette.WHITE, 0.35))
    notch = _mixed(colour, palette.INK, 0.6)
    step = whole // 5 + 1 if kind in STRUCTURES else max(_NOTCH_HEALTH, whole // 10)
    if kind in TRAPS_AND_WARDS:  # a notch for each hit
        step = whole // 10 + 1
    for health in range(step, whole, step):
        frame.fill((x + width * health // whole, y, 1, height * 2 // 3), notch)


def _draw_missing_health(frame: DrawList, bar: Rect, unit: UnitScene, lingering: float) -> None:
    """Covers the end of a full bar: with the shield, with what was just lost, and with ink."""
    (x, y, width, height), whole = bar, _whole(unit)
    start = max(1, round(width * unit.health / whole))
    parts = (unit.health + unit.shield, palette.SHIELD), (lingering, _LOST), (whole, palette.INK)
    for health, colour in parts:
        if (end := round(width * min(1, health / whole))) > start:
            frame.fill((x + start, y, end - start, height), colour)
            start = end


def _draw_pointer(canvas: WorldCanvas, colour: palette.Colour, plate: Rect, head: Vector2) -> None:
    """From a plate that has made way to its hero."""
    root = Vector2(min(max(head.x, plate.left + 8), plate.right - 8), plate.centery)
    across = Vector2(0, plate.height / 7).rotate((head - root).angle)
    canvas.frame.polygon((root - across, head, root + across), colour)


class _FullPlate(NamedTuple):
    picture: DrawList
    health: Rect  # from the plate's corner
    mana: Rect


@mod_art.cached(32)
def _full_plate(
    art: str, team: int, colour: palette.Colour, level: int, whole: int, label_metre: int
) -> _FullPlate:
    """All of a plate that seldom changes, with both bars full."""
    frame, edge = DrawList(_plate_size(label_metre)), max(1, round(0.03 * label_metre))
    (width, face), side = frame.size, _badge_px(label_metre)
    badge = Rect(width - side, face // 2 - side // 2, side, side)
    back = Rect(face, badge.y + edge, badge.x + edge - face, side - 2 * edge)
    mana = Rect(back.x, 0, back.width - edge, max(2, round(0.055 * label_metre)))
    mana.bottom = back.bottom - edge
    health = Rect(back.x, back.y + edge, mana.width, mana.top - back.y - edge - 1)
    frame.fill((back.x - 3 * edge, back.y, back.width + 3 * edge, back.height), palette.INK)
    frame.fill(badge, palette.INK)
    frame.fill(badge.inflate(-2 * edge, -2 * edge), _mixed(colour, palette.INK, 0.62))
    _level_digits(label_metre, str(level)).draw(frame, badge.center)
    _draw_full_health(frame, health, UnitKind.HERO, colour, whole)
    frame.fill(mana, palette.MANA)
    frame.image(_face(art, team, colour, face), (0, 0))
    return _FullPlate(frame, health, mana)


def _draw_plate(
    canvas: WorldCanvas, pose: PosedUnit, hero: HeroScene, plate: Rect, lingering: float
) -> None:
    frame, unit, corner, per_m = canvas.frame, pose.unit, plate.topleft, canvas.label_metre
    full = _full_plate(unit.art, unit.team, pose.colour, hero.level, _whole(unit), per_m)
    frame.include(full.picture, corner, static=True)
    _draw_missing_health(frame, full.health.move(corner), unit, lingering)
    mana = full.mana.move(corner)
    left = mana.width * hero.mana // max(1, hero.max_mana)
    frame.fill((mana.x + left, mana.y, mana.width - left, mana.height), palette.INK)
    if unit.status and (
        status := next((k for k, bits in _SHOWN.items() if unit.status & bits), "")
    ):
        side = _badge_px(per_m)
        frame.image(icons.icon(status, side), (plate.right, plate.centery - side // 2))
