"""`lanestep bench state`: state sync's traffic beside zstd, its feel and rejoin, or its worker."""

from typing import Annotated, Any

import typer

from game.client.link_model import GRADED_PROFILES, PROFILES, Conditions
from game.logic.rules import load_rules
from tools.bench.support import worker_load
from tools.output import AsJson, profile_named, show, with_progress
from tools.scenarios import state_feel
from tools.scenarios.state_fight import StateFight
from tools.scenarios.state_match import StateMatch

LOAD_S = 20
FEEL_S = 180


def state(
    profile: Annotated[
        list[str] | None,
        typer.Option(help=f"Any of {', '.join(PROFILES)}; the first four without. Repeatable."),
    ] = None,
    seconds: Annotated[
        int | None, typer.Option(min=4, help="Of play on each profile; a whole match without.")
    ] = None,
    seed: int = 1,
    rooms: Annotated[
        int | None,
        typer.Option(min=1, help="Instead, run this many in a real worker, and then kill that."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """A bot match under state sync on each link profile, on the virtual clock."""
    if rooms:
        figures = worker_load.measure(rooms, seconds or LOAD_S, seed)
        show({f"{rooms} rooms": figures}, "one worker", as_json)
        return
    links = {name: profile_named(name) for name in profile or GRADED_PROFILES}
    rows = {
        name: _measure(links[name], seconds, seed)
        | state_feel.measure(name, min(seconds or FEEL_S, FEEL_S), seed)
        for name in with_progress([*links], "Playing")
    }
    show(rows, "state sync", as_json)


def _measure(link: Conditions, seconds: int | None, seed: int) -> dict[str, Any]:
    figures = StateMatch(link, seed).measure(seconds)
    figures["fight_datagram_bytes"] = StateFight(load_rules(), seed).largest_datagram(link, seed)
    return figures
