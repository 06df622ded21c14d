"""The figures that sum up balance matches, and the goals that they are held to."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean, median
from typing import Any

from game.logic.rules import Rules
from game.version import CLASSIC, TEAM_SIZE
from tools.scenarios.balance_match import MINUTE_TICKS, BalanceResult
from tools.scenarios.occlusion import FIGURES

DUELS = (("hard", "easy"), ("hard", "normal"), ("normal", "easy"))  # the better level first
SIDE_PERCENT = 40, 60
HERO_PERCENT = 42, 58
_MEDIAN_MINUTES = {CLASSIC: (12, 18), "brawl": (6, 10)}
_EXAMPLES = 5
_Z = 1.96

Figures = dict[str, Any]


def summarise(rules: Rules, results: list[BalanceResult]) -> Figures:
    """Duels and matches with a scripted player count only for their own figures, and for faults."""
    by_bots = [one for one in results if not one.match.player]
    matches = [one for one in by_bots if len(set(one.match.levels)) == 1]
    minutes = sorted(round(result.ticks / MINUTE_TICKS, 2) for result in matches)
    kills = [sum(hero.kills for hero in one.heroes) for one in matches]
    hidden = _total(result.hidden for result in matches)
    in_walls = [f"seed {one.match.seed}: {note}" for one in results for note in one.in_walls]
    stuck = [f"seed {one.match.seed}: {note}" for one in results for note in one.stuck]
    heroes, duels = _by_hero(rules, matches), _duels(by_bots)
    hard_against_easy = duels.get("hard_against_easy", {})
    top_kills = max(hero["kills"] for hero in heroes.values())
    mean_kills = fmean(hero.kills for one in matches for hero in one.heroes)
    late = [length for length in minutes if length * 60_000 >= rules.sudden_death.start_ms]
    callouts = sum(one.callouts for one in matches)
    figures: Figures = {
        "mode": matches[0].match.mode,
        "team_size": matches[0].match.team_size,
        "matches": len(matches),
        "unfinished": sum(result.winner is None for result in matches),
        "sudden_death_percent": _percent(len(late), len(matches)),
        "minutes": _spread(minutes),
        "lengths_minutes": minutes,
        "kills_per_match": round(fmean(kills), 1),
        "kills": _spread(kills),
        "top_kills_to_mean": round(top_kills / mean_kills, 2) if mean_kills else 0,
        "side_win_percent": [
            _percent(sum(one.winner == team for one in matches), len(matches)) for team in (0, 1)
        ],
        "heroes": heroes,
        **_uses(rules, matches),
        "in_walls": len(in_walls),
        "stuck": len(stuck),
        "examples": in_walls[:_EXAMPLES] + stuck[:_EXAMPLES],
        "hidden_percent": {name: _percent(hidden[name], hidden["fighters"]) for name in FIGURES},
        "defence": _rate((one.defence for one in matches), "answered", "races_won", "missed"),
        "pings": _rate(_measured_by("pinger", results), "went", "explained", "ignored"),
        "tower_player": {
            player: {when: _spread([one[when] for one in runs]) for when in ("early", "end")}
            for player in ("holding_fire", "auto_attacking")
            if (runs := _measured_by(player, results))
        },
        "callouts_per_team_minute": round(callouts / 2 / sum(minutes), 1),
        "level_duels": duels,
        "duels": hard_against_easy.get("games", 0),
        "hard_wins": hard_against_easy.get("wins", 0),
    }
    return figures | {"goals": _goals(figures)}


def win_interval(wins: float, games: int) -> list[float]:
    """Wilson's 95% interval, in percent."""
    middle = (wins + _Z**2 / 2) / (games + _Z**2)
    half = _Z * (wins * (games - wins) / games + _Z**2 / 4) ** 0.5 / (games + _Z**2)
    return [round(100 * abs(middle + sign * half), 1) for sign in (-1, 1)]


def median_goal(figures: Figures) -> tuple[int, int] | None:
    """In minutes. Classic has one only for full teams."""
    short_handed = figures["mode"] == CLASSIC and figures["team_size"] < TEAM_SIZE
    return None if short_handed else _MEDIAN_MINUTES.get(figures["mode"])


def _percent(part: int, whole: int) -> float:
    return round(100 * part / max(whole, 1), 1)


def _spread(values: list[float] | list[int]) -> Figures:
    return {"min": min(values), "median": round(median(values), 2), "max": max(values)}


