"""`lanestep bench balance`: many seeded bot matches, and whether they show a fair game."""

import json
import multiprocessing
import signal
from collections import Counter
from pathlib import Path
from statistics import fmean, median
from typing import Annotated, Any

import typer

from game.errors import LanestepError
from game.logic.rules import Rules, load_rules
from game.version import TICK_RATE
from tools.bench.support.output import OURS, AsJson, PlotFile, needs, panels
from tools.scenarios.balance_match import Fixture, Result, play

Figures = dict[str, Any]

_MINUTE_TICKS = 60 * TICK_RATE
_MEDIAN_MINUTES = 12, 18
_SIDE_PERCENT = 40, 60
_HERO_PERCENT = 35, 65
_HARD_PERCENT = 90
_EXAMPLES = 5


def balance(
    matches: Annotated[int, typer.Option(min=1, help="Between normal bots.")] = 100,
    duels: Annotated[
        int | None, typer.Option(min=0, help="Hard against easy; by default a fifth as many.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the first match; the rest count up.")] = 1,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Processes; by default one a core.")
    ] = None,
    rules: Annotated[Path | None, typer.Option(help="A changed copy of assets/rules.")] = None,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """Play bot matches with random line-ups: their length, and wins by side and by hero."""
    folder, plot = rules and rules.expanduser(), plot and plot.expanduser()
    book = load_rules(folder)
    if plot:  # whatever would stop the plot should do so before the long run
        needs("matplotlib")
        if not plot.parent.is_dir():
            raise LanestepError(f"cannot write {plot}: there is no folder {plot.parent}")
    fixtures = [Fixture(seed + n, rules=folder) for n in range(matches)]
    fixtures += [
        Fixture(seed + n, ("easy", "hard") if n % 2 else ("hard", "easy"), folder)
        for n in range(matches // 5 if duels is None else duels)
    ]
    results = play_all(fixtures, jobs)
    figures = summarise(book, results[:matches], results[matches:])
    if as_json:
        print(json.dumps(figures))
    else:
        _print(figures)
    if plot:
        draw(figures, plot)


def play_all(fixtures: list[Fixture], jobs: int | None) -> list[Result]:
    from rich.console import Console
    from rich.progress import track

    # Spawned on every system, as on Windows. Ctrl-C is the parent's to handle: it ends the pool.
    context = multiprocessing.get_context("spawn")
    with context.Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        results = pool.imap(play, fixtures)
        return list(track(results, "Playing", len(fixtures), console=Console(stderr=True)))


def summarise(rules: Rules, matches: list[Result], duels: list[Result]) -> Figures:
    minutes = sorted(round(result.ticks / _MINUTE_TICKS, 2) for result in matches)
    uses = sum((result.uses for result in matches), Counter[str]())
    everything = matches + duels
    in_walls = [f"seed {one.fixture.seed}: {note}" for one in everything for note in one.in_walls]
    stuck = [f"seed {one.fixture.seed}: {note}" for one in everything for note in one.stuck]
    figures: Figures = {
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
        "unused": [key for key in (*rules.abilities, *rules.items) if not uses[key]],
        "in_walls": len(in_walls),
        "stuck": len(stuck),
        "examples": in_walls[:_EXAMPLES] + stuck[:_EXAMPLES],
        "duels": len(duels),
        "hard_wins": sum(one.winner == one.fixture.levels.index("hard") for one in duels),
    }
    return figures | {"goals": _goals(figures)}


def _by_hero(rules: Rules, matches: list[Result]) -> Figures:
    table = {}
    for key in rules.heroes:
        games = [(hero, one.winner) for one in matches for hero in one.heroes if hero.hero == key]
        if games:
            table[key] = {
                "games": len(games),
                "win_percent": round(100 * fmean(hero.team == won for hero, won in games), 1),
                **{
                    name: round(fmean(getattr(hero, name) for hero, _ in games), 1)
                    for name in ("kills", "deaths", "assists", "gold")
                },
            }
    return table


def _goals(figures: Figures) -> dict[str, bool]:
    def inside(values: list[float], bounds: tuple[int, int]) -> bool:
        return bounds[0] <= min(values) and max(values) <= bounds[1]

    hero_percents = [hero["win_percent"] for hero in figures["heroes"].values()]
    goals = {
        "all_end_by_30_minutes": not figures["unfinished"],
        "median_12_to_18_minutes": inside([figures["minutes"]["median"]], _MEDIAN_MINUTES),
        "each_side_40_to_60_percent": inside(figures["side_win_percent"], _SIDE_PERCENT),
        "each_hero_35_to_65_percent": inside(hero_percents, _HERO_PERCENT),
        "every_ability_and_item_used": not figures["unused"],
        "nobody_in_a_wall_or_stuck": not figures["in_walls"] + figures["stuck"],
    }
    if duels := figures["duels"]:
        goals["hard_beats_easy_9_in_10"] = 100 * figures["hard_wins"] >= _HARD_PERCENT * duels
    return goals


def _print(figures: Figures) -> None:
    columns = "games", "win_percent", "kills", "deaths", "assists", "gold"
    print(f"{'hero':<12}" + "".join(f"{name.replace('_percent', ' %'):>9}" for name in columns))
    for key, row in figures["heroes"].items():
        print(f"{key:<12}" + "".join(f"{row[name]:>9}" for name in columns))
    print("Minutes: {min} to {max}, median {median}".format(**figures["minutes"]))
    print(f"Unfinished at 30:00: {figures['unfinished']} of {figures['matches']}")
    print("Wins: team 0 {}%, team 1 {}%".format(*figures["side_win_percent"]))
    print(f"Kills in a match: {figures['kills_per_match']}")
    print(f"Hard beat easy in {figures['hard_wins']} of {figures['duels']}")
    print(f"Never used: {', '.join(figures['unused']) or 'nothing'}")
    print(f"In a wall: {figures['in_walls']}; stuck for 5 s: {figures['stuck']}")
    for example in figures["examples"]:
        print(f"  {example}")
    for goal, met in figures["goals"].items():
        print(f"{'met' if met else 'MISSED':<8}{goal.replace('_', ' ')}")


def draw(figures: Figures, path: Path) -> None:
    """Shaded bands are the goals, and whiskers are 95% intervals."""
    figure, (lengths, wins) = panels(2, share_y=False)
    figure.set_size_inches(11, 4.4)
    lengths.axvspan(*_MEDIAN_MINUTES, color="#dcefdc", label="goal for the median")
    lengths.hist(figures["lengths_minutes"], range(5, 32), color=OURS, edgecolor="white")
    middle = figures["minutes"]["median"]
    lengths.axvline(middle, color="#222222", label=f"median, {middle:.1f} min")
    lengths.set(title=f"Length of {figures['matches']} matches", xlabel="minutes", ylabel="matches")
    lengths.legend(frameon=False)

    rows = sorted((h["win_percent"], h["games"], key) for key, h in figures["heroes"].items())
    rows += [(figures["side_win_percent"][n], figures["matches"], f"team {n}") for n in (1, 0)]
    heroes = len(rows) - 2
    wins.fill_betweenx((-0.5, heroes - 0.5), *_HERO_PERCENT, color="#dcefdc")
    wins.fill_betweenx((heroes - 0.5, heroes + 1.5), *_SIDE_PERCENT, color="#dcefdc")
    wins.axvline(50, color="#999999", linewidth=1)
    errors = [1.96 * (percent * (100 - percent) / games) ** 0.5 for percent, games, _ in rows]
    percents, _, names = zip(*rows, strict=True)
    wins.errorbar(percents, names, xerr=errors, fmt="o", color=OURS)
    wins.set(title="Wins by side and by hero", xlabel="% of matches (95% interval)", xlim=(0, 100))
    figure.savefig(path, dpi=110, format="png")
