"""Decides what a view's events sound like, how loud, and from which side."""

import math
from collections.abc import Container, Sequence
from typing import NamedTuple

from game.logic.model.scene import Event, EventKind, UnitKind
from game.presentation.announcements import Announcement
from game.presentation.view import View
from game.version import TEAM_SIZE

NEAR_MM = 7_000  # full volume within this
FAR_MM = 21_000  # silent from here: a little beyond the corners of the screen
_PAN_MM = 20_000
_OTHERS_GAIN = 0.7  # what involves the own hero stands out
_AUDIBLE_HEAL = 40  # life steal heals a little with every blow

_PLACED = {
    EventKind.CRITICAL_DAMAGE: "critical",
    EventKind.RESPAWN: "respawn",
    EventKind.TELEPORT: "teleport",
}
_OWN = {EventKind.GOLD: "gold", EventKind.LEVEL_UP: "level_up", EventKind.PURCHASE: "purchase"}
# By announcement: the stinger for the team that gains, and for the team that loses.
STINGERS = {
    "first_wave": ("first_wave", "first_wave"),
    "first_kill": ("first_kill", "ally_slain"),
    "kill": ("enemy_slain", "ally_slain"),
    "executed": ("enemy_slain", "ally_slain"),
    "you_killed": ("own_kill", "own_kill"),
    "you_died": ("own_death", "own_death"),
    **{f"chain_{kills}": (f"chain_{kills}", "enemy_chain") for kills in (2, 3, 4, 5)},
    **{f"streak_{kills}": (f"streak_{kills}", "enemy_streak") for kills in (3, 5, 7)},
    "wipe": ("wipe_won", "wipe_lost"),
    **dict.fromkeys(("tower", "own_tower", "foe_tower"), ("structure_taken", "structure_lost")),
    "boss_spawn": ("boss_spawn", "boss_spawn"),
    "boss_kill": ("boss_taken", "boss_lost"),
    "sudden_death": ("sudden_death", "sudden_death"),
}


class Cue(NamedTuple):
    """A sound to play, with its gain and pan."""

    name: str
    gain: float = 1.0
    pan: float = 0.0  # from -1, left, to 1
    urgent: bool = True  # an alert, which a crowded fight must not push out
    stinger: bool = False  # it is music itself, so the other music is turned down for it


def cues_for(
    view: View, listener: tuple[float, float], known: Container[str], news: Sequence[Announcement]
) -> list[Cue]:
    """The cues of one view, the most important first."""
    if view.jumped:
        return []
    own_unit = None if view.seat is None else view.hero(view.seat).unit
    stinger = _stinger(view, news, own_unit)
    cues = [Cue(stinger, stinger=True)] if stinger else []
    for event in view.events:
        if alert := _alert(event, view, own_unit):
            cues.append(Cue(alert))
        name = next((name for name in _names(event, view) if name in known), None)
        away_mm = math.dist((event.x, event.y), listener)
        if name and away_mm < FAR_MM:
            gain = min(1.0, (FAR_MM - away_mm) / (FAR_MM - NEAR_MM)) ** 2
            gain *= 1.0 if own_unit in (event.source, event.target) else _OTHERS_GAIN
            pan = max(-0.8, min(0.8, (event.x - listener[0]) / _PAN_MM))
            cues.append(Cue(name, gain, pan, urgent=False))
    return sorted(cues, key=lambda cue: (cue.urgent, cue.gain), reverse=True)


def _names(event: Event, view: View) -> tuple[str, ...]:
    """The positional sound's names, from the most specific to a generic one."""
    match event.what:
        case EventKind.ATTACK:
            return f"{event.name}_attack", "attack"
        case EventKind.CAST:
            return event.name, "cast"
        case EventKind.IMPACT if event.target == event.source:  # a shield is no blow
            return (f"{event.name}_hit",)
        case EventKind.IMPACT:
            hits = f"{event.name}_hit", f"{event.name.partition('_')[0]}_hit", "hit"
            return (f"{event.name}_area", *hits) if event.amount else hits
        case EventKind.DEATH:
            hero = any(hero.unit == event.target for hero in view.heroes)
            return f"{event.name}_death", "hero_death" if hero else "death"
        case EventKind.HEAL if event.amount >= _AUDIBLE_HEAL:
            return ("healed",)
    return (_PLACED[event.what],) if event.what in _PLACED else ()


def _stinger(view: View, news: Sequence[Announcement], own_unit: int | None) -> str | None:
    """At most one, since two at once would clash. A spectator gets the winning side's."""
    other_team = None if view.seat is None else 1 - view.seat // TEAM_SIZE
    for event in view.events:
        if event.what == EventKind.VICTORY:
            return "defeat" if event.amount == other_team else "victory"
    if not news:
        return None
    if news[-1].key != "wipe" and any(it.event.target == own_unit for it in news):
        return "own_death"
    return STINGERS[news[-1].key][news[-1].team == other_team]


def _alert(event: Event, view: View, own_unit: int | None) -> str | None:
    """What happens to the own hero plays wherever the camera is."""
    if event.target != own_unit:
        return None
    if event.what == EventKind.ATTACK:
        by_tower = any(it.id == event.source and it.kind == UnitKind.TOWER for it in view.units)
        return "tower_warning" if by_tower else None
    return _OWN.get(event.what)
