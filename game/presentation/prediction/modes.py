"""The prediction modes that a player can choose from. docs/sync-modes.md compares them."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial

from game.presentation.prediction.interface import PredictionContext, Predictor
from game.presentation.prediction.local_hero import LocalHeroPredictor
from game.presentation.prediction.off import NoPrediction
from game.presentation.prediction.rollback import RollbackPredictor
from game.presentation.prediction.warp import warp_pace


class PredictMode(StrEnum):
    """The values of `--predict`."""

    OFF = "off"
    PRESENTATION = "presentation"
    WARP = "warp"
    ROLLBACK = "rollback"


# Each is also given the predictor that it replaces, if any.
PREDICTORS: dict[PredictMode, Callable[[PredictionContext, Predictor | None], Predictor]] = {
    PredictMode.OFF: NoPrediction,
    PredictMode.PRESENTATION: LocalHeroPredictor,
    PredictMode.WARP: partial(LocalHeroPredictor, pace=warp_pace),
    PredictMode.ROLLBACK: RollbackPredictor,
}
