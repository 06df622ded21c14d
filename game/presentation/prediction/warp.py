"""The `warp` mode: the hero sets off at once but slowly, and speeds up once that is confirmed.

A command that comes late or is refused then leaves half as much to correct.
"""

import math

from game.logic.model.scene import Point
from game.presentation.prediction.extrapolation import Extrapolation
from game.presentation.prediction.input_delay import PredictionInput
from game.presentation.prediction.interface import PredictionContext
from game.presentation.prediction.smoothing import FASTEST, SLOWEST


def warp_pace(
    context: PredictionContext, inputs: PredictionInput, here: Point, ahead: Point
) -> float:
    """Only a change of course is slow, because steering always has a command in flight."""
    if not inputs.commands or here == ahead:
        return FASTEST
    confirmed = Extrapolation(context.source.rules, inputs.newest, context.seat, ())
    start, end = confirmed.at(inputs.tick), confirmed.at(inputs.tick + 1)
    if start == end:
        return SLOWEST
    along = sum((end[axis] - start[axis]) * (ahead[axis] - here[axis]) for axis in (0, 1))
    agreement = max(along / math.dist(start, end) / math.dist(here, ahead), 0)
    return SLOWEST + (FASTEST - SLOWEST) * agreement
