"""A mod's folder, as people write it, and the `mod` commands."""

import json
import shutil
import zipfile
from pathlib import Path

import pygame
import pytest
from typer.testing import CliRunner

from game.client.mod_exchange import packed_mod_of
from game.errors import LanestepError
from game.logic.rules import load_rules
from game.logic.setup import SeatSetup, create_world
from game.logic.tick import step
from tools.mod import mod

RELEASED = Path(__file__).parent / "rules-0.1.0.zip"


def write(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, "utf-8")


def test_a_new_mod_checks_and_its_art_is_drawn(tmp_path):
    folder = tmp_path / "my mods" / "冬"
    assert CliRunner().invoke(mod, ["new", str(folder)]).exit_code == 0
    found = json.loads(CliRunner().invoke(mod, ["check", str(folder), "--json"]).stdout)
    assert (found["name"], found["items"]) == ("冬", list(load_rules().items))
    assert found["heroes"] == sorted([*load_rules().heroes, "sleet"])
    assert pygame.image.load(folder / "sheet.png").height > 300
    assert "is there already" in str(CliRunner().invoke(mod, ["new", str(folder)]).exception)


def test_a_mod_holds_only_what_it_changes(tmp_path):
    write(tmp_path, "heroes/wren.toml", "stats.health = 999\nq.mana = 1\nname.en = 'Robin'")
    write(tmp_path, "items.toml", '[cap]\nname.en = "Cap"\nprice = 5\nparts = []')
    write(tmp_path, "mod.toml", 'format = 1\nname = "Big Wren"\nremove = ["Thorn"]')
    rules, shipped = load_rules(tmp_path), load_rules()
    wren, before = rules.heroes["wren"], shipped.heroes["wren"]
    assert (wren.stats.health, wren.q.mana, wren.name.say("zh")) == (999, 1, "Robin")
    assert (wren.stats.mana, wren.q.steps) == (before.stats.mana, before.q.steps)
    assert rules.item_keys == (*shipped.item_keys, "cap")
    assert (shipped.heroes.keys() - rules.heroes.keys(), rules.mod.name) == ({"thorn"}, "Big Wren")


def test_a_whole_copy_of_the_released_rules_opens_and_keeps_its_deletions(tmp_path):
    zipfile.ZipFile(RELEASED).extractall(tmp_path)
    rules = load_rules(tmp_path)
    assert len(rules.heroes) == 10 and rules.modes == load_rules().modes
    (tmp_path / "heroes/thorn.toml").unlink()
    assert rules.heroes.keys() - load_rules(tmp_path).heroes.keys() == {"thorn"}


def test_line_ends_a_bom_and_letter_case_change_no_digest_of_art(folder):
    before = packed_mod_of(load_rules(folder))
    for path in folder.rglob("*.*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    (folder / "art/figures/sleet.svg").rename(folder / "art/figures/Sleet.SVG")
    shutil.move(folder / "art", folder / "Art")
    write(folder, ".git/config.toml", "")
    assert packed_mod_of(load_rules(folder)) == before


def test_art_changes_the_mod_but_not_the_rules_digest(folder):
    before = load_rules(folder)
    (folder / "art/icons/sleet_q.svg").unlink()
    after = load_rules(folder)
    assert after.digest == before.digest
    assert packed_mod_of(after).info.id != packed_mod_of(before).info.id


ZONE = '[{ do = "area", radius_mm = 20000, pulses = 9999, period_ms = 67 }]'
POSTS = "".join(
    f"[[walls]]\npoints = [[{22_000 + 2500 * x}, {56_000 + 2500 * y}]]\nradius_mm = 100\n"
    for x in range(8)
    for y in range(8)
)
LONG_BUSH = f"[[bushes]]\nradius_mm = 40000\npoints = [{'[0, 0], [0, 120000],' * 60}]"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("mod.toml", "format = 2", "mod.toml: format: Invalid enum value 2"),
        ("mod.toml", "", "mod.toml: Object missing required field `format`"),
        ("mod.toml", 'format = 1\nname = "a\\nb"', "name: expected one line"),
        ("mod.toml", 'format = 1\nremove = ["nobody"]', "remove: expected one of bolt"),
        ("mod.toml", 'format = 1\neffects.sleet_q = "x"', "effects: expected one of"),
        ("item.toml", "", "item.toml: expected match.toml"),
        ("art/icons/sleet_x.svg", '<svg viewBox="0 0 64 64"/>', "named by the key of"),
        ("art/figure/wren.svg", "", "expected it in art/figures or art/icons"),
        ("art/figures/wren.svg", '<svg viewBox="0 0 999 999" data-height="9"/>', "square metres"),
        (
            "heroes/wren.toml",
            f"r.text.en = ''\nr.steps = {ZONE}",
            "operations a second",
        ),
        ("map.toml", POSTS, "corners near each other"),
        ("map.toml", LONG_BUSH, "metres of outlines"),
        ("heroes/wren.toml", "weapon.missile_mm_s = 1", "missiles in flight"),
        ("placed.toml", "bee.weapon.missile_mm_s = 1000", "at most 5 missiles in flight"),
        ("heroes/wren.toml", 'name.en = "a\\u0000"', "no null character"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named(folder, name, text, message):
    write(folder, name, text)
    with pytest.raises(LanestepError) as error:
        load_rules(folder)
    assert message in str(error.value)


def test_a_folder_that_holds_no_mod_is_refused(tmp_path):
    with pytest.raises(LanestepError, match="expected a mod"):
        load_rules(tmp_path)


def test_released_rules_play_with_heal_as_the_only_spell_and_no_trinket(tmp_path):
    zipfile.ZipFile(RELEASED).extractall(tmp_path)
    world = create_world(load_rules(tmp_path), 1, [SeatSetup(spell="smite")] * 10)
    for _ in range(100):
        step(world, ())
    kits = {(hero.spell, hero.trinket, hero.items[0]) for hero in world.heroes}
    assert kits == {("heal", "", "boots")}


def test_a_mod_may_remove_a_spell_that_heroes_take_but_not_the_last(tmp_path):
    write(tmp_path, "mod.toml", 'format = 1\nremove = ["heal", "smite"]')
    world = create_world(load_rules(tmp_path), 1, [SeatSetup("ursk")] * 10)
    assert world.heroes[0].spell == "scorch"
    write(tmp_path, "mod.toml", f"format = 1\nremove = {list(load_rules().spells)}")
    with pytest.raises(LanestepError, match="expected a spell to choose"):
        load_rules(tmp_path)
