import dataclasses
import itertools
import zlib

import pytest

from game.client.client import Phase
from game.client.link_model import PROFILES, Conditions
from game.client.lockstep import simulation as match_module
from game.client.sync.command_queue import IssuedCommand
from game.logic.model.commands import Command, CommandKind
from game.protocol import wire
from tests.network import enter, join, presence_in, relay_match, settle, start_match
from tools.simnet.network import VirtualNetwork

VPN = dataclasses.replace(PROFILES["mobile"], max_bytes=1200)


@pytest.fixture
def network():
    return VirtualNetwork()


def ticks_run_by(node):
    ticks = []
    node.client.after_tick.append(lambda match: ticks.append(match.world.tick))
    return ticks


def until_live(network, node, seconds=10):
    assert network.run(seconds, until=lambda: node.client.phase is Phase.LIVE)


@pytest.mark.parametrize("outage_s", [1, 12, 45])
def test_after_an_outage_only_the_missing_frames_are_fetched_and_run(network, outage_s):
    nodes = start_match(network, 2, autoplay=True)
    network.run(20)
    node, log = nodes[0], relay_match(network).frames.data
    ticks, had, received = ticks_run_by(node), len(log), node.client.stats.bytes_down
    first = node.client.match.world.tick + 1
    node.unplugged = True
    network.run(outage_s)
    assert node.client.reconnecting
    node.unplugged = False
    network.run(1)
    assert (node.client.phase, node.client.reconnecting) == (Phase.LIVE, False)
    assert ticks == list(range(first, first + len(ticks)))
    assert node.client.stats.bytes_down - received < len(log) - had + 3000
    assert len(settle(network, nodes)) == 1


def test_a_crashed_client_regains_its_seat_from_the_first_frame_and_is_deaf_until_live(network):
    crashed, other = start_match(network, 2, VPN, autoplay=True)
    network.run(20)
    crashed.dead = True
    back = join(network, "p0", VPN)
    back.tick_cost_s = 0.002
    ticks, progress = ticks_run_by(back), []
    while back.client.phase is not Phase.LIVE:
        assert not back.client.issue(Command(CommandKind.STOP))
        progress.append(back.client.match.catch_up.progress if back.client.match else 0)
        network.run(0.05)
    assert (back.client.match.seat, ticks[0]) == (0, 1)
    assert any(0.3 < share < 0.7 for share in progress)
    back.client.autoplay = True
    network.run(3)
    assert len(settle(network, [back, other])) == 1
    report = back.report.summary()
    assert report["commands_applied"] == report["commands_sent"] > 0


@pytest.mark.parametrize("spectate", [False, True])
def test_a_joiner_starts_from_the_keyframe_and_still_ends_with_the_whole_log(network, spectate):
    first, other = start_match(network, 2, VPN, autoplay=True)
    network.run(68)
    first.dead = not spectate
    joiner = join(network, "Eye" if spectate else "p0", VPN, spectate=spectate)
    ticks = ticks_run_by(joiner)
    until_live(network, joiner)
    assert ticks[0] == 901
    network.run(5)
    assert len(settle(network, [joiner, other])) == 1
    log = joiner.client.match.stream.log.data
    assert relay_match(network).frames.data.startswith(log)


@pytest.mark.parametrize(
    "forged",
    [b"junk", zlib.compress(b"\x90"), zlib.compress(bytes(60 << 20))],
    ids=["junk", "other", "bomb"],
)
def test_a_keyframe_that_is_not_the_agreed_one_is_never_decoded(network, monkeypatch, forged):
    monkeypatch.setattr(match_module, "pack_snapshot", lambda _: forged)
    monkeypatch.setattr("game.match_setup.restore", lambda *_: pytest.fail("decoded"))
    nodes = start_match(network, 2)
    network.run(36)
    viewer = join(network, "Eye", spectate=True)
    ticks = ticks_run_by(viewer)
    until_live(network, viewer)
    assert relay_match(network).keyframes.offer.tick == 450
    assert ticks[0] == 1
    assert len(settle(network, [*nodes, viewer])) == 1


