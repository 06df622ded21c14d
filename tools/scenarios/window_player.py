"""A scripted player at the real match screen, with mouse and keyboard, on the virtual network."""

import itertools
from collections.abc import Iterator

import pygame

from game.client.link_model import PROFILES
from game.logic.bots.autopilot import Autopilot
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Point
from game.logic.rules import Rules
from game.presentation.prediction.modes import PredictMode
from game.presentation.presenter import Presenter
from game.protocol.match_options import DEFAULT_OPTIONS, MatchOptions
from game.render.camera import Pixel
from game.ui.app import App, MatchExits
from game.ui.keys import SCANCODES, SLOT_CONTROLS, Control
from game.ui.match.screen import MatchScreen
from game.ui.match.toolkit.hit_regions import UiActionKind
from game.ui.view_queries import find_unit
from game.version import TICK_RATE, TICK_S
from tools.scenarios.online_fight import OnlineFight
from tools.simnet.network import ClientNode, VirtualNetwork
from tools.simnet.traffic import seat_all

_CHEST_MM = 800
_GLANCE_EVERY_TICKS = 20 * TICK_RATE
_GLANCE_TICKS = TICK_RATE


class VirtualUdpClient:
    """What the match screen needs of a `UdpClient`, for a node of the virtual network."""

    def __init__(self, node: ClientNode) -> None:
        self.client = node.client
        self.pump = node.pump
        self.profile: str | None = None
        self.replay_writer = None

    def impair(self, profile: str | None) -> None:
        self.profile = profile

    def keep_alive(self) -> None:
        """The virtual clock stands still while the window is held."""

    def close(self) -> None:
        """It has no socket."""


class WindowPlayer:
    """Opens the match screen on a node, and gives commands as the events that a person would."""

    def __init__(self, app: App, node: ClientNode, presenter: Presenter) -> None:
        self.app, self.node = app, node
        node.paced = True
        app.clock = lambda: node.network.now
        app.session = session = VirtualUdpClient(node)
        stay = MatchExits(*[lambda: None] * len(MatchExits._fields))
        self.screen = MatchScreen(app, session, presenter, stay)  # type: ignore[arg-type]
        app.show(self.screen)

    def give(self, command: Command) -> None:
        view = self.screen.view
        target = find_unit(view, command.target) if view else None
        place = (target.x, target.y - _CHEST_MM) if target else (command.x, command.y)
        match command.kind:
            case CommandKind.MOVE | CommandKind.ATTACK if target or not command.target:
                self.click(self._pixel_of(place), pygame.BUTTON_RIGHT)
            case CommandKind.ATTACK_MOVE:
                self.press(Control.ATTACK_MOVE)
                self.click(self._pixel_of(place), pygame.BUTTON_LEFT)
            case CommandKind.CAST:
                if command.slot != Slot.RECALL:
                    self.point(self.screen.renderer.camera.to_screen(command.x, command.y))
                self.press(SLOT_CONTROLS[command.slot])
            case CommandKind.LEARN if command.slot <= Slot.R:
                self.key(Control.LEARN, down=True)
                self.press(SLOT_CONTROLS[command.slot])
                self.key(Control.LEARN, down=False)
            case CommandKind.BUY:
                self.press(Control.BUY_RECOMMENDED)
            case CommandKind.STOP:
                self.press(Control.STOP)

    def point(self, pixel: Pixel) -> None:
        position = self.app.display.to_window_units(pixel)
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=position, rel=(0, 0)))

    def button(self, pixel: Pixel, button: int, down: bool) -> None:
        kind = pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP
        position = self.app.display.to_window_units(pixel)
        pygame.event.post(pygame.Event(kind, pos=position, button=button))

    def click(self, pixel: Pixel, button: int) -> None:
        self.point(pixel)
        self.button(pixel, button, down=True)
        self.button(pixel, button, down=False)

    def key(self, control: Control, down: bool) -> None:
        kind, code = pygame.KEYDOWN if down else pygame.KEYUP, self.app.settings.keys[control]
        pygame.event.post(pygame.Event(kind, scancode=SCANCODES[code], key=0, mod=0))

    def press(self, control: Control) -> None:
        self.key(control, down=True)
        self.key(control, down=False)

    def _pixel_of(self, place: Point) -> Pixel:
        """On the minimap, if the place is out of the window or under the HUD."""
        renderer = self.screen.renderer
        pixel = renderer.camera.to_screen(*place)
        if renderer.camera.shows(*place) and not renderer.canvas.region_at(pixel):
            return pixel
        return renderer.minimap.to_screen(place)


