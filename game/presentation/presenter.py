"""The presenter: commands go in, and a view comes out for every drawn frame of a live match."""

from game.client.client import Client
from game.client.match_source import LiveSource
from game.logic.model.commands import Command, CommandKind
from game.presentation.jitter_buffer import JitterBuffer
from game.presentation.playout import Playout
from game.presentation.prediction.dead_reckoning import RECKONED_TICKS, DeadReckoningPlayout
from game.presentation.prediction.extrapolation import own_unit
from game.presentation.prediction.input_delay import InputDelay
from game.presentation.prediction.interface import PredictionContext, Predictor
from game.presentation.prediction.modes import PREDICTORS, PredictMode
from game.presentation.variable_rate_buffer import VariableRateBuffer
from game.presentation.view import View
from game.version import TEAM_SIZE, TICK_MS, TICK_S


class Presenter:
    """Runs the jitter buffer over a client's match, and has a `Predictor` make each view."""

    def __init__(
        self,
        client: Client,
        predict: PredictMode = PredictMode.PRESENTATION,
        buffer_ticks: float | None = None,
    ) -> None:
        self.client = client
        self.predict = predict  # may be changed at any time
        self.interpolates = True  # without it, the picture changes only once a tick
        self.vision: int | None = None  # a spectator's choice; a player has the own team's
        self.predictor: Predictor | None = None
        self._predictor_mode = predict
        self._buffer = JitterBuffer(buffer_ticks)
        self._source: LiveSource | None = None
        self._delay: InputDelay  # of that source
        self._playout: Playout | None = None  # None while there is nothing to show
        self._newest_tick = 0
        self._ticks_since_end = 0.0
        self._drawn_at = self._drawn_tick = 0.0

    @property
    def delay_ms(self) -> float:
        return self._buffer.delay_ms if self._playout else 0.0

    def set_buffer(self, ticks: float | None) -> None:
        """A fixed delay, or None for one that adapts. The playout clock moves there gradually."""
        self._buffer.fixed_ticks = ticks

    def issue(self, command: Command, now_s: float) -> None:
        """A cast says which moment the player aimed at, if the room compensates for lag."""
        match, aimed = self.client.match, command.kind is CommandKind.CAST
        if aimed and self._playout and match and match.header.lag_compensation_ms:
            delay_ms = (match.ticks[-1] - self._drawn_tick) * TICK_MS
            command = command._replace(view_delay_ms=round(delay_ms))
        if self.client.issue(command, now_s) and self.predictor:
            self.predictor.on_command(command, now_s)

    def view(self, now_s: float) -> View | None:
        """None while there is nothing to show: before the match, and while catching up."""
        source = self.client.match
        if source is None or not source.stream.live:
            self._playout = self.predictor = None
            return None
        jumped = self._take_arrivals(source, now_s)
        buffer, playout, seat = self._buffer, self._playout, source.seat
        if buffer.advance(now_s, self.client.paused) or jumped or not playout:
            kind = DeadReckoningPlayout if source.world is None else Playout
            playout = self._playout = kind(source, None if seat is None else seat // TEAM_SIZE)
            playout.played_tick, self._drawn_at = int(buffer.tick), now_s
            self.predictor, self._ticks_since_end, jumped = None, 0.0, True
        # The match's own time, which passes more slowly in a slow room and not at all in a pause.
        elapsed_s = (now_s - self._drawn_at) * TICK_S / buffer.tick_s * (not buffer.paused)
        self._drawn_at, tick = now_s, buffer.tick if self.interpolates else int(buffer.tick)
        if tick >= self._newest_tick and playout.newest.winner is not None:
            # Nothing moves any more, but the last effects need a clock to finish by.
            self._ticks_since_end += elapsed_s / TICK_S
            tick = self._newest_tick + self._ticks_since_end
        if seat is None:
            playout.team = self.vision if source.team is None else source.team
            return playout.view(tick)._replace(jumped=jumped)
        self._delay.update(elapsed_s / TICK_S)
        changing = self.predict is not self._predictor_mode
        if not self.predictor or (changing and self.predictor.can_hand_over()):
            context = PredictionContext(source, seat, playout, buffer, self._delay)
            mode = self.predict.in_use(has_world=source.world is not None)
            if source.heard:
                source.heard.wanted = mode is PredictMode.TRAILING
            self.predictor = PREDICTORS[mode](context, self.predictor)
            self._predictor_mode, changing = self.predict, False
        confirmed = own_unit(playout.newest, seat)
        view = self.predictor.view(tick, elapsed_s, changing)
        self._drawn_tick = view.tick
        return view._replace(jumped=jumped, ghost=(confirmed.x, confirmed.y))

    def _take_arrivals(self, source: LiveSource, now_s: float) -> bool:
        """True if the new scenes do not continue the ones before."""
        if source is not self._source:
            kind = JitterBuffer if source.next_command_tick is None else VariableRateBuffer
            self._source, self._buffer, self._playout = source, kind(self._buffer.fixed_ticks), None
            if source.world is None:
                self._buffer.extrapolate_ticks = RECKONED_TICKS
            self._delay = InputDelay(source, self.client.connection, self._buffer)
        jumped = self._playout is None
        for tick, at in source.take_arrivals(None if jumped else self._buffer.tick):
            jumped |= tick != self._newest_tick + 1
            self._newest_tick = tick
            self._buffer.on_arrival(tick, at)
            if self._playout and self.predictor and not jumped:
                self.predictor.on_scene(self._playout.scene(tick))
        if jumped:
            self._buffer.restart(now_s)
        return jumped
