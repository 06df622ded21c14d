"""The `presentation` mode: client-side prediction of the own hero's run, idle and wind-ups.

The hero is drawn ahead of everyone else, at the tick that a command given now would act on. Only
its picture moves: of what a cast does, only a cleanse is predicted. `reconciliation` adds more
under state sync.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from game.logic.model.commands import Command, CommandKind
from game.logic.model.geometry import direction, distance
from game.logic.model.scene import Action, EventKind, Point, Scene, Status, UnitScene
from game.presentation.prediction.extrapolation import (
    CLEANSED,
    Extrapolation,
    TimedCommand,
    own_unit,
    with_hero,
)
from game.presentation.prediction.input_delay import PredictionInput
from game.presentation.prediction.interface import PredictionContext, Predictor
from game.presentation.prediction.jump import Jump
from game.presentation.prediction.smoothing import (
    FAR_MM,
    FASTEST,
    LOOK_AHEAD_TICKS,
    PositionSmoother,
)
from game.presentation.prediction.windup import Windup, windup_for
from game.presentation.view import View
from game.version import TICK_RATE

_DISABLED = Status.STUNNED | Status.AIRBORNE
_STRIKES = Action.ATTACK, Action.CAST
_FALL_MM_S = 3000  # of a dead hero toward where it died, and the least of a forced move


class _KnownDash(NamedTuple):
    """A dash or a hook, as far as the logic has come with it."""

    to: Point
    speed_mm_s: int
    ended: bool


# How fast the hero may be drawn going from one point to the other, as a share of its speed
TopPace = Callable[[PredictionContext, PredictionInput, Point, Point], float]


class LocalHeroPredictor:
    """The `Predictor` of the `presentation` and `warp` modes, which differ only in `pace`."""

    def __init__(
        self,
        context: PredictionContext,
        previous: Predictor | None,
        pace: TopPace | None = None,
        jumps: bool = False,
    ) -> None:
        """With `jumps`, the hero's own dashes and blinks are predicted, and not only followed."""
        self.hero = context.playout.newest.hero(context.seat)  # after the unconfirmed casts
        self.jump: Jump | None = None  # from when it is drawn to begin, until a scene ends it
        self._context, self._top_pace, self._jumps, self._landed = context, pace, jumps, False
        self._rules, self._seat = context.source.rules, context.seat
        self._smoother: PositionSmoother | None = None
        if isinstance(previous, LocalHeroPredictor):  # the hero goes on from where it was drawn
            self._smoother = previous._smoother
        self.windup: Windup | None = None
        self._position: Point | None = None  # in the newest scene
        self._status = 0  # there, after an unconfirmed cleanse
        self._forced: _KnownDash | None = None
        self._landing_tick = 0.0  # of `jump`, as it is drawn
        self._swing_tick = 0.0  # when its next attack can begin
        self._ran_tick = 0.0  # when it was last drawn running

    def on_scene(self, scene: Scene) -> None:
        unit = own_unit(scene, self._seat)
        before, self._position = self._position, (unit.x, unit.y)
        happened = [event.what for event in scene.events if event.source == unit.id]
        if EventKind.ATTACK in happened:
            period_ticks = 100 * TICK_RATE / scene.hero(self._seat).stats.attacks_per_100s
            self._swing_tick = unit.action_tick + period_ticks
        if self.jump:
            return
        if self._smoother and EventKind.TELEPORT in happened:  # not an error to blend away
            self._smoother.position, self._forced = self._position, None
        elif before and (unit.action is Action.DASH or (self._forced and not self._forced.ended)):
            speed_mm_s = distance(before, self._position) * TICK_RATE
            speed_mm_s = max(speed_mm_s, self._forced.speed_mm_s if self._forced else 0)
            ended = unit.action is not Action.DASH or scene.winner is not None
            self._forced = _KnownDash(self._position, max(speed_mm_s, _FALL_MM_S), ended)

    def on_command(self, command: Command, now_s: float) -> None:
        timed = TimedCommand(command, self._context.delay.acting_tick(now_s))
        newest, playout_tick = self._context.playout.newest, self._context.buffer.tick
        kind, shown = command.kind, self.windup
        swinging = shown and shown.action is Action.ATTACK and playout_tick < shown.strike_tick
        too_soon = kind is CommandKind.ATTACK and (swinging or timed.tick + 1 < self._swing_tick)
        if self._smoother is None or too_soon:
            return
        position, newest = self._smoother.position, with_hero(newest, self.hero, self._status)
        windup = windup_for(self._rules, newest, self._seat, timed, position, playout_tick)
        walks_off = kind in (CommandKind.MOVE, CommandKind.ATTACK_MOVE, CommandKind.STOP)
        if windup or (walks_off and shown and shown.action is not Action.CAST):
            self.windup = windup

    def view(self, tick: float, elapsed_s: float, leaving: bool) -> View:
        view = self._context.playout.view(tick)
        inputs = self._context.delay.prediction_input(self._context.playout.newest)
        units = [
            self._predict(unit, tick, inputs, elapsed_s) if unit.seat == self._seat else unit
            for unit in view.units
        ]
        return view._replace(units=tuple(units))

    def can_hand_over(self) -> bool:
        return True

    def _predict(
        self, played: UnitScene, playout_tick: float, inputs: PredictionInput, elapsed_s: float
    ) -> UnitScene:
        """`played` is the hero on the playout clock."""
        self.hero = inputs.newest.hero(self._seat)
        if played.action is Action.DEAD:
            return self._fallen(played, elapsed_s)
        smoother = self._smoother or PositionSmoother(self._rules.terrain, (played.x, played.y))
        self._smoother, latest = smoother, own_unit(inputs.newest, self._seat)
        here, ahead = self._extrapolate(smoother, latest, inputs)
        if not played.status & Status.AIRBORNE:  # it is shown free from when it may walk
            played = played._replace(status=played.status & (self._status | ~CLEANSED))
        if forced := self._forced:
            smoother.follow_forced_move(forced.to, forced.speed_mm_s, elapsed_s)
            self.windup, self._ran_tick = None, max(self._ran_tick, inputs.newest.tick - 1)
            if forced.ended and smoother.position == forced.to:
                self._forced = None
            (x, y), facing, slot = smoother.position, latest.facing, latest.slot
            if jump := self.jump:
                facing = direction(jump.to[0] - jump.origin[0], jump.to[1] - jump.origin[1])
                slot = jump.slot
            return played._replace(x=x, y=y, action=Action.DASH, facing=facing, slot=slot)
        pace = self._top_pace(self._context, inputs, here, ahead) if self._top_pace else FASTEST
        smoother.run(here, ahead, self.hero.step_mm * TICK_RATE, elapsed_s, pace)
        x, y = smoother.position
        return self._posed(played._replace(x=x, y=y), smoother, playout_tick)

    def _fallen(self, played: UnitScene, elapsed_s: float) -> UnitScene:
        """It falls where it was drawn, and comes to rest where it died."""
        smoother, self.windup, self._forced, self.jump = self._smoother, None, None, None
        if smoother is None or smoother.position == (played.x, played.y):
            self._smoother = None
            return played
        smoother.follow_forced_move((played.x, played.y), _FALL_MM_S, elapsed_s)
        return played._replace(x=smoother.position[0], y=smoother.position[1])

    def _extrapolate(
        self, smoother: PositionSmoother, latest: UnitScene, inputs: PredictionInput
    ) -> tuple[Point, Point]:
        """Where the hero should be now, and a moment later."""
        newest, commands, tick, limit = inputs
        jumps = self._jumps and not latest.status & _DISABLED
        extrapolation = Extrapolation(self._rules, newest, self._seat, commands, jumps)
        here = ahead = extrapolation.at(min(tick, limit))
        self._status = extrapolation.status
        if latest.action is Action.DEAD or self._status & _DISABLED or newest.winner is not None:
            self.windup, here = None, (latest.x, latest.y)
            self._follow_jump(smoother, None, here, tick)
            return here, here
        self.hero = extrapolation.hero
        self._follow_jump(smoother, extrapolation.jump, here, min(tick, limit))
        if extrapolation.jump and tick < extrapolation.jump.end_tick:
            return (extrapolation.jump.to,) * 2 if self.jump else (here, here)
        if extrapolation.at(min(tick + 0.5, limit)) != here:  # not about to wait out a wind-up
            ahead = extrapolation.at(min(tick + LOOK_AHEAD_TICKS, limit))
        return here, ahead

    def _follow_jump(
        self, smoother: PositionSmoother, jump: Jump | None, here: Point, tick: float
    ) -> None:
        """Draw a predicted jump once. If the logic refuses it or cuts it short, glide back."""
        if self.jump and (jump is None or jump.follows(self.jump)):
            if not self._landed or distance(smoother.position, here) > FAR_MM:
                speed_mm_s = max(self.jump.step_mm * TICK_RATE, _FALL_MM_S)
                self._forced = _KnownDash(here, speed_mm_s, ended=True)
            self.jump, self._landed = None, False
        if jump is None or self._landed or (tick < jump.start_tick and not self.jump):
            return
        # If its command turns out late, the hero flies on as it was, and waits where it lands.
        self._landing_tick = min(jump.landing_tick, self._landing_tick if self.jump else math.inf)
        self.jump, self._landed = jump, tick >= self._landing_tick
        self._ran_tick = max(self._ran_tick, jump.end_tick)
        if jump.step_mm:
            place = jump.at(max(tick + jump.landing_tick - self._landing_tick, jump.start_tick))
            place = jump.to if self._landed else place
            self._forced = _KnownDash(place, jump.step_mm * TICK_RATE, self._landed)
        else:
            smoother.position, smoother.heading, self._forced = jump.to, None, None

    def _posed(self, unit: UnitScene, smoother: PositionSmoother, playout_tick: float) -> UnitScene:
        windup = self.windup
        winding = windup.pose(unit, playout_tick) if windup else None
        if windup and winding and (smoother.heading is None or playout_tick < windup.free_tick):
            return winding
        self.windup = None
        if smoother.heading:
            self._ran_tick = max(self._ran_tick, playout_tick)
            return unit._replace(action=Action.RUN, facing=smoother.heading)
        # The playout clock has yet to pass what this hero is already done with.
        backswing = unit.action in _STRIKES and unit.strike_tick <= self._ran_tick
        done = backswing or unit.action in (Action.RUN, Action.DASH)
        return unit._replace(action=Action.IDLE) if done else unit
