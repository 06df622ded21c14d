"""Rollback's predicted world, which runs ahead of the confirmed one on the own commands alone.

It gives out scenes and nothing more: it is never hashed, recorded or copied back. Nobody dies in
it and no match ends. It starts from what the team sees, so it cannot reveal anything under fog.
"""

from collections import deque
from collections.abc import Mapping

from game.logic.model.scene import Action, Scene
from game.logic.model.team_view import team_view, visible_effects
from game.logic.scene_builder import build_effects, build_scene
from game.logic.state.snapshot import copy_world
from game.logic.state.spatial_hash import SpatialHash
from game.logic.state.units import NEVER, Hero, Order
from game.logic.state.world import World, index_units
from game.logic.systems.deaths import resolve_deaths
from game.logic.systems.victory import check_victory
from game.logic.tick import SYSTEMS, step
from game.version import TEAM_SIZE

Plan = Mapping[int, list[bytes]]  # the own commands, by the tick whose frame should hold them


class PredictedWorld:
    """A copy of the confirmed world, and its scenes for the ticks after the confirmed one."""

    def __init__(self, seat: int) -> None:
        self.scenes: deque[Scene] = deque()  # the team's views
        self._seat, self._team = seat, seat // TEAM_SIZE
        self._world: World | None = None
        self._origin: World | None = None  # the confirmed world, which a resync may replace
        self._in_sight: set[int] = set()  # the units, when it was copied
        self._commands: dict[int, list[bytes]] = {}  # that each tick was run with

    def scene(self, tick: int) -> Scene | None:
        """That tick's or else the last, and None for a tick that is confirmed."""
        if not self.scenes or tick < self.scenes[0].tick:
            return None
        return self.scenes[min(tick - self.scenes[0].tick, len(self.scenes) - 1)]

    def confirm(self, confirmed: Scene) -> bool | None:
        """Whether the prediction looked the same to this player; None if there was none."""
        right = None
        if self.scenes:
            right = self._shown(self.scenes.popleft()) == self._shown(confirmed)
            self._commands.pop(confirmed.tick, None)
        if not right or {unit.id for unit in confirmed.units} != self._in_sight:
            self._discard()
        return right

    def run(self, confirmed: World, newest: Scene, plan: Plan, last_tick: int) -> bool:
        """Reach `last_tick`. True if it had to roll back to the confirmed world."""
        as_planned = all(plan.get(tick, []) == ran for tick, ran in self._commands.items())
        if not as_planned or confirmed is not self._origin:
            self._discard()
        rolled_back = self._world is None
        if confirmed.tick != newest.tick or newest.winner is not None or last_tick <= newest.tick:
            return rolled_back
        if self._world is None:
            self._origin, self._in_sight = confirmed, {unit.id for unit in newest.units}
            self._world = _without_hidden(confirmed, newest, self._team)
        world = self._world
        while world.tick < last_tick:
            commands = self._commands[world.tick + 1] = plan.get(world.tick + 1, [])
            events = step(world, [(self._seat, data) for data in commands], PREDICTION_SYSTEMS)
            scene = build_scene(world, events)
            units = tuple([unit for unit in scene.units if unit.id in self._in_sight])
            self.scenes.append(team_view(scene._replace(units=units), self._team))
        return rolled_back

    def _discard(self) -> None:
        self._world, self._commands = None, {}
        self.scenes.clear()

    def _shown(self, scene: Scene) -> tuple[object, ...]:
        return scene.tick, scene.heroes[self._seat], scene.units, scene.effects, scene.events


def _prevent_deaths(world: World) -> None:
    for unit, _ in world.dying:
        unit.health = 1
    world.dying = []


PREDICTION_SYSTEMS = [
    _prevent_deaths if each is resolve_deaths else each
    for each in SYSTEMS
    if each is not check_victory
]


def _without_hidden(confirmed: World, seen: Scene, team: int) -> World:
    """A copy of the world with only what is in the team's view of it."""
    world = copy_world(confirmed)
    ids = {unit.id for unit in seen.units}
    ids |= {effect.id for effect in visible_effects(build_effects(confirmed), ids, team)}
    world.missiles = [missile for missile in world.missiles if missile.id in ids]
    world.zones = [zone for zone in world.zones if zone.id in ids or zone.team == team]
    world.minions = [minion for minion in world.minions if minion.id in ids]
    for monster in world.monsters:
        if monster.id not in ids:
            monster.alive, monster.respawn_tick = False, -NEVER
    for hero in world.heroes:
        if hero.id not in ids:
            _send_home(world, hero)
    world.past_positions = [
        {unit: at for unit, at in past.items() if unit in ids} for past in world.past_positions
    ]
    world.units = index_units(world)
    world.grid = SpatialHash(world.units.values())
    return world


def _send_home(world: World, hero: Hero) -> None:
    """A hero cannot be left out, so it waits at its fountain, where nothing can touch it."""
    hero.x, hero.y = world.rules.terrain.fountains[hero.team]
    hero.bot = hero.vulnerable = False
    hero.cast = hero.queued_cast = hero.forced_move = None
    hero.action, hero.order, hero.route, hero.buffs = Action.IDLE, Order.HOLD, (), []
