"""Surrender votes, sudden death and the tiebreak."""

import os
import random

import pytest

from game.logic.model.commands import CommandKind
from game.logic.model.scene import EventKind
from game.logic.scene_builder import build_scene
from game.logic.setup import SeatSetup, create_world
from game.logic.state.validate import first_violation
from game.logic.systems.deaths import resolve_deaths
from game.logic.systems.victory import check_victory, decay_cores
from game.logic.tick import step
from tests.logic.arena import Arena, rules_with_idle_ms
from tests.logic.brawl import SEEDS

MINUTE = 900  # ticks
SUDDEN_DEATH = 45 * MINUTE


def vote(arena, seat, yes=True):
    return arena.send(arena.heroes[seat], CommandKind.SURRENDER, slot=int(yes)).run(1)


def late_arena():
    arena = Arena()
    arena.world.tick = 4500
    return arena


def test_a_majority_of_a_teams_people_surrenders():
    arena = late_arena()
    for seat in (0, 0, 1, 5):
        assert vote(arena, seat).world.winner is None
    assert vote(arena, 2).world.winner == 1


def test_one_person_among_bots_surrenders_alone_but_not_before_five_minutes():
    arena = Arena()
    arena.frame += [(seat, False) for seat in range(1, 5)]
    assert vote(arena, 0).world.teams[0].votes == []
    arena.world.tick = 4499
    assert vote(arena, 0).world.winner == 1


@pytest.mark.parametrize("refused", [True, False])
def test_a_refused_or_expired_vote_cannot_be_repeated_for_a_minute(refused):
    arena = vote(late_arena(), 0)
    team = arena.world.teams[0]
    if refused:
        for seat in (1, 2, 3):
            vote(arena, seat, yes=False)
    else:
        arena.run(450)
    assert (team.votes, team.vote_end_tick, team.next_vote_tick) == ([], 0, arena.world.tick + 900)
    assert vote(arena, 0).world.teams[0].votes == []


def team_of(players):
    """A late arena in which bots have long had team 0's other seats."""
    arena = Arena()
    arena.frame += [(seat, False) for seat in range(players, 5)]
    arena.run(1).world.tick = 4500
    return arena


def outcome(players, ballots, absent):
    """Each player of `absent` is away for the whole vote, except to cast a ballot."""
    arena = team_of(players)
    arena.frame += [(seat, False) for seat in absent]
    for seat, yes in ballots:
        arena.frame.append((seat, True))
        vote(arena, seat, yes)
        arena.frame += [(seat, False) for seat in absent]
        arena.run(1)
    return arena.world.winner, arena.world.teams[0].votes


@pytest.mark.parametrize("seed", SEEDS)
def test_short_absences_change_no_vote(seed):
    rng = random.Random(seed)
    for _ in range(25):
        players = rng.randint(2, 5)
        seats = rng.sample(range(players), rng.randint(1, players))
        ballots = [(seat, seat == seats[0] or rng.random() < 0.4) for seat in seats]
        absent = rng.sample(range(players), rng.randint(1, players))
        assert outcome(players, ballots, absent) == outcome(players, ballots, [])


def test_a_player_who_stays_away_for_a_minute_stops_counting():
    arena = team_of(2)
    arena.frame.append((1, False))
    arena.run(1).world.tick += MINUTE - 3
    assert vote(arena, 0).run(1).world.winner is None
    assert build_scene(arena.world, ()).teams[0].surrender_voters == (0, 1)
    assert arena.run(1).world.winner == 1


def test_sudden_death_exposes_both_cores_and_the_healthier_one_lasts_longer():
    arena = Arena()
    cores = arena.world.structures[:2]
    cores[0].health, cores[1].health = 41, 40
    arena.world.tick = SUDDEN_DEATH - 2
    arena.run(1)
    assert [(core.health, core.vulnerable) for core in cores] == [(41, False), (40, False)]
    arena.run(90)
    assert [tick for tick, _ in arena.events(EventKind.SUDDEN_DEATH)] == [SUDDEN_DEATH]
    assert [(core.health, core.vulnerable) for core in cores] == [(1, True), (0, True)]
    assert arena.world.winner == 0
    assert first_violation(arena.world.rules, arena.world) == ""


@pytest.mark.parametrize("seed", SEEDS)
def test_a_match_of_ten_idle_players_ends_by_minute_55(seed):
    """Unless the test is widened, it skips to sudden death and runs only its systems."""
    whole = "LANESTEP_RULES_SEEDS" in os.environ
    world = create_world(rules_with_idle_ms(0), seed, [SeatSetup(human=True)] * 10)
    world.tick = 0 if whole else SUDDEN_DEATH - 1
    while world.winner is None and world.tick < 55 * MINUTE:
        step(world, (), () if whole else (decay_cores, resolve_deaths, check_victory))
    assert world.winner is not None
    assert world.tick > 54 * MINUTE


def fall_together(arena):
    arena.world.tick = SUDDEN_DEATH
    for core in arena.world.structures[:2]:
        core.health = 1
    return arena.run(1).world.winner


@pytest.mark.parametrize("leader", [0, 1])
@pytest.mark.parametrize("lead", ["towers", "kills", "gold"])
def test_when_both_cores_fall_on_one_tick_towers_then_kills_then_gold_decide(lead, leader):
    arena = Arena()
    ahead, behind = arena.world.teams[leader], arena.world.teams[1 - leader]
    if lead == "towers":
        ahead.towers, behind.kills = 1, 9
    elif lead == "kills":
        ahead.kills, arena.heroes[5 - 5 * leader].gold_earned = 1, 9000
    else:
        arena.heroes[5 * leader].gold_earned += 1
    assert fall_together(arena) == leader


def test_a_dead_heat_goes_to_either_team_by_the_seed():
    winners = set()
    for seed in range(8):
        arena = Arena()
        arena.world.rng = seed
        winners.add(fall_together(arena))
    assert winners == {0, 1}


@pytest.mark.parametrize("rng", range(4))
def test_a_fallen_core_counts_before_a_surrender_on_the_same_tick(rng):
    arena = team_of(1)
    arena.world.tick, arena.world.structures[1].health, arena.world.rng = SUDDEN_DEATH, 1, rng
    assert vote(arena, 0).world.winner == 0
