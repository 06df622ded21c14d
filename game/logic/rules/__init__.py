"""The game's data: what the TOML files under assets/rules may say, checked and ready for use."""

from game.logic.rules.loading import load_rules, unpack_rules
from game.logic.rules.ruleset import Rules

__all__ = ["Rules", "load_rules", "unpack_rules"]
