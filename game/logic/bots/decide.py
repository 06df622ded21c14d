"""One decision of one bot: learn skills and buy items, then run the most urgent behaviour."""

from typing import Final

from game.logic.bots.bot import NEAR_MM, Bot, Orders
from game.logic.bots.dodging import dodge
from game.logic.bots.fighting import face_enemies, flee, hunt
from game.logic.bots.items import use_item_or_spell
from game.logic.bots.jungling import work_camp
from game.logic.bots.lanes import depth_mm
from game.logic.bots.laning import defend, leave_tower, rally, work_lane
from game.logic.bots.perception import Perception
from game.logic.bots.shopping import go_shopping
from game.logic.bots.spells import cast_to_protect
from game.logic.bots.travel import (
    blocks_way,
    break_away,
    can_finish_recall,
    healing_point,
    is_dithering,
    retreat_point,
    travel,
)
from game.logic.bots.trinkets import clear_wards
from game.logic.bots.warding import ward
from game.logic.model.commands import Command, CommandKind
from game.logic.model.geometry import within
from game.logic.model.scene import Action
from game.logic.rules import Rules
from game.logic.rules.bots import BotLevelSpec
from game.logic.rules.values import ticks
from game.logic.state.bot_memory import BotMemory, Task
from game.logic.state.units import Hero
from game.logic.systems.progression import can_learn, learning_order
from game.version import TEAM_SIZE, TICK_RATE

_ERRAND_TICKS: Final = 2 * TICK_RATE
_SET_OFF_THINK_TICKS: Final = 3
_SAFE_DEPTH_MM: Final = -25_000  # as `depth_mm`: about the own outer towers
_FILE_MM: Final = 850  # each seat keeps to its own file, so that a group walks abreast
_UNINTERRUPTED: Final = (Action.CAST, Action.DASH)


def think(perception: Perception, hero: Hero, memory: BotMemory, level: BotLevelSpec) -> Orders:
    """Changes nothing but `memory`."""
    tick, orders = perception.tick, []
    if memory.plan_tick <= tick:
        orders = _learn(perception.rules, hero) + go_shopping(perception, hero, memory)
        memory.plan_tick = tick + _ERRAND_TICKS
        memory.optimism_percent = level.rashness_percent + memory.spread(level.misjudge_percent)
        memory.drift_mm = (hero.seat % TEAM_SIZE - 2) * _FILE_MM + memory.spread(_FILE_MM // 2)
    if not hero.alive:
        memory.think_tick = min(tick + _ERRAND_TICKS, hero.respawn_tick + 1)
        return orders
    bot = Bot(perception, hero, memory, level)
    memory.think_tick = tick + max(ticks(level.think_ms), _unhurried_ticks(bot))
    if memory.set_off_until > tick:  # or one cast would use up the time that it has
        memory.think_tick = tick + _SET_OFF_THINK_TICKS
    if used := use_item_or_spell(bot):
        return orders + used
    if hero.action in _UNINTERRUPTED or hero.stunned_until > tick:
        return orders
    return orders + _act(bot)


def _unhurried_ticks(bot: Bot) -> int:
    """How long the next decision can wait, whatever the level, for lack of anything to react to."""
    if bot.foes or bot.their_towers:
        return 0
    if bot.their_minions:
        return 0 if bot.memory.task is Task.FARM else 8  # only a laner times last hits
    return TICK_RATE if depth_mm(bot.team, bot.here) < _SAFE_DEPTH_MM else 10


def _act(bot: Bot) -> Orders:
    if bot.hero.action is not Action.RECALL and (orders := cast_to_protect(bot)):
        return orders
    if is_dithering(bot):
        return break_away(bot)
    if bot.foes:
        if (orders := dodge(bot)) is not None:
            bot.memory.met_tick = bot.tick
            return orders
        if bot.memory.task is Task.RETREAT:
            return flee(bot)
        busy = _hurries_past(bot) or can_finish_recall(bot)
        if not busy and (orders := face_enemies(bot)) is not None:
            return orders
    if bot.memory.flee_until > bot.tick:
        return bot.move(retreat_point(bot))
    if (orders := leave_tower(bot)) is not None:
        return orders
    if (orders := clear_wards(bot)) is not None:
        return orders
    if (orders := ward(bot)) is not None:
        return orders
    if (orders := _work(bot)) is not None:
        return orders
    bot.memory.obey_until = bot.memory.hold_until = 0  # the task is over
    return []


def _hurries_past(bot: Bot) -> bool:
    """On its way to the base or to a ping, it ignores those who leave it alone and let it pass."""
    memory = bot.memory
    if not memory.urgent or within(bot.here, memory.place, NEAR_MM):
        return False
    if any(foe.target == bot.hero.id or foe.id == memory.subject for foe in bot.foes):
        return False
    return not blocks_way(bot.foes, bot.here, memory.place)


def _work(bot: Bot) -> Orders | None:
    match bot.memory.task:
        case Task.FARM | Task.PUSH:
            return work_lane(bot)
        case Task.DEFEND:
            return defend(bot)
        case Task.RALLY:
            return rally(bot)
        case Task.RETREAT:
            return bot.move(retreat_point(bot))
        case Task.HOME:
            return travel(bot, healing_point(bot))
        case Task.CAMP | Task.BOSS:
            return work_camp(bot)
        case Task.HUNT:
            return hunt(bot)


def _learn(rules: Rules, hero: Hero) -> Orders:
    """Spend at most one skill point."""
    orders = []
    if hero.skill_points:
        slots = learning_order(rules, hero.key, hero.ranks)
        orders = [Command(CommandKind.LEARN, slot=s) for s in slots if can_learn(rules, hero, s)]
        del orders[1:]
    return orders
