"""The kill feed and the announcements. Both run on the view's clock, so a pause holds them."""

from collections import deque
from typing import NamedTuple

from game.logic.model.scene import NEUTRAL, Event, EventKind, HeroScene
from game.logic.rules import tooltips
from game.presentation.view import View
from game.render import palette
from game.ui.match.toolkit.canvas import HudCanvas, HudFrame
from game.ui.view_queries import (
    Portrait,
    find_hero,
    hero_portrait,
    team_name,
    team_of,
    unit_portrait,
)
from game.version import TICK_RATE

FEED_TICKS = 8 * TICK_RATE
CHAIN_TICKS = 10 * TICK_RATE  # kills this close together count as a double or a triple
BANNER_TICKS = 3 * TICK_RATE
SHORT_BANNER_TICKS = 20  # while others wait, so that none is shown late
_FADE_TICKS = 3
_KILL_SIZE, _BANNER_SIZE = (130, 44), (760, 68)
_STREAKS = (3, 5, 7)


class Kill(NamedTuple):
    killer: Portrait | None
    victim: Portrait


class Announcement(NamedTuple):
    headline: str
    team: int = NEUTRAL  # the team that gained from it
    kill: Kill | None = None


class KillFeed:
    def __init__(self) -> None:
        self.feed: deque[tuple[float, Kill]] = deque(maxlen=5)
        self.announcements: deque[Announcement] = deque(maxlen=4)  # the first is on screen
        self._shown_tick = 0.0
        self._chains: dict[int, tuple[float, int]] = {}  # by seat: its last kill's tick, how many

    def update(self, hud: HudFrame) -> None:
        self._hud, view, tr = hud, hud.view, hud.canvas.tr
        if view.jumped:
            self.feed.clear()
            self.announcements.clear()
            self._chains.clear()
        while self.feed and view.tick - self.feed[0][0] > FEED_TICKS:
            self.feed.popleft()
        if self.announcements and view.tick - self._shown_tick >= self._banner_ticks():
            self.announcements.popleft()
            self._shown_tick = view.tick
        if not self.announcements:
            self._shown_tick = view.tick
        for event in view.events:
            match event.what:
                case EventKind.HERO_KILL:
                    self._hero_kill(view, event)
                case EventKind.STRUCTURE_FALL if event.name == "tower":
                    self._tower_fall(view, event)
                case EventKind.BOSS_KILL:
                    team = team_name(tr, view, event.amount)
                    self._announce("boss_kill", event.amount, team=team, boss=self._name(event))
                case EventKind.BOSS_SPAWN:
                    self._announce("boss_spawn", NEUTRAL, boss=self._name(event))
                case EventKind.SUDDEN_DEATH:
                    self._announce("sudden_death", NEUTRAL)
                case EventKind.WAVE if event.amount == 1:
                    self._announce("first_wave", NEUTRAL)

    def draw(self, canvas: HudCanvas, tick: float) -> None:
        for row, (since, kill) in enumerate(self.feed):
            age = tick - since
            slide = 60 * max(0, 1 - age / _FADE_TICKS) ** 2
            box = (canvas.width - 138 + slide, 66 + row * 48, *_KILL_SIZE)
            canvas.card(box, _paint_kill, kill, alpha=min(age, FEED_TICKS - age) / _FADE_TICKS)
        if self.announcements:
            age = tick - self._shown_tick
            alpha = min(age, self._banner_ticks() - age) / _FADE_TICKS
            box = (canvas.width / 2 - 380, 88, *_BANNER_SIZE)
            canvas.card(box, _paint_announcement, self.announcements[0], alpha=alpha)

    def _banner_ticks(self) -> int:
        return SHORT_BANNER_TICKS if len(self.announcements) > 1 else BANNER_TICKS

    def _hero_kill(self, view: View, event: Event) -> None:
        killer, victim = find_hero(view, event.source), find_hero(view, event.target)
        assert victim
        kill = self._add_kill(view, event, hero_portrait(self._hud.rules, victim))

        winners, names = 1 - team_of(victim.seat), self._hud.names
        what = self._kill_text_key(view, killer, victim, event.amount) if killer else "executed"
        by = names[killer.seat] if killer else ""
        self._announce(what, winners, kill, killer=by, victim=names[victim.seat])
        losers = [hero for hero in view.heroes if team_of(hero.seat) != winners]
        wipe = Announcement(self._hud.canvas.tr("hud_news.wipe"), winners)
        if all(hero.respawn_tick for hero in losers) and wipe not in self.announcements:
            self.announcements.append(wipe)

    def _kill_text_key(self, view: View, killer: HeroScene, victim: HeroScene, streak: int) -> str:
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
        self._add_kill(view, event, Portrait(event.name, losers))

        if view.seat is None:
            self._announce("tower", 1 - losers, team=self._hud.canvas.tr(f"common.team_{losers}"))
        else:
            self._announce("own_tower" if losers == team_of(view.seat) else "foe_tower", 1 - losers)

    def _add_kill(self, view: View, event: Event, victim: Portrait) -> Kill:
        kill = Kill(unit_portrait(self._hud.rules, view, event.source), victim)
        self.feed.append((view.tick, kill))
        return kill

    def _name(self, event: Event) -> str:
        return tooltips.name(self._hud.rules, event.name, self._hud.canvas.language)

    def _announce(self, what: str, team: int, kill: Kill | None = None, /, **values: str) -> None:
        headline = self._hud.canvas.tr(f"hud_news.{what}", **values)
        self.announcements.append(Announcement(headline, team, kill))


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


def _paint_announcement(card: HudCanvas, announcement: Announcement) -> None:
    headline, team, kill = announcement
    neutral = team == NEUTRAL
    colour = palette.TEXT if neutral else palette.TEAM_LIGHT[team]
    middle = card.width / 2
    card.ribbon((0, 8, card.width, 52), palette.TRIM if neutral else palette.TEAM[team])
    width = card.label(headline, middle, 34, 26, colour, width=590)
    if kill:
        for portrait, side in zip(kill, (-1, 1), strict=True):
            if portrait:
                card.face(*portrait, middle + side * (width / 2 + 48), 34, 62, grey=side > 0)
