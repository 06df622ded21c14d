"""Decides what a view's events sound like, how loud, and from which side."""

import math
from collections.abc import Container
from typing import NamedTuple

from game.logic.model.scene import Event, EventKind, UnitKind
from game.presentation.view import View
from game.version import TEAM_SIZE

NEAR_MM = 7_000  # full volume within this
FAR_MM = 21_000  # silent from here: a little beyond the corners of the screen
_PAN_MM = 20_000
_OTHERS_GAIN = 0.7  # what involves the own hero stands out
_SPREE_KILLS = 3
_AUDIBLE_HEAL = 40  # life steal heals a little with every blow

_PLACED = {
    EventKind.CRITICAL_DAMAGE: "critical",
    EventKind.RESPAWN: "respawn",
    EventKind.TELEPORT: "teleport",
}
_OWN = {EventKind.GOLD: "gold", EventKind.LEVEL_UP: "level_up", EventKind.PURCHASE: "purchase"}


class Cue(NamedTuple):
    """A sound to play, with its gain and pan."""

    name: str
    gain: float = 1.0
    pan: float = 0.0  # from -1, left, to 1
    urgent: bool = True  # an alert, which a crowded fight must not push out


def cues_for(view: View, listener: tuple[float, float], known: Container[str]) -> list[Cue]:
    """The cues of one view, the most important first."""
    if view.jumped:
        return []
    own_unit = None if view.seat is None else view.heroes[view.seat].unit
    cues = []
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
        case EventKind.IMPACT:
            return f"{event.name}_hit", f"{event.name.partition('_')[0]}_hit", "hit"
        case EventKind.DEATH:
            hero = any(hero.unit == event.target for hero in view.heroes)
            return f"{event.name}_death", "hero_death" if hero else "death"
        case EventKind.HEAL if event.amount >= _AUDIBLE_HEAL:
            return ("healed",)
    return (_PLACED[event.what],) if event.what in _PLACED else ()


def _alert(event: Event, view: View, own_unit: int | None) -> str | None:
    """The sound that plays wherever the camera is. A spectator gets the winning side's."""
    own_team = None if view.seat is None else view.seat // TEAM_SIZE
    other_team = None if own_team is None else 1 - own_team
    match event.what:
        case EventKind.HERO_KILL if event.target == own_unit:
            return "own_death"
        case EventKind.HERO_KILL:
            if any(h.unit == event.target and h.seat // TEAM_SIZE == own_team for h in view.heroes):
                return "ally_slain"
            if event.amount >= _SPREE_KILLS:
                return "spree"
            return "own_kill" if event.source == own_unit else "enemy_slain"
        case EventKind.STRUCTURE_FALL:
            return "structure_lost" if event.amount == own_team else "structure_taken"
        case EventKind.BOSS_KILL:
            return "boss_lost" if event.amount == other_team else "boss_taken"
        case EventKind.VICTORY:
            return "defeat" if event.amount == other_team else "victory"
        case EventKind.BOSS_SPAWN:
            return "boss_spawn"
        case EventKind.WAVE if event.amount == 1:
            return "first_wave"
        case EventKind.ATTACK if event.target == own_unit:
            by_tower = any(u.id == event.source and u.kind == UnitKind.TOWER for u in view.units)
            return "tower_warning" if by_tower else None
    return _OWN.get(event.what) if event.target == own_unit else None
