"""State sync between real clients, the relay and a worker."""

import itertools

import pytest

from game.client.client import Phase
from game.client.io.replay_writer import ReplayWriter
from game.client.io.take_over import fork_replay
from game.client.link_model import Conditions
from game.errors import LanestepError
from game.logic.model.commands import Command, CommandKind
from game.logic.rules import load_rules
from game.protocol.messages import Configure, Pause, Pick, Rematch
from game.replay.format import load_replay
from game.replay.indexer import with_track
from game.replay.replay_source import ReplaySource
from game.replay.resimulate import verify
from game.replay.store import ReplayStore
from server.sync.input_buffer import MAX_HOLD_TICKS, InputBuffer
from tests.network import commands_in, enter, frames_of, join, relay_match, start_match
from tools.simnet.network import VirtualNetwork
from tools.simnet.view_oracle import ViewOracle


def watch(node):
    """A list that grows with each view that the client decodes."""
    views = []
    node.client.after_tick.append(lambda match: views.append(match.newest))
    return views


def click(network, node, x):
    node.client.issue(Command(CommandKind.MOVE, x, 20_000), network.now)
    node.pump()


def test_on_an_awful_link_every_view_comes_once_in_order_and_team_mates_agree():
    network = VirtualNetwork(3)
    nodes = start_match(network, 3, "awful", sync="state")
    views, oracle = watch(nodes[1]), ViewOracle(network, load_rules())
    nodes[1].client.autoplay = True
    for node in nodes:
        node.client.last_tick = 120
    assert network.run(20, until=lambda: all(node.client.finished for node in nodes))
    network.run(2)
    assert views == [oracle.view(tick, 1) for tick in range(views[0].tick, 121)]
    azure, ember, mate = (node.report.summary() for node in nodes)
    assert azure["hash"] == mate["hash"] != ember["hash"]
    logged = commands_in(relay_match(network).frames.data, 5)
    assert ember["commands_sent"] == ember["commands_applied"] == len(logged) > 20


@pytest.mark.parametrize("delay_ms", [1, 60, 250])
def test_commands_run_on_the_tick_that_they_are_stamped_for_with_little_slack(delay_ms):
    network = VirtualNetwork()
    (node,) = start_match(network, 1, Conditions(delay_ms, delay_ms / 10), sync="state")
    network.run(2)
    match, stamps = node.client.match, []
    for number in range(12):
        click(network, node, 20_000 + 100 * number)
        stamps.append(match.unconfirmed()[-1].tick)
        network.run(0.11)
    network.run(1)
    frames = enumerate(frames_of(relay_match(network).frames.data), 1)
    assert [tick for tick, frame in frames for _, it in frame if type(it) is bytes] == stamps
    assert abs(match.stream.clock.slack_ticks) < 1
    assert not match.unconfirmed()


def test_the_lead_follows_a_link_that_changes_and_a_pause_leaves_it_right():
    network = VirtualNetwork()
    (node,) = start_match(network, 1, sync="state")

    def lead_after(seconds):
        network.run(seconds)
        return node.client.match.command_tick(network.now) - relay_match(network).frames.tick

    assert lead_after(1) < 1.3
    node.up.conditions = Conditions(delay_ms=200)
    assert 3 < lead_after(3) < 4.5
    node.up.conditions = Conditions(delay_ms=1)
    assert lead_after(6) < 1.5
    node.client.send(Pause(True))
    network.run(20)
    node.client.send(Pause(False))
    assert 0 < lead_after(0.5) < 1.5


def test_the_input_buffer_holds_no_command_for_long_and_takes_each_once():
    buffer = InputBuffer(taken=7)
    buffer.take(6, [b"\0\0old", b"\0\x70far", b"\0\0late"], open_tick=100, now=0)
    buffer.take(7, [b"\0\x70far", b"\0\0late", b"\0\0"], open_tick=100, now=0)
    assert buffer.release(99 + MAX_HOLD_TICKS) == []
    assert [it.data for it in buffer.release(100 + MAX_HOLD_TICKS)] == [b"far", b"late"]


def test_a_crashed_client_is_live_again_with_one_full_view():
    network = VirtualNetwork()
    ann, _ = start_match(network, 2, sync="state")
    network.run(2)
    ann.dead = True
    back = join(network, "p0", Conditions(delay_ms=50), returning=True)
    views = watch(back)
    assert network.run(5, until=lambda: back.client.connection.open)
    assert network.run(0.1, until=lambda: back.client.phase is Phase.LIVE)
    assert views[0] == ViewOracle(network, load_rules()).view(views[0].tick, 0)


