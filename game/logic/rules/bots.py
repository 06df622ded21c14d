"""The shape of bots.toml. Levels differ in reaction and judgement, never in stats or sight."""

from functools import cached_property
from typing import Annotated

from msgspec import Meta

from game.logic.rules.values import Data, Duration, Percent

Odds = Annotated[int, Meta(ge=0, le=1000)]  # 100 is an even fight, 200 is two against one


class BotLevelSpec(Data, frozen=True):
    think_ms: Annotated[int, Meta(ge=60, le=3000)]
    reaction_ms: Duration
    dodge_percent: Percent
    lead_percent: Percent
    aim_error_mm: Annotated[int, Meta(ge=0, le=10_000)]
    cast_percent: Percent
    last_hit_percent: Percent
    misjudge_percent: Annotated[int, Meta(ge=0, le=90)]
    retreat_percent: Annotated[int, Meta(ge=0, le=60)]
    focuses: bool
    kites: bool
    roams: bool
    rashness_percent: Annotated[int, Meta(ge=-50, le=100)] = 0
    press_lead: Annotated[int, Meta(ge=1, le=5)] = 2
    notice_still_ms: Duration = 6000


class Teamplay(Data, frozen=True):
    engage_odds: Odds
    stay_odds: Odds
    flee_odds: Odds
    group_ms: Duration
    all_in_ms: Duration


class BotsSpec(Data, frozen=True, dict=True):
    teamplay: Teamplay
    easy: BotLevelSpec
    normal: BotLevelSpec
    hard: BotLevelSpec

    @cached_property
    def levels(self) -> dict[str, BotLevelSpec]:
        return {"easy": self.easy, "normal": self.normal, "hard": self.hard}
