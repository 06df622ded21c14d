"""A mod's way from a room's owner to its guests, the referee and the workers."""

import random
import zlib
from itertools import pairwise

import pytest
from msgspec.structs import replace

from game.client.client import Phase
from game.client.io import mod_store
from game.client.join_request import JoinRequest
from game.client.mod_exchange import packed_mod_of
from game.io.home import home_folder
from game.logic.rules import Rules, load_rules
from game.protocol import discovery
from game.protocol.draft import DraftOptions
from game.protocol.handshake import Refusal
from game.protocol.log import Header, SeatHeader
from game.protocol.messages import ChooseRules, Configure, ModWanted, NoticeKind, Pick, StartNow
from game.version import LOGIC_VERSION
from server.referee import messages as r
from server.referee.client import RefereeMode
from server.referee.worker import Referee
from tests.network import enter, relay_match, send, settle, start_match, topics
from tools.simnet.network import VirtualNetwork


def with_art(rules, **changes):
    """Past every check, as a modified client could send it."""
    return Rules(replace(rules.files, mod=replace(rules.mod, **changes)), terrain=rules.terrain)


@pytest.fixture(scope="module")
def large(winter):
    """A mod that takes a few seconds to send."""
    rng = random.Random(1)
    items = {
        key: replace(item, text=replace(item.text, en=rng.randbytes(1400).hex()))
        for key, item in winter.items.items()
    }
    return Rules(replace(winter.files, items=items))


def host(network, rules, link="lan", **request):
    node = network.join(JoinRequest("Ann", seed=7, **request), rules, link)
    assert network.run(5, until=lambda: node.client.room)
    return node


def guest(network, name="Bob", link="lan", **request):
    node = network.join(JoinRequest(name, **request), load_rules(), link)
    assert network.run(10, until=lambda: node.client.room)
    return node


def all_live(network, *nodes, within_s=30):
    return network.run(within_s, lambda: all(it.client.phase is Phase.LIVE for it in nodes))


def test_a_guest_is_told_name_and_size_and_is_sent_nothing_until_it_agrees(winter):
    network = VirtualNetwork()
    ann, bob = host(network, winter, players=2, hero="sleet"), guest(network, players=2)
    network.run(3)
    assert bob.client.mods.offer == packed_mod_of(winter).info
    assert bob.client.stats.bytes_down < bob.client.mods.offer.size / 4
    assert relay_match(network) is None
    assert network.relay.rooms["main"].listing().mod == "new_mod"
    assert [it.lacks_mod for it in ann.client.room.members] == [False, True]

    bob.client.mods.accept()
    assert all_live(network, ann, bob, within_s=2)
    assert not any(it.lacks_mod for it in ann.client.room.members)
    assert bob.client.rules.packed == winter.packed
    assert bob.client.match.world.heroes[0].key == "sleet"
    assert len(settle(network, [ann, bob])) == 1


@pytest.mark.parametrize("killed_during", ["upload", "download"])
def test_it_arrives_through_loss_and_a_restart_of_the_relay(tmp_path, large, killed_during):
    network = VirtualNetwork(home=tmp_path)
    ann = host(network, large, "awful", players=2)
    bob = guest(network, link="awful", players=2, accept_mod=True)
    progress = []
    bob.client.after_pump.append(lambda: progress.append(bob.client.mods.progress))
    if killed_during == "download":
        assert network.run(60, until=lambda: bob.client.mods.progress > 0.5)
    assert bob.client.room.mod_complete == (killed_during == "download")
    network.kill_relay()
    network.run(1)
    network.start_relay()
    assert network.relay.rooms["main"].mod.complete == (killed_during == "download")
    assert all_live(network, ann, bob, within_s=90)
    assert bob.client.rules.packed == large.packed
    shown = [share for share in progress if share]
    assert shown == sorted(shown) and len(set(shown)) > 5


