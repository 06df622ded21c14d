"""Decides which events are announced, and as what. The banners and the stingers both follow it."""

from typing import NamedTuple

from game.logic.model.scene import NEUTRAL, Event, EventKind, HeroScene
from game.presentation.view import View
from game.version import TEAM_SIZE, TICK_RATE

CHAIN_TICKS = 10 * TICK_RATE  # kills this close together count as a double or a triple
_STREAKS = (3, 5, 7)


class Announcement(NamedTuple):
    key: str  # of its text, under hud_news
    team: int  # the team that gained from it
    event: Event


class Announcer:
    def __init__(self) -> None:
        self._chains: dict[int, tuple[float, int]] = {}  # by seat: its last kill's tick, how many

    def update(self, view: View) -> list[Announcement]:
        """Call it once for every view."""
        if view.jumped:
            self._chains.clear()
        found = [it for event in view.events if (it := self._announce(view, event))]
        kills = {it.team: it.event for it in found if it.event.what == EventKind.HERO_KILL}
        for winners, event in kills.items():
            losers = [hero for hero in view.heroes if hero.seat // TEAM_SIZE != winners]
            if len(losers) > 1 and all(hero.respawn_tick for hero in losers):
                found.append(Announcement("wipe", winners, event))
        return found

    def _announce(self, view: View, event: Event) -> Announcement | None:
        match event.what:
            case EventKind.HERO_KILL:
                heroes = {hero.unit: hero for hero in view.heroes}
                killer, victim = heroes.get(event.source), heroes[event.target]
                key = self._kill_key(view, killer, victim, event.amount) if killer else "executed"
                return Announcement(key, 1 - victim.seat // TEAM_SIZE, event)
            case EventKind.STRUCTURE_FALL if event.name == "tower":
                key = "tower"
                if view.seat is not None:
                    key = "own_tower" if event.amount == view.seat // TEAM_SIZE else "foe_tower"
                return Announcement(key, 1 - event.amount, event)
            case EventKind.BOSS_KILL:
                return Announcement("boss_kill", event.amount, event)
            case EventKind.BOSS_SPAWN:
                return Announcement("boss_spawn", NEUTRAL, event)
            case EventKind.SUDDEN_DEATH:
                return Announcement("sudden_death", NEUTRAL, event)
            case EventKind.WAVE if event.amount == 1:
                return Announcement("first_wave", NEUTRAL, event)
        return None

    def _kill_key(self, view: View, killer: HeroScene, victim: HeroScene, streak: int) -> str:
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
