"""Drives the match screen, with the real relay, client and logic on a virtual clock."""

import pygame
from msgspec.structs import replace

from game.client.client import Phase
from game.logic.model.commands import decode
from game.logic.model.geometry import toward
from game.logic.state.stats import refresh
from game.presentation.presenter import Presenter
from game.render.terrain.ground import ground_of
from game.ui.app import MatchExits
from game.ui.keys import SCANCODES
from game.ui.match.preload import LONGEST_WAIT_S
from game.ui.match.screen import MatchScreen
from game.ui.match.toolkit.hit_regions import UiAction
from tests.network import commands_in, relay_match
from tools.scenarios.window_player import VirtualUdpClient

FRAME_S = 1 / 20
LEFT, MIDDLE, RIGHT = 1, 2, 3


class MatchDriver:
    def __init__(self, app, network, node):
        self.app, self.network, self.node, self.client = app, network, node, node.client
        self.udp_client = VirtualUdpClient(node)
        self.presenter = Presenter(self.client)
        self.exits = []
        exits = MatchExits(*(lambda way=way: self.exits.append(way) for way in MatchExits._fields))
        self.screen = MatchScreen(app, self.udp_client, self.presenter, exits)
        self.panels, self.renderer = self.screen.panels, self.screen.renderer
        self.camera = self.renderer.camera
        self._commands_read = 0
        app.session = self.udp_client
        app.show(self.screen)

    # Time

    def frame(self, seconds=FRAME_S):
        self.network.run(seconds)
        self.app.frame()

    def wait(self, seconds):
        for _ in range(round(seconds / FRAME_S)):
            self.frame()

    def skip(self, seconds):
        """Time passes with few frames drawn, which is quicker."""
        self.network.run(seconds)
        self.wait(0.2)

    def wait_until_live(self):
        assert self.network.run(30, until=lambda: self.client.phase is Phase.LIVE)
        list(ground_of(self.client.rules.terrain).preparing)  # which takes real time, not virtual
        self.frame()
        self.skip(LONGEST_WAIT_S)
        assert self.screen.live

    # Input

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))

    def point(self, pixel):
        moved = tuple(new - old for new, old in zip(pixel, self.app.mouse, strict=True))
        self.post(pygame.MOUSEMOTION, pos=pixel, rel=moved)
        self.frame()

    def button(self, number, down):
        kind = pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP
        self.post(kind, pos=self.app.mouse, button=number)
        self.frame()

    def click(self, pixel, number=LEFT):
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.post(kind, pos=pixel, button=number)
        self.frame()

    def click_on(self, *action, **named):
        self.click(self.region(*action, **named).rect.center)

    def key(self, name, down, printed=0, mod=0):
        kind = pygame.KEYDOWN if down else pygame.KEYUP
        self.post(kind, scancode=SCANCODES[name], key=printed, mod=mod)

    def hold(self, name):
        self.key(name, True)
        self.frame()

    def release(self, name):
        self.key(name, False)
        self.frame()

    def press(self, name, **details):
        self.key(name, True, **details)
        self.key(name, False, **details)
        self.frame()

    def type(self, text):
        """As with a real keyboard, text arrives only while text input is on."""
        if self.app.text_input.field:
            self.post(pygame.TEXTINPUT, text=text)
        self.frame()

    def choose(self, **settings):
        self.app.apply(replace(self.app.settings, **settings))
        self.screen.layout(self.app.window.size)

    # Observations

    def region(self, *action, **named):
        """The topmost hit region for a UI action, or None."""
        wanted = UiAction(*action, **named)
        return next((s for s in reversed(self.renderer.canvas.regions) if s.left == wanted), None)

    def pixel_of(self, unit):
        return self.camera.to_screen(unit.x, unit.y - 700)

    def beside(self, right_mm, down_mm):
        return self.camera.to_screen(self.hero.x + right_mm, self.hero.y + down_mm)

    def commands(self):
        """Those that reached the match's log since the last call."""
        self.network.run(0.25)
        logged = commands_in(relay_match(self.network).frames.data, self.client.me.seat)
        new, self._commands_read = logged[self._commands_read :], len(logged)
        return [decode(data, 0)[0] for data in new]

    @property
    def refusal(self):
        return self.panels.issuer.refusal[0]

    # Direct changes to the world, which would desync a match with several clients

    @property
    def world(self):
        return self.client.match.world

    @property
    def hero(self):
        return self.world.heroes[self.client.me.seat]

    def stand_in_mid_lane(self):
        self.hero.x, self.hero.y = 61_000, 67_000
        self.skip(0.6)

    def learn_everything(self):
        self.hero.level, self.hero.ranks[:4] = 4, [1, 1, 1, 1]
        refresh(self.world.rules, self.hero)
        self.hero.mana = self.hero.max_mana
        self.skip(0.1)

    def bring(self, seat, distance_mm=4000):
        """Another hero, which stands still to the upper right."""
        other, here = self.world.heroes[seat], (self.hero.x, self.hero.y)
        other.x, other.y = toward(here, (here[0] + 1000, here[1] - 1000), distance_mm)
        other.route, other.stunned_until, other.rooted_until = (), 10**6, 10**6
        self.skip(0.3)
        return other
