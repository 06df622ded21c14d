"""The minimap. It draws only the view, from which fog has removed all that is hidden."""

from collections.abc import Sequence

import pygame

from game.logic.model.scene import Action, Point, Shape, UnitKind, UnitScene
from game.logic.rules import Rules
from game.match_time import clock_text
from game.presentation.view import View
from game.render import icons, palette
from game.render.backends.surface import SurfacePainter
from game.render.battlefield import Battlefield
from game.render.camera import Camera, Pixel
from game.render.draw_list import DrawList, Item
from game.render.overlays import PING_COLOURS, PING_S, Ping
from game.ui.match.hud.camp_timers import CampTimers
from game.ui.match.hud.marker_layout import MarkerLayout
from game.ui.match.hud.minimap_ground import minimap_ground
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import Box, HudCanvas
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.version import TICK_RATE

SIDE = 280
_BORDER = 6
_FACE = 28
_FACE_GAP = 24  # their rims may overlap
_FOG_OPACITY = 0.7
_MARKERS = {UnitKind.TOWER: ("tower", 20), UnitKind.CORE: ("core", 26)}
_MARKERS |= {UnitKind.WARD: ("eye", 14), UnitKind.TRAP: ("cross", 9)}


def _border(canvas: HudCanvas, box: Box) -> list[Item]:
    """The parts of a plate that show around the minimap, which spares blending the rest."""
    scratch = HudCanvas(canvas.frame.size, canvas.scale, canvas.language)
    scratch.plate(outer := (box[0] - _BORDER, box[1] - _BORDER, SIDE + 30, SIDE + 30), alpha=255)
    plate, inner, (left, top, _, _) = scratch.frame, canvas.rect(box), canvas.rect(outer)
    frame = DrawList(plate.size)
    width, height = plate.size
    for strip in (
        pygame.Rect(left, top, width - left, inner.top - top),
        pygame.Rect(left, inner.top, inner.left - left, inner.height),
        pygame.Rect(inner.right, inner.top, width - inner.right, inner.height),
        pygame.Rect(left, inner.bottom, width - left, height - inner.bottom),
    ):
        frame.viewport(strip).include(plate, (-strip.x, -strip.y))
    return frame.items


