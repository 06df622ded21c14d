"""The lessons. Each step sets every control, and `assets/texts/*/lab.toml` says what to watch."""

from dataclasses import replace
from typing import NamedTuple

from game.client.link_model import Conditions
from game.presentation.prediction.modes import PredictMode
from tools.lab.arena import A, B
from tools.lab.meters import Reading
from tools.lab.scripts import Script
from tools.lab.session import Fault
from tools.lab.settings import LabSettings


class LessonStep(NamedTuple):
    """One setting of the controls, and a fault that is then injected: into A, or the relay."""

    key: str
    settings: LabSettings
    fault: Fault | None = None


class Lesson(NamedTuple):
    """Steps that differ in one thing, and the readings, by player, in which that shows."""

    key: str
    steps: tuple[LessonStep, ...]
    readings: tuple[tuple[int, Reading], ...]


_DUEL = LabSettings().with_both(link=Conditions(delay_ms=60), repeats=False)
_RUNNING = LabSettings().with_both(script=Script.RUN)
_SLOW_B = LabSettings().with_player(B, link=Conditions(delay_ms=200))
_LOSSY = LabSettings().with_player(A, link=Conditions(delay_ms=60, loss_percent=25))
_JITTERY = _RUNNING.with_player(A, link=Conditions(delay_ms=160, jitter_ms=150), repeats=False)
_FAR = _RUNNING.with_player(A, link=Conditions(delay_ms=120))
_STARTING = _FAR.with_player(A, script=Script.STOP_AND_GO)
_ROLLING = _FAR.with_player(A, script=Script.ROLL)
_HIDING = _RUNNING.with_player(B, script=Script.HIDE)
_AIMING = _RUNNING.with_player(A, link=Conditions(delay_ms=90), script=Script.AIM).with_player(
    B, link=Conditions()
)

LESSONS = (
    Lesson(
        "lockstep",
        (LessonStep("playing", _DUEL), LessonStep("slowly", replace(_DUEL, speed=1 / 16))),
        ((A, Reading.TRAFFIC),),
    ),
    Lesson(
        "interpolation",
        (
            LessonStep("without", _RUNNING.with_player(A, interpolation=False)),
            LessonStep("with", _RUNNING),
        ),
        ((A, Reading.FROZEN),),
    ),
    Lesson(
        "strict",
        (
            LessonStep("fast", LabSettings(sync="strict")),
            LessonStep("slow", replace(_SLOW_B, sync="strict")),
        ),
        ((A, Reading.TICK_RATE), (A, Reading.COMMAND_DELAY)),
    ),
    Lesson(
        "optimistic",
        (LessonStep("fast", LabSettings()), LessonStep("slow", _SLOW_B)),
        ((A, Reading.COMMAND_DELAY), (B, Reading.COMMAND_DELAY)),
    ),
    Lesson(
        "repeats",
        (LessonStep("once", _LOSSY.with_player(A, repeats=False)), LessonStep("thrice", _LOSSY)),
        ((A, Reading.STALLS), (A, Reading.TRAFFIC)),
    ),
    Lesson(
        "jitter",
        (
            LessonStep("none", _JITTERY.with_player(A, buffer_ticks=0.0)),
            LessonStep("adaptive", _JITTERY),
        ),
        ((A, Reading.FROZEN), (A, Reading.PLAYOUT_DELAY)),
    ),
    Lesson(
        "prediction",
        (
            LessonStep("off", _STARTING.with_player(A, predict=PredictMode.OFF)),
            LessonStep("on", _STARTING),
        ),
        ((A, Reading.RUN_RESPONSE),),
    ),
    Lesson(
        "rollback",
        (
            LessonStep("off", _ROLLING),
            LessonStep("on", _ROLLING.with_player(A, predict=PredictMode.ROLLBACK)),
            LessonStep("trailing", _ROLLING.with_player(A, predict=PredictMode.TRAILING)),
        ),
        ((A, Reading.DASH_RESPONSE),),
    ),
    Lesson(
        "rejoin",
        (
            LessonStep("playing", _DUEL),
            LessonStep("client", _DUEL, Fault.KILL),
            LessonStep("relay", _DUEL, Fault.KILL_RELAY),
        ),
        ((A, Reading.REJOIN), (B, Reading.LONGEST_WAIT)),
    ),
    Lesson(
        "desync",
        (
            LessonStep("playing", _DUEL),
            LessonStep("corrupt", replace(_DUEL, speed=1 / 4), Fault.CORRUPT),
        ),
        ((A, Reading.RESYNC),),
    ),
    Lesson(
        "map_hack",
        (
            LessonStep("honest", _HIDING),
            LessonStep("frames", _HIDING.with_player(A, map_hack=True)),
            LessonStep("state", replace(_HIDING, sync="state").with_player(A, map_hack=True)),
        ),
        ((A, Reading.HIDDEN_SHOWN),),
    ),
    Lesson(
        "lag_compensation",
        (LessonStep("off", _AIMING), LessonStep("on", replace(_AIMING, lag_compensation_ms=250))),
        ((A, Reading.TRUE_SHOTS_HIT), (B, Reading.HIT_WHEN_CLEAR)),
    ),
)
