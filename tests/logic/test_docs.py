import re
import shutil

import msgspec
import pytest

from assets import ASSETS
from game.logic.model.scene import EventKind
from game.logic.rules import load_rules, schema
from game.logic.rules.tooltips import tooltip
from game.logic.scene_builder import build_scene
from game.logic.tick import step
from tests.logic.brawl import create_brawl
from tests.logic.guide import DOCS, GUIDE, with_current_tables

MODDING = (DOCS / "modding.md").read_text("utf-8")


def test_the_guides_tables_match_the_rules():
    text = GUIDE.read_text("utf-8")
    assert text == with_current_tables(text), "run `python -m tests.logic.pinned`"


@pytest.fixture(scope="module")
def first_mod(tmp_path_factory):
    """The folder of `mod new`, with each example of the page put where its first line says."""
    folder = shutil.copytree(ASSETS / "new_mod", tmp_path_factory.mktemp("mods") / "winter")
    examples = re.findall(r"```toml\n# (\S+\.toml)(.*?)\n(.*?)```", MODDING, re.DOTALL)
    for name, place, example in examples:
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        text = path.read_text("utf-8") if place else ""
        if place == ", in place of [w]":
            text = re.sub(r"\[w\]\n.*?\n\n", "", text, flags=re.DOTALL)
        path.write_text(f"{text}\n{example}", "utf-8")
    [figure] = re.findall(r"```xml\n(.*?)```", (DOCS / "art.md").read_text("utf-8"), re.DOTALL)
    (folder / "art/figures/imp.svg").write_text(figure, "utf-8")
    return load_rules(folder)


def test_the_modding_pages_examples_make_one_mod(first_mod):
    assert "70 (+60% power) magic damage" in tooltip(first_mod, "sleet_q", "en")
    assert first_mod.heroes["wren"].stats.health == 900
    assert first_mod.items["snow_globe"].active.cleanses
    assert first_mod.modes["duel"].kills_to_win == 1


def test_a_hero_can_borrow_a_figure(tmp_path):
    (tmp_path / "heroes").mkdir()
    (tmp_path / "heroes/wren.toml").write_text('art = "ignis"')
    world = create_brawl(0, rules=load_rules(tmp_path), keys=["wren"] * 10)
    assert build_scene(world, []).units[0].art == "ignis"


def test_a_bot_uses_all_the_abilities_of_the_example_hero(first_mod):
    world = create_brawl(0, bots=range(10), rules=first_mod, keys=["sleet"] * 10)
    events = [event for _ in range(600) for event in step(world, ())]
    used = {event.name for event in events if event.what is EventKind.CAST}
    assert used >= {"sleet_q", "sleet_w", "sleet_e", "sleet_r"}
    assert any(event.what is EventKind.ATTACK and event.name == "imp" for event in events)


def keys_of(info, seen):
    if isinstance(info, msgspec.inspect.StructType) and info.cls not in seen:
        seen.append(info.cls)
        for field in info.fields:
            yield field.name
            yield from keys_of(field.type, seen)
    for name in ("item_type", "value_type"):
        if hasattr(info, name):
            yield from keys_of(getattr(info, name), seen)
    for inner in getattr(info, "types", ()):
        yield from keys_of(inner, seen)


def test_the_modding_page_names_every_key_of_the_rules():
    files = msgspec.inspect.type_info(schema.Files).fields
    keys = {key for file in files if file.name != "bots" for key in keys_of(file.type, [])}
    assert keys - set(re.findall(r"\w+", " ".join(re.findall(r"`(.+?)`", MODDING)))) == set()
