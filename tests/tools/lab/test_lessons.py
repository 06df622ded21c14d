"""Each lesson's claim, checked on the readings that the lab's window shows."""

import pytest

from game.client.client import Phase
from game.client.match_trace import Agreement
from game.logic.model.commands import decode
from game.protocol import wire
from game.protocol.messages import NoticeKind
from tests.network import frames_of
from tools.lab.arena import SEAT_OF, A, B, hero_of
from tools.lab.course import Course
from tools.lab.datagram_log import Payload
from tools.lab.lessons import LESSONS
from tools.lab.meters import Reading

KEYS = [lesson.key for lesson in LESSONS]


@pytest.fixture
def course(request):
    """Open at the lesson that the test is named after."""
    (key,) = (key for key in KEYS if request.node.name.startswith(f"test_{key}_"))
    opened = Course(KEYS.index(key))
    yield opened
    opened.close()


def values(course):
    return tuple(course.session.read(*reading) for reading in course.lesson.readings)


def play(course, seconds, step=None, frames_per_s=20, until=None):
    """The readings at the end. With `until`, that must come to hold in time."""
    if step:
        course.open_step([it.key for it in course.lesson.steps].index(step))
    for _ in range(round(seconds * frames_per_s)):
        course.advance(1 / frames_per_s)
        if until and until():
            return values(course)
    assert until is None
    return values(course)


def agreements(course):
    return {player.client.match.trace.agreement for player in course.session.players}


def in_step(course):
    """Both clients are live, and have just had the reference simulation's hash."""
    reference, players = course.session.reference, course.session.players
    matches = [it.client.match for it in players if it.client.phase is Phase.LIVE and it.view]
    hashes = [(match.trace.hash_tick, match.trace.hash) for match in matches]
    return hashes == [max(reference.hashes.items())] * 2


def test_every_lesson_has_a_test():
    assert [key for key in KEYS if not any(f"test_{key}_" in name for name in globals())] == []


def test_lockstep_sends_nothing_of_the_world_but_the_log_of_commands(course):
    session, frames = course.session, []
    session.network.observers.append(
        lambda sent: sent.kind == wire.FRAMES and frames.append(sent.body)
    )
    (traffic,) = play(course, 3)
    log = session.relay_match.frames.data
    for body in frames:
        offset, data = wire.FRAMES_BODY.unpack_from(body)[2], body[wire.FRAMES_BODY.size :]
        assert log[offset : offset + len(data)] == data
    assert all(decode(command, 0) for frame in frames_of(log) for _, command in frame)
    assert 0 < traffic < 2
    play(course, 1, until=lambda: in_step(course) and agreements(course) == {Agreement.AGREED})
    before = session.now
    play(course, 1, "slowly")
    assert session.now - before == pytest.approx(1 / 16)


def test_interpolation_moves_the_enemy_on_every_drawn_frame_and_not_one_in_four(course):
    assert play(course, 2, frames_per_s=60) == (pytest.approx(75, abs=3),)
    assert play(course, 2, "with", frames_per_s=60) == (0,)


def test_strict_runs_at_half_speed_for_everyone_when_one_player_is_far_away(course):
    rate, delay = play(course, 3)
    slow_rate, slow_delay = play(course, 4, "slow")
    assert (rate, slow_rate) == (pytest.approx(15, abs=1), pytest.approx(7, abs=1.2))
    assert slow_delay > 1.8 * delay
    assert course.session.players[A].client.waiting_for == (SEAT_OF[B],)


def test_optimistic_delays_only_the_player_who_is_far_away(course):
    near = play(course, 2.5)
    own, far = play(course, 3, "slow")
    assert max(*near, own) < 130
    assert far > 400
    assert course.session.read(A, Reading.TICK_RATE) == pytest.approx(15, abs=1)


