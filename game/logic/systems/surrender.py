"""The surrender vote, which passes when more than half of a team's players agree."""

from collections.abc import Iterable

from game.logic.rules.values import ticks
from game.logic.state.units import Hero
from game.logic.state.world import World


def may_vote(seat: int, votes: Iterable[tuple[int, bool]], next_vote_tick: int, tick: int) -> bool:
    """Whether the seat's player may start a vote or join the open one. The menu asks this too."""
    return tick >= next_vote_tick and seat not in dict(votes)


def vote(world: World, hero: Hero, yes: bool) -> bool:
    team = world.teams[hero.team]
    if hero.bot or not may_vote(hero.seat, team.votes, team.next_vote_tick, world.tick):
        return False
    if not team.vote_end_tick:
        if not yes:
            return False
        team.vote_end_tick = world.tick + ticks(world.rules.surrender.vote_ms)
    team.votes.append((hero.seat, yes))
    return True


def voters(world: World, side: int) -> tuple[int, ...]:
    """The seats that count: a player is there, has voted, or left only a short while ago."""
    voted = dict(world.teams[side].votes)
    since = world.tick - ticks(world.rules.surrender.absence_ms)
    mates = (hero for hero in world.heroes if hero.team == side)
    return tuple(h.seat for h in mates if not h.bot or h.seat in voted or h.left_tick > since)


def count_votes(world: World, side: int) -> bool:
    """Whether the team surrenders now. A vote that can no longer pass is closed."""
    team = world.teams[side]
    if not team.vote_end_tick:
        return False
    seats, votes = len(voters(world, side)), [yes for _, yes in team.votes]
    if 2 * votes.count(True) > seats:
        return True
    if 2 * votes.count(False) >= seats or world.tick >= team.vote_end_tick:
        team.votes, team.vote_end_tick = [], 0
        team.next_vote_tick = world.tick + ticks(world.rules.surrender.again_ms)
    return False
