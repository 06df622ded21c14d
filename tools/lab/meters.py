"""Measurements of one player's screen and link. Lessons show them, and their tests check them."""

from collections import deque
from enum import StrEnum

from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Action, Scene
from game.presentation.view import View
from tools.lab.arena import SEAT_OF, hero_of

WINDOW_S = 10.0
STALL_S = 0.125  # between two ticks, as in `lanestep bench modes`
_FEWEST_SAMPLES = 20  # are kept however old, since a shot or a click is rare
_ENOUGH_S = 1.0  # before a rate or a share is worth showing
_LONGEST_RESPONSE_S = 2.0


class Reading(StrEnum):
    """What a meter measures."""

    TICK_RATE = "tick_rate"  # ticks a second that reach the client
    STALLS = "stalls"  # percent of ticks that came after a stall
    LONGEST_WAIT = "longest_wait"  # ms between two ticks
    FROZEN = "frozen"  # percent of drawn frames on which the running enemy did not move
    PLAYOUT_DELAY = "playout_delay"  # ms
    COMMAND_DELAY = "command_delay"  # ms from giving a command until it is confirmed
    RUN_RESPONSE = "run_response"  # ms from a click until the standing hero moves on screen
    DASH_RESPONSE = "dash_response"  # ms from the key until the dash begins on screen
    HIDDEN_SHOWN = "hidden_shown"  # percent of the time in hiding for which the enemy was drawn
    TRAFFIC = "traffic"  # kB/s of UDP payload, down
    REJOIN = "rejoin"  # ms from starting the client until it is live
    RESYNC = "resync"  # ms from corrupting the state until it is replaced
    TRUE_SHOTS_HIT = "true_shots_hit"  # percent of the shots that were true on the own screen
    HIT_WHEN_CLEAR = "hit_when_clear"  # percent of the enemy's shots: hits that looked like misses


_SINGLE = Reading.LONGEST_WAIT, Reading.REJOIN, Reading.RESYNC  # the newest counts, not a mean
_SHOTS = Reading.TRUE_SHOTS_HIT, Reading.HIT_WHEN_CLEAR  # so few that a percentage would mislead
_FORMATS = dict.fromkeys(Reading, "{:,.0f} ms") | {
    Reading.TICK_RATE: "{:.0f}",
    Reading.STALLS: "{:.0f}%",
    Reading.FROZEN: "{:.0f}%",
    Reading.HIDDEN_SHOWN: "{:.0f}%",
    Reading.TRAFFIC: "{:.1f} kB/s",
}


class Meters:
    """Averages over the last `WINDOW_S`, and over nothing from before `since`."""

    def __init__(self, player: int, since: float, tick_at: float | None = None) -> None:
        self._player, self._since = player, since
        self._samples: dict[Reading, deque[tuple[float, float]]] = {it: deque() for it in Reading}
        self._view: View | None = None
        self._awaited: tuple[Reading, float] | None = None  # a response, and since when
        self._tick_at = tick_at

    def restarted(self, since: float) -> "Meters":
        return Meters(self._player, since, self._tick_at)

    def add(self, reading: Reading, value: float, now_s: float) -> None:
        samples = self._samples[reading]
        if now_s >= self._since:
            samples.append((now_s, value))
            while len(samples) > _FEWEST_SAMPLES and samples[0][0] < now_s - WINDOW_S:
                samples.popleft()

    def read(self, reading: Reading, now_s: float) -> float | None:
        """None until there is something to say."""
        samples, span_s = self._samples[reading], min(now_s - self._since, WINDOW_S)
        if reading in (Reading.TICK_RATE, Reading.TRAFFIC):
            total = sum(value for at, value in samples if at >= now_s - span_s)
            return total / span_s if span_s >= _ENOUGH_S else None
        if reading in _SINGLE:
            return samples[-1][1] if samples else None
        return sum(value for _, value in samples) / len(samples) if samples else None

    def text(self, reading: Reading, now_s: float) -> str:
        """The reading with its unit, or as a count of shots."""
        if (value := self.read(reading, now_s)) is None:
            return "–"
        if reading in _SHOTS:
            shots = len(self._samples[reading])
            return f"{round(value * shots / 100)} / {shots}"
        return _FORMATS[reading].format(value)

    def on_tick(self, now_s: float) -> None:
        self.add(Reading.TICK_RATE, 1, now_s)
        if self._tick_at is not None:
            wait_s, longest_ms = now_s - self._tick_at, self.read(Reading.LONGEST_WAIT, now_s)
            self.add(Reading.STALLS, 100 * (wait_s > STALL_S), now_s)
            self.add(Reading.LONGEST_WAIT, max(1000 * wait_s, longest_ms or 0), now_s)
        self._tick_at = now_s

    def on_command(self, command: Command, now_s: float) -> None:
        me = hero_of(self._view, self._player) if self._view else None
        if me and me.action is Action.IDLE and self._awaited is None:
            if command.kind is CommandKind.MOVE:
                self._awaited = Reading.RUN_RESPONSE, now_s
            elif command.kind is CommandKind.CAST and command.slot == Slot.E:
                self._awaited = Reading.DASH_RESPONSE, now_s

    def on_view(self, view: View, truth: Scene, now_s: float) -> None:
        before, self._view = self._view, view
        if before is None:
            return
        enemy = 1 - self._player
        was, foe = hero_of(before, enemy), hero_of(view, enemy)
        if was and foe and was.action is foe.action is Action.RUN:
            self.add(Reading.FROZEN, 100 * ((was.x, was.y) == (foe.x, foe.y)), now_s)
        true_foe = next(unit for unit in truth.units if unit.seat == SEAT_OF[enemy])
        if not true_foe.seen_by >> self._player & 1 and true_foe.action is Action.IDLE:
            self.add(Reading.HIDDEN_SHOWN, 100 * (foe is not None), now_s)
        was, me = hero_of(before, self._player), hero_of(view, self._player)
        if self._awaited and was and me:
            reading, since_s = self._awaited
            if (was.x, was.y) != (me.x, me.y):
                self.add(reading, 1000 * (now_s - since_s), now_s)
                self._awaited = None
            elif now_s - since_s > _LONGEST_RESPONSE_S:  # the logic refused the command
                self._awaited = None
