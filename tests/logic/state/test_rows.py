from dataclasses import fields
from types import SimpleNamespace

import pytest

from game.logic.state.stored import UNIT_LISTS


@pytest.mark.skipif(not hasattr(UNIT_LISTS["heroes"].row, "__code__"), reason="reads the source")
@pytest.mark.parametrize("cls", UNIT_LISTS.values())
def test_a_row_holds_every_field_in_the_order_declared(cls):
    names = tuple(field.name for field in fields(cls))
    assert cls.row(SimpleNamespace(**{name: name for name in names})) == names
