"""A world that runs ahead of the confirmed one, for `rollback` and `trailing`.

It gives out scenes and nothing more: it is never hashed, recorded or copied back. Nobody dies in
it and no match ends. It starts from what the team sees, so it cannot reveal anything under fog.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Protocol

from game.logic.effect_scenes import build_effects
from game.logic.model.scene import Action, Scene
from game.logic.model.team_view import team_view, visible_effects
from game.logic.scene_builder import SceneBuilder
from game.logic.state.snapshot import copy_world
from game.logic.state.spatial_hash import SpatialHash
from game.logic.state.structs import Order
from game.logic.state.units import NEVER, Hero
from game.logic.state.world import World, index_units
from game.logic.systems.deaths import resolve_deaths
from game.logic.systems.victory import check_victory
from game.logic.tick import SYSTEMS, step
from game.protocol.log import with_latency
from game.version import MAX_LAG_COMPENSATION_MS

Plan = Mapping[int, list[bytes]]  # the own commands, by the tick whose frame should hold them


@dataclass(slots=True)
class PredictionCosts:
    """Running totals, for the benchmarks."""

    verdicts: Counter[bool] = field(default_factory=Counter)  # confirmed ticks, by whether right
    repairs: int = 0  # times that the drawn world was thrown away
    ticks_run_again: int = 0  # that some predicted world had run before
    newest_tick: int = 0


class PredictedWorld:
    """A copy of the confirmed world, and the team's view of each tick that it has run since."""

    def __init__(self, confirmed: World, newest: Scene, team: int, costs: PredictionCosts) -> None:
        """`newest` is the team's view of `confirmed`."""
        self.scenes: dict[int, Scene] = {}  # by tick, oldest first
        self.origin, self.origin_tick = confirmed, confirmed.tick  # a resync replaces that world
        self._world = _without_hidden(confirmed, newest, team)
        self._in_sight = {unit.id for unit in newest.units}
        self._team, self._costs, self._builder = team, costs, SceneBuilder()

    @property
    def tick(self) -> int:
        return self._world.tick

    def copy(self) -> "PredictedWorld":
        twin = copy(self)
        twin.scenes, twin._world = dict(self.scenes), copy_world(self._world)
        twin._builder = SceneBuilder()
        return twin

    def step(self, commands: Iterable[tuple[int, bytes]]) -> None:
        """The commands of hidden heroes are left out."""
        world, costs = self._world, self._costs
        frame = [entry for entry in commands if entry[0] + 1 in self._in_sight]
        scene = self._builder.build(world, step(world, frame, PREDICTION_SYSTEMS))
        shown = self._in_sight | {unit.id for unit in world.placed if unit.team == self._team}
        units = tuple([unit for unit in scene.units if unit.id in shown])
        self.scenes[world.tick] = team_view(scene._replace(units=units), self._team)
        costs.ticks_run_again += world.tick <= costs.newest_tick
        costs.newest_tick = max(costs.newest_tick, world.tick)

    def has_units_of(self, confirmed: Scene) -> bool:
        """False once a unit has come into sight or left it. Only a new copy can follow that."""
        return {unit.id for unit in confirmed.units} == self._in_sight

    def forget_before(self, tick: int) -> None:
        self.scenes = {at: scene for at, scene in self.scenes.items() if at >= tick}


class Speculation(Protocol):
    """Keeps predicted worlds ahead of the confirmed one, and replaces those that prove wrong."""

    input_delay_ticks: int  # from the tick being drawn to the first that a new command can change

    @property
    def worlds(self) -> list[PredictedWorld]:
        """The one to draw comes first. There is none while confirmed scenes are new enough."""

    def confirm(self, confirmed: Scene) -> None:
        """The team's view of a tick that has just been confirmed."""

    def run(self, confirmed: World, newest: Scene, plan: Plan, last_tick: int) -> None:
        """Reach `last_tick`. `newest` is the team's view of `confirmed`."""


def with_any_latency(command: bytes) -> bytes:
    """Prediction takes a cast's claim for lag compensation as honest, whatever the relay wrote."""
    return with_latency(command, MAX_LAG_COMPENSATION_MS)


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
    world.walls = [wall for wall in world.walls if wall.id in ids]
    world.placed = [unit for unit in world.placed if unit.id in ids]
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
    hero.cast = hero.queued_cast = hero.forced_move = hero.forced_order = None
    hero.recasts, hero.toggles = [], {}
    hero.action, hero.order, hero.route, hero.buffs = Action.IDLE, Order.HOLD, (), []
