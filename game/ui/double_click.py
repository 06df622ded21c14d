"""Double-click detection, for the menus and the HUD."""

import math


class DoubleClick:
    """Call it for every click."""

    def __init__(self, within_s: float) -> None:
        self._within_s = within_s
        self._target: object = None
        self._clicked_s = -math.inf

    def __call__(self, target: object, now_s: float) -> bool:
        """Records a click, and returns whether it is the second of a pair on that target."""
        double = target == self._target and now_s - self._clicked_s < self._within_s
        self._target, self._clicked_s = None if double else target, now_s
        return double
