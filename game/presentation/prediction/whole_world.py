"""What `rollback` and `trailing` share: everything is drawn from a world that runs ahead.

They differ only in their `Speculation`, which decides when that world is repaired.
"""

from collections.abc import Callable

from game.client.match_source import UnconfirmedCommand
from game.logic.model.commands import Command
from game.logic.model.scene import Action, EventKind, Point, Scene, UnitScene, replace_hero
from game.presentation.interpolation import interpolate
from game.presentation.prediction.correction_smoothing import CorrectionSmoother
from game.presentation.prediction.event_dedup import EventDeduplicator
from game.presentation.prediction.extrapolation import own_unit
from game.presentation.prediction.interface import PredictionContext, Predictor
from game.presentation.prediction.predicted_world import (
    Plan,
    PredictedWorld,
    PredictionCosts,
    Speculation,
    with_any_latency,
)
from game.presentation.view import View
from game.version import TICK_S

MAX_AHEAD_TICKS = 10  # past the confirmed world; then the picture holds
LONGEST_LEAD_TICKS = 7.0  # what a command needs beyond this is felt as delay
MARGIN_TICKS = 0.2  # a key is pressed after the last view, and erring late is the smaller fault
SETTLE_TICKS = 8.0  # an error of one tick changes the clock's speed by an eighth
SLOWEST, FASTEST = 0.5, 2.0
_WINDING_UP = Action.ATTACK, Action.CAST, Action.RECALL


