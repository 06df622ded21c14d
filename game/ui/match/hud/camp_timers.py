"""Respawn timers of the bosses and the buff camps, as far as the viewer can know them."""

from game.logic.map.terrain import Camp
from game.logic.model.geometry import distance
from game.logic.model.scene import EventKind, Point
from game.logic.rules import Rules
from game.logic.rules.values import ticks
from game.presentation.view import View
from game.ui.view_queries import seconds_until

SHOWN_S = 180  # a longer wait is no plan yet


class CampTimers:
    """A camp's timer starts only with a death that was seen. Everyone sees a boss's death."""

    def __init__(self, rules: Rules) -> None:
        self._monsters = rules.monsters
        timed = {key for key, monster in rules.monsters.items() if monster.boss or monster.blessing}
        self._camps = [camp for camp in rules.terrain.camps if camp.monster in timed]
        self._spawn_ticks = self._first_spawns()
        self._announced: set[str] = set()

    def update(self, view: View) -> None:
        if view.jumped:
            self._spawn_ticks, self._announced = self._first_spawns(), set()
        for event in view.events:
            if event.what == EventKind.BOSS_SPAWN:
                self._announced.add(event.name)
            elif event.what in (EventKind.BOSS_KILL, EventKind.DEATH) and (
                camps := [camp for camp in self._camps if camp.monster == event.name]
            ):
                self._announced.discard(event.name)
                camp = min(camps, key=lambda camp: distance(camp.position, (event.x, event.y)))
                wait_ticks = ticks(self._monsters[camp.monster].respawn_ms)
                self._spawn_ticks[camp.position] = int(view.tick) + wait_ticks

    def running(self, view: View) -> dict[Point, int]:
        """The seconds left, by the camp's place."""
        left = {place: seconds_until(tick, view) for place, tick in self._spawn_ticks.items()}
        return {place: left_s for place, left_s in left.items() if 0 < left_s <= SHOWN_S}

    def living_bosses(self) -> list[Camp]:
        """Those whose coming was announced, and whose death was not."""
        return [camp for camp in self._camps if camp.monster in self._announced]

    def _first_spawns(self) -> dict[Point, int]:
        return {camp.position: ticks(self._monsters[camp.monster].first_ms) for camp in self._camps}
