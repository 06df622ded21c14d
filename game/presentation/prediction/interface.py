"""What every prediction mode implements. The default mode is in `local_hero`."""

from typing import NamedTuple, Protocol

from game.client.match_source import LiveSource
from game.logic.model.commands import Command
from game.logic.model.scene import Scene
from game.presentation.jitter_buffer import JitterBuffer
from game.presentation.playout import Playout
from game.presentation.prediction.input_delay import InputDelay
from game.presentation.view import View


class PredictionContext(NamedTuple):
    """What a predictor works from. It must never change `source.world`, or it would desync."""

    source: LiveSource
    seat: int
    playout: Playout
    buffer: JitterBuffer
    delay: InputDelay


class Predictor(Protocol):
    """Turns confirmed scenes and unconfirmed commands into the view to draw."""

    def on_scene(self, scene: Scene) -> None:
        """The team's view of a tick that has just been confirmed."""

    def on_command(self, command: Command, now_s: float) -> None:
        """The player has just given it."""

    def view(self, tick: float, elapsed_s: float, leaving: bool) -> View:
        """`tick` is the playout clock's. While `leaving`, another mode is waiting to take over."""

    def can_hand_over(self) -> bool:
        """Another mode could go on from here without going back in time or repeating an event."""
