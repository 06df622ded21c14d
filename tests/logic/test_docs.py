import re
import shutil

import msgspec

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


def test_the_example_hero_loads_and_a_bot_uses_all_its_abilities(tmp_path):
    folder = shutil.copytree(ASSETS / "rules", tmp_path / "rules")
    [example] = re.findall(r"```toml\n(# heroes/sleet.toml\n.*?)```", MODDING, re.DOTALL)
    (folder / "heroes/sleet.toml").write_text(example, "utf-8")
    rules = load_rules(folder)
    assert "70 (+60% power) magic damage" in tooltip(rules, "sleet_q", "en")

    world = create_brawl(0, bots=range(10), rules=rules, keys=["sleet"] * 10)
    events = [event for _ in range(600) for event in step(world, ())]
    used = {event.name for event in events if event.what is EventKind.CAST}
    assert used >= {"sleet_q", "sleet_w", "sleet_e", "sleet_r"}
    assert build_scene(world, []).units[0].art == "ignis"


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
