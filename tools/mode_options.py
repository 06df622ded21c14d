"""The options that choose what is played, which several commands share."""

from typing import Annotated

import typer

from game.logic.rules import Rules
from game.protocol.match_options import MatchOptions, team_seats
from game.version import TEAM_SIZE

Mode = Annotated[str, typer.Option(help="classic, brawl, or a mode of the rules.")]
AnyMode = Annotated[
    str, typer.Option(help="classic, brawl, practice, tutorial, or a mode of the rules.")
]
TeamSize = Annotated[int, typer.Option(min=1, max=TEAM_SIZE, help="Seats on each side.")]
RandomHeroes = Annotated[
    bool, typer.Option("--random-heroes", help="Deal every hero, whatever was picked.")
]


def match_options(
    rules: Rules, mode: str, team_size: int, random_heroes: bool = False, alone: bool = False
) -> MatchOptions:
    """With `alone`, the modes for one person are offered too."""
    mode = mode.strip().lower()
    offered = [key for key, spec in rules.modes.items() if alone or not spec.solo]
    if mode not in offered:
        raise typer.BadParameter(f"expected one of {', '.join(offered)}", param_hint="--mode")
    team_size = 1 if rules.modes[mode].solo else team_size
    return MatchOptions(mode, seats=team_seats(team_size), random_heroes=random_heroes)