def test_repeats_remove_most_stalls_for_more_traffic_and_nothing_is_asked_for_again(course):
    stalls, traffic = play(course, 6, frames_per_s=30)
    fewer, more = play(course, 6, "thrice", frames_per_s=30)
    assert fewer < stalls / 2 and stalls > 10
    assert more > 1.4 * traffic
    datagrams = course.session.log.datagrams
    assert any(it.lost and it.payload is Payload.FRAMES for it in datagrams)
    assert not any(it.payload is Payload.DOWNLOAD for it in datagrams)
    frames = [it for it in datagrams if it.player == A and it.payload is Payload.FRAMES]
    assert 2.7 < len(frames) / sum(not it.repeat for it in frames) < 3.6  # with fast resends
    assert {it.repeat for it in frames if it.copy} == {True}


def test_jitter_is_hidden_by_the_buffer_at_the_price_of_delay(course):
    frozen, delay = play(course, 5, frames_per_s=30)
    buffered, longer = play(course, 5, "adaptive", frames_per_s=30)
    assert buffered < 1 < 3 < frozen
    assert longer > delay + 40


def test_prediction_answers_on_the_next_drawn_frame_and_changes_no_state(course):
    def measured():
        return values(course) != (None,)

    assert play(course, 4, until=measured)[0] > 240
    assert play(course, 4, "on", until=measured)[0] <= 50
    play(course, 1, until=lambda: in_step(course))


def test_rollback_starts_a_dash_at_once_and_lets_the_enemy_overshoot(course):
    session, turns = course.session, {"shown": [], "true": []}

    def measured():
        turns["shown"].append(hero_of(session.players[A].view, B).y)
        turns["true"].append(hero_of(session.truth, B).y)
        return values(course) != (None,) and len(turns["true"]) > 60

    assert play(course, 5, until=measured)[0] > 240
    turns = {"shown": [], "true": []}
    assert play(course, 5, "on", until=measured)[0] <= 100
    assert max(turns["shown"]) - min(turns["shown"]) > max(turns["true"]) - min(turns["true"]) + 200
    assert round(play(course, 5, "trailing", until=measured)[0]) <= 150
    assert any(it.payload is Payload.COMMANDS and not it.up for it in session.log.datagrams)


def test_rejoin_restores_a_killed_client_and_a_killed_relay_from_the_log(course):
    session = course.session
    first = session.players[A].client
    play(course, 0.5)
    rejoin, wait = play(course, 7, "client", until=lambda: values(course)[0])
    assert session.players[A].client is not first
    assert rejoin < 2500 and wait < 125
    assert any(it.payload is Payload.DOWNLOAD for it in session.log.datagrams)
    play(course, 2, until=lambda: in_step(course))
    log = bytes(session.relay_match.frames.data)
    play(course, 6, "relay", until=lambda: (values(course)[1] or 0) > 3000)
    assert session.relay_match.frames.data.startswith(log)
    tick = max(session.reference.hashes)
    play(course, 3, until=lambda: in_step(course) and max(session.reference.hashes) > tick)


def test_desync_turns_the_lights_red_and_is_healed_for_the_corrupted_client(course):
    a, b = course.session.players
    untouched = b.client.match.world
    play(course, 8, "corrupt", until=lambda: agreements(course) == {Agreement.DIFFERS})
    play(course, 8, until=lambda: values(course)[0])
    play(course, 12, until=lambda: in_step(course) and agreements(course) == {Agreement.AGREED})
    assert [(it.kind, it.name) for it, _ in a.notices] == [(NoticeKind.RESYNCED, "A")]
    assert b.client.match.world is untouched


def test_map_hack_shows_a_hidden_enemy_under_frame_sync_alone(course):
    def hiding():
        return values(course)[0] is not None

    assert play(course, 5, until=hiding)[0] == 0
    assert play(course, 5, "frames", until=hiding)[0] == 100
    play(course, 1, until=lambda: in_step(course))
    assert play(course, 5, "state", until=hiding)[0] == 0
    held = course.session.players[A].client.match.newest.units
    assert SEAT_OF[B] not in [unit.seat for unit in held]


def test_lag_compensation_moves_the_cost_from_the_aimer_to_the_target(course):
    hits, unfair = play(course, 13)
    more_hits, more_unfair = play(course, 13, "on")
    assert hits < 75 < more_hits
    assert more_unfair > unfair + 20
    count, shots = map(int, course.readings[1][1].split(" / "))
    assert shots >= 4 and 100 * count / shots == pytest.approx(more_unfair)
