"""Remembers the items that each team has seen its enemies carry, for its recommendations."""

from game.logic.state.world import World
from game.version import TICK_RATE


def note_enemy_items(world: World) -> None:
    if world.tick % TICK_RATE:
        return
    for side, team in enumerate(world.teams):
        enemies = [hero for hero in world.heroes if hero.team != side]
        known = dict(enumerate(team.enemy_items))
        for index, hero in enumerate(enemies):
            known[index] = tuple(hero.items) if hero.seen_by >> side & 1 else known.get(index, ())
        team.enemy_items = tuple(known.values())
