"""Checked rules with the look-up tables that the logic and the screen use. Never changed."""

import hashlib
from typing import Final

import msgspec

from game.logic.map.terrain import Terrain
from game.logic.rules.abilities import Ability, Step, Trigger
from game.logic.rules.schema import Blessing, Files, HeroSpec, Item, UnitSpec

_TEXT_KEYS: Final = ("name", "title", "text")


class Rules:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.packed = msgspec.msgpack.encode(files)
        self.mod = files.mod
        tables = {name: it for name, it in msgspec.to_builtins(files).items() if name != "mod"}
        numbers = msgspec.msgpack.encode(_without_texts(tables))
        self.digest = hashlib.blake2b(numbers, digest_size=16).digest()

        self.terrain = Terrain(files.map)
        self.bots = files.bots
        self.waves = files.match.waves
        self.towers = files.match.towers
        self.combat = files.match.combat
        self.economy = files.match.economy
        self.levels = files.match.levels
        self.vision = files.match.vision
        self.surrender = files.match.surrender
        self.idle_ms = files.match.idle_ms
        self.sudden_death = files.match.sudden_death
        self.heroes = files.heroes
        self.items = files.items
        self.item_keys = tuple(files.items)  # a BUY command names an item by its index here
        self.blessings = files.blessings
        self.monsters = files.units.monsters

        minions, structures, spells = files.units.minions, files.units.structures, files.spells
        self.unit_specs: dict[str, UnitSpec] = {
            **self.monsters,
            "minion_melee": minions.melee,
            "minion_ranged": minions.ranged,
            "minion_siege": minions.siege,
            "minion_super": minions.super,
            "tower_outer": structures.outer,
            "tower_middle": structures.middle,
            "tower_inner": structures.inner,
            "core": structures.core,
            "fountain": structures.fountain,
        }
        specs: dict[str, HeroSpec | UnitSpec] = {**self.heroes, **self.unit_specs}
        self.weapons = {key: spec.weapon for key, spec in specs.items()}
        # A hero's abilities by Slot.
        self.kits: dict[str, tuple[Ability, ...]] = {
            key: (hero.q, hero.w, hero.e, hero.r, spells.blink, spells.heal, spells.recall)
            for key, hero in self.heroes.items()
        }
        self.abilities = {ability.key: ability for kit in self.kits.values() for ability in kit}
        self.passives = {hero.passive.key: hero.passive for hero in self.heroes.values()}
        carried: list[Item | Blessing] = [*self.items.values(), *self.blessings.values()]
        self.triggers: dict[str, Trigger] = {
            **self.passives,
            **{thing.key: thing.trigger for thing in carried if thing.trigger},
        }
        # The world refers to whatever is in flight by one of these keys and an index.
        self.steps: dict[str, tuple[Step, ...]] = {
            **{key: ability.steps for key, ability in self.abilities.items()},
            **{key: trigger.steps for key, trigger in self.triggers.items()},
        }


def _without_texts(value: object) -> object:
    """Rewording or translating the rules must not keep two players apart."""
    if isinstance(value, dict):
        return {
            key: _without_texts(inner)
            for key, inner in value.items()
            if not (key in _TEXT_KEYS and isinstance(inner, dict) and "en" in inner)
        }
    return value
