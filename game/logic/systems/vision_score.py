"""The vision score: a point for each second in which a hero keeps an enemy hero in sight."""

from game.logic.model.geometry import distance
from game.logic.state.world import EVERYONE, World
from game.version import TICK_RATE


def score_vision(world: World) -> None:
    """Only the nearest hero scores, so one who scouts earns more than one who follows the team."""
    if world.tick % TICK_RATE:
        return
    living = [hero for hero in world.heroes if hero.alive]
    for seen in living:
        if seen.seen_by != EVERYONE:
            continue
        watchers = [hero for hero in living if hero.team != seen.team]
        gaps_mm = [distance((hero.x, hero.y), (seen.x, seen.y)) for hero in watchers]
        nearest_mm = min([world.rules.vision.hero_mm, *gaps_mm])
        for hero, gap_mm in zip(watchers, gaps_mm, strict=True):
            if gap_mm == nearest_mm:
                hero.vision_score += 1
