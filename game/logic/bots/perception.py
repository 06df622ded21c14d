"""The world as one team sees it through fog. Bots read the world only through this.

No module that decides anything imports `World`. Of the enemies handed out here, bots read only
what a player's screen shows: place, facing, motion, health, level, stats and whom they attack.
"""

from typing import NamedTuple

from game.logic.combat.walls import standing_barriers
from game.logic.map.barriers import barriers_near
from game.logic.map.detours import NOTICE_MM
from game.logic.model.geometry import Point
from game.logic.model.scene import Shape, UnitKind
from game.logic.state.units import Hero, Minion, Monster, Placed, Structure, Unit
from game.logic.state.world import World
from game.logic.systems.threats import Enemy, enemies_of
from game.logic.systems.vision import teams_seeing
from game.logic.systems.zones import area_of


class Hazard(NamedTuple):
    """An enemy skillshot or area: harmful within `radius_mm` of the line from `start` to `end`."""

    id: int
    start: Point
    end: Point
    radius_mm: int
    start_tick: int


class Boss(NamedTuple):
    """Its coming and its death are announced to all, and the minimap counts down to its return."""

    id: int
    key: str
    home: Point
    alive: bool


class Perception:
    def __init__(self, world: World, team: int) -> None:
        self._world = world
        self.rules = world.rules
        self.tick = world.tick
        self.team = team
        self.allies: list[Hero] = []  # the dead too
        self.enemies: list[Hero] = []
        for hero in world.heroes:
            if hero.team == team:
                self.allies.append(hero)
            elif hero.seen_by >> team & 1 and hero.alive:
                self.enemies.append(hero)

    def living_enemy_ids(self) -> list[int]:
        """As on the scoreboard."""
        return [hero.id for hero in self._world.heroes if hero.alive and hero.team != self.team]

    def enemy_team(self) -> tuple[Enemy, ...]:
        """As on the scoreboard, with the items that each was last seen with."""
        keys = [hero.key for hero in self._world.heroes if hero.team != self.team]
        return enemies_of(keys, self._world.teams[self.team].enemy_items)

    def enemies_dead(self) -> int:
        """As on the scoreboard."""
        return sum(not hero.alive and hero.team != self.team for hero in self._world.heroes)

    def structures(self, team: int) -> list[Structure]:
        """Those that stand, each lane's from the outside in. Fog never hides a structure."""
        return [one for one in self._world.structures if one.team == team and one.alive]

    def exposed_structures(self) -> list[Structure]:
        """Ours that can be attacked."""
        team = self.team
        return [
            it for it in self._world.structures if it.vulnerable and it.team == team and it.alive
        ]

    def place_of(self, structure_id: int) -> Point | None:
        """Whether it stands or not."""
        return next(((it.x, it.y) for it in self._world.structures if it.id == structure_id), None)

    def core(self, team: int) -> Structure:
        return self._world.structures[team]

    def front_structure(self, team: int, lane: int) -> Structure:
        """The team's outermost tower in the lane, or its core."""
        for one in self._world.structures:
            if one.lane == lane and one.team == team and one.alive:
                return one
        return self._world.structures[team]

    def structures_near(
        self, x: int, y: int, reach_mm: int
    ) -> tuple[list[Structure], list[Structure]]:
        """Ours and theirs that stand, in a square."""
        ours: list[Structure] = []
        theirs: list[Structure] = []
        left, right, top, bottom = x - reach_mm, x + reach_mm, y - reach_mm, y + reach_mm
        for one in self._world.structures:
            if one.x > left and one.x < right and one.y > top and one.y < bottom and one.alive:
                (ours if one.team == self.team else theirs).append(one)
        return ours, theirs

    def enemy_minions(self) -> list[Minion]:
        team = self.team
        return [it for it in self._world.minions if it.team != team and it.seen_by >> team & 1]

    def minions_of_lane(self, lane: int) -> list[Minion]:
        """Of both teams."""
        team = self.team
        return [it for it in self._world.minions if it.lane == lane and it.seen_by >> team & 1]

    def minions_near(self, x: int, y: int, reach_mm: int) -> tuple[list[Minion], list[Minion]]:
        """Ours and theirs, in a square."""
        ours: list[Minion] = []
        theirs: list[Minion] = []
        team = self.team
        left, right, top, bottom = x - reach_mm, x + reach_mm, y - reach_mm, y + reach_mm
        for it in self._world.minions:
            if it.x > left and it.x < right and it.y > top and it.y < bottom:
                if it.team == team:
                    ours.append(it)
                elif it.seen_by >> team & 1:
                    theirs.append(it)
        return ours, theirs

    def placed(self) -> list[Placed]:
        """Our summons, traps and wards, and theirs that are in sight."""
        return [it for it in self._world.placed if it.seen_by >> self.team & 1]

    def camps(self) -> list[tuple[int, str, Point]]:
        """The id, kind and home of each monster, as the map shows them."""
        return [(monster.id, monster.key, monster.home) for monster in self._world.monsters]

    def bosses(self, within_ticks: int) -> list[Boss]:
        """Those that live or are due that soon. The map's last comes first, as the best prize."""
        specs, due_tick = self.rules.monsters, self.tick + within_ticks
        return [
            Boss(it.id, it.key, it.home, it.alive)
            for it in reversed(self._world.monsters)
            if specs[it.key].boss and (it.alive or it.respawn_tick <= due_tick)
        ]

    def has_stronger_waves(self) -> bool:
        return self.tick < self._world.teams[self.team].blessed_until

    def ally(self, unit_id: int) -> Hero | None:
        hero = self._world.hero(unit_id)
        return hero if hero and hero.team == self.team else None

    def home_of(self, monster_id: int) -> Point | None:
        monster = self._world.units.get(monster_id)
        return monster.home if isinstance(monster, Monster) else None

    def unit(self, unit_id: int) -> Unit | None:
        """If it is alive and in sight."""
        unit = self._world.units.get(unit_id)
        return unit if unit and unit.alive and unit.seen_by >> self.team & 1 else None

    def sees(self, x: int, y: int) -> bool:
        return bool(teams_seeing(self._world, x, y) >> self.team & 1)

    def is_wall_near(self, hero: Hero) -> bool:
        """A hero's wall, near enough to change its route, and so in sight."""
        return bool(barriers_near(standing_barriers(self._world), (hero.x, hero.y), NOTICE_MM))

    def hazards(self) -> list[Hazard]:
        world, enemy = self._world, 1 - self.team
        found = [
            Hazard(shot.id, (shot.x, shot.y), shot.to, shot.radius, shot.start_tick)
            for shot in world.missiles
            if not shot.target and shot.team == enemy and self.sees(shot.x, shot.y)
        ]
        for trap in world.placed:
            if trap.team == enemy and trap.seen_by >> self.team & 1 and trap.kind is UnitKind.TRAP:
                at = trap.x, trap.y
                found.append(Hazard(trap.id, at, at, trap.radius, trap.start_tick))
        for zone in world.zones:
            if zone.team == enemy and zone.shape is not Shape.CONE and self.sees(zone.x, zone.y):
                area = area_of(world, zone)
                lasts = area.pulses > 1 or zone.strike_tick > self.tick
                if lasts and area.affects == "enemies" and area.at != "following":
                    start = zone.x, zone.y
                    found.append(Hazard(zone.id, start, zone.to, zone.radius, zone.start_tick))
        return found
