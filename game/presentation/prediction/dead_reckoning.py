"""Dead reckoning under state sync: when updates are late, everything moves on as it was moving.

`interpolation` does the extrapolating. This hides the jump when the late update says otherwise.
"""

from game.client.match_source import LiveSource
from game.presentation.playout import Playout
from game.presentation.prediction.correction_smoothing import CorrectionSmoother
from game.presentation.view import View
from game.version import TICK_S

RECKONED_TICKS = 3.0  # past the newest view. By then a hero that has turned is over a metre off.


class DeadReckoningPlayout(Playout):
    """A `Playout` that may be asked for a moment well past its newest scene."""

    def __init__(self, source: LiveSource, team: int | None) -> None:
        super().__init__(source, team)
        self._smoother = CorrectionSmoother(source.rules.terrain)
        self._drawn_tick: float | None = None
        self._newest_tick = 0  # when it last drew

    def view(self, tick: float) -> View:
        drawn_tick = tick if self._drawn_tick is None else self._drawn_tick
        newest_tick = self.source.ticks[-1]
        if self._newest_tick < min(drawn_tick, newest_tick):  # a guess has met the truth
            self._smoother.correct(self.interpolated(drawn_tick))
        self._drawn_tick, self._newest_tick = tick, newest_tick
        return self._smoother.smooth(super().view(tick), max(tick - drawn_tick, 0) * TICK_S)
