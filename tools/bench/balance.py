"""`lanestep bench balance`: many seeded bot matches, and whether they show a fair game."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from game.errors import LanestepError
from game.logic.rules import load_rules
from game.version import CLASSIC, TEAM_SIZE
from tools.mode_options import Mode, TeamSize, match_options
from tools.output import OURS, AsJson, PlotFile, needs, panels
from tools.scenarios import balance_figures
from tools.scenarios.balance_figures import DUELS, Figures, summarise, win_interval
from tools.scenarios.balance_match import BalanceMatch, PlayerKind, play_all
from tools.scenarios.occlusion import FIGURES


def balance(
    matches: Annotated[int, typer.Option(min=1, help="Between normal bots.")] = 100,
    duels: Annotated[
        int | None, typer.Option(min=0, help="For each pair of levels; by default a fifth as many.")
    ] = None,
    scripted: Annotated[
        int | None,
        typer.Option(min=0, help="For each kind of scripted player; by default a tenth as many."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the first match; the rest count up.")] = 1,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Processes; by default one a core.")
    ] = None,
    rules: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Play with this mod.")
    ] = None,
    mode: Mode = CLASSIC,
    team_size: TeamSize = TEAM_SIZE,
    both_sides: Annotated[
        bool, typer.Option("--both-sides", help="Play each seed twice, with the sides swapped.")
    ] = False,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """Play bot matches with random line-ups: their pace, who wins, and how the bots behave."""
    folder, plot = rules and rules.expanduser(), plot and plot.expanduser()
    ruleset = load_rules(folder)
    mode = match_options(ruleset, mode, team_size).mode
    if plot:  # whatever would stop the plot should do so before the long run
        needs("matplotlib")
        if not plot.parent.is_dir():
            raise LanestepError(f"cannot write {plot}: there is no folder {plot.parent}")
    played, sides = (
        partial(BalanceMatch, rules=folder, mode=mode, team_size=team_size),
        1 + both_sides,
    )
    schedule = [played(seed + n // sides, swapped=n % sides == 1) for n in range(matches)]
    schedule += [
        played(seed + n, (worse, better) if n % 2 else (better, worse))
        for better, worse in DUELS
        for n in range(matches // 5 if duels is None else duels)
    ]
    players: tuple[PlayerKind, ...] = ("pinger", "holding_fire", "auto_attacking")
    schedule += [
        played(seed + n, player=player)
        for player in players
        for n in range(matches // 10 if scripted is None else scripted)
    ]
    figures = summarise(ruleset.for_mode(mode), play_all(schedule, jobs))
    if as_json:
        print(json.dumps(figures))
    else:
        _print(figures)
    if plot:
        draw(figures, plot)


def _print(figures: Figures) -> None:
    columns = "games", "win_percent", "kills", "deaths", "assists", "gold"
    print(
        f"{'hero':<12}" + "".join(f"{name.replace('_percent', ' %'):>9}" for name in columns),
        " 95% interval",
    )
    for key, row in figures["heroes"].items():
        print(f"{key:<12}" + "".join(f"{row[name]:>9}" for name in columns), _interval(row))
    print("Minutes: {min} to {max}, median {median}".format(**figures["minutes"]))
    print(f"Unfinished at 30:00: {figures['unfinished']} of {figures['matches']}")
    print("Wins: team 0 {}%, team 1 {}%".format(*figures["side_win_percent"]))
    print(f"Reached sudden death: {figures['sudden_death_percent']}%")
    print("Kills in a match: {min} to {max}, median {median}".format(**figures["kills"]))
    print(f"Most kills by a hero: {figures['top_kills_to_mean']} times the mean")
    for name, (width_mm, height_mm) in FIGURES.items():
        share, size = figures["hidden_percent"][name], f"{width_mm / 1000} by {height_mm / 1000} m"
        print(f"A third hidden in fights, with figures of {size}: {share}% of the time")
    _print_bots(figures)
    print(f"Never used: {', '.join(figures['unused']) or 'nothing'}")
    print(f"In a wall: {figures['in_walls']}; stuck for 5 s: {figures['stuck']}")
    for example in figures["examples"]:
        print(f"  {example}")
    for goal, met in figures["goals"].items():
        print(f"{'met' if met else 'MISSED':<8}{goal.replace('_', ' ')}")


def _print_bots(figures: Figures) -> None:
    defence = "{answered} defended, {races_won} races won and {missed} missed ({percent}%)"
    print("Attacks on a base: " + defence.format(**figures["defence"]))
    if figures["pings"]["cases"]:
        pings = "{went} went, {explained} said why not and {ignored} did neither ({percent}%)"
        print("Bots near a ping: " + pings.format(**figures["pings"]))
    print(f"Bots' chat lines: {figures['callouts_per_team_minute']} a minute in each team")
    for player, gold in figures["tower_player"].items():
        early, end = ("{median}% ({min} to {max})".format(**gold[when]) for when in gold)
        who = f"A player by a tower, {player.replace('_', ' ')}"
        print(f"{who}: {early} of the median bot's gold at 5:00, and {end} at the end")
    for name, duel in figures["level_duels"].items():
        title = name.replace("_", " ").capitalize()
        print(f"{title}: {duel['wins']} of {duel['games']},{_interval(duel)}")


def _interval(row: Figures) -> str:
    return " {} to {}%".format(*row["win_interval"])


def draw(figures: Figures, path: Path) -> None:
    """Shaded bands are the goals, and whiskers are 95% intervals."""
    figure, (lengths, wins) = panels(2, share_y=False)
    figure.set_size_inches(11, 5.6)
    if goal := balance_figures.median_goal(figures):
        lengths.axvspan(*goal, color="#dcefdc", label="goal for the median")
    lengths.hist(figures["lengths_minutes"], range(2, 32), color=OURS, edgecolor="white")
    middle = figures["minutes"]["median"]
    lengths.axvline(middle, color="#222222", label=f"median, {middle:.1f} min")
    lengths.set(title=f"Length of {figures['matches']} matches", xlabel="minutes", ylabel="matches")
    lengths.legend(frameon=False)

    rows = sorted((h["win_percent"], h["games"], key) for key, h in figures["heroes"].items())
    rows += [(figures["side_win_percent"][n], figures["matches"], f"team {n}") for n in (1, 0)]
    heroes = len(rows) - 2
    wins.fill_betweenx((-0.5, heroes - 0.5), *balance_figures.HERO_PERCENT, color="#dcefdc")
    wins.fill_betweenx((heroes - 0.5, heroes + 1.5), *balance_figures.SIDE_PERCENT, color="#dcefdc")
    wins.axvline(50, color="#999999", linewidth=1)
    bounds = [(at, win_interval(at * games / 100, games)) for at, games, _ in rows]
    errors = [[abs(at - interval[end]) for at, interval in bounds] for end in (0, 1)]
    percents, _, names = zip(*rows, strict=True)
    wins.errorbar(percents, names, xerr=errors, fmt="o", color=OURS)
    wins.set(title="Wins by side and by hero", xlabel="% of matches (95% interval)", xlim=(0, 100))
    figure.savefig(path, dpi=110, format="png")
