"""A match ends when a core falls or a team surrenders. Sudden death makes sure that one does."""

from game.logic.model.scene import EventKind
from game.logic.rules.values import ticks
from game.logic.state.world import World
from game.logic.systems.progression import sample_gold
from game.logic.systems.surrender import count_votes


def decay_cores(world: World) -> None:
    """In sudden death both cores can be attacked, and lose health at the same rate."""
    elapsed = world.tick - max(ticks(world.rules.sudden_death.start_ms), 1)
    if elapsed < 0:
        return
    if elapsed == 0:
        world.announce(EventKind.SUDDEN_DEATH)
    length = ticks(world.rules.sudden_death.decay_ms)
    for core in world.structures[:2]:
        core.vulnerable = True
        if core.health > 0:  # or else this tick's hits have destroyed it
            whole = core.max_health
            core.health -= whole * (elapsed + 1) // length - whole * elapsed // length
            if core.health <= 0:
                world.dying.append((core, 0))


def apply_victory_rule(world: World) -> None:
    """A team that reaches the mode's count of towers or kills destroys the other's core."""
    mode = world.rules.mode
    if mode.towers_to_win or mode.kills_to_win:
        for side, team in enumerate(world.teams):
            core = world.structures[1 - side]
            reached = 0 < mode.towers_to_win <= team.towers or 0 < mode.kills_to_win <= team.kills
            if reached and core.health > 0:
                core.health = 0
                world.dying.append((core, 0))


def check_victory(world: World) -> None:
    cores, (azure, ember) = world.structures, world.teams
    if cores[0].alive and cores[1].alive and not (azure.vote_end_tick or ember.vote_end_tick):
        return
    losers = [side for side in (0, 1) if not cores[side].alive]
    losers = losers or [side for side in (0, 1) if count_votes(world, side)]
    if losers:
        world.winner = 1 - losers[0] if len(losers) == 1 else _tiebreak(world)
        world.announce(EventKind.VICTORY, amount=world.winner)
        sample_gold(world)


def _tiebreak(world: World) -> int:
    """If both teams lose on one tick: towers, then kills, then gold earned, then a coin toss."""
    first, second = (
        (team.towers, team.kills, sum(h.gold_earned for h in world.heroes if h.team == side))
        for side, team in enumerate(world.teams)
    )
    return world.roll(2) if first == second else int(second > first)
