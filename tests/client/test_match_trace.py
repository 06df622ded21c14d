import pytest

from game.client.link_model import Conditions
from game.client.match_trace import Agreement
from game.logic.model.commands import Command, CommandKind
from server.referee.client import RefereeMode
from tests.network import start_match
from tests.server.faults import alter
from tools.simnet.network import VirtualNetwork


def traced(players, **request):
    network = VirtualNetwork(referee=RefereeMode.ON)
    nodes = start_match(network, players, **request)
    for node in nodes:
        node.client.match.trace.compares = True
        node.client.match.take_arrivals(None)  # as a window does
    return network, nodes, [node.client.match.trace for node in nodes]


@pytest.mark.parametrize(("sync", "waited_for"), [("optimistic", set()), ("strict", {5})])
def test_each_tick_says_whose_commands_it_held_and_who_was_waited_for(sync, waited_for):
    network, (_, slow), (trace, _) = traced(2, sync=sync)
    slow.up.conditions = slow.down.conditions = Conditions(delay_ms=200)
    slow.client.issue(Command(CommandKind.STOP))
    network.run(2)
    assert [record.commands for record in trace.ticks if record.commands] == [(5,)]
    assert {seat for record in trace.ticks for seat in record.waited_for} == waited_for
    assert trace.ticks[-1].bots == set(range(10)) - {0, 5}


def test_under_state_sync_a_client_traces_only_its_own_commands():
    network, nodes, traces = traced(2, sync="state")
    nodes[1].client.issue(Command(CommandKind.STOP))
    network.run(1.2)
    assert [[it.commands for it in trace.ticks if it.commands] for trace in traces] == [[], [(5,)]]
    assert traces[0].hash and traces[0].agreement is Agreement.UNKNOWN


def test_each_player_learns_on_which_side_of_a_desync_it_is():
    network, nodes, traces = traced(3)
    network.run(1.5)
    assert {(trace.agreement, trace.hash) for trace in traces} == {
        (Agreement.AGREED, traces[0].hash)
    }
    alter(nodes[2])
    assert network.run(2, until=lambda: all(it.agreement != Agreement.AGREED for it in traces))
    assert [it.agreement for it in traces] == [*[Agreement.OTHERS_DIFFER] * 2, Agreement.DIFFERS]
    assert network.run(3, until=lambda: all(it.agreement == Agreement.AGREED for it in traces))


def test_hashes_are_compared_only_on_request_and_with_those_who_report():
    network, nodes, (asking, other, _) = traced(3)
    other.compares, nodes[2].unplugged = False, True
    network.run(2.5)
    assert (asking.comparison.same, asking.comparison.different) == ((5,), ())
    assert other.hash
    assert other.agreement is Agreement.UNKNOWN
