"""A second world that runs ahead of the confirmed one, on the own commands and nobody else's.

It gives out scenes and nothing more: it is never hashed, recorded or copied back. Nobody dies in
it and no match ends. It starts without all that fog hides, so it cannot give any of that away.
"""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from game.logic.model.scene import Action, EffectScene, Event, Scene, UnitScene
from game.logic.scene_builder import build_scene
from game.logic.state.snapshot import copy_world
from game.logic.state.spatial_hash import SpatialHash
from game.logic.state.units import NEVER, Hero, Order
from game.logic.state.world import World, index_units
from game.logic.systems.deaths import resolve_deaths
from game.logic.systems.victory import check_victory
from game.logic.tick import SYSTEMS, step
from game.version import TEAM_SIZE

Plan = Mapping[int, list[bytes]]  # the own commands, by the tick whose frame should hold them


class _Guessed(NamedTuple):
    commands: list[bytes]
    scene: Scene


class PredictedWorld:
    def __init__(self, seat: int) -> None:
        self.right = self.wrong = 0  # frames that turned out as guessed, and that did not
        self._seat, self._team = seat, seat // TEAM_SIZE
        self._world: World | None = None
        self._origin: World | None = None  # the confirmed world, which a cure may replace
        self._known: set[int] = set()  # the units in sight when it was copied
        self._ahead: deque[_Guessed] = deque()

    @property
    def scenes(self) -> list[Scene]:
        """Of the ticks after the confirmed one."""
        return [guessed.scene for guessed in self._ahead]

    def discard(self) -> None:
        self._world = None
        self._ahead.clear()

    def check(self, confirmed: Scene) -> None:
        """Call it with each new scene. The guess stands if it looked the same to this player."""
        guessed = self._ahead.popleft().scene if self._ahead else None
        right = guessed is not None and self._look(guessed) == self._look(confirmed)
        self.right += right
        self.wrong += guessed is not None and not right
        if not right or self._in_sight(confirmed) != self._known:
            self.discard()

    def run(self, confirmed: World, newest: Scene, plan: Plan, last_tick: int) -> bool:
        """Reach `last_tick`. True if it had to start again from the confirmed world."""
        as_planned = all(plan.get(scene.tick, []) == commands for commands, scene in self._ahead)
        if not as_planned or confirmed is not self._origin:
            self.discard()
        restored = self._world is None
        if confirmed.tick != newest.tick or newest.winner is not None or last_tick <= newest.tick:
            return restored
        if self._world is None:
            self._origin, self._known = confirmed, self._in_sight(newest)
            self._world = _as_seen(confirmed, newest, self._team)
        world = self._world
        while world.tick < last_tick:
            commands = plan.get(world.tick + 1, [])
            events = step(world, [(self._seat, data) for data in commands], _MERCIFUL_SYSTEMS)
            scene = build_scene(world, events)
            units = tuple([unit for unit in scene.units if unit.id in self._known])
            self._ahead.append(_Guessed(commands, scene._replace(units=units)))
        return restored

    def _in_sight(self, scene: Scene) -> set[int]:
        return {unit.id for unit in scene.units if unit.seen_by >> self._team & 1}

    def _look(self, scene: Scene) -> list[object]:
        """Without each `seen_by`, the last field: it depends on hidden enemies' eyes."""
        things: list[UnitScene | EffectScene | Event] = [
            *scene.units,
            *scene.effects,
            *scene.events,
        ]
        seen = [thing[:-1] for thing in things if thing.seen_by >> self._team & 1]
        return [scene.tick, scene.heroes[self._seat], *seen]


def _spare(world: World) -> None:
    for unit, _ in world.dying:
        unit.health = 1
    world.dying = []


_MERCIFUL_SYSTEMS = [
    _spare if each is resolve_deaths else each for each in SYSTEMS if each is not check_victory
]


def _as_seen(confirmed: World, scene: Scene, team: int) -> World:
    world, bit = copy_world(confirmed), 1 << team
    effects = {effect.id for effect in scene.effects if effect.seen_by & bit}
    world.missiles = [one for one in world.missiles if one.id in effects]
    world.zones = [one for one in world.zones if one.id in effects or one.team == team]
    world.minions = [minion for minion in world.minions if minion.seen_by & bit]
    for monster in world.monsters:
        if not monster.seen_by & bit:
            monster.alive, monster.respawn_tick = False, -NEVER
    for hero in world.heroes:
        if not hero.seen_by & bit:
            _send_home(world, hero)
    world.units = index_units(world)
    world.grid = SpatialHash(world.units.values())
    return world


def _send_home(world: World, hero: Hero) -> None:
    """A hero cannot be left out, so it waits at its fountain, where nothing can touch it."""
    hero.x, hero.y = world.rules.terrain.fountains[hero.team]
    hero.bot = hero.vulnerable = False
    hero.cast = hero.wish = hero.flight = None
    hero.action, hero.order, hero.route, hero.buffs = Action.IDLE, Order.HOLD, (), []
