"""The tutorial's steps. Each is a function that gives the next instruction, or None once done.

A step looks only at the present state and at `Progress`, so it still holds after a death, a sale,
or things done in another order.
"""

from collections.abc import Callable
from typing import NamedTuple

from game.logic.combat.targeting import can_attack
from game.logic.model.commands import Command, PracticeAction, Slot
from game.logic.model.geometry import distance, toward, within
from game.logic.model.scene import Action, HeroScene, Point, UnitKind, UnitScene
from game.logic.rules import Rules
from game.logic.state.slots import shown_ability
from game.logic.systems import shop
from game.logic.systems.recommendations import next_goal
from game.presentation.view import View
from game.ui.match.input.command_builder import next_to_learn
from game.ui.match.panels.practice import practice_command
from game.ui.match.panels.tutorial.progress import Progress
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.view_queries import advised_build, find_dummy

ATTACKS, LAST_HITS = 3, 5
_FIRST_WALK_MM = 8000
_ARRIVED_MM = 2200
_BEHIND_MIDDLE_MM = 6000  # where to wait for the waves
_CLEAR_OF_TOWER_MM = 3500  # beyond its range
_NEAR_MM = 13_500  # a unit this near is in the picture


class Situation(NamedTuple):
    rules: Rules
    view: View
    hero: HeroScene
    me: UnitScene
    progress: Progress
    shop_open: bool

    @property
    def here(self) -> Point:
        return self.me.x, self.me.y

    @property
    def home(self) -> Point:
        return self.rules.terrain.fountains[self.me.team]

    def units(self, kind: UnitKind, own: bool) -> list[UnitScene]:
        alive = (it for it in self.view.units if it.kind == kind and it.action != Action.DEAD)
        return [unit for unit in alive if (unit.team == self.me.team) == own]


class Instruction(NamedTuple):
    key: str  # in the texts' [tutorial]
    place: Point | UnitScene | None = None  # to point at
    buttons: tuple[UiAction, ...] = ()  # the first of them that is on the screen is pointed at
    slot: int | None = None  # of the ability that the text names
    item: str = ""  # that the text names
    score: tuple[int, int] | None = None  # done, and wanted
    supply: Command | None = None  # gives what the player lacks to follow the instruction
    in_shop: bool = False


def _move(now: Situation) -> Instruction | None:
    """Walking well past the marker shows the same skill as reaching it."""
    dummy = now.rules.mode.dummy or _waiting_place(now)
    goal = now.rules.terrain.nearest_open(toward(now.home, dummy, _FIRST_WALK_MM))
    if within(now.here, goal, _ARRIVED_MM) or not within(now.here, now.home, 2 * _FIRST_WALK_MM):
        return None
    return Instruction("move", goal)


def _attack(now: Situation) -> Instruction | None:
    dummy, attacks = find_dummy(now.rules, now.view), now.progress.attacks
    if dummy is None or attacks >= ATTACKS:
        return None
    return Instruction("attack", dummy, score=(attacks, ATTACKS))


def _learn(now: Situation) -> Instruction | None:
    """A point that went to an ability with no damage is replaced."""
    slot = _taught_slot(now)
    if now.hero.abilities[slot].rank:
        return None
    supply = None if now.hero.skill_points else _level(now, now.hero.level + 1)
    buttons = (UiAction(UiActionKind.LEARN, slot),)
    return Instruction("learn", buttons=buttons, slot=slot, supply=supply)


def _cast(now: Situation) -> Instruction | None:
    slot, dummy = _taught_slot(now), find_dummy(now.rules, now.view)
    ability, state = now.rules.kits[now.hero.hero][slot], now.hero.abilities[slot]
    done = now.progress.hit_with if ability.role == "damage" else now.progress.cast
    if dummy is None or ability.key in done:
        return None
    if not state.rank:  # the step before was skipped
        return _learn(now)
    icon = (UiAction(UiActionKind.CAST, slot),)
    if state.ready_tick > now.view.tick:
        return Instruction("cooldown", buttons=icon, slot=slot)
    if not within(now.here, (dummy.x, dummy.y), ability.range_mm or ability.footprint[1] or 3000):
        return Instruction("closer", dummy, slot=slot)
    # Setting the level also fills the mana.
    supply = _level(now, now.hero.level) if now.hero.mana < state.mana_cost else None
    key = "cast_self" if ability.aim == "self" else "cast"
    return Instruction(key, dummy, icon, slot, supply=supply)


