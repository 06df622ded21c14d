"""A tick as the match clock shows it."""

from game.version import TICK_RATE


def clock_text(tick: float) -> str:
    minutes, seconds = divmod(int(max(tick, 0)) // TICK_RATE, 60)
    return f"{minutes}:{seconds:02}"
