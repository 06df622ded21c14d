"""Loading rules, as people write and mistype them."""

import os
import re
import shutil

import msgspec
import pytest

from assets import ASSETS
from game.errors import LanestepError
from game.logic.rules import load_rules, tooltips, unpack_rules
from game.logic.scene_builder import build_scene
from tests.logic.arena import Arena, frozen_rules


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ASSETS / "rules", tmp_path / "rules")


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def test_line_ends_a_bom_comments_texts_and_stray_files_leave_the_digest_alone(folder):
    edit(folder / "heroes/wren.toml", "Piercing Arrow", "Skewer")
    edit(folder / "items.toml", "Attacks deal", "Hits deal")
    for path in folder.rglob("*.toml"):
        path.write_bytes(b"\xef\xbb\xbf# mine\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    (folder / "heroes/wren.toml").rename(folder / "heroes/Wren.TOML")
    for stray in ("._bolt.toml", "bolt.toml~", "Thumbs.db"):
        (folder / "heroes" / stray).write_bytes(b"\0\xff")
    rules = load_rules(folder)
    assert (rules.digest, rules.heroes["wren"].q.name.en) == (load_rules().digest, "Skewer")


def test_one_changed_number_changes_the_digest(folder):
    edit(folder / "heroes/wren.toml", "\nhealth = ", "\nhealth = 1")
    assert load_rules(folder).digest != load_rules().digest


WREN, Q = "heroes/wren.toml", "heroes/wren.toml: q"
MISTAKES = [
    ("heroes/melis.toml", '"bee"', '"wasp"', "melis.toml: w.steps[0].unit: expected one of ward"),
    ("heroes/melis.toml", "count = 3", "count = 4", "r.steps[1].at_most: expected at least its"),
    (
        "heroes/melis.toml",
        "at_most = 2",
        "at_most = 13",
        "w.steps[0].at_most: Expected `int` <= 12",
    ),
    ("heroes/tansy.toml", "arm_ms = 200", "arm_ms = 9_000", "e.steps[0].arm_ms: expected less"),
    ("heroes/quill.toml", "[0, 3_000]", "[0, -3_000]", "w.steps[0].points_mm: expected each point"),
    (
        "heroes/quill.toml",
        'aim = "point"',
        'aim = "self"',
        "w.steps[0]: expected an aim other than",
    ),
    (
        "placed.toml",
        "radius_mm = 350",
        "radius = 350",
        "placed.toml: ward: Object contains unknown",
    ),
    ("placed.toml", "[ward]", '[wolf]\nname.en = "x"\nradius_mm = 100\n[ward]', "wolf is taken"),
    (WREN, "\nhealth = ", "\nhealth = 0.", f"{WREN}: stats.health: Expected `int`, got `float`"),
    (WREN, "\nhealth = ", "\nhealth = -", f"{WREN}: stats.health: Expected `int` >= 0"),
    (
        WREN,
        "\narmour",
        "\narmor",
        "stats: Object contains unknown field `armor`; expected one of hea",
    ),
    (WREN, 'aim = "direction"', "", f"{Q}: Object missing required field `aim`"),
    (
        WREN,
        '"direction"',
        '"line"',
        f"{Q}.aim: Invalid enum value 'line'; expected one of ally, anc",
    ),
    (WREN, '"direction"', '"self"', f'{Q}.steps[0]: expected an aim other than "self"'),
    (
        WREN,
        '"skillshot"',
        '"beam"',
        f"{Q}.steps[0].do: Invalid value 'beam'; expected one of caster",
    ),
    (
        WREN,
        '"physical"',
        '"true"',
        "effects[0].type: Invalid enum value 'true'; expected one of magic",
    ),
    (WREN, "pierce =", "pierces =", "unknown field `pierces`; expected one of effects, speed_mm_s"),
    (WREN, "{damage}", "{harm}", f"{Q}.text: expected one of damage, not 'harm'"),
    (WREN, '"storm_bow"', '"storm_boe"', f"{WREN}: build: expected one of boots, short_sword"),
    (WREN, '"caster"', '"blink"', f"{WREN}: passive.steps[0]: expected caster, target"),
    (
        WREN,
        "[stats]",
        "[stats",
        "wren.toml: Expected ']' at the end of a table declaration (at line",
    ),
    ("items.toml", "stack = 3", "stack = 3\nstats.attack = 1", "health_potion: expected a trinket"),
    ("items.toml", "stack = 3", "stack = 3\ntrinket = true", "a trinket or a stack, not both"),
    ("items.toml", '["healing"]', '["luck"]', "barbed_cleaver.counters[0]: Invalid enum value"),
    ("items.toml", "range_mm = 3_500", "", "items.toml: gale_sabre.active.range_mm: expected a"),
    (WREN, '"swift_boots"', '"ward_lantern"', "build: expected no trinket or stack"),
    (WREN, 'spell = "', 'spell = "no_', "spell: expected one of heal, scorch"),
    ("items.toml", '["boots"]', '["hourglass"]', "items.toml: swift_boots.parts: expected one of"),
    ("items.toml", "price = ", "price = 99", "items.toml: swift_boots.price: expected at least 99"),
    ("items.toml", "price = ", 'price = "cheap" #', "items.toml: boots.price: Expected `int`"),
    (
        "items.toml",
        "[hourglass]",
        '[wren_q]\nname.en = "x"\nprice = 1\n[hourglass]',
        "wren_q is taken",
    ),
    (
        "units.toml",
        '"ember_buff"',
        '"fire"',
        "units.toml: monsters.ember_warden.blessing: expected",
    ),
    (
        "units.toml",
        "respawn_ms = ",
        "respawn_ms = 0 #",
        "units.toml: monsters.wolf.respawn_ms: Exp",
    ),
    (
        "match.toml",
        "format = 1",
        "format = 2",
        "match.toml: format: Invalid enum value 2; expected",
    ),
    ("match.toml", "melee = ", "melee = 9999 #", "waves.period_ms: expected time for a whole wave"),
    ("map.toml", '"wolf"', '"yeti"', "map.toml: camps: expected one of wolf"),
    (WREN, "\nhealth = ", f"\nhealth = {'9' * 5000}", "wren.toml: line 11: expected at most 3,000"),
    (WREN, "\nhealth = ", f"\nhealth = {'9' * 2900}", f"{WREN}: stats.health: Expected `int` <="),
    (WREN, "build = ", "build = " + "[\n" * 5000, "wren.toml: its lists or tables are nested too"),
    (WREN, "[stats]", "#\n" * 70_000, "wren.toml: expected at most 128 KiB"),
    ("match.toml", "format = 1", f"format = 0x{'f' * 2980}", "match.toml: "),
    ("map.toml", "points = [", "points = [" + "[9, 9],\n" * 2000, "expected at most 2,000 points"),
    (
        "map.toml",
        "[[camps]]",
        '[[camps]]\nmonster = "wolf"\nposition = [1, 2]\n' * 100 + "[[camps]]",
        "map.toml: expected at most 100 camps",
    ),
    (
        "items.toml",
        "[boots]",
        "".join(f'[x{n}]\nname.en = "x"\nprice = 1\n' for n in range(200)) + "[boots]",
        "items.toml: expected at most 200 items",
    ),
]


@pytest.mark.parametrize(("file", "old", "new", "message"), MISTAKES, ids=lambda text: text[:30])
def test_a_mistake_names_the_file_the_key_and_what_was_expected(folder, file, old, new, message):
    edit(folder / file, old, new)
    with pytest.raises(LanestepError) as error:
        load_rules(folder)
    assert message in str(error.value)
    assert "\n" not in str(error.value)


def test_a_missing_or_misencoded_file_is_named(folder):
    (folder / "items.toml").write_text("# 物品", "utf-16")
    with pytest.raises(LanestepError, match=r"items\.toml: expected text saved as UTF-8"):
        load_rules(folder)
    with pytest.raises(LanestepError, match=r"nowhere: "):
        load_rules(folder / "nowhere")


@pytest.mark.parametrize("name", ["items.toml", "blessings.toml", "map.toml", WREN])
def test_an_empty_file_is_blamed_itself(folder, name):
    (folder / name).write_bytes(b"")
    with pytest.raises(LanestepError, match=f"^{name}: "):
        load_rules(folder)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no pipes among its files")
def test_a_file_without_an_end_is_not_read(folder):
    (folder / "items.toml").unlink()
    os.mkfifo(folder / "items.toml")
    with pytest.raises(LanestepError, match=r"items\.toml: expected an ordinary file"):
        load_rules(folder)


def test_too_many_heroes_are_refused_before_they_are_read(folder):
    for number in range(101 - len(load_rules().heroes)):
        (folder / f"heroes/x{number}.toml").touch()
    with pytest.raises(LanestepError, match="heroes: expected at most 100 files, not 101"):
        load_rules(folder)


def test_rules_that_load_fit_in_a_replay(folder, monkeypatch):
    monkeypatch.setattr("game.logic.rules.loading.MAX_RULES_BYTES", 1000)
    with pytest.raises(LanestepError, match="expected at most 1,000 bytes once packed"):
        load_rules(folder)


def test_letter_case_matters_only_in_texts(folder):
    word = re.compile(r'(?<!en = )(?<!zh = )"[a-z_]+"')
    for path in folder.rglob("*.toml"):
        path.write_text(word.sub(lambda it: it[0].upper(), path.read_text("utf-8")), "utf-8")
    assert 'role = "MARKSMAN"' in (folder / WREN).read_text("utf-8")
    assert load_rules(folder).packed == load_rules().packed


def test_a_folder_without_the_keys_that_format_1_gained_later_takes_their_defaults(folder):
    text = (folder / "match.toml").read_text("utf-8")
    (folder / "match.toml").write_text(text[: text.index("absence_ms")], "utf-8")
    rules = load_rules(folder)
    assert (rules.surrender.absence_ms, rules.sudden_death.start_ms) == (60_000, 2_700_000)


def test_packed_rules_are_whole():
    rules = load_rules()
    again = unpack_rules(rules.packed)
    assert (again.files, again.packed, again.digest) == (rules.files, rules.packed, rules.digest)


@pytest.mark.parametrize("packed", [b"", b"\xc1", b"\x91" * 9999, msgspec.msgpack.encode({"a": 1})])
def test_nonsense_is_not_unpacked(packed):
    with pytest.raises(LanestepError, match="rules cannot be read"):
        unpack_rules(packed)


def test_everything_has_a_name_and_a_filled_tooltip_in_both_languages():
    rules = load_rules()
    for key in (*rules.heroes, *rules.steps, *rules.items, *rules.blessings):
        for say in (tooltips.name, tooltips.tooltip):
            english, chinese = say(rules, key, "en"), say(rules, key, "zh")
            assert english.isascii() and english, key
            assert not chinese.isascii(), key
            assert "{" not in english + chinese


def test_a_tooltip_shows_the_numbers_that_the_hero_would_deal():
    arena, rules = Arena("ignis"), frozen_rules()
    arena.give(arena.hero, "hourglass")
    hero = build_scene(arena.world, []).heroes[0]
    assert "for 172 (120 + 70% power) magic" in tooltips.tooltip(rules, "ignis_q", "en", 2, hero)
    assert "for 120 (+70% power) magic" in tooltips.tooltip(rules, "ignis_q", "en", 2)
    assert (
        tooltips.cost_line(rules, "ignis_q", "en", 2, hero)
        == "50 mana · 3.7 s cooldown · 9 m range"
    )
    heading, changes = tooltips.next_rank(rules, "ignis_q", "en", 2, hero)
    assert (heading, changes[0]) == ("Rank 3, from level 5", ("Damage", "172", "217"))
    assert [change.what for change in changes] == ["Damage", "Cooldown", "Mana"]
    for key, rank in (("ignis_q", 0), ("ignis_q", 4), ("ignis_r", 3), ("heal", 1), ("boots", 1)):
        assert tooltips.next_rank(rules, key, "en", rank, hero) == ("", [])
    for name, slots in rules.own_slots.items():
        for key in slots:
            assert tooltips.next_rank(rules, key, "zh", 1, hero._replace(hero=name))[1]
    assert tooltips.cost_line(rules, "heal", "zh", 1, hero) == "冷却 120 秒"
    assert tooltips.tooltip(rules, "boots", "en") == "+0.3 m/s speed"
