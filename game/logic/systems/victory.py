"""A match ends when a core falls, or when more than half of a team's humans vote to surrender."""

from game.logic.model.scene import EventKind
from game.logic.rules.values import ticks
from game.logic.state.units import Hero
from game.logic.state.world import World
from game.logic.systems.progression import sample_gold


def vote(world: World, hero: Hero, yes: bool) -> bool:
    team, rules = world.teams[hero.team], world.rules.surrender
    if hero.bot or any(seat == hero.seat for seat, _ in team.votes):
        return False
    if not team.vote_end_tick:
        if not yes or world.tick < max(ticks(rules.earliest_ms), team.next_vote_tick):
            return False
        team.vote_end_tick = world.tick + ticks(rules.vote_ms)
    team.votes.append((hero.seat, yes))
    return True


def check_victory(world: World) -> None:
    cores = world.structures[:2]
    losers = [side for side in (0, 1) if _surrenders(world, side) or not cores[side].alive]
    if losers:
        world.winner = 1 - (losers[0] if len(losers) == 1 else world.roll(2))
        world.announce(EventKind.VICTORY, amount=world.winner)
        sample_gold(world)


def _surrenders(world: World, side: int) -> bool:
    team = world.teams[side]
    if not team.vote_end_tick:
        return False
    humans = [hero.seat for hero in world.heroes if hero.team == side and not hero.bot]
    votes = [yes for seat, yes in team.votes if seat in humans]
    if 2 * votes.count(True) > len(humans):
        return True
    if 2 * votes.count(False) >= len(humans) or world.tick >= team.vote_end_tick:
        team.votes, team.vote_end_tick = [], 0
        team.next_vote_tick = world.tick + ticks(world.rules.surrender.again_ms)
    return False
