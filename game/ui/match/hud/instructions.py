"""Words that tell the player what to press, for the hints and the tutorial."""

from collections.abc import Mapping
from typing import NamedTuple

from game.ui.keys import Control
from game.ui.settings import Settings
from game.ui.texts import catalogue, translate


class Bindings(NamedTuple):
    """How the player gives input now."""

    settings: Settings
    on_gamepad: bool
    labels: Mapping[Control, str]

    def instruction(self, key: str, /, **values: object) -> str:
        """The text's variant for this player, with the blanks named after controls filled in.

        A variant's key ends in `_gamepad`, `_mouse`, `_wasd` or `_quick_cast`.
        """
        settings = self.settings
        variants = ["gamepad"] if self.on_gamepad else [settings.scheme.value]
        variants += ["quick_cast"] * settings.quick_cast
        keys = (f"{key}_{variant}" for variant in variants)
        chosen = next((it for it in keys if it in catalogue(settings.language)), key)
        labels = {control.value: label for control, label in self.labels.items()}
        return translate(settings.language, chosen, **labels, **values)
