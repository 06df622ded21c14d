"""What a room's owner chooses to play. The relay passes the keys on and never looks them up."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from game.protocol.limits import MAX_BANS_EACH, BotLevel, Key
from game.version import CLASSIC, MAX_HANDICAP_PERCENT, SEATS, TEAM_SIZE

# A seat that no person takes: a bot of the room's level, a bot of its own level, or nobody.
EmptySeat = Literal["bot", BotLevel, "closed"]
HandicapPercent = Annotated[int, Meta(ge=0, le=MAX_HANDICAP_PERCENT)]


class MatchOptions(Struct, frozen=True, omit_defaults=True):
    """Part of a room's state, and then of its match's header."""

    mode: Key = CLASSIC  # one that the rules lack is played as Classic
    map: Key = ""  # "", or one that the rules lack, is the mode's own
    seats: Annotated[tuple[EmptySeat, ...], Meta(min_length=SEATS, max_length=SEATS)] = (
        "bot",
    ) * SEATS
    random_heroes: bool = False  # all are dealt, whatever was picked
    handicap_percent: tuple[HandicapPercent, HandicapPercent] = (0, 0)  # by team
    banned: Annotated[tuple[Key, ...], Meta(max_length=2 * MAX_BANS_EACH)] = ()  # by a draft

    def __post_init__(self) -> None:
        if not (self.open_seats(0) and self.open_seats(1)):
            raise ValueError("each team needs a seat that is not closed")

    def open_seats(self, team: int | None = None) -> list[int]:
        seats = [seat for seat, kind in enumerate(self.seats) if kind != "closed"]
        return [seat for seat in seats if team in (None, seat // TEAM_SIZE)]


DEFAULT_OPTIONS = MatchOptions()


def team_seats(first: int, second: int | None = None) -> tuple[EmptySeat, ...]:
    """`MatchOptions.seats` for teams of these sizes, or for two teams of one size."""
    sizes = first, first if second is None else second
    return tuple("bot" if n < size else "closed" for size in sizes for n in range(TEAM_SIZE))
