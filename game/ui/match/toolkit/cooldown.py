"""A cooldown as the HUD shows it."""

import math

from game.logic.model.scene import AbilityScene
from game.presentation.view import View
from game.version import TICK_RATE

SWEEP_STEPS = 90


def cooldown_left(state: AbilityScene, view: View) -> tuple[int, str]:
    """The steps of the sweep that are left, and the seconds."""
    left_ticks = max(state.ready_tick - view.tick, 0)
    steps = math.ceil(SWEEP_STEPS * min(left_ticks / max(state.cooldown_ticks, 1), 1))
    # A cast is known before the playout clock reaches it, so more than the whole may be left.
    left_s = min(left_ticks, state.cooldown_ticks or left_ticks) / TICK_RATE
    return steps, f"{left_s:.1f}" if left_s < 0.95 else str(math.ceil(left_s))
