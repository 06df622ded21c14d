"""The `warp` mode: the hero sets off at once but slowly, and hurries once the command is confirmed.

A command that comes late or is refused then leaves half as much to take back.
"""

import math

from game.logic.model.scene import Point
from game.presentation.prediction.extrapolation import Extrapolation
from game.presentation.prediction.input_delay import PredictionInput
from game.presentation.prediction.local_hero import LocalHeroPredictor
from game.presentation.prediction.smoothing import FASTEST, SLOWEST


class Warp(LocalHeroPredictor):
    def _top_pace(self, moment: PredictionInput, here: Point, ahead: Point) -> float:
        """Only a change of course is slow, for steering always has a command in flight."""
        if not moment.intents or here == ahead:
            return FASTEST
        confirmed = Extrapolation(self._rules, moment.newest, self._seat, ())
        start, end = confirmed.at(moment.tick), confirmed.at(moment.tick + 1)
        if start == end:
            return SLOWEST
        along = sum((end[axis] - start[axis]) * (ahead[axis] - here[axis]) for axis in (0, 1))
        agreement = max(along / math.dist(start, end) / math.dist(here, ahead), 0)
        return SLOWEST + (FASTEST - SLOWEST) * agreement
