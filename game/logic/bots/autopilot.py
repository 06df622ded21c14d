"""A bot outside the logic, whose commands travel over the network like a human's."""

from typing import Final

from game.logic.bots.decide import think
from game.logic.bots.perception import Perception
from game.logic.bots.squad import Member, Squad
from game.logic.bots.strategy import plan_team
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Action
from game.logic.state.bot_memory import BotMemory, TeamPlan
from game.logic.state.structs import Order
from game.logic.state.units import Hero
from game.logic.state.world import World

_CLICK_TICKS: Final = 3  # five commands a second, as a busy player gives
_SAVED_CLICKS: Final = 3
_ROUND_TRIP_TICKS: Final = 9  # the longest that it expects an order to take to show in the world


class Autopilot:
    """It plans as if its whole team were bots, so several autopilots reach the same plan."""

    def __init__(self, seat: int, seed: int) -> None:
        self._seat = seat
        self._memory = BotMemory(rng=seed * 2654435761 + seat & 0xFFFF_FFFF)
        self._memories = {seat: self._memory}
        self._plan = TeamPlan()
        self._click_tick = 0
        self._last_order: Command | None = None
        self._order_tick = 0

    def commands(self, world: World) -> list[Command]:
        """Call once a tick. Never changes the world."""
        hero, memory, tick = world.by_seat[self._seat], self._memory, world.tick
        if world.winner is not None:
            return []
        orders = []
        if self._plan.due_tick <= tick:
            self._plan_team(Perception(world, hero.team))
        if memory.think_tick <= tick:
            orders = think(Perception(world, hero.team), hero, memory, world.rules.bots.normal)
        if orders:
            self._last_order, self._order_tick = orders[-1], tick
        elif self._click_tick <= tick:
            orders = [self._idle_click(hero, tick)]
        earliest = tick - _SAVED_CLICKS * _CLICK_TICKS
        self._click_tick = max(self._click_tick, earliest) + len(orders) * _CLICK_TICKS
        return orders

    def _plan_team(self, perception: Perception) -> None:
        level = perception.rules.bots.normal
        members = [
            Member(ally, self._memories.setdefault(ally.seat, BotMemory()), level)
            for ally in perception.allies
        ]
        plan_team(Squad(perception, self._plan, members))

    def _idle_click(self, hero: Hero, tick: int) -> Command:
        """A command that changes nothing, like a human's repeated click on the same order."""
        in_flight = tick - self._order_tick < _ROUND_TRIP_TICKS
        last = self._last_order
        if in_flight and last and last.kind in (CommandKind.MOVE, CommandKind.ATTACK):
            return last
        if not in_flight and hero.action is not Action.RECALL:
            if hero.order is Order.MOVE:
                return Command(CommandKind.MOVE, *hero.goal)
            if hero.order is Order.ATTACK:
                return Command(CommandKind.ATTACK, target=hero.target)
        return Command(CommandKind.LEARN, slot=Slot.RECALL)  # which has no further rank
