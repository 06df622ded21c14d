"""One bad link costs only its own player, under every scheme.

LANESTEP_LINK_SEEDS=40 draws that many links instead of one, and plays every case with ten players
for a minute.
"""

import os
import random
from dataclasses import replace
from types import SimpleNamespace
from typing import get_args

import pytest

from game.client.link_model import FAULT_PROFILES, PROFILES, Conditions
from game.protocol.limits import SyncScheme
from game.protocol.turns.policies import TURN_POLICIES
from game.protocol.turns.turn import best_tick_hz
from server.sync.slow_seats import SlowSeats
from tests.network import presence_in, relay_match
from tools.scenarios.one_bad_link import measure
from tools.simnet.lookahead_cheat import make_cheat
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import keep_clicking, seat_all

SEEDS = int(os.environ.get("LANESTEP_LINK_SEEDS", "1"))
PLAYERS, SECONDS = (10, 50) if SEEDS > 1 else (2, 10)
SCHEMES = get_args(SyncScheme)
NARROW = PROFILES["narrow"]


def allowed_hz(sync, link):
    """At the link's longest round trip with nothing queued, for a turn of half a kilobyte."""
    rtt_ms = 2 * (link.delay_ms + link.jitter_ms) + (4000 / link.rate_kbps if link.rate_kbps else 0)
    return best_tick_hz(TURN_POLICIES[sync], rtt_ms) if sync in TURN_POLICIES else 15


def check(sync, link, seed=1, players=PLAYERS, seconds=SECONDS):
    """A bot in the seat gives 15 ticks a second, so one bound covers both outcomes."""
    cost = measure(sync, link, link, seconds, seed, players)
    assert cost.tick_hz >= 0.85 * allowed_hz(sync, link)
    assert cost.seat_losses <= (0 if sync in ("optimistic", "state") else 2)
    assert cost.own_down_kb_s <= 64
    return cost


@pytest.mark.parametrize("profile", FAULT_PROFILES)
@pytest.mark.parametrize("sync", SCHEMES)
def test_the_others_keep_the_tick_rate_that_the_round_trip_allows(sync, profile):
    check(sync, PROFILES[profile])


@pytest.mark.parametrize("seed", range(SEEDS))
def test_so_they_do_at_any_rate_and_queue_length(seed):
    rng = random.Random(seed)
    link = Conditions(
        delay_ms=rng.uniform(5, 80),
        jitter_ms=rng.uniform(0, 5),
        loss_percent=rng.choice([0, 0, 1, 5]),
        rate_kbps=20 * 20 ** rng.random(),
        queue_ms=100 * 60 ** rng.random(),
    )
    check(SCHEMES[(seed + 1) % len(SCHEMES)], link, seed)


def test_strict_finds_the_rate_of_64_kbit_behind_a_three_second_queue():
    cost = check("strict", NARROW, players=10)
    assert cost.bot_percent <= 50
    assert cost.others_latency_ms["p99"] < 500


def test_probing_a_256_kbit_link_does_not_refill_its_queue_under_pipelined():
    link = replace(PROFILES["mobile"], rate_kbps=256, queue_ms=3000)
    cost = check("pipelined", link, players=10, seconds=max(SECONDS, 22))
    assert cost.bot_percent <= 25  # only while the first queue drains
    assert cost.others_latency_ms["p99"] < 1200


def test_repeats_keep_to_the_byte_budget_at_600_ms_and_distance_costs_no_seat():
    cost = check("pipelined", PROFILES["satellite"], players=10, seconds=4)
    assert cost.seat_losses == 0


def test_a_link_too_narrow_for_the_scheme_gets_its_seat_back_only_once_it_is_wider():
    network = VirtualNetwork()
    _, node = nodes = seat_all(network, [PROFILES["lan"]] * 2, sync="pipelined")
    for it in nodes:
        it.runs_logic = False
        keep_clicking(it)
    network.run(2)
    frames = relay_match(network).frames
    node.down.conditions = replace(NARROW, rate_kbps=12)
    assert network.run(10, until=lambda: not frames.present[5])
    before = frames.tick
    network.run(15)
    assert frames.tick - before >= 14 * 15
    node.down.conditions = PROFILES["lan"]
    assert network.run(30, until=lambda: frames.present[5])
    assert [here for _, here in presence_in(frames.data, 5)] == [False, True]


@pytest.mark.parametrize("queue_ms", [lambda s: 500 * (s % 10 < 1), lambda s: 30])
def test_a_link_with_spikes_or_jitter_gets_its_seat_back_after_a_long_backoff(queue_ms):
    slow, peer = SlowSeats(), SimpleNamespace(loss_percent=0)
    slow.hold_out(0)
    slow.hold_out(0)
    for tick in range(70 * 15):
        assert slow.held_out(0) or tick >= 59 * 15
        peer.queue_ms = queue_ms(tick / 15)
        slow.count_down({0: peer})
    assert not slow.held_out(0)


def test_whoever_commits_late_loses_the_seat_and_not_whoever_must_then_reveal_late():
    network = VirtualNetwork()
    _, cheat = seat_all(network, [PROFILES["mobile"], PROFILES["lan"]], sync="pipelined")
    for node in network.nodes.values():
        node.runs_logic = False
    make_cheat(cheat.client.match.sync, rival=0, reaction=1)
    frames = relay_match(network).frames
    assert network.run(15, until=lambda: not frames.present[5])
    assert presence_in(frames.data, 0) == []


def test_a_link_that_stalls_too_often_is_tried_again_ever_more_rarely():
    link = replace(PROFILES["spiky"], spike_ms=900, spike_every_s=1)
    cost = measure("strict", link, link, 30, seed=1, players=2)
    assert 1 <= cost.seat_losses <= 2
    assert cost.tick_hz > 13.5


@pytest.mark.parametrize(("up_kbps", "down_kbps"), [(16, 16), (10, 0)])
def test_under_optimistic_a_link_with_no_room_for_repeats_is_still_playable(up_kbps, down_kbps):
    up, down = (replace(NARROW, rate_kbps=kbps) for kbps in (up_kbps, down_kbps))
    cost = measure("optimistic", up, down, 20, seed=1)
    assert cost.own_latency_ms["p50"] < 350
    assert (cost.tick_hz, cost.seat_losses) == (15, 0)
