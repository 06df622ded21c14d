"""The `trailing` mode: trailing-state synchronisation, after Cronin, Filstrup, Kurc and Jamin.

Three worlds run at rising delays: the leader, which is drawn, one a little behind it, and the
confirmed one. Each runs a command on its true tick if it can, and otherwise as soon as it hears of
it. No tick is run again for a late command. Only when a world differs by more than a margin from
one that trails it is that one copied forward and run up again.
"""

from dataclasses import dataclass, field

from game.logic.model.geometry import within
from game.logic.model.scene import Action, EffectScene, Scene, UnitScene
from game.logic.state.world import World
from game.presentation.prediction.interface import PredictionContext
from game.presentation.prediction.predicted_world import (
    Plan,
    PredictedWorld,
    PredictionCosts,
    with_any_latency,
)
from game.version import TEAM_SIZE

DELAYS_TICKS = 0, 2  # of each predicted world, behind the leader
MARGIN_MM = 350  # a step and a half, so that a run which began one tick late needs no repair
MAX_CATCH_UP_TICKS = 2  # a world that frames have overtaken by more is cheaper to copy anew
_WALKING = Action.IDLE, Action.RUN

SeatCommand = tuple[int, bytes]  # a command holds its sender's tick, so the bytes identify it


@dataclass(slots=True)
class _TrailingState:
    world: PredictedWorld
    ran: set[SeatCommand] = field(default_factory=set)


class TrailingStates:
    """The `Speculation` of the `trailing` mode."""

    input_delay_ticks = 1  # the leader has run the tick being drawn, and does not run it again

    def __init__(self, context: PredictionContext, costs: PredictionCosts) -> None:
        assert context.source.heard
        self._seat, self._heard, self._costs = context.seat, context.source.heard, costs
        self._states: list[_TrailingState | None] = [None] * len(DELAYS_TICKS)
        self._confirmed: list[Scene] = []  # since the last run

    @property
    def worlds(self) -> list[PredictedWorld]:
        return [state.world for state in self._states if state] if self._states[0] else []

    def confirm(self, confirmed: Scene) -> None:
        self._confirmed.append(confirmed)

    def run(self, confirmed: World, newest: Scene, plan: Plan, last_tick: int) -> None:
        """From the back, so that a repair passes forward through the worlds in one call."""
        behind: _TrailingState | None = None  # the nearest that is ahead of the confirmed world
        news: list[Scene] = []  # the last scene of that one, if it has only just been run
        for index in reversed(range(len(DELAYS_TICKS))):
            state, tick = self._states[index], last_tick - DELAYS_TICKS[index]
            if state and not self._holds(state, confirmed, plan, news, leads=index == 0):
                state = None
                self._costs.repairs += index == 0
            before = state.world.tick if state else None
            if state is None and behind:
                state = _TrailingState(behind.world.copy(), set(behind.ran))
            elif state is None and tick > newest.tick:
                team = self._seat // TEAM_SIZE
                state = _TrailingState(PredictedWorld(confirmed, newest, team, self._costs))
            self._states[index] = state
            if state:
                self._advance(state, plan, tick)
                if (world := state.world).tick > newest.tick:
                    behind, news = state, [world.scenes[world.tick]] * (world.tick != before)
        self._confirmed.clear()

    def _holds(
        self, state: _TrailingState, confirmed: World, plan: Plan, news: list[Scene], leads: bool
    ) -> bool:
        """Whether it agrees with all that the worlds behind it have run since the last call."""
        world = state.world
        if world.origin is not confirmed or confirmed.tick - world.tick > MAX_CATCH_UP_TICKS:
            return False
        self._advance(state, plan, confirmed.tick)
        for scene in self._confirmed:
            right = self._agree(world.scenes[scene.tick], scene)
            self._costs.verdicts[right] += leads
            if not (right and world.has_units_of(scene)):
                return False
        return all(self._agree(world.scenes.get(it.tick, it), it) for it in news)

    def _advance(self, state: _TrailingState, plan: Plan, last_tick: int) -> None:
        world = state.world
        if world.tick >= last_tick:
            return
        due = {(self._seat, data): tick for tick, commands in plan.items() for data in commands}
        for tick, commands in self._heard.by_tick.items():
            if tick > world.origin_tick:
                due |= {(seat, with_any_latency(data)): tick for seat, data in commands}
        state.ran &= due.keys()
        waiting = sorted(due, key=due.__getitem__)
        while world.tick < last_tick:
            now = [it for it in waiting if due[it] <= world.tick + 1 and it not in state.ran]
            state.ran.update(now)
            world.step(now)

    def _agree(self, ours: Scene, theirs: Scene) -> bool:
        """Positions may differ by the margin. Hits, casts and the own bar may not differ at all."""
        own, true = (it.hero(self._seat)._replace(route=()) for it in (ours, theirs))
        happened, should = (sorted(event[:3] for event in it.events) for it in (ours, theirs))
        return (
            (own, happened) == (true, should)
            and (len(ours.units), len(ours.effects)) == (len(theirs.units), len(theirs.effects))
            and all(map(_units_agree, ours.units, theirs.units))
            and all(map(_effects_agree, ours.effects, theirs.effects))
        )


def _units_agree(a: UnitScene, b: UnitScene) -> bool:
    return a == b or (
        (a.id, a.health, a.shield, a.status) == (b.id, b.health, b.shield, b.status)
        and (a.action is b.action or (a.action in _WALKING and b.action in _WALKING))
        and within((a.x, a.y), (b.x, b.y), MARGIN_MM)
    )


def _effects_agree(a: EffectScene, b: EffectScene) -> bool:
    """An effect's id follows from what it is, whose it is and when it began."""
    near = within((a.x, a.y), (b.x, b.y), MARGIN_MM)
    return a.id == b.id and near and within((a.to_x, a.to_y), (b.to_x, b.to_y), MARGIN_MM)
