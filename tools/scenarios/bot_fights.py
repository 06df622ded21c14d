"""Finds the team fights of an ordinary match of ten bots, and replays one as a player sees it."""

import statistics
from collections.abc import Iterator
from typing import NamedTuple

from game.logic.model.geometry import Point, distance
from game.logic.model.scene import DAMAGE_EVENTS, Event, Scene
from game.logic.rules import Rules
from game.logic.scene_builder import build_scene
from game.logic.setup import create_world
from game.logic.state.snapshot import restore, take_snapshot
from game.logic.tick import step
from game.presentation.mirror import Perspective
from game.presentation.view import View
from game.version import TICK_RATE
from tools.scenarios.fight import views_of
from tools.simulate import BOT_SEATS, MAX_TICKS

_LEAD_IN_S = 3  # before the first hits, for the approach and the first casts
_FIGHT_S = 5
_APART_S = 20  # fights closer in time are the same fight
_RADIUS_MM = 10_000


class BotFight(NamedTuple):
    snapshot: bytes  # from `_LEAD_IN_S` before it
    second: int  # of the match
    middle: Point
    seats: tuple[int, ...]  # of the heroes who deal or take damage, the nearest to the middle first
    hits: int

    def views(self, rules: Rules, seat: int, seconds: float, frames_per_s: int) -> Iterator[View]:
        world = restore(rules, self.snapshot)

        def next_scene() -> Scene:
            return build_scene(world, step(world, ()))

        views = views_of(build_scene(world, ()), next_scene, seat, seconds, frames_per_s)
        return map(Perspective.of(seat).view, views)


def find_fights(rules: Rules, seed: int, ticks: int = MAX_TICKS) -> list[BotFight]:
    """Those in the match's first `ticks`, from the most heroes and hits to the fewest."""
    world = create_world(rules, seed, BOT_SEATS)
    seats = {hero.id: hero.seat for hero in world.heroes}
    snapshots: list[bytes] = []  # by second, like `hits`
    hits: list[list[Event]] = []
    while world.winner is None and world.tick < ticks:
        if world.tick % TICK_RATE == 0:
            snapshots.append(take_snapshot(world))
            hits.append([])
        damage = (event for event in step(world, ()) if event.what in DAMAGE_EVENTS)
        hits[-1] += (hit for hit in damage if hit.source in seats and hit.target in seats)
    candidates = [
        _fight(snapshots[second - _LEAD_IN_S], second, hits[second : second + _FIGHT_S], seats)
        for second in range(_LEAD_IN_S, len(hits))
        if hits[second]
    ]
    fights: list[BotFight] = []
    for fight in sorted(candidates, key=lambda it: (len(it.seats), it.hits), reverse=True):
        if fight.seats and all(abs(fight.second - it.second) >= _APART_S for it in fights):
            fights.append(fight)
    return fights


def _fight(
    snapshot: bytes, second: int, by_second: list[list[Event]], seats: dict[int, int]
) -> BotFight:
    hits = [hit for hits in by_second for hit in hits]
    middle = statistics.median_low(it.x for it in hits), statistics.median_low(it.y for it in hits)
    ranked = sorted((distance(middle, (it.x, it.y)), it.target, it.source) for it in hits)
    near = [units for away_mm, *units in ranked if away_mm <= _RADIUS_MM]
    involved = dict.fromkeys(seats[unit] for units in near for unit in units)
    return BotFight(snapshot, second, middle, tuple(involved), len(near))
