import pytest

from game.logic.model.commands import Slot
from game.logic.rules import load_rules
from game.ui.match.input.command_builder import Pointer, attack_target, cast_target
from tests.render.scenes import X, Y, hero, minion, view


@pytest.mark.parametrize("heroes_only", [False, True])
def test_a_pointer_for_heroes_only_snaps_to_no_minion(heroes_only):
    me, creep = hero(0, "bolt"), minion(dx=1000)
    seen, pointer = view(units=[me, creep]), Pointer((X + 1200, Y), None, heroes_only)
    seeker = load_rules().kits["bolt"][Slot.Q]
    expected = None if heroes_only else creep
    assert attack_target(seen, me, pointer) == cast_target(seen, me, seeker, pointer) == expected
