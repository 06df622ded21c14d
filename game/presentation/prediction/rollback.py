"""The `rollback` mode: everything is drawn from a guess, at the moment that a command acts on."""

from collections.abc import Sequence

from game.client.lockstep.command_queue import IssuedCommand
from game.client.lockstep.simulation import LockstepSimulation
from game.logic.model.scene import Action, Event, Scene
from game.presentation.interpolation import interpolate
from game.presentation.jitter_buffer import JitterBuffer
from game.presentation.prediction.event_dedup import EventDeduplicator
from game.presentation.prediction.extrapolation import own_unit
from game.presentation.prediction.input_delay import unrun
from game.presentation.prediction.rollback_smoothing import CorrectionSmoother
from game.presentation.prediction.rollback_world import Plan, PredictedWorld
from game.presentation.view import View
from game.version import TEAM_SIZE, TICK_S

MAX_AHEAD_TICKS = 10  # past the confirmed world; then the picture holds
LONGEST_LEAD_TICKS = 7.0  # what a command needs beyond this is felt as delay
MARGIN_TICKS = 0.2  # a key is pressed after the last view, and erring late is the smaller fault
SETTLE_TICKS = 8.0  # an error of one tick changes the clock's speed by an eighth
SLOWEST, FASTEST = 0.5, 2.0
_WINDING_UP = Action.ATTACK, Action.CAST, Action.RECALL


class RollbackPredictor:
    def __init__(self, match: LockstepSimulation, seat: int, tick: float) -> None:
        self.tick = tick  # its own clock, which is never behind the playout clock
        self.guess = PredictedWorld(seat)
        self._match, self._seat, self._team = match, seat, seat // TEAM_SIZE
        self._drawn_tick = self._aim = tick
        self._elapsed_s = 0.0
        self._frames: dict[
            IssuedCommand, int
        ] = {}  # the tick that each command in flight should get
        self._ledger = EventDeduplicator()
        self._seams = CorrectionSmoother(match.world.rules.terrain)

    def settled(self, playout_tick: float) -> bool:
        """Another mode could take over without going back in time or playing anything again."""
        return self.tick <= playout_tick and not self._ledger.owed

    def advance(
        self, playout: JitterBuffer, lead_ticks: float, newest: Scene, game_s: float, wanted: bool
    ) -> None:
        """Steer toward the tick whose frame a command would just catch, or back if not `wanted`."""
        elapsed_ticks, arriving = game_s / TICK_S, playout.arriving_tick(playout.now)
        lead_ticks += MARGIN_TICKS
        error = arriving + min(lead_ticks, LONGEST_LEAD_TICKS) - self.tick - elapsed_ticks
        speed = min(max(1 + error / SETTLE_TICKS, SLOWEST), FASTEST) if wanted else SLOWEST
        if newest.winner is None:
            tick = min(self.tick + elapsed_ticks * speed, newest.tick + MAX_AHEAD_TICKS - 1e-6)
        else:  # nothing moves any more, but the last effects need a clock to finish by
            tick = self.tick + elapsed_ticks
        self._drawn_tick, self._aim, self._elapsed_s = self.tick, arriving + lead_ticks, game_s
        self.tick = max(tick, self.tick, playout.tick)

    def view(self, confirmed: Sequence[Scene], due: list[Event]) -> View:
        """`due` are the confirmed events that the clock has passed since the last view."""
        newest, seat, tick = confirmed[-1], self._seat, self.tick
        restored = self.guess.run(self._match.world, newest, self._plan(newest), int(tick) + 1)
        guessed = self.guess.scenes
        scenes = [*confirmed, *guessed]
        if restored:
            self._seams.correct(interpolate(*_around(scenes, self._drawn_tick), self._team))
        foreseen = [event for scene in guessed if scene.tick <= tick for event in scene.events]
        events = self._ledger.sift(self._seen(due), self._seen(foreseen), tick)
        moment = _around(scenes, tick)
        view, later = interpolate(*moment, self._team, seat, events), moment[1]
        # The scoreboard and the fog are the confirmed ones.
        own = later.heroes[seat] if guessed else newest.heroes[seat]
        view = view._replace(
            heroes=(*newest.heroes[:seat], own, *newest.heroes[seat + 1 :]),
            teams=newest.teams,
            winner=newest.winner if tick >= newest.tick else None,
        )
        return self._seams.hide(self._winding_up(view, later), self._elapsed_s)

    def _seen(self, events: list[Event]) -> list[Event]:
        return [event for event in events if event.seen_by >> self._team & 1]

    def _plan(self, newest: Scene) -> Plan:
        """A command joins its turn or else the tick being drawn; if it missed that, the next."""
        feed, pending = self._match.feed, self._match.feed.pending
        plan: dict[int, list[bytes]] = {}
        for tick, data in unrun(feed):
            plan.setdefault(tick, []).append(data)
        next_tick, earliest = (
            int(max(self._drawn_tick, self._aim - 1)) + 1,
            max([newest.tick + 1, *plan]),
        )
        waiting = (*pending.in_flight, *pending.held)
        frames = self._frames | dict(zip(waiting, feed.scheduled_turns(), strict=False))
        self._frames = {}
        for issued in waiting:
            self._frames[issued] = earliest = max(frames.get(issued, next_tick), earliest)
            plan.setdefault(earliest, []).append(issued.data)
        return plan

    def _winding_up(self, view: View, later: Scene) -> View:
        """A wind-up shows from the key press, not from the end of that tick."""
        soon = own_unit(later, self._seat)
        if soon.action not in _WINDING_UP or soon.action_tick <= view.tick:
            return view
        units = [
            soon._replace(x=unit.x, y=unit.y, health=unit.health) if unit.id == soon.id else unit
            for unit in view.units
        ]
        return view._replace(units=tuple(units))


def _around(scenes: list[Scene], tick: float) -> tuple[Scene, Scene, float]:
    """The scenes to either side of a moment, and the moment. Past the last one nothing moves."""
    index = min(max(int(tick) - scenes[0].tick, 0), len(scenes) - 1)
    return scenes[index], scenes[min(index + 1, len(scenes) - 1)], tick
