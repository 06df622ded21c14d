"""All that is drawn over the HUD of a live match: shop, chat, menu, scoreboard, banners, hints."""

import math
from dataclasses import dataclass

from game.client.io.udp_client import UdpClient
from game.logic.model.commands import Command
from game.presentation.mirror import Perspective
from game.presentation.presenter import Presenter
from game.protocol.messages import Notice, NoticeKind
from game.render import palette
from game.ui.app import App
from game.ui.keys import Control
from game.ui.match.hud import banners
from game.ui.match.hud.callouts import callout_lines
from game.ui.match.hud.hints import Hints
from game.ui.match.hud.idle_notices import IdleNotices
from game.ui.match.hud.instructions import Bindings
from game.ui.match.hud.quick_buttons import draw_quick_buttons
from game.ui.match.hud.spectator_bar import draw_spectator_bar, draw_spectator_limit
from game.ui.match.input.command_issuer import CommandIssuer
from game.ui.match.input.controls import Controls
from game.ui.match.panels.chat import Chat
from game.ui.match.panels.inspector.panel import Inspector
from game.ui.match.panels.menu import MatchMenu, MenuContext
from game.ui.match.panels.notices import seen_from, show_notification
from game.ui.match.panels.practice import PracticePanel
from game.ui.match.panels.scoreboard import draw_scoreboard
from game.ui.match.panels.shop.window import ShopWindow
from game.ui.match.panels.solo_pause import SoloPause
from game.ui.match.panels.tutorial.card import draw_tutorial
from game.ui.match.panels.tutorial.guide import TutorialGuide
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit.canvas import HudFrame
from game.ui.view_queries import find_unit, own_hero, team_of
from game.version import TUTORIAL

_BANNER_DELAY_S = 1.0  # between the end and its banner, so that the core is seen to fall
_MOUSE_AT_REST_S = 3.0  # then the director's picture loses the spectator's buttons
_PAUSE_NOTICES = NoticeKind.PAUSED, NoticeKind.RESUMED


