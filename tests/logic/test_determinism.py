"""One log, one result: in any process, on any Python, whatever else is going on."""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from game.logic.bots.autopilot import Autopilot
from game.logic.model.commands import CommandKind, Slot
from game.logic.rules import Rules, load_rules, unpack_rules
from game.logic.rules.schema import Files
from game.logic.rules.tooltips import tooltip
from game.logic.scene_builder import build_scene
from game.logic.setup import SeatSetup, create_world
from game.logic.state.snapshot import take_snapshot
from game.logic.tick import step
from game.version import LOGIC_VERSION
from tests.logic import pinned
from tests.logic.arena import Arena, X, Y, at, rules_with_idle_ms
from tests.logic.brawl import create_brawl, random_frame
from tools.simulate import simulate

ROOT = Path(__file__).parents[2]
RESUME = """
import sys
from game.logic.rules import load_rules
from game.logic.state.snapshot import restore
from tests.logic.pinned import play
print(play(restore(load_rules(), sys.stdin.buffer.read()), 1000))
"""


def run_fresh(code, python=sys.executable, hash_seed=0, stdin=b""):
    environment = os.environ | {"PYTHONHASHSEED": str(hash_seed), "PYTHONPATH": str(ROOT)}
    done = subprocess.run([python, "-c", code], input=stdin, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()


def find_python(version):
    """One that has msgspec, the logic's only dependency. LANESTEP_PYTHONS lists more to try."""
    listed = os.environ.get("LANESTEP_PYTHONS", "").split(os.pathsep)
    probe = f"import msgspec, sys; assert sys.version.startswith('{version}.')"
    for python in filter(None, (sys.executable, *listed, shutil.which(f"python{version}"))):
        if subprocess.run([python, "-c", probe], capture_output=True).returncode == 0:
            return python
    pytest.skip(f"no Python {version} with msgspec")


@pytest.fixture(scope="module")
def fight():
    """A snapshot in mid-fight, and the hash 1,000 ticks later, from a process with a past."""
    pinned.play(create_brawl(5, bots=range(10)), 200)
    world = create_brawl(0, bots=range(10))
    while not (world.missiles and world.zones and world.minions):
        step(world, ())
    return take_snapshot(world), pinned.play(world, 1000)


@pytest.mark.parametrize(("version", "hash_seed"), [("3.11", 1), ("3.12", 2), ("3.13", 3)])
def test_a_fight_restored_in_a_fresh_process_goes_on_alike_on_any_python(fight, version, hash_seed):
    snapshot, expected = fight
    assert run_fresh(RESUME, find_python(version), hash_seed, snapshot) == expected


def test_match_b_after_match_a_equals_b_in_a_fresh_process_under_any_hash_seed(fight):
    code = "from tests.logic.pinned import short_results; print(short_results())"
    assert {run_fresh(code, hash_seed=seed) for seed in (4, 5)} == {pinned.short_results()}


def test_results_change_only_with_the_logic_version():
    pin = json.loads(pinned.PIN.read_text("utf-8"))
    again = "run `python -m tests.logic.pinned`"
    assert pin["rules"] == load_rules().digest.hex(), f"assets/rules changed: {again}"
    assert pin["logic_version"] == LOGIC_VERSION, f"LOGIC_VERSION changed: {again}"
    assert pinned.results() == pin["hashes"], f"results changed: raise LOGIC_VERSION, then {again}"


def test_scenes_tooltips_and_autopilots_change_nothing():
    watched, alone = create_brawl(4, bots=(1, 6)), create_brawl(4, bots=(1, 6))
    pilots, rng = [Autopilot(seat, seat) for seat in (0, 5)], random.Random(4)
    for _ in range(300):
        frame = random_frame(alone, rng)
        step(alone, frame)
        scene = build_scene(watched, step(watched, frame))
        tooltip(watched.rules, "wren_q", "zh", 2, scene.heroes[0])
        for pilot in pilots:
            pilot.commands(watched)
        assert take_snapshot(watched) == take_snapshot(alone)


def test_a_scene_does_not_change_when_the_world_goes_on():
    world, rng = create_brawl(0), random.Random(0)
    scenes = [build_scene(world, step(world, random_frame(world, rng))) for _ in range(60)]
    # Only a value with no list or dict anywhere inside it can be hashed.
    assert len({hash(scene) for scene in scenes}) == 60


def renamed(value):
    if isinstance(value, dict) and "en" in value:
        return {"en": "名字", "zh": ""}
    return {k: renamed(v) for k, v in value.items()} if isinstance(value, dict) else value


def test_names_language_and_packing_change_no_hash():
    rules = load_rules()
    translated = Rules(msgspec.convert(renamed(msgspec.to_builtins(rules.files)), Files))
    variants = rules, translated, unpack_rules(rules.packed)
    assert len({pinned.play(create_brawl(0, range(10), one), 200) for one in variants}) == 1
    assert translated.digest == rules.digest


@pytest.mark.parametrize("hero", ["ursk", "bolt", "kaida", "wren"])
def test_mirrored_orders_give_mirrored_positions(hero):
    world = create_world(load_rules(), 1, [SeatSetup(hero, human=True)] * 10)
    arena, rng = Arena(), random.Random(hero)
    arena.world, (one, other) = world, world.heroes[::5]
    for _ in range(30):
        x = rng.randrange(45_000)
        y, slot = x + rng.randrange(40_000, 80_000), rng.randrange(5)
        for unit, point in ((one, {"x": x, "y": y}), (other, {"x": y, "y": x})):
            arena.send(unit, CommandKind.MOVE, **point).cast(slot, unit, **point)
        arena.run(12)
        assert (one.x, one.y) == (other.y, other.x)


def assert_mirrored(world):
    units = [unit for unit in world.units.values() if unit.alive]
    ours = [(u.key, u.health, u.x, u.y) for u in units if u.team == 0]
    assert ours == [(u.key, u.health, u.y, u.x) for u in units if u.team == 1]


def test_waves_left_to_themselves_fight_as_exact_mirror_images():
    world = create_world(rules_with_idle_ms(0), 1, [SeatSetup("wren", human=True)] * 10)
    for _ in range(60):
        pinned.play(world, 30)
        assert_mirrored(world)
    assert world.next_id > 150


@pytest.mark.parametrize("first", [0, 5])
def test_a_team_fight_with_mirrored_orders_has_mirrored_results(first):
    rules, rng = load_rules(), random.Random(first)
    arena = Arena()
    arena.world = world = create_brawl(0, keys=sorted(rules.heroes)[first : first + 5] * 2)
    pairs = [*zip(world.heroes[:5], world.heroes[5:], strict=True)]
    for place, (one, other) in enumerate(pairs):
        arena.put(one, 59_000 + 1300 * place, 64_000 + 1400 * place)
        arena.put(other, one.y, one.x)
    for _ in range(400):
        (one, other), (friend, foe) = rng.choice(pairs), rng.choice(pairs)
        kind, slot = (
            rng.choice([CommandKind.ATTACK, CommandKind.CAST, CommandKind.CAST]),
            rng.randrange(4),
        )
        x, y = foe.x // 10 * 10 + 300, foe.y // 10 * 10
        arena.send(one, kind, slot=slot, x=x, y=y, target=foe.id)
        arena.send(other, kind, slot=slot, x=y, y=x, target=friend.id).run(1)
        assert_mirrored(world)
    assert world.teams[0].kills == world.teams[1].kills > 0


@pytest.mark.parametrize(("dx", "dy"), [(7000, 3010), (-1230, 7770), (10, 9000)])
def test_opposite_orders_cover_the_same_ground(dx, dy):
    ends = []
    for sign in (1, -1):
        arena, aim = Arena("kaida"), at(sign * dx, sign * dy)
        arena.send(arena.hero, CommandKind.MOVE, **aim).run(7).cast(Slot.Q, **aim).run(5)
        ends.append((sign * (arena.hero.x - X), sign * (arena.hero.y - Y)))
    assert ends[0] == ends[1] != (0, 0)


def test_the_seed_fills_open_seats_with_two_balanced_teams():
    rules, line_ups = load_rules(), set()
    for seed in range(20):
        seats = [SeatSetup("wren"), SeatSetup("no_such_hero"), *[SeatSetup()] * 8]
        keys = tuple(hero.key for hero in create_world(rules, seed, seats).heroes)
        assert keys[0] == "wren" and len(set(keys)) == 10
        assert len({rules.heroes[key].role for key in keys[:5]}) == 5
        line_ups.add(keys)
    assert len(line_ups) == 20


def test_simulate_reports_its_tick_and_hash_and_never_imports_pygame(capsys):
    code = "import sys, tools.simulate as s; s.simulate(3, 50, as_json=True)\n"
    code += "assert 'pygame' not in sys.modules"
    simulate(3, 50, as_json=True)
    report = json.loads(capsys.readouterr().out)
    expected = pinned.play(create_world(load_rules(), 3, [SeatSetup()] * 10), 50)
    assert (report["tick"], report["hash"], report["winner"]) == (50, expected, None)
    assert json.loads(run_fresh(code)) == report | {"compiled": False}
