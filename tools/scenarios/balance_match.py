"""One seeded bot match with a random line-up, watched for what the balance benchmark reports."""

import random
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from game.logic.model.geometry import Point, within
from game.logic.model.scene import EventKind
from game.logic.rules import load_rules
from game.logic.setup import SeatSetup, create_world
from game.logic.state.world import World
from game.logic.tick import step
from game.version import SEATS, TEAM_SIZE, TICK_RATE

LIMIT_TICKS = 30 * 60 * TICK_RATE
STUCK_TICKS = 5 * TICK_RATE
_STUCK_MM = 1000


class Fixture(NamedTuple):
    seed: int
    levels: tuple[str, str] = ("normal", "normal")  # by team
    rules: Path | None = None
    limit_ticks: int = LIMIT_TICKS


class HeroResult(NamedTuple):
    hero: str
    team: int
    kills: int
    deaths: int
    assists: int
    gold: int


class Result(NamedTuple):
    fixture: Fixture
    ticks: int
    winner: int | None
    heroes: list[HeroResult]
    uses: Counter[str]  # casts by ability and purchases by item
    in_walls: list[str]
    stuck: list[str]


class WalkWatch:
    """Notes each unit that stands in a wall, or has a route for 5 s and gains less than a metre."""

    def __init__(self) -> None:
        self.in_walls: list[str] = []
        self.stuck: list[str] = []
        self._anchors: dict[int, tuple[Point, int]] = {}

    def look(self, world: World) -> None:
        """Call after every tick."""
        is_open, tick, anchors = world.rules.terrain.is_open, world.tick, {}
        for unit in (*world.heroes, *world.minions, *world.monsters):
            place = unit.x, unit.y
            if unit.flight is None and not is_open(*place):  # a leap may pass over a wall
                self.in_walls.append(f"{unit.key} at {place} on tick {tick}")
            if unit.route:
                anchor = self._anchors.get(unit.id)
                if anchor is None or not within(anchor[0], place, _STUCK_MM):
                    anchor = place, tick
                elif tick - anchor[1] == STUCK_TICKS:
                    self.stuck.append(f"{unit.key} at {place} on tick {tick}")
                anchors[unit.id] = anchor
        self._anchors = anchors


def line_up(keys: list[str], seed: int) -> list[str]:
    """Any heroes on any side, whatever their roles; twice only if there are fewer than ten."""
    copies = -(-SEATS // len(keys))
    return random.Random(seed).sample(keys * copies, SEATS)


def play(fixture: Fixture) -> Result:
    rules = load_rules(fixture.rules)
    seats = [
        SeatSetup(key, bot_level=fixture.levels[seat // TEAM_SIZE])
        for seat, key in enumerate(line_up(list(rules.heroes), fixture.seed))
    ]
    world = create_world(rules, fixture.seed, seats)
    watch, uses = WalkWatch(), Counter[str]()
    while world.winner is None and world.tick < fixture.limit_ticks:
        for event in step(world, ()):
            if event.what is EventKind.CAST or event.what is EventKind.PURCHASE:
                uses[event.name] += 1
        watch.look(world)
    heroes = [
        HeroResult(hero.key, hero.team, hero.kills, hero.deaths, hero.assists, hero.gold_earned)
        for hero in world.heroes
    ]
    return Result(fixture, world.tick, world.winner, heroes, uses, watch.in_walls, watch.stuck)
