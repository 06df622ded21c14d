"""The time spent in one room: lobby, match, result and rematch."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from game.client.client import Client, LiveMatch, Phase
from game.client.io.udp_client import UdpClient
from game.presentation.presenter import Presenter
from game.protocol.match_options import MatchOptions
from game.protocol.messages import RoomPhase
from game.protocol.mods import ModInfo
from game.render import mod_art
from game.ui.app import App, MatchExits, Screen
from game.ui.backdrop import clear_menu_caches
from game.ui.match.preload import load_ahead
from game.ui.match.screen import MatchScreen
from game.ui.screens.lobby import LobbyScreen
from game.ui.screens.mod_offer import ModOfferScreen
from game.ui.screens.result import ResultScreen
from game.ui.screens.result_table import MatchSummary
from game.ui.screens.room_chat import RoomChat
from game.ui.screens.seat_choice import SeatChoice
from game.ui.screens.settings import SettingsScreen
from game.version import TUTORIAL

MakePresenter = Callable[[Client], Presenter]
OpenReplay = Callable[[Path, Callable[[], None]], None]  # given the way back


class JoinResult(NamedTuple):
    """A new connection to a room."""

    udp_client: UdpClient
    invite: tuple[str, ...] | None  # the addresses to tell friends; None against bots
    borrowed: bool = False  # whoever made the connection will close it


@dataclass
class RoomSession:
    """Pumps the connection, and shows the screen for the client's phase."""

    _app: App
    _joined: JoinResult
    _make_presenter: MakePresenter
    _leave: Callable[[], None]
    _fail: Callable[[], None]
    _open_replay: OpenReplay | None = None
    after_tutorial: Callable[[bool], None] | None = field(default=None, kw_only=True)  # if won

    def __post_init__(self) -> None:
        self.udp_client, self._invite, self._borrowed = self._joined
        self.client = self.udp_client.client
        self._chat = None if self._invite is None else RoomChat(self._app, self.client)
        self._screen: Screen | None = None
        self._shown_match: LiveMatch | None = None
        self._declined: ModInfo | None = None  # a mod that can be played without
        self._show_rules()

    def pump(self) -> None:
        self.udp_client.pump()
        phase = self.client.phase
        if self.client.last_tick is not None and self.client.finished:
            self.udp_client.linger()
            self._leave()
        elif phase in (Phase.CATCHING_UP, Phase.LIVE, Phase.ENDED):
            if self._is_choosing_seat():
                self._show_seats()
            elif self.client.match is not self._shown_match:
                self._show_match()
        elif self._is_reading_result():
            return
        elif phase == Phase.FAILED:
            self._fail()
        elif self._is_offered_mod():
            if not isinstance(self._screen, ModOfferScreen):
                self._show(ModOfferScreen(self._app, self._decline_mod, self.client))
        elif self.client.rules is not self._rules:
            self._show_rules()
            self._screen = None  # so that the lobby is made anew, with the new heroes
        elif phase == Phase.LOBBY and not isinstance(self._screen, LobbyScreen):
            invite = self._invite or ()
            self._show(LobbyScreen(self._app, self._leave, self.client, self._chat, invite))

    def keep_alive(self) -> None:
        self.udp_client.pump()

    def close(self) -> None:
        mod_art.show(None)
        if not self._borrowed:
            self.udp_client.close()

    def leave(self) -> None:
        self._leave()

    @property
    def has_replay(self) -> bool:
        """What the recording lacks is waited for, as long as the relay still has it."""
        writer = self.udp_client.replay_writer
        if not (self._open_replay and writer and writer.path):
            return False
        return not writer.lacks_history or self.client.phase is not Phase.ENDED

    def watch_replay(self) -> None:
        """The room is kept meanwhile, and the viewer leads back to the result."""
        writer, result = self.udp_client.replay_writer, self._screen
        assert self._open_replay and writer.path and result
        writer.close()
        self._open_replay(writer.path, lambda: self._show(result))

    def _is_choosing_seat(self) -> bool:
        """Until the match comes for the chosen seat. Whoever has to be let in watches meanwhile."""
        me, match, room = self.client.me, self.client.match, self.client.room
        if not (me and match and room) or match.seat is not None or match.over:
            return False
        if me.seat is not None:
            return isinstance(self._screen, SeatChoice)
        return me.wants_seat and me.asked_seat is None and me.view is None and bool(room.bot_seats)

    def _show_seats(self) -> None:
        if not isinstance(self._screen, SeatChoice):
            self._show_rules()
            presenter, self._shown_match = self._make_presenter(self.client), None
            self._show(SeatChoice(self._app, self._leave, self.client, presenter))

    def _show_rules(self) -> None:
        self._rules = rules = self.client.rules
        mod_art.show(rules.mod)
        self._app.background_task = load_ahead(self._app, lambda: rules, self._options)

    def _options(self) -> MatchOptions:
        return self.client.room.options if self.client.room else MatchOptions()

    def _is_offered_mod(self) -> bool:
        mods = self.client.mods
        wanted = mods.missing or (self.client.phase is Phase.LOBBY and mods.offer != self._declined)
        return mods.offer is not None and wanted

    def _decline_mod(self) -> None:
        if self.client.mods.missing:
            self._leave()
        else:
            self._declined, self.client.mods.download = self.client.mods.offer, None

    def _is_reading_result(self) -> bool:
        """Someone else's rematch, or a relay that stops, takes the result away from nobody.

        The next match does, even if it has to begin with the offer of its mod.
        """
        room = self.client.room
        if self.client.mods.missing and room and room.phase is RoomPhase.PLAYING:
            return False
        if isinstance(self._screen, MatchScreen):
            return self._shown_match is not None and self._shown_match.over
        return isinstance(self._screen, ResultScreen) and not self._screen.wants_rematch

    def _show_match(self) -> None:
        app, match = self._app, self.client.match
        assert match
        self._show_rules()
        clear_menu_caches()
        if self._chat:
            self._chat.drop_welcome()
        app.background_task = iter(())  # the match screen loads what is left
        presenter = self._make_presenter(self.client)

        def show_result() -> None:
            assert screen.view
            if self.after_tutorial and match.header.options.mode == TUTORIAL:
                self.after_tutorial(screen.view.winner == 0)
                return
            shown = screen.perspective
            gold = [(tick, *shown.by_team(*earned)) for tick, *earned in match.gold_history]
            names = shown.by_seat(self.client.names)
            outcome = MatchSummary(screen.view, names, gold, match.tick, match.rules)
            self._show(ResultScreen(app, self, self.client, self._chat, outcome))

        def show_settings() -> None:
            app.cover(SettingsScreen(app, app.uncover))

        exits = MatchExits(show_settings, show_result, self._leave)
        screen = MatchScreen(app, self.udp_client, presenter, exits)
        self._shown_match = match
        self._show(screen)

    def _show(self, screen: Screen) -> None:
        self._screen = screen
        self._app.show(screen)
