"""Scripted people among the bots of a balance match: one who pings, and one who only stands."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from statistics import median
from typing import Protocol

from game.logic.bots.autopilot import Autopilot
from game.logic.combat.targeting import in_circle, nearest
from game.logic.map.pathfinding import plan_route
from game.logic.model.callouts import Phrase, PingKind
from game.logic.model.commands import Command, CommandKind
from game.logic.model.geometry import Point, distance, toward, within
from game.logic.model.scene import Event, EventKind, UnitKind
from game.logic.state.structs import Order
from game.logic.state.units import Hero, Unit
from game.logic.state.world import World
from game.version import TICK_RATE

REACH_TICKS = 15 * TICK_RATE
ANSWER_TICKS = 2 * TICK_RATE
THERE_MM = 12_000  # a hero sees this far
EARLY_TICKS = 5 * 60 * TICK_RATE
_SET_OFF_MM = 2000
_PING_TICKS = 25 * TICK_RATE
_BEHIND_TOWER_MM = 2500
_CLICK_TICKS = 20 * TICK_RATE  # or a bot would stand in
_REASONS = {Phrase.HURT, Phrase.FIGHTING, Phrase.DEFENDING, Phrase.FINISHING, Phrase.DETOUR}


class ScriptedPlayer(Protocol):
    def commands(self, world: World) -> list[Command]:
        """Call before every tick."""

    def update(self, world: World, events: Iterable[Event]) -> None:
        """Call after every tick."""

    def counts(self, world: World) -> Counter[str]:
        """What it has measured."""


class Pinger:
    """Plays as `--autoplay` does, and every 25 s pings for help or, in turn, to attack.

    Each bot that is over 12 m from the ping, and could walk there in 15 s, is judged 2 s later
    if it is still alive. Unless it "explained" why it stays, it "went" if that walk is 2 m
    shorter or it has come within 12 m, and otherwise it "ignored" the ping.
    """

    def __init__(self, seat: int, seed: int) -> None:
        self._seat, self._autopilot = seat, Autopilot(seat, seed)
        self._counts = Counter[str]()
        self._place, self._due_tick = (0, 0), 0
        self._walks_mm: dict[int, int] = {}  # by the id of each bot that is being judged
        self._explained: set[int] = set()
        self._arrived: set[int] = set()

    def commands(self, world: World) -> list[Command]:
        hero, commands = world.by_seat[self._seat], self._autopilot.commands(world)
        number, remainder = divmod(world.tick, _PING_TICKS)
        if number and not remainder and hero.alive:
            kind = PingKind.HELP if number % 2 else PingKind.ATTACK
            at = hero if kind is PingKind.HELP else _nearest_enemy(world, hero)
            commands.append(Command(CommandKind.PING, at.x, at.y, slot=kind))
        return commands

    def update(self, world: World, events: Iterable[Event]) -> None:
        for event in events:
            if event.what is EventKind.PING:
                self._on_ping(world, event)
            elif event.what is EventKind.CALLOUT and event.amount in _REASONS:
                self._explained.add(event.source)
        if world.tick <= self._due_tick:
            self._arrived |= {it.id for it in in_circle(world.heroes, self._place, THERE_MM)}
        if world.tick == self._due_tick:
            for unit_id, before_mm in self._walks_mm.items():
                if (bot := world.units[unit_id]).alive:
                    self._counts[self._verdict(world, bot, before_mm)] += 1

    def counts(self, world: World) -> Counter[str]:
        return self._counts

    def _on_ping(self, world: World, ping: Event) -> None:
        self._place, self._due_tick = (ping.x, ping.y), world.tick + ANSWER_TICKS
        self._walks_mm, self._explained, self._arrived = {}, set(), set()
        for bot in world.heroes:
            if bot.bot and bot.alive and bot.team == world.by_seat[self._seat].team:
                walk_mm = _walk_mm(world, bot, self._place)
                there = within((bot.x, bot.y), self._place, THERE_MM)
                if not there and walk_mm <= bot.step_mm * REACH_TICKS:
                    self._walks_mm[bot.id] = walk_mm

    def _verdict(self, world: World, bot: Unit, before_mm: int) -> str:
        if bot.id in self._explained:
            return "explained"
        nearer = _walk_mm(world, bot, self._place) <= before_mm - _SET_OFF_MM
        return "went" if bot.id in self._arrived or nearer else "ignored"


class TowerPlayer:
    """Stands behind the foremost tower of the middle lane, and walks back there after dying.

    It holds its fire, or else lets its hero attack what comes in range, as an idle hero does.
    """

    def __init__(self, seat: int, holds_fire: bool) -> None:
        self._seat, self._holds_fire = seat, holds_fire
        self._early_percent: int | None = None

    def commands(self, world: World) -> list[Command]:
        hero, terrain = world.by_seat[self._seat], world.rules.terrain
        own = [it for it in world.structures if it.team == hero.team and it.alive]
        tower = next((it for it in own if it.lane == terrain.middle_lane), own[0])
        behind = toward((tower.x, tower.y), terrain.fountains[hero.team], _BEHIND_TOWER_MM)
        if not within((hero.x, hero.y), behind, 1500):
            return [] if hero.route else [Command(CommandKind.MOVE, *behind)]
        if self._holds_fire and hero.order is not Order.HOLD:
            return [Command(CommandKind.STOP)]
        return [] if world.tick % _CLICK_TICKS else [Command(CommandKind.MOVE, hero.x, hero.y)]

    def update(self, world: World, events: Iterable[Event]) -> None:
        if world.tick == EARLY_TICKS:
            self._early_percent = self._percent(world)

    def counts(self, world: World) -> Counter[str]:
        """Its gold as a percentage of the median bot's, at 5:00 and at the end."""
        end = self._percent(world)
        return Counter(early=end if self._early_percent is None else self._early_percent, end=end)

    def _percent(self, world: World) -> int:
        bots = [hero.gold_earned for hero in world.heroes if hero.seat != self._seat]
        return round(100 * world.by_seat[self._seat].gold_earned / max(median(bots), 1))


def _nearest_enemy(world: World, hero: Hero) -> Unit:
    """A hero in sight, or a tower or core that can be attacked."""
    options = [
        unit
        for unit in (*world.heroes, *world.structures)
        if unit.team != hero.team and unit.alive and unit.seen_by >> hero.team & 1
        if unit.vulnerable and unit.kind is not UnitKind.FOUNTAIN
    ]
    return nearest(options, hero.x, hero.y) or hero


def _walk_mm(world: World, unit: Unit, goal: Point) -> int:
    here = unit.x, unit.y
    route = plan_route(world.rules.terrain, here, goal)
    return sum(distance(a, b) for a, b in pairwise((here, *route)))
