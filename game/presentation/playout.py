"""Playout: reads a `MatchSource` at any moment between two ticks, as one team sees it."""

from functools import lru_cache

from game.client.match_source import MatchSource
from game.logic.model.scene import Event, HeroScene, Scene, replace_hero
from game.logic.model.team_view import team_view
from game.presentation.interpolation import interpolate
from game.presentation.view import View


class Playout:
    """Gives fog-filtered, interpolated views, and each event once. The caller has the clock."""

    def __init__(self, source: MatchSource, team: int | None = None) -> None:
        self.source, self.team = source, team
        self.played_tick = 0  # the last whose events were handed out
        self._last_seen: dict[int, tuple[int, HeroScene]] = {}  # by seat, with the tick
        self._filtered = lru_cache(maxsize=6)(self._filter)

    @property
    def newest(self) -> Scene:
        return self._filtered(self.source.ticks[-1], self.team)

    def scene(self, tick: int) -> Scene:
        """That tick's, or the nearest that the source has."""
        ticks = self.source.ticks
        return self._filtered(min(max(tick, ticks[0]), ticks[-1]), self.team)

    def take_events(self, tick: float) -> tuple[Event, ...]:
        """Those of the ticks that have been passed since the last call."""
        ticks = self.source.ticks
        passed = range(max(self.played_tick + 1, ticks.start), min(int(tick) + 1, ticks.stop))
        if not passed:
            return ()
        self.played_tick = passed[-1]
        if self.team is None:
            return tuple([event for at in passed for event in self.source.events(at)])
        return tuple([event for at in passed for event in self.scene(at).events])

    def view(self, tick: float) -> View:
        """The player's own gold, cooldowns and skill points are the newest, so they answer soon."""
        view, seat = self.interpolated(tick, self.take_events(tick)), self.source.seat
        if seat is None:
            return view
        own = self.newest.hero(seat)
        return view._replace(heroes=replace_hero(view.heroes, own))

    def interpolated(self, tick: float, events: tuple[Event, ...] = ()) -> View:
        earlier = self.scene(min(int(tick), self.source.ticks[-1] - 1))
        later = self.scene(earlier.tick + 1)
        if later.winner is not None and tick >= later.tick:
            earlier = later
        return interpolate(earlier, later, tick, self.team, self.source.seat, events)

    def _filter(self, tick: int, team: int | None) -> Scene:
        """Someone without a seat may choose a team's fog, and still follow any hero's bar."""
        scene = self.source.scene(tick)
        seen = team_view(scene, team)
        heroes = scene.heroes if self.source.seat is None else seen.heroes
        return seen._replace(heroes=tuple([self._as_last_seen(hero, tick) for hero in heroes]))

    def _as_last_seen(self, hero: HeroScene, tick: int) -> HeroScene:
        """The scoreboard keeps a hidden enemy's level, items and last hits as last seen."""
        seen_tick, seen = self._last_seen.get(hero.seat, (-1, hero))
        if not hero.level:
            return hero._replace(level=seen.level, items=seen.items, last_hits=seen.last_hits)
        if tick > seen_tick:
            self._last_seen[hero.seat] = tick, hero
        return hero