class Minimap:
    def __init__(
        self, canvas: HudCanvas, rules: Rules, battlefield: Battlefield, timers: CampTimers
    ) -> None:
        self._timers = timers
        self._rules = rules
        self._battlefield = battlefield
        corner = (canvas.width - SIDE - _BORDER, canvas.height - SIDE - _BORDER)
        self._box = (*corner, SIDE, SIDE)
        self.rect = canvas.rect(self._box)
        self._px_per_mm = self.rect.width / rules.terrain.size_mm
        self._border = _border(canvas, self._box)
        self._ground: pygame.Surface | None = None
        self._sheet = HudCanvas(self.rect.size, canvas.scale, canvas.language)
        self._layout = MarkerLayout(SIDE, _FACE_GAP)
        self._painted: tuple[int, int | None] | None = None

    def to_world(self, pixel: Pixel) -> Point:
        """A pixel outside stands for the nearest edge, so that a drag may overshoot."""
        size_mm = self._rules.terrain.size_mm
        x, y = (
            min(max(round((at - start) / self._px_per_mm), 0), size_mm)
            for at, start in zip(pixel, self.rect.topleft, strict=True)
        )
        return x, y

    def to_screen(self, point: Point) -> Pixel:
        x, y = self._on_sheet(*point)
        return self.rect.x + x, self.rect.y + y

    def draw(self, canvas: HudCanvas, view: View, camera: Camera, pings: Sequence[Ping]) -> None:
        # Repainted once a tick, halfway through it: the rest of the HUD repaints at its start.
        painted = (int(view.tick + 0.5), view.team)
        if painted != self._painted:
            self._painted = painted
            self._paint(view)
        canvas.frame.items += self._border
        canvas.frame.include(self._sheet.frame, self.rect.topleft, static=True)
        canvas.region(self._box, UiAction(UiActionKind.MINIMAP), UiAction(UiActionKind.MINIMAP))

        frame = canvas.frame.viewport(self.rect)
        left, top, right, bottom = camera.bounds()
        window = pygame.Rect(self._on_sheet(left, top), self._on_sheet(right - left, bottom - top))
        frame.outline(window, palette.WHITE, canvas.line_px)
        for ping in pings:
            if ping.age_s < PING_S:
                x, y = self._on_sheet(*ping.at)
                radius = canvas.px(8 + 18 * (ping.age_s * 1.5 % 1))
                frame.ring((x, y), radius, canvas.px(2), PING_COLOURS[ping.kind])
                glyph = icons.icon(f"ping_{ping.kind.name.lower()}", canvas.px(20))
                frame.image(glyph, (x - glyph.width // 2, y - glyph.height // 2))

    def _on_sheet(self, x_mm: int, y_mm: int) -> Pixel:
        return round(x_mm * self._px_per_mm), round(y_mm * self._px_per_mm)

    def _paint(self, view: View) -> None:
        sheet = self._sheet
        if self._ground is None:
            self._ground = self._paint_ground()
        sheet.begin(DrawList(self.rect.size))
        sheet.frame.image(self._ground, (0, 0))
        sheet.frame.image(self._battlefield.fog.minimap(), (0, 0), self.rect.size, _FOG_OPACITY)
        dots = [skin.dot(sheet.px(6), colour) for colour in palette.TEAM]
        in_sight = {unit.art for unit in view.units if unit.kind == UnitKind.MONSTER}
        for camp in self._timers.living_bosses():
            if camp.monster not in in_sight:
                self._put(self._boss_marker(camp.monster), camp.position)
        for wall in view.effects:
            if wall.shape == Shape.WALL:
                ends = self._on_sheet(wall.x, wall.y), self._on_sheet(wall.to_x, wall.to_y)
                sheet.frame.line(ends, palette.TEAM_LIGHT[wall.team], sheet.px(2))
        heroes = []
        for unit in view.units:
            if unit.action == Action.DEAD or unit.kind == UnitKind.FOUNTAIN:
                continue
            if unit.kind == UnitKind.HERO:
                heroes.append(unit)
                continue
            image = dots[unit.team] if unit.kind == UnitKind.MINION else self._marker(unit)
            self._put(image, (unit.x, unit.y))
        per_mm = self._px_per_mm / sheet.scale
        for (x, y), left_s in self._timers.running(view).items():
            left = clock_text(left_s * TICK_RATE)
            sheet.label(left, x * per_mm, y * per_mm, 15, outline=True)
        wanted = {unit.seat: pygame.Vector2(unit.x, unit.y) * per_mm for unit in heroes}
        placed = self._layout.place(wanted, view.seat)
        for unit in sorted(heroes, key=lambda unit: unit.seat == view.seat):
            at, own = placed[unit.seat], unit.seat == view.seat
            if own:
                self._paint_route((unit.x, unit.y), view.hero(unit.seat).route)
            sheet.disc(at.x, at.y, _FACE + 2, palette.WHITE if own else skin.NIGHT)
            sheet.face(unit.art, unit.team, at.x, at.y, _FACE - 4)
            sheet.ring(at.x, at.y, _FACE, 3, palette.HEALTH if own else palette.TEAM[unit.team])

    def _paint_ground(self) -> pygame.Surface:
        """With a ring at each camp, which a monster's dot fills while it is seen."""
        sheet, per_mm = self._sheet, self._px_per_mm / self._sheet.scale
        sheet.begin(DrawList(self.rect.size))
        ground = minimap_ground(self._rules.terrain, self.rect.width)
        for camp in self._rules.terrain.camps:
            monster = self._rules.monsters[camp.monster]
            side = 20 if monster.boss else 14 if monster.blessing else 9
            x, y = camp.position
            sheet.ring(x * per_mm, y * per_mm, side, 2, palette.GOLD)
        SurfacePainter().paint(sheet.frame, ground)
        return ground

    def _marker(self, unit: UnitScene) -> pygame.Surface:
        if unit.kind in _MARKERS:
            key, side = _MARKERS[unit.kind]
            return skin.tinted(key, self._sheet.px(side), palette.TEAM[unit.team])
        if unit.kind == UnitKind.SUMMON:
            return skin.dot(self._sheet.px(6), palette.TEAM_LIGHT[unit.team])
        monster = self._rules.monsters[unit.art]
        if monster.boss:
            return self._boss_marker(unit.art)
        return skin.dot(self._sheet.px(9 if monster.blessing else 6), palette.GOLD)

    def _boss_marker(self, key: str) -> pygame.Surface:
        """A skull for the boss that comes last, and a shield for an earlier one."""
        monsters = self._rules.monsters
        if any(it.boss and it.first_ms > monsters[key].first_ms for it in monsters.values()):
            return skin.tinted("armour", self._sheet.px(18), palette.GOOD)
        return skin.tinted("skull", self._sheet.px(20), palette.MAGIC)

    def _put(self, image: pygame.Surface, place: Point) -> None:
        x, y = self._on_sheet(*place)
        self._sheet.frame.image(image, (x - image.width // 2, y - image.height // 2))

    def _paint_route(self, start: Point, route: Sequence[Point]) -> None:
        if route:
            points = [self._on_sheet(*point) for point in (start, *route)]
            self._sheet.frame.line(points, palette.WHITE)
