"""The numbers that fill the {blanks} of a tooltip, so that a text can never disagree with its data.

A blank is named after an effect: {damage}, {slow} for its amount and {slow_s} for its seconds.
The second effect of a kind is {damage2}. A boost also offers each of its stats, as {armour}.
"""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import asdict

from game.logic.rules.abilities import Area, Step, Trigger
from game.logic.rules.effects import Boost, Damage, Heal, Scaled, Slow
from game.logic.rules.schema import Blessing
from game.logic.rules.values import Stats

BLANK = re.compile(r"\{(\w*)\}")


def thousandths(count: int) -> str:
    """Milliseconds as seconds, or millimetres as metres."""
    return f"{count // 1000}.{count % 1000:03}".rstrip("0").rstrip(".")


def stat_placeholders(stats: Stats) -> dict[str, str]:
    return {name: str(value) for name, value in asdict(stats).items() if value}


def step_placeholders(
    steps: Sequence[Step], rank: int, show: Callable[[Scaled], str]
) -> dict[str, str]:
    blanks: dict[str, str] = {}
    seen: list[str] = []
    for step in steps:
        if isinstance(step, Area):
            blanks.setdefault("delay_s", thousandths(step.delay_ms))
            blanks.setdefault("zone_s", thousandths(step.pulses * step.period_ms))
            blanks.setdefault("period_s", thousandths(step.period_ms))
            blanks.setdefault("pulses", str(step.pulses))
        for effect in step.effects:
            kind = type(effect).__name__.lower()
            seen.append(kind)
            name = kind if seen.count(kind) == 1 else f"{kind}{seen.count(kind)}"
            if not isinstance(effect, Damage | Heal):
                blanks[f"{name}_s"] = thousandths(effect.duration_ms)
            if isinstance(effect, Scaled):
                blanks[name] = show(effect)
            if isinstance(effect, Damage) and effect.missing_percent:
                blanks["missing_percent"] = str(effect.missing_percent)
            elif isinstance(effect, Slow):
                blanks[name] = str(effect.percent)
            elif isinstance(effect, Boost):
                blanks |= stat_placeholders(effect.at(rank)) | {"stacks": str(effect.stacks)}
    return blanks


def trigger_placeholders(trigger: Trigger | None, show: Callable[[Scaled], str]) -> dict[str, str]:
    if trigger is None:
        return {}
    return step_placeholders(trigger.steps, 1, show) | {
        "every": str(trigger.every),
        "below_percent": str(trigger.below_percent),
        "cooldown_s": thousandths(trigger.cooldown_ms),
    }


def blessing_placeholders(blessing: Blessing, show: Callable[[Scaled], str]) -> dict[str, str]:
    own = {
        "duration_s": thousandths(blessing.duration_ms),
        "minion_percent": str(blessing.minion_percent),
    }
    return stat_placeholders(blessing.stats) | own | trigger_placeholders(blessing.trigger, show)


def fill(text: str, blanks: dict[str, str]) -> str:
    return BLANK.sub(lambda found: blanks[found[1]], text)
