import collections
import dataclasses

import pytest

from game.client.link_model import PROFILES, Conditions
from game.protocol import wire
from game.version import TICK_S
from tests.network import start_match
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import busy_room, typical_command


@pytest.mark.parametrize(
    ("profile", "rtt_ms", "loss", "sends"),
    [("lan", 1, 0, 1), ("wifi", 20, 0.02, 3), ("awful", 200, 0.2, 3)],
)
def test_the_client_measures_the_link_and_repeats_only_where_it_loses(profile, rtt_ms, loss, sends):
    network = VirtualNetwork()
    (node,) = start_match(network, 1, profile, autoplay=True)
    network.run(25)
    stats = node.client.stats
    assert stats.rtt_ms == pytest.approx(rtt_ms, rel=0.3, abs=1)
    assert stats.loss == pytest.approx(loss, rel=0.4)
    assert node.client.connection.redundancy.sends == sends


def test_repeats_stop_when_the_loss_does():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, "wifi")
    network.run(15)
    assert node.client.connection.redundancy.sends > 1
    node.up.conditions = node.down.conditions = PROFILES["lan"]
    network.run(25)
    assert node.client.connection.redundancy.sends == 1


def test_on_a_link_too_narrow_for_repeats_they_stop_and_the_queue_drains():
    narrow = dataclasses.replace(PROFILES["mobile"], rate_kbps=26)
    network = VirtualNetwork()
    node, *_ = busy_room(network, [narrow] + [PROFILES["lan"]] * 9)
    network.run(90)
    latencies_s = sorted(node.report.latencies_s[-200:])
    assert latencies_s[100] < 0.25
    assert node.client.connection.redundancy.sends < 3


def test_a_longer_route_is_not_mistaken_for_a_queue_for_long():
    network = VirtualNetwork()
    (node,) = start_match(network, 1)
    network.run(5)
    node.up.conditions = node.down.conditions = Conditions(100, loss_percent=10)
    network.run(35)
    assert (
        node.client.connection.congestion.congested,
        node.client.connection.redundancy.sends,
    ) == (False, 3)


def test_a_move_from_wifi_to_mobile_data_is_never_read_as_congestion():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, "wifi")
    node.runs_logic = False
    network.run(5)
    node.up.conditions = node.down.conditions = Conditions(110, 20, loss_percent=5)
    node.move()
    assert not network.run(10, until=lambda: node.client.connection.congestion.congested)
    assert node.client.stats.rtt_ms == pytest.approx(220, rel=0.2)


def test_a_queue_that_stays_full_is_never_taken_for_distance():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, "wifi")
    node.runs_logic = False
    network.run(2)
    node.down.conditions = Conditions(10, rate_kbps=5.5, queue_ms=600)
    congestion = node.client.connection.congestion
    assert network.run(10, until=lambda: congestion.congested)
    assert not network.run(30, until=lambda: not congestion.congested)


def test_latency_spikes_are_not_read_as_congestion():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, "spiky")
    node.runs_logic = False
    assert not network.run(30, until=lambda: node.client.connection.congestion.congested)


@pytest.mark.parametrize(
    ("down", "sends"),
    [(Conditions(30, rate_kbps=12, queue_ms=10), 1), (Conditions(30, loss_percent=45), 3)],
)
def test_heavy_loss_means_fewer_repeats_only_if_that_ends_it(down, sends):
    network = VirtualNetwork()
    (node,) = start_match(network, 1, "mobile")
    node.runs_logic, node.down.conditions = False, down
    connection = node.client.connection
    assert network.run(20, until=lambda: connection.congestion.congested)
    network.run(7 if sends == 1 else 25)
    assert connection.redundancy.sends == sends


def frames_sent(network, node, seconds):
    """For each tick, the size of the log that each of its FRAMES datagrams held."""
    sizes = collections.defaultdict(list)

    def note(sent):
        if sent.node is node and sent.kind == wire.FRAMES:
            sizes[wire.FRAMES_BODY.unpack_from(sent.body)[1]].append(
                len(sent.body) - wire.FRAMES_BODY.size
            )

    network.observers.append(note)
    network.run(seconds)
    network.observers.remove(note)
    return list(sizes.values())