@pytest.mark.parametrize("sync", ["optimistic", "strict", "state"])
def test_a_latecomer_receives_it_from_a_restarted_relay_and_delays_no_frame(tmp_path, large, sync):
    network = VirtualNetwork(home=tmp_path)
    ann = host(network, large, players=1, hero="sleet", sync=sync)
    assert all_live(network, ann)
    network.kill_relay()
    network.start_relay()
    network.run(3)
    times = []
    ann.client.after_tick.append(lambda _: times.append(network.now))
    eye = guest(network, "Eye", "mobile", spectate=True, accept_mod=True)
    assert eye.client.match is None
    assert network.run(30, until=lambda: eye.client.match)
    assert eye.client.rules.digest == large.digest
    assert len(times) > 20
    assert max(later - earlier for earlier, later in pairwise(times)) < 0.075


def test_a_live_referee_without_the_mod_judges_by_it(winter):
    network = VirtualNetwork(referee=RefereeMode.LIVE)
    ann = host(network, winter, players=1, hero="sleet")
    assert all_live(network, ann)
    network.run(4)
    [session] = network.relay._deps.referee.sessions.values()
    assert session.keeps_up(ann.client.match.tick)
    assert ann.client.desyncs == 0


def test_the_referee_declines_a_broken_mod_and_goes_on():
    referee = Referee(load_rules(), print)
    header = Header(b"id", 1, (SeatHeader("", ""),) * 10, "easy", LOGIC_VERSION, b"other")
    referee.on_message(r.FollowRequest("main", header, b"\0", b"junk"))
    referee.on_message(r.DisputeRequest("main", header, 15, 0, bytes(15), None, b"", b"junk"))
    referee.work()
    assert referee.take_answers()[1:] == [r.Declined(b"id", 15)]
    assert not referee.busy


def test_the_owner_changes_the_mod_in_the_lobby_and_back(winter):
    network = VirtualNetwork()
    ann, bob = enter(network, "Ann"), guest(network, accept_mod=True)
    bob.client.send(Pick(1, "", True))
    bob.client.mods.choose(winter)
    network.run(1)
    assert ann.client.room.mod is None and bob.client.me.ready
    bob.client.mods.choose(load_rules())
    ann.client.mods.choose(winter)
    network.run(2)
    assert "sleet" in bob.client.rules.heroes and not bob.client.me.ready
    ann.client.mods.choose(load_rules())
    network.run(1)
    assert ann.client.rules is bob.client.rules is load_rules()
    refused = network.join(JoinRequest("Cy"), winter)
    network.run(1)
    assert refused.client.connection.refusal is Refusal.RULES


def test_a_guest_who_does_not_answer_holds_up_no_start(winter):
    network = VirtualNetwork()
    ann, bob = host(network, winter), guest(network)
    ann.client.send(StartNow())
    assert all_live(network, ann, within_s=2) and bob.client.match is None
    bob.client.mods.accept()
    assert all_live(network, bob, within_s=3)


def test_an_owner_who_leaves_before_it_is_sent_takes_it_along(large):
    network = VirtualNetwork()
    ann, bob = host(network, large), guest(network, accept_mod=True)
    ann.leave()
    network.run(1)
    assert (bob.client.room.mod, bob.client.mods.missing) == (None, False)


def test_a_mod_of_only_art_is_not_needed_to_play(winter):
    art = replace(winter.mod, figures={"wren": winter.mod.figures["sleet"]}, icons={}, effects={})
    network = VirtualNetwork()
    ann = host(network, Rules(replace(load_rules().files, mod=art)), players=2)
    bob = guest(network, players=2)
    assert all_live(network, ann, bob) and bob.client.mods.offer


