"""How often one hero's figure hides another's in a fight."""

from collections import Counter
from typing import NamedTuple

from game.logic.combat.targeting import in_circle
from game.logic.state.units import Hero
from game.logic.state.world import World
from game.version import TICK_RATE

FIGHT_HEROES = 5
FIGHT_MM = 10_000
_COMBAT_TICKS = 2 * TICK_RATE


class Figure(NamedTuple):
    """The box that a hero is drawn in, standing on its position."""

    width_mm: int
    height_mm: int

    def hides(self, dx: int, dy: int) -> bool:
        """Whether one that stands so far to the side and below covers a third of another."""
        covered = max(self.width_mm - abs(dx), 0) * max(self.height_mm - dy, 0)
        return dy >= 0 and 3 * covered >= self.width_mm * self.height_mm


# The heroes are drawn 1.44 to 1.83 m tall, and their opaque pixels cover 2.1 square metres on
# average. "as_drawn" is a little larger than that, and "large" than the biggest hero (3.0).
FIGURES = {"as_drawn": Figure(1300, 1850), "large": Figure(1500, 2200)}


def fighters(world: World) -> list[Hero]:
    """The heroes with four others near, of whom one has just hurt an enemy hero."""
    living = [hero for hero in world.heroes if hero.alive]
    attackers = [hero for hero in living if world.tick - hero.offence_tick < _COMBAT_TICKS]
    return [
        hero
        for hero in (living if attackers else ())
        if in_circle(attackers, (hero.x, hero.y), FIGHT_MM)
        and len(in_circle(living, (hero.x, hero.y), FIGHT_MM)) >= FIGHT_HEROES
    ]


def count_hidden(world: World) -> Counter[str]:
    """The "fighters", and by figure how many are hidden, on both teams' screens.

    One team's screen is the mirror image of the other's.
    """
    counts = Counter[str]()
    for hero in fighters(world):
        others = [it for it in world.heroes if it.alive and it is not hero]
        offsets = [(other.x - hero.x, other.y - hero.y) for other in others]
        counts["fighters"] += 2
        for name, figure in FIGURES.items():
            counts[name] += any(figure.hides(dx, dy) for dx, dy in offsets)
            counts[name] += any(figure.hides(dy, dx) for dx, dy in offsets)
    return counts
