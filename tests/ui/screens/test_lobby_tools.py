"""The lobby's tools, the choice of a seat and the result screen, on the virtual network."""

import pygame
import pytest
from msgspec.structs import replace

from game.client.client import Phase
from game.client.join_request import JoinRequest
from game.logic.rules import Rules, load_rules
from game.presentation.presenter import Presenter
from game.protocol import messages as m
from game.protocol.draft import DraftOptions
from game.protocol.match_options import MatchOptions
from game.ui.app import App
from game.ui.match.screen import MatchScreen
from game.ui.room_session import JoinResult, RoomSession
from game.ui.screens.lobby_teams import seat_box
from game.ui.screens.seat_choice import SeatChoice
from tests.network import enter, send, start_match
from tests.ui.player import Player
from tools.scenarios.window_player import VirtualUdpClient
from tools.simnet.network import VirtualNetwork


class VirtualPlayer(Player):
    def run_frames(self, frames=2):
        for _ in range(frames):
            self.network.run(0.1)
            self.app.frame()


@pytest.fixture
def network():
    return VirtualNetwork()


@pytest.fixture
def open_room(home, network, monkeypatch):
    monkeypatch.setattr("game.ui.room_session.load_ahead", lambda *_: iter(()))
    monkeypatch.setattr("game.ui.match.preload.match_images", lambda *_: ())
    monkeypatch.setattr("game.ui.app.gc.collect", lambda: None)
    player = VirtualPlayer(App((960, 540), clock=lambda: network.now))
    player.network = network

    def open_(node, invite=()):
        joined = JoinResult(VirtualUdpClient(node), invite)
        player.app.session = RoomSession(player.app, joined, Presenter, pytest.fail, pytest.fail)
        player.app.session.pump()
        player.run_frames()
        return player

    pygame.event.clear()
    yield open_
    player.app.close()


def test_the_owner_sets_up_a_match_and_a_quick_click_undoes_no_earlier_one(network, open_room):
    ann, bob, _ = enter(network, "Ann", link="mobile"), enter(network, "Bob"), enter(network, "Cat")
    network.run(1)
    player = open_room(ann)
    assert not player.widgets["size.1"].is_enabled
    for key in ("mode.brawl", "size.3", "options", "handicap.1.20", "picking.random"):
        player.click(key)
    for seat, kind in ((2, "hard"), (7, "closed")):
        middle = player.screen.canvas.rect(seat_box(seat)).center
        player.post(pygame.MOUSEMOTION, pos=middle, rel=(0, 0), buttons=(0, 0, 0))
        player.click(f"seat.{seat}.{kind}")
    network.run(2)
    seats = ("bot", "bot", "hard", "closed", "closed", "bot", "bot", *["closed"] * 3)
    assert bob.client.room.options == MatchOptions("brawl", "", seats, True, (0, 20))


def test_heroes_are_filtered_and_searched_and_a_spell_is_chosen(network, open_room):
    ann, bob = enter(network, "Ann"), enter(network, "Bob")
    player, heroes = open_room(ann), ann.client.rules.heroes

    def shown():
        return {key[5:] for key in player.widgets if key.startswith("hero.")} - {""}

    assert (shown(), player.app.text_input.field) == (set(heroes), None)
    player.click("role.tank")
    assert shown() == {key for key, hero in heroes.items() if hero.role == "tank"}
    player.click("role.all")
    player.click("search")
    player.type("露米")
    assert shown() == {"lumi"}
    player.press("RETURN")
    player.click("spell.purify")
    assert (shown(), player.app.text_input.field) == (set(heroes), None)
    assert (bob.client.room.members[0].hero, bob.client.room.members[0].spell) == ("lumi", "purify")


def test_more_heroes_than_fit_are_on_pages(network, open_room):
    files = load_rules().files
    more = {f"wren{n}": replace(files.heroes["wren"], key=f"wren{n}", art="wren") for n in range(9)}
    rules = Rules(replace(files, heroes=files.heroes | more), terrain=load_rules().terrain)
    node = network.join(JoinRequest("Ann"), rules)
    network.run(1)
    player, pages = open_room(node), []
    for _ in range(3):
        pages.append({key[5:] for key in player.widgets if key.startswith("hero.")})
        player.click("page.1")
    assert pages[0] ^ pages[1] == {*rules.heroes, ""} and pages[2] == pages[0]


def test_a_guest_has_only_heroes_and_is_warned_off_a_team_mates(network, open_room):
    ann, _, cat = (enter(network, name) for name in ("Ann", "Bob", "Cat"))
    send(ann, m.Pick(0, "wren", False))
    player = open_room(cat)
    tools = {key for key in player.widgets if not key.startswith(("hero.", "role.", "spell."))}
    assert tools == {"team.1", "search", "chat", "options", "leave", "ready"}
    player.click("hero.wren")
    lobby = player.screen.lobby
    assert [mate.name for mate in lobby.same_hero(lobby.me, "wren")] == ["Ann"]
    player.click("team.1")
    assert not lobby.same_hero(lobby.me, "wren")


def test_a_solo_lobby_offers_neither_a_scheme_nor_a_draft(network, open_room):
    player = open_room(enter(network, "Ann"), invite=None)
    player.click("options")
    assert "picking.random" in player.widgets
    assert not {"syncs", "picking.draft", "shuffle"} & player.widgets.keys()


def test_a_draft_from_the_first_ban_to_the_match_without_an_idle_guest(network, open_room):
    ann, bob, _ = (enter(network, name) for name in ("Ann", "Bob", "Idle"))
    player = open_room(ann)
    for key in ("options", "picking.draft", "turn.15", "ready"):
        player.click(key)
    assert bob.client.room.draft_options == DraftOptions(15, 1, len(ann.client.rules.heroes))
    send(bob, m.Pick(1, "", True))
    for key in ("start_now", "hero.wren", "lock_in"):
        player.click(key)
    assert "hero.wren" not in player.widgets and not player.widgets["lock_in"].is_enabled
    send(bob, m.LockIn(1, ""))
    for key in ("hero.ursk", "lock_in", "hero.bolt"):
        player.click(key)
    send(bob, m.LockIn(3, "lumi"))
    header = ann.client.match.header
    assert (header.options.banned, header.seats[0].hero) == (("wren",), "ursk")


@pytest.mark.parametrize(("sync", "players"), [("optimistic", 2), ("state", 1), ("state", 2)])
def test_a_latecomer_chooses_a_bots_hero(network, open_room, sync, players):
    *_, last = start_match(network, players, sync=sync, seed=None)
    late = enter(network, "Late", choose_seat=True)
    player = open_room(late)
    player.run_frames(5)
    assert isinstance(player.screen, SeatChoice) and "seat.0" not in player.widgets
    player.click("seat.8")
    player.click("play")
    if (sync, players) == ("state", 2):
        assert isinstance(player.screen, MatchScreen) and late.client.match.seat is None
        send(last, m.ShareView(late.client.me.id))
    assert network.run(5, until=lambda: late.client.match.seat == 8)
    player.wait_until(lambda: late.client.phase is Phase.LIVE)
    assert isinstance(player.screen, MatchScreen) and player.screen.perspective.mirrored
