"""Charges, toggles, recasts and forms in a mod: their mistakes, their cost and their tooltips."""

import msgspec
import pytest

from game.errors import LanestepError
from game.logic.rules import load_rules, tooltips
from game.replay.old_rules import rules_to_show

RECAST = """
name.en = "Again"
text.en = "Again."
role = "damage"
aim = "self"
cooldown_ms = 0
window_ms = 1000
steps = [{ do = "caster" }]
"""
WIDE = (
    '{ do = "area", at = "caster", radius_mm = 20_000, effects = ['
    + "{ do = 'heal' }, " * 9
    + "] }"
)
FORM = '[{ do = "transform", duration_ms = 1000 }]'
MISTAKES = [
    ("jory", "q.charges = 6", "q.charges: Expected `int` <= 5"),
    ("jory", "q.toggle_ms = 500", "q: expected only one of charges, toggle_ms and recast"),
    ("tambor", "w.windup_ms = 200", 'w: expected aim = "self" and no wind-up for a toggle'),
    ("tambor", 'w.steps = [{ do = "blink", home = true }]', "only caster and area steps"),
    ("orla", 'q.aim = "anchor"', 'q.aim: expected another aim, since "anchor" is for a recast'),
    ("orla", 'e.recast.aim = "anchor"', "e.recast.aim: expected exactly one skillshot"),
    ("orla", "e.recast.charges = 2", "e.recast: expected no charges or toggle_ms in a recast"),
    ("orla", "e.recast.windoe_ms = 2", "e.recast: Object contains unknown field `windoe_ms`"),
    ("orla", 'q.recast.text.en = "{stun_s}"', "q.recast.text: expected one of"),
    (
        "orla",
        f"r.steps = {FORM}\nr.text.en = 'A'\nr.text.zh = ''",
        "form: expected both this table",
    ),
    ("cirrus", f"q.steps = {FORM}", "q.steps[0]: expected a transform only in a hero's r"),
    ("cirrus", f"passive.steps = {FORM}", "passive.steps[0]: expected caster, target"),
    ("cirrus", 'form.key = "wren"', "form.key: expected a name that nothing else has"),
    ("cirrus", 'form.key = "Big Ram"', "form.key: expected a name of up to 30 lower-case"),
    ("cirrus", 'form.art = "nobody"', "form.art: expected one of"),
    ("cirrus", "form.q.range_mm = 0", "form.q.range_mm: expected a range above 0"),
    (
        "nettle",
        'q.steps = [{ do = "caster", effects = [{ do = "mark", stacks = 7, duration_ms = 99 }] }]',
        "<= 6",
    ),
]


def mod(tmp_path, file, text):
    (tmp_path / "heroes").mkdir(exist_ok=True)
    (tmp_path / file).write_text(text, "utf-8")
    return load_rules(tmp_path)


@pytest.mark.parametrize(("hero", "text", "message"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_names_its_place(tmp_path, hero, text, message):
    with pytest.raises(LanestepError) as error:
        mod(tmp_path, f"heroes/{hero}.toml", text)
    assert f"heroes/{hero}.toml" in str(error.value) and message in str(error.value)


def test_recasts_are_limited_in_a_folder_and_in_a_replays_rules(tmp_path):
    text = f"[r{'.recast' * 3}]{RECAST}[r{'.recast' * 4}]{RECAST}"
    with pytest.raises(LanestepError, match=r"orla\.r: expected at most 3 recasts in a row, not 4"):
        mod(tmp_path, "heroes/orla.toml", text)
    files = msgspec.msgpack.decode(load_rules().packed)
    recast = blink = files["spells"]["blink"]
    for _ in range(500):
        recast["recast"] = recast = blink | {"window_ms": 100, "recast": None}
    with pytest.raises(LanestepError, match="at most 3 recasts in a row"):
        rules_to_show(msgspec.msgpack.encode(files))


def test_a_spell_has_none_of_them_and_no_item_takes_a_recasts_key(tmp_path):
    with pytest.raises(LanestepError, match="blink: expected no charges, toggle_ms, recast"):
        mod(tmp_path, "spells.toml", "blink.charges = 2")
    (tmp_path / "spells.toml").unlink()
    with pytest.raises(LanestepError, match="orla_q2 is taken"):
        mod(tmp_path, "items.toml", 'orla_q2 = { name.en = "Hook", price = 1 }')


@pytest.mark.parametrize(
    ("hero", "table", "keys"),
    [
        ("tambor", "w", "w.toggle_ms = 1"),
        ("jory", "q", "q.cooldown_ms = 600\nq.cooldown_per_rank_ms = 0\nq.windup_ms = 0"),
        ("orla", "e.recast", "e.cooldown_ms = 0"),
        ("cirrus", "form.w", "r.cooldown_ms = 0\nr.windup_ms = 0\nform.w.windup_ms = 0"),
    ],
)
def test_each_counts_toward_a_heros_cost(tmp_path, hero, table, keys):
    wide = f"{table}.steps = [{WIDE}]\n{table}.text = {{ en = 'Wide.' }}\n"
    mod(tmp_path, f"heroes/{hero}.toml", wide)
    with pytest.raises(LanestepError, match="operations a second"):
        mod(tmp_path, f"heroes/{hero}.toml", wide + keys)


def test_a_form_that_resets_cooldowns_counts_as_returning_every_charge(tmp_path):
    keys = f"q.steps = [{WIDE}]\nq.text = {{ en = 'Wide.' }}\nq.windup_ms = 0\n"
    keys += "q.cooldown_ms = 99_000\nr.cooldown_ms = 700\nr.cooldown_per_rank_ms = 0\n"
    mod(tmp_path, "heroes/cirrus.toml", keys)
    with pytest.raises(LanestepError, match="operations a second"):
        mod(tmp_path, "heroes/cirrus.toml", keys + "q.charges = 5")


def test_tooltips_give_charges_a_toggles_upkeep_and_each_recast(tmp_path):
    text = "w.mana = 7\nw.toggle_ms = 500\nw.cooldown_ms = 2000\nq.charges = 2\n"
    rules = mod(tmp_path, "heroes/tambor.toml", f"{text}[r.recast]{RECAST}")
    assert tooltips.cost_line(rules, "tambor_w", "en") == "7 mana every 0.5 s · 2 s cooldown"
    assert "2 charges" in tooltips.cost_line(rules, "tambor_q", "en")
    assert tooltips.tooltip(rules, "tambor_r", "en").endswith(
        "\nCast again within 1 s, Again: Again."
    )