@dataclass
class MatchPanels:
    """Owns the panels, keeps them up to date, and draws the open ones in order."""

    _app: App
    _udp_client: UdpClient
    _presenter: Presenter
    _renderer: MatchRenderer
    _controls: Controls
    _perspective: Perspective

    def __post_init__(self) -> None:
        self._client = self._udp_client.client
        self.hints = Hints(self._app)
        self.issuer = CommandIssuer(
            self._app, self._client, self._presenter, self._on_issued, self._perspective
        )
        self.shop = ShopWindow(self._renderer.rules, self.issuer)
        rules, match = self._renderer.rules, self._client.match
        self.tutorial: TutorialGuide | None = None
        self.practice: PracticePanel | None = None
        if rules.mode.practice and match and match.header.options.mode == TUTORIAL:
            self.tutorial = TutorialGuide(self._app, rules, self.issuer, self.hints)
        elif rules.mode.practice:
            self.practice = PracticePanel(self._renderer, self.issuer)
        self.chat = Chat()
        self.menu = MatchMenu()
        self.solo_pause = SoloPause(self._client)
        self._idle_notices = IdleNotices()
        self._mouse, self._mouse_moved_s = self._app.mouse, self._app.now_s
        self.inspector = Inspector(self._client, self._perspective)
        self.ended_s = math.inf  # when the winner was first shown

    @property
    def banner_age_s(self) -> float:
        """How long the banner that names the winner has been shown; negative before that."""
        return self._app.now_s - self.ended_s - _BANNER_DELAY_S

    @property
    def _hints_visible(self) -> bool:
        """Whether a hint could be read and followed now. The tutorial gives its own."""
        if self.tutorial:
            return False
        covered = self.shop.open or self.menu.page or self.menu.voting
        covered = covered or Control.SCOREBOARD in self._controls.held
        return self._controls.focused and not (covered or self._client.paused)

    def update(self, hud: HudFrame) -> None:
        app, view, now_s = self._app, hud.view, self._app.now_s
        for notification in self._client.take_notifications():
            pause = isinstance(notification, Notice) and notification.kind in _PAUSE_NOTICES
            if pause and self.solo_pause.solo:
                continue
            shown = seen_from(self._perspective, notification)
            show_notification(shown, app, self.chat)
        for callout in callout_lines(hud):
            self.chat.add(callout.text, callout.colour, now_s, callout.speaker)
            app.sounds.cue(callout.sound)
        for line in self._idle_notices.update(hud):
            self.chat.add(line, palette.WARNING, now_s)
        if app.mouse != self._mouse:
            self._mouse, self._mouse_moved_s = app.mouse, now_s
        writer = self._udp_client.replay_writer
        if writer and (cause := writer.take_problem()):
            self.chat.add(app.text("replay.not_recorded", cause=cause), palette.WARNING, now_s)
        if self.menu.vote_failed(view):
            self.chat.add(app.text("hud_vote.failed"), palette.WARNING, now_s)

        self.inspector.update(self._presenter.delay_ms, now_s)
        if view.winner is not None and self.ended_s == math.inf:
            self.ended_s, self.shop.open, self.menu.page = now_s, False, None
        hero = own_hero(view)
        unit = find_unit(view, hero.unit) if hero and not hero.respawn_tick else None
        if hero and unit and not hero.idle and view.winner is None and self._hints_visible:
            self.hints.update(view, hero, unit, now_s)
        else:
            self.hints.withdraw()
        if hero and self.tutorial:
            self.tutorial.update(view, hero, self.shop.open, self._client.paused)
        if hero and self.practice:
            self.practice.update(view, hero)
        self._controls.in_window = bool(self.menu.page or self.menu.voting or self.shop.open)

    def draw(self, hud: HudFrame) -> None:
        app, client, renderer, controls = self._app, self._client, self._renderer, self._controls
        canvas, view, hero = hud.canvas, hud.view, own_hero(hud.view)
        members = client.room.members if client.room else ()
        locked = app.settings.camera_locked if hero else None
        draw_quick_buttons(canvas, app.fps, client.stats.rtt_ms, locked, renderer.labels)
        scores = Control.SCOREBOARD in controls.held
        bindings = Bindings(app.settings, controls.on_gamepad, renderer.labels)
        if self.practice and hero and view.winner is None:
            self.practice.draw(view, hero, self.inspector.free_left, app.now_s)
        if hero is None and not scores:
            if not (renderer.directed and app.now_s - self._mouse_moved_s > _MOUSE_AT_REST_S):
                camera = renderer.followed is not None, renderer.directed
                draw_spectator_bar(canvas, view.team, *camera)
                if client.room and client.room.sync == "state" and client.me:
                    draw_spectator_limit(canvas, client.room, client.me)
        else:
            self.hints.draw(canvas, bindings, app.now_s)
        self.menu.draw_vote(canvas, view)
        self._idle_notices.draw(hud)
        self.chat.avoided = None
        if self.inspector.open:
            predict = self._presenter.predict if hero else None
            self.chat.avoided = self.inspector.draw(canvas, predict, self._udp_client.profile or "")
        self.chat.draw(canvas, app.now_s, app.text_input.composition)
        if view.winner is None and not (self.solo_pause.holding or self.solo_pause.resuming):
            banners.draw_link_status(canvas, client, hero is not None)
        elif view.winner is not None and self.banner_age_s > 0:
            banners.draw_outcome(canvas, view, view.winner, self.banner_age_s)
        if scores:
            draw_scoreboard(hud, members, self._perspective)
        elif self.shop.open and hero:
            self.shop.draw(canvas, view, hero, app.text_input.composition, app.now_s)
        if self.tutorial and hero and view.winner is None and not (scores or self.menu.page):
            draw_tutorial(renderer, self.tutorial, hero, bindings, self.shop.open, app.now_s)
        reason, refused_s = self.issuer.refusal
        banners.draw_refusal(canvas, reason, app.now_s - refused_s)
        if self.menu.page:
            self.menu.draw(canvas, view, self._menu_context())
        controls.ping_wheel.draw(canvas, app.mouse)

    def _on_issued(self, command: Command) -> None:
        self.hints.on_command(command)
        if self.tutorial:
            self.tutorial.progress.on_command(command)

    def _menu_context(self) -> MenuContext:
        room, me, pauses = self._client.room, self._client.me, self.solo_pause.holding
        if room is None or me is None or me.seat is None:
            return MenuContext(False, False, False, False, [])
        alone = sum(it.present for it in room.members if it.seat is not None) == 1
        guests = [
            member
            for member in room.members
            if room.sync == "state" and member.view is None
            if member.asked_seat is None or team_of(member.asked_seat) == team_of(me.seat)
        ]
        remakes = me.id == room.owner and not self._renderer.rules.mode.solo  # it has no lobby
        return MenuContext(self._client.paused, pauses, alone, remakes, guests)
