"""Seeded bot matches with random line-ups, and the balance figures that sum them up."""

import multiprocessing
import random
import signal
from collections import Counter
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

from game.logic.model.geometry import Point, within
from game.logic.model.scene import EventKind
from game.logic.rules import Rules, load_rules
from game.logic.setup import SeatSetup, create_world
from game.logic.state.world import World
from game.logic.tick import step
from game.version import CLASSIC, SEATS, TEAM_SIZE, TICK_RATE
from tools.scenarios.occlusion import FIGURES, count_hidden

_MINUTE_TICKS = 60 * TICK_RATE
LIMIT_TICKS = 30 * _MINUTE_TICKS
STUCK_TICKS = 5 * TICK_RATE
_STUCK_MM = 1000
_MEDIAN_MINUTES = {CLASSIC: (12, 18), "brawl": (6, 10)}
SIDE_PERCENT = 40, 60
HERO_PERCENT = 35, 65
_HARD_PERCENT = 90
_EXAMPLES = 5

Figures = dict[str, Any]


class BalanceMatch(NamedTuple):
    """The settings of one match."""

    seed: int
    levels: tuple[str, str] = ("normal", "normal")  # by team
    rules: Path | None = None
    limit_ticks: int = LIMIT_TICKS
    mode: str = CLASSIC
    team_size: int = TEAM_SIZE
    swapped: bool = False  # the seed's two line-ups change sides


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
    uses: Counter[str]  # casts by ability and purchases by item
    in_walls: list[str]
    stuck: list[str]
    hidden: Counter[str]  # as `count_hidden`, over all ticks


class StuckDetector:
    """Notes each unit that stands in a wall, or has a route for 5 s and gains less than a metre."""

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
                elif tick - anchor[1] == STUCK_TICKS:
                    self.stuck.append(f"{unit.key} at {place} on tick {tick}")
                anchors[unit.id] = anchor
        self._anchors = anchors


