"""A predicted dash or blink of the own hero's: where it is on each tick, and when it lands."""

import math
from typing import NamedTuple

from game.logic.model.geometry import approach, distance
from game.logic.model.scene import Point
from game.logic.rules.abilities import Ability, Blink, Dash

_SAME_JUMP_MM = 1000


class Jump(NamedTuple):
    """A dash or a blink of the own hero's that no scene shows to be over."""

    slot: int
    key: str  # the ability's
    origin: Point
    to: Point
    step_mm: int  # 0 for a blink
    start_tick: float

    @property
    def flight_ticks(self) -> float:
        return distance(self.origin, self.to) / self.step_mm if self.step_mm else 0

    @property
    def landing_tick(self) -> float:
        return self.start_tick + self.flight_ticks

    @property
    def end_tick(self) -> float:
        """When the hero walks again."""
        return self.start_tick + max(math.ceil(self.flight_ticks), 1)

    def follows(self, earlier: "Jump") -> bool:
        """Whether it is another jump, and not a new estimate of that one. Charges allow two."""
        later = self.start_tick >= earlier.landing_tick
        return self.key != earlier.key or (later and distance(self.to, earlier.to) > _SAME_JUMP_MM)

    def at(self, tick: float) -> Point:
        flown_mm = round(self.step_mm * (tick - self.start_tick))
        return approach(self.origin, self.to, flown_mm) if self.step_mm else self.to


def jump_of(ability: Ability) -> Dash | Blink | None:
    """The step that moves the caster. A recall is no jump."""
    step = next((step for step in ability.steps if isinstance(step, Dash | Blink)), None)
    return None if isinstance(step, Blink) and step.home else step
