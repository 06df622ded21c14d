"""Draws the battlefield and the HUD from views alone.

It knows no connection and no input, so a live match, a replay and a benchmark all use it.
"""

import math
from collections.abc import Mapping, Sequence
from functools import partial

from game.logic.model.scene import Action, HeroScene
from game.logic.rules import Rules, tooltips
from game.match_time import clock_text
from game.presentation.view import View
from game.render import palette
from game.render.battlefield import Battlefield
from game.render.camera import Camera, Pixel
from game.render.draw_list import DrawList
from game.render.effects.canvas import label_metre
from game.render.overlays import NO_OVERLAYS, Overlays, Ping
from game.ui.fonts import render_text
from game.ui.keys import DEFAULT_KEYS, Control, ControlScheme
from game.ui.match.hud.callouts import PingMarkers
from game.ui.match.hud.camp_timers import CampTimers
from game.ui.match.hud.death_recap import DeathRecap
from game.ui.match.hud.hero_bar import draw_hero_buttons, draw_hero_status, draw_low_health
from game.ui.match.hud.kill_feed import KillFeed
from game.ui.match.hud.minimap import Minimap
from game.ui.match.hud.top_bar import draw_record, draw_selected, draw_teams, teams_box
from game.ui.match.toolkit.canvas import CENTRE, HudCanvas, HudFrame
from game.ui.match.toolkit.tick_layer import TickLayer
from game.ui.settings import Language, Settings
from game.ui.view_queries import find_unit, is_dummy, respawn_s
from game.version import SEATS

_DEATH_VEIL = (52, 54, 62)


