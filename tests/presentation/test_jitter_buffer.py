import itertools
import random

import pytest

from game.presentation.jitter_buffer import JitterBuffer
from game.presentation.variable_rate_buffer import VariableRateBuffer
from game.version import TICK_S


def play(arrival_of, seconds=20, buffer_ticks=None, kind=JitterBuffer):
    """(now, the clock's tick, the newest tick) for each drawn frame."""
    arrivals = list(itertools.accumulate(map(arrival_of, range(seconds * 15)), max))
    clock, newest, drawn = kind(buffer_ticks), 0, []
    clock.on_arrival(0, arrivals[0])
    clock.restart(arrivals[0])
    for frame in range(1, (seconds - 1) * 60):
        now = arrivals[0] + frame / 60
        while arrivals[newest + 1] <= now:
            newest += 1
            clock.on_arrival(newest, arrivals[newest])
        clock.advance(now)
        drawn.append((now, clock.tick, newest))
    return drawn


def speeds(drawn):
    return [(after[1] - before[1]) * 4 for before, after in itertools.pairwise(drawn)]


def lag_ticks(moment):
    return moment[0] / TICK_S - moment[1]


def test_it_does_not_run_ahead_of_a_match_that_has_yet_to_start():
    drawn = play(lambda tick: tick and 0.3 + tick * TICK_S, seconds=2)
    assert max(tick for _, tick, newest in drawn if not newest) == 0


def test_on_a_perfect_link_it_trails_by_one_tick_at_a_constant_speed():
    drawn = play(lambda tick: tick * TICK_S)
    assert lag_ticks(drawn[-1]) == pytest.approx(1)
    assert speeds(drawn) == pytest.approx([1] * (len(drawn) - 1))


def test_under_jitter_it_trails_by_the_jitter_and_changes_speed_gently():
    rng = random.Random(1)
    drawn = play(lambda tick: tick * TICK_S + rng.uniform(0, 0.1))[300:]
    assert lag_ticks(drawn[-1]) == pytest.approx(1 + 0.095 / TICK_S, abs=0.2)
    assert 0.9 <= min(speeds(drawn)) < max(speeds(drawn)) <= 1.1


def test_the_delay_shrinks_again_when_the_jitter_ends():
    rng = random.Random(1)
    drawn = play(lambda tick: tick * TICK_S + (tick < 60) * rng.uniform(0, 0.2))
    assert lag_ticks(drawn[-1]) == pytest.approx(1, abs=0.05)


def test_in_an_outage_it_extrapolates_one_tick_holds_and_then_hurries_without_skipping():
    drawn = play(lambda tick: 6.5 if 75 <= tick < 97 else tick * TICK_S)
    assert max(tick - newest for _, tick, newest in drawn) == 1
    assert (min(speeds(drawn)), max(speeds(drawn))) == pytest.approx((0, 3))
    assert lag_ticks(drawn[720]) == pytest.approx(1, abs=0.2)


def test_a_backlog_that_trickles_in_is_not_taken_for_jitter():
    drawn = play(
        lambda tick: max(6 + (tick - 75) * 0.015, tick * TICK_S) if tick >= 75 else tick * TICK_S
    )
    assert lag_ticks(drawn[9 * 60]) < 4.5


def test_after_a_pause_it_carries_on_without_hurrying():
    drawn = play(lambda tick: tick * TICK_S + 5 * (tick > 75))
    assert max(speeds(drawn)) <= 1.1
    assert lag_ticks(drawn[-1]) == pytest.approx(75 + 1, abs=0.05)


@pytest.mark.parametrize("kind", [JitterBuffer, VariableRateBuffer])
@pytest.mark.parametrize("pause_s", [0.3, 5])
def test_a_pause_lasts_until_the_next_frame_whenever_word_of_its_end_comes(kind, pause_s):
    buffer = kind()
    for tick in range(1, 31):
        buffer.on_arrival(tick, tick * TICK_S)
    buffer.restart(2)
    buffer.advance(2.2, room_paused=True)
    buffer.advance(2 + pause_s, room_paused=False)
    assert buffer.paused
    assert buffer.arriving_tick(2 + pause_s) <= 31
    buffer.on_arrival(31, 2.05 + pause_s)
    buffer.advance(2.05 + pause_s, room_paused=True)
    assert not buffer.paused
    assert buffer.arriving_tick(2.05 + pause_s) == pytest.approx(31)


def test_a_fixed_buffer_holds_whatever_the_jitter():
    rng = random.Random(1)
    drawn = play(lambda tick: tick * TICK_S + rng.uniform(0, 0.05), buffer_ticks=4)
    assert lag_ticks(drawn[-1]) == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize("tick_s", [TICK_S, 0.1, 0.3, 0.7])
def test_a_room_that_waits_is_drawn_evenly_at_whatever_rate_it_keeps(tick_s):
    rng = random.Random(1)
    arrival_of = lambda tick: (tick + rng.uniform(0, 0.3)) * tick_s  # noqa: E731
    drawn = play(arrival_of, seconds=60, kind=VariableRateBuffer)[1500:]
    paces = [speed * tick_s / TICK_S for speed in speeds(drawn)]
    assert sum(0.88 < pace < 1.12 for pace in paces) > 0.98 * len(paces)
    assert max(newest - tick for _, tick, newest in drawn) < 1.5


def test_a_room_that_stalls_holds_its_last_tick_and_carries_on_at_its_old_rate():
    drawn = play(lambda tick: tick * TICK_S + 3 * (tick > 75), kind=VariableRateBuffer)
    assert max(tick - newest for _, tick, newest in drawn) == VariableRateBuffer.extrapolate_ticks
    assert speeds(drawn[540:]) == pytest.approx([1] * (len(drawn) - 541), abs=0.06)
