"""An arena whose two heroes are dummies with the steps that a test gives them."""

import msgspec

from game.logic.model.commands import Slot
from game.logic.model.scene import UnitKind
from game.logic.rules import Rules
from game.logic.rules.schema import Files
from tests.logic.arena import Arena, at, frozen_rules

STING = {"do": "damage", "type": "magic", "base": 50}  # a dummy takes 40
SUMMON = {
    "do": "summon",
    "unit": "pet",
    "duration_ms": 10_000,
    "at_most": 2,
    "health": {"base": 200, "per_rank": 100},
    "effects": [STING],
}
TRAP = {
    "do": "trap",
    "unit": "pit",
    "duration_ms": 10_000,
    "at_most": 2,
    "arm_ms": 1000,
    "effects": [STING, {"do": "root", "duration_ms": 1000}],
}
WARD = {"do": "ward", "unit": "eye", "duration_ms": 10_000, "at_most": 2, "hits": 3}
WALL = {"do": "wall", "points_mm": [[0, -3000], [0, 3000]], "duration_ms": 8000}
BOX = WALL | {"points_mm": [[-3000, -3400], [3400, -3400], [3400, 3400], [-3000, 3400]]}
TRUE_SIGHT = {
    "do": "caster",
    "effects": [{"do": "true_sight", "radius_mm": 6000, "duration_ms": 2000}],
}
_PET = {"name": {"en": "Pet"}, "radius_mm": 400, "speed_mm_s": 4500, "gold": 10}
_UNITS = {
    "pet": _PET | {"weapon": {"range_mm": 900, "period_ms": 1000}},
    "archer": _PET | {"weapon": {"range_mm": 4000, "period_ms": 1000, "missile_mm_s": 9000}},
    "pit": {"name": {"en": "Pit"}, "radius_mm": 700},
    "eye": {"name": {"en": "Eye"}, "radius_mm": 350, "gold": 20},
}


def placer_rules(*steps, waves=False):
    """The steps are Q, W, E and R of the hero "placer". Each is cast at once, and for free."""
    frozen = frozen_rules(waves)
    files = msgspec.to_builtins(frozen.files)
    hero = files["heroes"]["placer"] = files["heroes"]["dummy"] | {"key": "placer"}
    for letter, step in zip("qwer", steps, strict=False):
        hero[letter] = {
            "key": f"placer_{letter}",
            "name": {"en": letter},
            "text": {"en": ""},
            "role": "damage",
            "aim": "point",
            "range_mm": 30_000,
            "cooldown_ms": 0,
            "steps": step if isinstance(step, list) else [step],
        }
    files["placed"] = files["placed"] | _UNITS
    return Rules(msgspec.convert(files, Files), terrain=frozen.terrain)


class PlacerArena(Arena):
    """By default Q summons, W sets a trap, E places a ward and R gives true sight."""

    def __init__(self, *steps, gap=None, waves=False):
        rules = placer_rules(*(steps or (SUMMON, TRAP, WARD, TRUE_SIGHT)), waves=waves)
        super().__init__("placer", gap, "placer", rules=rules)

    def put_down(self, slot, x, y=0, hero=None, rank=1):
        """The unit that the cast places."""
        before = list(self.world.placed)
        self.cast(Slot(slot), hero, rank, **at(x, y)).run(1)
        return next(it for it in self.world.placed if not any(it is old for old in before))

    def placed(self, kind: UnitKind):
        return [unit for unit in self.world.placed if unit.kind is kind]