def test_it_is_kept_for_a_return_under_a_name_that_it_did_not_choose(winter):
    rules = with_art(winter, name="../../keys/player")
    network = VirtualNetwork()
    host(network, rules, players=2)
    bob = guest(network, players=2, accept_mod=True, hero="sleet")
    bob.client.mods.store = mod_store.store
    assert all_live(network, bob)
    stored = [path for path in home_folder().rglob("*") if path.is_file()]
    assert stored == [home_folder() / "received-mods" / f"{bob.client.room.mod.id.hex()}.mod"]

    bob.dead = True
    again = network.join(JoinRequest("Bob", hero="sleet", returning=True), load_rules())
    again.client.mods.find_stored = mod_store.find_stored
    assert all_live(network, again, within_s=2)
    stored[0].write_bytes(zlib.compress(load_rules().packed))
    assert mod_store.find_stored(again.client.room.mod) is None


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"icons": {"sleet_q": '<svg><image href="a.png"/></svg>'}}, "cannot have <image>"),
        ({"icons": {"lock": "<svg/>"}}, "named by the key of"),
        ({"figures": {"sleet": "x" * 600_000}}, "at most 524,288 bytes"),
    ],
)
def test_a_guest_refuses_a_mod_that_breaks_a_rule_and_keeps_nothing(winter, changes, cause):
    network = VirtualNetwork()
    host(network, with_art(winter, **changes))
    bob, kept = guest(network, accept_mod=True), []
    bob.client.mods.store = kept.append
    network.run(2)
    assert cause in bob.client.failure and not kept


def test_asking_without_end_drops_only_that_guest(winter):
    network = VirtualNetwork()
    ann, bob = host(network, winter), guest(network)
    network.run(1)
    token = bob.client.connection.codec.token
    for _ in range(400):
        bob.client.connection.send(ModWanted(bob.client.room.mod, 0))
    assert network.run(3, until=lambda: token not in network.relay.sessions)
    assert ann.client.phase is Phase.LOBBY


def test_the_rules_cannot_change_during_a_match(winter):
    network = VirtualNetwork()
    [ann] = start_match(network, 1)
    ann.client.connection.send(ChooseRules(winter.digest, packed_mod_of(winter).info))
    network.run(1)
    listing = discovery.pack_reply(bytes(8), b"", [network.relay.rooms["main"].listing()])
    assert discovery.unpack_reply(listing)[1].rooms[0].mod == ""


def test_a_draft_counts_the_heroes_of_the_mod_that_was_chosen_after_it(winter):
    network, shipped = VirtualNetwork(), load_rules()
    ann = host(network, shipped)
    send(ann, Configure("normal", True, draft=DraftOptions(30, 1, len(shipped.heroes))))
    for rules in (winter, shipped):
        ann.client.mods.choose(rules)
        network.run(0.5)
        assert ann.client.room.draft_options == DraftOptions(30, 1, len(rules.heroes))


def test_a_draft_that_has_just_begun_is_resumed_with_its_mod(winter, tmp_path):
    network = VirtualNetwork(home=tmp_path)
    ann = host(network, load_rules())
    send(ann, Configure("normal", True, draft=DraftOptions(30, 1, 20)), 0.7)
    ann.client.mods.choose(winter)
    ann.client.send(StartNow())
    assert network.run(1, until=lambda: network.relay.rooms["main"].lobby.draft)
    network.kill_relay()
    network.start_relay()
    assert network.relay.rooms["main"].mod.complete
    network.kill_relay()


def test_under_state_sync_rules_that_the_workers_lack_are_refused_and_the_room_stays(winter):
    network = VirtualNetwork(rules=winter)
    ann = host(network, winter, sync="state")
    ann.client.mods.choose(load_rules())
    network.run(3)
    assert (ann.client.phase, ann.client.room.rules_digest) == (Phase.LOBBY, winter.digest)
    assert topics(ann)[-1] is NoticeKind.WORKER_RULES


def test_a_start_without_a_guest_is_taken_back_by_a_change_of_the_options(large):
    network = VirtualNetwork()
    ann, bob = host(network, load_rules()), guest(network)
    ann.client.mods.choose(large)
    send(ann, StartNow(), then_s=0.1)  # it waits for the upload
    send(ann, Configure("hard", True), then_s=5)
    assert bob.client.room.mod_complete and relay_match(network) is None
