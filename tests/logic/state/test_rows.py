from dataclasses import fields

import pytest

from game.logic.state.stored import UNIT_LISTS


@pytest.mark.skipif(
    not hasattr(UNIT_LISTS["heroes"].row, "__code__"),
    reason="a compiled unit checks its fields' types",
)
@pytest.mark.parametrize("cls", UNIT_LISTS.values())
def test_a_row_holds_every_field_in_the_order_declared(cls):
    names = tuple(field.name for field in fields(cls))
    assert cls(**{name: name for name in names}).row() == names