class MatchRenderer:
    """`update` consumes a view's events, and `draw` only paints."""

    def __init__(self, rules: Rules, size: Pixel, language: Language = "en") -> None:
        self.rules = rules
        self.camera = Camera(size, rules.terrain.size_mm)
        self.battlefield = Battlefield(rules)
        self.kill_feed = KillFeed()
        self.pings = PingMarkers()
        self.recap = DeathRecap()
        self.camp_timers = CampTimers(rules)
        self._names: Sequence[str] = ()
        self._named_for: object = None  # the players and heroes
        self._use(HudCanvas.fitting(size, language))
        self.players: Sequence[str] = ()  # names by seat; a seat without one shows its hero's
        self.labels: Mapping[Control, str] = DEFAULT_KEYS[ControlScheme.MOUSE]
        self.followed: int | None = None  # whose bar a spectator sees
        self.directed = False  # the director chooses that, and where the camera looks
        self.selected = 0  # the unit in the top left corner
        self.aiming: int | None = None  # the slot to light up
        self._end_tick = math.inf  # where the HUD's clock and timers stop, though ticks go on
        self._feed_tick = 0.0  # the kill feed's clock, which does not stop, so that it fades

    def lay_out(self, size: Pixel, settings: Settings, px_per_m: int | None = None) -> None:
        self.camera.resize(size, px_per_m)
        self.battlefield.screen_shake = settings.screen_shake
        self._use(HudCanvas.fitting(size, settings.language, settings.hud_scale))

    def hud(self, view: View) -> HudFrame:
        named_for = tuple(self.players), [(hero.seat, hero.hero, hero.bot) for hero in view.heroes]
        if named_for != self._named_for:
            self._named_for, self._names = named_for, self._names_in(view)
        if view.winner is not None:
            view = view._replace(tick=min(view.tick, self._end_tick))
        return HudFrame(self.canvas, self.rules, view, self._names)

    def follow(self, seat: int | None) -> None:
        """The viewer's own choice, which ends the director's. None frees the camera."""
        self.followed, self.directed = seat, False

    def shown_hero(self, view: View) -> HeroScene | None:
        """Someone who has only one team's view has no bar for an enemy."""
        seat = self.followed if view.seat is None else view.seat
        return view.hero(seat) if seat is not None and view.hero(seat).abilities else None

    def update(self, view: View) -> None:
        """Call it exactly once for every view, after the camera has moved and before `draw`."""
        hud = self.hud(view)
        self.battlefield.update(view, self.camera)
        self._feed_tick = view.tick
        self.kill_feed.update(hud._replace(view=view))
        self.recap.update(hud)
        self.camp_timers.update(view)
        self.pings.update(view)
        self._end_tick = math.inf if view.winner is None else min(self._end_tick, view.tick)

    def draw(self, frame: DrawList, view: View, overlays: Overlays = NO_OVERLAYS) -> None:
        hud, per_m = self.hud(view), label_metre(self.camera)
        size_px = max(13, round(per_m * 0.26))
        tags = [render_text(name, size_px, palette.TEXT, True, per_m * 3) for name in hud.names]
        covered = [self.canvas.rect(teams_box(self.canvas))]
        overlays = overlays._replace(names=tags, hud=covered, pings=self.pings.shown(view))
        self.battlefield.draw(frame, view, self.camera, overlays)
        self.draw_hud(frame, hud, overlays.pings)

    def draw_hud(self, frame: DrawList, hud: HudFrame, pings: Sequence[Ping] = ()) -> None:
        canvas, _, view, _ = hud
        canvas.begin(frame)
        if view.seat is not None and view.winner is None:
            self._draw_low_health_or_death(view, view.hero(view.seat))
        self.minimap.draw(canvas, view, self.camera, pings)
        self._top_layer.draw(hud, self._draw_top, self.followed)
        if hero := self.shown_hero(view):
            labels = self.labels if hero.seat == view.seat else {}
            chosen = hero.seat, hero.hero, hero.items, labels
            status = partial(draw_hero_status, hero=hero, labels=labels)
            self._status_layer.draw(hud, status, chosen)
            buttons = partial(draw_hero_buttons, hero=hero, labels=labels, aiming=self.aiming)
            self._button_layer.draw(hud, buttons, (chosen, hero.abilities, self.aiming))
        selected = find_unit(view, self.selected) if self.selected else None
        if selected and selected.action != Action.DEAD:
            draw_selected(hud, selected)
        self.kill_feed.draw(canvas, self._feed_tick)

    def _use(self, canvas: HudCanvas) -> None:
        self.canvas = canvas
        self.minimap = Minimap(canvas, self.rules, self.battlefield, self.camp_timers)
        self._status_layer = TickLayer(canvas, 0.25)  # the minimap takes the middle of the tick
        self._top_layer, self._button_layer = TickLayer(canvas, 0.75), TickLayer(canvas, 0.75)
        self._named_for = None

    def _names_in(self, view: View) -> list[str]:
        players = dict(enumerate(self.players))
        names = [""] * SEATS
        for hero in view.heroes:
            called = tooltips.name(self.rules, hero.hero, self.canvas.language)
            if is_dummy(self.rules, hero):
                called = self.canvas.tr("practice.dummy")
            names[hero.seat] = players.get(hero.seat) or called
        return names

    def _draw_top(self, hud: HudFrame) -> None:
        draw_teams(hud, self.followed, clock_text(hud.view.tick))
        if hero := self.shown_hero(hud.view):
            draw_record(hud.canvas, hero)

    def _draw_low_health_or_death(self, view: View, hero: HeroScene) -> None:
        canvas = self.canvas
        if dead_s := respawn_s(hero, view):
            canvas.shade(canvas.whole, _DEATH_VEIL, 150)
            box = (canvas.width / 2 - 380, canvas.height - 250, 760, 64)
            canvas.card(box, _paint_death, dead_s)
            self.recap.draw(canvas, bottom=box[1] - 8)
        elif unit := find_unit(view, hero.unit):
            draw_low_health(canvas, unit)


def _paint_death(card: HudCanvas, dead_s: int) -> None:
    card.ribbon(card.whole, palette.DANGER)
    words = card.tr("hud.respawn", seconds=dead_s)
    card.label(words, card.width / 2, 22, 22)
    card.text(card.tr("hud.while_dead"), card.width / 2, 47, 14, align=CENTRE)
