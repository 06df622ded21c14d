"""Nothing in the shipped rules falls back to the figure, icon, effect or sound meant for mods."""

from game.audio.bank import read_scores
from game.audio.cues import cues_for
from game.logic.model.scene import EventKind
from game.logic.rules import load_rules
from game.logic.rules.abilities import Area, Blink, Caster, Trap, Ward
from game.render import icons, palette, rig, sprites
from game.render.effects.styles import all_styles
from tests.render.scenes import X, Y, event, view

RULES = load_rules()
UNITS = {"tower" if key.startswith("tower") else key for key in RULES.unit_specs}
HEROES = set(RULES.figures)  # and their second forms
UNARMED = {key for key in UNITS & RULES.weapons.keys() if not RULES.weapons[key].range_mm}
ATTACKERS = HEROES | UNITS - UNARMED


def heard(what, name, **fields):
    shown = view(events=[event(what, name=name, **fields)])
    return {cue.name for cue in cues_for(shown, (X, Y), read_scores(), ())}


def test_every_hero_and_unit_has_a_figure():
    assert (HEROES | UNITS) - rig.figure_files().keys() == set()
    assert set(sprites.UNIT_ART) == UNITS  # or it would be rasterised during play
    assert palette.SIGNATURES.keys() == HEROES


def test_every_ability_passive_item_and_blessing_has_an_icon():
    keys = {*RULES.abilities, *RULES.passives, *RULES.items, *RULES.blessings}
    assert keys - icons.icon_files().keys() == set()


def test_every_ability_trigger_blessing_and_attack_has_an_effect():
    assert {*RULES.steps, *RULES.blessings, *ATTACKERS} - all_styles().keys() == set()


def test_every_cast_and_attack_has_a_sound():
    assert [key for key in RULES.abilities if heard(EventKind.CAST, key) != {key}] == []
    assert [key for key in ATTACKERS if heard(EventKind.ATTACK, key) != {f"{key}_attack"}] == []


def test_every_impact_has_a_sound():
    summons = RULES.files.placed.keys()  # their hits are their owner's ability
    impacts = {(key, 0) for key in ATTACKERS - summons} | {
        (key, 1000 if isinstance(step, Area | Trap) else 0)
        for key, steps in RULES.steps.items()
        for step in steps
        if not isinstance(step, Caster | Blink | Ward)
        and step.effects
        and not getattr(step, "unseen", False)
    }
    generic = {key for key, mm in impacts if heard(EventKind.IMPACT, key, amount=mm) == {"hit"}}
    assert generic == set()
