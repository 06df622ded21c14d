"""Modes and closed seats through the relay, every sync scheme, prediction, rejoin and replays."""

from dataclasses import replace
from typing import get_args

import pytest

from game.client.client import Phase
from game.client.io.replay_writer import ReplayWriter
from game.logic.model.commands import Command, CommandKind, PracticeAction
from game.logic.rules import load_rules
from game.logic.scene_builder import build_scene
from game.presentation.mirror import Perspective
from game.presentation.prediction.modes import PredictMode
from game.protocol.limits import SyncScheme
from game.protocol.match_options import MatchOptions, team_seats
from game.protocol.messages import Configure, NoticeKind
from game.replay.format import load_replay
from game.replay.indexer import with_track
from game.replay.opened import open_for_viewing
from game.replay.resimulate import verify
from game.replay.store import ReplayStore
from server.referee.client import RefereeMode
from tests.network import enter, settle, start_match, topics
from tools.simnet.headless_viewer import HeadlessViewer
from tools.simnet.network import VirtualNetwork

# Two against one, in seats 1, 3 and 7, so that no hero's index is its seat.
SEATS = tuple({1: "bot", 3: "hard", 7: "bot"}.get(seat, "closed") for seat in range(10))
BRAWL = MatchOptions("brawl", seats=SEATS, handicap_percent=(20, 0))


def newest_scene(node):
    match = node.client.match
    return build_scene(match.world, []) if match.world else match.scene(match.tick)


def test_players_get_only_open_seats():
    network = VirtualNetwork()
    nodes = [enter(network, name, options=BRAWL) for name in ("Ann", "Bob", "Cat", "Dan")]
    assert [node.client.me.seat for node in nodes[:3]] == [1, 7, 3]
    assert "all 3 seats are taken" in nodes[3].client.failure
    assert network.relay.rooms["main"].listing().seats == 3


def test_closing_a_seat_moves_its_player_unless_no_other_is_left():
    network = VirtualNetwork()
    ann, bob, cat = (enter(network, name) for name in ("Ann", "Bob", "Cat"))
    for seats, kept in ((team_seats(1, 2), team_seats(1, 2)), (team_seats(1), team_seats(1, 2))):
        ann.client.send(Configure("normal", True, options=MatchOptions(seats=seats)))
        network.run(1)
        assert bob.client.room.options.seats == kept
        assert [node.client.me.seat for node in (ann, bob, cat)] == [0, 5, 6]


@pytest.mark.parametrize("sync", get_args(SyncScheme))
def test_an_uneven_brawl_is_played_rejoined_and_replayed(sync, tmp_path):
    network = VirtualNetwork()
    ann = enter(network, "Ann", players=2, sync=sync, options=BRAWL)
    writer = ReplayWriter(ann.client, ReplayStore(tmp_path))
    bob = enter(network, "Bob", players=2)
    ann.client.autoplay = bob.client.autoplay = True
    network.run(5)
    bob.dead = True
    bob = network.join(replace(bob.request, returning=True), load_rules(), "lan")
    assert network.run(10, until=lambda: bob.client.phase is Phase.LIVE)
    network.run(2)
    writer.close()
    assert sync == "state" or len(settle(network, [ann, bob])) == 1
    scene = newest_scene(bob)
    assert [hero.seat for hero in scene.heroes] == [1, 3, 7]
    assert scene.hero(7).level == 3 and any(scene.hero(7).items)

    (path,) = tmp_path.rglob("*.replay")
    replay = load_replay(path)
    assert [seat for seat, hero in enumerate(replay.about.heroes) if hero] == [1, 3, 7]
    assert sync == "state" or verify(replay).first_bad_tick is None
    opened = open_for_viewing(with_track(replay), path)
    assert opened.rules.terrain.spec == load_rules().maps["brawl"]
    assert any(opened.source.scene(60).hero(1).items)


def test_the_referee_settles_a_duel_of_brawl():
    network = VirtualNetwork(referee=RefereeMode.ON)
    ann, bob = start_match(network, 2, options=BRAWL)
    network.run(2)
    ann.client.match.world.by_seat[3].gold += 1
    network.run(6)
    assert len(settle(network, [ann, bob])) == 1
    assert NoticeKind.RESYNCED in topics(ann)


@pytest.mark.parametrize(
    ("sync", "predict"), [*(("optimistic", it) for it in PredictMode), ("state", "presentation")]
)
def test_each_prediction_and_the_mirror_find_the_own_hero(sync, predict):
    network = VirtualNetwork()
    _, bob = start_match(network, 2, link="wifi", sync=sync, options=BRAWL)
    viewer = HeadlessViewer(bob, PredictMode(predict))
    for frame in range(80):
        network.run(1 / 60)
        viewer.frame(Command(CommandKind.MOVE, 60_000, 20_000) if frame == 30 else None)
    assert viewer.place != bob.client.match.rules.terrain.spawn_points[7]
    shown = Perspective.of(7).view(viewer.view)
    assert [hero.seat for hero in shown.heroes] == [2, 6, 8]
    assert (shown.seat, shown.hero(2).unit) == (2, viewer.hero.id)


@pytest.mark.parametrize("sync", ["optimistic", "state"])
def test_practice_commands_travel_in_the_log(sync):
    network = VirtualNetwork()
    options = MatchOptions("practice", seats=team_seats(1))
    (ann,) = start_match(network, 1, hero="wren", sync=sync, options=options)
    ann.client.issue(Command(CommandKind.PRACTICE, slot=PracticeAction.HERO, target=0))
    ann.client.issue(Command(CommandKind.PRACTICE, slot=PracticeAction.LEVEL, target=9))
    network.run(1)
    hero = newest_scene(ann).hero(0)
    assert (hero.hero, hero.level) == (next(iter(load_rules().heroes)), 9)
