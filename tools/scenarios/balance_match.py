"""Seeded bot matches with random line-ups, and what is measured in each."""

import multiprocessing
import random
import signal
from collections import Counter
from pathlib import Path
from typing import Literal, NamedTuple

from game.logic.model.commands import encode
from game.logic.model.geometry import Point, within
from game.logic.model.scene import EventKind
from game.logic.rules import load_rules
from game.logic.setup import SeatSetup, create_world
from game.logic.state.world import World
from game.logic.tick import step
from game.version import CLASSIC, SEATS, TEAM_SIZE, TICK_RATE
from tools.scenarios.defence_watch import DefenceWatch
from tools.scenarios.occlusion import count_hidden
from tools.scenarios.scripted_players import Pinger, ScriptedPlayer, TowerPlayer

MINUTE_TICKS = 60 * TICK_RATE
LIMIT_TICKS = 30 * MINUTE_TICKS
STUCK_TICKS = 5 * TICK_RATE
_STUCK_MM = 1000

PlayerKind = Literal["", "pinger", "holding_fire", "auto_attacking"]


class BalanceMatch(NamedTuple):
    """The settings of one match."""

    seed: int
    levels: tuple[str, str] = ("normal", "normal")  # by team
    rules: Path | None = None
    limit_ticks: int = LIMIT_TICKS
    mode: str = CLASSIC
    team_size: int = TEAM_SIZE
    swapped: bool = False  # the seed's two line-ups change sides
    player: PlayerKind = ""  # a scripted one, in the first seat of the team that the seed picks


class HeroResult(NamedTuple):
    hero: str
    team: int
    kills: int
    deaths: int
    assists: int
    gold: int


class BalanceResult(NamedTuple):
    """What one match contributes to the figures."""

    match: BalanceMatch
    ticks: int
    winner: int | None
    heroes: list[HeroResult]
    casts: Counter[str]
    purchases: Counter[str]
    in_walls: list[str]
    stuck: list[str]
    hidden: Counter[str]  # as `count_hidden`, over all ticks
    defence: Counter[str]
    player: Counter[str]  # what the scripted player measured
    callouts: int  # lines of chat: bots who say the same thing at once share one


class StuckDetector:
    """Notes each unit in a wall, or that is free to walk its route for 5 s and gains under 1 m."""

    def __init__(self) -> None:
        self.in_walls: list[str] = []
        self.stuck: list[str] = []
        self._anchors: dict[int, tuple[Point, int]] = {}

    def update(self, world: World) -> None:
        """Call after every tick."""
        is_open, tick, anchors = world.rules.terrain.is_open, world.tick, {}
        for unit in (*world.heroes, *world.minions, *world.monsters):
            place = unit.x, unit.y
            if unit.forced_move is None and not is_open(*place):  # a leap may pass over a wall
                self.in_walls.append(f"{unit.key} at {place} on tick {tick}")
            if unit.route:
                anchor = self._anchors.get(unit.id)
                if anchor is None or not within(anchor[0], place, _STUCK_MM):
                    anchor = place, tick
                elif unit.rooted_until > tick:
                    anchor = anchor[0], anchor[1] + 1
                elif tick - anchor[1] == STUCK_TICKS:
                    self.stuck.append(f"{unit.key} at {place} on tick {tick}")
                anchors[unit.id] = anchor
        self._anchors = anchors


def line_up(keys: list[str], seed: int) -> list[str]:
    """Any heroes on any side, whatever their roles; twice only if there are fewer than ten."""
    copies = -(-SEATS // len(keys))
    return random.Random(seed).sample(keys * copies, SEATS)


def play(match: BalanceMatch) -> BalanceResult:
    player_seat = match.seed % 2 * TEAM_SIZE
    world, player = _first_world(match, player_seat), _scripted_player(match, player_seat)
    detector, defence, callouts = StuckDetector(), DefenceWatch(), set()
    uses = {EventKind.CAST: Counter[str](), EventKind.PURCHASE: Counter[str]()}
    hidden = Counter[str]()
    while world.winner is None and world.tick < match.limit_ticks:
        commands = player.commands(world) if player else ()
        events = step(world, [(player_seat, encode(it, world.tick)) for it in commands])
        for event in events:
            if event.what in uses:
                uses[event.what][event.name] += 1
            elif event.what is EventKind.CALLOUT:
                callouts.add((world.tick, event._replace(source=0)))
        if player:
            player.update(world, events)
        defence.update(world, events)
        detector.update(world)
        hidden.update(count_hidden(world))
    return BalanceResult(
        match=match,
        ticks=world.tick,
        winner=world.winner,
        heroes=[
            HeroResult(hero.key, hero.team, hero.kills, hero.deaths, hero.assists, hero.gold_earned)
            for hero in world.heroes
        ],
        casts=uses[EventKind.CAST],
        purchases=uses[EventKind.PURCHASE],
        in_walls=detector.in_walls,
        stuck=detector.stuck,
        hidden=hidden,
        defence=defence.counts(world),
        player=player.counts(world) if player else Counter(),
        callouts=len(callouts),
    )


def _first_world(match: BalanceMatch, player_seat: int) -> World:
    rules = load_rules(match.rules).for_mode(match.mode)
    keys = line_up(list(rules.heroes), match.seed)
    seats = [
        SeatSetup(key, bool(match.player) and seat == player_seat, match.levels[seat // TEAM_SIZE])
        if seat % TEAM_SIZE < match.team_size
        else None
        for seat, key in enumerate(keys[TEAM_SIZE:] + keys[:TEAM_SIZE] if match.swapped else keys)
    ]
    return create_world(rules, match.seed, seats)


def _scripted_player(match: BalanceMatch, seat: int) -> ScriptedPlayer | None:
    if match.player == "pinger":
        return Pinger(seat, match.seed)
    return TowerPlayer(seat, match.player == "holding_fire") if match.player else None


def play_all(schedule: list[BalanceMatch], jobs: int | None) -> list[BalanceResult]:
    from rich.console import Console
    from rich.progress import track

    # Spawned on every system, as on Windows. Ctrl-C is the parent's to handle: it ends the pool.
    context = multiprocessing.get_context("spawn")
    with context.Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        results = pool.imap(play, schedule)
        return list(track(results, "Playing", len(schedule), console=Console(stderr=True)))
