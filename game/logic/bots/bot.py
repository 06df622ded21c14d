"""A bot's context for one decision: its hero, its surroundings, and the orders it can give."""

from math import isqrt
from typing import Final

from game.logic.bots.lanes import lane_map_of
from game.logic.bots.perception import Perception
from game.logic.model.commands import Command, CommandKind
from game.logic.model.geometry import Point, approach, within
from game.logic.rules.bots import BotLevelSpec
from game.logic.state.bot_memory import BotMemory
from game.logic.state.structs import Order
from game.logic.state.units import Hero, Structure, Unit

# An empty list is a decision too: carry on. A behaviour that does not apply returns None.
Orders = list[Command]

NEAR_MM: Final = 12_000
_STRUCTURE_MM: Final = 18_000
_SAME_GOAL_MM: Final = 900
_STEADY_TICKS: Final = 12
_RANGED_MM: Final = 3000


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
        self.team = hero.team
        self.lanes = lane_map_of(perception.rules.terrain)
        self.x, self.y = x, y = self.here = hero.x, hero.y
        self.foes = [foe for foe in perception.enemies if self.is_within(foe, NEAR_MM)]
        self.our_minions, self.their_minions = perception.minions_near(x, y, NEAR_MM)
        # The core and the fountain count as towers.
        self.our_towers, self.their_towers = perception.structures_near(x, y, _STRUCTURE_MM)
        self.wary = False  # set once it has estimated that a fight would go badly

    @property
    def is_ranged(self) -> bool:
        return self.hero.attack_range > _RANGED_MM

    def away_mm(self, unit: Unit) -> int:
        dx, dy = unit.x - self.x, unit.y - self.y
        return isqrt(dx * dx + dy * dy)

    def is_within(self, unit: Unit, limit_mm: int) -> bool:
        """As `away_mm(unit) < limit_mm`, without the square root."""
        dx, dy = unit.x - self.x, unit.y - self.y
        return dx * dx + dy * dy < limit_mm * limit_mm

    def sees_back_of(self, unit: Unit) -> bool:
        """Whether the unit faces away from the bot."""
        return unit.facing[0] * (unit.x - self.x) + unit.facing[1] * (unit.y - self.y) > 0

    def reach_mm(self, target: Unit) -> int:
        return self.hero.attack_range + self.hero.radius + target.radius

    def friends(self, reach_mm: int = NEAR_MM) -> list[Hero]:
        """The living team-mates this near, without the bot itself."""
        return [
            ally
            for ally in self.perception.allies
            if ally is not self.hero and ally.alive and self.is_within(ally, reach_mm + 1)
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

    def tower_guarding(self, target: Unit) -> Structure | None:
        """An enemy structure that could shoot the bot while it attacks the target."""
        return self.tower_over(self.firing_spot(target)) if self.their_towers else None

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
