"""A draft, as the relay and the lobby's screen both see it."""

from typing import Annotated

from msgspec import Meta, Struct

from game.protocol.limits import MAX_BANS_EACH, Count, Key, Team


class DraftOptions(Struct, frozen=True, array_like=True):
    """The owner's choice. With a `turn_s` of 0 there is no draft, and everyone picks at once."""

    turn_s: Annotated[int, Meta(ge=0, le=120)] = 0
    bans_each: Annotated[int, Meta(ge=0, le=MAX_BANS_EACH)] = 0  # for each team
    heroes: Count = 0  # how many the rules have, which the relay cannot know


NO_DRAFT = DraftOptions()


class DraftTurn(Struct, frozen=True, array_like=True):
    """One ban or pick."""

    member: Count  # whose turn it is
    team: Team
    ban: bool
    hero: Key = ""  # once it is over; "" is no ban, or a hero left to chance


class DraftState(Struct, frozen=True, array_like=True):
    """A draft in progress. The room's state is sent again as its timer changes."""

    done: tuple[DraftTurn, ...]
    ahead: tuple[DraftTurn, ...]  # the first is the current one
    left_s: Count


def unavailable(options: DraftOptions, done: tuple[DraftTurn, ...], team: int) -> set[str]:
    """All that are banned or picked. Once that is every hero, the enemy's picks are free again."""
    gone = [turn for turn in done if turn.hero]
    if len({turn.hero for turn in gone}) >= options.heroes:
        gone = [turn for turn in gone if turn.ban or turn.team == team]
    return {turn.hero for turn in gone}