def _total(counts: Iterable[Counter[str]]) -> Counter[str]:
    return sum(counts, Counter[str]())


def _measured_by(player: str, results: list[BalanceResult]) -> list[Counter[str]]:
    return [one.player for one in results if one.match.player == player]


def _rate(counts: Iterable[Counter[str]], *outcomes: str) -> Figures:
    """The last outcome is the failure."""
    total = _total(counts)
    cases = total.total()
    rate = {"cases": cases, "percent": _percent(cases - total[outcomes[-1]], cases)}
    return rate | {name: total[name] for name in outcomes}


def _wins(won: list[bool]) -> Figures:
    wins, games = sum(won), len(won)
    rate = {"win_percent": _percent(wins, games), "win_interval": win_interval(wins, games)}
    return {"games": games, "wins": wins, **rate}


def _by_hero(rules: Rules, matches: list[BalanceResult]) -> Figures:
    table = {}
    for key in rules.heroes:
        games = [(hero, one.winner) for one in matches for hero in one.heroes if hero.hero == key]
        if games:
            table[key] = _wins([hero.team == winner for hero, winner in games])
            for name in ("kills", "deaths", "assists", "gold"):
                table[key][name] = round(fmean(getattr(hero, name) for hero, _ in games), 1)
    return table


def _duels(results: list[BalanceResult]) -> Figures:
    table = {}
    for better, worse in DUELS:
        games = [one for one in results if set(one.match.levels) == {better, worse}]
        if won := [one.winner == one.match.levels.index(better) for one in games]:
            table[f"{better}_against_{worse}"] = _wins(won)
    return table


def _uses(rules: Rules, matches: list[BalanceResult]) -> Figures:
    """An item's active is an ability with the item's key. The first trinket is never bought."""
    casts = _total(result.casts for result in matches)
    purchases = _total(result.purchases for result in matches)
    castable = [key for key in rules.abilities if rules.mode.recall or key != "recall"]
    unused = [
        f"{key} (active)" if key in rules.items else key for key in castable if not casts[key]
    ]
    return {
        "casts": {key: casts[key] for key in rules.abilities},
        "purchases": {key: purchases[key] for key in rules.items},
        "unused": unused + [key for key in rules.items if not purchases[key] + casts[key]],
    }


def _goals(figures: Figures) -> dict[str, bool]:
    """A goal that nothing was played for is left out."""

    def inside(values: list[float], bounds: tuple[int, int]) -> bool:
        return bounds[0] <= min(values) and max(values) <= bounds[1]

    hero_percents = [hero["win_percent"] for hero in figures["heroes"].values()]
    goals = {
        "all_end_by_30_minutes": not figures["unfinished"],
        "each_side_40_to_60_percent": inside(figures["side_win_percent"], SIDE_PERCENT),
        "each_hero_35_to_65_percent": inside(hero_percents, (35, 65)),
        "each_hero_42_to_58_percent": inside(hero_percents, HERO_PERCENT),
        "no_hero_above_twice_the_mean_kills": figures["top_kills_to_mean"] <= 2,
        "every_ability_and_item_used": not figures["unused"],
        "nobody_in_a_wall_or_stuck": not figures["in_walls"] + figures["stuck"],
        "under_5_percent_hidden_in_fights": figures["hidden_percent"]["large"] < 5,
    }
    if minutes := median_goal(figures):
        name = "median_{}_to_{}_minutes".format(*minutes)
        goals[name] = inside([figures["minutes"]["median"]], minutes)
    if (figures["mode"], figures["team_size"]) == (CLASSIC, TEAM_SIZE):
        goals["median_30_to_50_kills"] = inside([figures["kills"]["median"]], (30, 50))
    if figures["defence"]["cases"]:
        goals["base_defended_9_in_10"] = figures["defence"]["percent"] >= 90
    if figures["pings"]["cases"]:
        goals["every_ping_answered"] = not figures["pings"]["ignored"]
    if shares := [it["median"] for way in figures["tower_player"].values() for it in way.values()]:
        goals["tower_player_under_60_percent"] = max(shares) < 60
    for name, duel in figures["level_duels"].items():
        if name == "hard_against_easy":
            goals["hard_beats_easy_9_in_10"] = duel["win_percent"] >= 90
        else:
            goals[f"{name.replace('against', 'beats')}_3_in_4"] = duel["win_percent"] >= 75
    return goals
