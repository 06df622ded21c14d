"""Simulation workers on the virtual clock: replacement, fairness and capacity."""

import itertools

from game.client.client import Phase
from game.logic.rules import load_rules
from game.protocol.handshake import Refusal
from game.protocol.messages import Configure, NoticeKind
from server.simulation import match_simulation
from server.sync.state import MAX_WORKER_LAG_TICKS
from tests.network import enter, relay_match, start_match, topics
from tools.simnet.network import VirtualNetwork
from tools.simnet.view_oracle import ViewOracle


def test_a_killed_worker_is_replaced_and_no_tick_is_lost():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, sync="state")
    views = []
    node.client.after_tick.append(lambda match: views.append(match.newest))
    network.run(5)
    network.workers[0].crash()
    network.run(2)
    oracle = ViewOracle(network, load_rules())
    assert {b.tick - a.tick for a, b in itertools.pairwise(views)} == {0, 1}
    assert all(view == oracle.view(view.tick, 0) for view in views)
    assert views[-1].tick >= relay_match(network).frames.tick - 1
    assert node.report.longest_wait_s < 0.7


def test_a_keyframe_that_cannot_be_loaded_costs_only_a_run_from_the_start():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, sync="state")
    network.run(2.5)
    session = network.relay.rooms["main"].host._live
    session._keyframe = session._keyframe[0], b"spoilt"
    network.workers[0].crash()
    network.run(2)
    match = node.client.match
    assert match.tick >= relay_match(network).frames.tick - 1 > 3 * 15
    assert match.newest == ViewOracle(network, load_rules()).view(match.tick, 0)


def test_a_match_stands_still_for_a_stuck_worker_until_that_is_replaced():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, sync="state")
    network.run(1)
    (worker,) = network.workers
    worker.jobs.work, worker.step_s = lambda: None, 0.1
    network.run(2.5)
    assert relay_match(network).frames.tick == node.client.match.tick + MAX_WORKER_LAG_TICKS
    worker.step_s = 0.001
    network.run(2)
    assert node.client.match.tick >= relay_match(network).frames.tick - 1 > 2 * 15


def test_the_rooms_of_a_killed_worker_move_to_another_at_once():
    network = VirtualNetwork(workers=2)
    nodes = [start_match(network, 1, sync="state", room=room)[0] for room in "ab"]
    assert [len(worker.jobs.simulations) for worker in network.workers] == [1, 1]
    network.run(1)
    network.workers[0].kill()
    network.run(1)
    assert max(node.report.longest_wait_s for node in nodes) < 0.2


def test_a_room_with_a_long_backlog_delays_no_other():
    network = VirtualNetwork()
    (slow,), (other,) = (start_match(network, 1, sync="state", room=room) for room in "ab")
    network.run(8)
    host, (worker,) = network.relay.rooms["a"].host, network.workers
    worker.step_s, host._live._keyframe = 0.01, None  # over a second of work
    host._live.close()
    network.run(3)
    assert slow.report.longest_wait_s > 1
    assert other.report.longest_wait_s < 0.09
    assert slow.client.match.tick >= relay_match(network, "a").frames.tick - 1


def test_an_error_in_the_logic_ends_only_its_own_match(monkeypatch):
    network = VirtualNetwork()
    (doomed,), (other,) = (start_match(network, 1, sync="state", room=room) for room in "ab")
    broken, step = network.workers[0].jobs.simulations[0].world, match_simulation.step
    monkeypatch.setattr(
        match_simulation, "step", lambda world, frame: step(world is not broken and world, frame)
    )
    network.run(13)
    assert NoticeKind.SIMULATION_FAILED in topics(doomed)
    assert "could not run it" in doomed.client.failure
    assert other.client.match.tick > 12 * 15


def test_a_room_past_capacity_is_refused_with_the_reason_until_another_closes():
    network = VirtualNetwork()
    network.relay._deps.workers.capacity = 1
    first = enter(network, "Ann", room="a", sync="state")
    refused = enter(network, "Bob", room="b", sync="state").client
    assert refused.connection.refusal is Refusal.NO_WORKER
    assert "limit of 1 rooms" in refused.failure
    assert enter(network, "Cy", room="a").client.phase is Phase.LOBBY

    owner = enter(network, "Di", room="c")
    owner.client.send(Configure("normal", True, "state"))
    network.run(0.5)
    assert (owner.client.room.sync, topics(owner)[-1]) == ("optimistic", NoticeKind.NO_WORKER)
    first.client.send(Configure("normal", True, "strict"))
    network.run(0.5)
    owner.client.send(Configure("normal", True, "state"))
    network.run(0.5)
    assert owner.client.room.sync == "state"


def test_other_rules_than_the_workers_are_refused_even_if_they_came_first(hasty_rules):
    network = VirtualNetwork(rules=hasty_rules)
    assert "--rules" in enter(network, "Ann", sync="state").client.failure
    network.relay._deps.workers.rules_digest = None  # as while the first worker starts
    network.workers[0].crash()
    early = enter(network, "Bob", room="early", sync="state", players=1).client
    network.run(4)
    assert early.connection.refusal is Refusal.WORKER_RULES


def test_players_are_told_why_if_a_relay_without_workers_resumes_their_match(tmp_path):
    network = VirtualNetwork(home=tmp_path)
    (node,) = start_match(network, 1, sync="state")
    network.kill_relay()
    network._worker_count = 0
    network.start_relay()
    network.run(5)
    assert "no simulation workers" in node.client.failure
    network.kill_relay()
