"""The vision score: a point for each second in which a hero or its ward keeps an enemy hero in
sight, and WARD_KILL_SCORE for each enemy ward that it destroys.
"""

from typing import Final

from game.logic.model.geometry import distance
from game.logic.model.scene import UnitKind
from game.logic.state.units import Unit
from game.logic.state.world import EVERYONE, World
from game.version import TICK_RATE

WARD_KILL_SCORE: Final = 10


def score_vision(world: World) -> None:
    """Only the nearest scores, so a hero who scouts earns more than one who follows the team."""
    if world.tick % TICK_RATE:
        return
    ranges = world.rules.vision
    living: list[Unit] = [hero for hero in world.heroes if hero.alive]
    watchers = [(hero, ranges.hero_mm) for hero in living]
    watchers += [(it, ranges.ward_mm) for it in world.placed if it.kind is UnitKind.WARD]
    for seen in living:
        if seen.seen_by != EVERYONE:
            continue
        near = [
            (gap_mm, it.owner)
            for it, range_mm in watchers
            if it.team != seen.team
            and (gap_mm := distance((it.x, it.y), (seen.x, seen.y))) <= range_mm
        ]
        for gap_mm, owner in dict.fromkeys(near):
            if gap_mm == min(near)[0]:
                world.by_seat[owner - 1].vision_score += 1
