"""Modes, maps and teams of any size."""

import random
import shutil

import pytest
from msgspec.structs import replace

from assets import ASSETS
from game.errors import LanestepError
from game.logic.model.commands import Command, CommandKind, PracticeAction, Slot, encode
from game.logic.model.geometry import mirror, within
from game.logic.model.scene import EventKind, UnitKind
from game.logic.model.team_view import team_view
from game.logic.rules import Rules, load_rules
from game.logic.scene_builder import build_scene
from game.logic.setup import SeatSetup, create_world
from game.logic.state.snapshot import restore, take_snapshot
from game.logic.state.world import PendingDamage
from game.logic.systems.minions import spawn_minion
from game.logic.tick import step
from game.match_setup import first_world
from game.protocol.log import Header, SeatHeader
from game.protocol.match_options import MatchOptions, team_seats
from game.version import TICK_RATE

RULES = load_rules()


def start(mode="classic", people=(0,), rules=RULES, seed=1, hero="wren", **options):
    seats = tuple(SeatHeader("Ann", hero) if n in people else SeatHeader("", "") for n in range(10))
    options = MatchOptions(mode, **{"seats": team_seats(1)} | options)
    return first_world(Header(b"", seed, seats, "normal", 0, b"", options=options), rules)


def give(world, kind, **fields):
    """Whether seat 0's command was legal."""
    step(world, [(0, encode(Command(kind, **fields), world.tick))])
    return not world.refused


def practise(world, action, amount):
    return give(world, CommandKind.PRACTICE, slot=action, target=amount)


def run(world, seconds):
    return [event for _ in range(seconds * TICK_RATE) for event in step(world, ())]


def strike(world, source, unit, amount=10**6):
    hit = PendingDamage(source.id, unit, amount, EventKind.PHYSICAL_DAMAGE, "", "")
    world.pending_damage.append(hit)
    step(world, ())


def test_each_seat_is_a_person_a_bot_of_its_own_level_or_closed():
    seats = (
        "closed",
        "hard",
        "bot",
        "closed",
        "easy",
        "closed",
        "closed",
        "closed",
        "bot",
        "closed",
    )
    world = start(people=(8,), seats=seats)
    assert [(it.seat, it.id, it.team, it.bot, it.bot_level) for it in world.heroes] == [
        (1, 2, 0, True, "hard"),
        (2, 3, 0, True, "normal"),
        (4, 5, 0, True, "easy"),
        (8, 9, 1, False, "normal"),
    ]
    step(world, [(0, True), (0, encode(Command(CommandKind.STOP), 0))])  # a closed seat's
    view = team_view(build_scene(world, []), 1)
    assert (view.hero(8).hero, view.hero(8).gold, view.hero(2).gold) == ("wren", 400, 0)


def test_a_team_needs_a_seat():
    with pytest.raises(ValueError, match="each team needs a seat"):
        MatchOptions(seats=team_seats(3, 0))
    with pytest.raises(LanestepError, match="each team needs a seat"):
        create_world(RULES, 1, [SeatSetup()] + [None] * 9)


