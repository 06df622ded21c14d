"""What each UI action does in a live match: a click on the HUD, or the key that stands for it."""

from dataclasses import dataclass

from msgspec.structs import replace

from game.client.io.udp_client import UdpClient
from game.logic.model.commands import Command, CommandKind, PracticeAction
from game.logic.model.scene import NEUTRAL, HeroScene
from game.presentation.prediction.modes import PredictMode
from game.presentation.presenter import Presenter
from game.presentation.view import View
from game.protocol.messages import Pause, Remake, ShareView
from game.ui.app import App, MatchExits
from game.ui.match.hud.hints import HINTS
from game.ui.match.input.controls import Controls
from game.ui.match.input.hero_input import HeroInput
from game.ui.match.panels.match_panels import MatchPanels
from game.ui.match.panels.menu import MenuPage
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.view_queries import own_hero


@dataclass
class ActionDispatcher:
    """Passes each `UiAction` to the panel, setting or connection that it changes."""

    _app: App
    _udp_client: UdpClient
    _presenter: Presenter
    _renderer: MatchRenderer
    _controls: Controls
    _hero_input: HeroInput
    _panels: MatchPanels
    _exits: MatchExits

    def dispatch(self, action: UiAction, view: View) -> None:
        """`view` is the one that the player saw."""
        panels, hero, (kind, number, name) = self._panels, own_hero(view), action
        match kind:
            case UiActionKind.RESULT | UiActionKind.BACK | UiActionKind.CHAT if (
                view.winner is not None
            ):
                if panels.banner_age_s > 0:
                    self._exits.result()
            case UiActionKind.BACK if panels.menu.page:
                panels.menu.page = None
            case UiActionKind.BACK if panels.shop.open:
                panels.shop.toggle()
            case UiActionKind.BACK if not self._hero_input.cancel():
                panels.menu.page = MenuPage.MENU
            case (
                UiActionKind.MENU
                | UiActionKind.ASK_TO_LEAVE
                | UiActionKind.ASK_TO_REMAKE
                | UiActionKind.REMAKE
                | UiActionKind.SETTINGS
                | UiActionKind.PAUSE
                | UiActionKind.VOTE
                | UiActionKind.SHARE_VIEW
                | UiActionKind.LEAVE
            ):
                self._menu_action(action, view)
            case UiActionKind.CHAT:
                self._controls.release()
                panels.chat.open(team_only=not number)
            case UiActionKind.NETWORK_PANEL:
                panels.inspector.open = not panels.inspector.open
            case UiActionKind.PREDICT:
                self._presenter.predict = PredictMode(name)
            case UiActionKind.IMPAIR:
                self._udp_client.impair(name or None)
            case UiActionKind.DISMISS_HINT:
                panels.hints.done(panels.hints.current)
            case UiActionKind.DISMISS_ALL_HINTS:
                panels.hints.done(*HINTS)
            case UiActionKind.SKIP_TUTORIAL:
                self._exits.result()
            case UiActionKind.SKIP_STEP if panels.tutorial:
                panels.tutorial.next_step()
            case UiActionKind.PRACTICE | UiActionKind.PRACTICE_PAGE | UiActionKind.FOLD_PRACTICE:
                self._practice_action(action)
            case _ if hero:
                self._player_action(action, view, hero)
            case UiActionKind.FOLLOW | UiActionKind.FREE_CAMERA:
                self._renderer.follow(number if kind == UiActionKind.FOLLOW else None)
            case UiActionKind.DIRECTOR:
                self._renderer.directed = not self._renderer.directed
            case UiActionKind.VISION:
                self._presenter.vision = None if number == NEUTRAL else number

    def _player_action(self, action: UiAction, view: View, hero: HeroScene) -> None:
        app, shop, (kind, number, name) = self._app, self._panels.shop, action
        match kind:
            case UiActionKind.CAST:
                self._hero_input.begin_cast(number, self._controls.pointer(number), at_once=False)
            case UiActionKind.LEARN:
                self._hero_input.learn(number)
            case UiActionKind.SHOP:
                shop.toggle()
                app.sounds.cue("click")
            case UiActionKind.INSPECT:
                shop.inspect(name)
            case UiActionKind.INSPECT_OWNED:
                shop.inspect(hero.items[number], number)
            case UiActionKind.BUY:
                shop.buy(hero, name)
            case UiActionKind.BUY_RECOMMENDED:
                shop.want_recommended()
            case UiActionKind.SHOP_SEARCH if number:
                self._controls.release()
                shop.search.typing = True
            case UiActionKind.SHOP_SEARCH:
                shop.search.draft = ""
            case UiActionKind.SHOP_ROLE:
                shop.role = name
                app.sounds.cue("click")
            case UiActionKind.SELL:
                shop.sell(number)
            case UiActionKind.FOLLOW:
                self._renderer.selected = view.hero(number).unit
            case UiActionKind.CAMERA_LOCK:
                app.apply(replace(app.settings, camera_locked=not app.settings.camera_locked))
                self._panels.hints.done("camera")

    def _practice_action(self, action: UiAction) -> None:
        practice = self._panels.practice
        assert practice, "only its panel has these buttons"
        self._app.sounds.cue("click")
        self._hero_input.cancel()  # another hero or level may lack what is being aimed
        match action.kind:
            case UiActionKind.PRACTICE:
                practice.press(PracticeAction[action.name], action.number)
            case UiActionKind.PRACTICE_PAGE:
                practice.page = action.number
            case UiActionKind.FOLD_PRACTICE:
                practice.folded = not practice.folded

    def _menu_action(self, action: UiAction, view: View) -> None:
        menu, issuer, solo_pause = self._panels.menu, self._panels.issuer, self._panels.solo_pause
        was_open, menu.page = menu.page, None
        self._app.sounds.cue("click")
        match action.kind:
            case UiActionKind.MENU if not was_open:
                menu.page = MenuPage.MENU
            case UiActionKind.ASK_TO_LEAVE:
                menu.page = MenuPage.LEAVING
            case UiActionKind.ASK_TO_REMAKE:
                menu.page = MenuPage.REMAKING
            case UiActionKind.REMAKE:
                self._udp_client.client.send(Remake())
            case UiActionKind.SETTINGS:
                self._exits.settings()
            case UiActionKind.PAUSE:
                solo_pause.holding = False
                self._udp_client.client.send(Pause(bool(action.number)))
            case UiActionKind.SHARE_VIEW:
                self._udp_client.client.send(ShareView(action.number))
            case UiActionKind.LEAVE:
                self._exits.leave()
            case UiActionKind.VOTE if menu.may_surrender(view):
                vote = Command(CommandKind.SURRENDER, slot=action.number)
                solo_pause.once_running(lambda: issuer.issue(vote))
            case UiActionKind.VOTE:
                issuer.refuse("too_early")
