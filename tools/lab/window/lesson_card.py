"""The top of the window: the list of lessons, and the open lesson with its steps and readings."""

from collections.abc import Callable, Iterator
from functools import partial

from game.render import palette
from game.ui.match.toolkit.canvas import RIGHT, Box, HudCanvas
from tools.lab.arena import NAMES
from tools.lab.course import Course, Readings
from tools.lab.lessons import LESSONS
from tools.lab.window.widgets import LabButton

TEXT_SIZE, _PAD = 16, 16
_READING_NAMES, _STEPS, _NEXT = 224, 440, 104


def text_width(card_width: float) -> float:
    return card_width - _STEPS - _NEXT - _READING_NAMES - _PAD - 20


def header_buttons(
    canvas: HudCanvas, box: Box, course: Course, language: LabButton, back: Callable[[], None]
) -> Iterator[LabButton]:
    x, y, width, _ = box
    left = x + (width - 44 * len(LESSONS)) / 2
    for index, lesson in enumerate(LESSONS):
        title, action = canvas.tr(f"lab_{lesson.key}.title"), partial(course.open_lesson, index)
        lit, place = index == course.lesson_index, (left + 44 * index, y + 8, 40, 30)
        yield LabButton(f"lesson {lesson.key}", str(index + 1), action, lit, title, box=place)
    yield language._replace(box=(x + width - 206, y + 8, 104, 30))
    yield LabButton("back", canvas.tr("lab.leave"), back, box=(x + width - 96, y + 8, 96, 30))


def paint_header(card: HudCanvas) -> None:
    card.glyph("logo", 18, card.height / 2, 32)
    x = 42 + card.text(card.tr("lab.title"), 42, card.height / 2, 20, palette.TRIM, bold=True)
    card.text(card.tr("lab.subtitle"), x + 14, card.height / 2 + 1, 14, palette.TEXT_DIM)


def lesson_buttons(canvas: HudCanvas, box: Box, course: Course) -> Iterator[LabButton]:
    lesson, (x, y, width, _) = course.lesson, box
    for index, step in enumerate(lesson.steps):
        label = canvas.tr(f"lab_{lesson.key}.{step.key}")
        lit = index == course.step_index and not course.modified
        left, wide = _step_column(box, index, len(lesson.steps))
        action = partial(course.open_step, index)
        yield LabButton(f"step {step.key}", label, action, lit, box=(left, y + 12, wide, 34))
    last = (course.lesson_index, course.step_index) == (len(LESSONS) - 1, len(lesson.steps) - 1)
    yield LabButton(
        "next",
        canvas.tr("lab.again" if last else "lab.next"),
        partial(course.move, 1),
        ink=palette.GOLD,
        box=(x + width - _NEXT, y + 12, _NEXT - 12, 34),
    )


def draw_readings(
    canvas: HudCanvas, box: Box, course: Course, readings: dict[int, Readings]
) -> None:
    """`readings` is by step. While the user's own settings are in force, -1 holds theirs."""
    lesson, (x, y, width, _) = course.lesson, box
    columns = [(index, *_step_column(box, index, len(lesson.steps))) for index in readings]
    for index, left, wide in columns:
        if index < 0:
            left, wide = x + width - _NEXT, _NEXT - 12
        live = index == (-1 if course.modified else course.step_index)
        for row, words in enumerate(readings[index]):
            ink = palette.GOLD if live else palette.TEXT_DIM
            canvas.label(words, left + wide / 2, y + _reading_y(row), 21 - 3 * (index < 0), ink)


def paint_lesson(card: HudCanvas, index: int, step: str, modified: bool) -> None:
    lesson, width = LESSONS[index], text_width(card.width)
    card.plate(card.whole)
    title = f"{index + 1}. {card.tr(f'lab_{lesson.key}.title')}"
    card.text(title, _PAD, 20, 20, palette.TRIM, bold=True)
    about, watch = card.tr(f"lab_{lesson.key}.about"), card.tr(f"lab_{lesson.key}.watch_{step}")
    top = card.paragraph(about, _PAD, 35, TEXT_SIZE, width, palette.TEXT)
    watch = card.tr("lab.modified") if modified else watch
    card.paragraph(watch, _PAD, top + 1, TEXT_SIZE, width, palette.GOLD)
    right = card.width - _STEPS - _NEXT - 10
    for row, (player, reading) in enumerate(lesson.readings):
        y, name = _reading_y(row), card.tr(f"lab_reading.{reading}", name=NAMES[player])
        card.text(name, right, y, 14, palette.TEXT_DIM, RIGHT, width=_READING_NAMES)
        card.fill((right + 8, y + 15, _STEPS + _NEXT - 12, 1), palette.PANEL_LIGHT)


def _reading_y(row: int) -> float:
    return 70 + 34 * row


def _step_column(box: Box, index: int, steps: int) -> tuple[float, float]:
    pitch = _STEPS / steps
    return box[0] + box[2] - _NEXT - _STEPS + index * pitch, pitch - 6