def test_what_does_not_fit_a_datagram_is_split_and_put_together_in_any_order(monkeypatch):
    monkeypatch.setattr("server.sync.update_sender.MAX_PAYLOAD", 7)
    network = VirtualNetwork()
    (node,) = start_match(network, 1, "mobile", sync="state")
    network.run(2)
    match = node.client.match
    assert match.tick > 20
    assert match.newest == ViewOracle(network, load_rules()).view(match.tick, 0)


@pytest.mark.parametrize(("outage_s", "skips"), [(2, 0), (8, 1)])
def test_a_short_outage_loses_no_tick_and_a_long_one_skips_to_a_full_view(outage_s, skips):
    network = VirtualNetwork()
    ann, _ = start_match(network, 2, sync="state")
    views = watch(ann)
    network.run(1)
    ann.unplugged = True
    network.run(outage_s)
    ann.unplugged = False
    network.run(1)
    assert sum(b.tick != a.tick + 1 for a, b in itertools.pairwise(views)) == skips
    assert views[-1].tick >= relay_match(network).frames.tick - 1


def test_a_restarted_relay_carries_on_from_its_keyframe_and_loses_no_command(home, monkeypatch):
    monkeypatch.setattr("server.match.match.CHECKPOINT_TICKS", 45)
    network = VirtualNetwork(home=home)
    (node,) = start_match(network, 1, sync="state")
    match, oracle = node.client.match, ViewOracle(network, load_rules())
    network.run(4)
    click(network, node, 30_000)
    network.kill_relay()
    network.run(1)
    network.start_relay()
    assert relay_match(network).keyframes.offer
    network.run(3)
    assert node.client.match is match and match.tick > 5 * 15
    assert match.newest == oracle.view(match.tick, 0)
    assert len(commands_in(relay_match(network).frames.data, 0)) == 1


def recording(network, name, store, **request):
    node = join(network, name, "wifi", sync="state", **request)
    writer = ReplayWriter(node.client, store)
    node.client.after_pump.append(lambda: writer.update(network.now))
    return node, writer


def test_a_replay_has_the_teams_views_with_a_gap_where_its_recorder_was_away(home):
    network, store = VirtualNetwork(), ReplayStore(home)
    start_match(network, 1, sync="state", seed=None)
    oracle = ViewOracle(network, load_rules())
    for _ in range(2):
        network.run(1)
        node, writer = recording(network, "Ann", store)
        network.run(1.5)
        node.dead = True
        writer.close()
    (listing,) = store.listings()
    replay = with_track(load_replay(listing.path))
    source, last = ReplaySource(replay, listing.path), node.client.match.tick
    assert (replay.about.header.seed, replay.log, replay.last_tick) == (0, b"", last)
    assert source.scene(last).units == oracle.view(last, 1).units
    first, second = replay.track
    assert source.next_recorded(first.last_tick + 1) == second.first_tick > first.last_tick + 5
    with pytest.raises(LanestepError, match="needs the match's log"):
        verify(replay)


def test_after_a_surrender_the_replay_is_whole_and_the_room_plays_again(hasty, home):
    network, store = VirtualNetwork(), ReplayStore(home)
    (ann, writer), (bob, _) = (recording(network, it, store, players=2) for it in ("Ann", "Bob"))
    network.run(2)
    header = relay_match(network).header
    bob.client.issue(Command(CommandKind.SURRENDER, slot=1))
    assert network.run(5, until=lambda: ann.client.phase is bob.client.phase is Phase.ENDED)
    assert ann.client.match.winner == ann.client.match.team
    assert ann.client.match.gold_history
    ann.client.send(Rematch())
    assert network.run(2, until=lambda: ann.client.phase is bob.client.phase is Phase.LOBBY)
    writer.close()
    replay = load_replay(writer.path)
    assert (replay.about.header, replay.cut) == (header, False)
    assert verify(replay)[2:4] == (ann.client.match.team, None)
    assert with_track(replay).track[0].first_tick == 0
    assert fork_replay(replay, 10, 3, "Ann", bytes(32)).log.startswith(replay.log[:10])
    for node in (ann, bob):
        node.client.send(Pick(0, "", True))
    assert network.run(2, until=lambda: ann.client.phase is bob.client.phase is Phase.LIVE)


def test_a_delayed_spectator_sees_the_end_though_the_players_leave_at_once(hasty):
    network = VirtualNetwork()
    ann = enter(network, "Ann", sync="state")
    ann.client.send(Configure("normal", True, spectator_delay_s=10))
    ann.client.send(Pick(0, "", True))
    spectator = enter(network, "Eye", spectate=True).client
    network.run(11)
    ann.client.issue(Command(CommandKind.SURRENDER, slot=1))
    assert network.run(5, until=lambda: ann.client.phase is Phase.ENDED)
    ann.leave()
    assert network.run(12, until=lambda: spectator.phase is Phase.ENDED)