def test_a_handicap_weakens_one_side():
    whole, weak = start(people=(0, 5), handicap_percent=(0, 30)).heroes
    assert (weak.max_health, weak.attack) == (whole.max_health * 7 // 10, whole.attack * 7 // 10)


def test_random_heroes_are_dealt_from_the_seed_whatever_was_picked():
    dealt = {start(seed=seed, random_heroes=True).heroes[0].key for seed in range(12)}
    assert len(dealt) > 4


def test_a_mode_or_map_that_the_rules_lack_falls_back():
    assert start("tag").rules is RULES
    assert start("brawl", map="moon").rules.terrain.spec == RULES.maps["brawl"]
    assert len(start("brawl", map="classic").rules.terrain.lanes[0]) == 3


def test_brawl_has_one_lane_a_quick_start_and_no_jungle_or_recall():
    world = start("brawl")
    terrain, hero = world.rules.terrain, world.heroes[0]
    assert (len(terrain.lanes[0]), world.monsters, hero.level) == (1, [], 3)
    assert not give(world, CommandKind.CAST, slot=Slot.RECALL)
    assert EventKind.WAVE in [event.what for event in run(world, 8)]
    places = [(x, y) for x in range(250, 88_000, 1500) for y in range(250, 88_000, 1500)]
    assert all(terrain.is_open(*at) == terrain.is_open(*mirror(at)) for at in places)


def test_the_last_tower_of_a_lane_of_two_exposes_the_core_and_brings_super_minions():
    world = start("brawl", people=(0, 5))
    core = world.structures[1]
    for tower in [it for it in world.structures if (it.kind, it.team) == (UnitKind.TOWER, 1)]:
        assert tower.vulnerable and not core.vulnerable
        strike(world, world.heroes[0], tower)
    run(world, 12)
    assert core.vulnerable
    assert [it.team for it in world.minions if it.key == "minion_super"] == [0]


def test_bots_play_a_map_of_two_lanes_with_one_tower_each():
    lanes = tuple(replace(lane, towers=lane.towers[:1]) for lane in RULES.files.map.lanes[:2])
    rules = Rules(replace(RULES.files, map=replace(RULES.files.map, lanes=lanes, camps=())))
    world = start(people=(), rules=rules, seats=team_seats(5, 2))
    run(world, 20)
    assert {it.lane for it in world.minions} == {it.memory.lane for it in world.heroes} == {0, 1}


@pytest.mark.parametrize("size", [1, 2, 3])
def test_small_teams_meet_in_the_same_lanes(size):
    world = start(people=(), seats=team_seats(size))
    run(world, 1)
    lanes = [sorted(it.memory.lane_role for it in world.heroes if it.team == n) for n in (0, 1)]
    assert lanes == [sorted([1, 2, 0][:size])] * 2


def test_a_units_kill_goes_to_its_owner():
    world = start()
    ours, theirs = (spawn_minion(world, "minion_melee", team, 0, 0) for team in (0, 1))
    ours.owner = world.heroes[0].id
    strike(world, ours, theirs)
    assert world.heroes[0].last_hits == 1


def test_a_snapshot_that_names_the_hero_of_a_closed_seat_is_refused():
    world = start()
    world.heroes[0].offence_victim = 3
    with pytest.raises(LanestepError, match="heroes that exist"):
        restore(world.rules, take_snapshot(world))


# Practice and the Tutorial


@pytest.mark.parametrize("mode", ["classic", "brawl"])
def test_other_modes_ignore_practice_commands(mode):
    world, untouched = start(mode), start(mode)
    for action in PracticeAction:
        assert not practise(world, action, int(action not in (2, 3)))
        step(untouched, ())
    assert take_snapshot(world) == take_snapshot(untouched)


def test_practice_gives_gold_levels_and_another_hero():
    world = start("practice")
    hero = world.heroes[0]
    assert practise(world, PracticeAction.GOLD, 1000) and hero.gold == 1400
    assert practise(world, PracticeAction.LEVEL, 15) and hero.skill_points == 15
    assert give(world, CommandKind.LEARN, slot=Slot.R)
    assert practise(world, PracticeAction.LEVEL, 2) and hero.ranks[:4] == [0] * 4
    assert practise(world, PracticeAction.HERO, list(RULES.heroes).index("ursk"))
    assert (hero.key, hero.level, hero.gold, hero.health) == ("ursk", 2, 1400, hero.max_health)
    for action, amount in [(0, 10**6), (1, 0), (1, 16), (2, 2), (4, len(RULES.heroes)), (9, 1)]:
        assert not practise(world, action, amount)


def test_practice_turns_cooldowns_and_minions_off_and_on():
    world = start("practice")

    def blinks():
        cast = give(world, CommandKind.CAST, slot=Slot.BLINK, x=12_000, y=112_000)
        run(world, 1)
        return cast

    assert (blinks(), blinks()) == (True, False)
    practise(world, PracticeAction.COOLDOWNS, 0)
    assert (blinks(), blinks()) == (True, True)
    practise(world, PracticeAction.COOLDOWNS, 1)
    assert (blinks(), blinks()) == (True, False)
    run(world, 10)
    assert world.minions
    practise(world, PracticeAction.MINIONS, 0)
    run(world, 32)
    assert not world.minions
    practise(world, PracticeAction.MINIONS, 1)
    run(world, 28)
    assert world.minions


@pytest.mark.parametrize("mode", ["practice", "tutorial"])
def test_the_dummy_stands_unharmed_in_sight_takes_hits_and_never_dies(mode):
    world = start(mode)
    hero, dummy = world.heroes
    assert not [it for it in run(world, 30) if dummy.id in (it.source, it.target)]
    assert give(world, CommandKind.ATTACK, target=dummy.id)
    hits = [it for it in run(world, 10) if it.what is EventKind.PHYSICAL_DAMAGE]
    assert {(it.source, it.target) for it in hits if it.source <= 10} == {(hero.id, dummy.id)}
    give(world, CommandKind.STOP)
    strike(world, hero, dummy)
    assert (dummy.alive, dummy.level, hero.kills) == (True, 1, 0)
    dummy.x, dummy.health = dummy.x - 2000, 10
    run(world, 9)
    assert dummy.health == dummy.max_health
    assert within((dummy.x, dummy.y), world.rules.mode.dummy, 1000)


def test_the_tutorial_is_won_by_the_first_tower():
    world = start("tutorial")
    (tower,) = [it for it in world.structures if it.team == 1 and it.vulnerable]
    strike(world, world.heroes[0], tower)
    step(world, ())
    assert (world.winner, world.structures[1].alive) == (0, False)


def test_any_practice_commands_in_the_middle_of_casts_leave_a_valid_state():
    rng, world = random.Random(1), start("practice")
    hero, dummy = world.heroes
    hero.x, hero.y = dummy.x - 2000, dummy.y
    for _ in range(250):
        kind = rng.choice([CommandKind.PRACTICE, CommandKind.LEARN, *[CommandKind.CAST] * 2])
        target = dummy.id if kind is CommandKind.CAST else rng.randrange(10)
        give(world, kind, x=dummy.x, y=dummy.y, target=target, slot=rng.randrange(5))
        restore(world.rules, take_snapshot(world))
    assert hero.hero_damage


# Files


@pytest.fixture
def folder(tmp_path):
    ignore = shutil.ignore_patterns("maps", "modes")
    shutil.copytree(ASSETS / "rules", tmp_path / "rules", ignore=ignore)
    for name in ("maps", "modes"):
        (tmp_path / "rules" / name).mkdir()
    return tmp_path / "rules"


def test_a_folder_adds_its_modes_to_the_shipped_ones(folder):
    duel = 'name.en = "Duel"\nmap = "brawl"\nkills_to_win = 1\nmatch.economy.starting_gold = 9\n'
    (folder / "modes" / "Duel.toml").write_text(duel)
    rules = load_rules(folder)
    assert rules.modes.keys() == {*RULES.modes, "duel"}
    world = start("duel", rules=rules)
    assert world.heroes[0].gold == 9
    strike(world, *world.heroes)
    step(world, ())
    assert world.winner == 0


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ('map = "moon"', "map: expected one of classic, brawl, not 'moon'"),
        ("match.economy.gold = 1", "unknown field `gold`"),
        ("match.shop.gold = 1", "unknown field `shop`"),
        ("match.waves.melee = 100", "match.waves.period_ms: expected time"),
        ("match.levels.last = 0", "levels.last"),
    ],
)
def test_a_mistake_in_a_mode_names_its_file_and_key(folder, line, error):
    (folder / "modes" / "odd.toml").write_text(f'name.en = "Odd"\n{line}\n')
    with pytest.raises(LanestepError, match=f"modes/odd.toml: .*{error}"):
        load_rules(folder)