class WindowFight(OnlineFight):
    """The ten-hero fight, with the watched hero played in the window."""

    def __init__(self, app: App, rules: Rules, seed: int, link: str, predict: PredictMode) -> None:
        super().__init__(rules, seed, link, predict)
        self.player = WindowPlayer(app, self.viewer.node, self.viewer.presenter)

    def frames(self, frame_s: float) -> Iterator[None]:
        """Each step lets the time of one frame pass elsewhere. The caller then runs the frame."""
        while True:
            self.network.run(frame_s)
            yield

    def _act(self, seat: int) -> None:
        if seat != self._seat:
            super()._act(seat)
        elif command := self._brawl(self._world.heroes[seat]):
            self.player.give(command)


class WindowMatch:
    """A whole match against bots. Now and then the player looks at something else for a second."""

    def __init__(
        self,
        app: App,
        rules: Rules,
        seed: int,
        link: str,
        predict: PredictMode,
        options: MatchOptions = DEFAULT_OPTIONS,
    ) -> None:
        self._network = VirtualNetwork(seed)
        hero = list(rules.heroes)[seed % len(rules.heroes)]
        (node,) = seat_all(self._network, [PROFILES[link]], hero, rules, seed=seed, options=options)
        self.player = WindowPlayer(app, node, Presenter(node.client, predict))
        self._match = node.client.simulation
        assert self._match.seat is not None
        self._autopilot = Autopilot(self._match.seat, seed)

    def frames(self, frame_s: float) -> Iterator[None]:
        """As `WindowFight.frames`, until the banner that names the winner has faded in."""
        script, due_s = self._script(), self._network.now
        while self.player.screen.panels.banner_age_s < 1:
            while due_s <= self._network.now:
                due_s += next(script) * TICK_S
            self._network.run(frame_s)
            yield

    def _script(self) -> Iterator[int]:
        """Gives input, and yields the ticks to wait before the next."""
        glances = (self._shop, self._scoreboard, self._minimap, self._tooltip, self._ping)
        for glance in itertools.cycle(glances):
            for _ in range(_GLANCE_EVERY_TICKS):
                for command in self._autopilot.commands(self._match.world):
                    self.player.give(command)
                yield 1
            yield from glance()

    def _shop(self) -> Iterator[int]:
        self.player.press(Control.SHOP)
        yield _GLANCE_TICKS
        self.player.press(Control.SHOP)

    def _scoreboard(self) -> Iterator[int]:
        self.player.key(Control.SCOREBOARD, down=True)
        yield _GLANCE_TICKS
        self.player.key(Control.SCOREBOARD, down=False)

    def _minimap(self) -> Iterator[int]:
        ally = self._match.world.heroes[self._match.world.tick % 5]
        pixel = self.player.screen.renderer.minimap.to_screen((ally.x, ally.y))
        self.player.button(pixel, pygame.BUTTON_LEFT, down=True)
        yield _GLANCE_TICKS
        self.player.button(pixel, pygame.BUTTON_LEFT, down=False)

    def _tooltip(self) -> Iterator[int]:
        for region in self.player.screen.renderer.canvas.regions:
            if region.left and region.left.kind == UiActionKind.CAST:
                self.player.point(region.rect.center)
                yield 2

    def _ping(self) -> Iterator[int]:
        self.player.press(Control.QUICK_PING)
        yield 1