def _shop(now: Situation) -> Instruction | None:
    """Any item will do."""
    item = _next_item(now)
    if not now.progress.opened_shop or (item and not now.shop_open and not any(now.hero.items)):
        return Instruction("open_shop", buttons=(UiAction(UiActionKind.SHOP),), in_shop=True)
    if item is None or any(now.hero.items):
        return None
    buttons = UiAction(UiActionKind.BUY, name=item), UiAction(UiActionKind.INSPECT, name=item)
    return Instruction("buy", None, buttons, item=item, supply=_gold_for(now, item), in_shop=True)


def _quick_buy(now: Situation) -> Instruction | None:
    item = _next_item(now)
    if item is None or now.progress.purchases > 1:
        return None
    buttons = (UiAction(UiActionKind.BUY_RECOMMENDED),)
    return Instruction("quick_buy", buttons=buttons, supply=_gold_for(now, item))


def _lane(now: Situation) -> Instruction | None:
    goal = _waiting_place(now)
    if distance(now.home, now.here) > distance(now.home, goal) - 2 * _ARRIVED_MM:
        return None
    return Instruction("lane", goal)


def _last_hit(now: Situation) -> Instruction | None:
    score = now.progress.last_hits, LAST_HITS
    if now.progress.last_hits >= LAST_HITS:
        return None
    foes = _minions_in_the_open(now)
    if not foes:
        goal = _waiting_place(now)
        return Instruction(
            "wait" if within(now.here, goal, _NEAR_MM) else "lane", goal, score=score
        )
    return Instruction("last_hit", min(foes, key=lambda it: (it.health, it.id)), score=score)


def _level_up(now: Situation) -> Instruction | None:
    level = now.rules.levels.ultimate_ranks[0]
    slots = [slot for slot, ability in enumerate(now.hero.abilities) if ability.can_learn]
    if not slots and now.hero.level >= min(level, now.rules.levels.last):
        return None
    slot = next_to_learn(now.rules, now.hero) or Slot.Q
    supply = _level(now, level) if now.hero.level < level else None
    buttons = (UiAction(UiActionKind.LEARN, slot),)
    return Instruction("level_up", buttons=buttons, slot=slot, supply=supply)


def _ward(now: Situation) -> Instruction | None:
    """It stands for all items' actives, since every hero has it."""
    ward = shown_ability(now.rules, now.hero, Slot.TRINKET)
    if ward.role != "ward" or ward.key in now.progress.cast:
        return None
    buttons = (UiAction(UiActionKind.CAST, Slot.TRINKET),)
    return Instruction("ward", buttons=buttons, slot=Slot.TRINKET)


def _recall(now: Situation) -> Instruction | None:
    if now.progress.recalled or not now.rules.mode.recall:
        return None
    if now.me.action == Action.RECALL:
        return Instruction("recalling")
    return Instruction("recall", buttons=(UiAction(UiActionKind.CAST, Slot.RECALL),))


def _tower(now: Situation) -> Instruction | None:
    towers = [it for it in now.units(UnitKind.TOWER, own=False) if can_attack(now.me, it)]
    if not towers:
        return None
    tower = min(towers, key=lambda it: distance(now.here, (it.x, it.y)))
    at, minions = (tower.x, tower.y), now.units(UnitKind.MINION, own=True)
    if any(within(at, (it.x, it.y), tower.attack_range + tower.radius) for it in minions):
        return Instruction("tower", tower)
    foes = _minions_in_the_open(now)
    foe = min(foes, key=lambda it: distance(now.here, (it.x, it.y)), default=None)
    if foe and within(now.here, (foe.x, foe.y), _NEAR_MM):
        return Instruction("push", foe)
    outside = toward(at, now.home, tower.attack_range + _CLEAR_OF_TOWER_MM)
    return Instruction("escort", now.rules.terrain.nearest_open(outside))


