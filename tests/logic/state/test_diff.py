import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.logic.rules import load_rules
from game.logic.setup import SeatSetup, create_world
from game.logic.state.diff import MAX_DIFFERENCES, Difference, differences, format_report
from game.logic.state.snapshot import MAX_SNAPSHOT_BYTES, SNAPSHOT_HEADER, take_snapshot
from game.logic.state.stored import STORED_STATE
from game.logic.tick import step


@pytest.fixture(scope="module")
def good():
    """A moment with something of every kind in it."""
    world = create_world(load_rules(), 7, [SeatSetup("", False, "hard")] * 10)
    while not (world.zones and world.missiles and world.minions and world.monsters):
        assert world.tick < 9000
        step(world, ())
    return take_snapshot(world)


def read_state(snapshot):
    """As it is stored, since a compiled unit would refuse a value of the wrong type."""
    return msgspec.msgpack.decode(snapshot.removeprefix(SNAPSHOT_HEADER), type=STORED_STATE)


def after(good, change):
    state = read_state(good)
    change(state)
    return differences(good, SNAPSHOT_HEADER + msgspec.msgpack.encode(state))


def other_value(value):
    match value:
        case bool():
            return not value
        case int():
            return value + 1
        case str():
            return value + "x"
        case bytes():
            return value[:-1] + bytes([value[-1] ^ 1])
        case dict():
            return value | {"x": 1}
        case list() | tuple():
            return [*value, 1]
    return 1  # for None, or for a struct


@pytest.mark.parametrize(
    "group", ["teams", "heroes", "structures", "monsters", "minions", "missiles", "zones"]
)
def test_every_field_of_every_kind_of_unit_is_named(good, group):
    member = getattr(read_state(good), group)[0]
    for name in set(member.__struct_fields__) - {"id"}:

        def change(state, name=name):
            setattr(getattr(state, group)[0], name, other_value(getattr(member, name)))

        (found,) = after(good, change)
        assert found.unit.split()[:2] == [
            group.removesuffix("s").replace("heroe", "hero"),
            str(getattr(member, "id", 0)),
        ]
        assert found.field.partition("[")[0] == name
        assert found.first != found.second


@pytest.mark.parametrize("name", ["tick", "rng", "next_id", "winner", "gold_history"])
def test_the_worlds_own_fields_are_named(good, name):
    (found,) = after(good, lambda state: setattr(state, name, other_value(getattr(state, name))))
    assert found[:2] == ("world", name)


def test_nested_fields_have_a_path_and_both_values(good):
    def change(state):
        state.heroes[2].ranks[1] += 9
        state.heroes[2].memory.rng = -1

    hero = read_state(good).heroes[2]
    assert after(good, change) == [
        (f"hero 3 ({hero.key})", "memory.rng", str(hero.memory.rng), "-1"),
        (f"hero 3 ({hero.key})", "ranks[1]", str(hero.ranks[1]), str(hero.ranks[1] + 9)),
    ]


def test_a_float_that_equals_the_integer_is_a_difference(good):
    (found,) = after(good, lambda state: setattr(state.heroes[0], "x", float(state.heroes[0].x)))
    assert (found.field, found.second) == ("x", f"{found.first}.0")


def test_a_missing_unit_or_a_changed_order_is_one_difference(good):
    (missing,) = after(good, lambda state: state.minions.pop(0))
    assert missing[1:] == ("existence", "it", "(absent)")
    (order,) = after(good, lambda state: state.minions.reverse())
    assert order.field == "order of minions"


def test_equal_values_in_other_bytes_are_a_difference(good):
    longer = good[:1] + b"\xdd\x00\x00" + good[2:]  # the array's length in 32 bits, not 16
    assert [found.field for found in differences(good, longer)] == ["encoding"]
    assert differences(good, good) == []


@pytest.mark.parametrize(
    "bad",
    [b"", b"\x01\x05", b"\x01\xdd\x7f\xff\xff\xff", b"\x01" + b"\x91" * 10**5, None],
    ids=["empty", "a number", "endless", "deep", "large"],
)
def test_what_is_no_snapshot_is_said_to_be_none(good, bad):
    (found,) = differences(good, good + bytes(MAX_SNAPSHOT_BYTES) if bad is None else bad)
    assert found[:3] == ("world", "snapshot", "readable")


@settings(derandomize=True, deadline=None, max_examples=100)
@given(at=st.integers(0, 10**5), noise=st.binary(max_size=4) | st.just(b"\xa4\x1b[2J"))
def test_any_damage_gives_a_few_printable_differences(good, at, noise):
    at %= len(good)
    bad = good[:at] + noise + good[at + 1 :]
    found = differences(good, bad)
    assert bool(found) == (bad != good)
    assert len(found) <= MAX_DIFFERENCES
    assert all(part.isascii() and part.isprintable() for it in found for part in it)


def test_the_wording():
    found = [Difference("hero 3 (kaida)", "gold", "500", "501")]
    assert format_report(46, "Ann", "Bob", found) == (
        "First bad tick: 46\n  hero 3 (kaida), gold: Ann has 500, Bob has 501"
    )
