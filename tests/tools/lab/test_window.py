import pygame
import pytest
from msgspec.structs import replace

from game.logic.model.scene import EventKind
from game.presentation.prediction.modes import PredictMode
from game.presentation.presenter import Presenter
from game.ui.app import App
from game.ui.navigator import Navigator
from game.ui.screens.main_menu import MainMenu
from game.ui.texts import LANGUAGE_NAMES, catalogue
from tests.ui.player import Player
from tools.lab.arena import A, B, hero_of
from tools.lab.cli import lab_screen
from tools.lab.lessons import LESSONS
from tools.lab.window import lesson_card
from tools.lab.window.screen import LabScreen


class Student(Player):
    """In the lab, which was opened from the main menu. Each frame is a twentieth of a second."""

    def __init__(self):
        self.now_s = 0.0
        super().__init__(App((1280, 720), lambda: self.now_s))
        Navigator(self.app, Presenter, lab=lab_screen).menu()
        self.click("lab")

    @property
    def session(self):
        return self.screen.course.session

    def wait(self, seconds):
        """Only the last frame is drawn."""
        for _ in range(round(seconds * 20)):
            self.app.now_s = self.now_s = self.now_s + 0.05
            self.app.update()
            self.app.build_view()
        self.app.draw()

    def use(self, key, share=0.5):
        (widget,) = (it for it in self.screen.widgets if it.key == key)
        rect = self.screen.canvas.rect(widget.box)
        self.click_at((rect.x + round(share * (rect.width - 1)), rect.centery))


@pytest.fixture
def student(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "none at all")
    monkeypatch.setattr(pygame.system, "get_pref_locales", list)
    monkeypatch.setattr(LabScreen, "_load_images", lambda _: iter(()))  # made as they are met
    opened = Student()
    yield opened
    opened.app.close()


def test_a_student_steers_changes_the_controls_breaks_things_and_leaves(student):
    picture, course = student.screen.pictures[0], student.screen.course
    goal = 63_000, 66_000
    x, y = picture.camera.to_screen(*goal)
    student.click_at((picture.rect.x + x, picture.rect.y + y))
    student.wait(1.5)
    hero = hero_of(student.session.truth, A)
    assert (hero.x, hero.y) == pytest.approx(goal, abs=60)
    student.press("E")
    casts = []
    student.session.players[B].client.after_tick.append(lambda it: casts.extend(it.world.events))
    student.wait(0.3)
    assert "wren_e" in [event.name for event in casts if event.what is EventKind.CAST]

    student.use("B loss_percent", 1)
    student.use("A predict rollback")
    a, b = student.session.players
    assert (b.node.down.conditions.loss_percent, a.presenter.predict) == (50, PredictMode.ROLLBACK)
    student.use("sync state")
    assert student.session.players[A].client.match.header.sync == "state"
    assert course.modified and student.session.settings.players[B].link.loss_percent == 50
    student.use("A kill")
    student.use("kill_relay")
    student.wait(0.2)
    assert student.session.players[A].view is None and student.session.network.relay is None

    student.use("next")
    assert (course.step.key, course.modified) == ("slowly", False)
    student.press("ESCAPE")
    assert isinstance(student.screen, MainMenu)


@pytest.mark.parametrize("language", LANGUAGE_NAMES)
def test_every_lesson_and_control_fits_its_place(student, language):
    student.app.apply(replace(student.app.settings, language=language))
    student.wait(0.05)
    canvas, course, texts = student.screen.canvas, student.screen.course, catalogue(language)
    box = student.screen.layout_boxes.lesson
    width, buttons = lesson_card.text_width(box[2]), list(student.screen.widgets)
    for course.lesson_index, lesson in enumerate(LESSONS):
        keys = ["about", *(f"watch_{step.key}" for step in lesson.steps)]
        for text in (texts[f"lab_{lesson.key}.{key}"] for key in keys):
            assert len(canvas.lines(text, lesson_card.TEXT_SIZE, width)) <= 2, text
        buttons += lesson_card.lesson_buttons(canvas, box, course)
    assert [it.label for it in buttons if canvas.measure(it.label, 15, True) > it.box[2]] == []
