"""All that the lab's controls set, as one value. Each step of a lesson is such a value."""

from dataclasses import dataclass, replace
from typing import Any

from game.client.link_model import Conditions
from game.presentation.prediction.modes import PredictMode
from game.protocol.limits import SyncScheme
from game.version import MAX_LAG_COMPENSATION_MS
from tools.lab.scripts import Script

SPEEDS = (1 / 16, 1 / 4, 1.0)
LAG_COMPENSATIONS_MS = (0, 100, MAX_LAG_COMPENSATION_MS)
BUFFERS_TICKS = (0.0, 2.0, 4.0, None)


@dataclass(frozen=True, slots=True)
class PlayerSettings:
    """One player's link and client."""

    link: Conditions = Conditions(delay_ms=20)  # noqa: RUF009 (it is frozen)
    predict: PredictMode = PredictMode.PRESENTATION
    buffer_ticks: float | None = None  # None adapts to the jitter
    interpolation: bool = True
    repeats: bool = True  # within a tick; the next tick's datagram repeats in any case
    map_hack: bool = False
    script: Script = Script.DUEL


@dataclass(frozen=True, slots=True)
class LabSettings:
    """The room's options, both players, and the speed of the virtual clock."""

    players: tuple[PlayerSettings, PlayerSettings] = (PlayerSettings(), PlayerSettings())
    sync: SyncScheme = "optimistic"
    lag_compensation_ms: int = 0
    speed: float = 1.0

    def with_player(self, player: int, **changes: Any) -> "LabSettings":
        a, b = self.players
        changed = replace(self.players[player], **changes)
        return replace(self, players=(a, changed) if player else (changed, b))

    def with_both(self, **changes: Any) -> "LabSettings":
        return self.with_player(0, **changes).with_player(1, **changes)

    @property
    def room_options(self) -> tuple[object, ...]:
        """What is fixed for a match, so that changing it starts a new one."""
        return self.sync, self.lag_compensation_ms