Step = Callable[[Situation], Instruction | None]
# By the key of its title in the texts' [tutorial_step].
STEPS: dict[str, Step] = {
    "move": _move,
    "attack": _attack,
    "learn": _learn,
    "cast": _cast,
    "shop": _shop,
    "buy": _quick_buy,
    "lane": _lane,
    "last_hit": _last_hit,
    "level_up": _level_up,
    "ward": _ward,
    "recall": _recall,
    "tower": _tower,
}
_WITH_MINIONS = "lane", "last_hit", "tower"


def interruption(now: Situation, instruction: Instruction) -> Instruction | None:
    """What must be dealt with before a step's own instruction."""
    if now.hero.respawn_tick:
        return Instruction("dead")
    if now.shop_open and not instruction.in_shop:
        return Instruction("close_shop", buttons=(UiAction(UiActionKind.SHOP),))
    if any(it.target == now.me.id for it in now.units(UnitKind.TOWER, own=False)):
        return Instruction("under_fire", _step_back(now))
    unit = instruction.place
    if isinstance(unit, UnitScene) and not within(now.here, (unit.x, unit.y), _NEAR_MM):
        return instruction._replace(key="approach", buttons=())
    return None


def wants_minions(now: Situation, step: str) -> bool:
    """Only in the steps that are about them, and not if they would end the match by themselves."""
    for own in (True, False):
        for tower in now.units(UnitKind.TOWER, own):
            at, reach_mm = (tower.x, tower.y), tower.attack_range + tower.radius
            helped = not own and within(now.here, at, 2 * reach_mm)
            attackers = now.units(UnitKind.MINION, not own)
            attacked = any(within((it.x, it.y), at, reach_mm) for it in attackers)
            if attacked and not helped and tower.health * 2 < tower.max_health:
                return False
    return step in _WITH_MINIONS


def _taught_slot(now: Situation) -> int:
    """A basic ability that deals damage and is no toggle, and if possible one that is learned."""
    kit, states = now.rules.kits[now.hero.hero], now.hero.abilities
    casts = [slot for slot in range(Slot.R) if not kit[slot].toggle_ms] or [Slot.Q.value]
    return min(casts, key=lambda slot: (kit[slot].role != "damage", not states[slot].rank))


def _waiting_place(now: Situation) -> Point:
    middle = now.rules.terrain.size_mm // 2
    return now.rules.terrain.nearest_open(toward((middle, middle), now.home, _BEHIND_MIDDLE_MM))


def _step_back(now: Situation) -> Point:
    return now.rules.terrain.nearest_open(toward(now.here, now.home, _FIRST_WALK_MM))


def _minions_in_the_open(now: Situation) -> list[UnitScene]:
    """The enemy's, but for those that the hero could strike only from within a tower's range."""
    spare_mm = now.me.attack_range - _ARRIVED_MM
    towers = now.units(UnitKind.TOWER, own=False)
    return [
        minion
        for minion in now.units(UnitKind.MINION, own=False)
        if not any(
            within((minion.x, minion.y), (it.x, it.y), it.attack_range - spare_mm) for it in towers
        )
    ]


def _next_item(now: Situation) -> str | None:
    goal = next_goal(now.rules, advised_build(now.rules, now.view, now.hero), now.hero.items)
    return goal.item if goal else None


def _level(now: Situation, level: int) -> Command:
    return practice_command(PracticeAction.LEVEL, min(level, now.rules.levels.last))


def _gold_for(now: Situation, item: str) -> Command | None:
    missing = shop.price(now.rules, now.hero.items, item) - now.hero.gold
    return practice_command(PracticeAction.GOLD, missing) if missing > 0 else None
