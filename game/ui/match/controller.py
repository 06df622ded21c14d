"""All that opens, closes or is pressed in front of a live match, and what each press does."""

import math

from msgspec.structs import replace

from game.client.io.udp_client import UdpClient
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import NEUTRAL, HeroScene
from game.presentation.prediction.modes import PredictMode
from game.presentation.presenter import Presenter
from game.presentation.view import View
from game.protocol.messages import Pause
from game.render import palette
from game.ui.app import App, MatchExits
from game.ui.keys import Control
from game.ui.match.hud import banners
from game.ui.match.hud.hints import HINTS, Hints
from game.ui.match.hud.quick_buttons import draw_quick_buttons
from game.ui.match.hud.spectator_bar import draw_spectator_bar
from game.ui.match.input.controls import Controls
from game.ui.match.input.hero_input import HeroInput
from game.ui.match.panels.chat import Chat, ChatLine
from game.ui.match.panels.menu import MatchMenu, MenuPage
from game.ui.match.panels.network import NetworkPanel
from game.ui.match.panels.notices import deliver
from game.ui.match.panels.scoreboard import draw_scoreboard
from game.ui.match.panels.shop import ShopWindow
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind

CRUMBLE_S = 1.0  # between the end and its banner, so that the core is seen to fall

_MENU_ACTS = (
    UiActionKind.MENU,
    UiActionKind.ASK_TO_LEAVE,
    UiActionKind.SETTINGS,
    UiActionKind.PAUSE,
    UiActionKind.VOTE,
    UiActionKind.LEAVE,
)
_HINTS_OBEYED = {
    CommandKind.MOVE: "move",
    CommandKind.LEARN: "learn",
    CommandKind.BUY: "buy",
    CommandKind.CAST: "cast",
}
_CUES = {CommandKind.LEARN: "learn", CommandKind.SELL: "sell"}


