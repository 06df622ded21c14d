"""The way through the lessons: which step is open, and what was measured at each step."""

from dataclasses import replace

from tools.lab.lessons import LESSONS, Lesson, LessonStep
from tools.lab.session import LabSession
from tools.lab.settings import LabSettings

Readings = tuple[str, ...]  # as they are shown, in the order of `Lesson.readings`


class Course:
    """Owns the session, and starts a new one for each lesson and each change of room options."""

    def __init__(self, lesson: int = 0) -> None:
        self.lesson_index, self.step_index = lesson, 0
        self.readings: dict[int, Readings] = {}  # by step, as last measured under its settings
        self.session = LabSession(self.step.settings)

    @property
    def lesson(self) -> Lesson:
        return LESSONS[self.lesson_index]

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.step_index]

    @property
    def modified(self) -> bool:
        """The user has changed a control, other than the speed, since the step began."""
        return replace(self.session.settings, speed=self.step.settings.speed) != self.step.settings

    @property
    def live_readings(self) -> Readings:
        players, now = self.session.players, self.session.now
        return tuple(players[who].meters.text(it, now) for who, it in self.lesson.readings)

    def open_lesson(self, index: int) -> None:
        self.lesson_index, self.step_index, self.readings = index % len(LESSONS), 0, {}
        self.restart(self.step.settings)

    def open_step(self, index: int) -> None:
        self.step_index = index
        self.change(self.step.settings)
        self.session.paused = False
        if self.step.fault:
            for player in self.session.players:
                player.restart_meters(settle_s=0)
            self.session.inject(self.step.fault)

    def move(self, steps: int) -> None:
        """One step on or back, into the next lesson or the one before if need be."""
        if 0 <= self.step_index + steps < len(self.lesson.steps):
            self.open_step(self.step_index + steps)
        else:
            self.open_lesson(self.lesson_index + steps)

    def change(self, settings: LabSettings) -> None:
        if settings.room_options == self.session.settings.room_options:
            self.session.configure(settings)
        else:
            self.restart(settings)

    def restart(self, settings: LabSettings) -> None:
        self.session.close()
        self.session = LabSession(settings)

    def advance(self, real_s: float) -> None:
        self.session.advance(real_s)
        if not self.modified:
            self.readings[self.step_index] = self.live_readings

    def close(self) -> None:
        self.session.close()
