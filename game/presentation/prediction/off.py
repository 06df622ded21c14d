"""The `off` mode: only confirmed state is drawn, so a command shows after a round trip."""

from game.logic.model.commands import Command
from game.logic.model.scene import Scene
from game.presentation.prediction.interface import PredictionContext, Predictor
from game.presentation.view import View


class NoPrediction:
    """The `Predictor` that predicts nothing."""

    def __init__(self, context: PredictionContext, previous: Predictor | None) -> None:
        self._playout = context.playout

    def on_scene(self, scene: Scene) -> None:
        pass

    def on_command(self, command: Command, now_s: float) -> None:
        pass

    def view(self, tick: float, elapsed_s: float, leaving: bool) -> View:
        return self._playout.view(tick)

    def can_hand_over(self) -> bool:
        return True
