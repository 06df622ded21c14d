"""The lab's screen: it turns input into changes to the `Course`, and draws every part."""

import gc
from collections.abc import Callable, Iterator

import pygame
from msgspec.structs import replace

from game.logic.model.commands import Slot
from game.render import palette
from game.render.draw_list import DrawList
from game.render.warming import store_images, unpack_images
from game.ui.app import App
from game.ui.keys import SLOT_CONTROLS, key_label
from game.ui.match.preload import run_for
from game.ui.match.toolkit.canvas import Box, HudCanvas, HudFrame
from game.ui.match.toolkit.tooltip import draw_hover
from game.ui.settings import Language
from game.ui.texts import LANGUAGE_NAMES
from tools.lab.arena import HEROES, A, B, lab_rules
from tools.lab.course import Course, Readings
from tools.lab.session import LabSession
from tools.lab.window import controls, lesson_card, pictures
from tools.lab.window.layout import LabLayout
from tools.lab.window.links import draw_links
from tools.lab.window.sequence_diagram import SequenceDiagram
from tools.lab.window.steering import Steering, draw_abilities
from tools.lab.window.widgets import (
    LabButton,
    LabSlider,
    LabWidget,
    drag,
    draw_hovered,
    draw_panel,
    widget_at,
)

_READINGS_S = 0.25  # between two changes of the numbers, so that they can be read
_LOADING_S = 0.04  # of each frame, until the images are ready
_ABILITY_CONTROLS = SLOT_CONTROLS[: Slot.R + 1]


