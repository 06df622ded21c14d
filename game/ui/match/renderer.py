"""The battlefield with the HUD on top, drawn from views alone.

It knows no connection and no input, so a live match, a recording and a benchmark look the same.
"""

import math
from collections.abc import Iterator, Mapping, Sequence

import pygame

from game.logic.model.scene import Action, HeroScene
from game.logic.rules import Rules, tooltips
from game.presentation.view import View
from game.render import palette
from game.render.battlefield import NO_OVERLAYS, Battlefield
from game.render.camera import Camera, Pixel
from game.render.overlays import Overlays
from game.ui.fonts import render_text
from game.ui.keys import DEFAULT_KEYS, Control, ControlScheme
from game.ui.match.hud.camp_timers import CampTimers
from game.ui.match.hud.death_recap import DeathRecap
from game.ui.match.hud.hero_bar import draw_danger, draw_hero_bar
from game.ui.match.hud.kill_feed import KillFeed, Portrait, rehearse
from game.ui.match.hud.minimap import Minimap
from game.ui.match.hud.top_bar import draw_record, draw_selected, draw_teams
from game.ui.match.toolkit.canvas import CENTRE, HudCanvas
from game.ui.match.toolkit.view_queries import clock_text, figure_of, find_unit, respawn_s, team_of
from game.ui.settings import Language


class MatchRenderer:
    def __init__(self, rules: Rules, size: Pixel, language: Language = "en") -> None:
        self.rules = rules
        self.camera = Camera(size, rules.terrain.size_mm)
        self.battlefield = Battlefield(rules, size)
        self.kill_feed = KillFeed(rules, language)
        self.recap = DeathRecap(rules)
        self.camp_timers = CampTimers(rules)
        self.canvas = HudCanvas.fitting(size, language)
        self.minimap = Minimap(self.canvas, rules, self.battlefield)
        self.players: Sequence[str] = ()  # names by seat; a seat without one shows its hero's
        self.labels: Mapping[Control, str] = DEFAULT_KEYS[ControlScheme.MOUSE]
        self.followed: int | None = None  # whose bar a spectator sees
        self.selected = 0  # the unit in the top left corner
        self.aiming: int | None = None  # the slot to light up
        self._end_tick = math.inf  # where the clock stops, though ticks go on
        self._rehearsal: Iterator[bool] | None = None

    def lay_out(self, size: Pixel, language: Language) -> None:
        if size != self.camera.size:
            self.camera.resize(size)
            self.battlefield.resize(size)
        self.kill_feed.language = language
        self.canvas = HudCanvas.fitting(size, language)
        self.minimap = Minimap(self.canvas, self.rules, self.battlefield)

    def load(self, view: View, budget_s: float = 0.03) -> float:
        """Prepares a little of what this match will show. Returns the progress, 1 when done."""
        figures = [figure_of(self.rules, hero.hero) for hero in view.heroes]
        self._rehearsal = self._rehearsal or self._rehearse(view, figures)
        if next(self._rehearsal, False):
            return 0
        return self.battlefield.load(figures, budget_s)

    def names(self, view: View) -> list[str]:
        players = dict(enumerate(self.players))
        return [
            players.get(hero.seat) or tooltips.name(self.rules, hero.hero, self.canvas.language)
            for hero in view.heroes
        ]

    def shown_hero(self, view: View) -> HeroScene | None:
        seat = self.followed if view.seat is None else view.seat
        return None if seat is None else view.heroes[seat]

    def draw(self, surface: pygame.Surface, view: View, overlays: Overlays = NO_OVERLAYS) -> None:
        """Call it once for every view: a view's events come only once."""
        per_m = self.camera.px_per_m
        tags = [
            render_text(name, max(13, round(per_m * 0.26)), palette.TEXT, True, per_m * 3)
            for name in self.names(view)
        ]
        self.battlefield.draw(surface, view, self.camera, overlays._replace(names=tags))
        self.draw_hud(surface, view, overlays)

    def draw_hud(
        self, surface: pygame.Surface, view: View, overlays: Overlays = NO_OVERLAYS
    ) -> None:
        canvas, names = self.canvas, self.names(view)
        canvas.begin(surface)
        self.kill_feed.hear(view, names)
        if view.seat is not None and view.winner is None:
            self.recap.hear(view, view.heroes[view.seat], names, canvas.language)
            self._draw_peril(view, view.heroes[view.seat])
        self.camp_timers.hear(view)
        self.minimap.draw(canvas, view, self.camera, overlays.pings, self.camp_timers)
        self._end_tick = math.inf if view.winner is None else min(self._end_tick, view.tick)
        clock = clock_text(min(view.tick, self._end_tick))
        draw_teams(canvas, self.rules, view, names, self.followed, clock)
        if hero := self.shown_hero(view):
            labels = self.labels if hero.seat == view.seat else {}
            draw_hero_bar(canvas, self.rules, view, hero, labels, self.aiming)
            draw_record(canvas, hero)
        selected = find_unit(view, self.selected) if self.selected else None
        if selected and selected.action != Action.DEAD:
            draw_selected(canvas, self.rules, view, selected, names)
        self.kill_feed.draw(canvas, view.tick)

    def _rehearse(self, view: View, figures: Sequence[str]) -> Iterator[bool]:
        """Draws each portrait of the news once, unseen, or the first kill would drop a frame."""
        scratch = HudCanvas(pygame.Surface((1, 1)), self.canvas.scale, self.canvas.language)
        for hero, art in zip(view.heroes, figures, strict=True):
            rehearse(scratch, Portrait(art, team_of(hero.seat)))
            yield True

    def _draw_peril(self, view: View, hero: HeroScene) -> None:
        canvas = self.canvas
        if dead_s := respawn_s(hero, view):
            pygame.transform.grayscale(canvas.surface, canvas.surface)
            box = (canvas.width / 2 - 380, canvas.height - 250, 760, 64)
            canvas.card(box, _paint_death, dead_s)
            self.recap.draw(canvas, bottom=box[1] - 8)
        elif unit := find_unit(view, hero.unit):
            draw_danger(canvas, unit)


def _paint_death(card: HudCanvas, dead_s: int) -> None:
    card.ribbon(card.whole, palette.DANGER)
    words = card.say("hud.respawn", seconds=dead_s)
    card.text(words, card.width / 2, 22, 22, align=CENTRE, bold=True)
    card.text(card.say("hud.while_dead"), card.width / 2, 47, 14, align=CENTRE)
