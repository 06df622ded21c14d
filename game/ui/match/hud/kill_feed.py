"""The kill feed and the announcements. Both run on the view's clock, so a pause holds them."""

from collections import deque
from typing import NamedTuple

from game.logic.model.scene import NEUTRAL, EventKind
from game.logic.rules import tooltips
from game.presentation.announcements import Announcement, Announcer
from game.render import palette
from game.ui.match.toolkit.canvas import HudCanvas, HudFrame
from game.ui.view_queries import Portrait, find_hero, hero_portrait, team_name, unit_portrait
from game.version import TICK_RATE

FEED_TICKS = 8 * TICK_RATE
BANNER_TICKS = 3 * TICK_RATE
SHORT_BANNER_TICKS = 20  # while others wait, so that none is shown late
_FADE_TICKS = 3
_KILL_SIZE, _BANNER_SIZE = (130, 44), (680, 50)


class Kill(NamedTuple):
    killer: Portrait | None
    victim: Portrait


class Banner(NamedTuple):
    headline: str
    team: int = NEUTRAL  # the team that gained from it
    kill: Kill | None = None


class KillFeed:
    def __init__(self) -> None:
        self.feed: deque[tuple[float, Kill]] = deque(maxlen=5)
        self.announcements: deque[Banner] = deque(maxlen=4)  # the first is on screen
        self._shown_tick = 0.0
        self._announcer = Announcer()

    def update(self, hud: HudFrame) -> None:
        view = hud.view
        if view.jumped:
            self.feed.clear()
            self.announcements.clear()
        while self.feed and view.tick - self.feed[0][0] > FEED_TICKS:
            self.feed.popleft()
        if self.announcements and view.tick - self._shown_tick >= self._banner_ticks():
            self.announcements.popleft()
            self._shown_tick = view.tick
        if not self.announcements:
            self._shown_tick = view.tick
        for announcement in self._announcer.update(view):
            banner = _banner(hud, announcement)
            if banner.kill:
                self.feed.append((view.tick, banner.kill))
            # A tower's fall has portraits in the feed alone.
            by_hero = announcement.event.what == EventKind.HERO_KILL
            self.announcements.append(banner if by_hero else banner._replace(kill=None))

    def draw(self, canvas: HudCanvas, tick: float) -> None:
        for row, (since, kill) in enumerate(self.feed):
            age = tick - since
            slide = 60 * max(0, 1 - age / _FADE_TICKS) ** 2
            box = (canvas.width - 138 + slide, 66 + row * 48, *_KILL_SIZE)
            canvas.card(box, _paint_kill, kill, alpha=min(age, FEED_TICKS - age) / _FADE_TICKS)
        if self.announcements:
            age = tick - self._shown_tick
            alpha = min(age, self._banner_ticks() - age) / _FADE_TICKS
            box = ((canvas.width - _BANNER_SIZE[0]) / 2, 66, *_BANNER_SIZE)
            canvas.card(box, _paint_announcement, self.announcements[0], alpha=alpha)

    def _banner_ticks(self) -> int:
        return SHORT_BANNER_TICKS if len(self.announcements) > 1 else BANNER_TICKS


def _banner(hud: HudFrame, announcement: Announcement) -> Banner:
    canvas, rules, view, names = hud
    key, team, event = announcement
    words, fallen = {}, None
    if event.what == EventKind.HERO_KILL and key != "wipe":
        killer, victim = find_hero(view, event.source), find_hero(view, event.target)
        assert victim
        words = {"killer": names[killer.seat] if killer else "", "victim": names[victim.seat]}
        fallen = hero_portrait(rules, victim)
    elif event.what == EventKind.STRUCTURE_FALL:
        words = {"team": canvas.tr(f"common.team_{event.amount}")}
        fallen = Portrait(event.name, event.amount)
    elif event.what in (EventKind.BOSS_SPAWN, EventKind.BOSS_KILL):
        words = {"boss": tooltips.name(rules, event.name, canvas.language)}
        if team != NEUTRAL:
            words["team"] = team_name(canvas.tr, view, team)
    kill = fallen and Kill(unit_portrait(rules, view, event.source), fallen)
    return Banner(canvas.tr(f"hud_news.{key}", **words), team, kill)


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


def _paint_announcement(card: HudCanvas, banner: Banner) -> None:
    headline, team, kill = banner
    neutral = team == NEUTRAL
    colour = palette.TEXT if neutral else palette.TEAM_LIGHT[team]
    middle = card.width / 2
    card.ribbon((0, 6, card.width, 38), palette.TRIM if neutral else palette.TEAM[team])
    width = card.label(headline, middle, 25, 22, colour, width=550)
    if kill:
        for portrait, side in zip(kill, (-1, 1), strict=True):
            if portrait:
                card.face(*portrait, middle + side * (width / 2 + 36), 25, 46, grey=side > 0)
