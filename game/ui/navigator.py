"""Which screen leads to which."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from game.client.client import Client
from game.client.io.hosting import start_lan_relay, start_private_relay
from game.client.io.rejoin_tokens import unfinished_match
from game.client.io.udp_client import UdpClient, connect
from game.client.join_request import JoinRequest
from game.logic.rules import Rules, load_rules
from game.protocol.address import parse_address
from game.protocol.handshake import Refusal
from game.ui.app import App
from game.ui.connecting import ConnectTask
from game.ui.match.preload import load_ahead
from game.ui.replay.navigator import ReplayNavigator
from game.ui.room_session import JoinResult, MakePresenter, RoomSession
from game.ui.screens.failure import FailureScreen
from game.ui.screens.host import HostScreen
from game.ui.screens.join import JoinScreen
from game.ui.screens.main_menu import MainMenu
from game.ui.screens.settings import SettingsScreen
from game.ui.screens.waiting import WaitingScreen
from game.ui.widgets import Action

# Seats are remembered by room and name, so a bot match never displaces a seat among friends.
_BOT_ROOM = "against bots"


class Navigator:
    def __init__(self, app: App, make_presenter: MakePresenter, rules: Rules | None = None) -> None:
        self._app = app
        self._make_presenter = make_presenter
        self._rules: Callable[[], Rules] = lambda: rules or load_rules()
        self.replays = ReplayNavigator(app, self.menu, self._approach)

    def menu(self) -> None:
        app = self._app
        app.end_session()
        entries: dict[str, Action] = {
            "play": lambda: self.play(JoinRequest(app.settings.name)),
            "host": lambda: app.show(HostScreen(app, self.menu, self._host)),
            "join": self._find_games,
            "replays": self.replays.shelf,
            "settings": lambda: app.show(SettingsScreen(app, self.menu)),
            "quit": app.quit,
        }
        if left := unfinished_match():
            entries = {
                "return": partial(self._join, left.address, left.request, self.menu)
            } | entries
            app.chore = load_ahead(app, self._rules)
        app.show(MainMenu(app, entries))

    def play(self, request: JoinRequest) -> None:
        def reach() -> JoinResult:
            rules, relay = self._rules(), start_private_relay()
            return JoinResult(
                connect(relay.own_address, replace(request, room=_BOT_ROOM), rules), None
            )

        self._approach(reach, self.menu)

    def attend(self, udp_client: UdpClient, last_tick: int | None) -> None:
        """Show a connection that the command line made. Leaving it closes the window."""
        app, client = self._app, udp_client.client
        client.last_tick = last_tick

        def fail() -> None:
            if client.room is None or last_tick is not None:
                app.quit()  # whoever typed the command is still there, and is told the cause
            else:
                self._fail("lost", self._cause(client, ""), app.quit)

        app.show(WaitingScreen(app, app.quit, app.text("connecting.calling_relay")))
        arrival = JoinResult(udp_client, (), borrowed=True)
        app.session = RoomSession(app, arrival, self._make_presenter, app.quit, fail)

    def _host(self, password: str) -> None:
        request = JoinRequest(self._app.settings.name, password=password)

        def reach() -> JoinResult:
            rules, relay = self._rules(), start_lan_relay()
            return JoinResult(connect(relay.own_address, request, rules), relay.invitations)

        self._approach(reach, self.menu)

    def _find_games(self, refused: JoinRequest | None = None) -> None:
        """`refused` is a request that failed for its password."""
        app = self._app
        app.end_session()

        def join(address: str, request: JoinRequest) -> None:
            self._join(address, request, self._find_games, partial(self._find_games, request))

        screen = JoinScreen(app, self.menu, join)
        if refused:
            screen.ask_for_password(refused)
        app.chore = load_ahead(app, self._rules)  # the game may be under way, with no lobby
        app.show(screen)

    def _join(
        self, address: str, request: JoinRequest, back: Action, ask_password: Action | None = None
    ) -> None:
        def reach() -> JoinResult:
            udp_client = connect(address, request, self._rules())
            return JoinResult(udp_client, None if request.room == _BOT_ROOM else ())

        self._approach(reach, back, address, ask_password)

    def _approach(
        self,
        reach: Callable[[], JoinResult],
        back: Action,
        address: str = "",
        ask_password: Action | None = None,
    ) -> None:
        """`address` is empty when `reach` starts a relay of our own."""
        app = self._app
        retry = partial(self._approach, reach, back, address, ask_password)
        title = "failed" if address else "not_started"

        def arrive(arrival: JoinResult) -> None:
            client = arrival.udp_client.client

            def fail() -> None:
                cause = self._cause(client, address)
                if client.room is not None:
                    self._fail("lost", cause, self.menu)
                elif ask_password and client.connection.refusal == Refusal.PASSWORD:
                    ask_password()
                else:
                    self._fail(title, cause, back, None if client.connection.refusal else retry)

            app.session = RoomSession(app, arrival, self._make_presenter, self.menu, fail)

        app.session = ConnectTask(
            reach, arrive, lambda cause: self._fail(title, cause, back, retry)
        )
        waiting = "connecting.calling" if address else "connecting.starting"
        app.show(WaitingScreen(app, back, app.text(waiting, address=address)))

    def _cause(self, client: Client, address: str) -> str:
        """In the player's language where the cause is a known one."""
        if client.connection.refusal:
            return self._app.text(f"refusal.{client.connection.refusal}", cause=client.failure)
        if address and client.room is None and not client.stats.bytes_down:
            host, port = parse_address(address)
            return self._app.text("refusal.silence", host=host, port=port)
        return client.failure

    def _fail(self, title: str, cause: str, back: Action, retry: Action | None = None) -> None:
        app = self._app
        app.end_session()
        app.show(FailureScreen(app, back, app.text(f"connecting.{title}"), cause, retry))
