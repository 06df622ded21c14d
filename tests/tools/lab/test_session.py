from contextlib import closing
from dataclasses import replace

import pytest

from game.client.client import Phase
from game.client.link_model import Conditions
from game.logic.model.commands import Command, CommandKind
from game.logic.rules import load_rules
from game.logic.rules.values import ticks
from game.logic.setup import SeatSetup, create_world
from game.logic.tick import step
from game.version import TICK_S
from tools.lab.arena import CENTRE, HEROES, A, B, hero_of, in_arena, lab_rules
from tools.lab.datagram_log import Payload
from tools.lab.session import Fault, LabSession
from tools.lab.settings import LabSettings


@pytest.fixture
def session():
    with closing(LabSession(LabSettings())) as opened:
        yield opened


def play(session, seconds):
    for _ in range(round(seconds * 20)):
        session.advance(1 / 20)


def test_no_bot_stands_in_for_a_hero_that_is_left_standing():
    seats = [SeatSetup(HEROES[A], human=True), *[None] * 4] * 2
    world = create_world(lab_rules(), 1, seats)
    for _ in range(ticks(load_rules().idle_ms + 2_000)):
        step(world, [])
    assert not any(hero.bot for hero in world.heroes)


def test_the_log_holds_exactly_the_datagrams_that_reach_a_client(session):
    node, received = session.players[A].node, []
    deliver = node.deliver
    node.deliver = lambda data: (received.append((session.now, len(data))), deliver(data))
    began = session.now
    session.configure(session.settings.with_player(A, link=Conditions(40, 30, 30)))
    play(session, 2)
    down = [it for it in session.log.datagrams if it.player == A and not it.up]
    arrived = [it for it in down if not it.lost and began < it.arrives_at <= session.now]
    assert sorted((it.arrives_at, it.size) for it in arrived) == received
    frames = [it for it in down if it.payload is Payload.FRAMES]
    assert any(it.lost for it in frames) and any(it.repeat for it in frames)
    newest = [it.numbers[-1] for it in frames if not it.repeat]
    assert newest == list(range(newest[0], session.reference.world.tick + 1))


def test_a_burst_loses_everything_on_one_link_and_the_next_frames_make_up_for_it(session):
    session.inject(Fault.BURST, B)
    began = session.now
    play(session, 1)
    during = [it for it in session.log.datagrams if began < it.sent_at < began + 0.5]
    assert {(it.player, it.lost) for it in during} == {(A, False), (B, True)}
    assert max(len(it.numbers) for it in session.log.datagrams if not it.lost) > 6
    assert session.players[B].view.tick > session.truth.tick - 6


def test_a_step_is_one_tick_and_a_pause_repeats_no_event(session):
    began, tick = session.now, session.reference.world.tick
    session.step()
    play(session, 1)
    assert session.now - began == pytest.approx(TICK_S)
    assert session.reference.world.tick == tick + 1
    assert not any(it.view.events for it in session.players)


def test_the_user_takes_hero_a_from_the_script_and_nobody_else_comes_near(session):
    session.players[A].steer(Command(CommandKind.MOVE, CENTRE[0] - 4000, CENTRE[1] - 3000))
    play(session, 2)
    hero = hero_of(session.truth, A)
    assert (hero.x, hero.y) == (CENTRE[0] - 4000, CENTRE[1] - 3000)
    assert len([unit for unit in session.truth.units if in_arena(unit)]) == 2


@pytest.mark.parametrize("sync", ["committed", "state"])
def test_every_fault_at_once_is_survived(sync):
    with closing(LabSession(replace(LabSettings(), sync=sync))) as session:
        for fault in (*Fault, *Fault):
            session.inject(fault, A)
            session.inject(fault, B)
        play(session, 7)
        assert [(it.client.phase, bool(it.view)) for it in session.players] == [
            (Phase.LIVE, True)
        ] * 2
