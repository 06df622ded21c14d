"""Every screen is drawn over arbitrary legal names, chat, rules and window sizes, in both
languages, while another program holds the clipboard.

LANESTEP_SCREEN_SEEDS=200 runs more cases, and at sizes up to 4K.
"""

import importlib
import inspect
import os
import pkgutil
import random
from types import SimpleNamespace

import pygame
import pytest
from msgspec.structs import replace
from pygame_gui import UI_BUTTON_PRESSED

import game.ui
from game.client.client import Phase
from game.client.io.discovery import LanGame
from game.client.join_request import JoinRequest
from game.logic.model.commands import Command, CommandKind
from game.logic.rules import Rules, load_rules
from game.logic.state.stats import refresh
from game.presentation.presenter import Presenter
from game.protocol.address import HostPort
from game.protocol.discovery import RoomListing
from game.protocol.limits import MAX_CHAT
from game.protocol.log import SeatHeader
from game.protocol.messages import Pause, Pick, RoomPhase, Say
from game.render.terrain.ground import ground_of
from game.replay.format import pack_replay
from game.replay.indexer import with_track
from game.replay.store import ReplayStore
from game.ui.app import App, Screen
from game.ui.error_handler import handle_error
from game.ui.keys import SCANCODES
from game.ui.match.screen import OUTCOME_S
from game.ui.navigator import Navigator
from game.ui.room_session import JoinResult, RoomSession
from game.ui.screens.failure import FailureScreen
from game.ui.screens.mod_offer import ModOfferScreen
from game.ui.screens.seat_choice import SeatChoice
from game.ui.screens.waiting import WaitingScreen
from game.ui.text_field import TextField
from game.ui.texts import LANGUAGE_NAMES
from tests.ui.arbitrary import ZERO_WIDTH, any_name, any_rules, any_size, any_text
from tests.ui.match.driver import VirtualUdpClient
from tools.mod import TEMPLATE
from tools.simnet.network import VirtualNetwork
from tools.simulate import record_match

SEEDS = int(os.environ.get("LANESTEP_SCREEN_SEEDS", 2))
ITEM_COUNTS = (0, 80, 1, 20, 300)
WIDE_ITEMS = ("ruby", "item_40", "item_48")  # part of many items, or made of many


def screen_classes():
    """Each class in `game.ui` that has the methods of `Screen` and can be made."""
    methods = [name for name in vars(Screen) if not name.startswith("_")]
    found = pkgutil.walk_packages(game.ui.__path__, "game.ui.")
    return {
        kind
        for module in (importlib.import_module(info.name) for info in found)
        for _, kind in inspect.getmembers(module, inspect.isclass)
        if all(hasattr(kind, method) for method in methods) and not inspect.isabstract(kind)
    } - {Screen}


