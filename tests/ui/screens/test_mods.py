"""Choosing a mod in the lobby and being offered one, against a real relay on the loopback."""

import shutil

from game.client.io.discovery import Route
from game.client.io.hosting import start_private_relay
from game.client.io.udp_client import connect
from game.client.join_request import JoinRequest
from game.logic.rules import load_rules
from game.protocol.address import HostPort
from game.render import mod_art
from game.ui.screens.lobby import LobbyScreen
from game.ui.screens.mod_offer import ModOfferScreen
from tools.mod import TEMPLATE


def test_the_lobby_offers_the_home_folders_mods_and_survives_a_broken_one(start_game, home):
    (home / "mods/Broken").mkdir(parents=True)
    shutil.copytree(TEMPLATE, home / "mods/Winter")
    player = start_game()
    player.click("play")
    player.wait_for(LobbyScreen)
    for key in ("options", "mods", "mod.1"):
        player.click(key)
    assert player.screen._mods._error.startswith("Broken: expected a mod")
    player.click("mod.2")
    player.wait_until(lambda: "hero.sleet" in player.widgets)
    assert mod_art.shown().name == player.client.room.mod.name == "Winter"
    player.click("leave")
    assert not mod_art.shown().figures


def test_a_guest_agrees_to_the_rooms_mod_and_can_pick_its_hero(start_game, lan):
    player, relay = start_game(), start_private_relay()
    ann = connect(relay.own_address, JoinRequest("Ann"), load_rules(TEMPLATE))
    ann.client.mods.store = lambda _: None  # she shares the player's home folder
    player.others.append(ann)
    lan.append(Route("127.0.0.1", HostPort("127.0.0.1", relay.port)))
    player.click("join")
    player.wait_until(lambda: "game.0" in player.widgets)
    player.click("join")
    player.wait_for(ModOfferScreen)
    player.click("accept")
    player.wait_for(LobbyScreen)
    player.click("hero.sleet")
    player.wait_until(lambda: ann.client.room.members[-1].hero == "sleet")
