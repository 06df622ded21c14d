"""Draws the own hero ahead of the playout clock, at the moment that its commands will act on."""

from typing import NamedTuple

from game.logic.model.commands import CommandKind
from game.logic.model.geometry import distance
from game.logic.model.scene import Action, EventKind, Point, Scene, Status, UnitScene
from game.logic.rules import Rules
from game.presentation.prediction.extrapolation import Extrapolation, TimedCommand, own_unit
from game.presentation.prediction.input_delay import PredictionInput
from game.presentation.prediction.smoothing import FASTEST, LOOK_AHEAD_TICKS, PositionSmoother
from game.presentation.prediction.windup import Windup, windup_for
from game.version import TICK_RATE

_HELPLESS = Status.STUNNED | Status.AIRBORNE
_BLOWS = Action.ATTACK, Action.CAST
_FALL_MM_S = 3000  # and no flight is slower


class _Flight(NamedTuple):
    """A dash or a hook, as far as the logic has come with it."""

    to: Point
    speed_mm_s: int
    ended: bool


class LocalHeroPredictor:
    def __init__(self, rules: Rules, seat: int, before: "LocalHeroPredictor | None" = None) -> None:
        """It carries on from where `before` drew the hero."""
        self._rules, self._seat = rules, seat
        self._follower: PositionSmoother | None = before._follower if before else None
        self._windup: Windup | None = None
        self._place: Point | None = None  # in the newest scene
        self._flight: _Flight | None = None
        self._swing_tick = 0.0  # when its next attack can begin
        self._ran_tick = 0.0  # when it was last drawn running

    def arrive(self, scene: Scene) -> None:
        unit = own_unit(scene, self._seat)
        before, self._place = self._place, (unit.x, unit.y)
        happened = [event.what for event in scene.events if event.source == unit.id]
        if EventKind.ATTACK in happened:
            period_ticks = 100 * TICK_RATE / scene.heroes[self._seat].stats.attacks_per_100s
            self._swing_tick = unit.action_tick + period_ticks
        if self._follower and EventKind.TELEPORT in happened:  # not an error to blend away
            self._follower.position, self._flight = self._place, None
        elif before and (unit.action is Action.DASH or (self._flight and not self._flight.ended)):
            speed_mm_s = distance(before, self._place) * TICK_RATE
            speed_mm_s = max(speed_mm_s, self._flight.speed_mm_s if self._flight else 0)
            ended = unit.action is not Action.DASH or scene.winner is not None
            self._flight = _Flight(self._place, max(speed_mm_s, _FALL_MM_S), ended)

    def press(self, newest: Scene, intent: TimedCommand, playout_tick: float) -> None:
        kind, shown = intent.command.kind, self._windup
        swinging = shown and shown.action is Action.ATTACK and playout_tick < shown.strike_tick
        too_soon = kind is CommandKind.ATTACK and (swinging or intent.tick + 1 < self._swing_tick)
        if self._follower is None or too_soon:
            return
        place = self._follower.position
        windup = windup_for(self._rules, newest, self._seat, intent, place, playout_tick)
        walks_off = kind in (CommandKind.MOVE, CommandKind.ATTACK_MOVE, CommandKind.STOP)
        if windup or (walks_off and shown and shown.action is not Action.CAST):
            self._windup = windup

    def draw(
        self, played: UnitScene, playout_tick: float, moment: PredictionInput, elapsed_s: float
    ) -> UnitScene:
        """`played` is the hero on the playout clock."""
        if played.action is Action.DEAD:
            return self._fallen(played, elapsed_s)
        follower = self._follower or PositionSmoother(self._rules.terrain, (played.x, played.y))
        self._follower, latest = follower, own_unit(moment.newest, self._seat)
        if flight := self._flight:
            follower.carry(flight.to, flight.speed_mm_s, elapsed_s)
            self._windup, self._ran_tick = None, moment.newest.tick - 1
            if flight.ended and follower.position == flight.to:
                self._flight = None
            x, y = follower.position
            return played._replace(
                x=x, y=y, action=Action.DASH, facing=latest.facing, slot=latest.slot
            )
        self._walk(follower, latest, moment, elapsed_s)
        x, y = follower.position
        return self._posed(played._replace(x=x, y=y), follower, playout_tick)

    def _fallen(self, played: UnitScene, elapsed_s: float) -> UnitScene:
        """It falls where it was drawn, and comes to rest where it died."""
        follower, self._windup, self._flight = self._follower, None, None
        if follower is None or follower.position == (played.x, played.y):
            self._follower = None
            return played
        follower.carry((played.x, played.y), _FALL_MM_S, elapsed_s)
        return played._replace(x=follower.position[0], y=follower.position[1])

    def _walk(
        self,
        follower: PositionSmoother,
        latest: UnitScene,
        moment: PredictionInput,
        elapsed_s: float,
    ) -> None:
        newest, intents, tick, limit = moment
        here = ahead = latest.x, latest.y
        if latest.action is Action.DEAD or latest.status & _HELPLESS or newest.winner is not None:
            self._windup = None
        else:
            forecast = Extrapolation(self._rules, newest, self._seat, intents)
            here = ahead = forecast.at(min(tick, limit))
            if forecast.at(min(tick + 0.5, limit)) != here:  # not about to wait out a wind-up
                ahead = forecast.at(min(tick + LOOK_AHEAD_TICKS, limit))
        speed_mm_s = newest.heroes[self._seat].step_mm * TICK_RATE
        follower.run(here, ahead, speed_mm_s, elapsed_s, self._top_pace(moment, here, ahead))

    def _top_pace(self, moment: PredictionInput, here: Point, ahead: Point) -> float:
        """How fast the hero may be drawn going from `here` to `ahead`, as a share of its speed."""
        return FASTEST

    def _posed(self, unit: UnitScene, follower: PositionSmoother, playout_tick: float) -> UnitScene:
        windup = self._windup
        winding = windup.pose(unit, playout_tick) if windup else None
        if windup and winding and (follower.heading is None or playout_tick < windup.free_tick):
            return winding
        self._windup = None
        if follower.heading:
            self._ran_tick = playout_tick
            return unit._replace(action=Action.RUN, facing=follower.heading)
        # The playout clock has yet to pass what this hero is already done with.
        backswing = unit.action in _BLOWS and unit.strike_tick <= self._ran_tick
        done = backswing or unit.action in (Action.RUN, Action.DASH)
        return unit._replace(action=Action.IDLE) if done else unit
