"""Checked rules with the look-up tables that the logic and the screen use. Never changed."""

import hashlib
from typing import Final

import msgspec

from game.errors import LanestepError
from game.logic.map.spec import MapSpec
from game.logic.map.terrain import Terrain
from game.logic.rules.abilities import Ability, Step, Trigger
from game.logic.rules.modes import CLASSIC_MODE
from game.logic.rules.schema import (
    COMMON_SPELLS,
    Blessing,
    Files,
    Form,
    HeroSpec,
    Item,
    MatchFile,
    UnitSpec,
)
from game.version import CLASSIC

_TEXT_KEYS: Final = ("name", "title", "text")


class Rules:
    """The rules as one mode plays them on one map. `files`, `packed` and `digest` cover all."""

    def __init__(
        self, files: Files, mode: str = CLASSIC, map_key: str = "", terrain: Terrain | None = None
    ) -> None:
        self.files = files
        self.packed = msgspec.msgpack.encode(files)
        self.mod = files.mod
        tables = {name: it for name, it in msgspec.to_builtins(files).items() if name != "mod"}
        numbers = msgspec.msgpack.encode(_without_texts(tables))
        self.digest = hashlib.blake2b(numbers, digest_size=16).digest()

        self.modes = {CLASSIC: CLASSIC_MODE} | files.modes
        self.maps = maps_of(files)
        self.mode = self.modes[mode]
        self._key = mode, map_key or self.mode.map
        self._others: dict[tuple[str, str], Rules] = {}
        try:
            self.terrain = terrain or Terrain(self.maps[self._key[1]])
        except LanestepError as error:
            raise LanestepError(f"{map_file(self._key[1])}: {error}") from None
        match = match_in_mode(files, mode)
        self.bots = files.bots
        self.waves = match.waves
        self.towers = match.towers
        self.combat = match.combat
        self.economy = match.economy
        self.levels = match.levels
        self.vision = match.vision
        self.surrender = match.surrender
        self.idle_ms = 0 if self.mode.solo else match.idle_ms
        self.sudden_death = match.sudden_death
        self.heroes = files.heroes
        self.items = files.items
        self.item_keys = tuple(files.items)  # a BUY command names an item by its index here
        self.blessings = files.blessings
        self.monsters = files.units.monsters

        minions, structures = files.units.minions, files.units.structures
        self.unit_specs: dict[str, UnitSpec] = {
            **self.monsters,
            **{
                key: UnitSpec(health=1, attack=0, **msgspec.structs.asdict(spec))
                for key, spec in files.placed.items()
            },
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
        self.forms = {hero.form.key: hero.form for hero in self.heroes.values() if hero.form}
        bodies: dict[str, HeroSpec | Form] = {**self.heroes, **self.forms}
        self.figures = {key: body.art or key for key, body in bodies.items()}
        specs: dict[str, HeroSpec | Form | UnitSpec] = {**bodies, **self.unit_specs}
        self.weapons = {key: spec.weapon for key, spec in specs.items()}
        # A hero's or a form's four abilities. `game.logic.state.slots` finds that of any slot.
        self.kits: dict[str, tuple[Ability, ...]] = {
            key: (hero.q, hero.w, hero.e, hero.r) for key, hero in self.heroes.items()
        }
        for hero in self.heroes.values():
            if form := hero.form:
                self.kits[form.key] = form.q, form.w, form.e, hero.r
        # By hero: the slot of each ability of its own, in either form and with the recasts.
        self.own_slots = {
            key: {it.key: slot for slot, first in hero.first_casts() for it in first.with_recasts}
            for key, hero in self.heroes.items()
        }
        first_casts = [ability for kit in self.kits.values() for ability in kit]
        self.abilities = {it.key: it for first in first_casts for it in first.with_recasts}
        self.abilities |= files.spells
        self.abilities |= {key: item.active for key, item in self.items.items() if item.active}
        self.spells = tuple(key for key in files.spells if key not in COMMON_SPELLS)  # to choose
        self.trinkets = tuple(key for key, item in self.items.items() if item.trinket)
        self.potions = tuple(key for key, item in self.items.items() if item.stack)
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

    def for_mode(self, mode: str, map_key: str = "") -> "Rules":
        """An unknown mode is Classic, and an unknown map is the mode's own, everywhere alike."""
        mode = mode if mode in self.modes else CLASSIC
        key = mode, map_key if map_key in self.maps else self.modes[mode].map
        if key == self._key:
            return self
        if key not in self._others:
            built = [it for it in (self, *self._others.values()) if it._key[1] == key[1]]
            self._others[key] = Rules(self.files, mode, key[1], built[0].terrain if built else None)
        return self._others[key]


def maps_of(files: Files) -> dict[str, MapSpec]:
    return {CLASSIC: files.map} | files.maps


def map_file(key: str) -> str:
    return "map.toml" if key == CLASSIC else f"maps/{key}.toml"


def match_in_mode(files: Files, mode: str) -> MatchFile:
    """match.toml with the mode's numbers in place."""
    if mode not in files.modes:
        return files.match
    tables = msgspec.to_builtins(files.match)
    for name, numbers in files.modes[mode].match.items():
        tables[name] = tables[name] | numbers if isinstance(tables.get(name), dict) else numbers
    try:
        return msgspec.convert(tables, MatchFile)
    except msgspec.ValidationError as error:
        raise LanestepError(f"modes/{mode}.toml: match: {error}".replace("`$.", "`")) from None


def _without_texts(value: object) -> object:
    """Rewording or translating the rules must not keep two players apart."""
    if isinstance(value, dict):
        return {
            key: _without_texts(inner)
            for key, inner in value.items()
            if not (key in _TEXT_KEYS and isinstance(inner, dict) and "en" in inner)
        }
    return value
