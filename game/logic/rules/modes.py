"""The shape of a file in modes/: a mode's map, set-up, systems and victory rule."""

from typing import Annotated, Final

import msgspec
from msgspec import Meta

from game.logic.map.spec import Place
from game.logic.rules.values import Count, Data, Positive, Text
from game.version import CLASSIC, TEAM_SIZE

HealthPercent = Annotated[int, Meta(ge=1, le=1000)]
ByTeamSize = Annotated[tuple[HealthPercent, ...], Meta(min_length=TEAM_SIZE, max_length=TEAM_SIZE)]


class ModeSpec(Data, frozen=True, kw_only=True):
    """With its defaults, a mode is Classic."""

    name: Text
    text: Text = Text("")
    map: str = CLASSIC
    solo: bool = False  # for one person, so no lobby offers it

    level: Positive = 1  # at which heroes start
    recall: bool = True
    structure_health_percent: ByTeamSize = (30, 40, 55, 75, 100)  # by the attackers' number
    minion_growth_percent: Count = 0  # stronger for each minute, on top of their own growth
    dummy: Place | None = None  # team 1's bots stand here, as dummies
    practice: bool = False  # PRACTICE commands are legal

    # Either destroys the enemy's core, unless it is 0.
    towers_to_win: Count = 0
    kills_to_win: Count = 0

    # The numbers of match.toml that it replaces, by table and key.
    match: dict[str, dict[str, int | tuple[int, ...]]] = msgspec.field(default_factory=dict)


CLASSIC_MODE: Final = ModeSpec(
    name=Text("Classic", "经典"),
    text=Text("Three lanes and a jungle.", "三条兵线与野区。"),
)
