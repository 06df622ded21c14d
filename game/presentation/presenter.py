"""What the match screen talks to: commands go in, and a view comes out for every drawn frame."""

from collections import deque
from enum import StrEnum

from game.client.client import Client
from game.client.lockstep.simulation import LockstepSimulation
from game.logic.model.commands import Command
from game.logic.model.scene import Event, Scene
from game.presentation.interpolation import interpolate
from game.presentation.jitter_buffer import SKIP_TICKS, JitterBuffer
from game.presentation.prediction.extrapolation import TimedCommand, own_unit
from game.presentation.prediction.input_delay import InputDelay
from game.presentation.prediction.local_hero import LocalHeroPredictor
from game.presentation.prediction.rollback import RollbackPredictor
from game.presentation.prediction.warp import Warp
from game.presentation.variable_rate_buffer import VariableRateBuffer
from game.presentation.view import View
from game.version import SEATS, TEAM_SIZE, TICK_S


class PredictMode(StrEnum):
    OFF = "off"
    PRESENTATION = "presentation"
    WARP = "warp"
    ROLLBACK = "rollback"


class Presenter:
    def __init__(
        self,
        client: Client,
        predict: PredictMode = PredictMode.PRESENTATION,
        buffer_ticks: float | None = None,
    ) -> None:
        self.client = client
        self.predict = predict
        self.vision: int | None = None  # a spectator's choice; a player has the own team's
        self.rollback: RollbackPredictor | None = None  # while it draws
        self._clock = JitterBuffer(buffer_ticks)
        self._match: LockstepSimulation | None = None
        self._lead: InputDelay  # of that match
        self._scenes: deque[Scene] = deque()  # consecutive, from just before the clock
        self._prediction: LocalHeroPredictor | None = None
        self._played_tick = 0  # the last whose events were handed out
        self._afterglow_ticks = 0.0  # since the last tick of a match
        self._drawn_at = 0.0

    @property
    def delay_ms(self) -> float:
        return self._clock.delay_ms if self._scenes else 0.0

    @property
    def names(self) -> tuple[str, ...]:
        """By seat, and "" for a bot."""
        members = self.client.room.members if self.client.room else ()
        seated = {member.seat: member.name for member in members}
        return tuple(seated.get(seat, "") for seat in range(SEATS))

    def issue(self, command: Command, now_s: float) -> None:
        self.client.advance(now_s)
        if self.client.issue(command) and self._prediction and self._scenes:
            intent = TimedCommand(command, self._lead.acting_tick(now_s))
            self._prediction.press(self._scenes[-1], intent, self._clock.tick)

    def view(self, now_s: float) -> View | None:
        """None while there is nothing to show: before the match, and while catching up."""
        match = self.client.match
        if match is None or not match.feed.live:
            self._scenes.clear()
            return None
        jumped = self._take_scenes(match)
        if jumped:
            self._clock.restart(now_s)
        jumped = self._clock.advance(now_s) or jumped
        if jumped:
            self._played_tick, self._drawn_at = int(self._clock.tick), now_s
            self._prediction = self.rollback = None
            self._afterglow_ticks = 0.0
        # The match's own time, which passes more slowly in a slow room and not at all in a pause.
        game_s = (now_s - self._drawn_at) * TICK_S / self._clock.tick_s * (not self.client.paused)
        self._drawn_at = now_s
        if match.seat is None:
            return self._played(self.vision, None, game_s)._replace(jumped=jumped)
        self._lead.follow(game_s / TICK_S)
        self._change_mode(match, match.seat)
        if self.rollback:
            view = self._guessed(self.rollback, game_s)
        else:
            view = self._with_own_hero(match.seat, game_s)
        latest = own_unit(self._scenes[-1], match.seat)
        return view._replace(jumped=jumped, ghost=(latest.x, latest.y))

    def _take_scenes(self, match: LockstepSimulation) -> bool:
        """True if the new scenes do not carry on from the ones before."""
        if match is not self._match or match.arrivals is None:
            self._match, match.arrivals = match, deque(maxlen=SKIP_TICKS)
            kind = JitterBuffer if match.header.sync == "optimistic" else VariableRateBuffer
            self._clock = kind(self._clock.buffer_ticks)
            self._lead = InputDelay(self.client, match.feed, self._clock)
            self._scenes.clear()
        if not self._scenes and not match.arrivals:
            match.show([])
        jumped = False
        while match.arrivals:
            scene, at = match.arrivals.popleft()
            if not self._scenes or scene.tick != self._scenes[-1].tick + 1:
                self._scenes.clear()
                jumped = True
            self._scenes.append(scene)
            self._clock.arrive(scene.tick, at)
            if self._prediction:
                self._prediction.arrive(scene)
            if self.rollback:
                self.rollback.guess.check(scene)
        return jumped

    def _change_mode(self, match: LockstepSimulation, seat: int) -> None:
        """Rollback hands over only once its clock has fallen back to the playout clock."""
        if self.predict is PredictMode.ROLLBACK:
            self.rollback = self.rollback or RollbackPredictor(match, seat, self._clock.tick)
        elif self.rollback and self.rollback.settled(self._clock.tick):
            self.rollback = None
        policy = Warp if self.predict is PredictMode.WARP else LocalHeroPredictor
        if self.rollback or self.predict is PredictMode.OFF:
            self._prediction = None
        elif type(self._prediction) is not policy:
            self._prediction = policy(self.client.rules, seat, self._prediction)

    def _due_events(self, tick: float) -> list[Event]:
        due = [scene for scene in self._scenes if self._played_tick < scene.tick <= tick]
        if due:
            self._played_tick = due[-1].tick
        return [event for scene in due for event in scene.events]

    def _played(self, team: int | None, seat: int | None, game_s: float) -> View:
        scenes, tick = self._scenes, self._clock.tick
        events = self._due_events(tick)
        self._forget_before(tick)
        earlier, later = scenes[0], scenes[min(1, len(scenes) - 1)]
        if later.winner is not None and tick >= later.tick:
            # Nothing moves any more, but the last effects need a clock to finish by.
            self._afterglow_ticks += game_s / TICK_S
            earlier, tick = later, later.tick + self._afterglow_ticks
        return interpolate(earlier, later, tick, team, seat, events)

    def _forget_before(self, tick: float) -> None:
        while len(self._scenes) > 2 and self._scenes[1].tick <= tick:
            self._scenes.popleft()

    def _guessed(self, rollback: RollbackPredictor, game_s: float) -> View:
        clock, wanted = self._clock, self.predict is PredictMode.ROLLBACK
        rollback.advance(clock, self._lead.ticks, self._scenes[-1], game_s, wanted)
        view = rollback.view(self._scenes, self._due_events(rollback.tick))
        self._forget_before(clock.tick)
        return view

    def _with_own_hero(self, seat: int, game_s: float) -> View:
        view, newest = self._played(seat // TEAM_SIZE, seat, game_s), self._scenes[-1]
        # Gold, cooldowns and skill points answer as soon as the logic does.
        own = newest.heroes[seat]
        view = view._replace(heroes=(*view.heroes[:seat], own, *view.heroes[seat + 1 :]))
        if self._prediction is None:
            return view
        moment = self._lead.moment(newest, self._drawn_at)
        units = tuple(
            self._prediction.draw(unit, view.tick, moment, game_s) if unit.id == own.unit else unit
            for unit in view.units
        )
        return view._replace(units=units)