class MatchController:
    def __init__(
        self,
        app: App,
        udp_client: UdpClient,
        presenter: Presenter,
        exits: MatchExits,
        renderer: MatchRenderer,
    ) -> None:
        self._app = app
        self._udp_client = udp_client
        self._client = udp_client.client
        self._presenter = presenter
        self._exits = exits
        self._renderer = renderer
        self.controls = Controls(app, renderer, self.perform, self._client.send)
        self.hero_input = HeroInput(renderer.rules, self._issue, self._refuse)
        self.shop = ShopWindow(self.hero_input)
        self.chat = Chat()
        self.menu = MatchMenu(renderer.rules)
        self.network = NetworkPanel()
        self.hints = Hints(app)
        self.view: View | None = None
        self.ended_s = math.inf  # when the winner was first shown
        self.refusal = ("", -math.inf)  # why the last order was refused, and when
        self._unsent = False

    @property
    def hero(self) -> HeroScene | None:
        view = self.view
        return view.heroes[view.seat] if view and view.seat is not None else None

    def give_held_orders(self, now_s: float) -> None:
        if self.view and self.hero:
            self.hero_input.look(self.view, self.hero, now_s)
            self.shop.buy_wanted(self.hero, now_s)
        self.controls.keep_going()
        if self._unsent:
            self._unsent = False
            self._udp_client.pump()  # or this frame's commands would wait for the next

    def take_in(self, view: View, now_s: float) -> None:
        app, self.view = self._app, view
        for news in self._client.take_notifications():
            deliver(news, app, self.chat, self.controls.pings, self._renderer.names(view))
        if (replay_writer := self._udp_client.replay_writer) and (
            cause := replay_writer.take_problem()
        ):
            self._note(app.text("replay.not_recorded", cause=cause))
        if self.menu.vote_failed(view):
            self._note(app.text("hud_vote.failed"))
        self.network.sample(self._client.stats, self._presenter.delay_ms, now_s)
        if view.winner is not None and self.ended_s == math.inf:
            self.ended_s, self.shop.open, self.menu.page = now_s, False, None
        if hero := self.hero:
            self.hero_input.look(view, hero, now_s)
            self.hints.update(view, hero, self.hero_input.me, now_s)
        self.controls.in_window = bool(self.menu.page or self.menu.voting or self.shop.open)
        self.controls.hero_input = self.hero_input if hero and view.winner is None else None

    def draw(self, view: View, now_s: float) -> None:
        renderer, client, hero = self._renderer, self._client, self.hero
        canvas, settings = renderer.canvas, self._app.settings
        members = client.room.members if client.room else ()
        locked = settings.camera_locked if hero else None
        draw_quick_buttons(canvas, self._app.fps, client.stats.rtt_ms, locked, renderer.labels)
        scores = Control.SCOREBOARD in self.controls.held
        if hero is None and not scores:
            draw_spectator_bar(canvas, self._presenter.vision, renderer.followed is not None)
        elif view.winner is None and not (scores or self.shop.open):
            device = "gamepad" if self.controls.on_gamepad else settings.scheme.value
            self.hints.draw(canvas, renderer.labels, device, now_s)
        self.menu.draw_vote(canvas, view)
        if self.network.open:
            predict = self._presenter.predict if hero else None
            alone = hero is not None and sum(member.seat is not None for member in members) == 1
            self.network.draw(canvas, predict, (self._udp_client.profile or "") if alone else None)
        self.chat.draw(canvas, now_s)
        if view.winner is None:
            banners.draw_trouble(canvas, client, hero is not None)
        elif now_s - self.ended_s > CRUMBLE_S:
            banners.draw_outcome(canvas, view, view.winner, now_s - self.ended_s - CRUMBLE_S)
        if scores:
            draw_scoreboard(canvas, renderer.rules, view, renderer.names(view), members)
        elif self.shop.open and hero:
            self.shop.draw(canvas, hero)
        reason, refused_s = self.refusal
        if now_s - refused_s < banners.REFUSAL_S:
            banners.draw_refusal(canvas, reason, now_s - refused_s)
        if self.menu.page:
            playing = sum(member.seat is not None and member.present for member in members)
            self.menu.draw(canvas, view, client.paused, alone=playing == 1)
        self.controls.pings.draw_wheel(canvas, self._app.mouse)

    def perform(self, press: UiAction) -> None:
        view, (act, number, name) = self.view, press
        assert view, "nothing is pressed before it is drawn"
        if view.winner is not None and act in (
            UiActionKind.RESULT,
            UiActionKind.BACK,
            UiActionKind.CHAT,
        ):
            if self._app.now_s - self.ended_s > CRUMBLE_S:
                self._exits.result()
        elif act == UiActionKind.BACK:
            self._go_back()
        elif act in _MENU_ACTS:
            self._use_menu(view, press)
        elif act == UiActionKind.CHAT:
            self.controls.release()
            self.chat.open(team_only=not number)
        elif act == UiActionKind.NETWORK_PANEL:
            self.network.open = not self.network.open
        elif act == UiActionKind.PREDICT:
            self._presenter.predict = PredictMode(name)
        elif act == UiActionKind.IMPAIR:
            self._udp_client.impair(name or None)
        elif act in (UiActionKind.DISMISS_HINT, UiActionKind.DISMISS_ALL_HINTS):
            self.hints.done(
                *(HINTS if act == UiActionKind.DISMISS_ALL_HINTS else [self.hints.current])
            )
        elif hero := self.hero:
            self._play(view, hero, press)
        elif act in (UiActionKind.FOLLOW, UiActionKind.FREE_CAMERA):
            self._renderer.followed = number if act == UiActionKind.FOLLOW else None
        elif act == UiActionKind.VISION:
            self._presenter.vision = None if number == NEUTRAL else number

    def _play(self, view: View, hero: HeroScene, press: UiAction) -> None:
        match press:
            case (UiActionKind.CAST, slot, _):
                self.hero_input.begin_cast(slot, self.controls.pointer(slot), at_once=False)
            case (UiActionKind.LEARN, slot, _):
                self.hero_input.learn(slot)
            case (UiActionKind.SHOP, _, _):
                self.shop.toggle()
                self._app.sounds.cue("click")
            case (UiActionKind.INSPECT, _, item):
                self.shop.inspect(item)
            case (UiActionKind.INSPECT_OWNED, slot, _):
                self.shop.inspect(hero.items[slot], slot)
            case (UiActionKind.BUY, _, item):
                self.shop.buy(hero, item)
            case (UiActionKind.BUY_RECOMMENDED, _, _):
                self.shop.want_recommended()
            case (UiActionKind.SELL, slot, _):
                self.shop.sell(slot)
            case (UiActionKind.FOLLOW, seat, _):
                self._renderer.selected = view.heroes[seat].unit
            case (UiActionKind.CAMERA_LOCK, _, _):
                settings = self._app.settings
                self._app.apply(replace(settings, camera_locked=not settings.camera_locked))
                self.hints.done("camera")

    def _go_back(self) -> None:
        if self.menu.page:
            self.menu.page = None
        elif self.shop.open:
            self.shop.toggle()
        elif not self.hero_input.cancel():
            self.menu.page = MenuPage.MENU

    def _use_menu(self, view: View, press: UiAction) -> None:
        was_open, self.menu.page = self.menu.page, None
        self._app.sounds.cue("click")
        if press.act == UiActionKind.MENU and not was_open:
            self.menu.page = MenuPage.MENU
        elif press.act == UiActionKind.ASK_TO_LEAVE:
            self.menu.page = MenuPage.LEAVING
        elif press.act == UiActionKind.SETTINGS:
            self._exits.settings()
        elif press.act == UiActionKind.PAUSE:
            self._client.send(Pause(bool(press.number)))
        elif press.act == UiActionKind.LEAVE:
            self._exits.leave()
        elif press.act == UiActionKind.VOTE and self.menu.may_surrender(view):
            self._issue(Command(CommandKind.SURRENDER, slot=press.number))
        elif press.act == UiActionKind.VOTE:
            self._refuse("too_early")

    def _issue(self, command: Command) -> None:
        if self._client.paused:
            self.refusal = "paused", self._app.now_s
            return
        self._presenter.issue(command, self._app.now_s)
        self._unsent = True
        if command.kind == CommandKind.CAST and command.slot == Slot.RECALL:
            self.hints.done("recall")
        elif command.kind in _HINTS_OBEYED:
            self.hints.done(_HINTS_OBEYED[command.kind])
        if command.kind in _CUES:
            self._app.sounds.cue(_CUES[command.kind])

    def _note(self, words: str) -> None:
        self.chat.lines.append(ChatLine("", words, palette.WARNING, self._app.now_s))

    def _refuse(self, reason: str) -> None:
        self.refusal = reason, self._app.now_s
        self._app.sounds.cue("error")
