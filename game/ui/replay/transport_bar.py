"""The transport bar under a replay: the timeline and a row of buttons."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

import pygame

from game.match_time import clock_text
from game.presentation.replay_player import ReplayPlayer
from game.render import palette, raster
from game.render.draw_list import DrawList
from game.ui.app import MOUSE_EVENTS, App
from game.ui.keys import key_label
from game.ui.match.hud.spectator_bar import VISIONS
from game.ui.match.toolkit.canvas import LIT_FILL, Box, HudCanvas
from game.ui.replay.timeline import HEIGHT as TIMELINE_HEIGHT
from game.ui.replay.timeline import LEAD_IN_TICKS, Timeline, draw_note
from game.ui.widgets import Action

CameraMode = Literal["free", "following", "directed"]

HEIGHT = 108
_ROW_HEIGHT = 38
_HINT_KEYS = ("COMMA", "PERIOD", "MINUS", "EQUALS", "J", "L", "V")

_TRANSPORT = {  # each button's left edge and width
    "step_back": (136, 44),
    "toggle": (184, 64),
    "step_on": (252, 44),
    "slower": (316, 38),
    "faster": (424, 38),
}
_SIGNS = {
    "play": "M7 3 21 12 7 21z",
    "pause": "M5 4h5v16H5zM14 4h5v16h-5z",
    "again": "M12 1 6 6l6 5V7.5a5.5 5.5 0 1 1-5.5 5.5h-3A8.5 8.5 0 1 0 12 4.5z",
    "step_back": "M5 5h3v14H5zM19 5v14L9 12z",
    "step_on": "M16 5h3v14h-3zM5 5v14l10-7z",
    "slower": "M5 10.5h14v3H5z",
    "faster": "M5 10.5h14v3H5zM10.5 5h3v14h-3z",
}


class Button(NamedTuple):
    rect: pygame.Rect
    action: Action
    hint: str


class TransportBar:
    def __init__(self, app: App, playback: ReplayPlayer, actions: Mapping[str, Action]) -> None:
        """`actions` are by the key of their button."""
        self.buttons: dict[str, Button] = {}  # as last drawn
        self.timeline = Timeline(playback.source)
        self._app = app
        self._playback = playback
        self._actions = actions
        self._key_labels = {key.lower(): key_label(key) for key in _HINT_KEYS}
        self.lay_out(app.size)

    def lay_out(self, size: tuple[int, int]) -> None:
        self.canvas = canvas = HudCanvas.fitting(size, self._app.settings.language)
        self._top = canvas.height - HEIGHT
        self._row_y = canvas.height - _ROW_HEIGHT - 8 + _ROW_HEIGHT / 2  # the buttons' middle
        self.above = pygame.Rect(0, 0, size[0], canvas.px(self._top))  # left for the match
        self.timeline.box = (8, self._top + 5, canvas.width - 16, TIMELINE_HEIGHT)

    def handle(self, event: pygame.Event) -> bool:
        """True if the event was the bar's."""
        if event.type not in MOUSE_EVENTS:
            return False
        dragging, (x, y) = self._playback.held, self._mouse
        if event.type == pygame.MOUSEMOTION:
            if dragging:
                self._playback.seek(self.timeline.tick_at(x))
        elif event.button == pygame.BUTTON_LEFT and event.type == pygame.MOUSEBUTTONUP:
            self._playback.held = False
        elif event.button == pygame.BUTTON_LEFT and self._on_timeline:
            highlight = self.timeline.highlight_at(x, y)
            self._playback.held = highlight is None
            tick = highlight.tick - LEAD_IN_TICKS if highlight else self.timeline.tick_at(x)
            self._playback.seek(tick)
        elif event.button == pygame.BUTTON_LEFT and (button := self._pointed_at()):
            self._app.sounds.cue("click")
            button.action()
        return dragging or y >= self._top

    def draw(self, frame: DrawList, camera: CameraMode, refusal: str, status: str) -> None:
        """`refusal` is the key of the text that says why the match cannot be taken over."""
        canvas, playback = self.canvas, self._playback
        canvas.begin(frame)
        frame.fill((0, self.above.bottom, *frame.size), palette.PANEL)
        canvas.fill((0, self._top, canvas.width + 1, 2), palette.TRIM)
        self.timeline.draw(canvas, playback.tick, playback.held or self._on_timeline)
        self._draw_transport(canvas)
        canvas.text(status, 640, self._row_y, 15, palette.WARNING, width=canvas.width - 1380)
        self._draw_choices(canvas, camera, refusal)

    def draw_hint(self) -> None:
        canvas = self.canvas
        if self._playback.held or self._on_timeline:
            self.timeline.draw_label(canvas, *self._mouse)
        elif (button := self._pointed_at()) and button.hint:
            x = button.rect.centerx / canvas.scale
            draw_note(canvas, canvas.tr(button.hint, **self._key_labels), x, self._top - 1)

    @property
    def _mouse(self) -> tuple[float, float]:
        return self._app.mouse[0] / self.canvas.scale, self._app.mouse[1] / self.canvas.scale

    @property
    def _on_timeline(self) -> bool:
        return self.canvas.rect(self.timeline.box).collidepoint(self._app.mouse)

    def _pointed_at(self) -> Button | None:
        buttons = self.buttons.values()
        return next((it for it in buttons if it.rect.collidepoint(self._app.mouse)), None)

    def _row(self, left: float, width: float) -> Box:
        return left, self.canvas.height - _ROW_HEIGHT - 8, width, _ROW_HEIGHT

    def _draw_transport(self, canvas: HudCanvas) -> None:
        playback, y = self._playback, self._row_y
        self._button("back", self._row(20, 96), canvas.tr("common.back"))
        playing = "again" if playback.at_end else "play" if playback.paused else "pause"
        for key, (left, width) in _TRANSPORT.items():
            self._button(key, self._row(left, width), lit=key == "toggle")
            sign = playing if key == "toggle" else key
            canvas.centred(_sign(sign, canvas.px(22)), left + width / 2, y)
        colour = palette.TEXT if playback.speed == 1 else palette.GOLD
        canvas.label(f"{playback.speed:g}×", 389, y, 18, colour)
        taken = canvas.text(clock_text(playback.tick), 484, y, 18, bold=True)
        length = f"/ {clock_text(playback.source.last_tick)}"
        canvas.text(length, 492 + taken, y, 18, palette.TEXT_DIM)

    def _draw_choices(self, canvas: HudCanvas, camera: CameraMode, refusal: str) -> None:
        playback, left = self._playback, canvas.width - 730
        canvas.glyph("eye", left + 14, self._row_y, 24)
        for place, (team, words) in enumerate(VISIONS.items()):
            box = self._row(left + 36 + 84 * place, 80)
            label, lit = canvas.tr(words), team == playback.vision
            if playback.source.team in (None, team):
                self._button(f"vision.{team}", box, label, lit, "replay_hint.vision")
        label = canvas.tr("replay.following" if camera == "following" else "hud.free_camera")
        self._button("camera", self._row(left + 298, 120), label, camera == "following")
        label = canvas.tr("hud.director")
        self._button("director", self._row(left + 422, 92), label, camera == "directed")
        box, label = self._row(left + 528, 182), canvas.tr("replay.take_over")
        self._button("take_over", box, label, hint=refusal)
        if refusal:
            canvas.shade(box, palette.PANEL, 150)

    def _button(
        self, key: str, box: Box, label: str = "", lit: bool = False, hint: str = ""
    ) -> None:
        canvas, (left, top, width, height) = self.canvas, box
        rect = canvas.rect(box)
        self.buttons[key] = Button(rect, self._actions[key], hint or f"replay_hint.{key}")
        edge = palette.GOLD if lit or rect.collidepoint(self._app.mouse) else palette.BORDER
        canvas.plate(box, edge, LIT_FILL if lit else palette.PANEL_LIGHT, 255)
        x, y = left + width / 2, top + height / 2
        canvas.label(label, x, y, 15, width=width - 8)


@lru_cache(maxsize=2 * len(_SIGNS))
def _sign(name: str, side_px: int) -> pygame.Surface:
    path = f'<path d="{_SIGNS[name]}" fill="{palette.to_hex(palette.TEXT)}"/>'
    return raster.in_screen_format(raster.rasterise(path, (0, 0, 24, 24), (side_px, side_px)))