class Tour:
    """Visits the screens as a player would, on the virtual network and its clock."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.largest = (960, 540) if seed < 2 else rng.choice(((1280, 1024), (3840, 2160)))
        self.rules = any_rules(rng, ITEM_COUNTS[seed % len(ITEM_COUNTS)])
        self.network = VirtualNetwork()
        self.app = app = App(self.largest, clock=lambda: self.network.now)
        app.window.minimum_size = (1, 1)
        language = list(LANGUAGE_NAMES)[seed % len(LANGUAGE_NAMES)]
        app.apply(replace(app.settings, name=any_name(rng), language=language))
        self.navigator = Navigator(app, Presenter, self.rules)
        self.drawn = set()

    @property
    def screen(self):
        return self.app.screens[-1]

    def frame(self, seconds=0.05):
        self.network.run(seconds)
        self.app.frame()
        self.drawn.update(map(type, self.app.screens))

    def resize(self):
        self.app.window.size = any_size(self.rng, self.largest)
        self.frame()

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))

    def key(self, name, kinds=(pygame.KEYDOWN, pygame.KEYUP), mod=0):
        for kind in kinds:
            self.post(kind, key=pygame.key.key_code(name), scancode=SCANCODES[name], mod=mod)

    def point(self, rect):
        self.post(pygame.MOUSEMOTION, pos=rect.center, rel=(0, 0))
        self.frame()

    def push(self, key):
        """Not by a click, which in a tiny window may hit a neighbour."""
        self.screen.widgets.elements[key].on_self_event(UI_BUTTON_PRESSED, {})
        self.post(pygame.USEREVENT)
        self.frame()

    def type(self):
        """Into whatever has the focus: typed, edited, and then composed by an input method."""
        self.post(pygame.TEXTINPUT, text=any_text(self.rng, MAX_CHAT))
        for letter in "AXCV":
            self.key(letter, mod=pygame.KMOD_LCTRL)
        self.post(pygame.TEXTINPUT, text=any_text(self.rng, 30))
        for _ in range(4):
            self.key(self.rng.choice(("LEFT", "HOME", "END", "BACKSPACE", "DELETE")))
        self.post(pygame.TEXTEDITING, text=any_text(self.rng, 30))
        self.frame()
        self.post(pygame.TEXTINPUT, text=any_text(self.rng, 5))

    def fill_in_page(self):
        self.frame()
        for key, element in list(self.screen.widgets.elements.items()):
            if isinstance(element, TextField):
                self.screen.widgets.focus(key)
                self.frame()
                self.type()
                self.frame()

    def hover_hud(self, count):
        regions = self.screen.renderer.canvas.regions
        regions = [region for region in regions if region.tip]
        for region in self.rng.sample(regions, min(count, len(regions))):
            self.point(region.rect)

    def menus(self):
        app, back = self.app, self.navigator.menu
        back()
        self.resize()
        entries = self.screen._entries
        for entry in ("host", "join", "settings"):
            entries[entry]()
            self.fill_in_page()
        self.mod_offer()
        app.show(WaitingScreen(app, back, any_text(self.rng, 100)))
        self.frame()
        app.show(FailureScreen(app, back, "", any_text(self.rng, 300), back))
        self.frame()
        self.navigator.offer_tutorial()
        back()
        self.frame()
        self.navigator._after_tutorial(self.rng.random() < 0.5)
        self.frame()
        handle_error(app, back, ValueError())
        self.frame()

    def mod_offer(self):
        rules, room = load_rules(TEMPLATE), "with a mod"
        named = Rules(replace(rules.files, mod=replace(rules.mod, name=any_name(self.rng))))
        for name, own in (("Ann", named), ("Bob", load_rules())):
            node = self.network.join(JoinRequest(name, room), own)
            assert self.network.run(5, until=lambda node=node: node.client.room)
        self.app.show(ModOfferScreen(self.app, pytest.fail, node.client))
        self.frame()
        self.push("accept")
        self.frame(0.2)

    def lobby(self):
        rng, app, network, room = self.rng, self.app, self.network, any_name(self.rng)
        self.clients = []
        for number in range(3):
            request = JoinRequest(any_name(rng), room, spectate=number == 2, seed=rng.randrange(99))
            node = network.join(request, self.rules, seat_id=rng.randbytes(16))
            assert network.run(5, until=lambda node=node: node.client.phase is Phase.LOBBY)
            self.clients.append(node.client)
            if number == 0 or (number == 2 and self.largest != (960, 540) and rng.random() < 0.3):
                joined = JoinResult(VirtualUdpClient(node), (any_text(rng, 60),))
        app.session = RoomSession(app, joined, Presenter, pytest.fail, pytest.fail)
        self.chat()
        self.resize()
        self.fill_in_page()
        self.push("copy")
        self.push("options")
        self.push("syncs")
        self.screen.widgets.focus(None)
        self.key("ESCAPE")
        self.frame()
        assert "search" in self.screen.widgets.elements, "Esc closes the Sync panel"
        self.key("ESCAPE")
        self.frame()
        assert "hero." in self.screen.widgets.elements, "and then clears the search"
        for hero in rng.sample(list(self.rules.heroes), 2):
            self.push(f"hero.{hero}")
            for ability in range(5):
                self.push(f"ability.{ability}")
        for team, client in enumerate(self.clients[:2]):
            client.send(Pick(team, rng.choice(list(self.rules.heroes)), ready=True))
        assert network.run(10, until=lambda: all(it.phase is Phase.LIVE for it in self.clients))

    def chat(self):
        for client in self.clients:
            client.send(Say(any_text(self.rng, MAX_CHAT), team_only=False))
        self.frame(0.3)

    def match(self):
        rng, player = self.rng, self.clients[0]
        self.frame()
        self.frame(0.3)
        assert self.screen.live
        self.change_world(gather_for_a_fight)
        self.chat()
        for step in range(12):
            hero = player.match.world.heroes[player.me.seat]
            cast = Command(CommandKind.CAST, slot=step % 6, x=hero.x + 2000, y=hero.y)
            player.issue(cast, self.network.now)
            self.screen.renderer.selected = rng.choice(self.screen.view.units).id
            self.frame(0.25)
        self.hover_hud(6)
        self.resize()
        self.key("P")
        self.frame()
        self.hover_hud(2)
        items = self.rules.item_keys
        for item in (
            *rng.sample(items, min(2, len(items))),
            *filter(items.__contains__, WIDE_ITEMS),
        ):
            self.screen.panels.shop.inspect(item)
            self.frame()
        self.screen.panels.shop.search.typing = True
        self.type()
        self.key("RETURN")
        for name in ("P", "G", "F3", "TAB", "RETURN"):
            self.key(name, [pygame.KEYDOWN] if name == "TAB" else [pygame.KEYDOWN, pygame.KEYUP])
            self.frame()
        self.type()
        self.key("RETURN")
        self.key("ESCAPE")
        for paused in (True, False):
            self.clients[1].send(Pause(paused))
            self.frame(0.3)
        self.choose_a_seat()
        self.network.run(6)
        self.change_world(end_the_match)
        self.frame(1.5)
        self.frame(OUTCOME_S)
        self.fill_in_page()

    def choose_a_seat(self):
        request = JoinRequest(any_name(self.rng), self.clients[0].room.name, choose_seat=True)
        node = self.network.join(request, self.rules, seat_id=self.rng.randbytes(16))
        self.app.cover(
            SeatChoice(self.app, node.leave, self.clients[2], Presenter(self.clients[2]))
        )
        self.frame(0.5)
        self.frame()
        self.screen.back()
        self.app.uncover()

    def change_world(self, change):
        """On one tick for everyone, so that nobody desyncs."""
        tick = max(client.match.world.tick for client in self.clients) + 2
        for client in self.clients:
            client.after_tick.append(lambda match: match.world.tick == tick and change(match.world))
        self.frame(0.5)

    def replay(self, folder):
        """A replay may hold any name: another version's relay may have allowed it."""
        rng, (_, replay) = self.rng, record_match(self.rules, 1, 5)
        names = [*ZERO_WIDTH[:3], *(any_text(rng, 64) for _ in range(7))]
        header = replace(replay.about.header, seats=tuple(SeatHeader(name, "") for name in names))
        replay.about = replace(replay.about, header=header, room=any_text(rng, 64))
        folder.mkdir(exist_ok=True)
        (folder / "any.replay").write_bytes(pack_replay(with_track(replay)))
        self.navigator.menu()
        self.frame()
        self.push("replays")
        self.push("watch")
        self.key("SPACE")
        self.key("TAB", [pygame.KEYDOWN])
        self.resize()
        assert self.screen.view
        self.hover_hud(2)
        self.point(rng.choice(list(self.screen.transport_bar.buttons.values())).rect)
        self.screen.transport_bar.buttons["take_over"].action()
        self.frame()


