"""A bot's context for one decision: its hero, its surroundings, and the orders it can give."""

from math import isqrt

from game.logic.bots.lanes import lane_map_of
from game.logic.bots.perception import Perception
from game.logic.model.commands import Command, CommandKind
from game.logic.model.geometry import Point, approach, within
from game.logic.rules.bots import BotLevelSpec
from game.logic.state.bot_memory import BotMemory
from game.logic.state.units import Hero, Order, Structure, Unit

# An empty list is a decision too: carry on. A behaviour that does not apply returns None.
Orders = list[Command]

NEAR_MM = 12_000
_STRUCTURE_MM = 18_000
_SAME_GOAL_MM = 900
_STEADY_TICKS = 12
_RANGED_MM = 3000


class Bot:
    def __init__(
        self, perception: Perception, hero: Hero, memory: BotMemory, level: BotLevelSpec
    ) -> None:
        self.perception = perception
        self.hero = hero
        self.memory = memory
        self.level = level
        self.rules = perception.rules
        self.tick = perception.tick
        self.team = team = hero.team
        self.lanes = lane_map_of(perception.rules.terrain)
        x, y = self.here = hero.x, hero.y
        self.foes = [e for e in perception.enemies if (e.x - x) ** 2 + (e.y - y) ** 2 < NEAR_MM**2]
        self.our_minions, self.their_minions = perception.minions_near(x, y, NEAR_MM)
        structures = perception.structures_near(x, y, _STRUCTURE_MM)
        self.our_towers = [one for one in structures if one.team == team]
        self.their_towers = [one for one in structures if one.team != team]  # core and fountain too
        self.wary = False  # set once it has estimated that a fight would go badly

    @property
    def is_ranged(self) -> bool:
        return self.hero.attack_range > _RANGED_MM

    def away_mm(self, unit: Unit) -> int:
        dx, dy = unit.x - self.here[0], unit.y - self.here[1]
        return isqrt(dx * dx + dy * dy)

    def reach_mm(self, target: Unit) -> int:
        return self.hero.attack_range + self.hero.radius + target.radius

    def friends(self, reach_mm: int = NEAR_MM) -> list[Hero]:
        """The living team-mates this near, without the bot itself."""
        return [
            ally
            for ally in self.perception.allies
            if ally.alive and ally is not self.hero and self.away_mm(ally) <= reach_mm
        ]

    def tower_over(self, point: Point, margin_mm: int = 500) -> Structure | None:
        """An enemy structure that could shoot the bot there."""
        for tower in self.their_towers:
            reach_mm = tower.attack_range + tower.radius + self.hero.radius + margin_mm
            if within(point, (tower.x, tower.y), reach_mm):
                return tower
        return None

    def firing_spot(self, target: Unit) -> Point:
        """Where an order to attack would take the bot."""
        return approach((target.x, target.y), self.here, self.reach_mm(target))

    def chance(self, percent: int) -> bool:
        return self.memory.roll(100) < percent

    def move(self, goal: Point) -> Orders:
        """Routes cost time, so a goal much like the present one changes nothing."""
        hero = self.hero
        if hero.order is Order.MOVE:
            slack_mm = (abs(goal[0] - hero.x) + abs(goal[1] - hero.y)) // 6
            if within(goal, hero.goal, max(slack_mm, _SAME_GOAL_MM)):
                return []
        elif hero.order is not Order.ATTACK and within(goal, self.here, _SAME_GOAL_MM):
            return []
        self.memory.steady_until = self.tick + _STEADY_TICKS
        return [Command(CommandKind.MOVE, *goal)]

    def attack(self, target: Unit) -> Orders:
        if self.hero.order is Order.ATTACK and self.hero.target == target.id:
            return []
        self.memory.steady_until = self.tick + _STEADY_TICKS
        return [Command(CommandKind.ATTACK, target=target.id)]


def health_percent(unit: Unit) -> int:
    return unit.health * 100 // unit.max_health


def mana_percent(hero: Hero) -> int:
    return hero.mana * 100 // hero.max_mana if hero.max_mana else 100
