"""The `rollback` mode: one predicted world, which runs on the own commands alone.

When a confirmed tick looks any different from its prediction, or an own command is due on a tick
that has run, the world is copied from the confirmed one and run forward again.
"""

from game.logic.model.scene import Scene
from game.logic.state.world import World
from game.presentation.prediction.interface import PredictionContext
from game.presentation.prediction.predicted_world import Plan, PredictedWorld, PredictionCosts
from game.version import TEAM_SIZE


class Rollback:
    """The `Speculation` of the `rollback` mode."""

    input_delay_ticks = 0

    def __init__(self, context: PredictionContext, costs: PredictionCosts) -> None:
        self._seat, self._costs = context.seat, costs
        self._world: PredictedWorld | None = None
        self._commands: dict[int, list[bytes]] = {}  # that each unconfirmed tick was run with

    @property
    def worlds(self) -> list[PredictedWorld]:
        return [self._world] if self._world else []

    def confirm(self, confirmed: Scene) -> None:
        if self._world is None:
            return
        predicted = self._world.scenes.get(confirmed.tick)
        right = predicted is not None and self._shown(predicted) == self._shown(confirmed)
        if predicted:
            self._costs.verdicts[right] += 1
        self._commands.pop(confirmed.tick, None)
        if not (right and self._world.has_units_of(confirmed)):
            self._discard()

    def run(self, confirmed: World, newest: Scene, plan: Plan, last_tick: int) -> None:
        as_planned = all(plan.get(tick, []) == ran for tick, ran in self._commands.items())
        if self._world and not (as_planned and self._world.origin is confirmed):
            self._discard()
        if last_tick <= newest.tick:
            return
        world = self._world or PredictedWorld(
            confirmed, newest, self._seat // TEAM_SIZE, self._costs
        )
        self._world = world
        while world.tick < last_tick:
            commands = self._commands[world.tick + 1] = plan.get(world.tick + 1, [])
            world.step([(self._seat, data) for data in commands])

    def _discard(self) -> None:
        self._world, self._commands = None, {}
        self._costs.repairs += 1

    def _shown(self, scene: Scene) -> tuple[object, ...]:
        return scene.hero(self._seat), scene.units, scene.effects, scene.events
