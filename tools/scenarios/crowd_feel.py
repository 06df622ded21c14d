"""One hero running through a lane and through a team fight, and how that looks on its screen."""

import io
import math
import pickle
import random
import statistics
import tracemalloc
from collections.abc import Callable
from typing import Any

from game.client.link_model import PROFILES
from game.client.report import spread
from game.logic.model.commands import Command, CommandKind
from game.logic.model.geometry import Point, approach, distance
from game.logic.model.scene import Action
from game.logic.rules import Rules, load_rules
from game.logic.state.world import World
from game.presentation.interpolation import JUMP_MM
from game.presentation.prediction.modes import PredictMode
from game.presentation.prediction.whole_world import WholeWorldPredictor
from game.protocol.limits import LockstepScheme
from game.version import TICK_MS, TICK_RATE
from tools.scenarios.feel import open_goal, run_figures
from tools.scenarios.online_fight import OnlineFight
from tools.simnet.headless_viewer import FRAME_S, HeadlessViewer, Step
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import seat_all

RUN_S = 1.0  # less than the shortest run takes, so the hero turns and never stops
ROAM_MM = 4000
RUNNER_SEAT = 3  # in the fight; the enemy who goes for this one has little crowd control
_LANE_START_TICK = 35 * TICK_RATE  # the first waves have met


def measure_lane(
    profile: str, predict: PredictMode, seconds: float, seed: int, buffer_ticks: float | None = None
) -> dict[str, Any]:
    """The middle lane of a match against bots."""
    network = VirtualNetwork(seed)
    (node,) = seat_all(network, [PROFILES[profile]], hero="kaida")
    world = node.client.simulation.world
    middle = (world.rules.terrain.size_mm // 2,) * 2
    node.client.issue(Command(CommandKind.MOVE, *middle))
    node.client.after_tick.append(lambda _: _keep_alive(world))
    network.run(600, until=lambda: world.tick >= _LANE_START_TICK)
    viewer = HeadlessViewer(node, predict, buffer_ticks)
    viewer.wait(2)
    return _run_about(viewer, lambda: middle, seconds, seed)


def measure_fight(
    profile: str,
    predict: PredictMode,
    seconds: float,
    seed: int,
    buffer_ticks: float | None = None,
    sync: LockstepScheme = "optimistic",
) -> dict[str, Any]:
    """Nine players fight on the same kind of link, at five commands a second each."""
    fight = OnlineFight(load_rules(), seed, profile, predict, RUNNER_SEAT, sync)
    fight.plays_own_seat, viewer = False, fight.viewer
    viewer.presenter.set_buffer(buffer_ticks)
    world, costs = viewer.node.client.simulation.world, viewer.costs
    truth: dict[int, list[Point]] = {}
    sizes: list[int] = []
    leads: list[float] = []

    def after_tick(_: object) -> None:
        truth[world.tick] = [(hero.x, hero.y) for hero in world.heroes]
        leads.append(viewer.view.tick + FRAME_S * TICK_RATE / 2 - world.tick)
        _keep_alive(world)
        predictor = viewer.presenter.predictor
        if world.tick % (5 * TICK_RATE) == 0 and isinstance(predictor, WholeWorldPredictor):
            sizes.append(_allocated_bytes(predictor.speculation.worlds, world))

    def centre() -> Point:
        others = [(hero.x, hero.y) for hero in world.heroes if hero.seat != viewer.view.seat]
        x, y = (round(statistics.median(axis)) for axis in zip(*others, strict=True))
        return x, y

    viewer.node.client.after_tick.append(after_tick)
    viewer.views[:-1], before = [], (costs.repairs, costs.ticks_run_again)
    figures = _run_about(viewer, centre, seconds, seed)
    errors_mm, minutes = _errors_mm(viewer, truth), len(truth) / TICK_RATE / 60
    return figures | {
        "ahead_of_frames_ms": round(statistics.mean(leads) * TICK_MS),
        "others_error_mm": spread(errors_mm) | {"mean": round(statistics.mean(errors_mm))},
        "repairs_per_minute": round((costs.repairs - before[0]) / minutes),
        "ticks_run_again_per_minute": round((costs.ticks_run_again - before[1]) / minutes),
        "predicted_worlds_kb": round(statistics.mean(sizes or [0]) / 1000),
    }


def _keep_alive(world: World) -> None:
    """Only this client runs the logic, so it may heal whoever is about to die."""
    for hero in world.heroes:
        if hero.alive and 3 * hero.health < hero.max_health:
            hero.health, hero.mana = hero.max_health, hero.max_mana


def _run_about(
    viewer: HeadlessViewer, centre: Callable[[], Point], seconds: float, seed: int
) -> dict[str, Any]:
    """A run is left out if the hero was held, carried or changed speed during it or just before."""
    network, rng, world = (
        viewer.node.network,
        random.Random(seed),
        viewer.node.client.simulation.world,
    )
    hero, end = world.heroes[viewer.hero.seat], network.now + seconds
    conditions: dict[int, int | None] = {}  # by tick: its speed, or None while it is not free

    def after_tick(_: object) -> None:
        forced = hero.forced_move is not None or hero.forced_order is not None
        free = hero.alive and hero.rooted_until <= world.tick and not forced
        conditions[world.tick] = hero.step_mm if free else None

    viewer.node.client.after_tick.append(after_tick)
    runs: list[tuple[int, list[Step]]] = []
    while network.now < end:
        goal = open_goal(viewer, rng, approach(viewer.place, centre(), ROAM_MM), ROAM_MM)
        runs.append((world.tick, list(viewer.run_to(goal, RUN_S))))
    free_runs = []
    for tick, steps in runs:
        ticks = range(tick - TICK_RATE // 2, tick + round(RUN_S * TICK_RATE) + 1)
        speeds = {conditions[at] for at in ticks if at in conditions}
        if len(speeds) == 1 and None not in speeds:
            free_runs.append(steps)
    return run_figures(free_runs)


def _errors_mm(viewer: HeadlessViewer, truth: dict[int, list[Point]]) -> list[float]:
    """From each other hero, as drawn, to where it turned out to be at the moment that was drawn."""
    errors = []
    for _, view in viewer.views:
        tick, share = int(view.tick), view.tick % 1
        if tick not in truth or tick + 1 not in truth:
            continue
        for unit in view.units:
            if unit.seat >= 0 and unit.seat != view.seat and unit.action is not Action.DEAD:
                a, b = truth[tick][unit.seat], truth[tick + 1][unit.seat]
                if distance(a, b) < JUMP_MM:
                    true = [
                        start + (stop - start) * share for start, stop in zip(a, b, strict=True)
                    ]
                    errors.append(math.dist((unit.x, unit.y), true))
    return errors


def _allocated_bytes(value: object, confirmed: World) -> int:
    """What a copy of it allocates, without the rules and the confirmed world that it refers to."""
    file = io.BytesIO()

    class Pickler(pickle.Pickler):
        def persistent_id(self, obj: object) -> str | None:
            return "shared" if obj is confirmed or isinstance(obj, Rules) else None

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, pid: object) -> None:
            return None

    Pickler(file).dump(value)
    file.seek(0)
    tracemalloc.start()
    copy = Unpickler(file).load()
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del copy
    return size