def gather_for_a_fight(world):
    for hero in world.heroes:
        hero.x, hero.y, hero.route = 61_000 + 700 * hero.seat, 67_000 - 700 * hero.seat, ()
        hero.ranks[:4] = [1, 1, 1, 1]
        refresh(world.rules, hero)
        hero.health, hero.gold = max(1, hero.health // 8), 1_000_000


def end_the_match(world):
    world.winner = world.winner or 0


@pytest.fixture
def tour(request, monkeypatch):
    def refuse(*_):
        raise pygame.error("Couldn't open clipboard")

    tour = Tour(request.param)
    rng = tour.rng
    rooms = [RoomListing(any_text(rng, 20), any_text(rng, 99), 1, RoomPhase.LOBBY, True, True)]
    rooms.append(replace(rooms[0], name="main", players=2**32 - 1))
    games = [LanGame(HostPort("127.0.0.1", 1), room, 1, True) for room in rooms]
    search = SimpleNamespace(cannot_send=False, games=lambda: games, close=lambda: None)
    monkeypatch.setattr("game.ui.screens.join.LanSearch", lambda: search)
    monkeypatch.setattr("game.ui.match.preload.match_images", lambda *_: ())
    monkeypatch.setattr("game.replay.opened.rules_to_show", lambda _: (tour.rules, True))
    monkeypatch.setattr("game.ui.app.gc.collect", lambda: None)
    monkeypatch.setattr(ReplayStore, "resume_finishing", lambda *_: None)
    monkeypatch.setattr(pygame.scrap, "put_text", refuse)
    monkeypatch.setattr(pygame.scrap, "get_text", refuse)
    list(ground_of(tour.rules.terrain).preparing)
    pygame.event.clear()
    yield tour
    tour.app.close()


@pytest.mark.parametrize("tour", range(SEEDS), indirect=True)
def test_every_screen_draws_whatever_is_legal(tour, home, monkeypatch):
    cues = []
    monkeypatch.setattr(tour.app.sounds, "cue", cues.append)
    tour.menus()
    tour.lobby()
    tour.match()
    assert cues.count("match_start") == 1
    tour.replay(home / "replays")
    assert screen_classes() - tour.drawn == set(), "add the new screen to the tour"