class LabScreen:
    """`back` leaves the lab."""

    def __init__(self, app: App, back: Callable[[], None], lesson: int = 0) -> None:
        self.course = Course(lesson)
        self.widgets: list[LabWidget] = []
        self.loaded = False  # the images; until then time stands still
        self._loading: Iterator[None] | None = None
        self._app, self._back = app, back
        self._steering = Steering()
        self._dragged: LabSlider | None = None
        self._shown: LabSession | None = None
        self._panels: dict[Box, tuple[LabWidget, ...]] = {}  # the widgets, by where they are
        self._described: object = None  # the state that `widgets` was made from
        self._readings: dict[int, Readings] = {}
        self._frame_s = self._readings_s = app.now_s

    def layout(self, size: tuple[int, int]) -> None:
        self.canvas = canvas = HudCanvas.fitting(size, self._app.settings.language)
        self.layout_boxes = LabLayout(canvas.width, canvas.height)
        self.pictures = [pictures.Picture(canvas, box) for box in self.layout_boxes.pictures]
        self._described = None

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._key(event.scancode)
        elif event.type == pygame.MOUSEBUTTONDOWN and self.loaded:
            self._press(event.button)
        elif event.type == pygame.MOUSEMOTION and self._dragged:
            drag(self.canvas, self._dragged, event.pos)
        elif event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self._dragged = None
            self._steering.release()

    def update(self) -> None:
        app, course = self._app, self.course
        elapsed_s, self._frame_s = app.now_s - self._frame_s, app.now_s
        if not self.loaded:
            self._loading = self._loading or self._load_images()
            self.loaded = run_for(self._loading, _LOADING_S)
        else:
            self._steering.update(course.session.players[A], self.pictures[0], app.mouse, app.now_s)
            course.advance(elapsed_s)

    def build_view(self) -> None:
        if not self.loaded:
            return
        app, course, session = self._app, self.course, self.course.session
        if restarted := session is not self._shown:
            self._shown, self._diagram = session, SequenceDiagram(session)
            gc.collect()  # the last match, since the app leaves full collections to such moments
        views = session.players[A].picture, session.truth, session.players[B].picture
        for picture, view in zip(self.pictures, views, strict=True):
            picture.update(view, restarted)
        if heard := session.players[A].view:
            camera = self.pictures[0].camera
            app.sounds.play(heard, (camera.x, camera.y))
        self._diagram.update()
        if self._describe_widgets() or app.now_s >= self._readings_s:
            self._readings_s = app.now_s + _READINGS_S
            self._readings = course.readings | (
                {-1: course.live_readings} if course.modified else {}
            )

    def draw(self, frame: DrawList) -> None:
        canvas, layout, app = self.canvas, self.layout_boxes, self._app
        canvas.begin(frame)
        canvas.fill(canvas.whole, palette.BACKDROP)
        if (session := self._shown) is None:
            canvas.label(canvas.tr("lab.loading"), canvas.width / 2, canvas.height / 2, 18)
            return
        course, panels = self.course, self._panels
        draw_panel(canvas, layout.header, panels[layout.header], lesson_card.paint_header)
        lesson = course.lesson_index, course.step.key, course.modified
        draw_panel(canvas, layout.lesson, panels[layout.lesson], lesson_card.paint_lesson, *lesson)
        lesson_card.draw_readings(canvas, layout.lesson, course, self._readings)
        (left, middle, right), (a, b) = self.pictures, session.players
        pictures.draw_player(canvas, left, session, a, self._steering.clicks(app.now_s))
        keys = tuple(key_label(app.settings.keys[control]) for control in _ABILITY_CONTROLS)
        draw_abilities(canvas, left.box, a, keys)
        pictures.draw_truth(canvas, middle, session)
        pictures.draw_player(canvas, right, session, b)
        draw_links(canvas, layout.links, session)
        self._diagram.draw(canvas, layout.sequence)
        for box, team in zip(layout.controls, (A, None, B), strict=True):
            rows = controls.ROOM_ROWS if team is None else controls.PLAYER_ROWS
            draw_panel(canvas, box, panels[box], controls.paint_controls_panel, rows, team)
        if not self._dragged and (hovered := widget_at(canvas, self.widgets, app.mouse)):
            draw_hovered(canvas, hovered)
            draw_hover(HudFrame(canvas, lab_rules(), session.truth, ()), app.mouse, None)

    def close(self) -> None:
        self._app.sounds.leave_match()
        self.course.close()

    def _load_images(self) -> Iterator[None]:
        picture, heroes = self.pictures[0], list(zip(HEROES, (A, B), strict=True))
        yield from store_images(picture.battlefield.ground, picture.camera, heroes)
        yield from (None for _ in unpack_images(picture.camera, heroes))

    def _key(self, scancode: int) -> None:
        app, course, session = self._app, self.course, self.course.session
        if scancode == pygame.KSCAN_ESCAPE:
            self._back()
        elif not self.loaded:
            return
        elif (control := app.settings.controls.get(scancode)) in _ABILITY_CONTROLS:
            slot = _ABILITY_CONTROLS.index(control)
            self._steering.cast(session.players[A], self.pictures[0], app.mouse, slot)
        elif scancode in (pygame.KSCAN_RIGHT, pygame.KSCAN_RETURN):
            course.move(1)
        elif scancode == pygame.KSCAN_LEFT:
            course.move(-1)
        elif scancode == pygame.KSCAN_SPACE:
            session.toggle_pause()
        elif scancode == pygame.KSCAN_PERIOD:
            session.step()

    def _press(self, button: int) -> None:
        app, picture = self._app, self.pictures[0]
        self._describe_widgets()  # an earlier event of this frame may have changed them
        widget = widget_at(self.canvas, self.widgets, app.mouse)
        if button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT) and picture.rect.collidepoint(
            app.mouse
        ):
            self._steering.click(self.course.session.players[A], picture, app.mouse, app.now_s)
        elif button == pygame.BUTTON_LEFT and isinstance(widget, LabSlider):
            self._dragged = widget
            drag(self.canvas, widget, app.mouse)
        elif button == pygame.BUTTON_LEFT and isinstance(widget, LabButton) and widget.action:
            app.sounds.cue("click")
            widget.action()

    def _describe_widgets(self) -> bool:
        """True if they have changed."""
        course, session = self.course, self.course.session
        players = [(it.node.dead, it.can_corrupt) for it in session.players]
        room = session, session.settings, session.paused, session.network.relay
        state = course.lesson_index, course.step_index, room, players
        if state == self._described:
            return False
        self._described, canvas, layout = state, self.canvas, self.layout_boxes
        left, middle, right = layout.controls
        header = lesson_card.header_buttons(
            canvas, layout.header, course, self._language(), self._back
        )
        self._panels = {
            layout.header: tuple(header),
            layout.lesson: tuple(lesson_card.lesson_buttons(canvas, layout.lesson, course)),
            left: tuple(controls.player_controls(canvas, left, course, A)),
            middle: tuple(controls.room_controls(canvas, middle, course)),
            right: tuple(controls.player_controls(canvas, right, course, B)),
        }
        self.widgets = [widget for panel in self._panels.values() for widget in panel]
        return True

    def _language(self) -> LabButton:
        app = self._app
        other: Language = "zh" if app.settings.language == "en" else "en"
        return LabButton(
            "language",
            LANGUAGE_NAMES[other],
            lambda: app.apply(replace(app.settings, language=other)),
        )