@pytest.mark.parametrize(
    ("profile", "usual"),
    [("lan", (2,)), ("wifi", (1, 1)), ("mobile", (2, 1, 1)), ("awful", (2, 2, 2))],
)
def test_an_older_frame_rides_only_in_as_many_copies_as_the_loss_calls_for(profile, usual):
    network = VirtualNetwork()
    (node,) = start_match(network, 1, profile)  # who gives no command, so a frame is one byte
    node.runs_logic = False
    network.run(8)
    ticks = collections.Counter(map(tuple, frames_sent(network, node, 10)))
    assert ticks[usual] > 0.7 * ticks.total()


def test_after_a_burst_on_a_long_path_the_next_one_costs_no_round_trip():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, Conditions(100))
    node.runs_logic, waits_s = False, []
    stream = node.client.match.stream
    for _ in range(2):
        network.run(4)
        node.down.conditions = Conditions(100, outages=((network.now, 0.4),))
        missed = stream.newest_tick + 4
        began = network.now
        assert network.run(2, until=lambda missed=missed: stream.ack_reader.tick >= missed)
        waits_s.append(network.now - began)
    assert waits_s[0] > 0.4 + 0.3 and waits_s[1] < 0.4 + 0.1 + TICK_S


@pytest.mark.parametrize(("link", "rtt_ms"), [(PROFILES["awful"], 153), (Conditions(100), 200)])
def test_a_commands_round_trip_is_that_of_its_quickest_copies(link, rtt_ms):
    network, samples = VirtualNetwork(), []
    (node,) = busy_room(network, [link])
    for _ in range(20):
        network.run(1)
        samples.append(node.client.stats.command_rtt_ms)
    assert sum(samples[5:]) / 15 == pytest.approx(rtt_ms, abs=12)


def lose(link, count):
    """The link loses its next datagrams."""
    left, arrivals = [count], link.arrivals

    def lossy(size, now):
        left[0] -= 1
        return arrivals(size, now) if left[0] < 0 else []

    link.arrivals = lossy


def command_latency_s(network, node, lost_way, lost):
    count = len(node.report.latencies_s)
    lose(getattr(node, lost_way), lost)
    node.client.issue(typical_command(network.random), network.now)
    node.pump()
    assert network.run(3, until=lambda: len(node.report.latencies_s) > count)
    return node.report.latencies_s[-1]


@pytest.mark.parametrize("lost_way", ["up", "down"])
def test_a_second_burst_of_loss_is_met_with_fast_resends(lost_way):
    network = VirtualNetwork()
    (node,) = start_match(network, 1, Conditions(20, loss_percent=3))
    node.runs_logic = False
    network.run(5)
    first_s = command_latency_s(network, node, lost_way, 30)
    lose(node.down, 15)
    network.run(2)
    assert command_latency_s(network, node, lost_way, 30) < 0.4 < first_s


def test_fast_resends_give_up_in_an_outage_and_end_with_the_first_queue():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, Conditions(20, loss_percent=3))
    node.runs_logic, connection = False, node.client.connection
    network.run(5)
    lose(node.down, 15)
    network.run(2)
    node.down.conditions = Conditions(20, outages=((network.now, 1.5),))
    copies = [len(tick) for tick in frames_sent(network, node, 1.4)]
    assert max(copies[:8]) == 15 and max(copies[9:]) == 3
    network.run(1)
    assert connection.redundancy.fast_resends(connection.clock.now)
    node.down.conditions = Conditions(20, rate_kbps=8, queue_ms=2000)
    assert network.run(9, until=lambda: connection.congestion.congested)
    node.down.conditions = Conditions(20, loss_percent=3)
    assert network.run(40, until=lambda: connection.redundancy.sends == 3)
    assert not connection.redundancy.fast_resends(connection.clock.now)


def test_under_heavy_loss_a_command_that_loses_its_copies_is_a_tick_late_and_not_a_round_trip():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, Conditions(100, loss_percent=20))
    node.runs_logic = False
    network.run(8)
    node.up.conditions = node.down.conditions = Conditions(100)
    latencies_s = [command_latency_s(network, node, "up", 4) for _ in range(6)]
    assert max(latencies_s) < 0.201 + 2 * TICK_S  # the round trip, the wait for a frame, and one
