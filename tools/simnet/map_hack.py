"""A modified client that draws everything it holds, instead of its team's view."""

from game.client.client import Client
from game.logic.model.scene import Scene, UnitScene
from game.logic.scene_builder import build_scene
from game.version import TEAM_SIZE


def everything_held(client: Client) -> Scene:
    """Under frame sync that is the whole world. Under state sync there is only the view."""
    match = client.match
    assert match
    return build_scene(match.world, []) if match.world else match.scene(match.tick)


def hidden_enemies(client: Client) -> list[UnitScene]:
    """The enemy heroes that it can place, although its team does not see them."""
    assert client.match and client.match.seat is not None
    team = client.match.seat // TEAM_SIZE
    heroes = (unit for unit in everything_held(client).units if unit.seat >= 0)
    return [hero for hero in heroes if hero.team != team and not hero.seen_by >> team & 1]
