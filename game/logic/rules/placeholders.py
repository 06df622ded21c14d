"""The values of a tooltip's {placeholders}, so that a text can never disagree with its data.

A placeholder is named after an effect: {damage}, {slow} for its amount and {slow_s} for its
seconds. The second effect of a kind is {damage2}. A boost also offers its stats, as {armour}.
"""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import asdict

from game.logic.rules.abilities import (
    Ability,
    Area,
    Passive,
    Placement,
    Step,
    Summon,
    Trap,
    Trigger,
    Wall,
    Ward,
)
from game.logic.rules.effects import (
    Boost,
    Cleanse,
    Damage,
    Heal,
    Mark,
    Scaled,
    Slow,
    TrueSight,
    Wound,
)
from game.logic.rules.schema import Blessing, Item
from game.logic.rules.values import Stats

Described = Ability | Passive | Item | Blessing  # whatever has a text with placeholders
Show = Callable[[Scaled], str]  # formats an amount that scales

PLACEHOLDER = re.compile(r"\{(\w*)\}")


def thousandths(count: int) -> str:
    """Milliseconds as seconds, or millimetres as metres."""
    return f"{count // 1000}.{count % 1000:03}".rstrip("0").rstrip(".")


def placeholders(owner: Described, rank: int, show: Show) -> dict[str, str]:
    """The value of each placeholder that the owner's text may use."""
    if isinstance(owner, Ability):
        return _of_steps(owner.steps, rank, show) | _of_casts(owner)
    values = _of_trigger(owner if isinstance(owner, Passive) else owner.trigger, show)
    if not isinstance(owner, Blessing):
        return values
    seconds = thousandths(owner.duration_ms)
    own = {"duration_s": seconds, "minion_percent": str(owner.minion_percent)}
    return _of_stats(owner.stats) | own | values


def fill(text: str, values: dict[str, str]) -> str:
    return PLACEHOLDER.sub(lambda found: values[found[1]], text)


def _of_casts(ability: Ability) -> dict[str, str]:
    values = {"charges": str(ability.charges)} if ability.charges else {}
    if ability.toggle_ms:
        values["toggle_s"] = thousandths(ability.toggle_ms)
    if ability.transform:
        values["transform_s"] = thousandths(ability.transform.duration_ms)
    return values


def _of_stats(stats: Stats) -> dict[str, str]:
    return {name: str(value) for name, value in asdict(stats).items() if value}


def _of_steps(steps: Sequence[Step], rank: int, show: Show) -> dict[str, str]:
    values: dict[str, str] = {}
    seen: list[str] = []
    for step in steps:
        if isinstance(step, Area) and step.pulses > 1 and values.get("pulses") == "1":
            del values["zone_s"], values["period_s"], values["pulses"]  # those are a zone's
        if isinstance(step, Area):
            values.setdefault("delay_s", thousandths(step.delay_ms))
            values.setdefault("zone_s", thousandths(step.pulses * step.period_ms))
            values.setdefault("period_s", thousandths(step.period_ms))
            values.setdefault("pulses", str(step.pulses))
        elif isinstance(step, Wall):
            values.setdefault("delay_s", thousandths(step.delay_ms))
            values.setdefault("wall_s", thousandths(step.duration_ms))
        elif isinstance(step, Placement):
            values = _of_placement(step, show) | values
        for effect in step.effects:
            kind = str(effect.__struct_config__.tag)
            seen.append(kind)
            name = kind if seen.count(kind) == 1 else f"{kind}{seen.count(kind)}"
            if not isinstance(effect, Damage | Heal | Cleanse):
                values[f"{name}_s"] = thousandths(effect.duration_ms)
            if isinstance(effect, Scaled):
                values[name] = show(effect)
            if isinstance(effect, Damage) and effect.monster_bonus:
                values["monster_bonus"] = str(effect.monster_bonus)
            if isinstance(effect, Damage) and effect.missing_percent:
                values["missing_percent"] = str(effect.missing_percent)
            elif isinstance(effect, Slow | Wound):
                values[name] = str(effect.percent)
            elif isinstance(effect, TrueSight):
                values[f"{name}_m"] = thousandths(effect.radius_mm)
            elif isinstance(effect, Mark):
                values |= {name: str(effect.count), "stacks": str(effect.stacks)}
            elif isinstance(effect, Boost):
                values |= _of_stats(effect.at(rank)) | {"stacks": str(effect.stacks)}
    return values


def _of_placement(step: Placement, show: Show) -> dict[str, str]:
    values = {"life_s": thousandths(step.duration_ms), "at_most": str(step.at_most)}
    if isinstance(step, Summon):
        values |= {"health": show(step.health), "count": str(step.count)}
    if isinstance(step, Trap | Ward):
        values["hits"] = str(step.hits)
    if isinstance(step, Trap):
        values["arm_s"] = thousandths(step.arm_ms)
    if isinstance(step, Ward) and step.true_sight_mm:
        values["true_sight_m"] = thousandths(step.true_sight_mm)
    return values


def _of_trigger(trigger: Trigger | None, show: Show) -> dict[str, str]:
    if trigger is None:
        return {}
    return _of_steps(trigger.steps, 1, show) | {
        "every": str(trigger.every),
        "below_percent": str(trigger.below_percent),
        "cooldown_s": thousandths(trigger.cooldown_ms),
    }
