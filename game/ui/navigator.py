"""Navigation between screens, and the ways to start, host or join a match."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from pathlib import Path

from game.client.io.hosting import start_lan_relay, start_private_relay
from game.client.io.match_probe import probe_match
from game.client.io.stored_seats import unfinished_match
from game.client.io.take_over import FastForward, take_over
from game.client.io.udp_client import UdpClient, connect
from game.client.join_request import JoinRequest
from game.errors import LanestepError
from game.logic.rules import Rules, load_rules
from game.protocol.address import parse_address
from game.protocol.handshake import Refusal
from game.protocol.match_options import MatchOptions, team_seats
from game.render import mod_art
from game.replay.format import Replay, load_replay
from game.replay.opened import OpenedReplay, open_for_viewing
from game.replay.store import ReplayStore
from game.ui.app import App, MakeScreen
from game.ui.connecting import Connector, ConnectTask
from game.ui.match.preload import in_frames, load_ahead
from game.ui.replay.browser import ReplayBrowser
from game.ui.replay.hero_choice import HeroChoice
from game.ui.replay.viewer import ViewerExits, ViewerScreen
from game.ui.room_session import JoinResult, MakePresenter, RoomSession
from game.ui.screens.failure import FailureScreen
from game.ui.screens.host import HostScreen
from game.ui.screens.join import JoinScreen
from game.ui.screens.main_menu import MainMenu
from game.ui.screens.settings import SettingsScreen
from game.ui.screens.tutorial_end import TutorialEnd
from game.ui.screens.waiting import WaitingScreen
from game.ui.widgets import Action
from game.version import PRACTICE, TUTORIAL

# Seats are remembered by room and name, so a bot match never displaces a seat among friends.
_BOT_ROOM = "against bots"
_TUTORIAL_HERO = "wren"  # a long reach, and a first ability that is easy to aim
_FAST_FORWARD_S = 0.01  # of each frame, while the hero to take over is chosen
_PROBE_WAIT_S = 0.1  # a relay on a LAN answers within this, so the menu opens as it will stay


class Navigator:
    """Creates each screen and gives it the callbacks that lead to the next."""

    def __init__(
        self,
        app: App,
        make_presenter: MakePresenter,
        rules: Rules | None = None,
        lab: MakeScreen | None = None,
    ) -> None:
        """The lab runs a relay, which the game may not import, so the caller supplies it."""
        self.app, self._lab = app, lab
        self._make_presenter = make_presenter
        self._rules: Callable[[], Rules] = lambda: rules or load_rules()
        self._offers_tutorial = False

    def offer_tutorial(self) -> None:
        """The main menu offers it until it is declined or a match is chosen. Saving the settings
        makes this start the only first one."""
        self._offers_tutorial = True
        self.app.apply(self.app.settings)

    def menu(self) -> None:
        app = self.app
        app.end_session()
        entries: dict[str, Action] = {
            "play": lambda: self.play(JoinRequest(app.settings.name)),
            "tutorial": partial(self._play_alone, TUTORIAL),
            "practice": partial(self._play_alone, PRACTICE),
            "host": lambda: app.show(HostScreen(app, self.menu, self._host)),
            "join": self._find_games,
            "replays": self._replays,
            **({"lab": self.lab} if self._lab else {}),
            "settings": lambda: app.show(SettingsScreen(app, self.menu)),
            "quit": app.quit,
        }
        app.background_task = load_ahead(app, self._rules)  # as Practice has no lobby
        if left := unfinished_match():
            over = probe_match(left)
            if not (wait([over], _PROBE_WAIT_S).done and over.result()):
                rejoin = partial(self._join, left.address, left.request, self.menu)
                entries = {"return": rejoin} | entries
                app.background_task = self._prepare_return(over, entries)
        app.show(MainMenu(app, entries, self._decline_tutorial if self._offers_tutorial else None))

    def _decline_tutorial(self) -> None:
        self._offers_tutorial = False
        self.menu()

    def _play_alone(self, mode: str) -> None:
        options = MatchOptions(mode, seats=team_seats(1))
        self.play(JoinRequest(self.app.settings.name, players=1, options=options))

    def _after_tutorial(self, finished: bool) -> None:
        app = self.app
        app.end_session()
        ways: dict[str, Action] = {
            "play": lambda: self.play(JoinRequest(app.settings.name, bot_level="easy")),
            "tutorial": partial(self._play_alone, TUTORIAL),
            "practice": partial(self._play_alone, PRACTICE),
        }
        app.show(TutorialEnd(app, self.menu, finished, ways))

    def lab(self) -> None:
        assert self._lab
        self.app.background_task = iter(())
        self.app.show(self._lab(self.app, self.menu))

    def _prepare_return(self, over: Future[bool], entries: dict[str, Action]) -> Iterator[None]:
        """Takes "Return to match" out of the open menu if a slow relay says that it is over."""
        while not over.done():
            yield
        if over.result():
            del entries["return"]
        yield from load_ahead(self.app, self._rules)

    def play(self, request: JoinRequest) -> None:
        bot_match = replace(request, room=_BOT_ROOM)

        def connector() -> JoinResult:
            rules, relay = self._rules(), start_private_relay()
            if request.options.mode == TUTORIAL and _TUTORIAL_HERO in rules.heroes:
                bot_match.hero = request.hero or _TUTORIAL_HERO
            return JoinResult(connect(relay.own_address, bot_match, rules), None)

        self._connect(connector, self.menu)

    def show_connection(self, udp_client: UdpClient, last_tick: int | None) -> None:
        """Show a connection that the command line made. Leaving it closes the window."""
        app, client = self.app, udp_client.client
        client.last_tick = last_tick

        def fail() -> None:
            if client.room is None or last_tick is not None:
                app.quit()  # whoever typed the command is still there, and is told the cause
            else:
                self._fail("lost", self._cause(udp_client, ""), app.quit)

        app.show(WaitingScreen(app, app.quit, app.text("connecting.calling_relay")))
        joined = JoinResult(udp_client, (), borrowed=True)
        app.session = RoomSession(
            app, joined, self._make_presenter, app.quit, fail, self._open_replay
        )

    def watch(self, opened: OpenedReplay, back: Action) -> None:
        app = self.app

        def choose_hero(tick: int) -> None:
            assert screen.view
            fast_forward = FastForward(opened.replay, tick)
            app.background_task = in_frames(fast_forward.steps, _FAST_FORWARD_S)
            chosen = partial(self._take_over, opened.replay, tick, fast_forward)
            hud = screen.renderer.hud(screen.view)
            seat = screen.renderer.followed or screen.view.heroes[0].seat
            app.cover(HeroChoice(app, app.uncover, hud, seat, chosen))

        app.background_task = iter(())  # the viewer loads its own
        mod_art.show(opened.rules.mod)
        exits = ViewerExits(back, choose_hero, partial(self._fail_replay, back))
        screen = ViewerScreen(app, opened, exits)
        app.show(screen)

    def _replays(self) -> None:
        mod_art.show(None)
        self.app.end_session()
        self.app.show(ReplayBrowser(self.app, self.menu, ReplayStore(), self._open_replay))

    def _open_replay(self, path: Path, back: Action | None = None) -> None:
        back = back or self._replays
        try:
            self.watch(open_for_viewing(load_replay(path), path), back)
        except LanestepError as error:
            self._fail_replay(back, str(error).removeprefix(f"{path}: "))

    def _take_over(self, replay: Replay, tick: int, fast_forward: FastForward, seat: int) -> None:
        self.app.background_task = iter(())
        self.app.end_session()  # of the room, if the replay was opened from its result
        fork = partial(take_over, replay, tick, seat, self.app.settings.name, fast_forward.state())
        self._connect(lambda: JoinResult(fork(), None), self._replays)

    def _fail_replay(self, back: Action, cause: str) -> None:
        self.app.show(FailureScreen(self.app, back, self.app.text("replay.failed"), cause, None))

    def _host(self, password: str) -> None:
        request = JoinRequest(self.app.settings.name, password=password, create=True)

        def connector() -> JoinResult:
            rules, relay = self._rules(), start_lan_relay()
            return JoinResult(connect(relay.own_address, request, rules), relay.invitations)

        self._connect(connector, self.menu)

    def _find_games(self, refused: JoinRequest | None = None) -> None:
        """`refused` is a request that failed for its password."""
        app = self.app
        app.end_session()

        def join(address: str, request: JoinRequest) -> None:
            request = replace(request, choose_seat=True)
            self._join(address, request, self._find_games, partial(self._find_games, request))

        screen = JoinScreen(app, self.menu, join)
        if refused:
            screen.ask_for_password(refused)
        app.background_task = load_ahead(app, self._rules)  # a match in progress has no lobby
        app.show(screen)

    def _join(
        self, address: str, request: JoinRequest, back: Action, ask_password: Action | None = None
    ) -> None:
        def connector() -> JoinResult:
            udp_client = connect(address, request, self._rules())
            return JoinResult(udp_client, None if request.room == _BOT_ROOM else ())

        self._connect(connector, back, address, ask_password)

    def _connect(
        self,
        connector: Connector,
        back: Action,
        address: str = "",
        ask_password: Action | None = None,
    ) -> None:
        """`address` is empty when `connector` starts a relay of our own."""
        app = self.app
        self._offers_tutorial = False
        retry = partial(self._connect, connector, back, address, ask_password)
        title = "failed" if address else "not_started"

        def on_joined(joined: JoinResult) -> None:
            client = joined.udp_client.client

            def fail() -> None:
                cause = self._cause(joined.udp_client, address)
                if client.room is not None:
                    self._fail("lost", cause, self.menu)
                elif ask_password and client.connection.refusal == Refusal.PASSWORD:
                    ask_password()
                else:
                    self._fail(title, cause, back, None if client.connection.refusal else retry)

            app.session = RoomSession(
                app,
                joined,
                self._make_presenter,
                self.menu,
                fail,
                self._open_replay,
                after_tutorial=self._after_tutorial,
            )

        app.session = ConnectTask(
            connector, on_joined, partial(self._fail, title, back=back, retry=retry)
        )
        waiting = "connecting.calling" if address else "connecting.starting"
        app.show(WaitingScreen(app, back, app.text(waiting, address=address)))

    def _cause(self, udp_client: UdpClient, address: str) -> str:
        """In the player's language where the cause is a known one."""
        client = udp_client.client
        if client.connection.refusal:
            return self.app.text(f"refusal.{client.connection.refusal}", cause=client.failure)
        if address and client.room is None and not client.stats.bytes_down:
            if udp_client.cannot_send:
                return self.app.text("join.cannot_send")
            host, port = parse_address(address)
            return self.app.text("refusal.silence", host=host, port=port)
        return client.failure

    def _fail(self, title: str, cause: str, back: Action, retry: Action | None = None) -> None:
        app = self.app
        app.end_session()
        app.show(FailureScreen(app, back, app.text(f"connecting.{title}"), cause, retry))
