"""What holds for any commands and any bytes."""

import random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.errors import LanestepError
from game.logic.model.commands import Command, CommandKind, decode, encode
from game.logic.model.scene import EventKind
from game.logic.scene_builder import build_scene
from game.logic.state.slots import ability_of
from game.logic.state.snapshot import MAX_SNAPSHOT_BYTES, read_state, restore, take_snapshot
from game.logic.state.validate import first_violation
from game.logic.systems.apply_commands import apply_command
from game.logic.tick import step
from tests.logic.brawl import create_brawl, random_frame

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
millimetres = st.integers(0, 65_535).map(lambda cm: cm * 10)
commands = st.builds(
    Command,
    st.sampled_from(CommandKind),
    millimetres,
    millimetres,
    st.integers(0, 60) | st.integers(0, 2**24 - 1),
    st.integers(0, 15),
    st.none(),
    st.just(0),
)
entries = commands.map(lambda one: encode(one, 5610)) | st.binary(max_size=16) | st.booleans()


def after_random_frames(seed, ticks, bots=()):
    world, rng = create_brawl(seed, bots), random.Random(seed)
    for _ in range(ticks):
        step(world, random_frame(world, rng))
    return world


@quick
@given(commands, st.integers(0, 10**6), st.integers(0, 1000))
def test_a_command_survives_the_wire(command, tick, age):
    assert decode(encode(command, tick), tick + age) == (command, age)


@quick
@given(st.integers(0, 9), st.lists(st.lists(st.tuples(st.integers(-1, 10), entries)), max_size=6))
def test_no_command_however_wrong_breaks_an_invariant(seed, frames):
    world = create_brawl(seed)
    for frame in [*frames, *[[]] * 8]:
        build_scene(world, step(world, frame))
    assert first_violation(world.rules, world) == ""


@pytest.mark.parametrize("seed", range(6))
def test_a_wild_fight_stays_sound_and_continues_alike_from_a_snapshot_of_any_tick(seed):
    world, rng = create_brawl(seed, bots=(0, 5)), random.Random(seed)
    twin, deaths = restore(world.rules, take_snapshot(world)), 0
    for _ in range(250):
        frame = random_frame(world, rng)
        events = step(world, frame)
        assert step(twin, frame) == events
        assert take_snapshot(twin) == take_snapshot(world)
        twin = restore(world.rules, take_snapshot(world))  # checks every invariant too
        deaths += sum(event.what is EventKind.HERO_KILL for event in events)
    assert deaths


@pytest.mark.parametrize("seed", range(4))
def test_an_illegal_command_changes_nothing_and_a_hidden_target_is_illegal(seed):
    world, rng, hidden = create_brawl(seed), random.Random(seed), 0
    for _ in range(300):
        for seat, data in random_frame(world, rng):
            hero, (command, _) = world.heroes[seat], decode(data, world.tick)
            aims = command.kind is CommandKind.ATTACK or (
                command.kind is CommandKind.CAST
                and ability_of(world.rules, hero, command.slot).aim == "unit"
            )
            unseen = aims and not world.units[command.target].seen_by >> hero.team & 1
            before = take_snapshot(world)
            if apply_command(world, hero, command):
                assert not unseen
            else:
                assert take_snapshot(world) == before
            hidden += unseen
        step(world, ())
    assert hidden > 10


def places(value, path=()):
    yield path
    if isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


@pytest.mark.parametrize("seed", range(3))
def test_a_tampered_snapshot_is_refused_or_plays_on(seed):
    world, rng = after_random_frames(seed, 40, bots=(0, 1, 5, 6)), random.Random(seed)
    snapshot, accepted = take_snapshot(world), 0
    paths = [*places(msgspec.msgpack.decode(snapshot[1:]))][1:]
    for *path, last in rng.sample(paths, 150):
        inner = state = msgspec.msgpack.decode(snapshot[1:])
        for key in path:
            inner = inner[key]
        choices = [-1, 0, 1, 2, 7, 40, 10**6, -(10**9), 2**63] * 2 + ["x", "blink", None, []]
        inner[last] = rng.choice(choices)
        try:
            copy = restore(world.rules, snapshot[:1] + msgspec.msgpack.encode(state))
        except LanestepError:
            continue
        accepted += 1
        for _ in range(6):
            events = step(copy, ())
        assert build_scene(copy, events).tick == read_state(take_snapshot(copy)).tick
    assert 20 < accepted < 130


def test_bytes_that_are_no_snapshot_are_refused_with_the_cause():
    world = create_brawl(0)
    good = take_snapshot(world)
    world.heroes[3].x = -5
    for data, cause in [
        (b"", "not from logic version"),
        (b"\x7f" + good[1:], "not from logic version"),
        (good[:-1], "cannot be read"),
        (good + b"\0", "cannot be read"),
        (good[:1] + b"\x91" * 99_999, "cannot be read"),
        (good + bytes(MAX_SNAPSHOT_BYTES), "larger than"),
        (good.replace(b"\xa6normal", b"\xd9\x06normal"), "not canonical"),
        (take_snapshot(world), "unit 4 to have a place on the map"),
    ]:
        with pytest.raises(LanestepError, match=cause):
            restore(world.rules, data)


def test_a_snapshot_reads_back_as_named_fields():
    world = after_random_frames(1, 30)
    state = read_state(take_snapshot(world))
    assert (state.rng, state.heroes[7].gold) == (world.rng, world.heroes[7].gold)
    assert [it.row() for it in state.minions] == [it.row() for it in world.minions]
    assert state.zones == world.zones
