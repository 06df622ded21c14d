from game.logic.model.callouts import PingKind
from game.logic.model.commands import Command, CommandKind, encode
from game.logic.model.scene import EventKind
from game.logic.model.team_view import team_view
from game.logic.state.bot_memory import Task
from tests.logic.arena import Arena, X, Y, at
from tests.logic.bots.team import TeamArena


def pings(scene, team):
    return [it for it in team_view(scene, team).events if it.what is EventKind.PING]


def test_a_stream_of_pings_does_not_put_off_the_bots_planning():
    arena = TeamArena((-8_000, 8_000))
    bot = arena.run(1).bots[0]
    bot.health = 100
    for _ in range(3):
        arena.ping(PingKind.MISSING, 0).run(8)
    assert bot.memory.task is Task.HOME


def test_only_the_own_team_sees_a_ping_even_beside_an_enemy():
    arena = Arena(gap=2_000)
    arena.send(arena.hero, CommandKind.PING, **at(2_000), slot=PingKind.HELP).run(1, watch=True)
    (seen,) = pings(arena.scenes[0], 0)
    assert (seen.source, seen.x, seen.y, seen.amount) == (1, X + 2_000, Y, PingKind.HELP)
    assert pings(arena.scenes[0], 1) == []


def test_a_player_gets_four_pings_at_once_and_then_one_every_two_seconds():
    arena = Arena()
    for _ in range(65):
        arena.send(arena.hero, CommandKind.PING, **at(0)).run(1)
    assert [tick for tick, _ in arena.events(EventKind.PING)] == [1, 2, 3, 4, 31, 61]


def test_a_late_ping_or_one_of_no_kind_is_refused_and_one_off_the_map_is_moved_onto_it():
    arena = Arena().run(50)
    arena.frame.append((0, encode(Command(CommandKind.PING, X, Y), seen_tick=0)))
    arena.send(arena.hero, CommandKind.PING, slot=len(PingKind))
    arena.send(arena.hero, CommandKind.PING, x=600_000, y=5_000).run(1)
    assert arena.world.refused == [0, 0]
    assert [(it.x, it.y) for _, it in arena.events(EventKind.PING)] == [(127_999, 5_000)]