class WholeWorldPredictor:
    """The `Predictor` of both modes. Its clock is never behind the playout clock."""

    def __init__(
        self,
        context: PredictionContext,
        previous: Predictor | None,
        speculation: Callable[[PredictionContext, PredictionCosts], Speculation],
    ) -> None:
        self.costs = PredictionCosts()
        self.speculation = speculation(context, self.costs)
        self._world: PredictedWorld | None = None  # that is drawn
        self._source, self._seat, self._playout, self._buffer, self._delay = context
        self._tick = self._drawn_tick = self._acting_tick = context.buffer.tick
        self._planned: dict[UnconfirmedCommand, int] = {}  # the tick that each is expected to get
        self._pose: UnitScene | None = None  # the own hero, as it was last posed
        self._events = EventDeduplicator()
        self._smoother = CorrectionSmoother(context.source.rules.terrain)

    def on_scene(self, scene: Scene) -> None:
        self.speculation.confirm(scene)

    def on_command(self, command: Command, now_s: float) -> None:
        """The next view finds it among the source's unconfirmed commands."""

    def can_hand_over(self) -> bool:
        return self._tick <= self._buffer.tick and not self._events.unconfirmed

    def view(self, tick: float, elapsed_s: float, leaving: bool) -> View:
        newest, seat, team = self._playout.newest, self._seat, self._playout.team
        tick = self._advance_clock(newest, elapsed_s, leaving)
        self._predict(newest, int(tick) + 1)
        scenes = self._world.scenes.values() if self._world else ()
        predicted = [scene for scene in scenes if scene.tick > newest.tick]
        ahead = [event for scene in predicted if scene.tick <= tick for event in scene.events]
        events = self._events.filter(self._playout.take_events(tick), ahead, tick)
        earlier, later = self._around(tick)
        # The scoreboard and the fog are the confirmed ones.
        own = later.hero(seat) if predicted else newest.hero(seat)
        view = interpolate(earlier, later, tick, team, seat, events)._replace(
            heroes=replace_hero(newest.heroes, own),
            teams=newest.teams,
            winner=newest.winner if tick >= newest.tick else None,
        )
        landings = self._landing(earlier, later)
        return self._smoother.smooth(self._with_windup(view, later), elapsed_s, landings)

    def _predict(self, newest: Scene, last_tick: int) -> None:
        confirmed, before, worlds = self._source.world, self._world, []
        assert confirmed
        if confirmed.tick == newest.tick and newest.winner is None:
            self.speculation.run(confirmed, newest, self._plan(newest), last_tick)
            worlds = self.speculation.worlds
        self._world = worlds[0] if worlds else None
        if self._world is None or self._world is not before:
            around = self._around(self._drawn_tick)
            self._smoother.correct(interpolate(*around, self._drawn_tick), self._landing(*around))
        for world in worlds:
            world.forget_before(min(last_tick - 1, newest.tick + 1))

    def _advance_clock(self, newest: Scene, elapsed_s: float, leaving: bool) -> float:
        """Toward the tick whose frame a command would just reach, or back if `leaving`."""
        elapsed_ticks, arriving = elapsed_s / TICK_S, self._buffer.arriving_tick(self._buffer.now)
        lead_ticks = self._delay.ticks + MARGIN_TICKS
        ahead_ticks = min(lead_ticks - self.speculation.input_delay_ticks, LONGEST_LEAD_TICKS)
        error = arriving + ahead_ticks - self._tick - elapsed_ticks
        speed = SLOWEST if leaving else min(max(1 + error / SETTLE_TICKS, SLOWEST), FASTEST)
        if newest.winner is None:
            tick = min(self._tick + elapsed_ticks * speed, newest.tick + MAX_AHEAD_TICKS - 1e-6)
        else:  # nothing moves any more, but the last effects need a clock to finish by
            tick = self._tick + elapsed_ticks
        self._drawn_tick, self._acting_tick = self._tick, arriving + lead_ticks
        self._tick = max(tick, self._tick, self._buffer.tick)
        return self._tick

    def _around(self, tick: float) -> tuple[Scene, Scene]:
        """The scenes to either side of a moment. Past the last one nothing moves."""
        earlier = self._scene(int(tick))
        return earlier, self._scene(earlier.tick + 1)

    def _scene(self, tick: int) -> Scene:
        predicted = self._world and self._world.scenes.get(min(tick, self._world.tick))
        return predicted or self._playout.scene(tick)

    def _plan(self, newest: Scene) -> Plan:
        """A command runs on its known tick, or else on the first that it can still change."""
        plan: dict[int, list[bytes]] = {}
        delay_ticks = self.speculation.input_delay_ticks
        # Time has passed since the last view, and may have taken the command into the next frame.
        expected = min(self._acting_tick - MARGIN_TICKS, self._tick + delay_ticks)
        open_tick = max(self._drawn_tick + delay_ticks, expected)
        next_tick, earliest = int(max(open_tick, self._acting_tick - 1)) + 1, newest.tick + 1
        planned, self._planned = self._planned, {}
        for command in self._source.unconfirmed():
            earliest = max(command.tick or planned.get(command, next_tick), earliest)
            self._planned[command] = earliest
            plan.setdefault(earliest, []).append(with_any_latency(command.data))
        return plan

    def _landing(self, earlier: Scene, later: Scene) -> dict[int, Point]:
        """Only the own commands can run on a later tick than was drawn, so only the own hero's."""
        unit, aim = own_unit(later, self._seat), later.hero(self._seat).aim
        if aim != (0, 0):
            return {} if unit.action is Action.RECALL else {unit.id: aim}
        blinks = any(it.what is EventKind.TELEPORT and it.source == unit.id for it in later.events)
        lands = blinks or earlier.hero(self._seat).aim != (0, 0)
        return {unit.id: (unit.x, unit.y)} if lands else {}

    def _with_windup(self, view: View, later: Scene) -> View:
        """A wind-up shows from the key press, not from the end of that tick, and only once."""
        soon = own_unit(later, self._seat)
        if self._pose and _goes_back(self._pose, soon, view.tick):
            soon = self._pose
        else:
            self._pose = soon
            if soon.action not in _WINDING_UP or soon.action_tick <= view.tick:
                return view
        units = [
            soon._replace(x=unit.x, y=unit.y, health=unit.health) if unit.id == soon.id else unit
            for unit in view.units
        ]
        return view._replace(units=tuple(units))


def _goes_back(drawn: UnitScene, revised: UnitScene, tick: float) -> bool:
    """Whether a late command has put the hero back to before the pose that it was drawn in."""
    if drawn.action is Action.DASH:
        return revised.action is Action.CAST and revised.slot == drawn.slot
    just_begun = drawn.action is Action.CAST and tick < drawn.action_tick + 1
    return just_begun and revised.action in (Action.IDLE, Action.RUN)