def line_up(keys: list[str], seed: int) -> list[str]:
    """Any heroes on any side, whatever their roles; twice only if there are fewer than ten."""
    copies = -(-SEATS // len(keys))
    return random.Random(seed).sample(keys * copies, SEATS)


def play(match: BalanceMatch) -> BalanceResult:
    rules = load_rules(match.rules).for_mode(match.mode)
    keys = line_up(list(rules.heroes), match.seed)
    seats = [
        SeatSetup(key, bot_level=match.levels[seat // TEAM_SIZE])
        if seat % TEAM_SIZE < match.team_size
        else None
        for seat, key in enumerate(keys[TEAM_SIZE:] + keys[:TEAM_SIZE] if match.swapped else keys)
    ]
    world = create_world(rules, match.seed, seats)
    detector, uses, hidden = StuckDetector(), Counter[str](), Counter[str]()
    while world.winner is None and world.tick < match.limit_ticks:
        for event in step(world, ()):
            if event.what is EventKind.CAST or event.what is EventKind.PURCHASE:
                uses[event.name] += 1
        detector.update(world)
        hidden.update(count_hidden(world))
    heroes = [
        HeroResult(hero.key, hero.team, hero.kills, hero.deaths, hero.assists, hero.gold_earned)
        for hero in world.heroes
    ]
    return BalanceResult(
        match, world.tick, world.winner, heroes, uses, detector.in_walls, detector.stuck, hidden
    )


def play_all(schedule: list[BalanceMatch], jobs: int | None) -> list[BalanceResult]:
    from rich.console import Console
    from rich.progress import track

    # Spawned on every system, as on Windows. Ctrl-C is the parent's to handle: it ends the pool.
    context = multiprocessing.get_context("spawn")
    with context.Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        results = pool.imap(play, schedule)
        return list(track(results, "Playing", len(schedule), console=Console(stderr=True)))


def summarise(rules: Rules, matches: list[BalanceResult], duels: list[BalanceResult]) -> Figures:
    minutes = sorted(round(result.ticks / _MINUTE_TICKS, 2) for result in matches)
    uses = sum((result.uses for result in matches), Counter[str]())
    hidden = sum((result.hidden for result in matches), Counter[str]())
    everything = matches + duels
    in_walls = [f"seed {one.match.seed}: {note}" for one in everything for note in one.in_walls]
    stuck = [f"seed {one.match.seed}: {note}" for one in everything for note in one.stuck]
    keys = dict.fromkeys([*rules.abilities, *rules.items])
    usable = [key for key in keys if rules.mode.recall or key != "recall"]
    figures: Figures = {
        "mode": matches[0].match.mode,
        "team_size": matches[0].match.team_size,
        "matches": len(matches),
        "unfinished": sum(result.winner is None for result in matches),
        "minutes": {"min": minutes[0], "median": round(median(minutes), 2), "max": minutes[-1]},
        "lengths_minutes": minutes,
        "kills_per_match": round(fmean(sum(h.kills for h in one.heroes) for one in matches), 1),
        "side_win_percent": [
            round(100 * fmean(result.winner == team for result in matches), 1) for team in (0, 1)
        ],
        "heroes": _by_hero(rules, matches),
        "casts": {key: uses[key] for key in rules.abilities},
        "purchases": {key: uses[key] for key in rules.items},
        "unused": [key for key in usable if not uses[key]],
        "in_walls": len(in_walls),
        "stuck": len(stuck),
        "examples": in_walls[:_EXAMPLES] + stuck[:_EXAMPLES],
        "hidden_percent": {
            name: round(100 * hidden[name] / max(hidden["fighters"], 1), 1) for name in FIGURES
        },
        "duels": len(duels),
        "hard_wins": sum(one.winner == one.match.levels.index("hard") for one in duels),
    }
    return figures | {"goals": _goals(figures)}


def _by_hero(rules: Rules, matches: list[BalanceResult]) -> Figures:
    table = {}
    for key in rules.heroes:
        games = [(hero, one.winner) for one in matches for hero in one.heroes if hero.hero == key]
        if games:
            table[key] = {
                "games": len(games),
                "win_percent": round(100 * fmean(hero.team == won for hero, won in games), 1),
            }
            for name in ("kills", "deaths", "assists", "gold"):
                table[key][name] = round(fmean(getattr(hero, name) for hero, _ in games), 1)
    return table


def median_goal(figures: Figures) -> tuple[int, int] | None:
    """In minutes. Classic has one only for full teams."""
    short_handed = figures["mode"] == CLASSIC and figures["team_size"] < TEAM_SIZE
    return None if short_handed else _MEDIAN_MINUTES.get(figures["mode"])


def _goals(figures: Figures) -> dict[str, bool]:
    def inside(values: list[float], bounds: tuple[int, int]) -> bool:
        return bounds[0] <= min(values) and max(values) <= bounds[1]

    hero_percents = [hero["win_percent"] for hero in figures["heroes"].values()]
    goals = {
        "all_end_by_30_minutes": not figures["unfinished"],
        "each_side_40_to_60_percent": inside(figures["side_win_percent"], SIDE_PERCENT),
        "each_hero_35_to_65_percent": inside(hero_percents, HERO_PERCENT),
        "every_ability_and_item_used": not figures["unused"],
        "nobody_in_a_wall_or_stuck": not figures["in_walls"] + figures["stuck"],
        "under_5_percent_hidden_in_fights": figures["hidden_percent"]["large"] < 5,
    }
    if minutes := median_goal(figures):
        name = "median_{}_to_{}_minutes".format(*minutes)
        goals[name] = inside([figures["minutes"]["median"]], minutes)
    if duels := figures["duels"]:
        goals["hard_beats_easy_9_in_10"] = 100 * figures["hard_wins"] >= _HARD_PERCENT * duels
    return goals
