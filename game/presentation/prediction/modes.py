"""The prediction modes that a player can choose from. docs/sync-modes.md compares them."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial

from game.presentation.prediction.interface import PredictionContext, Predictor
from game.presentation.prediction.local_hero import LocalHeroPredictor, TopPace
from game.presentation.prediction.off import NoPrediction
from game.presentation.prediction.reconciliation import ReconcilingPredictor
from game.presentation.prediction.rollback import Rollback
from game.presentation.prediction.trailing import TrailingStates
from game.presentation.prediction.warp import warp_pace
from game.presentation.prediction.whole_world import WholeWorldPredictor


class PredictMode(StrEnum):
    """The values of `--predict`."""

    OFF = "off"
    PRESENTATION = "presentation"
    WARP = "warp"
    ROLLBACK = "rollback"
    TRAILING = "trailing"

    @property
    def needs_world(self) -> bool:
        """It runs the logic, which a client under state sync cannot."""
        return self in (PredictMode.ROLLBACK, PredictMode.TRAILING)

    def in_use(self, has_world: bool) -> "PredictMode":
        """The mode that runs when this one is chosen."""
        return PredictMode.PRESENTATION if self.needs_world and not has_world else self


def _own_hero(
    context: PredictionContext, previous: Predictor | None, pace: TopPace | None = None
) -> Predictor:
    kind = ReconcilingPredictor if context.source.world is None else LocalHeroPredictor
    return kind(context, previous, pace)


# Each is also given the predictor that it replaces, if any.
PREDICTORS: dict[PredictMode, Callable[[PredictionContext, Predictor | None], Predictor]] = {
    PredictMode.OFF: NoPrediction,
    PredictMode.PRESENTATION: _own_hero,
    PredictMode.WARP: partial(_own_hero, pace=warp_pace),
    PredictMode.ROLLBACK: partial(WholeWorldPredictor, speculation=Rollback),
    PredictMode.TRAILING: partial(WholeWorldPredictor, speculation=TrailingStates),
}
