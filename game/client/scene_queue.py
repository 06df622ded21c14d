"""The scenes of a live match, from when they are made until they have been drawn."""

from collections import deque

from game.logic.model.scene import Scene
from game.version import TICK_RATE

MAX_SCENES = 5 * TICK_RATE  # the longest fixed buffer, plus the backlog at which the clock jumps


class SceneQueue:
    """Scenes of consecutive ticks, and when each one arrived. A gap drops those before it."""

    def __init__(self) -> None:
        self._scenes: deque[Scene] = deque(maxlen=MAX_SCENES)
        self._arrivals: deque[tuple[int, float]] = deque(maxlen=MAX_SCENES)

    def __bool__(self) -> bool:
        return bool(self._scenes)

    @property
    def ticks(self) -> range:
        return range(self._scenes[0].tick, self._scenes[-1].tick + 1)

    def scene(self, tick: int) -> Scene:
        return self._scenes[tick - self._scenes[0].tick]

    def add(self, scene: Scene, at: float) -> None:
        if self._scenes and self._scenes[-1].tick + 1 != scene.tick:
            self._scenes.clear()
            self._arrivals.clear()
        self._scenes.append(scene)
        self._arrivals.append((scene.tick, at))

    def has_arrival(self, tick: int) -> bool:
        """It is the newest, and has yet to be taken."""
        return bool(self._arrivals) and self._arrivals[-1][0] == tick

    def take_arrivals(self, drawn_tick: float | None) -> list[tuple[int, float]]:
        while drawn_tick is not None and len(self._scenes) > 2 and self.ticks[1] <= drawn_tick:
            self._scenes.popleft()
        arrivals = list(self._arrivals)
        self._arrivals.clear()
        return arrivals
