"""The kill feed and the announcements. Both follow the playout clock, so a pause holds them."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from game.logic.model.scene import NEUTRAL, Event, EventKind, HeroScene
from game.logic.rules import Rules, tooltips
from game.presentation.view import View
from game.render import palette
from game.ui.match.toolkit.canvas import CENTRE, HudCanvas
from game.ui.match.toolkit.view_queries import figure_of, find_unit, team_of
from game.ui.settings import Language
from game.ui.texts import translate
from game.version import TICK_RATE

FEED_TICKS = 8 * TICK_RATE
CHAIN_TICKS = 10 * TICK_RATE  # kills this close together count as a double or a triple
BANNER_TICKS = 3 * TICK_RATE
HURRIED_BANNER_TICKS = 20  # while others wait, so that news of a fight is never stale
_FADE_TICKS = 3
_KILL_SIZE, _BANNER_SIZE = (130, 44), (760, 68)
_STREAKS = (3, 5, 7)


class Portrait(NamedTuple):
    art: str
    team: int


class Kill(NamedTuple):
    killer: Portrait | None
    victim: Portrait


class Announcement(NamedTuple):
    headline: str
    team: int = NEUTRAL  # whose good news it is
    kill: Kill | None = None


class KillFeed:
    def __init__(self, rules: Rules, language: Language) -> None:
        self.rules = rules
        self.language = language
        self.feed: deque[tuple[float, Kill]] = deque(maxlen=5)
        self.waiting: deque[Announcement] = deque(maxlen=4)  # the first is on screen
        self._shown_tick = 0.0
        self._chains: dict[int, tuple[float, int]] = {}  # by seat: its last kill's tick, how many

    def hear(self, view: View, names: Sequence[str]) -> None:
        if view.jumped:
            self.feed.clear()
            self.waiting.clear()
            self._chains.clear()
        while self.feed and view.tick - self.feed[0][0] > FEED_TICKS:
            self.feed.popleft()
        if self.waiting and view.tick - self._shown_tick >= self._banner_ticks():
            self.waiting.popleft()
            self._shown_tick = view.tick
        if not self.waiting:
            self._shown_tick = view.tick
        for event in view.events:
            match event.what:
                case EventKind.HERO_KILL:
                    self._hero_kill(view, event, names)
                case EventKind.STRUCTURE_FALL if event.name == "tower":
                    self._tower_fall(view, event)
                case EventKind.BOSS_KILL:
                    team = self._say(f"common.team_{event.amount}")
                    self._announce("boss_kill", event.amount, team=team, boss=self._name(event))
                case EventKind.BOSS_SPAWN:
                    self._announce("boss_spawn", NEUTRAL, boss=self._name(event))
                case EventKind.WAVE if event.amount == 1:
                    self._announce("first_wave", NEUTRAL)

    def draw(self, canvas: HudCanvas, tick: float) -> None:
        for row, (since, kill) in enumerate(self.feed):
            age = tick - since
            slide = 60 * max(0, 1 - age / _FADE_TICKS) ** 2
            box = (canvas.width - 138 + slide, 66 + row * 48, *_KILL_SIZE)
            canvas.card(box, _paint_kill, kill, alpha=min(age, FEED_TICKS - age) / _FADE_TICKS)
        if self.waiting:
            age = tick - self._shown_tick
            alpha = min(age, self._banner_ticks() - age) / _FADE_TICKS
            box = (canvas.width / 2 - 380, 88, *_BANNER_SIZE)
            canvas.card(box, _paint_announcement, self.waiting[0], alpha=alpha)

    def _banner_ticks(self) -> int:
        return HURRIED_BANNER_TICKS if len(self.waiting) > 1 else BANNER_TICKS

    def _hero_kill(self, view: View, event: Event, names: Sequence[str]) -> None:
        victim = next(hero for hero in view.heroes if hero.unit == event.target)
        killer = next((hero for hero in view.heroes if hero.unit == event.source), None)
        kill = Kill(self._figure(view, event.source), self._hero_figure(victim))
        self.feed.append((view.tick, kill))
        winners = 1 - team_of(victim.seat)
        what = self._deed(view, killer, victim, event.amount) if killer else "executed"
        by = names[killer.seat] if killer else ""
        self._announce(what, winners, kill, killer=by, victim=names[victim.seat])
        losers = [hero for hero in view.heroes if team_of(hero.seat) != winners]
        wipe = Announcement(self._say("hud_news.wipe"), winners)
        if all(hero.respawn_tick for hero in losers) and wipe not in self.waiting:
            self.waiting.append(wipe)

    def _deed(self, view: View, killer: HeroScene, victim: HeroScene, streak: int) -> str:
        last_tick, chain = self._chains.get(killer.seat, (0, 0))
        chain = chain + 1 if view.tick - last_tick <= CHAIN_TICKS else 1
        self._chains[killer.seat] = view.tick, chain
        if chain > 1:
            return f"chain_{min(chain, 5)}"
        if sum(hero.kills for hero in view.heroes) == 1:
            return "first_kill"
        if streak >= _STREAKS[0]:
            return f"streak_{max(step for step in _STREAKS if step <= streak)}"
        if view.seat in (killer.seat, victim.seat):
            return "you_killed" if view.seat == killer.seat else "you_died"
        return "kill"

    def _tower_fall(self, view: View, event: Event) -> None:
        losers = event.amount
        kill = Kill(self._figure(view, event.source), Portrait(event.name, losers))
        self.feed.append((view.tick, kill))
        if view.seat is None:
            self._announce("tower", 1 - losers, team=self._say(f"common.team_{losers}"))
        else:
            self._announce("own_tower" if losers == team_of(view.seat) else "foe_tower", 1 - losers)

    def _figure(self, view: View, unit_id: int) -> Portrait | None:
        for hero in view.heroes:
            if hero.unit == unit_id:
                return self._hero_figure(hero)
        unit = find_unit(view, unit_id)
        return Portrait(unit.art, unit.team) if unit else None

    def _hero_figure(self, hero: HeroScene) -> Portrait:
        return Portrait(figure_of(self.rules, hero.hero), team_of(hero.seat))

    def _name(self, event: Event) -> str:
        return tooltips.name(self.rules, event.name, self.language)

    def _announce(self, what: str, team: int, kill: Kill | None = None, /, **values: str) -> None:
        self.waiting.append(Announcement(self._say(f"hud_news.{what}", **values), team, kill))

    def _say(self, key: str, **values: str) -> str:
        return translate(self.language, key, **values)


def rehearse(scratch: HudCanvas, figure: Portrait) -> None:
    kill = Kill(figure, figure)
    scratch.card((0, 0, *_KILL_SIZE), _paint_kill, kill)
    scratch.card((0, 0, *_BANNER_SIZE), _paint_announcement, Announcement("!", figure.team, kill))


def _paint_kill(card: HudCanvas, kill: Kill) -> None:
    team = 1 - kill.victim.team
    fill = palette.mix(palette.TEAM_DARK[team], palette.PANEL, 0.55)
    card.plate(card.whole, palette.TEAM[team], fill, 220)
    if kill.killer:
        card.face(*kill.killer, 26, 22, 36)
    else:
        card.glyph("skull", 26, 22, 28)
    card.glyph("sword", 65, 22, 22)
    card.face(*kill.victim, 104, 22, 36)


def _paint_announcement(card: HudCanvas, news: Announcement) -> None:
    neutral = news.team == NEUTRAL
    colour = palette.TEXT if neutral else palette.TEAM_LIGHT[news.team]
    middle = card.width / 2
    card.ribbon((0, 8, card.width, 52), palette.TRIM if neutral else palette.TEAM[news.team])
    width = card.text(news.headline, middle, 34, 26, colour, CENTRE, bold=True, width=590)
    if news.kill:
        for figure, side in zip(news.kill, (-1, 1), strict=True):
            if figure:
                card.face(*figure, middle + side * (width / 2 + 48), 34, 62, grey=side > 0)
