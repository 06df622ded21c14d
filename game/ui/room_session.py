"""A stay in one room: the screen follows the client through lobby, match, result and rematch."""

from collections.abc import Callable
from typing import NamedTuple

from game.client.client import Client, Phase
from game.client.io.udp_client import UdpClient
from game.presentation.presenter import Presenter
from game.protocol.messages import Rematch
from game.ui.app import App, MatchExits
from game.ui.backdrop import forget_backdrop
from game.ui.canvas import forget_plates
from game.ui.match.preload import load_ahead
from game.ui.match.screen import MatchScreen
from game.ui.screens.lobby import LobbyScreen
from game.ui.screens.result import MatchSummary, ResultScreen
from game.ui.screens.room_chat import RoomChat
from game.ui.screens.settings import SettingsScreen

MakePresenter = Callable[[Client], Presenter]


class JoinResult(NamedTuple):
    udp_client: UdpClient
    invite: tuple[str, ...] | None  # the addresses to tell friends; None against bots
    borrowed: bool = False  # whoever made the connection will close it


class RoomSession:
    def __init__(
        self,
        app: App,
        arrival: JoinResult,
        make_presenter: MakePresenter,
        leave: Callable[[], None],
        fail: Callable[[], None],
    ) -> None:
        self.udp_client, self._invite, self._borrowed = arrival
        self.client = self.udp_client.client
        self._app = app
        self._make_presenter = make_presenter
        self._leave = leave
        self._fail = fail
        self._chat = RoomChat(app, self.client)
        self._screen: LobbyScreen | MatchScreen | ResultScreen | None = None
        self._shown_match: object = None
        self._wants_rematch = False
        app.chore = load_ahead(app, lambda: self.client.rules)

    def pump(self) -> None:
        self.udp_client.pump()
        phase = self.client.phase
        if self.client.last_tick is not None and self.client.finished:
            self.udp_client.linger()
            self._leave()
        elif phase in (Phase.CATCHING_UP, Phase.LIVE, Phase.ENDED):
            if self.client.match is not self._shown_match:
                self._show_match()
        elif self._is_reading_result():
            return
        elif phase == Phase.FAILED:
            self._fail()
        elif phase == Phase.LOBBY and not isinstance(self._screen, LobbyScreen):
            self._show(LobbyScreen(self._app, self._leave, self.client, self._chat, self._invite))

    def close(self) -> None:
        if not self._borrowed:
            self.udp_client.close()

    def _is_reading_result(self) -> bool:
        """Someone else's rematch, or a relay that stops, takes the result away from nobody."""
        if isinstance(self._screen, MatchScreen):
            return self._screen.view is not None and self._screen.view.winner is not None
        return isinstance(self._screen, ResultScreen) and not self._wants_rematch

    def _show_match(self) -> None:
        app, match = self._app, self.client.match
        assert match
        forget_backdrop()  # the match has better uses for the memory
        forget_plates()
        self._chat.drop_welcome()
        app.chore = iter(())  # the match screen loads what is left
        presenter = self._make_presenter(self.client)
        names = [
            now or seat.name for now, seat in zip(presenter.names, match.header.seats, strict=True)
        ]

        def show_result() -> None:
            assert screen.view
            outcome = MatchSummary(screen.view, names, match.gold_history, match.world.tick)
            leave, rematch = self._leave, self._ask_for_rematch
            chat = None if self._invite is None else self._chat
            self._show(ResultScreen(app, leave, rematch, self.client, chat, outcome))

        def show_settings() -> None:
            app.cover(SettingsScreen(app, app.uncover))

        exits = MatchExits(show_settings, show_result, self._leave)
        screen = MatchScreen(app, self.udp_client, presenter, exits)
        self._shown_match, self._wants_rematch = match, False
        self._show(screen)
        app.sounds.cue("match_start")

    def _ask_for_rematch(self) -> None:
        self._wants_rematch = True
        self.client.send(Rematch())

    def _show(self, screen: LobbyScreen | MatchScreen | ResultScreen) -> None:
        self._screen = screen
        self._app.show(screen)
