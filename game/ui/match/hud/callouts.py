"""The team's pings and its bots' callouts, as markers on the map, chat lines and sounds."""

from collections.abc import Iterator
from typing import NamedTuple

from game.logic.bots.lanes import lane_map_of
from game.logic.model.callouts import Phrase, PingKind
from game.logic.model.scene import Event, EventKind
from game.logic.rules import tooltips
from game.presentation.view import View
from game.render import palette
from game.render.overlays import PING_COLOURS, PING_S, Ping
from game.render.palette import Colour
from game.ui.match.toolkit.canvas import HudFrame
from game.ui.view_queries import find_hero
from game.version import TICK_S

_MARKED = {
    Phrase.PUSH: PingKind.ATTACK,
    Phrase.OBJECTIVE: PingKind.ATTACK,
    Phrase.RACE: PingKind.ATTACK,
    Phrase.DEFEND_TOWER: PingKind.HELP,
    Phrase.DEFEND_BASE: PingKind.HELP,
    Phrase.ABANDON: PingKind.RETREAT,
    Phrase.GANK: PingKind.ON_MY_WAY,
    Phrase.LANE_FREE: PingKind.ON_MY_WAY,
    Phrase.JUNGLE_FREE: PingKind.ON_MY_WAY,
    Phrase.JOIN_PUSH: PingKind.ON_MY_WAY,
}


class CalloutLine(NamedTuple):
    speaker: str  # "" where the text names a player who pinged
    text: str
    colour: Colour
    sound: str


class PingMarkers:
    """They run on the view's clock. Whoever sees both teams is shown neither team's."""

    def __init__(self) -> None:
        self._placed: list[tuple[float, Event, PingKind]] = []

    def update(self, view: View) -> None:
        kept = [it for it in self._placed if (view.tick - it[0]) * TICK_S < PING_S]
        self._placed = [] if view.jumped else kept
        for event in _of_team(view):
            if (kind := _ping_kind(event)) is not None:
                self._placed.append((view.tick, event, kind))

    def shown(self, view: View) -> list[Ping]:
        return [
            Ping((event.x, event.y), (view.tick - tick) * TICK_S, kind)
            for tick, event, kind in self._placed
        ]


def callout_lines(hud: HudFrame) -> Iterator[CalloutLine]:
    """Bots who say the same thing at once share a line."""
    speakers: dict[Event, list[str]] = {}
    for event in _of_team(hud.view):
        speakers.setdefault(event._replace(source=0), []).append(_name(hud, event.source))
    for event, names in speakers.items():
        who, kind = hud.canvas.tr("hud_callout.separator").join(names), _ping_kind(event)
        sound = "chat" if kind is None else f"ping_{kind.name.lower()}"
        if kind is not None and event.what is EventKind.PING:
            text = hud.canvas.tr(f"hud_ping.{kind.name.lower()}_said", name=who)
            yield CalloutLine("", text, PING_COLOURS[kind], sound)
        else:
            yield CalloutLine(f"{who}:", _words(hud, event), palette.GOOD, sound)


def _of_team(view: View) -> list[Event]:
    """A replay from a later version may hold a kind or a phrase that this one lacks."""
    counts = {EventKind.PING: len(PingKind), EventKind.CALLOUT: len(Phrase)}
    events = () if view.team is None else view.events
    return [it for it in events if it.what in counts and 0 <= it.amount < counts[it.what]]


def _ping_kind(event: Event) -> PingKind | None:
    if event.what is EventKind.PING:
        return PingKind(event.amount)
    return _MARKED.get(Phrase(event.amount))


def _name(hud: HudFrame, unit_id: int) -> str:
    hero = find_hero(hud.view, unit_id)
    return hud.names[hero.seat] if hero else ""


def _words(hud: HudFrame, event: Event) -> str:
    canvas, terrain = hud.canvas, hud.rules.terrain
    lane = lane_map_of(terrain).locate(0, event.x, event.y).lane
    side = "middle" if lane == terrain.middle_lane else "top" if lane == 0 else "bottom"
    return canvas.tr(
        f"hud_callout.{Phrase(event.amount).name.lower()}",
        name=_name(hud, event.target),
        lane=canvas.tr(f"hud_callout.lane_{side}"),
        subject=event.name and tooltips.name(hud.rules, event.name, canvas.language),
    )