def test_catching_up_at_minute_forty_keeps_the_link_and_the_progress_bar_alive(
    network, monkeypatch
):
    def count_only(world, _frame):
        world.tick += 1
        return []

    monkeypatch.setattr(match_module, "step", count_only)
    (first,) = start_match(network, 1)
    first.runs_logic = False  # so there is no keyframe
    network.run(40 * 60)
    back = enter(network, "Late")
    back.tick_cost_s = 0.0005
    heard, progress = [], []
    network.taps.append(
        lambda _, client, up: up and client == back.address and heard.append(network.now)
    )
    while back.client.phase is not Phase.LIVE:
        network.run(0.25)
        progress.append(back.client.match.catch_up.progress if back.client.match else 0)
    assert len(progress) > 60
    assert progress == sorted(set(progress))
    assert max(b - a for a, b in itertools.pairwise(heard)) < 0.4
    assert not back.client.match.catch_up.too_slow


def test_a_client_slower_than_real_time_is_told_so_and_slows_nobody(network):
    slow, healthy = start_match(network, 2)
    slow.tick_cost_s = 0.1
    network.run(20)
    assert slow.client.match.catch_up.too_slow
    assert healthy.report.longest_wait_s < 0.07
    assert [here for _, here in presence_in(relay_match(network).frames.data, 0)] == [False]
    slow.tick_cost_s = 0.001
    until_live(network, slow)
    assert not slow.client.match.catch_up.too_slow


def test_a_client_frozen_by_a_window_drag_recovers_unaided(network):
    nodes = start_match(network, 2, autoplay=True)
    nodes[0].suspend(15)
    network.run(16)
    assert nodes[0].client.phase is Phase.LIVE
    assert nodes[1].report.longest_wait_s < 0.07
    assert len(settle(network, nodes)) == 1


def test_the_seat_follows_a_client_to_a_new_address(network):
    nodes = start_match(network, 2, "wifi", autoplay=True)
    for _ in range(3):
        nodes[0].move()
        network.run(2)
    assert nodes[0].report.longest_wait_s < 0.5  # a heartbeat, two round trips and a tick
    assert presence_in(relay_match(network).frames.data, 0) == []
    assert len(settle(network, nodes)) == 1


def test_an_idle_client_in_a_lobby_is_followed_to_a_new_address_too(network):
    node = enter(network, "Ann")
    network.run(3)
    node.move()
    network.run(25)
    assert node.client.phase is Phase.LOBBY


@pytest.mark.parametrize("seed", range(4))
def test_a_move_is_not_put_off_when_jitter_reorders_the_answer_to_the_challenge(seed):
    network = VirtualNetwork(seed)
    (node,) = start_match(network, 1, Conditions(10, 8))
    node.runs_logic = False
    for _ in range(3):
        node.move()
        network.run(1)
    assert 0.1 < node.report.longest_wait_s < 0.5


def test_a_zero_round_trip_is_harmless(network):
    nodes = start_match(network, 2, Conditions(), autoplay=True)
    network.run(5)
    assert nodes[0].client.stats.rtt_ms < 1
    assert len(settle(network, nodes)) == 1


def test_a_spectator_who_never_runs_a_frame_slows_nobody_and_cannot_act(network):
    (player,) = start_match(network, 1)
    viewer = enter(network, "Eye", spectate=True)
    viewer.runs_logic = False
    viewer.client.match.stream.commands.add(IssuedCommand(b"forged", network.now, False))
    network.run(10)
    assert player.report.longest_wait_s < 0.07
    assert b"forged" not in relay_match(network).frames.data


def test_no_datagram_is_longer_than_1200_bytes(network):
    sizes = {}
    network.taps.append(
        lambda data, *_: sizes.update({data[0]: max(len(data), sizes.get(data[0], 0))})
    )
    start_match(network, 2, autoplay=True)
    network.run(35)
    until_live(network, join(network, "Eye", spectate=True))
    assert sizes[wire.FETCHED] > 1000
    assert max(sizes.values()) <= 1200
